// A value in a lesson's head, which knows its place, so that a mistake in it can be pointed at.

import { type Document, LineCounter, isAlias, isMap, isNode, isScalar, parseDocument, visit } from "yaml";

export class Mistake extends Error {
  constructor(line: number, problem: string) {
    super(`line ${String(line)}: ${problem}`);
  }
}

type Path = (string | number)[];

interface Head {
  document: Document;
  lineAt: (offset: number) => number;
}

export class Field {
  private constructor(
    private readonly head: Head,
    private readonly path: Path,
    private readonly value: unknown,
  ) {}

  /** `yaml` starts on the file's first line. Each scalar is read as text, so that `answer: 1e3` stays as it is written. */
  static parse(yaml: string): Field {
    const lineCounter = new LineCounter();
    const document = parseDocument(yaml, { schema: "failsafe", lineCounter, prettyErrors: false, logLevel: "silent" });
    const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
    const [error] = document.errors;
    if (error) throw new Mistake(lineAt(error.pos[0]), `the head is not valid YAML: ${error.message}`);
    const head = { document, lineAt };
    return new Field(head, [], plainData(head));
  }

  get isGiven(): boolean {
    return this.value !== undefined;
  }

  /** The line of its key, or else of the nearest thing around it that is written out. */
  get line(): number {
    for (let depth = this.path.length; depth > 0; depth--) {
      const outer: unknown = this.head.document.getIn(this.path.slice(0, depth - 1), true);
      const node: unknown = isMap(outer)
        ? outer.items.find(({ key }) => isScalar(key) && key.value === this.path[depth - 1])?.key
        : this.head.document.getIn(this.path.slice(0, depth), true);
      if (isNode(node) && node.range) return this.head.lineAt(node.range[0]);
    }
    return 1;
  }

  /** The line on which its text starts, which after `|` is the next. */
  get textLine(): number {
    const node: unknown = this.head.document.getIn(this.path, true);
    return this.line + (isScalar(node) && node.type?.startsWith("BLOCK") ? 1 : 0);
  }

  mistake(problem: string): Mistake {
    const name = this.path.map((step) => (typeof step === "number" ? step + 1 : step)).join(".");
    return new Mistake(this.line, `${name || "the head"} ${problem}`);
  }

  text(): string {
    if (typeof this.value !== "string") throw this.unlike("text. Put it in quotes");
    return this.value;
  }

  filledText(): string {
    if (this.text().trim() === "") throw this.mistake("is empty");
    return this.text();
  }

  oneOf<Word extends string>(words: readonly Word[]): Word {
    const word = words.find((word) => word === this.text());
    if (word === undefined) throw this.mistake(`is “${this.text()}”, but must be one of ${words.join(", ")}`);
    return word;
  }

  count(): number {
    if (!/^\d{1,9}$/.test(this.text())) throw this.unlike("a whole number");
    return Number(this.value);
  }

  /** A list that is left out is empty. */
  items(): Field[] {
    if (!this.isGiven) return [];
    if (!Array.isArray(this.value)) throw this.unlike("a list");
    return this.value.map((item, index) => new Field(this.head, [...this.path, index], item));
  }

  entries(): [string, Field][] {
    if (typeof this.value !== "object" || !this.value || Array.isArray(this.value)) throw this.unlike("lines of “name: value”");
    return Object.entries(this.value).map(([key, value]) => [key, new Field(this.head, [...this.path, key], value)]);
  }

  /** A field for each key, given or not. Any other key is a mistake, since it is most likely a misspelling. */
  fields<Key extends string>(...keys: Key[]): Record<Key, Field> {
    const given = new Map(this.entries());
    const unknown = [...given].find(([key]) => !(keys as string[]).includes(key));
    if (unknown) throw unknown[1].mistake(`is no field. There are ${keys.join(", ")}`);
    const field = (key: Key): Field => given.get(key) ?? new Field(this.head, [...this.path, key], undefined);
    return Object.fromEntries(keys.map((key) => [key, field(key)])) as Record<Key, Field>;
  }

  private unlike(wanted: string): Mistake {
    return this.mistake(this.isGiven ? `must be ${wanted}` : "is missing");
  }
}

/** Aliases are resolved only here, and the library's errors about them name no place. */
function plainData({ document, lineAt }: Head): unknown {
  const anchors = new Set<string>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node) && !anchors.has(node.source)) {
        throw new Mistake(lineAt(node.range?.[0] ?? 0), `there is no &${node.source} above. Put text that starts with * in quotes`);
      }
      if (node.anchor) anchors.add(node.anchor);
    },
  });
  try {
    return document.toJS();
  } catch {
    throw new Mistake(1, "the head repeats too much through aliases");
  }
}
