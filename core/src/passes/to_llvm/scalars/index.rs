//! `convert-index-to-llvm`.

use super::elementwise::{counterpart, paired, replace_by, replace_rows, resize};
use crate::dialects::{OpSet, index};
use crate::ir::{Op, Opcode};
use crate::passes::build::llvm;
use crate::passes::to_llvm::convert::{INDEX_BITWIDTH, convert_to_llvm};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub static PASS: Pass = Pass {
    name: "convert-index-to-llvm",
    title: "ConvertIndexToLLVMPass",
    doc: "Turns the index dialect's ops into LLVM's instructions on integers of an index's width.",
    scope: Scope::Any,
    options: &[INDEX_BITWIDTH],
    lowers: true,
    rules: &[RULES],
    run: |rw, root, rules| convert_to_llvm(&PASS, rw, root, rules),
};

pub const RULES: &[Rule] = &[
    rule!(
        Converting(convert_index_constant),
        [index::CONSTANT],
        "Becomes an llvm.mlir.constant, cut to an index's width."
    )
    .answers_to("ConvertIndexConstant"),
    rule!(
        Converting(convert_index_arithmetic),
        OpSet::These(&paired(&ARITHMETIC)),
        "Becomes LLVM's op of the same meaning."
    ),
    rule!(
        Converting(convert_index_width),
        [index::CASTS, index::CASTU],
        "Widens or narrows the integer, or becomes nothing if an index has its width."
    ),
];

const ARITHMETIC: [(Opcode, Opcode); 4] =
    [(index::ADD, llvm::ADD), (index::SUB, llvm::SUB), (index::MUL, llvm::MUL), (index::REMU, llvm::UREM)];

fn convert_index_constant(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let value = rw.view(op).int("value")?;
    let constant = llvm::int(rw, value, &types.index());
    rw.replace(op, &[constant])
}

fn convert_index_arithmetic(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (opcode, attrs) = (counterpart(&ARITHMETIC, rw.view(op))?, rw.view(op).attrs().clone());
    replace_by(rw, op, types, opcode, &attrs)
}

fn convert_index_width(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let widen = if rw.view(op).is(index::CASTS) { llvm::SEXT } else { llvm::ZEXT };
    replace_rows(rw, op, types, |rw, operands, ty| resize(rw, widen, operands[0], ty))
}
