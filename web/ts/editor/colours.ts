// Colours the lines on screen, with the tokens that the columns use.

import { type Extension, type Line, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { folded } from "./folds";

/** A CSS class (empty for plain text), and a length in UTF-16 units. */
type Token = [string, number];

export type Tokenize = (line: string) => Token[];

/** Only this much of a line is coloured: an open constant can be megabytes long. */
const COLOURED_UNITS = 20_000;
const UNITS_PER_FRAME = 3_000;

const marks: Partial<Record<string, Decoration>> = {};

/** CodeMirror compares the marks of two drawings, which is quickest when they are the same objects. */
const markOf = (name: string): Decoration => (marks[name] ??= Decoration.mark({ class: name }));

export function colours(tokenize: Tokenize): Extension {
  // A keystroke changes one line, so the tokens of the others are taken from the last drawing.
  let drawn = new Map<string, Token[]>();
  const ration = new Ration();
  return EditorView.decorations.of((view) => {
    const [folds, before] = [folded(view.state), drawn];
    const lines = linesNearScreen(view).map((line) => ({ number: line.number, ...shown(line, folds) }));
    drawn = new Map();
    const centre = view.viewport.from === 0 ? 0 : lines.length / 2;
    for (const [, { text }] of [...lines.entries()].sort(([a], [b]) => Math.abs(a - centre) - Math.abs(b - centre))) {
      const tokens = before.get(text) ?? (ration.take(text.length, view) ? tokenize(text) : undefined);
      if (tokens) drawn.set(text, tokens);
    }

    const builder = new RangeSetBuilder<Decoration>();
    for (const { number, text, position } of lines) {
      // The card of a value asks the worker by line.
      const valueMark = Decoration.mark({ class: "token-value", attributes: { "data-source-line": String(number) } });
      let offset = 0;
      for (const [name, length] of drawn.get(text) ?? []) {
        const mark = name === "token-value" ? valueMark : markOf(name);
        if (name) builder.add(position(offset), position(offset + length), mark);
        offset += length;
      }
    }
    return builder.finish();
  });
}

/** Spreads the colouring of many new lines over several frames, so that scrolling stays smooth. */
class Ration {
  private spent = 0;
  private hasRefused = false;

  take(units: number, view: EditorView): boolean {
    if (this.spent === 0) requestAnimationFrame(() => setTimeout(this.refill.bind(this), 0, view));
    this.hasRefused = this.spent >= UNITS_PER_FRAME;
    this.spent += units + 1;
    return !this.hasRefused;
  }

  private refill(view: EditorView): void {
    const { hasRefused } = this;
    [this.spent, this.hasRefused] = [0, false];
    if (hasRefused) view.dispatch();
  }
}

/** Those in a folded run are left out. */
function linesNearScreen({ state: { doc }, viewportLineBlocks }: EditorView): Line[] {
  return viewportLineBlocks.flatMap(({ from, to }) => (doc.lineAt(from).to === to ? [doc.lineAt(from)] : []));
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
