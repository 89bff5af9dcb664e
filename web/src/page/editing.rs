//! Every change to the text or the pipeline, on its way between the editor and the document.
//!
//! The document's source only ever follows the editor: a replacement goes to the editor, and comes back as a [`Step`]. It
//! first keeps the old text in the history, and is one step of the editor's own undo history, with its pipeline.

use stepdown_core::engine::link::State;
use stepdown_core::engine::outline::Field;

use super::effect::{EditorEffect, Effects};
use super::notice::Notice;
use crate::document::{Change, Document, Storage};
use crate::splice::Splice;

/// One step in the editor. Undoing or redoing one can change the pipeline, with or without the text.
pub struct Step {
    pub kind: StepKind,
    pub splice: Option<Splice>,
    pub pipeline: Option<Field>,
}

#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StepKind {
    Typed,
    Pasted,
    /// The page asked for it.
    Replaced,
    /// Undone or redone.
    Undone,
}

/// How the work of a tool such as Format or Reduce ends.
pub(super) enum Outcome {
    Replace(Replacement),
    Tell(Notice),
}

/// Another text for the editor, perhaps with another pipeline.
pub(super) struct Replacement {
    pub change: Change,
    pub module: String,
    pub pipeline: Option<String>,
    pub notice: Notice,
}

/// Says whether the step overwrote the text, which is then kept.
pub(super) fn apply(Step { kind, splice, pipeline }: Step, document: &mut Document<impl Storage>) -> bool {
    let change = match kind {
        StepKind::Typed => Some(Change::Overwrite),
        StepKind::Pasted => Some(Change::Paste),
        StepKind::Undone => Some(Change::Undo),
        // Whoever asked for it has kept the text.
        StepKind::Replaced => None,
    };
    let overwrites =
        change.zip(splice.as_ref()).is_some_and(|(change, splice)| document.keep_if_overwritten(splice, change));
    if let Some(pipeline) = pipeline {
        if !overwrites {
            document.keep(Change::Pipeline);
        }
        set_field(&mut document.state, pipeline);
    }
    if let Some(splice) = splice {
        document.edit(splice);
    }
    overwrites
}

/// Sets the pipeline that comes with a new text, if it brings one. Gives what it was and what it has become.
pub(super) fn swap_pipeline(state: &mut State, text: Option<String>) -> [Field; 2] {
    let before = field(state);
    if let Some(text) = text.filter(|text| *text != before.text) {
        set_field(state, Field { text, switched_off: Vec::new() });
    }
    [before, field(state)]
}

/// Changes the pipeline alone, in a step that can be undone. Says whether it was another.
pub(super) fn replace_pipeline(pipeline: Field, document: &mut Document<impl Storage>, effects: &mut Effects) -> bool {
    let before = field(&document.state);
    if before == pipeline {
        return false;
    }
    document.keep(Change::Pipeline);
    effects.push(EditorEffect::RecordPipeline([before, pipeline.clone()]));
    set_field(&mut document.state, pipeline);
    true
}

pub fn field(state: &State) -> Field {
    Field { text: state.pipeline.clone(), switched_off: state.switched_off.clone() }
}

fn set_field(state: &mut State, Field { text, switched_off }: Field) {
    (state.pipeline, state.switched_off) = (text, switched_off);
}
