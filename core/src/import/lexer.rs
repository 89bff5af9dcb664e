//! The tokens of MLIR text, for code that scans it without parsing it.
//!
//! Any text has tokens, prose included, and only spaces lie between them. No token goes past the end of its line, so a
//! stray quote hides no more than that.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// From `//` to the end of the line.
    Comment,
    /// With its quotes.
    String,
    /// A keyword or an op's name; or with its sigil, the name of a value, a block, an attribute or a type.
    Word,
    LineBreak,
    /// Any other character, such as a bracket, a digit or the `@` before a symbol.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub offset: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_space);
        let (kind, length) = token_at(rest)?;
        let token = Token { kind, text: &rest[..length], offset: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

/// The tokens that the parser would read.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| !matches!(token.kind, Kind::Comment | Kind::LineBreak))
}

fn is_space(c: char) -> bool {
    (c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')) && !matches!(c, '\n' | '\r')
}

fn token_at(text: &str) -> Option<(Kind, usize)> {
    let continues_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    Some(match text.chars().next()? {
        '\n' | '\r' => (Kind::LineBreak, 1),
        '/' if text.starts_with("//") => (Kind::Comment, text.find(['\n', '\r']).unwrap_or(text.len())),
        '"' => (Kind::String, string_length(text)),
        'a'..='z' | 'A'..='Z' | '_' | '#' | '!' => {
            (Kind::Word, 1 + text.bytes().skip(1).take_while(continues_word).count())
        }
        // The name of a value or a block may also have dashes, as `%c-1_i32` does.
        '%' | '^' => {
            (Kind::Word, 1 + text.bytes().skip(1).take_while(|byte| continues_word(byte) || *byte == b'-').count())
        }
        other => (Kind::Mark, other.len_utf8()),
    })
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return offset,
            b'"' if !escaped => return offset + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    text.len()
}
