// Search, completion and hover text.

import { type CompletionSource, autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, activateHover, hoverTooltip, keymap } from "@codemirror/view";
import { complete } from "./completion";
import { explain } from "./documentation";
import { search } from "./search";
import { type AskVocabulary, vocabulary } from "./vocabulary";

export function tools(ask: AskVocabulary): Extension {
  const ops = vocabulary(ask);
  const source: CompletionSource = async (context) => complete(await ops(), context);
  return [
    search(),
    autocompletion({ icons: false, override: [source] }),
    hoverTooltip(async (view, position) => explain(await ops(), view.state, position), { hideOnChange: true }),
    keymap.of([{ key: "F1", run: explainAtCursor }]),
  ];
}

function explainAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: (next) => next.docChanged || next.selection !== undefined });
  return true;
}
