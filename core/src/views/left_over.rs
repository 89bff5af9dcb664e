//! The TOSA ops that a pipeline did not get rid of, each with the pass that would.

use crate::diagnostic::{Lines, Place};
use crate::dialects::tosa;
use crate::ir::Module;
use crate::passes;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOver {
    pub op: String,
    pub count: u32,
    /// The pass as a pipeline spells it, with the options that it needs; `None` if no pass removes the op.
    pub removed_by: Option<String>,
    /// Where in the source the first one comes from.
    pub first: Place,
}

/// By op and pass, in alphabetical order.
pub(super) fn left_over<'m>(modules: impl Iterator<Item = &'m Module>, lines: &Lines) -> Vec<LeftOver> {
    let mut groups = BTreeMap::new();
    for op in modules.flat_map(|module| module.preorder(module.root).into_iter().map(|op| module.op(op))) {
        // A yield goes with the op around it.
        if tosa::DIALECT.has(op) && !op.is(tosa::YIELD) {
            groups.entry((op.name(), passes::remover(op))).or_insert((0, op.span())).0 += 1;
        }
    }
    let entry = |((op, pass), (count, span)): ((&str, Option<&str>), _)| LeftOver {
        op: op.to_owned(),
        count,
        removed_by: pass.map(str::to_owned),
        first: lines.place(span),
    };
    groups.into_iter().map(entry).collect()
}
