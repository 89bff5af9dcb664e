//! Cuts a stage's text into the few lines that are on screen.
//!
//! Long lines are wrapped into *rows* here, not by the browser, so that the height of a whole stage and the place of
//! every line in it are known without drawing them.

use super::listing::Pick;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Bytes of a line that are shown. Browsers lay out much longer lines slowly.
const SHOWN_BYTES: usize = 4_000;
const NARROWEST_COLUMNS: usize = 16;
/// How much further a continued row is indented than its line.
const HANGING_COLUMNS: usize = 4;

/// The part of a text that a reader wants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub top: Top,
    /// Rows wanted above and below the top.
    pub above: usize,
    pub below: usize,
    /// The width to wrap at, if any.
    pub columns: Option<usize>,
}

/// All count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Top {
    Row(usize),
    Line(usize),
    /// A line of a stage, wherever folds or a diff have put it.
    Op(Pick),
}

/// The lines that cover a window, and the size of the whole text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<Line>,
    /// The row of the window's top.
    pub top_row: usize,
    /// That of a network's first op that computes.
    pub opening_row: Option<usize>,
    pub total_lines: usize,
    pub total_rows: usize,
    /// The width of the longest line, unwrapped.
    pub total_columns: usize,
    /// Whether it is of a diff in which no log vouches for which lines go together.
    pub is_inferred: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub index: usize,
    /// Its first row, in the whole text.
    pub row: usize,
    pub text: String,
    /// The byte offsets at which its further rows start.
    pub breaks: Vec<usize>,
    /// The indent of those rows.
    pub indent: usize,
    pub note: Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// A line of a stage that is shown by itself.
    Plain,
    Same,
    Added,
    Removed,
    Changed,
    /// A changed line as it was, above what it is now.
    Was,
    Moved,
    Fold,
    Heading,
    /// Opposite a line that only one side has.
    Blank,
}

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub kind: Kind,
    /// The line of a stage that it shows, or the first that it hides.
    pub of: Option<Pick>,
}

/// Where each line is, but for the empty ones at the end.
pub(super) fn line_ranges(text: &str) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.trim_end().split('\n') {
        lines.push(start..start + line.len());
        start += line.len() + 1;
    }
    lines
}

/// Enough of a line to show it, and to tell that it goes on.
pub(super) fn clipped(line: &str) -> &str {
    &line[..line.ceil_char_boundary(SHOWN_BYTES + 1)]
}

/// A text in which any line or row is quick to find.
pub(crate) struct IndexedText {
    text: String,
    lines: Vec<Range<usize>>,
    widest: usize,
    /// How many lines in turn stand side by side, and share their rows.
    abreast: usize,
    /// The width that `row_ends` holds for.
    columns: Option<usize>,
    /// For each line, or lines abreast, the rows up to and including its own.
    row_ends: Vec<usize>,
}

impl IndexedText {
    pub fn new(text: String, abreast: usize) -> Self {
        let mut lines = line_ranges(&text);
        let widest = lines.iter().map(Range::len).max().unwrap_or(0).min(SHOWN_BYTES + 1);
        lines.resize(lines.len().next_multiple_of(abreast), 0..0);
        Self { text, widest, abreast, columns: None, row_ends: (1..=lines.len() / abreast).collect(), lines }
    }

    /// A window that runs past the end is moved back, since the text may have shrunk under its reader.
    pub fn excerpt(&mut self, window: &Window) -> Excerpt {
        self.wrap_at(window.columns);
        let total_rows = self.first_row(self.lines.len());
        let top_row = match window.top {
            Top::Row(row) => row,
            Top::Line(index) | Top::Op(Pick { line: index, .. }) => self.first_row(index.min(self.lines.len())),
        };
        let top = top_row.min(total_rows.saturating_sub(window.below));
        let line_at = |row: usize| self.row_ends.partition_point(|&end| end <= row) * self.abreast;
        let indices =
            line_at(top.saturating_sub(window.above))..line_at(top + window.below.saturating_sub(1)) + self.abreast;
        let lines = indices.filter_map(|index| self.line(index)).collect();
        let (total_lines, total_columns) = (self.lines.len(), self.widest);
        Excerpt { lines, top_row, opening_row: None, total_lines, total_rows, total_columns, is_inferred: false }
    }

    fn wrap_at(&mut self, columns: Option<usize>) {
        if self.columns != columns {
            self.columns = columns;
            let mut rows = 0;
            let ends = (0..self.lines.len()).step_by(self.abreast).filter_map(|first| {
                let height = |index| Some(breaks(self.shown(index)?.0, columns).1.count() + 1);
                rows += (first..first + self.abreast).filter_map(height).max()?;
                Some(rows)
            });
            self.row_ends = ends.collect();
        }
    }

    /// At the width of the latest excerpt.
    pub fn first_row(&self, index: usize) -> usize {
        (index / self.abreast).checked_sub(1).and_then(|previous| self.row_ends.get(previous)).copied().unwrap_or(0)
    }

    /// As much of a line as is shown, and the mark to put after it.
    fn shown(&self, index: usize) -> Option<(&str, &'static str)> {
        let line = self.text.get(self.lines.get(index)?.clone())?;
        let (shown, rest) = line.split_at_checked(line.floor_char_boundary(SHOWN_BYTES))?;
        Some((shown, if rest.is_empty() { "" } else { "…" }))
    }

    fn line(&self, index: usize) -> Option<Line> {
        let (text, mark) = self.shown(index)?;
        let (indent, breaks) = breaks(text, self.columns);
        Some(Line {
            index,
            row: self.first_row(index),
            text: format!("{text}{mark}"),
            breaks: breaks.collect(),
            indent,
            note: Note { kind: Kind::Plain, of: None },
        })
    }
}

/// The indent of a line's further rows, and where they start. A byte counts as a column: printed IR is nearly all
/// ASCII, and the rest only wraps early.
fn breaks(line: &str, columns: Option<usize>) -> (usize, impl Iterator<Item = usize>) {
    let columns = columns.unwrap_or(usize::MAX).max(NARROWEST_COLUMNS);
    let margin = line.len() - line.trim_start().len();
    let indent = (margin + HANGING_COLUMNS).min(columns / 2);
    let mut start = 0;
    let starts = std::iter::from_fn(move || {
        let (room, earliest) = if start == 0 { (columns, margin) } else { (columns - indent, 0) };
        let rest = line.get(start..).filter(|rest| rest.len() > room)?;
        let space = rest.bytes().take(room + 1).rposition(|byte| byte == b' ').filter(|&at| at > earliest);
        start += space.map_or(rest.floor_char_boundary(room), |at| at + 1);
        (start < line.len()).then_some(start)
    });
    (indent, starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line of the excerpt as `index@row text`, with a bar at each break.
    fn show(text: &mut IndexedText, top: Top, below: usize, columns: Option<usize>) -> Vec<String> {
        let show_line = |mut line: Line| {
            line.breaks.iter().rev().for_each(|&at| line.text.insert(at, '|'));
            format!("{}@{} {}", line.index, line.row, line.text)
        };
        text.excerpt(&Window { top, above: 0, below, columns }).lines.into_iter().map(show_line).collect()
    }

    #[test]
    fn an_excerpt_has_its_lines_and_the_size_of_the_whole() {
        let mut text = IndexedText::new("a\n\nbcd\ne\n\n".into(), 1);
        assert_eq!(show(&mut text, Top::Row(1), 2, None), ["1@1 ", "2@2 bcd"]);
        let whole = text.excerpt(&Window { top: Top::Row(2), above: 1, below: 1, columns: None });
        assert_eq!((whole.lines.len(), whole.total_lines, whole.total_rows, whole.total_columns), (2, 4, 4, 3));
    }

    #[test]
    fn a_window_past_the_end_gives_the_last_lines() {
        let mut text = IndexedText::new("a\nb\nc".into(), 1);
        assert_eq!(show(&mut text, Top::Row(50), 2, None), ["1@1 b", "2@2 c"]);
        assert_eq!(show(&mut text, Top::Line(50), 9, None).len(), 3);
    }

    #[test]
    fn lines_wrap_at_spaces_and_move_the_rows_after_them() {
        let mut text = IndexedText::new("  one two three four five six seven\nnext\nlast".into(), 1);
        assert_eq!(
            show(&mut text, Top::Row(2), 2, Some(16)),
            ["0@0   one two three |four five |six seven", "1@3 next"]
        );
        assert_eq!(show(&mut text, Top::Line(2), 1, Some(16)), ["2@4 last"]);
        assert_eq!(show(&mut text, Top::Line(2), 1, None), ["2@2 last"]);
    }

    #[test]
    fn a_word_longer_than_a_row_breaks_between_characters() {
        let mut text = IndexedText::new(format!("   {}", "é".repeat(12)), 1);
        assert_eq!(show(&mut text, Top::Row(0), 1, Some(0)), ["0@0    éééééé|éééé|éé"]);
    }

    #[test]
    fn a_very_long_line_is_cut_short() {
        let mut text = IndexedText::new(clipped(&"é".repeat(SHOWN_BYTES)).into(), 1);
        assert_eq!(show(&mut text, Top::Row(0), 1, None), [format!("0@0 {}…", "é".repeat(SHOWN_BYTES / 2))]);
    }
}
