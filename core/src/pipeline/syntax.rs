//! Reads `builtin.module(func.func(a, b{option=value}))` into a tree.

use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::limits;

pub(super) const MODULE: &str = "builtin.module";
pub(super) const FUNCTION: &str = "func.func";
/// Stands for every op that passes can run on.
pub(super) const ANY: &str = "any";

pub(super) enum Element<'t> {
    /// A pass's name, and the text of its options.
    Pass(&'t str, &'t str),
    /// An op's name, and what runs on each such op.
    Nest(&'t str, Vec<Element<'t>>),
}

pub(super) fn parse(mut text: &str) -> Result<Vec<Element<'_>>> {
    let elements = list(&mut text, 0)?;
    ensure!(text.is_empty(), "the pipeline has a ')' that closes nothing");
    Ok(elements)
}

fn list<'t>(rest: &mut &'t str, depth: usize) -> Result<Vec<Element<'t>>> {
    ensure!(
        depth <= limits::NESTING,
        Limit,
        "the pipeline is nested deeper than the limit of {} levels",
        limits::NESTING
    );
    let mut elements = Vec::new();
    loop {
        *rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let (name, after) =
            rest.split_at(rest.find(|c: char| c.is_whitespace() || ",(){}".contains(c)).unwrap_or(rest.len()));
        *rest = after.trim_start();
        match rest.chars().next() {
            None | Some(')') if name.is_empty() => return Ok(elements),
            Some(mark) if name.is_empty() => refuse!("the pipeline has a '{mark}' with no name before it"),
            Some('(') => {
                *rest = &rest[1..];
                elements.push(Element::Nest(name, list(rest, depth + 1)?));
                *rest = rest.strip_prefix(')').ok_or_else(|| reason!("the '(' after '{name}' is never closed"))?;
            }
            Some('{') => {
                let end = group_end(rest).ok_or_else(|| reason!("the '{{' after '{name}' is never closed"))?;
                elements.push(Element::Pass(name, &rest[1..end]));
                *rest = &rest[end + 1..];
            }
            _ => elements.push(Element::Pass(name, "")),
        }
    }
}

/// Where the brace or quote that `text` starts with is closed.
pub(super) fn group_end(text: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0usize, None);
    text.bytes().position(|byte| {
        match (byte, quote) {
            (_, Some(open)) => quote = (byte != open).then_some(open),
            (b'"' | b'\'', None) => quote = Some(byte),
            (b'{', None) => depth += 1,
            (b'}', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && quote.is_none()
    })
}
