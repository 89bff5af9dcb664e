//! Where a dump ends, and which symbols it holds, told by the indentation that MLIR's printer gives every dialect.

use crate::import::lexer::{self, Kind};
use crate::limits::LOG_NESTING;
use crate::text::Piece;
use memchr::memchr;
use std::ops::Range;

const MODULE: &str = "module";
const FUNCTION: &str = "func";

/// What tells an op from its neighbours in each dump, in the custom form and the generic one alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key<'s> {
    op: &'s str,
    pub symbol: Option<&'s str>,
}

impl<'s> Key<'s> {
    pub fn new(op: &'s str, symbol: Option<&'s str>) -> Self {
        let op = if op.ends_with(FUNCTION) { FUNCTION } else { op.trim_start_matches("builtin.") };
        Self { op, symbol: symbol.map(|symbol| symbol.trim_matches('"')) }
    }

    /// Of the op that has this text.
    fn of(op: &'s str) -> Self {
        let first = op.lines().next().unwrap_or(op);
        let mut tokens = lexer::code(first);
        let name = tokens.next().map_or("", |name| name.text);
        let symbol = match name.starts_with('"') {
            true => [first, op.lines().next_back().unwrap_or(op)].into_iter().find_map(|line| {
                lexer::code(line.split_once("sym_name = ")?.1).next().filter(|name| name.kind == Kind::String)
            }),
            false => tokens.take_while(|token| token.text != "{").skip_while(|token| token.text != "@").nth(1),
        };
        Self::new(name.trim_matches('"'), symbol.map(|symbol| symbol.text))
    }

    pub fn is_module(self) -> bool {
        self.op == MODULE
    }
}

/// The IR under a heading.
#[derive(Clone)]
pub struct Body<'s> {
    pub piece: Piece,
    pub key: Key<'s>,
    /// The trailer. Without one it is empty, and where the aliases end.
    pub resources: Range<usize>,
    pub is_cut_off: bool,
}

/// An op directly within a module, or within something like one.
pub struct Unit<'s> {
    pub key: Key<'s>,
    pub range: Range<usize>,
    /// From 1.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub struct Line<'s> {
    /// Without the space around it.
    pub text: &'s str,
    pub start: usize,
    indent: usize,
}

impl Line<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it defines one.
    fn is_alias(self) -> bool {
        self.text.starts_with(['#', '!']) && self.text.split_once(' ').is_some_and(|(_, rest)| rest.starts_with("= "))
    }

    /// Whether it goes on with an op whose first line has this indentation.
    fn continues(self, indent: usize) -> bool {
        self.indent > indent || (self.indent == indent && self.text.starts_with(['}', '^']))
    }
}

/// Those that are not blank.
pub fn lines(source: &str, range: Range<usize>) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = range.start;
    let all = std::iter::from_fn(move || {
        let rest = source.get(start..range.end).filter(|rest| !rest.is_empty())?;
        let whole = &rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        let indent = whole.len() - whole.trim_ascii_start().len();
        let line = Line { text: whole.trim_ascii(), start: start + indent, indent };
        start += whole.len() + 1;
        Some(line)
    });
    all.filter(|line| !line.text.is_empty())
}

impl<'s> Body<'s> {
    /// The dump that `range` starts with. `None` if it ends before any op.
    pub fn at(source: &'s str, range: Range<usize>) -> Option<Self> {
        let mut lines = lines(source, range.clone()).peekable();
        let start = lines.peek()?.start;
        let first = lines.find(|line| !line.is_alias() && !line.text.starts_with("//"))?;
        let (mut end, mut is_cut_off) = (first.end(), false);
        if first.text.ends_with('{') {
            let closes =
                |line: &Line| line.indent == first.indent && line.text.starts_with('}') && !line.text.ends_with('{');
            let within = lines.clone().take_while(|line| line.continues(first.indent));
            let closing = lines.find(closes);
            is_cut_off = closing.is_none();
            end = closing.or_else(|| within.last()).map_or(end, Line::end);
        }
        let (op, mut last) = (first.start..end, end);
        // After a blank line, an alias belongs to the module that follows.
        let is_next = |line: &Line, last: usize| source[last..line.start].matches('\n').nth(1).is_none();
        while let Some(alias) = lines.next_if(|line| line.is_alias() && is_next(line, last)) {
            last = alias.end();
        }
        let mut resources = last..last;
        if let Some(opening) = lines.next_if(|line| line.text == "{-#") {
            let closing = lines.find(|line| line.text == "#-}");
            is_cut_off |= closing.is_none();
            resources = opening.start..closing.map_or(range.end, Line::end);
        }
        let key = Key::of(&source[op.clone()]);
        Some(Self { piece: Piece { above: start..first.start, op, below: end..last }, key, resources, is_cut_off })
    }

    /// The module that a tool printed as its result, among other output.
    pub fn printed_in(source: &'s str, range: Range<usize>) -> Option<Self> {
        let (mut aliases, mut is_quoted) = (None, false);
        for line in lines(source, range.clone()) {
            let is_module = line.text.starts_with("module ") || line.text.starts_with("\"builtin.module\"(");
            if line.is_alias() {
                aliases.get_or_insert(line.start - line.indent);
            } else if is_module && line.indent == 0 && line.text.ends_with('{') && !is_quoted {
                return Self::at(source, aliases.unwrap_or(line.start)..range.end);
            } else {
                // A diagnostic shows the line that it is about, and then the whole op.
                is_quoted = line.text.ends_with("operation:") || line.text.contains(": error: ");
                aliases = None;
            }
        }
        None
    }

    pub fn range(&self) -> Range<usize> {
        self.piece.above.start..self.resources.end
    }
}

/// The ops within the one at `op`, outer ones first, but for those within functions.
pub fn units<'s>(source: &'s str, op: &Range<usize>) -> Vec<Unit<'s>> {
    let mut units = vec![Unit { key: Key::of(&source[op.clone()]), range: op.clone(), depth: 0 }];
    let mut next = 0;
    while let Some(Unit { key, range, depth }) = units.get(next) {
        if key.op != FUNCTION && *depth < LOG_NESTING {
            let depth = depth + 1;
            let unit = |range: Range<usize>| Unit { key: Key::of(&source[range.clone()]), range, depth };
            units.extend(children(source, range.clone()).into_iter().map(unit));
        }
        next += 1;
    }
    units.split_off(1)
}

fn children(source: &str, op: Range<usize>) -> Vec<Range<usize>> {
    let mut lines = lines(source, op).skip(1).peekable();
    let mut children = Vec::new();
    while let Some(first) = lines.next() {
        if !first.text.starts_with(['}', '^']) {
            let last = std::iter::from_fn(|| lines.next_if(|line| line.continues(first.indent))).last();
            children.push(first.start..last.unwrap_or(first).end());
        }
    }
    children
}
