// Colours the lines on screen, with the tokens that the columns use.

import { type Extension, type Line, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { folded } from "./folds";

/** A CSS class (empty for plain text), and a length in UTF-16 units. */
type Token = [string, number];

export type Tokenize = (line: string) => Token[];

/** Only this much of a line is coloured: an open constant can be megabytes long. */
const COLOURED_UNITS = 20_000;

const marks: Partial<Record<string, Decoration>> = {};

/** CodeMirror compares the marks of two drawings, which is quickest when they are the same objects. */
const markOf = (name: string): Decoration => (marks[name] ??= Decoration.mark({ class: name }));

export function colours(tokenize: Tokenize): Extension {
  // A keystroke changes one line, so the tokens of the others are taken from the last drawing.
  let drawn = new Map<string, Token[]>();
  return EditorView.decorations.of(({ state, viewport }) => {
    const [builder, folds, before] = [new RangeSetBuilder<Decoration>(), folded(state), drawn];
    drawn = new Map();
    for (let number = state.doc.lineAt(viewport.from).number; number <= state.doc.lineAt(viewport.to).number; number++) {
      const line = state.doc.line(number);
      const { text, position } = shown(line, folds);
      const tokens = before.get(text) ?? tokenize(text);
      drawn.set(text, tokens);
      // The card of a value asks the worker by line.
      const valueMark = Decoration.mark({ class: "token-value", attributes: { "data-source-line": String(number) } });
      let offset = 0;
      for (const [name, length] of tokens) {
        const mark = name === "token-value" ? valueMark : markOf(name);
        if (name) builder.add(position(offset), position(offset + length), mark);
        offset += length;
      }
    }
    return builder.finish();
  });
}

/** A line without its folds, and the way from an offset in that to a position in the document. */
function shown(line: Line, folds: DecorationSet): { text: string; position: (offset: number) => number } {
  const gaps: { offset: number; length: number }[] = [];
  let [text, next] = ["", 0];
  folds.between(line.from, line.to, (from, to) => {
    text += line.text.slice(next, from - line.from);
    gaps.push({ offset: text.length, length: to - from });
    next = to - line.from;
  });
  return {
    text: (text + line.text.slice(next, next + COLOURED_UNITS)).slice(0, COLOURED_UNITS),
    position: (offset) => gaps.reduce((at, gap) => (gap.offset < offset ? at + gap.length : at), line.from + offset),
  };
}
