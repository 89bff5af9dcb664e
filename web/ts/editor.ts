// The binding to CodeMirror, used by src/app/editor.rs. Rust counts lines and Unicode scalar values from 1; CodeMirror
// counts UTF-16 units from the start of the text.

import { defaultKeymap, history, historyKeymap, invertedEffects, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, diagnosticCount, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, type Text, type Transaction } from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { type Extent, light, origins } from "./origins";
import { type Tokenize, colours } from "./editor/colours";
import { acceptDrops, readText } from "./editor/files";
import { folds } from "./editor/folds";
import type { AskVocabulary } from "./editor/vocabulary";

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

/** Carries a change of the pipeline through the editor's history, so that one undo takes back a whole paste. */
const changePipeline = StateEffect.define<[string, string]>();

/** `text` has replaced `from` to `to`, in a document that was `units` long. */
type OnChange = (from: number, to: number, text: string, units: number) => void;

type Tools = typeof import("./editor/tools");

class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension[];
  private readonly picker = document.createElement("input");
  private tools?: Tools;

  constructor(
    onChange: OnChange,
    onPipeline: (pipeline: string) => void,
    onPaste: (text: string) => boolean,
    onFiles: (files: File[]) => void,
    tokenize: Tokenize,
    private readonly vocabulary: AskVocabulary,
    onClick: (line: number) => void,
  ) {
    const find = (): boolean => {
      this.find();
      return true;
    };
    // The cursor and the selection are the browser's own: `drawSelection` adds a fifth to the time from key to result.
    this.extensions = [
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      origins(onClick),
      keymap.of([{ key: "Mod-f", run: find }, ...defaultKeymap, ...historyKeymap]),
      placeholder("Paste a TOSA module here."),
      EditorView.contentAttributes.of({ "aria-label": "Input module", tabindex: "0" }),
      folds,
      colours(tokenize),
      invertedEffects.of((done) => pipelineChanges(done).map(([before, after]) => changePipeline.of([after, before]))),
      EditorView.domEventHandlers({ paste: (event) => onPaste(event.clipboardData?.getData("text/plain") ?? "") }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) reportChange(update, onChange);
        for (const [, after] of update.transactions.flatMap(pipelineChanges)) onPipeline(after);
      }),
    ];
    this.view = new EditorView({ extensions: this.extensions });
    for (const use of ["focusin", "pointerenter"]) this.view.dom.addEventListener(use, () => void this.loadTools());
    this.picker.type = "file";
    this.picker.onchange = (): void => {
      onFiles(Array.from(this.picker.files ?? []));
    };
    acceptDrops(onFiles);
  }

  element(): HTMLElement {
    return this.view.dom;
  }

  find(onMissing?: () => void): void {
    void this.loadTools().then((tools) => {
      if (tools) tools.find(this.view);
      else onMissing?.();
    });
  }

  chooseFile(): void {
    // Or choosing the same file again would be no change.
    this.picker.value = "";
    this.picker.click();
  }

  /** Gives nothing if they cannot be fetched: the editor works without them. */
  private async loadTools(): Promise<Tools | undefined> {
    const loaded = await import("./editor/tools").catch(() => undefined);
    if (loaded && !this.tools) {
      this.tools = loaded;
      const extension = loaded.tools(this.vocabulary);
      this.extensions.push(extension);
      this.view.dispatch({ effects: StateEffect.appendConfig.of(extension) });
    }
    return this.tools;
  }

  /** Shows another text, with an undo history of its own. This is not reported as a change. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  mark(marks: Mark[]): void {
    const { state } = this.view;
    if (marks.length === 0 && diagnosticCount(state) === 0) return;
    const diagnostics = marks.map(({ place, severity, message }) => ({ ...span(state.doc, place), severity, message }));
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** Replaces the whole text, and perhaps the pipeline, as one step that can be undone. */
  replaceAll(module: string, pipeline?: [string, string]): void {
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

/** One splice that covers all of an update's changes. */
function reportChange({ changes, startState, state }: ViewUpdate, onChange: OnChange): void {
  let [from, to, end] = [Infinity, 0, 0];
  changes.iterChangedRanges((fromBefore, toBefore, _from, toAfter) => {
    [from, to, end] = [Math.min(from, fromBefore), toBefore, toAfter];
  });
  onChange(from, to, state.sliceDoc(from, end), startState.doc.length);
}

// A module has no global name of its own.
Object.assign(globalThis, { StepdownEditor: { Editor, readText } });
