//! How a stage's status is shown, wherever it is.

use stepdown_core::engine::report::Status;
use yew::prelude::*;

use crate::view::widgets::icon::{self, icon, spinner};

/// A status as a word and as an icon.
pub fn status(status: &Status) -> (&'static str, Html) {
    match status {
        Status::Pending => ("waiting", spinner()),
        Status::Changed => ("changed", icon(icon::CHECK)),
        Status::Unchanged => ("no change", icon(icon::EQUAL)),
        Status::Failed => ("failed", icon(icon::CROSS)),
        Status::PartlyFailed => ("failed in part", icon(icon::CROSS)),
        Status::Skipped => ("skipped", icon(icon::WARNING)),
        Status::NotRun => ("not run", icon(icon::SKIPPED)),
    }
}
