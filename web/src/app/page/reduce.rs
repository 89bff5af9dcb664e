//! A reduction as the page sees it. The page asks for one slice of trials after another, so cancelling is to stop asking.

use stepdown_core::engine::reduce::{Progress, Reducing};
use stepdown_core::engine::request;
use stepdown_web::document::Change;

use super::{Action, Page};
use crate::notice::Notice;

pub enum Event {
    Start,
    /// The answer to one attempt's question; `None` if the worker has gone.
    Heard(u32, Option<Reducing>),
    Cancel,
}

#[derive(Default)]
pub struct Reduce {
    /// Tells the answers of a cancelled attempt from those of the next.
    attempt: u32,
    pub under_way: bool,
    pub progress: Option<Progress>,
}

impl Page {
    /// Gives the notice to show, if the reduction has ended.
    pub fn reduce(&mut self, event: Event) -> Option<Notice> {
        match event {
            Event::Start => {
                self.reduce = Reduce { attempt: self.reduce.attempt.wrapping_add(1), under_way: true, progress: None };
                self.ask_for_trials(true);
            }
            Event::Heard(attempt, _) if attempt != self.reduce.attempt || !self.reduce.under_way => {}
            Event::Heard(_, Some(Reducing::UnderWay(progress))) => {
                self.reduce.progress = Some(progress);
                self.ask_for_trials(false);
            }
            Event::Heard(_, Some(Reducing::Finished(reduced))) => {
                self.reduce.under_way = false;
                self.replace_text(Change::Reduce, &reduced.module, Some(reduced.pipeline));
                return Some(Notice::changed(format!("Reduce {}.", reduced.summary)));
            }
            Event::Heard(_, Some(Reducing::Refused(reason))) => {
                self.reduce.under_way = false;
                return Some(Notice::Problem(format!("Reduce changed nothing: {reason}.")));
            }
            Event::Heard(_, None) | Event::Cancel => self.reduce.under_way = false,
        }
        None
    }

    fn ask_for_trials(&self, afresh: bool) {
        let (engine, attempt) = (self.services.engine.clone(), self.reduce.attempt);
        self.services.later(async move {
            Action::Reduce(Event::Heard(attempt, engine.answer(request::Reduce { afresh }).await))
        });
    }
}
