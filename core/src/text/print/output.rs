//! Printed IR whose weights become hex only as they are written out, so that their text is never held whole.

use std::io::{Result, Write};
use std::rc::Rc;

/// Stands on both sides of a number in the text, for the weights at that position.
pub(super) const MARK: char = '\0';
const CHUNK_BYTES: usize = 1 << 15;

#[derive(Default)]
pub struct Output {
    pub(super) text: String,
    pub(super) weights: Vec<Rc<Vec<u8>>>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, weights: Vec::new() }
    }
}

impl Output {
    /// False if the module's own text has the mark in it.
    pub(super) fn has_only_own_marks(&self) -> bool {
        self.weights.is_empty() || self.text.matches(MARK).count() == 2 * self.weights.len()
    }

    pub fn write_to(&self, out: &mut dyn Write) -> Result<()> {
        if self.weights.is_empty() {
            return out.write_all(self.text.as_bytes());
        }
        for (index, piece) in self.text.split(MARK).enumerate() {
            let weights = (index % 2 == 1).then(|| self.weights.get(piece.parse::<usize>().ok()?)).flatten();
            match weights {
                Some(bytes) => hex_chunks(bytes).try_for_each(|hex| out.write_all(hex.as_bytes()))?,
                None => out.write_all(piece.as_bytes())?,
            }
        }
        Ok(())
    }
}

pub(super) fn hex_chunks(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.chunks(CHUNK_BYTES).map(faster_hex::hex_string_upper)
}
