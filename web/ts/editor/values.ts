// The values that an operand can be: those that its function defines above it, read from the text as it stands.

import type { Completion } from "@codemirror/autocomplete";
import type { Text } from "@codemirror/state";

/** How far up definitions are looked for. */
const MOST_LINES = 2_000;
/** Only this much of each end of a line is read: a constant can be megabytes long. */
const END_UNITS = 2_000;

const RESULTS = /^\s*(%[^="]*)=/;
/** `%x: type` of a function or a block, and `%i =` of a loop. */
const ARGUMENT = /(%[\w$.-]+)(?:: ([\w.!]+(?:<[^>]*>)?)| =)/g;
const LAST_TYPE = /(?:->|:) ([\w.!]+(?:<[^<>]*>)?)(?: loc\(.*)?\s*$/;

/** From the nearest. A region that has ended above is left out, going by its indentation. */
export function valuesAbove(doc: Text, position: number): Completion[] {
  const { number: own, text: ownText } = doc.lineAt(position);
  const types = new Map<string, string | undefined>();
  const add = (name: string, type?: string): unknown => types.has(name) || types.set(name, type);
  let depth = indentOf(ownText) || Infinity;
  for (let number = own - 1; number >= Math.max(1, own - MOST_LINES); number--) {
    const { text } = doc.line(number);
    const head = text.slice(0, END_UNITS);
    const isFunction = /^\s*"?\w+\.func\b/.test(head);
    // The arguments of a long signature are indented further than the body.
    if (indentOf(head) > depth && RESULTS.test(head)) continue;
    if (RESULTS.test(head)) depth = indentOf(head);
    const results = RESULTS.exec(head);
    const names = [...(results?.[1] ?? "").matchAll(/(%[\w$.-]+)(?::(\d+))?/g)];
    for (const [, name = "", count] of names) {
      if (count) for (let index = 0; index < Math.min(Number(count), MOST_LINES); index++) add(`${name}#${String(index)}`);
      else add(name, names.length === 1 ? LAST_TYPE.exec(text.slice(-END_UNITS))?.[1] : undefined);
    }
    for (const [, name = "", type] of head.slice(results?.[0].length).matchAll(ARGUMENT)) add(name, type);
    if (isFunction) break;
  }
  return [...types].map(([label, detail], index) => ({ label, detail, boost: -Math.min(index, 99) }));
}

const indentOf = (line: string): number => Math.max(line.search(/\S/), 0);
