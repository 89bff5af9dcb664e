//! Finds the stretches of a report that are IR. Fences are often missing, so it goes by the shape of a line and by brackets.
//!
//! It keeps no list of ops: one that is mistyped, or of a dialect that we lack, is IR all the same, and the parser names it.

use crate::import::lexer::{self, Kind, Token};
use std::ops::Range;

/// How many tokens at the start of a line decide what it is.
const TELLING_TOKENS: usize = 12;

/// A run of lines of IR.
pub(super) struct Block {
    pub lines: Range<usize>,
    /// Whether a compiler's message shows it.
    pub is_quoted: bool,
    has_definition: bool,
    has_tosa: bool,
    /// Whether it closes all its brackets.
    is_whole: bool,
}

/// What a line starts.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    /// A module, a function or a global.
    Definition,
    /// An op or a block, as in a function's body.
    Op,
    /// What goes with either: an alias, the trailer with the resources, or an op with neither values nor a symbol.
    Auxiliary,
}

/// A blank line or a comment.
pub(super) fn is_filler(line: &str) -> bool {
    lexer::code(line).next().is_none()
}

fn item(line: &str) -> Option<Item> {
    let tokens: Vec<_> = lexer::code(line).take(TELLING_TOKENS).collect();
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let first = tokens.first()?;
    match first.kind {
        Kind::Word if has_sigil(first.text, &['%']) => matches!(text(1), "=" | "," | ":").then_some(Item::Op),
        Kind::Word if has_sigil(first.text, &['^']) => matches!(text(1), "(" | ":").then_some(Item::Op),
        // An alias may have lost its sigil or its `=`.
        Kind::Word if has_sigil(first.text, &['#', '!']) && text(1) == "=" => Some(Item::Auxiliary),
        Kind::Word if has_sigil(first.text, &['#', '!']) && text(2) == "<" => Some(Item::Auxiliary),
        Kind::Word if text(1) == "=" && text(3) == "<" => Some(Item::Auxiliary),
        Kind::Word if first.text.starts_with(char::is_alphabetic) => custom_op(line, &tokens),
        Kind::String if first.text.contains('.') && !first.text.contains(' ') && text(1) == "(" => {
            // In the generic form, a definition has no operands, but a name or a body.
            Some(if text(2) == ")" && text(3) != ":" { Item::Definition } else { Item::Op })
        }
        Kind::Mark if first.text == "@" => declares_symbol(&tokens, false, || false).then_some(Item::Definition),
        _ => line.trim_start().starts_with("{-#").then_some(Item::Auxiliary),
    }
}

fn has_sigil(word: &str, sigils: &[char]) -> bool {
    word.len() > 1 && word.starts_with(sigils)
}

/// Tells an op without results from a sentence, both of which start with a word.
fn custom_op(line: &str, tokens: &[Token]) -> Option<Item> {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    // A message starts with a file's name and a colon.
    let has_dialect = text(0).trim_end_matches('.').contains('.') && text(1) != ":";
    let opens_body = || lexer::code(line).last().is_some_and(|last| last.text == "{");
    let is_container =
        matches!(text(0), "module" | "builtin.module" | "func.func") && matches!(text(1), "{" | "@" | "");
    let has_region =
        (text(1) == "{" && (tokens.len() == 2 || has_dialect)) || (text(1), text(2)) == ("attributes", "{");
    let is_function = has_dialect && text(0).contains("func") && opens_body();
    if is_container || has_region || is_function || declares_symbol(tokens, has_dialect, opens_body) {
        return Some(Item::Definition);
    }
    let has_value = tokens.iter().any(|token| has_sigil(token.text, &['%']));
    if has_value && (has_dialect || text(0) == "return") {
        return Some(Item::Op);
    }
    (has_dialect && line.contains(" : ")).then_some(Item::Auxiliary)
}

/// As in `func.func private @f(` and `memref.global "private" constant @g :`, but not in `thanks @someone (again)`.
fn declares_symbol(tokens: &[Token], has_dialect: bool, opens_body: impl Fn() -> bool) -> bool {
    let is_keyword = |token: &&Token| token.kind != Kind::Mark || matches!(token.text, "." | "-");
    let (keywords, rest) = tokens.split_at(tokens.iter().take_while(is_keyword).count());
    match rest {
        [at, name, after @ ..] if at.text == "@" && at.end() == name.offset && keywords.len() <= 4 => {
            let has_arguments = after.first().is_some_and(|next| next.text == "(" && next.offset == name.end());
            has_dialect || has_arguments || opens_body()
        }
        _ => false,
    }
}

/// Whether the line goes on with an item that has closed its brackets.
fn continues_item(line: &str) -> bool {
    ["->", "{", "}", ")", ":", "attributes ", "loc(", "ins(", "outs("].iter().any(|start| line.starts_with(start))
        || line == "return"
}

/// How many more brackets the line opens than it closes.
fn opened(line: &str) -> isize {
    let step = |token: Token| match token.text {
        "(" | "{" | "[" => 1,
        ")" | "}" | "]" => -1,
        _ => 0,
    };
    lexer::code(line).map(step).sum()
}

/// Markdown's, or Jira's.
fn is_fence(line: &str) -> bool {
    ["```", "~~~", "{code}", "{noformat}"].iter().any(|fence| line.trim_start().starts_with(fence))
}

/// What a compiler puts under the line that it quotes.
fn is_caret(line: &str) -> bool {
    line.contains('^') && line.trim().chars().all(|c| c == '^' || c == '~')
}

pub(super) fn blocks(lines: &[&str]) -> Vec<Block> {
    let (mut blocks, mut start) = (Vec::new(), 0);
    while let Some(offset) = lines[start..].iter().position(|line| item(line).is_some()) {
        let block = block_at(lines, start, start + offset);
        start = block.lines.end;
        blocks.push(block);
    }
    blocks
}

/// The block that has the line `first`, and starts no higher than `top`.
fn block_at(lines: &[&str], top: usize, mut first: usize) -> Block {
    let (mut end, mut depth, mut has_definition, mut has_loose_op) = (first + 1, 0, false, false);
    let mut before_aliases = end;
    for (number, line) in lines.iter().enumerate().skip(first).filter(|(_, line)| !is_filler(line)) {
        let (text, item) = (line.trim(), item(line));
        let is_prose = depth <= 0 && item.is_none() && !continues_item(text);
        // An op that is quoted before the module is no part of it, even if it leaves a bracket open.
        let follows_quote = has_loose_op
            && item == Some(Item::Definition)
            && (depth == 0 || (depth > 0 && !line.starts_with([' ', '\t'])));
        if number > first && (is_fence(text) || is_caret(text) || is_prose) {
            break;
        }
        if follows_quote {
            end = before_aliases;
            break;
        }
        if depth <= 0 {
            has_definition |= item == Some(Item::Definition);
            has_loose_op |= item == Some(Item::Op) && !has_definition;
        }
        depth += opened(line);
        end = number + 1;
        before_aliases = if item == Some(Item::Auxiliary) { before_aliases } else { end };
    }
    // A line above that opens what the block closes is its start, however badly it is mistyped.
    let mut opened_above = 0;
    for number in (top..first).rev().take_while(|&number| depth < 0 && !is_fence(lines[number])) {
        opened_above += opened(lines[number]);
        if opened_above + depth >= 0 {
            (first, has_definition) = (number, true);
            break;
        }
    }
    let is_shown = lines[..first].last().is_some_and(|above| above.trim_end().ends_with("see current operation:"));
    Block {
        lines: first..end,
        is_quoted: is_shown || (end == first + 1 && lines.get(end).is_some_and(|below| is_caret(below))),
        has_definition,
        has_tosa: lines[first..end].iter().any(|line| line.contains("tosa.")),
        is_whole: depth <= 0,
    }
}

/// The block that the report is about. Of equally likely ones, the first.
pub(super) fn likeliest(blocks: &[Block]) -> Option<&Block> {
    blocks.iter().rev().max_by_key(|block| (!block.is_quoted, block.has_definition, block.has_tosa, block.is_whole))
}
