// What completion writes after an op's name: its operands, the attributes that it needs, and its types, as fields to fill.

import type { Field, Op } from "./vocabulary";

/** A part of a template, in the notation of core/src/text/template.rs. */
const ITEM = /\$(type|mixed)\([^)]*\)|\$(\w+)/g;

const isRequired = ({ presence }: Field): boolean => presence === "";

/** In CodeMirror's notation. Empty for an op that needs nothing, or whose syntax has no template. */
export function snippetAfterName(op: Op): string {
  const template = (op.template ?? sharedTemplate(op)).replace(/\{\{.*?\}\}/g, "");
  // Fields that are not numbered are one field if their texts are the same.
  let fields = 0;
  const field = (text: string): string => `\${${String(++fields)}:${text}}`;
  const types = (slots: Field[]): string => slots.map(() => field("type")).join(", ");
  const given = (slots: Field[]): Field[] => slots.filter(({ presence }) => presence !== "optional");

  const attributes = (keyword: string): string => {
    const needed = op.attributes.filter((it) => isRequired(it) && !new RegExp(`\\b${it.name}\\b`).test(template));
    return needed.length > 0 ? `${keyword} \\{${needed.map(({ name }) => `${name} = ${field("value")}`).join(", ")}\\}` : "";
  };
  const signature = (): string => {
    const [operands, results] = [types(given(op.operands)), types(given(op.results))];
    return `(${operands}) -> ${given(op.results).length === 1 ? results : `(${results})`}`;
  };
  return template.replace(ITEM, (_, call: string | undefined, name: string) => {
    if (call) return field(call === "type" ? "type" : "indices");
    if (name === "attrs" || name === "attributes") return attributes(name === "attrs" ? "" : " attributes");
    if (name === "signature") return signature();
    return field(op.operands.some((operand) => operand.name === name) ? `%${name}` : name);
  });
}

/** TOSA's operators share one syntax. */
function sharedTemplate({ name, operands, results, has_regions }: Op): string {
  const isOperator = name.startsWith("tosa.") && !has_regions && operands.length > 0 && results.length > 0;
  return isOperator ? ` ${operands.map(({ name }) => `$${name}`).join(", ")}$attrs : $signature` : "";
}
