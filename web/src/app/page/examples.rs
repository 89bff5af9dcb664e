//! Opens an example, or an entry of the gallery of crashes.

use stepdown_core::engine::check::Given;
use stepdown_core::engine::link::State;

use super::{Action, Page, checking};
use crate::browser;
use crate::catalog::Example;
use crate::gallery::Crash;
use crate::notice::Notice;

impl Page {
    pub fn open_example(&mut self, state: State, crash: Option<&'static Crash>) {
        self.visit_example(state);
        self.crash = crash;
        if crash.is_some_and(|crash| crash.wrong_on.is_some()) {
            self.check(checking::Action::Start);
        }
    }
}

pub async fn fetch(example: &'static Example, crash: Option<&'static Crash>) -> Action {
    match browser::fetch_text(&format!("examples/{}", example.file)).await {
        Some(source) => {
            let mut state = State { source, pipeline: example.pipeline.into(), ..State::default() };
            if let Some(values) = crash.and_then(|crash| crash.wrong_on) {
                state.options.as_mlir_22 = true;
                state.inputs.given.insert(0, Given::Typed(values.into()));
            }
            Action::OpenExample(state, crash)
        }
        None => Action::Notify(Notice::Problem(format!("“{}” could not be fetched. Are you offline?", example.title))),
    }
}
