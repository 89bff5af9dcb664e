//! Every change to the text or the pipeline on its way to the document, and Undo.
//!
//! A replacement first keeps the old text in the history, and is one step of the editor's own undo history, with its
//! pipeline. A notice's Undo button takes back the last step, so any other step withdraws that notice.

use js_sys::JsString;
use stepdown_core::engine::fix::Edit as Fix;
use stepdown_core::engine::link::State;
use stepdown_core::engine::outline::Field;
use stepdown_web::document::{Change, Document};

use super::{Page, selection};
use crate::editor::{Edit, EditKind};
use crate::notice::{Notice, Undo};
use crate::store::Store;

impl Page {
    pub(super) fn take_edit(&mut self, edit: Edit) {
        let (kind, changes_text) = (edit.kind, edit.splice.is_some());
        let was_overwritten = apply(edit, &mut self.document);
        if was_overwritten && kind == EditKind::Pasted {
            self.notify(Some(Notice::changed("Pasted over the text.")));
        } else if kind != EditKind::Replaced {
            self.withdraw_undo();
        }
        if changes_text {
            self.select(selection::Action::Clear);
        }
        self.edited();
    }

    /// For a page that is being left with edits still waiting. Only an update may change the page, so a copy takes them.
    pub(super) fn save_waiting_edits(&self) {
        let edits = self.editor.waiting_edits();
        if !edits.is_empty() {
            let mut document = self.document.clone();
            for edit in edits {
                apply(edit, &mut document);
            }
            document.save();
            self.point_at(document.slot());
        }
    }

    /// Keeps the text, and puts another in its place, perhaps with another pipeline.
    pub(super) fn replace_text(&mut self, change: Change, module: &str, pipeline: Option<String>) {
        self.document.keep(change);
        self.put_in_editor(&module.into(), pipeline);
    }

    /// The document follows once the editor has reported the change.
    pub(super) fn put_in_editor(&mut self, module: &JsString, pipeline: Option<String>) {
        let before = self.pipeline();
        if let Some(text) = pipeline.filter(|text| *text != before.text) {
            set_pipeline(&mut self.document.state, Field { text, switched_off: Vec::new() });
        }
        self.editor.replace_all(module, [&before, &self.pipeline()]);
    }

    pub(super) fn replace_pipeline(&mut self, pipeline: Field, message: &str) {
        let before = self.pipeline();
        if before != pipeline {
            self.document.keep(Change::Pipeline);
            self.editor.record_pipeline([&before, &pipeline]);
            set_pipeline(&mut self.document.state, pipeline);
            self.notify(Some(Notice::changed(message)));
            self.edited();
        }
    }

    pub(super) fn apply_fix(&mut self, fix: Fix) {
        match fix {
            Fix::Source(places, text) => {
                self.document.keep(Change::Fix);
                self.editor.replace(&places, &text);
                self.notify(Some(Notice::changed("Applied the fix to the module.")));
            }
            Fix::Pipeline(text) => {
                self.replace_pipeline(Field { text, ..self.pipeline() }, "Applied the fix to the pipeline.");
            }
        }
    }

    /// Takes back what the notice is about, if it offers that.
    pub(super) fn undo(&mut self) {
        match self.notice.take_if(|notice| notice.offers_undo()) {
            Some(Notice::Changed(_, Undo::Draft(replaced))) => self.restore_draft(*replaced),
            Some(_) => self.editor.undo(),
            None => {}
        }
    }

    pub(super) fn withdraw_undo(&mut self) {
        if self.notice.as_ref().is_some_and(Notice::offers_undo) {
            self.notify(None);
        }
    }

    fn pipeline(&self) -> Field {
        let state = &self.document.state;
        Field { text: state.pipeline.clone(), switched_off: state.switched_off.clone() }
    }
}

/// Says whether the edit overwrote the text, which is then kept.
fn apply(Edit { kind, splice, pipeline }: Edit, document: &mut Document<Store>) -> bool {
    let change = match kind {
        EditKind::Typed => Some(Change::Overwrite),
        EditKind::Pasted => Some(Change::Paste),
        EditKind::Undone => Some(Change::Undo),
        // Whoever asked for it has kept the text.
        EditKind::Replaced => None,
    };
    let overwrites =
        change.zip(splice.as_ref()).is_some_and(|(change, splice)| document.keep_if_overwritten(splice, change));
    if let Some(pipeline) = pipeline {
        if !overwrites {
            document.keep(Change::Pipeline);
        }
        set_pipeline(&mut document.state, pipeline);
    }
    if let Some(splice) = splice {
        document.edit(splice);
    }
    overwrites
}

fn set_pipeline(state: &mut State, Field { text, switched_off }: Field) {
    (state.pipeline, state.switched_off) = (text, switched_off);
}
