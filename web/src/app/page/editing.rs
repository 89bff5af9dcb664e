//! Every change to the text or the pipeline on its way to the document, and Undo.
//!
//! A replacement first keeps the old text in the history, and is one step of the editor's own undo history, with its
//! pipeline. A notice's Undo button takes back the last step, so any other step withdraws that notice.

use js_sys::JsString;
use stepdown_core::engine::fix::Edit as Fix;
use stepdown_core::engine::outline::Field;
use stepdown_web::document::Change;

use super::{Page, selection};
use crate::editor::{Edit, EditKind};
use crate::notice::{Notice, Undo};

impl Page {
    pub(super) fn take_edit(&mut self, Edit { kind, splice, pipeline }: Edit) {
        let change = match kind {
            EditKind::Typed => Some(Change::Overwrite),
            EditKind::Pasted => Some(Change::Paste),
            EditKind::Undone => Some(Change::Undo),
            // Whoever asked for it has kept the text.
            EditKind::Replaced => None,
        };
        if let Some(change) = change {
            self.withdraw_undo();
            let was_kept = splice.as_ref().is_some_and(|splice| self.document.keep_if_overwritten(splice, change));
            if was_kept && kind == EditKind::Pasted {
                self.notify(Some(Notice::changed("Pasted over the text.")));
            }
            if !was_kept && pipeline.is_some() {
                self.document.keep(Change::Pipeline);
            }
        }
        if let Some(pipeline) = pipeline {
            self.set_pipeline(pipeline);
        }
        if let Some(splice) = splice {
            self.document.edit(splice);
            self.select(selection::Action::Clear);
        }
        self.edited();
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
            self.set_pipeline(Field { text, switched_off: Vec::new() });
        }
        self.editor.replace_all(module, [&before, &self.pipeline()]);
    }

    pub(super) fn replace_pipeline(&mut self, pipeline: Field, message: &str) {
        let before = self.pipeline();
        if before != pipeline {
            self.document.keep(Change::Pipeline);
            self.editor.record_pipeline([&before, &pipeline]);
            self.set_pipeline(pipeline);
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

    fn set_pipeline(&mut self, Field { text, switched_off }: Field) {
        self.document.state.pipeline = text;
        self.document.state.switched_off = switched_off;
    }
}
