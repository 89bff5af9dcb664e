// Find and replace. CodeMirror's plain search goes a character at a time, which takes seconds in a model with its weights.
// So this panel gives it a regular expression in any case, in which a plain text is escaped.

import * as searching from "@codemirror/search";
import type { EditorState, Extension } from "@codemirror/state";
import { type Command, EditorView, type Panel, type ViewUpdate, keymap, runScopeHandlers } from "@codemirror/view";
import { button, make } from "../course/dom";

const { SearchQuery, getSearchQuery, setSearchQuery } = searching;

/** The first stretch above the cursor in which the previous match is looked for. Each further one is twice as long. */
const FIRST_STRETCH_UNITS = 10_000;

const field = (label: string): HTMLInputElement =>
  make("input", { className: "cm-textfield", ariaLabel: label, placeholder: label, spellcheck: false });
const checkbox = (): HTMLInputElement => make("input", { type: "checkbox" });

class SearchPanel implements Panel {
  readonly top = true;
  readonly dom: HTMLElement;
  private readonly text = field("Find");
  private readonly replacement = field("Replace");
  private readonly matchCase = checkbox();
  private readonly regexp = checkbox();
  private readonly byWord = checkbox();
  /** The latest query of this panel's making. */
  private query?: searching.SearchQuery;

  constructor(private readonly view: EditorView) {
    const command = (label: string, run: Command): HTMLElement => button(label, () => run(view), "cm-button");
    const steps = (...buttons: HTMLElement[]): HTMLElement => {
      const group = make("span", {}, ...buttons);
      group.toggleAttribute("data-repeats");
      return group;
    };
    this.text.setAttribute("main-field", "true");
    this.dom = make(
      "div",
      { className: "cm-search", oninput: this.commit.bind(this), onkeydown: this.press.bind(this) },
      this.text,
      steps(command("next", searching.findNext), command("previous", findPrevious)),
      make("label", {}, this.matchCase, "match case"),
      make("label", {}, this.regexp, "regexp"),
      make("label", {}, this.byWord, "by word"),
      make("br"),
      this.replacement,
      steps(command("replace", searching.replaceNext)),
      command("replace all", searching.replaceAll),
      Object.assign(command("×", searching.closeSearchPanel), { name: "close", ariaLabel: "close", className: "" }),
    );
  }

  mount(): void {
    this.follow(this.view.state);
    this.text.select();
  }

  update({ state }: ViewUpdate): void {
    this.follow(state);
  }

  /** Opening the panel makes a query of the selected text, and another document starts with none. */
  private follow(state: EditorState): void {
    const query = getSearchQuery(state);
    if (query === this.query) return;
    this.query = query;
    if (query.search) this.text.value = this.regexp.checked ? escaped(query.search) : query.search;
    // The editor takes no change within its own update.
    queueMicrotask(this.commit.bind(this));
  }

  private commit(): void {
    const [search, replace, isPlain] = [this.text.value, this.replacement.value, !this.regexp.checked];
    this.query = new SearchQuery({
      search: isPlain ? escaped(search) : search,
      replace: isPlain ? replace.replace(/[$\\]/g, "$&$&") : replace,
      regexp: true,
      caseSensitive: this.matchCase.checked,
      wholeWord: this.byWord.checked,
    });
    this.text.ariaInvalid = String(search !== "" && !this.query.valid);
    this.view.dispatch({ effects: setSearchQuery.of(this.query) });
  }

  private press(event: KeyboardEvent): void {
    if (runScopeHandlers(this.view, event, "search-panel")) event.preventDefault();
    else if (event.key !== "Enter") return;
    else if (event.target === this.text) (event.shiftKey ? findPrevious : searching.findNext)(this.view);
    else if (event.target === this.replacement) searching.replaceNext(this.view);
  }
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export function search(): Extension {
  // One panel for all openings, so that it keeps what was typed.
  let panel: SearchPanel | undefined;
  const again = { run: searching.findNext, shift: findPrevious, scope: "editor search-panel", preventDefault: true };
  return [
    searching.search({ literal: true, createPanel: (view) => (panel ??= new SearchPanel(view)) }),
    keymap.of([{ key: "F3", ...again }, { key: "Mod-g", ...again }, ...searching.searchKeymap]),
  ];
}

/** CodeMirror's own takes time by the square of the distance to the match. */
function findPrevious(view: EditorView): boolean {
  const { state } = view;
  if (!getSearchQuery(state).valid) return searching.openSearchPanel(view);
  const match = lastMatchBefore(state, state.selection.main.from) ?? lastMatchBefore(state, state.doc.length);
  if (!match) return true;
  const announcement = EditorView.announce.of(`Match on line ${String(state.doc.lineAt(match.from).number)}.`);
  const selection = { anchor: match.from, head: match.to };
  view.dispatch({ selection, effects: announcement, scrollIntoView: true, userEvent: "select.search" });
  return true;
}

function lastMatchBefore(state: EditorState, end: number): { from: number; to: number } | undefined {
  for (let units = FIRST_STRETCH_UNITS; ; units *= 2) {
    const start = state.doc.lineAt(Math.max(0, end - units)).from;
    const cursor = getSearchQuery(state).getCursor(state, start, end);
    let last;
    for (let step = cursor.next(); !step.done; step = cursor.next()) last = step.value;
    if (last !== undefined || start === 0) return last;
  }
}
