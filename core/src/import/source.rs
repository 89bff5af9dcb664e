//! The user's text. Every span of every stage points into it, whichever pass made the op.

use super::module::names_unregistered_dialect;
use crate::diagnostic::{LineIndex, Lines};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// The text to read, and the name that printed locations give it.
///
/// What takes a look at the whole text is remembered, since each part of a split source asks for it.
pub struct Source {
    pub name: String,
    pub text: String,
    index: Rc<OnceCell<LineIndex>>,
    names_unregistered_dialect: OnceCell<bool>,
}

impl Source {
    pub fn new(name: String, text: String) -> Self {
        Self { name, text, index: Rc::default(), names_unregistered_dialect: OnceCell::new() }
    }

    /// A text that came from no file.
    pub fn unnamed(text: impl Into<String>) -> Self {
        Self::new("input.mlir".to_owned(), text.into())
    }

    /// Without the colours and times of a terminal or a CI log.
    pub fn undecorated(self) -> Self {
        Self::new(self.name, super::log::undecorated(&self.text).unwrap_or(self.text))
    }

    /// Its lines, and after them those of the file of `--against`.
    pub fn lines<'s>(&'s self, against: Option<&'s Self>) -> Lines<'s> {
        let own = Lines::sharing(&self.text, self.index.clone());
        against.into_iter().fold(own, |lines, file| lines.with_second(&file.name, file.lines(None)))
    }

    pub fn names_unregistered_dialect(&self) -> bool {
        *self.names_unregistered_dialect.get_or_init(|| names_unregistered_dialect(&self.text))
    }

    /// The stretches between the lines that have the marker of `--split-input-file`.
    pub fn parts(&self, marker: Option<&str>) -> Vec<Range<usize>> {
        let (text, mut parts, mut start) = (&self.text, Vec::new(), 0);
        for (offset, _) in marker.into_iter().flat_map(|marker| text.match_indices(marker)) {
            if offset >= start {
                parts.push(start..offset);
                start = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
            }
        }
        parts.push(start..text.len());
        parts
    }
}
