//! Puts one word in the place of another among the passes of an invocation, which need not be valid.

use super::invocation::{Invocation, Passes};

impl Invocation {
    /// Wherever `written` is the whole name of a pass or an option, or a whole value.
    pub(crate) fn respell(&mut self, written: &str, meant: &str) {
        for Passes { pipeline, flags, .. } in self.typed.earlier_calls.iter_mut().chain([&mut self.typed.last_call]) {
            for text in flags.iter_mut().flat_map(|(name, options)| [name, options]).chain(pipeline) {
                *text = respelt(text, written, meant);
            }
        }
    }
}

fn respelt(text: &str, written: &str, meant: &str) -> String {
    let ends_word = |c: char| c.is_whitespace() || ",(){}=\"'".contains(c);
    let mut respelt = String::new();
    for piece in text.split_inclusive(ends_word) {
        let (word, end) = piece.split_at(piece.trim_end_matches(ends_word).len());
        respelt.extend([if word == written { meant } else { word }, end]);
    }
    respelt
}
