//! `convert-vector-to-scf`, for programs whose only vector op prints scalars.
//!
//! Scripts name this pass whether or not they have vectors. What it then does is what its driver does: it folds, gathers
//! constants and erases dead ops.

use crate::diagnostic::{Errors, Result, reason};
use crate::dialects::vector;
use crate::ir::{Op, OpView};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Greedy, Rewriter, Rules, rewrite_greedily};

pub static PASS: Pass = Pass {
    name: "convert-vector-to-scf",
    title: "ConvertVectorToSCF",
    doc: "Folds and erases dead ops, as MLIR's pass does on its way, and refuses the vector ops that would need loops.",
    scope: Scope::Any,
    options: &[
        PassOption::flag("full-unroll", FOR_OTHER_OPS),
        PassOption::flag("lower-scalable", FOR_OTHER_OPS),
        PassOption::flag("lower-tensors", FOR_OTHER_OPS),
        PassOption::new("target-rank", OptionKind::Integer, "1", FOR_OTHER_OPS),
    ],
    lowers: false,
    rules: &[],
    run,
};

pub(super) const FOR_OTHER_OPS: &str = "Changes nothing: it is about vector ops that Stepdown refuses.";

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    refuse_vector_ops(&PASS, rw, root, |op| !op.is(vector::PRINT) || op.operand(0).ty().is_vector())?;
    // MLIR runs its driver twice, and each run orders the constants anew.
    (0..2).try_for_each(|_| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop))
}

/// Fails at each op of the vector dialect that MLIR's pass would rewrite, and ours cannot.
pub(super) fn refuse_vector_ops(pass: &Pass, rw: &mut Rewriter, root: Op, is_lacking: fn(OpView) -> bool) -> Result {
    let mut errors = Errors::default();
    for op in rw.module().preorder(root).into_iter().map(|op| rw.view(op)) {
        if vector::DIALECT.has(op) && is_lacking(op) {
            let (name, pass) = (op.name(), pass.name);
            let why = "of the vector dialect, Stepdown lowers only vector.print of a scalar or a string";
            errors.push(reason!(CannotLower, "'{name}' cannot be lowered by {pass}: {why}").at(op.span()));
        }
    }
    rw.fail_with(errors)
}
