// The op rows, as core/src/tools/reference/vocabulary.rs gives them, and the op that a place in the text belongs to.

import type { Text } from "@codemirror/state";

export interface Field {
  name: string;
  wants: string;
  presence: string;
  /** An enum's name and cases. */
  choices: [string, string[]] | null;
}

export interface Op {
  name: string;
  doc: string;
  operands: Field[];
  attributes: Field[];
  results: Field[];
  has_regions: boolean;
  /** What follows its name, where a template says so. */
  template: string | null;
  lowered_by: string[];
}

export type Ops = Map<string, Op>;

/** Asks the worker for the rows as JSON. There is no answer while it loads. */
export type AskVocabulary = () => Promise<string | undefined>;

/** How far back an op's name is looked for. */
const OP_UNITS = 2_000;
/** The start of a line that has an op, up to the op's name. The group is the quote of the generic form. */
const OP_START = /^\s*(?:%[^=\n]*=\s*)?("?)([a-z_][\w.]*)(?![\w.]|\s*=)/gm;

export function vocabulary(ask: AskVocabulary): () => Promise<Ops> {
  const ops: Ops = new Map();
  return async () => {
    if (ops.size === 0) for (const op of JSON.parse((await ask()) ?? "[]") as Op[]) ops.set(op.name, op);
    return ops;
  };
}

/** `return` and `module` are written without their dialect. */
export function lookUp(ops: Ops, name: string): Op | undefined {
  return ops.get(name) ?? ops.get(`func.${name}`) ?? ops.get(`builtin.${name}`);
}

/** The last op that starts before `position`, with the text from its name to there. */
export function opBefore(ops: Ops, doc: Text, position: number): { op: Op; generic: boolean; rest: string } | undefined {
  const text = doc.sliceString(Math.max(0, position - OP_UNITS), position);
  const starts = [...text.matchAll(OP_START)].map((match) => ({ match, op: lookUp(ops, match[2] ?? "") }));
  const last = starts.filter(({ match, op }) => op ?? match[2]?.includes(".")).at(-1);
  return last?.op && { op: last.op, generic: last.match[1] === '"', rest: text.slice(last.match.index + last.match[0].length) };
}
