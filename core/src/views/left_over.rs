//! The ops that a pipeline left above the LLVM dialect, each with the pass that would remove it.

use crate::diagnostic::{Lines, Place, Span};
use crate::dialects::{builtin, llvm};
use crate::ir::{Module, OpView};
use crate::passes::{ends_its_parent, place_on_road, remover};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOver {
    pub op: String,
    pub count: u32,
    /// The pass as a pipeline spells it, with the options that it needs; `None` if no pass removes the op.
    pub removed_by: Option<String>,
    /// Where in the source the first one comes from.
    pub first: Place,
}

pub(crate) fn ops_above_llvm(module: &Module) -> impl Iterator<Item = OpView<'_>> {
    let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
    ops.filter(|&op| !llvm::DIALECT.has(op) && !op.is(builtin::MODULE) && !ends_its_parent(op))
}

/// The ops of one name that one pass removes: their name and that pass, and how many there are and where the first is.
pub(super) type Kind<'m> = ((&'m str, Option<&'static str>), (u32, Span));

/// First those that no pass removes, then in the order in which their passes would run.
pub(super) fn kinds_left<'m>(modules: impl Iterator<Item = &'m Module>) -> impl Iterator<Item = Kind<'m>> {
    let mut groups = IndexMap::<_, _, FxBuildHasher>::default();
    for op in modules.flat_map(ops_above_llvm) {
        groups.entry((op.name(), remover(op))).or_insert((0, op.span())).0 += 1;
    }
    groups.sort_by_key(|&(op, pass), _| (pass.and_then(place_on_road), pass, op));
    groups.into_iter()
}

pub(crate) fn left_over<'m>(modules: impl Iterator<Item = &'m Module>, lines: &Lines) -> Vec<LeftOver> {
    let entry = |((op, pass), (count, span)): Kind| LeftOver {
        op: op.to_owned(),
        count,
        removed_by: pass.map(str::to_owned),
        first: lines.place(span),
    };
    kinds_left(modules).map(entry).collect()
}
