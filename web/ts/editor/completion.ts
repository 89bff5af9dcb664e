// Completes ops with their operands, the names of values and of attributes, and the cases of enums.

import { type Completion, type CompletionContext, type CompletionResult, snippet } from "@codemirror/autocomplete";
import { describe, opCard } from "./documentation";
import { snippetAfterName } from "./snippets";
import { valuesAbove } from "./values";
import { type Ops, opBefore } from "./vocabulary";

/** What stands on a line before an op's name. */
const BEFORE_OP = /^\s*(%[^=]*=\s*)?"?$/;
/** An open `{`, at the place of an attribute's name. */
const BEFORE_ATTRIBUTE = /\{([^{}]*,)?\s*$/;
/** An attribute's name and `=`, perhaps with the start of an enum in full. */
const BEFORE_VALUE = /(\w+)\s*=\s*(#[\w.]+<)?$/;
const WORD = /%[\w$.#-]*$|[\w.]*$/;

export function complete(ops: Ops, context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(WORD);
  if (!word || (word.text === "" && !context.explicit)) return null;
  const options = optionsAt(ops, context, word);
  // Once a word is whole and nothing would be added to it, the list closes, so that Enter starts a line.
  const isWhole = (text: string): boolean => options.some(({ label, apply }) => label === text && (apply ?? label) === text);
  if (isWhole(word.text) && !context.explicit) return null;
  return { from: word.from, options, validFor: (text) => WORD.exec(text)?.[0] === text && !isWhole(text) };
}

function optionsAt(ops: Ops, context: CompletionContext, word: { from: number; to: number; text: string }): Completion[] {
  const { doc } = context.state;
  const line = doc.lineAt(word.from);
  const lead = doc.sliceString(line.from, word.from);
  if (/^\s*\/\//.test(lead)) return [];
  // Before an op's name, a value is being defined.
  if (word.text.startsWith("%")) return /^[^=]*=|^\s*[\w"]/.test(lead) && !/\.func\b/.test(lead) ? valuesAbove(doc, word.from) : [];
  const isAlone = !lead.endsWith('"') && doc.sliceString(word.to, line.to).trim() === "";
  return withinOp(ops, context, word.from) ?? (BEFORE_OP.test(lead) ? opNames(ops, isAlone) : []);
}

/** A name that is changed within an op keeps the operands that are there. */
function opNames(ops: Ops, withOperands: boolean): Completion[] {
  return [...ops.values()].map((op) => {
    // As they are printed.
    const label = op.name.replace(/^builtin\.(?=module)|^func\.(?=return|call)/, "");
    const rest = withOperands ? snippetAfterName(op) : "";
    return {
      label,
      // The last field is where Tab ends.
      apply: rest ? snippet(`${label}${rest}\${}`) : undefined,
      boost: op.name.startsWith("tosa.") ? 1 : 0,
      info: () => opCard(op),
    };
  });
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
