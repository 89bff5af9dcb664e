//! `linalg-fold-unit-extent-dims`: takes axes of size 1, and loops of one turn, out of `linalg.generic` and `tensor.pad`.
//!
//! Each such op is rewritten once, between reshapes or slices that take the axes away and put them back. Greedy rules
//! then cancel those against each other, and move them into the empty tensors and fills that they start from.

mod dropping;
mod empty;
mod inits;
mod sizes;
mod slices;
mod squeeze;

use crate::diagnostic::Result;
use crate::dialects::{linalg, tensor};
use crate::ir::Op;
use crate::passes::general::canonicalize;
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Greedy, Rewriter, Rule, Rules, rewrite_greedily};
use squeeze::Squeeze;

const WITH_SLICES: &str = "use-rank-reducing-slices";

pub static PASS: Pass = Pass {
    name: "linalg-fold-unit-extent-dims",
    title: "LinalgFoldUnitExtentDimsPass",
    doc: "Takes axes of size 1, and loops of one turn, out of linalg.generic and tensor.pad.",
    scope: Scope::Any,
    options: &[PassOption::flag(WITH_SLICES, "Takes the axes away and puts them back by slices, not by reshapes.")],
    lowers: false,
    rules: &[
        &[DROP_FROM_GENERIC, DROP_FROM_PAD],
        inits::RULES,
        slices::RULES,
        canonicalize::tensor::reshapes::RULES,
        canonicalize::linalg::fill::RULES,
        canonicalize::tensor::sizes::RULES,
        empty::RULES,
        sizes::RULES,
    ],
    run,
};

const DROP_FROM_GENERIC: Rule =
    Rule::step("drop_unit_loops", "Drops the loops of one turn, and the axes of size 1 that they index.")
        .answers_to("DropUnitDims");
const DROP_FROM_PAD: Rule = Rule::step("drop_unpadded_unit_axes", "Drops the axes of size 1 that get no padding.")
    .answers_to("DropPadUnitDims");

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let squeeze = if rw.settings.flag(WITH_SLICES) { Squeeze::BySlices } else { Squeeze::ByReshapes };
    for op in rw.module().postorder(root) {
        // An op that has nothing to drop, or cannot drop it, stays as it is.
        _ = match rw.view(op).opcode() {
            linalg::GENERIC => rw.working_on(op, &DROP_FROM_GENERIC, |rw| dropping::from_generic(rw, op, squeeze)),
            tensor::PAD => rw.working_on(op, &DROP_FROM_PAD, |rw| dropping::from_pad(rw, op, squeeze)),
            _ => continue,
        };
    }
    let is_about_reshapes = |rule: &Rule| {
        slices::RULES.iter().chain(canonicalize::tensor::reshapes::RULES).any(|other| other.name == rule.name)
    };
    let without_reshapes =
        (squeeze == Squeeze::BySlices).then(|| Rules::new(PASS.all_rules().filter(|rule| !is_about_reshapes(rule))));
    rewrite_greedily(rw, root, without_reshapes.as_ref().unwrap_or(rules), Greedy::default()).map(drop)
}
