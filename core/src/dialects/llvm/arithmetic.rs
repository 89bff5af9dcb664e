//! Arithmetic, comparisons and the choice between two values.

use super::attributes::{FAST_MATH, OVERFLOW, unit};
use super::fold;
use super::types::{BOOLEANS, FLOATS, INTEGERS, POINTERS, VALUE};
use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{Row, one, op, required, rows};
use crate::dialects::rules::types;
use crate::ir::{AttrRule, Hazard, OpView, Opcode, Slot, Traits, Type, TypeRule};

const INTEGER_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_PREDICATES: &[&str] = &[
    "_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "_true",
];
const COMPARABLE: TypeRule = types("a signless integer or a pointer, or a vector of those", |ty| {
    (INTEGERS.accepts)(ty) || (POINTERS.accepts)(ty)
});
const VERDICT: &[Slot] = &[one("res", BOOLEANS).derived_from("lhs", |ty| ty.with_element(&Type::I1))];
const COMPARISON: &str = " \"$predicate\" $lhs, $rhs$attrs : $type(lhs)";

const fn integer(opcode: Opcode, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .operands(const { &[one("lhs", INTEGERS).same_as("res"), one("rhs", INTEGERS).same_as("res")] })
        .results(const { &[one("res", INTEGERS)] })
        .is(Traits::PURE)
        .template(" $lhs, $rhs$attrs : $type(res)")
}

const fn overflowing(opcode: Opcode, doc: &'static str) -> Row {
    integer(opcode, doc).attributes(&[OVERFLOW]).template(" $lhs, $rhs{{ overflow$overflowFlags}}$attrs : $type(res)")
}

const fn truncating(opcode: Opcode, doc: &'static str) -> Row {
    integer(opcode, doc)
        .attributes(const { &[unit("isExact")] })
        .template("{{ exact$isExact}} $lhs, $rhs$attrs : $type(res)")
}

const fn float(opcode: Opcode, doc: &'static str) -> Row {
    integer(opcode, doc)
        .operands(const { &[one("lhs", FLOATS).same_as("res"), one("rhs", FLOATS).same_as("res")] })
        .results(const { &[one("res", FLOATS)] })
        .attributes(&[FAST_MATH])
}

rows![
    ADD = overflowing("llvm.add", "Adds two integers, wrapping around on overflow.").is(Traits::COMMUTATIVE),
    SUB = overflowing("llvm.sub", "Subtracts the second integer from the first, wrapping around on overflow."),
    MUL = overflowing("llvm.mul", "Multiplies two integers, wrapping around on overflow.").is(Traits::COMMUTATIVE),
    SDIV = truncating("llvm.sdiv", "Divides signed integers, rounding toward zero.").hazard(Hazard::SignedDivisor),
    UDIV = truncating("llvm.udiv", "Divides unsigned integers, rounding down.").hazard(Hazard::UnsignedDivisor),
    SREM = integer("llvm.srem", "Gives the remainder of a signed division, which has the sign of the dividend.")
        .hazard(Hazard::SignedDivisor),
    UREM = integer("llvm.urem", "Gives the remainder of an unsigned division.").hazard(Hazard::UnsignedDivisor),
    AND = integer("llvm.and", "Keeps the bits that are set in both integers."),
    OR = integer("llvm.or", "Keeps the bits that are set in either integer.")
        .attributes(&[unit("isDisjoint")])
        .template("{{ disjoint$isDisjoint}} $lhs, $rhs$attrs : $type(res)")
        .fold(fold::or),
    XOR = integer("llvm.xor", "Keeps the bits that are set in exactly one of two integers."),
    SHL = overflowing("llvm.shl", "Shifts an integer left, filling with zeros.").fold(fold::shl),
    ASHR = truncating("llvm.ashr", "Shifts an integer right, filling with its sign bit."),
    LSHR = truncating("llvm.lshr", "Shifts an integer right, filling with zeros."),
    FADD = float("llvm.fadd", "Adds two floats."),
    FSUB = float("llvm.fsub", "Subtracts the second float from the first."),
    FMUL = float("llvm.fmul", "Multiplies two floats."),
    FDIV = float("llvm.fdiv", "Divides the first float by the second."),
    FREM = float("llvm.frem", "Gives the remainder of a division of floats, which has the sign of the dividend."),
    FNEG = float("llvm.fneg", "Flips the sign of a float.")
        .operands(&[one("operand", FLOATS).same_as("res")])
        .template(" $operand$attrs : $type(res)"),
    ICMP = op("llvm.icmp")
        .doc("Compares two integers or pointers, as signed where the predicate starts with s.")
        .operands(&[one("lhs", COMPARABLE), one("rhs", COMPARABLE).same_as("lhs")])
        .results(VERDICT)
        .attributes(&[required("predicate", AttrRule::Keyword(INTEGER_PREDICATES))])
        .is(Traits::PURE)
        .template(COMPARISON)
        .fold(fold::icmp),
    FCMP = op("llvm.fcmp")
        .doc("Compares two floats; a NaN makes a predicate that starts with o false, and one that starts with u true.")
        .operands(&[one("lhs", FLOATS), one("rhs", FLOATS).same_as("lhs")])
        .results(VERDICT)
        .attributes(&[required("predicate", AttrRule::Keyword(FLOAT_PREDICATES)), FAST_MATH])
        .is(Traits::PURE)
        .template(COMPARISON),
    SELECT = op("llvm.select")
        .doc("Gives the first value where the condition is true, and the second where it is false.")
        .operands(&[
            one("condition", BOOLEANS),
            one("trueValue", VALUE).same_as("res"),
            one("falseValue", VALUE).same_as("res"),
        ])
        .results(&[one("res", VALUE)])
        .attributes(&[FAST_MATH])
        .is(Traits::PURE)
        .template(" $condition, $trueValue, $falseValue$attrs : $type(condition), $type(res)")
        .verify(verify_select),
];

fn verify_select(op: OpView) -> Result {
    let (condition, result) = (op.operand(0).ty(), op.result(0).ty());
    ensure!(
        *condition == Type::I1 || condition.shape() == result.shape(),
        "its condition is {condition}, but must be one i1, or an i1 for each element of {result}"
    );
    Ok(())
}
