// Lights up the lines of the selected op, or of the ops that it came from, and reports the lines that are clicked.

import { EditorSelection, type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { uncover } from "./editor/runs";
import { uncoverSelection } from "./dock";
import { takeTurn } from "./turns";

/** The first and the last line of an op, from 1. */
export type Extent = [number, number];

/** CodeMirror draws the lines that it has jumped to, and once it has measured those, draws again. */
const FRAMES_OF_A_JUMP = 2;

const setLit = StateEffect.define<DecorationSet>();

const lit = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, { changes, effects }) => effects.find((effect) => effect.is(setLit))?.value ?? lines.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function origins(onClick: (first: number, last: number) => void): Extension {
  const pick = ({ state }: EditorView): boolean => {
    const { from, to, empty } = state.selection.main;
    const [first, last] = [state.doc.lineAt(from).number, state.doc.lineAt(empty ? to : to - 1).number];
    // Some words of one line are selected to be copied.
    if (empty || first < last) onClick(first, last);
    return true;
  };
  // Not `click`, which is lost when pressing redraws the line. The editor places its cursor after this handler.
  const clicks = EditorView.domEventObservers({
    mouseup({ button }, view) {
      if (button === 0) setTimeout(pick, 0, view);
    },
  });
  return [lit, clicks, keymap.of([{ key: "Mod-Enter", run: pick }])];
}

/** Brings the line `anchor` into view. With `picked`, the first extent is the selected op itself. */
export function light(view: EditorView, extents: Extent[], picked: boolean, anchor?: number): void {
  const { doc } = view.state;
  if (extents.length === 0 && view.state.field(lit).size === 0) return;
  uncoverSelection();
  const numbers = new Set(extents.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => first + n)));
  const starts = [...numbers].filter((number) => number <= doc.lines).map((number) => doc.line(number).from);
  const marks = starts.map((from, n) => Decoration.line({ class: picked && n === 0 ? "picked" : "related" }).range(from));
  // Only the start of each stretch, or selecting a function would unfold all of its constants.
  const shown = [...numbers].filter((number) => number === anchor || !numbers.has(number - 1));
  view.dispatch({ effects: [setLit.of(Decoration.set(marks, true)), uncover.of(shown)] });
  // After the frame in which the inspector takes its room.
  const { state } = view;
  if (anchor !== undefined && anchor <= doc.lines) requestAnimationFrame(() => setTimeout(() => void reveal(view, state, anchor)));
}

async function reveal(view: EditorView, asked: EditorState, line: number): Promise<void> {
  const { from, to } = asked.doc.line(line);
  // Since then another op may have been selected, or an edit may have taken the line.
  const isDue = (): boolean => view.state.doc === asked.doc && view.state.field(lit) === asked.field(lit) && !isInSight(view, from);
  if (!isDue()) return;
  await takeTurn(FRAMES_OF_A_JUMP);
  // In an embed, a line wraps into many rows.
  const rows = EditorSelection.range(view.lineWrapping ? to : from, from);
  if (isDue()) view.dispatch({ effects: EditorView.scrollIntoView(rows, { y: "center" }) });
}

function isInSight(view: EditorView, position: number): boolean {
  const { top, bottom } = view.lineBlockAt(position);
  const { scrollTop, clientHeight } = view.scrollDOM;
  return top >= scrollTop && bottom <= scrollTop + clientHeight;
}
