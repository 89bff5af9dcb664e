//! How a stage's status is shown, wherever it is.

use stepdown_core::engine::report::{StageReport, Status};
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

/// The same for a stage of the strip. A log may start with its input, which no pass has left unchanged.
pub fn status_of(number: usize, stage: &StageReport) -> (&'static str, Html) {
    if number == 0 && stage.status == Status::Unchanged { ("as read", Html::default()) } else { status(&stage.status) }
}
