// Folders that are chosen or dropped, as --mlir-print-ir-tree-dir writes them: finding their dumps, and reading those.

/** A file, with its path below the folder. */
type Found = [path: string, file: File];

export interface Folder {
  name: string;
  dumps(): Promise<Found[]>;
}

/** More than any compiler dumps. Without it, a home folder that is dropped by mistake would be searched for minutes. */
const MOST_ENTRIES = 100_000;
const FILES_AT_ONCE = 16;

const isDump = (name: string): boolean => name.endsWith(".mlir");

/** The folder of a picker's files. The browser tells nothing of one that is empty. */
export function chosenFolder(files: File[]): Folder {
  const name = files.at(0)?.webkitRelativePath.split("/")[0] ?? "The folder";
  const dumps = files.filter((file) => isDump(file.name)).map((file): Found => [file.webkitRelativePath.slice(name.length + 1), file]);
  return { name, dumps: () => Promise.resolve(dumps) };
}

/** Nothing unless one folder was dropped, and no more. It works only during the event. */
export function droppedFolder({ items, files }: DataTransfer): Folder | undefined {
  const entry = Array.from(items).find(({ kind }) => kind === "file")?.webkitGetAsEntry();
  if (files.length !== 1 || !entry?.isDirectory) return undefined;
  return { name: entry.name, dumps: () => dumpsBelow(entry as FileSystemDirectoryEntry) };
}

async function dumpsBelow(root: FileSystemDirectoryEntry): Promise<Found[]> {
  const entries: FileSystemEntry[] = [root];
  // The loop also goes over the entries that it adds.
  for (const entry of entries) {
    if (!entry.isDirectory) continue;
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (let some; (some = await readable(new Promise(reader.readEntries.bind(reader)))).length > 0; ) {
      if (entries.push(...some) > MOST_ENTRIES) throw new Error(`has more than ${String(MOST_ENTRIES)} files.`);
    }
  }
  const dumps = entries.filter((entry): entry is FileSystemFileEntry => entry.isFile && isDump(entry.name));
  const open = async (entry: FileSystemFileEntry): Promise<Found> => [
    entry.fullPath.slice(root.fullPath.length + 1),
    await readable(new Promise(entry.file.bind(entry))),
  ];
  return Promise.all(dumps.map(open));
}

/** Each dump's path and text. It rejects with the rest of a sentence that starts with the folder's name. */
export async function readFolder(folder: Folder, limit: number, onProgress: (share: number) => void): Promise<[string, string][]> {
  const dumps = await folder.dumps();
  const bytes = dumps.reduce((sum, [, file]) => sum + file.size, 0);
  if (bytes > limit) throw new Error(`is larger than the limit of ${String(limit >> 20)} MiB.`);
  const read = async ([path, file]: Found): Promise<[string, string]> => [path, await readable(file.text())];
  const texts: [string, string][] = [];
  while (texts.length < dumps.length) {
    texts.push(...(await Promise.all(dumps.slice(texts.length, texts.length + FILES_AT_ONCE).map(read))));
    onProgress(texts.length / dumps.length);
  }
  return texts;
}

function readable<Result>(reading: Promise<Result>): Promise<Result> {
  return reading.catch(() => {
    throw new Error("could not be read. Has it been moved, or is it still being written?");
  });
}
