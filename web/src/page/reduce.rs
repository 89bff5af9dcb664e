//! A reduction as the page sees it.
//!
//! The page asks for one slice of trials after another, so to cancel is to stop asking. The text changes only at the end.

use stepdown_core::engine::reduce::{Progress, Reducing};

use super::editing::{Outcome, Replacement};
use super::effect::{Effects, WorkerEffect};
use super::notice::Notice;
use super::ticket::{Pending, Ticket};
use crate::document::Change;

pub enum Event {
    Start,
    /// `None` if the worker has gone.
    Heard(Ticket, Option<Reducing>),
    Cancel,
}

#[derive(Default)]
pub struct Reduce {
    /// It has no progress until the first slice has ended.
    attempt: Pending<Option<Progress>>,
}

impl Reduce {
    pub fn is_under_way(&self) -> bool {
        self.attempt.current().is_some()
    }

    pub fn progress(&self) -> Option<Progress> {
        *self.attempt.current()?
    }

    pub(super) fn cancel(&mut self) {
        self.attempt.cancel();
    }

    pub(super) fn update(&mut self, event: Event, effects: &mut Effects) -> Option<Outcome> {
        match event {
            Event::Start => effects.push(WorkerEffect::Reduce { ticket: self.attempt.start(None), afresh: true }),
            Event::Cancel => self.cancel(),
            Event::Heard(ticket, Some(Reducing::UnderWay(progress))) => {
                *self.attempt.get_mut(ticket)? = Some(progress);
                effects.push(WorkerEffect::Reduce { ticket, afresh: false });
            }
            Event::Heard(ticket, Some(Reducing::Finished(reduced))) => {
                self.attempt.finish(ticket)?;
                return Some(Outcome::Replace(Replacement {
                    change: Change::Reduce,
                    module: reduced.module,
                    pipeline: Some(reduced.pipeline),
                    notice: Notice::changed(format!("Reduce {}.", reduced.summary)),
                }));
            }
            Event::Heard(ticket, Some(Reducing::Refused(reason))) => {
                self.attempt.finish(ticket)?;
                return Some(Outcome::Tell(Notice::Problem(format!("Reduce changed nothing: {reason}."))));
            }
            Event::Heard(ticket, None) => _ = self.attempt.finish(ticket),
        }
        None
    }
}
