// What has been written and is not yet in the database, kept in localStorage. That is synchronous, so it has the last
// keystroke even if the page is closed at once. The next page to open moves what is left into the database.

export type Kind = "entry" | "source";

/** localStorage holds about five million units in all. */
const LARGEST_UNITS = 2 << 20;

const keyOf = (kind: Kind, id = ""): string => `stepdown.journal.${kind}.${id}`;

/** False if it does not fit, or storage is blocked. */
export function add(kind: Kind, id: string, text: string): boolean {
  if (text.length > LARGEST_UNITS) return false;
  try {
    localStorage.setItem(keyOf(kind, id), text);
    return true;
  } catch {
    return false;
  }
}

/** With `text`, only if it has not been written again since. */
export function remove(kind: Kind, id: string, text?: string): void {
  try {
    if (text === undefined || localStorage.getItem(keyOf(kind, id)) === text) localStorage.removeItem(keyOf(kind, id));
  } catch {
    // Blocked storage has nothing to remove.
  }
}

export function read(kind: Kind): [id: string, text: string][] {
  const prefix = keyOf(kind);
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.flatMap((key) => {
      const text = localStorage.getItem(key);
      return text === null ? [] : [[key.slice(prefix.length), text]];
    });
  } catch {
    return [];
  }
}
