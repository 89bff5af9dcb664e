//! What a source has and its IR has not: comments, and the names that its author chose.

use crate::import::lexer::{self, Kind, Token};
use rustc_hash::FxHashSet;

pub struct Comment<'s> {
    pub offset: usize,
    pub text: &'s str,
    /// Where its line starts, if it follows code on that line.
    pub after_code: Option<usize>,
}

#[derive(Default)]
pub struct Trivia<'s> {
    pub comments: Vec<Comment<'s>>,
    /// How many of the comments come before all code.
    pub leading: usize,
    /// Each word outside strings and comments, with its sigil.
    pub words: FxHashSet<&'s str>,
}

impl<'s> Trivia<'s> {
    pub fn of(text: &'s str) -> Self {
        let mut trivia = Self::default();
        let (mut line_start, mut code_on_line, mut code_above) = (0, false, false);
        for Token { kind, text, offset } in lexer::tokens(text) {
            match kind {
                Kind::Comment => {
                    let after_code = code_on_line.then_some(line_start);
                    trivia.comments.push(Comment { offset, text: text.trim_end(), after_code });
                    trivia.leading += usize::from(!code_above);
                }
                Kind::LineBreak => (line_start, code_on_line) = (offset + 1, false),
                Kind::Word | Kind::String | Kind::Mark => {
                    (code_on_line, code_above) = (true, true);
                    trivia.words.extend((kind == Kind::Word).then_some(text));
                }
            }
        }
        trivia
    }
}
