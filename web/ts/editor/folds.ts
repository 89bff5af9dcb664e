// Draws long constants and resource blobs as their size. The text itself is untouched.

import { type EditorState, type Extension, Prec, type Range, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType, keymap } from "@codemirror/view";

const MOST_UNFOLDED_UNITS = 256;

class Size extends WidgetType {
  constructor(private readonly label: string) {
    super();
  }

  override eq(other: Size): boolean {
    return other.label === this.label;
  }

  toDOM(view: EditorView): HTMLElement {
    const element = document.createElement("span");
    element.className = "token-folded";
    element.textContent = `…${this.label}…`;
    element.title = "Click to show, or press Enter beside it";
    element.onclick = (): void => {
      view.dispatch({ selection: { anchor: view.posAtDOM(element) + 1 } });
      view.focus();
    };
    return element;
  }
}

/** Every long constant, open or not. An edit has only its own lines searched again. */
const constants = StateField.define<DecorationSet>({
  create: ({ doc }) => Decoration.set(constantsBetween(doc, 0, doc.length)),
  update(known, { changes, newDoc }) {
    let found = known.map(changes);
    changes.iterChangedRanges((_fromBefore, _toBefore, from, to) => {
      const [filterFrom, filterTo] = [newDoc.lineAt(from).from, newDoc.lineAt(to).to];
      found = found.update({ filterFrom, filterTo, filter: () => false, add: constantsBetween(newDoc, from, to) });
    });
    return found;
  },
});

/** A constant is open while the cursor is inside it, so nothing is typed or found out of sight. */
export function folded(state: EditorState): DecorationSet {
  const { head } = state.selection.main;
  return state.field(constants).update({ filterFrom: head, filterTo: head, filter: (from, to) => head <= from || head >= to });
}

export const folds: Extension = [
  constants,
  EditorView.decorations.compute([constants, "selection"], folded),
  EditorView.atomicRanges.of((view) => folded(view.state)),
  Prec.high(keymap.of([{ key: "Enter", run: openAtCursor }])),
];

function openAtCursor(view: EditorView): boolean {
  const { head, empty } = view.state.selection.main;
  const fold = folded(view.state).iter(head);
  if (!empty || !fold.value || fold.from > head) return false;
  view.dispatch({ selection: { anchor: fold.from + 1 } });
  return true;
}

function constantsBetween(doc: Text, from: number, to: number): Range<Decoration>[] {
  const found = [];
  const first = doc.lineAt(from);
  let start = first.from;
  // A log has millions of lines. To look each up by its number, and search the short ones too, takes seven times as long.
  for (const text of doc.iterLines(first.number, doc.lineAt(to).number + 1)) {
    if (text.length > MOST_UNFOLDED_UNITS) for (const constant of constantsIn(text, start)) found.push(constant);
    start += text.length + 1;
  }
  return found;
}

function* constantsIn(text: string, from: number): Generator<Range<Decoration>> {
  const opening = /"(?=0x)|dense<(?=\[)/g;
  for (let match; (match = opening.exec(text)); ) {
    const isHex = match[0] === '"';
    const start = opening.lastIndex;
    const end = text.indexOf(isHex ? '"' : ">", start);
    if (end < 0) return;
    opening.lastIndex = end + 1;
    if (end - start <= MOST_UNFOLDED_UNITS) continue;
    const count = isHex ? (end - start - "0x".length) >> 1 : countValues(text.slice(start, end));
    const label = `${String(count)} ${isHex ? "bytes" : "values"}`;
    yield Decoration.replace({ widget: new Size(label) }).range(from + start, from + end);
  }
}

function countValues(list: string): number {
  let count = 1;
  for (let at = list.indexOf(","); at >= 0; at = list.indexOf(",", at + 1)) count++;
  return count;
}
