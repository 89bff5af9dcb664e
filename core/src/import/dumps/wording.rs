//! The text of a module that is pieced together from dumps, and whether two such texts say the same.
//!
//! A function's own dump has no aliases, where a module's has, and the generic form numbers values through the whole
//! dump. Neither is a change.

use super::layout::lines;
use crate::import::lexer::{self, Kind};
use crate::text::{Patchwork, Piece};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

/// A longer alias is spelled as a hash of its text, or aliases of aliases could grow without end.
const ALIAS_BYTES: usize = 2 << 10;

type Replaced = [(Range<usize>, Piece)];

#[derive(Default)]
struct Aliases<'s>(FxHashMap<&'s str, String>);

impl<'s> Aliases<'s> {
    fn of(source: &'s str, piece: &Piece) -> Self {
        let mut aliases = Self::default();
        let definitions = lines(source, piece.above.clone()).chain(lines(source, piece.below.clone()));
        for (name, value) in definitions.filter_map(|line| line.text.split_once(" = ")) {
            let location = value.strip_prefix("loc(").and_then(|value| value.strip_suffix(')'));
            let value = match aliases.spelled_out(location.unwrap_or(value)) {
                long if long.len() > ALIAS_BYTES => format!("#long{:x}", FxBuildHasher.hash_one(&long)),
                short => short.into_owned(),
            };
            aliases.0.insert(name, value);
        }
        aliases
    }

    fn spelled_out<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() || memchr::memchr2(b'#', b'!', text.as_bytes()).is_none() {
            return text.into();
        }
        with_words_replaced(text, |word, _| self.0.get(word).cloned()).into()
    }
}

/// `replace` gets each word and its offset.
fn with_words_replaced<'t>(text: &'t str, mut replace: impl FnMut(&'t str, usize) -> Option<String>) -> String {
    let (mut replaced, mut end) = (String::new(), 0);
    for word in lexer::code(text).filter(|token| token.kind == Kind::Word) {
        if let Some(new) = replace(word.text, word.offset) {
            replaced.extend([&text[end..word.offset], &new]);
            end = word.end();
        }
    }
    replaced + &text[end..]
}

/// A stretch of a piece's op, and how far that op is to be indented beyond what it is.
struct Stretch<'p> {
    range: Range<usize>,
    of: &'p Piece,
    indent: isize,
}

fn column_of(source: &str, offset: usize) -> isize {
    source[..offset].bytes().rev().take_while(|&byte| byte == b' ').count() as isize
}

/// The op of `piece` in reading order, with the replacements within it made. It is to start at `column`.
fn stretches<'p>(source: &str, piece: &'p Piece, column: isize, replaced: &'p Replaced) -> Vec<Stretch<'p>> {
    let (mut all, mut start, indent) = (Vec::new(), piece.op.start, column - column_of(source, piece.op.start));
    let first = replaced.partition_point(|(old, _)| old.start <= piece.op.start);
    for (old, new) in replaced[first..].iter().take_while(|(old, _)| old.end <= piece.op.end) {
        if old.start >= start {
            all.push(Stretch { range: start..old.start, of: piece, indent });
            all.extend(stretches(source, new, column_of(source, old.start) + indent, replaced));
            start = old.end;
        }
    }
    all.push(Stretch { range: start..piece.op.end, of: piece, indent });
    all
}

/// Reads pieces of one source, and keeps the aliases that it has met.
pub struct Wording<'s> {
    source: &'s str,
    aliases: FxHashMap<usize, Rc<Aliases<'s>>>,
}

impl<'s> Wording<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { source, aliases: FxHashMap::default() }
    }

    fn aliases(&mut self, piece: &Piece) -> Rc<Aliases<'s>> {
        self.aliases.entry(piece.above.start).or_insert_with(|| Rc::new(Aliases::of(self.source, piece))).clone()
    }

    /// Whether two ops are the same, once the replacements within each have been made.
    pub fn are_alike(&mut self, [(old, in_old), (new, in_new)]: [(&Piece, &Replaced); 2]) -> bool {
        let source = self.source;
        let texts = |piece: &Piece| [&piece.above, &piece.op, &piece.below].map(|range| &source[range.clone()]);
        (in_old.is_empty() && in_new.is_empty() && texts(old) == texts(new))
            || self.plain(old, in_old).eq(self.plain(new, in_new))
    }

    /// Each line with its aliases spelled out, and in the generic form with its values numbered afresh.
    fn plain(&mut self, piece: &Piece, replaced: &Replaced) -> impl Iterator<Item = Cow<'s, str>> + use<'s> {
        let source = self.source;
        let with_aliases = |stretch: Stretch| (stretch.range, self.aliases(stretch.of));
        let stretches: Vec<_> = stretches(source, piece, 0, replaced).into_iter().map(with_aliases).collect();
        let is_generic = source[piece.op.clone()].starts_with('"');
        let (mut numbers, mut count) = (FxHashMap::<String, usize>::default(), 0);
        let renumbered = move |line: Cow<'s, str>| {
            if !is_generic {
                return line;
            }
            let definitions_end = if line.starts_with('^') { line.len() } else { line.find('"').unwrap_or(0) };
            let number = |word: &str, offset: usize| {
                if word.starts_with('%') && offset < definitions_end {
                    count += 1;
                    numbers.insert(word.to_owned(), count);
                }
                numbers.get(word).map(|number| format!("%{number}'"))
            };
            with_words_replaced(&line, number).into()
        };
        let spelled_out = move |(range, aliases): (Range<usize>, Rc<Aliases<'s>>)| {
            lines(source, range).map(move |line| aliases.spelled_out(line.text))
        };
        stretches.into_iter().flat_map(spelled_out).map(renumbered)
    }

    /// The aliases of `frame` stay, since the text has their definitions.
    fn write(&mut self, text: &mut String, stretches: Vec<Stretch>, frame: &Piece) {
        for Stretch { range, of, indent } in stretches {
            let aliases = if of.above == frame.above { Rc::default() } else { self.aliases(of) };
            for (index, line) in self.source[range].split('\n').enumerate() {
                let (line, mut spaces) = (line.trim_end_matches('\r'), 0);
                let code = if index == 0 { line } else { line.trim_start_matches(' ') };
                if index > 0 {
                    text.push('\n');
                    spaces = (line.len() - code.len()).saturating_add_signed(indent);
                }
                text.extend(std::iter::repeat_n(' ', spaces));
                text.push_str(&aliases.spelled_out(code));
            }
        }
    }
}

/// The module as the compiler would have printed it.
pub fn text_of(source: &str, Patchwork { frame, replaced, added, resources }: &Patchwork) -> String {
    let (mut wording, mut text) = (Wording::new(source), String::new());
    text.extend(lines(source, frame.above.clone()).flat_map(|line| [line.text, "\n"]));
    match frame.op.is_empty() {
        true => text.push_str("module {\n}"),
        false => wording.write(&mut text, stretches(source, frame, 0, replaced), frame),
    }
    let closing = text.split_off(text.rfind("\n}").unwrap_or(text.len()));
    for piece in added {
        text.push_str("\n  ");
        wording.write(&mut text, stretches(source, piece, 2, replaced), frame);
    }
    text.extend([&closing, "\n"]);
    text.extend(lines(source, frame.below.clone()).flat_map(|line| [line.text, "\n"]));
    text.push_str(if resources.is_empty() { "" } else { "\n" });
    text.extend(source[resources.clone()].lines().flat_map(|line| [line, "\n"]));
    text
}
