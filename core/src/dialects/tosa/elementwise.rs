//! The ops that compute each element from the elements at the same place, repeating any axis of size 1.

use super::attributes::NAN_MODE;
use super::sizes::like_first_operand;
use super::syntax::operator;
use super::types::{BOOLEANS, FLOATS, ONE_I8, OUTPUT, RANK_1, TENSOR, WIDE_INTEGERS, ZERO_POINT};
use super::{broadcast, fold};
use crate::diagnostic::{Reason, reason};
use crate::dialects::row::{Row, one, required, rows};
use crate::dialects::rules::BOOL_ATTR;
use crate::dialects::tosa;
use crate::ir::{Attr, AttrRule, Dense, OpView, Opcode, Slot, Traits};

const INPUT: &[Slot] = &[one("input", TENSOR)];
const INPUT1: &[Slot] = &[one("input1", TENSOR)];
const INPUTS: &[Slot] = &[one("input1", TENSOR), one("input2", TENSOR)];
const FLOAT_INPUT: &[Slot] = &[one("input1", FLOATS)];
const FLOAT_OUTPUT: &[Slot] = &[one("output", FLOATS)];
const BOOLEAN_INPUTS: &[Slot] = &[one("input1", BOOLEANS), one("input2", BOOLEANS)];
const BOOLEAN_OUTPUT: &[Slot] = &[one("output", BOOLEANS)];
const NUMBER: AttrRule =
    AttrRule::Where("an integer or a float", |attr| matches!(attr, Attr::Int(..) | Attr::Float(_)));

const fn unary(opcode: Opcode) -> Row {
    operator(opcode, INPUT1, OUTPUT).is(Traits::ELEMENTWISE).verify(broadcast::verify_unary).infer(like_first_operand)
}

const fn activation(opcode: Opcode) -> Row {
    unary(opcode).operands(INPUT)
}

const fn trigonometric(opcode: Opcode) -> Row {
    unary(opcode).operands(FLOAT_INPUT).results(FLOAT_OUTPUT)
}

const fn binary(opcode: Opcode) -> Row {
    operator(opcode, INPUTS, OUTPUT).is(Traits::ELEMENTWISE).verify(broadcast::verify_binary).infer(broadcast::infer)
}

const fn commutative(opcode: Opcode) -> Row {
    binary(opcode).is(Traits::COMMUTATIVE)
}

const fn logical(opcode: Opcode) -> Row {
    commutative(opcode).operands(BOOLEAN_INPUTS).results(BOOLEAN_OUTPUT)
}

const fn comparison(opcode: Opcode) -> Row {
    binary(opcode).results(BOOLEAN_OUTPUT).verify(broadcast::verify_comparison)
}

rows![
    CLAMP = activation("tosa.clamp")
        .doc("Limits each element to the range from min_val to max_val.")
        .verify(broadcast::verify_clamp)
        .attributes(&[required("min_val", NUMBER), required("max_val", NUMBER), NAN_MODE]),
    ERF = activation("tosa.erf").doc("Applies the Gauss error function to each element."),
    SIGMOID = activation("tosa.sigmoid").doc("Computes 1 / (1 + exp(-x)) for each element."),
    TANH = activation("tosa.tanh").doc("Takes the hyperbolic tangent of each element."),
    ABS = unary("tosa.abs").doc("Takes the absolute value of each element.").fold(fold::abs),
    BITWISE_NOT = unary("tosa.bitwise_not").doc("Flips every bit of each element."),
    CEIL = unary("tosa.ceil").doc("Rounds each element up to a whole number."),
    CLZ = unary("tosa.clz").doc("Counts the zero bits above the highest set bit of each element."),
    EXP = unary("tosa.exp").doc("Raises e to the power of each element."),
    FLOOR = unary("tosa.floor").doc("Rounds each element down to a whole number."),
    LOG = unary("tosa.log").doc("Takes the natural logarithm of each element."),
    RECIPROCAL = unary("tosa.reciprocal").doc("Computes 1 / x for each element.").fold(fold::reciprocal),
    RSQRT = unary("tosa.rsqrt").doc("Computes 1 / sqrt(x) for each element."),
    COS = trigonometric("tosa.cos").doc("Takes the cosine of each element, an angle in radians."),
    SIN = trigonometric("tosa.sin").doc("Takes the sine of each element, an angle in radians."),
    LOGICAL_NOT = unary("tosa.logical_not")
        .doc("Turns true into false, and false into true.")
        .operands(&[one("input1", BOOLEANS)])
        .results(BOOLEAN_OUTPUT),
    NEGATE = unary("tosa.negate")
        .doc("Computes output_zp - (x - input1_zp) for each element; for floats that is -x.")
        .verify(broadcast::verify_negate)
        .fold(fold::negate)
        .operands(&[one("input1", TENSOR), one("input1_zp", ZERO_POINT), one("output_zp", ZERO_POINT)])
        .parameters(2),
    ADD = commutative("tosa.add").doc("Adds two tensors, element by element.").fold(fold::add),
    SUB = binary("tosa.sub").doc("Subtracts the second tensor from the first, element by element.").fold(fold::sub),
    MUL = binary("tosa.mul")
        .doc("Multiplies two tensors, element by element; an i32 product is then shifted right with rounding.")
        .verify(broadcast::verify_mul)
        .fold(fold::mul)
        .operands(&[one("input1", TENSOR), one("input2", TENSOR), one("shift", ONE_I8)])
        .parameters(1),
    INTDIV = binary("tosa.intdiv")
        .doc("Divides integers, element by element, rounding towards zero.")
        .fold(fold::intdiv)
        .operands(&[one("input1", WIDE_INTEGERS), one("input2", WIDE_INTEGERS)])
        .results(&[one("output", WIDE_INTEGERS)]),
    POW = binary("tosa.pow").doc("Raises each element of the first tensor to the power of its partner in the second."),
    MAXIMUM = commutative("tosa.maximum").doc("Takes the larger of each pair of elements.").attributes(&[NAN_MODE]),
    MINIMUM = commutative("tosa.minimum").doc("Takes the smaller of each pair of elements.").attributes(&[NAN_MODE]),
    BITWISE_AND = commutative("tosa.bitwise_and").doc("Keeps the bits that are set in both of each pair of elements."),
    BITWISE_OR = commutative("tosa.bitwise_or").doc("Keeps the bits that are set in either of each pair of elements."),
    BITWISE_XOR =
        commutative("tosa.bitwise_xor").doc("Keeps the bits that are set in just one of each pair of elements."),
    ARITHMETIC_RIGHT_SHIFT = binary("tosa.arithmetic_right_shift")
        .doc("Shifts each element right, keeping its sign; with round, the last bit shifted out is added.")
        .attributes(&[required("round", BOOL_ATTR)]),
    LOGICAL_LEFT_SHIFT = binary("tosa.logical_left_shift").doc("Shifts each element left, filling with zeros."),
    LOGICAL_RIGHT_SHIFT = binary("tosa.logical_right_shift").doc("Shifts each element right, filling with zeros."),
    LOGICAL_AND = logical("tosa.logical_and").doc("Is true where both inputs are true."),
    LOGICAL_OR = logical("tosa.logical_or").doc("Is true where either input is true."),
    LOGICAL_XOR = logical("tosa.logical_xor").doc("Is true where just one input is true."),
    EQUAL = comparison("tosa.equal")
        .doc("Is true where the two inputs are equal.")
        .fold(fold::equal)
        .is(Traits::COMMUTATIVE),
    GREATER =
        comparison("tosa.greater").doc("Is true where the first input is greater than the second.").fold(fold::greater),
    GREATER_EQUAL = comparison("tosa.greater_equal")
        .doc("Is true where the first input is at least the second.")
        .fold(fold::greater_equal),
    SELECT = binary("tosa.select")
        .doc("Takes the element of input2 where input1 is true, and that of input3 elsewhere.")
        .verify(broadcast::verify_select)
        .fold(fold::select)
        .operands(&[one("input1", BOOLEANS), one("input2", TENSOR), one("input3", TENSOR)]),
    TABLE = unary("tosa.table")
        .doc("Looks each element up in a table: directly for i8, and between two neighbouring entries for i16.")
        .verify(broadcast::verify_table)
        .operands(&[one("input1", TENSOR), one("table", RANK_1)])
        .parameters(1),
];

/// A warning for a `tosa.intdiv` whose divisor is a constant with a zero in it.
pub fn zero_divisor(op: OpView) -> Option<Reason> {
    let divisor = op.is(tosa::INTDIV).then(|| op.operand(1))?;
    let divisor = divisor.defined_by(tosa::RESHAPE).map_or(divisor, |reshape| reshape.operand(0));
    let dense = divisor.constant()?.as_dense()?;
    let mut elements = dense.bytes().chunks(Dense::element_size(dense.ty().element()));
    elements.any(|element| element.iter().all(|&byte| byte == 0)).then(|| {
        reason!("'tosa.intdiv' divides by a constant that holds a zero")
            .note("TOSA gives such a division no result, so it is not folded, and may trap when the program runs")
            .at(op.span())
    })
}
