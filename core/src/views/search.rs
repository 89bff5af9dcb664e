//! Finds a text in a stage. The page draws only the lines on screen, so the browser's own search cannot.

use super::listing::Viewer;

/// The lines of the stage's listing that have the text, in capitals or not. An empty text is in none.
pub(crate) fn lines_with(viewer: Viewer, stage: usize, text: &str) -> Option<Vec<usize>> {
    let (listing, text) = (viewer.listing(stage)?.text.to_ascii_lowercase(), text.to_ascii_lowercase());
    let lines = listing.lines().enumerate().filter(|(_, line)| !text.is_empty() && line.contains(&text));
    Some(lines.map(|(number, _)| number).collect())
}
