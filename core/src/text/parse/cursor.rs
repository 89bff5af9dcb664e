//! Tokens and lists: what every custom syntax is built from.

use super::Parser;
use crate::diagnostic::{Reason, Result, Span, reason};
use crate::limits;

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

/// A number as written, without its sign.
#[derive(Clone, Copy)]
pub(super) enum Number<'s> {
    Decimal(&'s str),
    Hex(&'s str),
    Float(&'s str),
}

impl Number<'_> {
    /// `None` for a float, and for an integer past 128 bits.
    pub(super) fn magnitude(self) -> Option<u128> {
        match self {
            Self::Decimal(digits) => digits.parse().ok(),
            Self::Hex(digits) => u128::from_str_radix(digits, 16).ok(),
            Self::Float(_) => None,
        }
    }
}

impl<'s> Parser<'s> {
    pub(super) fn rest(&self) -> &'s str {
        self.source.get(self.position..).unwrap_or("")
    }

    pub(super) fn peek(&self) -> u8 {
        self.byte_at(0)
    }

    pub(super) fn byte_at(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    /// Where the run of bytes that starts `from` bytes ahead and passes `test` ends.
    pub(super) fn run_end(&self, from: usize, test: impl Fn(u8) -> bool) -> usize {
        let ahead = self.source.as_bytes().get(self.position + from..).unwrap_or(&[]);
        from + ahead.iter().take_while(|&&byte| test(byte)).count()
    }

    /// Takes `length` bytes, and the space and comments after them. Pasted text has every kind of Unicode space.
    pub(super) fn take(&mut self, length: usize) -> &'s str {
        let taken = self.rest().get(..length).unwrap_or("");
        self.position += taken.len();
        self.previous_end = self.position;
        loop {
            self.position += match self.peek() {
                b' ' | b'\n' | b'\t' | b'\r' => 1,
                b'/' if self.byte_at(1) == b'/' => self.run_end(2, |byte| byte != b'\n' && byte != b'\r'),
                0x80.. => match self.rest().chars().next() {
                    Some(space) if space.is_whitespace() || matches!(space, '\u{feff}' | '\u{200b}') => {
                        space.len_utf8()
                    }
                    _ => return taken,
                },
                _ => return taken,
            };
        }
    }

    /// The span of the next token.
    pub fn here(&self) -> Span {
        let first = self.rest().chars().next().map_or(0, char::len_utf8);
        let is_name = is_word_byte(self.peek()) || matches!(self.peek(), b'%' | b'^' | b'#' | b'!' | b'@');
        let length = if is_name { self.run_end(first, is_word_byte) } else { first };
        Span { start: self.position as u32, end: (self.position + length) as u32 }
    }

    /// The empty span before the next token, which is all that [`Self::since`] needs.
    pub(super) fn start(&self) -> Span {
        Span { start: self.position as u32, end: self.position as u32 }
    }

    /// The span from the start of `first` to the end of the last token taken.
    pub fn since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.previous_end as u32 }
    }

    pub(super) fn text_of(&self, span: Span) -> &'s str {
        self.source.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// An error at the next token.
    pub fn unexpected(&self, wanted: &str) -> Reason {
        self.mismatch(wanted).at(self.here())
    }

    /// As [`Self::unexpected`], but where the line ended too soon the error stays on that line.
    pub fn expected(&self, wanted: &str) -> Reason {
        let gap = self.source.get(self.previous_end..self.position).unwrap_or("");
        let end = self.previous_end as u32;
        let line_ended = gap.contains('\n') || self.rest().is_empty();
        self.mismatch(wanted).at(if line_ended { Span { start: end, end } } else { self.here() })
    }

    fn mismatch(&self, wanted: &str) -> Reason {
        let found: String = self.text_of(self.here()).chars().take(40).collect();
        match found.chars().next() {
            None => reason!("expected {wanted}, but the text ends"),
            Some(odd) if !odd.is_ascii_graphic() => {
                reason!("expected {wanted}, but found the character {odd:?} (U+{:04X})", u32::from(odd))
            }
            Some(_) => reason!("expected {wanted}, but found '{found}'"),
        }
    }

    /// Whether the next token is this mark or this whole word.
    pub fn at(&self, token: &str) -> bool {
        let ahead = self.source.as_bytes().get(self.position..).unwrap_or(&[]);
        ahead.starts_with(token.as_bytes())
            && !(token.bytes().next_back().is_some_and(is_word_byte) && is_word_byte(self.byte_at(token.len())))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.take(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result {
        match self.eat(token) {
            true => Ok(()),
            false if token.bytes().all(is_word_byte) => Err(self.unexpected(&format!("'{token}'"))),
            false => Err(self.guess_insertion(self.expected(&format!("'{token}'")), token)),
        }
    }

    /// The next word, without taking it; empty if there is none.
    pub fn peek_word(&self) -> &'s str {
        let starts = self.peek().is_ascii_alphabetic() || self.peek() == b'_';
        if starts { &self.rest()[..self.run_end(1, is_word_byte)] } else { "" }
    }

    pub fn word(&mut self, wanted: &str) -> Result<&'s str> {
        match self.peek_word() {
            "" => Err(self.expected(wanted)),
            word => Ok(self.take(word.len())),
        }
    }

    /// The position among `words` of the next word, which may be quoted.
    pub fn one_of(&mut self, words: &[&str]) -> Result<usize> {
        let quotes = usize::from(self.peek() == b'"');
        let end = self.run_end(quotes, is_word_byte);
        let written = &self.rest()[quotes..end];
        let index = words.iter().position(|word| *word == written).filter(|_| quotes == 0 || self.byte_at(end) == b'"');
        let index = index.ok_or_else(|| {
            let error = self.unexpected(&format!("one of {}", words.join(", ")));
            match words.iter().find(|word| word.eq_ignore_ascii_case(written)) {
                Some(meant) => error.rename(written, meant),
                None => error.suggest(written, words.iter().copied()),
            }
        })?;
        self.take(end + quotes);
        Ok(index)
    }

    /// A name after `%`, `^`, `#` or `!`, with that sigil.
    pub(super) fn sigiled(&mut self, sigil: u8, wanted: &str) -> Result<&'s str> {
        let length = match self.byte_at(1).is_ascii_digit() {
            true => self.run_end(1, |byte| byte.is_ascii_digit()),
            false => self.run_end(1, |byte| is_word_byte(byte) || byte == b'-'),
        };
        if self.peek() != sigil || length == 1 {
            return Err(self.expected(wanted));
        }
        Ok(self.take(length))
    }

    /// `@name` or `@"any name"`, without the sigil.
    pub fn symbol(&mut self) -> Result<String> {
        if self.peek() != b'@' {
            return Err(self.unexpected("a name that starts with '@'"));
        }
        self.position += 1;
        if self.at("\"") { self.string() } else { self.word("a name after '@'").map(str::to_owned) }
    }

    pub(super) fn number(&mut self) -> Result<Number<'s>> {
        let digits = |from| self.run_end(from, |byte| byte.is_ascii_digit());
        if self.rest().starts_with("0x") && self.byte_at(2).is_ascii_hexdigit() {
            let length = self.run_end(2, |byte| byte.is_ascii_hexdigit());
            return Ok(Number::Hex(&self.take(length)[2..]));
        }
        let mut length = digits(0);
        if length == 0 {
            return Err(self.expected("a number"));
        }
        if self.byte_at(length) != b'.' {
            return Ok(Number::Decimal(self.take(length)));
        }
        length = digits(length + 1);
        let exponent = length + 1 + usize::from(matches!(self.byte_at(length + 1), b'+' | b'-'));
        if matches!(self.byte_at(length), b'e' | b'E') && self.byte_at(exponent).is_ascii_digit() {
            length = digits(exponent);
        }
        Ok(Number::Float(self.take(length)))
    }

    pub fn integer(&mut self) -> Result<i64> {
        let start = self.start();
        let sign = if self.eat("-") { -1 } else { 1 };
        let magnitude = self.number()?.magnitude().and_then(|magnitude| i128::try_from(magnitude).ok());
        let value = magnitude.and_then(|magnitude| i64::try_from(sign * magnitude).ok());
        value.ok_or_else(|| reason!("expected an integer of at most 64 bits").at(self.since(start)))
    }

    /// `[1, 2]`.
    pub fn integer_list(&mut self) -> Result<Vec<i64>> {
        self.list("[", "]", Self::integer)
    }

    /// The text between the quotes of a string, with its escapes still in it.
    pub(super) fn raw_string(&mut self) -> Result<&'s str> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let rest = self.rest();
        let is_escaped = |at: usize| rest[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        let mut ends =
            memchr::memchr2_iter(b'"', b'\n', rest.as_bytes()).skip(1).map(|at| (at, rest[at..].starts_with('"')));
        let end = ends.find(|&(at, is_quote)| !is_quote || !is_escaped(at));
        match end.and_then(|(at, is_quote)| is_quote.then_some(at)) {
            Some(end) => Ok(&self.take(end + 1)[1..end]),
            None => Err(reason!("this string has no closing quote on its line").at(self.here())),
        }
    }

    pub(super) fn string_bytes(&mut self) -> Result<Vec<u8>> {
        let start = self.start();
        let mut rest = self.raw_string()?.as_bytes();
        let mut bytes = Vec::with_capacity(rest.len());
        let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or(0) as u8;
        loop {
            let byte;
            (byte, rest) = match rest {
                [] => return Ok(bytes),
                [b'\\', b'n', rest @ ..] => (b'\n', rest),
                [b'\\', b't', rest @ ..] => (b'\t', rest),
                [b'\\', byte @ (b'\\' | b'"'), rest @ ..] => (*byte, rest),
                [b'\\', high, low, rest @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                    (digit(high) << 4 | digit(low), rest)
                }
                [b'\\', ..] => {
                    let known = r#"the escapes are \n, \t, \", \\ and two hex digits"#;
                    return Err(reason!("this string has an unknown escape").at(self.since(start)).note(known));
                }
                [byte, rest @ ..] => (*byte, rest),
            };
            bytes.push(byte);
        }
    }

    /// A string that is a name.
    pub fn string(&mut self) -> Result<String> {
        let start = self.start();
        String::from_utf8(self.string_bytes()?).map_err(|_| reason!("a name must be UTF-8 text").at(self.since(start)))
    }

    /// One item or more, with commas between.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each_separated(&mut |p| item(p).map(|value| items.push(value)))?;
        Ok(items)
    }

    fn each_separated(&mut self, item: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Any number of items, with commas between and brackets around.
    pub fn list<T>(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.at(close) { Vec::new() } else { self.separated(item)? };
        if self.eat(close) {
            return Ok(items);
        }
        let error = self.expected(&format!("',' or '{close}'"));
        Err([",", close].into_iter().fold(error, |error, mark| self.guess_insertion(error, mark)))
    }

    pub fn within<T>(&mut self, open: &str, close: &str, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(open)?;
        let value = inside(self)?;
        self.expect(close)?;
        Ok(value)
    }

    /// Every recursion of the parser passes through here, which bounds the stack of all that walks the result.
    pub fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach_depth(1)?;
        self.depth += 1;
        let value = inside(self);
        self.depth -= 1;
        value
    }

    pub(super) fn reach_depth(&mut self, further: usize) -> Result {
        self.deepest = self.deepest.max(self.depth + further);
        if self.depth + further > limits::NESTING {
            return Err(
                reason!(Limit, "this is nested deeper than the limit of {} levels", limits::NESTING).at(self.here())
            );
        }
        Ok(())
    }

    /// `<...>` with balanced brackets and whole strings in it, as written.
    pub(super) fn balanced(&mut self) -> Result<&'s str> {
        let (start, mut closers) = (self.here(), Vec::new());
        loop {
            match self.peek() {
                b'"' => _ = self.raw_string()?,
                b'-' if self.at("->") => _ = self.take(2),
                open @ (b'<' | b'[' | b'{' | b'(') => {
                    closers.push(if open == b'(' { b')' } else { open + 2 });
                    self.take(1);
                }
                close @ (b'>' | b']' | b'}' | b')') if closers.last() == Some(&close) => {
                    closers.pop();
                    self.take(1);
                }
                b'>' | b']' | b'}' | b')' | 0 => {
                    return Err(reason!("the brackets in this '<' do not balance").at(start));
                }
                _ => _ = self.take(self.rest().chars().next().map_or(1, char::len_utf8)),
            }
            if closers.is_empty() {
                return Ok(self.text_of(self.since(start)));
            }
        }
    }
}
