// Completes the names of ops, of their attributes, and the cases of enums.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { describe, opCard } from "./documentation";
import { type Ops, opBefore } from "./vocabulary";

/** What stands on a line before an op's name. */
const BEFORE_OP = /^\s*(%[^=]*=\s*)?"?$/;
/** An open `{`, at the place of an attribute's name. */
const BEFORE_ATTRIBUTE = /\{([^{}]*,)?\s*$/;
/** An attribute's name and `=`, perhaps with the start of an enum in full. */
const BEFORE_VALUE = /(\w+)\s*=\s*(#[\w.]+<)?$/;

export function complete(ops: Ops, context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/[\w.]*/);
  if (!word || (word.text === "" && !context.explicit)) return null;
  const { doc } = context.state;
  const lead = doc.sliceString(doc.lineAt(word.from).from, word.from);
  if (/^\s*\/\//.test(lead)) return null;
  const options = withinOp(ops, context, word.from) ?? (BEFORE_OP.test(lead) ? opNames(ops) : []);
  return { from: word.from, options, validFor: /^[\w.]*$/ };
}

function opNames(ops: Ops): Completion[] {
  return [...ops.values()].map((op) => ({
    // As they are printed.
    label: op.name.replace(/^builtin\.(?=module)|^func\.(?=return|call)/, ""),
    boost: op.name.startsWith("tosa.") ? 1 : 0,
    info: () => opCard(op),
  }));
}

function withinOp(ops: Ops, { state }: CompletionContext, position: number): Completion[] | undefined {
  const found = opBefore(ops, state.doc, position);
  if (!found) return undefined;
  const { op, generic, rest } = found;

  const [, valueOf, opened] = BEFORE_VALUE.exec(rest) ?? [];
  const choices = op.attributes.find(({ name }) => name === valueOf)?.choices;
  if (choices) {
    const [name, cases] = choices;
    const bare = opened !== undefined || (!generic && name.startsWith("tosa."));
    return cases.map((label) => ({ label, apply: bare ? label : `#${name}<${label}>` }));
  }

  // A brace that ends its line opens a region, unless an attribute follows it.
  if (!BEFORE_ATTRIBUTE.test(rest) || /\{[^\S\n]*\n(?!\s*\w+\s*=)/.test(rest)) return undefined;
  const written = new Set(rest.match(/\w+(?=\s*=)/g));
  const missing = op.attributes.filter(({ name }) => !written.has(name));
  return missing.map((field) => ({ label: field.name, apply: `${field.name} = `, detail: describe(field) }));
}
