//! A value's type, definition and uses, as lines of a stage.

use super::extents::extents;
use super::listing::{Listing, PartOp, Pick, Viewer};
use crate::diagnostic::abridged;
use crate::import::lexer;
use crate::ir::{Def, OpView, Value, ValueView};
use serde::{Deserialize, Serialize};

/// Uses past these are only counted.
const LISTED_USES: usize = 8;
/// Of one op's operands, and of its results.
const LISTED_VALUES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueFacts {
    pub name: String,
    pub ty: String,
    pub is_argument: bool,
    /// The op that gives it, or whose block takes it.
    pub definition: Option<Mention>,
    pub uses: Vec<Mention>,
    pub use_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mention {
    pub line: usize,
    pub op: String,
}

/// The value that is written as `name` on that line.
pub(crate) fn printed_value(viewer: Viewer, Pick { stage, line }: Pick, name: &str) -> Option<ValueFacts> {
    let listing = viewer.listing(stage)?;
    let owner = listing.op_at(line)?;
    let op = viewer.op(stage, owner)?;
    let values = values_named_by(op);
    let names = viewer.names(op, &values);

    // `%0:2` defines `%0#0`. Sibling regions reuse their names, each on a later line of the op.
    let is_meant = |known: &str| known == name || known.strip_suffix("#0") == Some(name);
    let mut meant: Vec<_> = values.into_iter().zip(names).filter(|(_, known)| is_meant(known)).collect();
    meant.dedup();
    let own_lines = listing.text.lines().zip(&listing.owners).take(line).filter(|&(_, &op)| op == Some(owner));
    let declared_above = own_lines.filter(|(text, _)| declares(text, name)).count();
    let (value, name) = meant.get(declared_above).or(meant.last())?.clone();
    Some(facts(op.module.value(value), name, &|op| listing.line_of(PartOp { part: owner.part, op: op.id })))
}

/// The value that the user's own text calls `name`, on a line that counts from 1. Its mentions are in that text.
pub(crate) fn written_value(viewer: Viewer, line: u32, name: &str) -> Option<ValueFacts> {
    let (source, lines) = (&viewer.stages.source.text, viewer.stages.lines());
    let extents = extents(viewer, &lines);
    // A block's label comes under the last op of the block before, but belongs to an op around that.
    let op = viewer.op(0, extents.iter().rfind(|extent| extent.first <= line)?.op)?;
    let candidates = std::iter::once(op).chain(op.ancestors()).flat_map(values_named_by);
    let value = candidates.map(|value| op.module.value(value)).find(|&value| is_written_as(value, name, source))?;
    Some(facts(value, name.to_owned(), &|op| Some(lines.place(op.span()).line as usize - 1)))
}

/// The op's operands, and its results.
pub(super) fn values_of(viewer: Viewer, listing: &Listing, part: usize, op: OpView) -> [Vec<ValueFacts>; 2] {
    [op.operand_ids(), op.result_ids()].map(|mut values| {
        values.truncate(LISTED_VALUES);
        let names = viewer.names(op, &values);
        let line_of = |op: OpView| listing.line_of(PartOp { part, op: op.id });
        values.into_iter().zip(names).map(|(value, name)| facts(op.module.value(value), name, &line_of)).collect()
    })
}

fn values_named_by(op: OpView) -> Vec<Value> {
    let blocks = op.regions().iter().flat_map(|&region| op.module.blocks(region));
    let arguments = blocks.flat_map(|&block| op.module.arguments(block).iter().copied());
    op.result_ids().into_iter().chain(op.operand_ids()).chain(arguments).collect()
}

/// The IR keeps no names, so they are read from the source: at an argument's place, or before the op's.
fn is_written_as(value: ValueView, name: &str, source: &str) -> bool {
    let Def::Result(op, index) = value.def() else {
        return value.loc().and_then(|loc| source.get(loc.span.start as usize..loc.span.end as usize)) == Some(name);
    };
    let before = source.get(..value.module.op(op).span().start as usize).and_then(|it| it.trim_end().strip_suffix('='));
    let Some(line) = before.and_then(|before| before.rsplit('\n').next()) else { return false };
    let (label, position) = name.split_once('#').unwrap_or((name, "0"));
    result_names(line).nth(index as usize) == position.parse().ok().map(|position| (label, position))
}

/// Each result in the list with which a text ends, as its label and its position: `%a, %b:2` has `%a`, `%b#0` and `%b#1`.
fn result_names(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let start = lexer::code(text).filter(|token| token.text == "{").last().map_or(0, |brace| brace.end());
    text[start..].split(',').flat_map(|group| {
        let (label, count) =
            group.split_once(':').map_or((group, Ok(1)), |(label, count)| (label, count.trim().parse()));
        count.into_iter().flat_map(|count| 0..count).map(move |position| (label.trim(), position))
    })
}

/// Whether the line introduces the name: as a block's argument, with its type, or as a loop's, with its first value.
fn declares(line: &str, name: &str) -> bool {
    let tokens: Vec<_> = lexer::code(line).collect();
    tokens.windows(2).any(|pair| match pair {
        [word, next] if word.text == name => next.text == "=" || (next.text == ":" && next.offset == word.end()),
        _ => false,
    })
}

fn facts(value: ValueView, name: String, line_of: &dyn Fn(OpView) -> Option<usize>) -> ValueFacts {
    let module = value.module;
    let mention = |op: OpView| Some(Mention { line: line_of(op)?, op: op.name().to_owned() });
    let owner = value.defining_op().or_else(|| Some(module.op(module.block_owner(value.block()?)?)));
    let mut uses: Vec<_> = value.users().filter_map(mention).collect();
    uses.sort();
    uses.dedup();
    let use_count = uses.len();
    uses.truncate(LISTED_USES);
    let is_argument = matches!(value.def(), Def::Argument(..));
    let ty = abridged(value.ty().to_string());
    ValueFacts { name, ty, is_argument, definition: owner.and_then(mention), uses, use_count }
}
