//! `convert-ub-to-llvm`.

use crate::dialects::ub;
use crate::ir::Op;
use crate::passes::build::llvm;
use crate::passes::to_llvm::convert::{INDEX_BITWIDTH, convert_to_llvm};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub static PASS: Pass = Pass {
    name: "convert-ub-to-llvm",
    title: "UBToLLVMConversionPass",
    doc: "Turns ub.poison into LLVM's poison.",
    scope: Scope::Any,
    options: &[INDEX_BITWIDTH],
    lowers: true,
    rules: &[RULES],
    run: |rw, root, rules| convert_to_llvm(&PASS, rw, root, rules),
};

pub const RULES: &[Rule] =
    &[rule!(Converting(convert_poison), [ub::POISON], "Becomes an llvm.mlir.poison of the converted type.")
        .answers_to("PoisonOpLowering")];

fn convert_poison(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let ty = types.try_converted(rw.view(op).result(0).ty())?;
    let poison = llvm::poison(rw, &ty);
    rw.replace(op, &[poison])
}
