//! A value's type, definition and uses, as lines of a stage.

use crate::dialects::GRAMMAR;
use crate::ir::{Def, OpView, Value};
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
        let blocks = op.regions().iter().flat_map(|&region| op.module.blocks(region));
        let arguments = blocks.flat_map(|&block| op.module.arguments(block).iter().copied());
        let values: Vec<_> = op.result_ids().into_iter().chain(op.operand_ids()).chain(arguments).collect();
        let names = self.names(owner.part, op, &values);

        // `%0:2` defines `%0#0`. Sibling regions reuse their names, each on a later line of the op.
        let is_meant = |known: &str| known == name || known.strip_suffix("#0") == Some(name);
        let mut meant: Vec<_> = values.into_iter().zip(names).filter(|(_, known)| is_meant(known)).collect();
        meant.dedup();
        let own_lines = listing.text.lines().zip(&listing.owners).take(line).filter(|&(_, &op)| op == Some(owner));
        let declared_above = own_lines.filter(|(text, _)| declares(text, name)).count();
        let (value, name) = meant.get(declared_above).or(meant.last())?.clone();
        Some(facts(&listing, owner.part, op, value, name))
    }

    /// The op's operands, and its results.
    pub(super) fn values_of(&self, listing: &Listing, part: usize, op: OpView) -> [Vec<ValueFacts>; 2] {
        [op.operand_ids(), op.result_ids()].map(|mut values| {
            values.truncate(LISTED_VALUES);
            let names = self.names(part, op, &values);
            values.into_iter().zip(names).map(|(value, name)| facts(listing, part, op, value, name)).collect()
        })
    }

    fn names(&self, part: usize, op: OpView, values: &[Value]) -> Vec<String> {
        value_names(op.module, &GRAMMAR, self.runs.get(part).is_some_and(|run| run.invocation.generic), values)
    }
}

fn declares(line: &str, name: &str) -> bool {
    line.split(name).skip(1).any(|after| after.starts_with(':') || after.starts_with(" ="))
}

fn facts(listing: &Listing, part: usize, beside: OpView, value: Value, name: String) -> ValueFacts {
    let (module, value) = (beside.module, beside.module.value(value));
    let mention =
        |op: OpView| Some(Mention { line: listing.line_of(PartOp { part, op: op.id })?, op: op.name().to_owned() });
    let owner = value.defining_op().or_else(|| Some(module.op(module.block_owner(value.block()?)?)));
    let mut uses: Vec<_> = value.users().filter_map(mention).collect();
    uses.sort();
    uses.dedup();
    let use_count = uses.len();
    uses.truncate(LISTED_USES);
    let is_argument = matches!(value.def(), Def::Argument(..));
    ValueFacts { name, ty: value.ty().to_string(), is_argument, definition: owner.and_then(mention), uses, use_count }
}
