//! Messages about the page itself, as opposed to the module. One is shown at a time.
//!
//! A notice's Undo button takes back the editor's last step, so any other step must withdraw that notice.

use stepdown_core::engine::link::{LinkError, Pinned};

use super::effect::{Effect, Effects, Timer};
use crate::document::ReplacedDraft;

const DONE_MS: u32 = 4_000;
/// Long enough to look at what a change did before taking it back.
const CHANGED_MS: u32 = 20_000;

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
    Unpin(Pinned),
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

    /// `None` for one that does not go by itself.
    fn milliseconds(&self) -> Option<u32> {
        match self {
            Self::Done(_) => Some(DONE_MS),
            Self::Changed(..) => Some(CHANGED_MS),
            Self::Problem(_) | Self::ChangedMore(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Notices {
    shown: Option<Notice>,
}

impl Notices {
    pub fn shown(&self) -> Option<&Notice> {
        self.shown.as_ref()
    }

    pub(super) fn show(&mut self, notice: Notice, effects: &mut Effects) {
        if let Some(milliseconds) = notice.milliseconds() {
            effects.push(Effect::StartTimer(Timer::Notice, milliseconds));
        }
        self.shown = Some(notice);
    }

    pub(super) fn dismiss(&mut self) {
        self.shown = None;
    }

    /// The timer may have been that of an earlier notice than one which stays.
    pub(super) fn expire(&mut self) {
        self.shown.take_if(|notice| notice.milliseconds().is_some());
    }

    /// Takes down a notice that offers Undo, and gives what that would take back.
    pub(super) fn withdraw_undo(&mut self) -> Option<Undo> {
        match self.shown.take_if(|notice| notice.offers_undo())? {
            Notice::Changed(_, undo) => Some(undo),
            _ => Some(Undo::Step),
        }
    }
}
