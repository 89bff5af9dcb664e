// Draws a run of constants as one line, so that a model opens on its first op that computes. The text itself is untouched.
//
// Runs are found in text that is opened or pasted, never in what is typed. A line that must be seen is taken out of its
// fold, and stays out: were it to go back by itself, the text would move under the pointer.

import { type Extension, Prec, type Range, StateEffect, StateField, type Text, type Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType, keymap } from "@codemirror/view";

/** Fewer are part of the reading, as in a lesson. */
const SHORTEST_RUN = 6;
/** The start of a constant, a global, or a global's address. It goes by the name's last word, to need no worker. */
const CONSTANT = /^\s*(?:(%[\w$.-]+)\s*=\s*)?"?[\w.]+\.(?:const|const_shape|constant|global|get_global|addressof)\b/;

/** The first and the last line, from 1. */
type Lines = [number, number];

/** Takes these lines out of their folds. */
export const uncover = StateEffect.define<number[]>();
/** Opens the fold at a position. */
const open = StateEffect.define<number>();
/** Folds the run around a position. */
const close = StateEffect.define<number>();

/** Stands in place of a folded run, or above one that was opened. */
class Handle extends WidgetType {
  constructor(
    private readonly count: number,
    private readonly indent: string,
    private readonly isOpen: boolean,
  ) {
    super();
  }

  override eq(other: Handle): boolean {
    return other.count === this.count && other.indent === this.indent && other.isOpen === this.isOpen;
  }

  toDOM(view: EditorView): HTMLElement {
    const [element, label] = [document.createElement(this.isOpen ? "div" : "span"), document.createElement("span")];
    element.className = this.isOpen ? "constant-run open" : "constant-run";
    element.title = this.isOpen ? "Click to fold" : "Click to show, or press Enter beside it";
    label.className = "token-folded";
    // An edit would outdate the count of an open run.
    label.textContent = this.isOpen ? "Fold constants" : `${String(this.count)} constants`;
    element.append(this.indent, label);
    element.onclick = ({ detail }): void => {
      if (detail <= 1) view.dispatch({ effects: (this.isOpen ? close : open).of(view.posAtDOM(element)) });
    };
    return element;
  }
}

const runs = StateField.define<DecorationSet>({
  create: ({ doc }) => Decoration.set(runsWithin(doc, [1, doc.lines]).map((run) => fold(doc, run))),
  update(before, transaction) {
    const { newDoc: doc, effects } = transaction;
    let set = transaction.docChanged ? afterEdit(before, transaction) : before;
    for (const effect of effects) {
      if (effect.is(uncover)) set = effect.value.reduce((set, line) => withoutLine(set, doc, line), set);
      else if (effect.is(open)) set = opened(set, doc, effect.value);
      else if (effect.is(close)) set = closed(set, doc, effect.value);
    }
    return withCursorShown(set, transaction);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const foldedRuns: Extension = [
  runs,
  Prec.high(
    keymap.of([
      { key: "Enter", run: openAtCursor },
      { key: "Mod-Shift-[", run: closeAtCursor },
    ]),
  ),
];

function isConstant(line: string): boolean {
  const match = CONSTANT.exec(line);
  if (!match) return false;
  // One that goes on in the next line stays. A global may end in its attributes, but a value's type comes after them.
  const end = line.trimEnd().slice(-2);
  return !/[,:=<[({]$|->/.test(end) && !(match[1] && /\}>?$/.test(end));
}

function runsWithin(doc: Text, [first, last]: Lines): Lines[] {
  const found: Lines[] = [];
  let [start, number] = [first, first];
  const endRun = (): void => {
    if (number - start >= SHORTEST_RUN) found.push([start, number - 1]);
    start = number + 1;
  };
  for (const text of doc.iterLines(first, last + 1)) {
    if (!isConstant(text)) endRun();
    number++;
  }
  endRun();
  return found;
}

const linesOf = (doc: Text, from: number, to: number): Lines => [doc.lineAt(from).number, doc.lineAt(to).number];

function handle(doc: Text, [first, last]: Lines, isOpen: boolean): Handle {
  return new Handle(last - first + 1, /^\s*/.exec(doc.line(first).text)?.[0] ?? "", isOpen);
}

function fold(doc: Text, run: Lines): Range<Decoration> {
  return Decoration.replace({ widget: handle(doc, run, false) }).range(doc.line(run[0]).from, doc.line(run[1]).to);
}

/** The fold that has a position, at its ends too. */
function foldAt(set: DecorationSet, position: number): { from: number; to: number } | undefined {
  let found;
  set.between(position, position, (from, to) => {
    if (from < to) found = { from, to };
  });
  return found;
}

function replaced(set: DecorationSet, from: number, to: number, add: Range<Decoration>[]): DecorationSet {
  return set.update({ filterFrom: from, filterTo: to, filter: () => false, add, sort: true });
}

function withoutLine(set: DecorationSet, doc: Text, line: number): DecorationSet {
  const found = line >= 1 && line <= doc.lines ? foldAt(set, doc.line(line).from) : undefined;
  if (!found) return set;
  const [first, last] = linesOf(doc, found.from, found.to);
  const pieces: Lines[] = [
    [first, line - 1],
    [line + 1, last],
  ];
  const folds = pieces.filter(([first, last]) => first < last).map((piece) => fold(doc, piece));
  return replaced(set, found.from, found.to, folds);
}

function opened(set: DecorationSet, doc: Text, position: number): DecorationSet {
  const found = foldAt(set, position);
  if (!found) return set;
  const widget = handle(doc, linesOf(doc, found.from, found.to), true);
  return replaced(set, found.from, found.to, [Decoration.widget({ widget, block: true, side: -1 }).range(found.from)]);
}

function closed(set: DecorationSet, doc: Text, position: number): DecorationSet {
  let [first, last] = linesOf(doc, position, position);
  if (isConstant(doc.line(first).text)) {
    while (first > 1 && isConstant(doc.line(first - 1).text)) first--;
    while (last < doc.lines && isConstant(doc.line(last + 1).text)) last++;
  }
  return replaced(set, doc.line(first).from, doc.line(last).to, first < last ? [fold(doc, [first, last])] : []);
}

/** Searches again what was pasted, and the folds that the edit has touched. */
function afterEdit(before: DecorationSet, { changes, newDoc: doc }: Transaction): DecorationSet {
  const stretches: Lines[] = [];
  let searched = -1;
  changes.iterChanges((fromBefore, toBefore, from, to, inserted) => {
    if (toBefore <= searched) return;
    const [above, below] = [foldAt(before, fromBefore), foldAt(before, toBefore)];
    if (!above && !below && inserted.lines < SHORTEST_RUN) return;
    searched = below?.to ?? toBefore;
    const stretch = linesOf(doc, above ? changes.mapPos(above.from, -1) : from, below ? changes.mapPos(below.to, 1) : to);
    const latest = stretches.at(-1);
    if (latest && latest[1] >= stretch[0]) latest[1] = Math.max(latest[1], stretch[1]);
    else stretches.push(stretch);
  });
  return stretches.reduce((set, stretch) => {
    const folds = runsWithin(doc, stretch).map((run) => fold(doc, run));
    return replaced(set, doc.line(stretch[0]).from, doc.line(stretch[1]).to, folds);
  }, before.map(changes));
}

/** Nothing is typed, found or selected out of sight. The cursor may rest at a fold's end until it changes something. */
function withCursorShown(set: DecorationSet, transaction: Transaction): DecorationSet {
  if (!transaction.selection && !transaction.docChanged) return set;
  const { newDoc: doc, newSelection } = transaction;
  const isEdit = ["input", "delete", "move", "undo", "redo", "select.search"].some((kind) => transaction.isUserEvent(kind));
  return [newSelection.main.anchor, newSelection.main.head].reduce((set, position) => {
    const found = foldAt(set, position);
    const isHidden = found && (isEdit || (found.from < position && position < found.to));
    return isHidden ? withoutLine(set, doc, doc.lineAt(position).number) : set;
  }, set);
}

function openAtCursor(view: EditorView): boolean {
  const { head, empty } = view.state.selection.main;
  if (!empty || !foldAt(view.state.field(runs), head)) return false;
  view.dispatch({ effects: open.of(head) });
  return true;
}

function closeAtCursor(view: EditorView): boolean {
  const { doc, selection } = view.state;
  const found = foldAt(closed(view.state.field(runs), doc, selection.main.head), selection.main.head);
  if (found) view.dispatch({ effects: close.of(found.from), selection: { anchor: found.from }, scrollIntoView: true });
  return found !== undefined;
}
