//! A message about the page itself, as opposed to the module.

use stepdown_core::engine::link::LinkError;
use stepdown_web::document::ReplacedDraft;

pub enum Notice {
    /// Shown for a moment.
    Done(String),
    /// Shown until it is dismissed.
    Problem(String),
    /// Of a change that its button takes back. It goes with the next edit.
    Changed(String, Undo),
    /// The same, where the change did more than the user may expect. It does not go by itself.
    ChangedMore(String),
}

pub enum Undo {
    /// The editor's last step, which may have changed the pipeline too.
    Step,
    Draft(Box<ReplacedDraft>),
}

impl Notice {
    pub fn changed(message: impl Into<String>) -> Self {
        Self::Changed(message.into(), Undo::Step)
    }

    pub fn offers_undo(&self) -> bool {
        matches!(self, Self::Changed(..) | Self::ChangedMore(_))
    }

    pub fn bad_link(error: LinkError) -> Self {
        Self::Problem(format!("{error} Your own text is unchanged."))
    }
}
