//! Where in the source something is: as bytes within the compiler, and as lines and columns for users.

use super::line_index::LineIndex;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The empty span before that byte.
    pub fn point(offset: usize) -> Self {
        (offset..offset).into()
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The limit on a source keeps every offset within 32 bits.
impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A stretch of one line of the source. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The column after the last.
    pub end_column: u32,
    /// Whether it is in the file of `--against`, and not in the source.
    #[serde(default)]
    pub is_in_second_file: bool,
}

/// The point before a character, counted as a [`Place`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Turns byte offsets in a source into lines and columns.
pub struct Lines<'s> {
    source: &'s str,
    index: Rc<OnceCell<LineIndex>>,
    /// The name and the lines of the file of `--against`.
    second: Option<(&'s str, Box<Lines<'s>>)>,
}

/// The offset that the first byte of a second file has in a span.
pub fn start_of_second(source: &str) -> usize {
    source.len() + 1
}

impl<'s> Lines<'s> {
    pub fn new(source: &'s str) -> Self {
        Self::sharing(source, Rc::default())
    }

    /// With the index that all `Lines` of that source have in common, so that it is made at most once.
    pub(crate) fn sharing(source: &'s str, index: Rc<OnceCell<LineIndex>>) -> Self {
        Self { source, index, second: None }
    }

    /// Also places the spans of a second file.
    pub fn with_second(self, name: &'s str, lines: Self) -> Self {
        Self { second: Some((name, Box::new(lines))), ..self }
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| LineIndex::of(self.source))
    }

    /// The name of the second file, if the place is in it.
    pub fn second_file_of(&self, place: Place) -> Option<&'s str> {
        self.second.as_ref().filter(|_| place.is_in_second_file).map(|&(name, _)| name)
    }

    pub fn position(&self, offset: u32) -> Position {
        let (line, column) = self.index().locate(self.source, self.source.floor_char_boundary(offset as usize));
        Position { line: line as u32 + 1, column: column as u32 + 1 }
    }

    /// What a line has from that column on, without its end.
    pub fn rest_of_line(&self, line: u32, column: u32) -> &'s str {
        let [line, column] = [line, column].map(|number| number.saturating_sub(1) as usize);
        self.index().rest_of_line(self.source, line, column)
    }

    /// The part of the span that is on its first line, and at least one column.
    pub fn place(&self, span: Span) -> Place {
        let offset = start_of_second(self.source) as u32;
        if let Some((_, second)) = self.second.as_ref().filter(|_| span.start >= offset) {
            let own = Span { start: span.start - offset, end: span.end.saturating_sub(offset) };
            return Place { is_in_second_file: true, ..second.place(own) };
        }
        let Position { line, column } = self.position(span.start);
        let start = self.source.floor_char_boundary(span.start as usize);
        let end = self.source.floor_char_boundary(span.end as usize).max(start);
        let width = self.source[start..end].lines().next().map_or(0, |text| text.chars().count());
        Place { line, column, end_column: column + width.max(1) as u32, is_in_second_file: false }
    }
}
