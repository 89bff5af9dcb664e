//! An edit as the editor reports it, so that the page's copy of a large source is patched and not fetched again.

use std::ops::Range;

/// Offsets are in UTF-16 units, in the text before the edit.
#[derive(Clone)]
pub struct Splice {
    pub from: usize,
    pub to: usize,
    pub text: String,
    /// The length of the text before the edit.
    pub units: usize,
}

impl Splice {
    /// The bytes of `source` that it replaces.
    pub fn bytes_in(&self, source: &str) -> Range<usize> {
        if (self.from, self.to) == (0, self.units) {
            0..source.len()
        } else if source.len() == self.units {
            // Only ASCII has as many bytes as units.
            self.from..self.to
        } else {
            let from = bytes_of(source, self.from);
            from..from + bytes_of(&source[from..], self.to - self.from)
        }
    }
}

/// The length in bytes of the first `units` of `text`.
fn bytes_of(text: &str, mut units: usize) -> usize {
    const STRIDE: usize = 1024;
    let mut rest = text;
    while let Some(next) = rest.chars().next().filter(|_| units > 0) {
        let ascii = rest.get(..units.min(STRIDE)).filter(|run| run.is_ascii());
        let (bytes, passed) = ascii.map_or((next.len_utf8(), next.len_utf16()), |run| (run.len(), run.len()));
        (rest, units) = (&rest[bytes..], units.saturating_sub(passed));
    }
    text.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_utf16_units() {
        let long = "x".repeat(3000);
        for lead in ["", "plain", "é🙂", &format!("{long}é{long}🙂")] {
            let source = format!("{lead}old end");
            let (from, units) = (lead.encode_utf16().count(), source.encode_utf16().count());
            let splice = Splice { from, to: from + 3, text: "né".into(), units };
            assert_eq!(splice.bytes_in(&source), lead.len()..lead.len() + 3);
        }
    }
}
