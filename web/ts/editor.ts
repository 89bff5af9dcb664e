// The binding to CodeMirror, used by src/app/editor.rs. Rust counts lines and Unicode scalar values from 1; CodeMirror
// counts UTF-16 units from the start of the text.

import { defaultKeymap, history, historyKeymap, invertedEffects, isolateHistory, undo } from "@codemirror/commands";
import { type Diagnostic, diagnosticCount, lintGutter, setDiagnostics } from "@codemirror/lint";
import { openSearchPanel } from "@codemirror/search";
import { Annotation, EditorState, type Extension, StateEffect, Text, type Transaction } from "@codemirror/state";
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
import { ignoreDoubleClicks } from "./clicks";
import { Copy } from "./clipboard";
import { type Extent, light, origins } from "./origins";
import { type Tokenize, colours } from "./editor/colours";
import { acceptDrops, readText } from "./editor/files";
import { type Folder, chosenFolder, droppedFolder, readFolder } from "./editor/folders";
import { folds } from "./editor/folds";
import { foldedRuns, uncover } from "./editor/runs";
import { tools } from "./editor/tools";
import type { AskVocabulary } from "./editor/vocabulary";
import { Store } from "./store/store";
import { takeTurn } from "./turns";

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

const byPage = Annotation.define<boolean>();
/** Marks a change that the page made, which is undone on its own. */
const PAGE_STEP = [byPage.of(true), isolateHistory.of("full")];

/** The text that has replaced all of the editor's, so that it need not be put together again from its lines. */
const wholeText = Annotation.define<string>();

/** One step in the editor. */
interface Step {
  kind: "typed" | "pasted" | "replaced" | "undone";
  /** `text` has replaced `from` to `to`, in a document that was `units` long. */
  splice?: [from: number, to: number, text: string, units: number];
  /** What undoing or redoing has made the pipeline. */
  pipeline?: string;
}

/** More than this outside the selection is text of the user's, without a look at it. */
const BLANK_UNITS = 1000;

class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension[];
  private readonly picker = document.createElement("input");
  private readonly folderPicker = document.createElement("input");

  constructor(
    onChange: (step: Step) => void,
    onPaste: (text: string) => boolean,
    onFiles: (files: File[]) => void,
    onFolder: (folder: Folder) => void,
    tokenize: Tokenize,
    vocabulary: AskVocabulary,
    onClick: (first: number, last: number) => void,
  ) {
    this.extensions = [
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      origins(onClick),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      tools(vocabulary),
      placeholder("Paste a TOSA module here."),
      EditorView.contentAttributes.of({ "aria-label": "Input module", tabindex: "0" }),
      foldedRuns,
      folds,
      colours(tokenize),
      invertedEffects.of((done) => pipelineChanges(done).map(([before, after]) => changePipeline.of([after, before]))),
      EditorView.domEventHandlers({
        // Any other paste is an edit, whatever it looks like.
        paste: (event, { state }) => isAllSelected(state) && onPaste(event.clipboardData?.getData("text/plain") ?? ""),
      }),
      EditorView.updateListener.of((update) => {
        const step = stepOf(update);
        if (step.splice ?? step.pipeline) onChange(step);
      }),
    ];
    this.view = new EditorView({ extensions: this.extensions });
    this.picker.type = "file";
    this.picker.onchange = (): void => {
      onFiles(Array.from(this.picker.files ?? []));
    };
    this.folderPicker.type = "file";
    this.folderPicker.webkitdirectory = true;
    this.folderPicker.onchange = (): void => {
      onFolder(chosenFolder(Array.from(this.folderPicker.files ?? [])));
    };
    acceptDrops((transfer) => {
      const folder = droppedFolder(transfer);
      if (folder) onFolder(folder);
      else onFiles(Array.from(transfer.files));
    });
  }

  element(): HTMLElement {
    return this.view.dom;
  }

  find(): void {
    openSearchPanel(this.view);
  }

  chooseFile(): void {
    // Or choosing the same file again would be no change.
    this.picker.value = "";
    this.picker.click();
  }

  chooseFolder(): void {
    this.folderPicker.value = "";
    this.folderPicker.click();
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
    // A remark may be about every constant of a model.
    const faultyLines = marks.filter(({ severity }) => severity !== "info").map(({ place }) => place.line);
    this.view.dispatch(setDiagnostics(state, diagnostics), { effects: uncover.of(faultyLines) });
  }

  /** Replaces the whole text, and perhaps the pipeline, as one step that can be undone. */
  replaceAll(module: string, pipeline?: [string, string]): void {
    const text = module.includes("\r") ? module.replace(/\r\n?/g, "\n") : module;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: Text.of(text.split("\n")) },
      selection: { anchor: 0 },
      effects: [EditorView.scrollIntoView(0), ...(pipeline ? [changePipeline.of(pipeline)] : [])],
      annotations: [...PAGE_STEP, wholeText.of(text)],
    });
    this.view.focus();
  }

  /** Writes `text` at each place, as one step that can be undone. */
  replace(edits: { start: Position; end: Position; text: string }[]): void {
    const offset = (at: Position): number => span(this.view.state.doc, { ...at, end_column: at.column }).from;
    const changes = edits.map(({ start, end, text }) => ({ from: offset(start), to: offset(end), insert: text }));
    this.view.dispatch({ changes, annotations: PAGE_STEP });
    this.view.focus();
  }

  /** Makes a change of the pipeline alone a step that can be undone. */
  recordPipeline(pipeline?: [string, string]): void {
    if (pipeline) this.view.dispatch({ effects: changePipeline.of(pipeline), annotations: PAGE_STEP });
  }

  undo(): void {
    undo(this.view);
  }

  light(extents: Extent[], picked: boolean, anchor?: number): void {
    light(this.view, extents, picked, anchor);
  }

  reveal(place: Place): void {
    const { from } = span(this.view.state.doc, place);
    const effects = [uncover.of([place.line]), EditorView.scrollIntoView(from, { y: "center" })];
    this.view.dispatch({ selection: { anchor: from }, effects });
    this.view.focus();
  }
}

function pipelineChanges({ effects }: Transaction): [string, string][] {
  return effects.flatMap((effect) => (effect.is(changePipeline) ? [effect.value] : []));
}

type Position = Pick<Place, "line" | "column">;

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

/** Whether nothing but white space is outside the selection. */
function isAllSelected({ doc, selection: { main } }: EditorState): boolean {
  const outside = doc.length - (main.to - main.from);
  return outside <= BLANK_UNITS && (doc.sliceString(0, main.from) + doc.sliceString(main.to)).trim() === "";
}

function stepOf(update: ViewUpdate): Step {
  const { transactions } = update;
  const splice = update.docChanged ? spliceOf(update) : undefined;
  if (transactions.some((done) => done.isUserEvent("undo") || done.isUserEvent("redo"))) {
    return { kind: "undone", splice, pipeline: transactions.flatMap(pipelineChanges).at(-1)?.[1] };
  }
  if (transactions.some((done) => done.annotation(byPage))) return { kind: "replaced", splice };
  return { kind: transactions.some((done) => done.isUserEvent("input.paste")) ? "pasted" : "typed", splice };
}

/** One splice that covers all of an update's changes. */
function spliceOf({ changes, startState, state, transactions }: ViewUpdate): Step["splice"] {
  const [whole, units] = [transactions.at(-1)?.annotation(wholeText), startState.doc.length];
  if (whole !== undefined) return [0, units, whole, units];
  let [from, to, end] = [Infinity, 0, 0];
  changes.iterChangedRanges((fromBefore, toBefore, _from, toAfter) => {
    [from, to, end] = [Math.min(from, fromBefore), toBefore, toAfter];
  });
  return [from, to, state.sliceDoc(from, end), units];
}

ignoreDoubleClicks();

// A module has no global name of its own. The store is made here, so that it opens while the page's wasm loads.
Object.assign(globalThis, { StepdownEditor: { Editor, readText, readFolder, takeTurn }, StepdownCopy: Copy, stepdownStore: new Store() });
