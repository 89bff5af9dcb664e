//! A compiler's log in the editor. It is a text like any other, and only the pipeline's flag has it read as a log.
//!
//! So the flag must come with a log and go with it. The pipeline that it displaces is kept for the next module.

use stepdown_core::engine::logs::{FLAG, is_log};
use stepdown_core::engine::pasted::Pasted;

use crate::catalog;

/// A longer text is a model, not a bug report, and searching it for a command would hold up the page.
const REPORT_BYTES: usize = 8 << 20;

/// What a file or a paste has in it.
pub enum Contents {
    Module,
    /// A module, and more.
    Report(Pasted),
    Log,
}

impl Contents {
    pub fn of(text: &str) -> Self {
        if is_log(text) {
            return Self::Log;
        }
        (text.len() <= REPORT_BYTES).then(|| Pasted::read(text)).flatten().map_or(Self::Module, Self::Report)
    }
}

pub fn is_asked_for(pipeline: &str) -> bool {
    pipeline.split_whitespace().any(|word| word.split('=').next() == Some(FLAG))
}

/// The pipeline from before the log.
#[derive(Default)]
pub(super) struct Displaced(Option<String>);

impl Displaced {
    /// The pipeline for a new text, unless the `current` one suits it.
    pub fn pipeline_for(&mut self, contents: &Contents, current: &str) -> Option<String> {
        let own = match contents {
            Contents::Log if is_asked_for(current) => return None,
            Contents::Log => {
                self.0 = Some(current.to_owned());
                return Some(FLAG.to_owned());
            }
            Contents::Report(report) => report.pipeline(),
            Contents::Module => None,
        };
        let earlier = || self.0.clone().unwrap_or_else(|| catalog::first_visit().pipeline);
        own.or_else(|| is_asked_for(current).then(earlier))
    }
}
