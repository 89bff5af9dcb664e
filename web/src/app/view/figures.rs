//! How the figures of a cost are worded.

use stepdown_core::engine::cost::{Figures, grouped};

pub const COUNT: usize = Figures::NAMES.len();

/// The name of a figure, to start a line with.
pub fn title(figure: usize) -> String {
    let mut letters = Figures::NAMES.get(figure).into_iter().flat_map(|name| name.chars());
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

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
