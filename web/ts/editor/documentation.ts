// What an op or an attribute means, on hover and beside a completion.

import type { EditorState } from "@codemirror/state";
import type { Tooltip } from "@codemirror/view";
import { type Field, type Op, type Ops, lookUp, opBefore } from "./vocabulary";

/** No name is longer. */
const NAME_UNITS = 80;

export function explain(ops: Ops, { doc }: EditorState, position: number): Tooltip | null {
  const before = /[%@#!^]?[\w.]*$/.exec(doc.sliceString(Math.max(0, position - NAME_UNITS), position))?.[0] ?? "";
  const after = /^[\w.]*/.exec(doc.sliceString(position, position + NAME_UNITS))?.[0] ?? "";
  const [word, from] = [before + after, position - before.length];
  const attribute = opBefore(ops, doc, from)?.op.attributes.find(({ name }) => name === word);
  const op = lookUp(ops, word);
  const dom = attribute ? card(attribute.name, describe(attribute)) : op && opCard(op);
  return dom ? { pos: from, end: from + word.length, create: () => ({ dom }) } : null;
}

export function opCard(op: Op): HTMLElement {
  const groups = { Operands: op.operands, Attributes: op.attributes, Results: op.results };
  const rows = Object.entries(groups)
    .filter(([, fields]) => fields.length > 0)
    .flatMap(([title, fields]) => [
      element("dt", title),
      ...fields.map((field) => element("dd", element("code", field.name), " ", describe(field))),
    ]);
  if (op.lowered_by.length > 0) rows.push(element("dt", "Lowered by"), element("dd", element("code", op.lowered_by.join(", "))));
  return card(op.name, op.doc, element("dl", ...rows));
}

export function describe({ wants, presence }: Field): string {
  return presence ? `${wants} (${presence})` : wants;
}

function card(title: string, sentence: string, ...more: Node[]): HTMLElement {
  const card = element("div", element("code", title), element("p", sentence), ...more);
  card.className = "op-card";
  card.role = "tooltip";
  return card;
}

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}
