// Files that are chosen or dropped: reading them as text, or saying why not.

/** The first bytes of files that are mistaken for MLIR's text, and what to say of each. */
const SIGNATURES: [number[], string][] = [
  [[0x4d, 0x4c, 0xef, 0x52], "is MLIR bytecode. Convert it to text with “mlir-opt FILE.mlirbc -o FILE.mlir”."],
  [[0xff, 0xfe], "is UTF-16 text. Save it as UTF-8."],
  [[0xfe, 0xff], "is UTF-16 text. Save it as UTF-8."],
];
const SLICE_BYTES = 4 << 20;

/** The file's text, without a BOM. It rejects with the rest of a sentence that starts with the file's name. */
export async function readText(file: File, limit: number, onProgress: (share: number) => void): Promise<string> {
  if (file.size > limit) throw new Error(`is larger than the limit of ${String(limit >> 20)} MiB.`);
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    const end = Math.min(start + SLICE_BYTES, file.size);
    const bytes = await read(file.slice(start, end));
    const known = start === 0 && SIGNATURES.find(([signature]) => signature.every((byte, at) => bytes[at] === byte));
    if (known) throw new Error(known[1]);
    if (bytes.includes(0)) throw new Error("is a binary file. Stepdown reads MLIR as text.");
    try {
      text += decoder.decode(bytes, { stream: end < file.size });
    } catch {
      throw new Error("is not UTF-8 text. Save it as UTF-8.");
    }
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
export function acceptDrops(onFiles: (files: File[]) => void): void {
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
  listen("drop", ({ files }) => {
    onFiles(Array.from(files));
  });
}
