// Files that are chosen or dropped: reading them as text, or saying why not. A worker converts the binary ones.

const MARK_BYTES = 2;
/** The byte-order marks that name another encoding than UTF-8. */
const MARKS: [number[], string][] = [
  [[0xff, 0xfe], "utf-16le"],
  [[0xfe, 0xff], "utf-16be"],
];
const SLICE_BYTES = 4 << 20;

/** The file's text, without a BOM. It rejects with the rest of a sentence that starts with the file's name. */
export async function readText(file: File, limit: number, onProgress: (share: number) => void): Promise<string> {
  if (file.size > limit) throw new Error(`is larger than the limit of ${String(limit >> 20)} MiB.`);
  const head = await read(file.slice(0, MARK_BYTES));
  const startsWith = (bytes: number[]): boolean => bytes.every((byte, at) => head[at] === byte);
  // A byte that fits no character becomes U+FFFD, which the compiler points at unless it is in a comment.
  const decoder = new TextDecoder(MARKS.find(([mark]) => startsWith(mark))?.[1]);
  let text = "";
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    const end = Math.min(start + SLICE_BYTES, file.size);
    const piece = decoder.decode(await read(file.slice(start, end)), { stream: end < file.size });
    if (piece.includes("\0")) throw new Error("is a binary file, or UTF-16 without a byte-order mark. Stepdown reads MLIR's text, its bytecode and .tosa files.");
    text += piece;
    onProgress(end / file.size);
  }
  if (text === "") throw new Error("is empty.");
  return text;
}

async function read(slice: Blob): Promise<Uint8Array> {
  try {
    return new Uint8Array(await slice.arrayBuffer());
  } catch {
    throw new Error("could not be read. Is it a folder, or has it been moved?");
  }
}

/** Takes files dropped anywhere but on a file field, before CodeMirror inserts them or the browser leaves for them. */
export function acceptDrops(onDrop: (transfer: DataTransfer) => void): void {
  const listen = (kind: "dragover" | "dragleave" | "drop", handle?: (transfer: DataTransfer) => void): void => {
    const listener = (event: DragEvent): void => {
      const isFileField = event.target instanceof HTMLInputElement && event.target.type === "file";
      if (isFileField || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.documentElement.classList.toggle("dropping", kind === "dragover");
      handle?.(event.dataTransfer);
    };
    addEventListener(kind, listener, { capture: true });
  };
  listen("dragover");
  listen("dragleave");
  listen("drop", onDrop);
}
