//! The user's text. Every span of every stage points into it, whichever pass made the op.

use crate::diagnostic::Lines;
use std::ops::Range;

/// The text to read, and the name that printed locations give it.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// A text that came from no file.
    pub fn unnamed(text: impl Into<String>) -> Self {
        Self { name: "input.mlir".to_owned(), text: text.into() }
    }

    /// Without the colours and times of a terminal or a CI log.
    pub fn undecorated(self) -> Self {
        Self { text: super::log::undecorated(&self.text).unwrap_or(self.text), ..self }
    }

    /// Its lines, and after them those of the file of `--against`.
    pub fn lines<'s>(&'s self, against: Option<&'s Self>) -> Lines<'s> {
        against.into_iter().fold(Lines::new(&self.text), |lines, file| lines.with_second(&file.name, &file.text))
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
