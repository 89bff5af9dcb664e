//! The pinned pipeline, whose last stage is the left side of Compare. It runs on the text as that is now.

use stepdown_core::engine::link::{Compared, Layout, Pinned, StageName, State};

use super::notice::{Notice, Undo};
use crate::document::{Change, Document, Storage};

/// What links call the pinned run's last stage. No pass has such a name.
const STAGE: &str = "(pinned)";

pub fn stage_name() -> StageName {
    StageName { pass: STAGE.to_owned(), occurrence: 0 }
}

/// The pipeline in the field.
pub fn current(state: &State) -> Pinned {
    Pinned { pipeline: state.pipeline.clone(), as_mlir_22: state.options.as_mlir_22 }
}

/// Recent has the pipeline from then on, whatever becomes of the pin.
pub(super) fn pin(document: &mut Document<impl Storage>) {
    document.keep(Change::Pipeline);
    let pinned = current(&document.state);
    show(&mut document.state, pinned);
}

pub(super) fn show(state: &mut State, pinned: Pinned) {
    state.pinned = Some(pinned);
    (state.view.layout, state.view.compare) = (Layout::Compare, Compared { left: Some(stage_name()), right: None });
}

/// The notice can bring the pin back.
pub(super) fn unpin(state: &mut State) -> Option<Notice> {
    let pinned = state.pinned.take()?;
    if state.view.compare.left.take_if(|left| left.pass == STAGE).is_some() && state.view.layout == Layout::Compare {
        state.view.layout = Layout::Stages;
    }
    Some(Notice::Changed("Unpinned the run.".into(), Undo::Unpin(pinned)))
}
