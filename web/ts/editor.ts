// The binding to CodeMirror, used by src/app/editor.rs. Rust counts lines and Unicode scalar values from 1; CodeMirror
// counts UTF-16 units from the start of the text.

import { defaultKeymap, history, historyKeymap, invertedEffects, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, RangeSetBuilder, StateEffect, type Text, type Transaction } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { type Extent, light, origins } from "./origins";

interface Place {
  line: number;
  column: number;
  end_column: number;
}

interface Mark {
  place: Place;
  severity: Diagnostic["severity"];
  message: string;
}

/** Cuts a line into tokens, each a CSS class (empty for plain text) and a length in UTF-16 units. */
type Tokenize = (line: string) => [string, number][];

/** A new text. `pipeline` is the field's text before and after, where that changes too. */
interface Replacement {
  module: string;
  pipeline?: [string, string];
}

/** Carries a change of the pipeline through the editor's history, so that one undo takes back a whole paste. */
const changePipeline = StateEffect.define<[string, string]>();

/** Only this much of a line is coloured: a line of weights can be megabytes long. */
const COLOURED_UNITS = 20_000;

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(
    onChange: () => void,
    onPipeline: (pipeline: string) => void,
    onPaste: (text: string) => boolean,
    tokenize: Tokenize,
    onClick: (line: number) => void,
  ) {
    this.extensions = [
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      drawSelection(),
      history(),
      origins(onClick),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder("Paste a TOSA module here."),
      EditorView.contentAttributes.of({ "aria-label": "Input module", tabindex: "0" }),
      EditorView.decorations.of((view) => colour(view, tokenize)),
      invertedEffects.of((done) => pipelineChanges(done).map(([before, after]) => changePipeline.of([after, before]))),
      EditorView.domEventHandlers({ paste: (event) => onPaste(event.clipboardData?.getData("text/plain") ?? "") }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange();
        for (const [, after] of update.transactions.flatMap(pipelineChanges)) onPipeline(after);
      }),
    ];
    this.view = new EditorView({ extensions: this.extensions });
  }

  element(): HTMLElement {
    return this.view.dom;
  }

  text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another text, with an undo history of its own. This is not reported as a change. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  mark(marks: Mark[]): void {
    const { state } = this.view;
    const diagnostics = marks.map(({ place, severity, message }) => ({ ...span(state.doc, place), severity, message }));
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** Replaces the whole text, and perhaps the pipeline, as one step that can be undone. */
  replaceAll({ module, pipeline }: Replacement): void {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: module },
      selection: { anchor: 0 },
      effects: [EditorView.scrollIntoView(0), ...(pipeline ? [changePipeline.of(pipeline)] : [])],
      annotations: isolateHistory.of("full"),
    });
    this.view.focus();
  }

  /** Writes `text` at each place, as one step that can be undone. */
  replace(places: Place[], text: string): void {
    const changes = places.map((place) => ({ ...span(this.view.state.doc, place), insert: text }));
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
    this.view.focus();
  }

  light(extents: Extent[], picked: boolean): void {
    light(this.view, extents, picked);
  }

  reveal(place: Place): void {
    const { from } = span(this.view.state.doc, place);
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }
}

function pipelineChanges({ effects }: Transaction): [string, string][] {
  return effects.flatMap((effect) => (effect.is(changePipeline) ? [effect.value] : []));
}

function span(doc: Text, place: Place): { from: number; to: number } {
  const line = doc.line(Math.min(Math.max(place.line, 1), doc.lines));
  const offset = (column: number): number => {
    let units = 0;
    for (let passed = 1; passed < column && units < line.length; passed++) {
      units += (line.text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
    }
    return line.from + units;
  };
  return { from: offset(place.column), to: offset(Math.max(place.column, place.end_column)) };
}

function colour(view: EditorView, tokenize: Tokenize): DecorationSet {
  const { doc } = view.state;
  const builder = new RangeSetBuilder<Decoration>();
  for (let number = doc.lineAt(view.viewport.from).number; number <= doc.lineAt(view.viewport.to).number; number++) {
    const line = doc.line(number);
    let from = line.from;
    for (const [name, length] of tokenize(line.text.slice(0, COLOURED_UNITS))) {
      if (name) builder.add(from, from + length, Decoration.mark({ class: name }));
      from += length;
    }
  }
  return builder.finish();
}
