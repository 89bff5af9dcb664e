//! The ops that compute each element from the elements at the same place, repeating any axis of size 1.

use super::attributes::NAN_MODE;
use super::sizes::like_first_operand;
use super::syntax::operator;
use super::types::{BOOLEANS, FLOATS, ONE_I8, OUTPUT, RANK_1, TENSOR, WIDE_INTEGERS, ZERO_POINT};
use super::{broadcast, fold};
use crate::diagnostic::{Reason, reason};
use crate::dialects::row::{Row, one, required};
use crate::dialects::rules::BOOL_ATTR;
use crate::ir::{Attr, AttrRule, Dense, OpView, Slot, Traits};

const INPUT: &[Slot] = &[one("input", TENSOR)];
const INPUT1: &[Slot] = &[one("input1", TENSOR)];
const INPUTS: &[Slot] = &[one("input1", TENSOR), one("input2", TENSOR)];
const FLOAT_INPUT: &[Slot] = &[one("input1", FLOATS)];
const FLOAT_OUTPUT: &[Slot] = &[one("output", FLOATS)];
const BOOLEAN_INPUTS: &[Slot] = &[one("input1", BOOLEANS), one("input2", BOOLEANS)];
const BOOLEAN_OUTPUT: &[Slot] = &[one("output", BOOLEANS)];
const NUMBER: AttrRule =
    AttrRule::Where("an integer or a float", |attr| matches!(attr, Attr::Int(..) | Attr::Float(_)));

const fn unary(name: &'static str) -> Row {
    operator(name, INPUT1, OUTPUT).verify(broadcast::verify_unary).infer(like_first_operand)
}

const fn activation(name: &'static str) -> Row {
    unary(name).operands(INPUT)
}

const fn trigonometric(name: &'static str) -> Row {
    unary(name).operands(FLOAT_INPUT).results(FLOAT_OUTPUT)
}

const fn binary(name: &'static str) -> Row {
    operator(name, INPUTS, OUTPUT).verify(broadcast::verify_binary).infer(broadcast::infer)
}

const fn commutative(name: &'static str) -> Row {
    binary(name).is(Traits::COMMUTATIVE)
}

const fn logical(name: &'static str) -> Row {
    commutative(name).operands(BOOLEAN_INPUTS).results(BOOLEAN_OUTPUT)
}

const fn comparison(name: &'static str) -> Row {
    binary(name).results(BOOLEAN_OUTPUT).verify(broadcast::verify_comparison)
}

pub const ROWS: &[Row] = &[
    activation("tosa.clamp")
        .doc("Limits each element to the range from min_val to max_val.")
        .verify(broadcast::verify_clamp)
        .attributes(&[required("min_val", NUMBER), required("max_val", NUMBER), NAN_MODE]),
    activation("tosa.erf").doc("Applies the Gauss error function to each element."),
    activation("tosa.sigmoid").doc("Computes 1 / (1 + exp(-x)) for each element."),
    activation("tosa.tanh").doc("Takes the hyperbolic tangent of each element."),
    unary("tosa.abs").doc("Takes the absolute value of each element.").fold(fold::abs),
    unary("tosa.bitwise_not").doc("Flips every bit of each element."),
    unary("tosa.ceil").doc("Rounds each element up to a whole number."),
    unary("tosa.clz").doc("Counts the zero bits above the highest set bit of each element."),
    unary("tosa.exp").doc("Raises e to the power of each element."),
    unary("tosa.floor").doc("Rounds each element down to a whole number."),
    unary("tosa.log").doc("Takes the natural logarithm of each element."),
    unary("tosa.reciprocal").doc("Computes 1 / x for each element.").fold(fold::reciprocal),
    unary("tosa.rsqrt").doc("Computes 1 / sqrt(x) for each element."),
    trigonometric("tosa.cos").doc("Takes the cosine of each element, an angle in radians."),
    trigonometric("tosa.sin").doc("Takes the sine of each element, an angle in radians."),
    unary("tosa.logical_not")
        .doc("Turns true into false, and false into true.")
        .operands(&[one("input1", BOOLEANS)])
        .results(BOOLEAN_OUTPUT),
    unary("tosa.negate")
        .doc("Computes output_zp - (x - input1_zp) for each element; for floats that is -x.")
        .verify(broadcast::verify_negate)
        .fold(fold::negate)
        .operands(&[one("input1", TENSOR), one("input1_zp", ZERO_POINT), one("output_zp", ZERO_POINT)]),
    commutative("tosa.add").doc("Adds two tensors, element by element.").fold(fold::add),
    binary("tosa.sub").doc("Subtracts the second tensor from the first, element by element.").fold(fold::sub),
    binary("tosa.mul")
        .doc("Multiplies two tensors, element by element; an i32 product is then shifted right with rounding.")
        .verify(broadcast::verify_mul)
        .fold(fold::mul)
        .operands(&[one("input1", TENSOR), one("input2", TENSOR), one("shift", ONE_I8)]),
    binary("tosa.intdiv")
        .doc("Divides integers, element by element, rounding towards zero.")
        .fold(fold::intdiv)
        .operands(&[one("input1", WIDE_INTEGERS), one("input2", WIDE_INTEGERS)])
        .results(&[one("output", WIDE_INTEGERS)]),
    binary("tosa.pow").doc("Raises each element of the first tensor to the power of its partner in the second."),
    commutative("tosa.maximum").doc("Takes the larger of each pair of elements.").attributes(&[NAN_MODE]),
    commutative("tosa.minimum").doc("Takes the smaller of each pair of elements.").attributes(&[NAN_MODE]),
    commutative("tosa.bitwise_and").doc("Keeps the bits that are set in both of each pair of elements."),
    commutative("tosa.bitwise_or").doc("Keeps the bits that are set in either of each pair of elements."),
    commutative("tosa.bitwise_xor").doc("Keeps the bits that are set in just one of each pair of elements."),
    binary("tosa.arithmetic_right_shift")
        .doc("Shifts each element right, keeping its sign; with round, the last bit shifted out is added.")
        .attributes(&[required("round", BOOL_ATTR)]),
    binary("tosa.logical_left_shift").doc("Shifts each element left, filling with zeros."),
    binary("tosa.logical_right_shift").doc("Shifts each element right, filling with zeros."),
    logical("tosa.logical_and").doc("Is true where both inputs are true."),
    logical("tosa.logical_or").doc("Is true where either input is true."),
    logical("tosa.logical_xor").doc("Is true where just one input is true."),
    comparison("tosa.equal").doc("Is true where the two inputs are equal.").fold(fold::equal).is(Traits::COMMUTATIVE),
    comparison("tosa.greater").doc("Is true where the first input is greater than the second.").fold(fold::greater),
    comparison("tosa.greater_equal")
        .doc("Is true where the first input is at least the second.")
        .fold(fold::greater_equal),
    binary("tosa.select")
        .doc("Takes the element of input2 where input1 is true, and that of input3 elsewhere.")
        .verify(broadcast::verify_select)
        .fold(fold::select)
        .operands(&[one("input1", BOOLEANS), one("input2", TENSOR), one("input3", TENSOR)]),
    unary("tosa.table")
        .doc("Looks each element up in a table: directly for i8, and between two neighbouring entries for i16.")
        .verify(broadcast::verify_table)
        .operands(&[one("input1", TENSOR), one("table", RANK_1)]),
];

pub fn is_elementwise(name: &str) -> bool {
    ROWS.iter().any(|row| row.spec.name == name)
}

/// A warning for a `tosa.intdiv` whose divisor is a constant with a zero in it.
pub fn zero_divisor(op: OpView) -> Option<Reason> {
    let divisor = op.is("tosa.intdiv").then(|| op.operand(1))?;
    let divisor = divisor.defined_by("tosa.reshape").map_or(divisor, |reshape| reshape.operand(0));
    let dense = divisor.constant()?.as_dense()?;
    let mut elements = dense.bytes().chunks(Dense::element_size(dense.ty().element()));
    elements.any(|element| element.iter().all(|&byte| byte == 0)).then(|| {
        reason!("'tosa.intdiv' divides by a constant that holds a zero")
            .note("TOSA gives such a division no result, so it is not folded, and may trap when the program runs")
            .at(op.span())
    })
}
