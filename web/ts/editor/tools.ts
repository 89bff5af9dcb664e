// Search, completion and hover text.

import { type CompletionSource, autocompletion } from "@codemirror/autocomplete";
import { SearchQuery, getSearchQuery, openSearchPanel, search, searchKeymap, setSearchQuery } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { type EditorView, activateHover, hoverTooltip, keymap } from "@codemirror/view";
import { complete } from "./completion";
import { explain } from "./documentation";
import { type AskVocabulary, vocabulary } from "./vocabulary";

/** CodeMirror's plain search goes a character at a time. In a longer text, only its regular expressions are quick. */
const PLAIN_SEARCH_UNITS = 4 << 20;

export function tools(ask: AskVocabulary): Extension {
  const ops = vocabulary(ask);
  const source: CompletionSource = async (context) => complete(await ops(), context);
  return [
    search({ top: true, literal: true }),
    autocompletion({ icons: false, override: [source] }),
    hoverTooltip(async (view, position) => explain(await ops(), view.state, position), { hideOnChange: true }),
    keymap.of([{ key: "Mod-f", run: find }, ...searchKeymap, { key: "F1", run: explainAtCursor }]),
  ];
}

export function find(view: EditorView): boolean {
  openSearchPanel(view);
  if (view.state.doc.length > PLAIN_SEARCH_UNITS) {
    view.dispatch({ effects: setSearchQuery.of(new SearchQuery({ search: getSearchQuery(view.state).search, regexp: true })) });
  }
  return true;
}

function explainAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: (next) => next.docChanged || next.selection !== undefined });
  return true;
}
