// Stores the document's entries and their sources, for src/app/store.rs. What to store and to delete is decided there.
//
// A write goes at once to memory and to the journal, and leaves both when the database has it. One that fails stays
// there, so the tab can still open it. No method throws or rejects. An embed touches no storage at all.

import { type Database, type Entry, open, put, putWithSource, remove } from "./database";
import * as journal from "./journal";

/** The same as `News` in src/page/recent.rs. */
type News =
  | { unsaved: [id: string, safety: "saving" | "failed"][] }
  | { stored: unknown }
  | { deleted: string[] }
  | { sourceGone: string }
  | "interrupted";

interface PendingEntry {
  entry: Entry;
  isInJournal: boolean;
  hasFailed: boolean;
}

interface PendingSource {
  text: string;
  isInJournal: boolean;
  /** When it may next be handed to the database; never, while it is on its way. */
  nextTry: number;
}

const TAB_KEY = "stepdown.tab";
/** A database that takes longer to open is not to keep the page from starting. */
const OPEN_MS = 10_000;
/** Handing over a source holds up typing, so after a failure the next try waits a millisecond for this many units. */
const UNITS_PER_RETRY_MS = 2_000;

export class Store {
  private readonly isEmbedded = new URLSearchParams(location.search).has("embed");
  readonly tab = this.isEmbedded ? undefined : nameTab();
  private readonly otherTabs = this.isEmbedded ? undefined : openChannel();
  private readonly pendingEntries = new Map<string, PendingEntry>();
  private readonly pendingSources = new Map<string, PendingSource>();
  private database?: Promise<Database | undefined>;
  private onNews?: (json: string) => void;
  /** What happened before anyone listened. */
  private readonly missed: string[] = [];
  private lastUnsaved = "[]";
  private readonly recovered = this.isEmbedded ? undefined : this.recover();

  constructor() {
    // Going into the back/forward cache aborts the writes that are under way.
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) void this.retry();
    });
  }

  listen(onNews: (json: string) => void): void {
    this.onNews = onNews;
    for (const json of this.missed.splice(0)) onNews(json);
    this.otherTabs?.addEventListener("message", ({ data }: MessageEvent<News>) => {
      this.tell(data);
    });
  }

  /** The JSON of every entry. */
  async entries(): Promise<string[]> {
    await this.recovered;
    const stored = (await this.ask((database) => database.getAll("entries"))) ?? [];
    const pending = [...this.pendingEntries.values()].map(({ entry }) => entry);
    return [...stored.filter(({ id }) => !this.pendingEntries.has(id)), ...pending].map(({ json }) => json);
  }

  async source(id: string): Promise<string | undefined> {
    return this.pendingSources.get(id)?.text ?? (await this.ask((database) => database.get("sources", id)));
  }

  async isStored(id: string): Promise<boolean> {
    return (await this.ask((database) => database.getKey("entries", id))) !== undefined;
  }

  /** `text` is that of the entry's source, if it is new. The `surplus` is deleted only once the entry is stored. */
  write(json: string, text: string | undefined, surplus: string[]): void {
    if (this.isEmbedded) return;
    const entry = parse(json);
    if (text !== undefined) {
      this.pendingSources.set(entry.source, { text, isInJournal: journal.add("source", entry.source, text), nextTry: 0 });
    }
    const hasFailed = this.pendingEntries.get(entry.id)?.hasFailed ?? false;
    this.pendingEntries.set(entry.id, { entry, isInJournal: journal.add("entry", entry.id, json), hasFailed });
    this.takeStock();
    void this.flush(entry).then(async (isStored) => {
      // A new source may have left an old one unused.
      if (isStored && (surplus.length > 0 || text !== undefined)) await this.remove(surplus);
    });
  }

  /** Deletes entries, and tries again whatever there was no room for. */
  async delete(ids: string[]): Promise<void> {
    await this.remove(ids);
    await this.retry();
  }

  private async retry(): Promise<void> {
    for (const source of this.pendingSources.values()) if (source.nextTry < Infinity) source.nextTry = 0;
    await Promise.all([...this.pendingEntries.values()].map(({ entry }) => this.flush(entry)));
  }

  private async remove(ids: string[]): Promise<void> {
    for (const id of ids) {
      this.pendingEntries.delete(id);
      journal.remove("entry", id);
    }
    this.takeStock();
    await this.ask((database) => remove(database, ids));
    if (ids.length > 0) this.otherTabs?.postMessage({ deleted: ids } satisfies News);
  }

  /** Hands a pending entry to the database, and says whether it is now stored. */
  private async flush(entry: Entry): Promise<boolean> {
    const source = this.pendingSources.get(entry.source);
    const sent = source && source.nextTry <= Date.now() ? source : undefined;
    if (sent) sent.nextTry = Infinity;
    const isStored = await this.ask((database) => (sent ? putWithSource(database, entry, sent.text).then(() => true) : put(database, entry)));
    if (sent && !isStored) sent.nextTry = Date.now() + sent.text.length / UNITS_PER_RETRY_MS;
    if (isStored === false && !source) this.tell({ sourceGone: entry.source });
    this.settle(entry, isStored === true);
    return isStored === true;
  }

  private settle(entry: Entry, isStored: boolean): void {
    const pending = this.pendingEntries.get(entry.id);
    if (pending) pending.hasFailed = !isStored;
    if (isStored) {
      if (pending?.entry === entry) this.pendingEntries.delete(entry.id);
      journal.remove("entry", entry.id, entry.json);
      this.dropSource(entry.source);
      this.otherTabs?.postMessage({ stored: JSON.parse(entry.json) } satisfies News);
    }
    this.takeStock();
  }

  /** Stores what pages that have gone left in the journal. That of a page that is still open is stored twice, harmlessly. */
  private async recover(): Promise<void> {
    // Opened even with nothing to recover, so that it is ready by the time the page is.
    void this.connect();
    const left = journal.read("entry");
    const texts = new Map(journal.read("source"));
    for (const [id, json] of left) {
      const entry = parseLeft(json);
      const text = entry && texts.get(entry.source);
      const isStored = entry ? await this.ask((database) => put(database, entry, text)) : false;
      if (!entry || isStored === false) {
        journal.remove("entry", id, json);
        this.tell("interrupted");
        continue;
      }
      if (text !== undefined) this.pendingSources.set(entry.source, { text, isInJournal: true, nextTry: 0 });
      this.pendingEntries.set(id, { entry, isInJournal: true, hasFailed: false });
      this.settle(entry, isStored === true);
    }
    for (const id of texts.keys()) if (!this.pendingSources.has(id)) journal.remove("source", id);
  }

  /** Drops the sources that no pending entry needs, and tells the page of a change in what is at risk. */
  private takeStock(): void {
    const pending = [...this.pendingEntries.values()];
    for (const id of this.pendingSources.keys()) if (!pending.some(({ entry }) => entry.source === id)) this.dropSource(id);
    const isOnlyInMemory = ({ entry, isInJournal }: PendingEntry): boolean =>
      !isInJournal || this.pendingSources.get(entry.source)?.isInJournal === false;
    if (pending.some(isOnlyInMemory)) addEventListener("beforeunload", askBeforeLeaving);
    else removeEventListener("beforeunload", askBeforeLeaving);
    const unsaved = pending
      .filter((write) => write.hasFailed || isOnlyInMemory(write))
      .map(({ entry, hasFailed }): [string, "saving" | "failed"] => [entry.id, hasFailed ? "failed" : "saving"]);
    if (JSON.stringify(unsaved) !== this.lastUnsaved) this.tell({ unsaved });
    this.lastUnsaved = JSON.stringify(unsaved);
  }

  private dropSource(id: string): void {
    if (this.pendingSources.delete(id)) journal.remove("source", id);
  }

  private tell(news: News): void {
    if (this.onNews) this.onNews(JSON.stringify(news));
    else this.missed.push(JSON.stringify(news));
  }

  /** Gives nothing if the database is blocked, full or broken. Transactions start in the order of the calls. */
  private async ask<Answer>(question: (database: Database) => Promise<Answer>): Promise<Answer | undefined> {
    const database = await this.connect();
    return database && question(database).catch(() => undefined);
  }

  private connect(): Promise<Database | undefined> {
    if (this.isEmbedded) return Promise.resolve(undefined);
    const forget = (): void => {
      this.database = undefined;
    };
    this.database ??= new Promise((resolve) => {
      setTimeout(resolve, OPEN_MS);
      const arrive = (database?: Database): void => {
        resolve(database);
        // One that opens late serves from now on, and one that failed is tried again.
        this.database = database && Promise.resolve(database);
      };
      open(forget).then(arrive, () => {
        arrive();
      });
    });
    return this.database;
  }
}

function askBeforeLeaving(event: Event): void {
  event.preventDefault();
}

function parse(json: string): Entry {
  const { id, source, saved } = JSON.parse(json) as Entry;
  return { id, source, saved, json };
}

/** Nothing if the journal is damaged. */
function parseLeft(json: string): Entry | undefined {
  try {
    return parse(json);
  } catch {
    return undefined;
  }
}

/** Nothing in a browser that blocks it together with storage. */
function openChannel(): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel("stepdown");
  } catch {
    return undefined;
  }
}

/** A name that the tab keeps through its reloads; nothing where storage is blocked. */
function nameTab(): string | undefined {
  try {
    const name = sessionStorage.getItem(TAB_KEY) ?? Math.random().toString(36).slice(2);
    sessionStorage.setItem(TAB_KEY, name);
    return name;
  } catch {
    return undefined;
  }
}
