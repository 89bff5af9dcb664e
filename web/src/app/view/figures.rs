//! How the figures of a cost are worded.

use stepdown_core::engine::cost::{Figures, grouped};

pub const COUNT: usize = Figures::NAMES.len();

pub fn value(figures: Option<Figures>, figure: usize) -> Option<u64> {
    *figures?.all().get(figure)?
}

pub fn written(value: Option<u64>) -> String {
    value.map_or_else(|| "unknown".to_owned(), grouped)
}

/// `part` in percent of `whole`, rounded. `None` of nothing.
pub fn percent(part: u64, whole: u64) -> Option<u64> {
    (whole > 0).then(|| (part as f64 * 100.0 / whole as f64 + 0.5) as u64)
}
