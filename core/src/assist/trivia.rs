//! What a source has and its IR has not: comments, and the names that its author chose.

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
        let (mut trivia, mut rest) = (Self::default(), text);
        let (mut line_start, mut code_on_line, mut code_above) = (0, false, false);
        while let Some(first) = rest.chars().next() {
            let offset = text.len() - rest.len();
            let (token, after) = rest.split_at(token_length(first, rest));
            rest = after;
            if token.starts_with("//") {
                let after_code = code_on_line.then_some(line_start);
                trivia.comments.push(Comment { offset, text: token.trim_end(), after_code });
                trivia.leading += usize::from(!code_above);
            } else if matches!(first, '\n' | '\r') {
                (line_start, code_on_line) = (offset + 1, false);
            } else if !first.is_whitespace() && first != '\u{feff}' {
                (code_on_line, code_above) = (true, true);
                trivia.words.extend(starts_word(first).then_some(token));
            }
        }
        trivia
    }
}

fn starts_word(first: char) -> bool {
    first.is_ascii_alphabetic() || "%^#!_".contains(first)
}

fn token_length(first: char, text: &str) -> usize {
    let mut escaped = false;
    let closes = |byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    };
    let ends_word = |byte: u8| !byte.is_ascii_alphanumeric() && !b"_.$".contains(&byte);
    let length = match first {
        '/' if text.starts_with("//") => text.find(['\n', '\r']),
        '"' => text.bytes().skip(1).position(closes).map(|inner| inner + 2),
        _ if starts_word(first) => text.bytes().skip(1).position(ends_word).map(|tail| tail + 1),
        _ => Some(first.len_utf8()),
    };
    length.unwrap_or(text.len())
}
