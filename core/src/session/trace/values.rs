//! A value's type, definition and uses, as lines of a stage.

use crate::diagnostic::{Lines, abridged};
use crate::dialects::GRAMMAR;
use crate::ir::{Def, OpView, Value, ValueView};
use crate::session::Session;
use crate::session::listing::{Listing, PartOp};
use crate::text::value_names;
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

impl Session {
    /// The value that is written as `name` on that line.
    pub fn value(&self, stage: usize, line: usize, name: &str) -> Option<ValueFacts> {
        let listing = self.listing(stage)?;
        let owner = listing.op_at(line)?;
        let op = self.view(stage, owner)?;
        let values = values_named_by(op);
        let names = self.names(owner.part, op, &values);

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
    pub fn written_value(&self, line: u32, name: &str) -> Option<ValueFacts> {
        let source = &self.runs.first()?.source.text;
        let lines = Lines::new(source);
        let extents = self.extents(source, &lines);
        // A block's label comes under the last op of the block before, but belongs to an op around that.
        let op = self.view(0, extents.iter().rfind(|extent| extent.first <= line)?.op)?;
        let candidates = std::iter::once(op).chain(op.ancestors()).flat_map(values_named_by);
        let value = candidates.map(|value| op.module.value(value)).find(|&value| is_written_as(value, name, source))?;
        Some(facts(value, name.to_owned(), &|op| Some(lines.place(op.span()).line as usize - 1)))
    }

    /// The op's operands, and its results.
    pub(super) fn values_of(&self, listing: &Listing, part: usize, op: OpView) -> [Vec<ValueFacts>; 2] {
        [op.operand_ids(), op.result_ids()].map(|mut values| {
            values.truncate(LISTED_VALUES);
            let names = self.names(part, op, &values);
            let line_of = |op: OpView| listing.line_of(PartOp { part, op: op.id });
            values.into_iter().zip(names).map(|(value, name)| facts(op.module.value(value), name, &line_of)).collect()
        })
    }

    pub(in crate::session) fn names(&self, part: usize, op: OpView, values: &[Value]) -> Vec<String> {
        value_names(op.module, &GRAMMAR, self.runs.get(part).is_some_and(|run| run.invocation.generic), values)
    }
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
    let list = before.and_then(|before| before.rsplit(['\n', '{']).next()).unwrap_or_default();
    let mut names = list.split(',').flat_map(|group| {
        let (label, count) = group.trim().split_once(':').unwrap_or((group.trim(), "1"));
        (0..count.trim().parse().unwrap_or(1)).map(move |position: usize| (label, position))
    });
    let (label, position) = name.split_once('#').unwrap_or((name, "0"));
    names.nth(index as usize) == position.parse().ok().map(|position| (label, position))
}

fn declares(line: &str, name: &str) -> bool {
    line.split(name).skip(1).any(|after| after.starts_with(':') || after.starts_with(" ="))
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
