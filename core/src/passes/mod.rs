//! The passes: a folder for each, and a file for each family of ops.

mod build;
mod decompositions;
mod pass;
mod signless;
mod tosa_to_arith;
mod tosa_to_mlprogram;
mod tosa_to_scf;
mod tosa_to_tensor;

pub use pass::{OptionKind, Pass, PassOption, Scope};

use crate::diagnostic::{Result, reason};
use crate::ir::{Op, OpView};
use crate::rewrite::{Legality, Rewriter, Rules, convert};

pub static PASSES: &[&Pass] = &[
    &decompositions::PASS,
    &signless::PASS,
    &tosa_to_arith::PASS,
    &tosa_to_mlprogram::PASS,
    &tosa_to_scf::PASS,
    &tosa_to_tensor::PASS,
];

/// Runs the conversion driver for `pass`, and words the error if an op is left that may not stay.
fn lower(pass: &Pass, rw: &mut Rewriter, root: Op, rules: &Rules, legality: &dyn Fn(OpView) -> Legality) -> Result {
    convert(rw, root, rules, legality).map_err(|stuck| {
        let op = rw.view(stuck.op);
        let reason = stuck.reason.unwrap_or_else(|| {
            let lowers_it =
                |other: &&&Pass| other.lowers && other.all_rules().any(|rule| rule.ops.contains(&op.name()));
            match PASSES.iter().find(lowers_it) {
                Some(other) => reason!("that is the job of {}", other.name)
                    .help(format!("run {} before {}", other.name, pass.name)),
                None => reason!("the pass has no rule for this op, and does not let it stay"),
            }
        });
        reason.after(&format!("'{}' cannot be lowered by {}: ", op.name(), pass.name)).at(op.span())
    })
}

/// As [`lower`], where every op that has a rule must go, and no other is touched.
fn lower_only_its_ops(pass: &Pass, rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    lower(pass, rw, root, rules, &|op| if rules.for_op(op).is_empty() { Legality::Legal } else { Legality::Illegal })
}
