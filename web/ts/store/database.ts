// The history in IndexedDB. Each function is one transaction, and the browser runs those of all tabs in the order in
// which they were started. No entry is ever stored without its source.

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";

/** An entry of src/document/entry.rs: its JSON, and the fields that storing it needs. */
export interface Entry {
  id: string;
  source: string;
  saved: number;
  json: string;
}

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  sources: { key: string; value: string };
}

export type Database = IDBPDatabase<Schema>;

const BOTH = ["entries", "sources"] as const;

export async function open(onClose: () => void): Promise<Database> {
  const database: Database = await openDB<Schema>("stepdown", 1, {
    upgrade(created) {
      created.createObjectStore("entries", { keyPath: "id" });
      created.createObjectStore("sources");
    },
    // A later release wants to upgrade it, or the user to delete it.
    blocking() {
      database.close();
      onClose();
    },
    terminated: onClose,
  });
  return database;
}

/** It commits without waiting for any answer, so that it can end after the page has gone. */
export async function putWithSource(database: Database, entry: Entry, source: string): Promise<void> {
  const transaction = database.transaction(BOTH, "readwrite");
  const write = async (): Promise<void> => {
    const puts = [transaction.objectStore("sources").put(source, entry.source), transaction.objectStore("entries").put(entry)];
    transaction.commit();
    await Promise.all(puts);
  };
  await Promise.all([write(), transaction.done]);
}

/**
 * For work that waits for one answer before it asks the next. WebKit freezes a page that goes into the back/forward cache, and
 * such a transaction would then keep every other page from the database. The journal still has what it was to write.
 */
function inSteps(database: Database): IDBPTransaction<Schema, typeof BOTH, "readwrite"> {
  const transaction = database.transaction(BOTH, "readwrite");
  const abort = ({ persisted }: PageTransitionEvent): void => {
    if (persisted) transaction.abort();
  };
  const forget = (): void => {
    removeEventListener("pagehide", abort);
  };
  addEventListener("pagehide", abort);
  transaction.done.then(forget, forget);
  return transaction;
}

/** False if its source is neither stored nor given. A later version of the entry stays. */
export async function put(database: Database, entry: Entry, source?: string): Promise<boolean> {
  const transaction = inSteps(database);
  const [entries, sources] = [transaction.objectStore("entries"), transaction.objectStore("sources")];
  const write = async (): Promise<boolean> => {
    const [stored, sourceKey] = await Promise.all([entries.get(entry.id), sources.getKey(entry.source)]);
    if (stored && stored.saved >= entry.saved) return true;
    if (sourceKey === undefined) {
      if (source === undefined) return false;
      await sources.put(source, entry.source);
    }
    await entries.put(entry);
    return true;
  };
  const [isStored] = await Promise.all([write(), transaction.done]);
  return isStored;
}

/** Deletes these entries, and every source that no entry is left for. */
export async function remove(database: Database, ids: string[]): Promise<void> {
  const transaction = inSteps(database);
  const [entries, sources] = [transaction.objectStore("entries"), transaction.objectStore("sources")];
  const sweep = async (): Promise<void> => {
    await Promise.all(ids.map((id) => entries.delete(id)));
    const used = new Set((await entries.getAll()).map((entry) => entry.source));
    const unused = (await sources.getAllKeys()).filter((id) => !used.has(id));
    await Promise.all(unused.map((id) => sources.delete(id)));
  };
  await Promise.all([sweep(), transaction.done]);
}
