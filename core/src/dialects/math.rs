//! The math dialect: the functions of a maths library, on scalars or on each element of a tensor or vector.

pub use ops::*;

use super::arith::fold::{constants, float_constants, integer_constants};
use super::arith::{self, FLOATS, INTEGERS, ensure_same_shape, like_result, slot_name, verdict};
use super::row::{Dialect, Folded, Row, dialect, one, rows};
use crate::ir::{Attr, OpView, Opcode, Slot, Type};
use crate::known_faults::{ANGLE_OF_ORIGIN, Faults};
use crate::numeric;
use std::cell::Cell;

pub static DIALECT: Dialect = dialect("math", &[ROWS]).complete();

const FLOAT: &[Slot] = &[one("operand", FLOATS)];
const INTEGER: &[Slot] = &[like_result("operand", INTEGERS)];
const VERDICT: &[Slot] = &[verdict("result", "operand")];

const fn float_unary(opcode: Opcode, doc: &'static str) -> Row {
    arith::float_unary(opcode, doc).fold(fold_float)
}

const fn float_binary(opcode: Opcode, doc: &'static str) -> Row {
    arith::float_binary(opcode, doc).fold(fold_float)
}

const fn integer_binary(opcode: Opcode, doc: &'static str) -> Row {
    arith::integer_binary(opcode, doc).fold(|op, _| integer_constants(op))
}

const fn integer_unary(opcode: Opcode, doc: &'static str) -> Row {
    integer_binary(opcode, doc).operands(INTEGER).template(" $operand$attrs : $type(result)")
}

const fn class_test(opcode: Opcode, doc: &'static str) -> Row {
    float_unary(opcode, doc)
        .operands(FLOAT)
        .results(VERDICT)
        .template(" $operand$attrs : $type(operand)")
        .fold(fold_class_test)
}

rows![
    ABSF = float_unary("math.absf", "Gives the absolute value of a float."),
    COPYSIGN = float_binary("math.copysign", "Gives the magnitude of the first float with the sign of the second."),
    CEIL = float_unary("math.ceil", "Rounds a float up to a whole number."),
    FLOOR = float_unary("math.floor", "Rounds a float down to a whole number."),
    TRUNC = float_unary("math.trunc", "Rounds a float toward zero to a whole number."),
    ROUND = float_unary("math.round", "Rounds a float to the nearest whole number, and halves away from zero."),
    ROUNDEVEN =
        float_unary("math.roundeven", "Rounds a float to the nearest whole number, and halves to the even one."),
    SQRT = float_unary("math.sqrt", "Gives the square root."),
    RSQRT = float_unary("math.rsqrt", "Gives one over the square root."),
    CBRT = float_unary("math.cbrt", "Gives the cube root."),
    EXP = float_unary("math.exp", "Raises e to a power."),
    EXP2 = float_unary("math.exp2", "Raises 2 to a power."),
    EXPM1 = float_unary("math.expm1", "Gives exp(x) - 1, accurately even for x near zero."),
    LOG = float_unary("math.log", "Gives the natural logarithm."),
    LOG2 = float_unary("math.log2", "Gives the logarithm to base 2."),
    LOG10 = float_unary("math.log10", "Gives the logarithm to base 10."),
    LOG1P = float_unary("math.log1p", "Gives log(1 + x), accurately even for x near zero."),
    POWF = float_binary("math.powf", "Raises a float to a float power."),
    FPOWI = float_binary("math.fpowi", "Raises a float to a signed integer power.")
        .operands(&[one("lhs", FLOATS), one("rhs", INTEGERS)])
        .results(&[one("result", FLOATS).same_as("lhs")])
        .template(" $lhs, $rhs{{ fastmath$fastmath}}$attrs : $type(lhs), $type(rhs)")
        .verify(|op| ensure_same_shape(op.operand(0), op.operand(1))),
    SIN = float_unary("math.sin", "Gives the sine of an angle in radians."),
    COS = float_unary("math.cos", "Gives the cosine of an angle in radians."),
    TAN = float_unary("math.tan", "Gives the tangent of an angle in radians."),
    SINCOS = float_unary("math.sincos", "Gives both the sine and the cosine of an angle in radians.")
        .operands(FLOAT)
        .results(&[one("sin", FLOATS).same_as("operand"), one("cos", FLOATS).same_as("operand")])
        .template(" $operand{{ fastmath$fastmath}}$attrs : $type(operand)")
        .result_name(slot_name),
    ASIN = float_unary("math.asin", "Gives the angle that has this sine."),
    ACOS = float_unary("math.acos", "Gives the angle that has this cosine."),
    ATAN = float_unary("math.atan", "Gives the angle that has this tangent."),
    ATAN2 = float_binary(
        "math.atan2",
        "Gives the angle of the point whose y is the first float and whose x is the second."
    )
    .fold(fold_atan2),
    SINH = float_unary("math.sinh", "Gives the hyperbolic sine."),
    COSH = float_unary("math.cosh", "Gives the hyperbolic cosine."),
    TANH = float_unary("math.tanh", "Gives the hyperbolic tangent."),
    ASINH = float_unary("math.asinh", "Gives the inverse hyperbolic sine."),
    ACOSH = float_unary("math.acosh", "Gives the inverse hyperbolic cosine."),
    ATANH = float_unary("math.atanh", "Gives the inverse hyperbolic tangent."),
    ERF = float_unary("math.erf", "Gives the Gauss error function."),
    ERFC = float_unary("math.erfc", "Gives 1 - erf(x), accurately even for large x."),
    FMA = float_unary("math.fma", "Gives a * b + c, rounded only once.")
        .operands(&[like_result("a", FLOATS), like_result("b", FLOATS), like_result("c", FLOATS)])
        .template(" $a, $b, $c{{ fastmath$fastmath}}$attrs : $type(result)"),
    CLAMPF = float_unary("math.clampf", "Limits a float to a range.")
        .operands(&[like_result("value", FLOATS), like_result("min", FLOATS), like_result("max", FLOATS)])
        .template(" $value to [$min, $max]{{ fastmath$fastmath}}$attrs : $type(result)"),
    ISFINITE = class_test("math.isfinite", "Tells whether a float is neither infinite nor NaN."),
    ISINF = class_test("math.isinf", "Tells whether a float is infinite."),
    ISNAN = class_test("math.isnan", "Tells whether a float is NaN."),
    ISNORMAL = class_test("math.isnormal", "Tells whether a float is finite, and neither zero nor subnormal."),
    ABSI = integer_unary("math.absi", "Gives the absolute value of a signed integer."),
    CTLZ = integer_unary("math.ctlz", "Counts the zero bits above the highest bit that is set."),
    CTTZ = integer_unary("math.cttz", "Counts the zero bits below the lowest bit that is set."),
    CTPOP = integer_unary("math.ctpop", "Counts the bits that are set."),
    IPOWI = integer_binary("math.ipowi", "Raises a signed integer to a signed integer power."),
];

/// The ops that the C library has a function for.
const IN_C_LIBRARY: [Opcode; 33] = [
    ABSF, ACOS, ACOSH, ASIN, ASINH, ATAN, ATAN2, ATANH, CBRT, CEIL, COS, COSH, ERF, ERFC, EXP, EXP2, EXPM1, FLOOR, FMA,
    LOG, LOG10, LOG1P, LOG2, POWF, ROUND, ROUNDEVEN, RSQRT, SIN, SINH, SQRT, TAN, TANH, TRUNC,
];

/// The name of the C function that computes the op on scalars of that type.
pub fn c_function(opcode: Opcode, ty: &Type) -> Option<String> {
    Some(format!("{}{}", c_stem(opcode).filter(|_| IN_C_LIBRARY.contains(&opcode))?, c_suffix(ty)?))
}

/// The op that the C function of that name computes, if that gives this type.
pub fn computed_by_c_function(name: &str, ty: &Type) -> Option<Opcode> {
    let stem = name.strip_suffix(c_suffix(ty)?)?;
    IN_C_LIBRARY.into_iter().find(|&opcode| c_stem(opcode) == Some(stem))
}

fn c_stem(opcode: Opcode) -> Option<&'static str> {
    match opcode {
        ABSF => Some("fabs"),
        POWF => Some("pow"),
        _ => opcode.name().strip_prefix("math."),
    }
}

fn c_suffix(ty: &Type) -> Option<&'static str> {
    match *ty {
        Type::F32 => Some("f"),
        Type::F64 => Some(""),
        _ => None,
    }
}

/// MLIR folds most of these with the C library, and so only for the two widths that C has.
fn fold_float(op: OpView, _: &mut Faults) -> Option<Folded> {
    let is_folded: fn(f64) -> bool = match op.opcode() {
        ABSF | COPYSIGN | CEIL | FLOOR | ROUNDEVEN => |_| true,
        RSQRT | CBRT => return None,
        _ if !matches!(op.result(0).element().width(), Some(32 | 64)) => return None,
        SQRT | LOG | LOG2 | LOG10 => f64::is_sign_positive,
        LOG1P => |x| x >= -1.0 || x.is_nan() && x.is_sign_positive(),
        _ => |_| true,
    };
    float_constants(op, is_folded, matches!(op.opcode(), ABSF | COPYSIGN))
}

fn fold_atan2(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let is_origin = |scalars: &[Attr]| scalars.iter().all(|scalar| scalar.as_float().is_some_and(|x| x.value() == 0.0));
    let (ty, met_origin) = (op.result(0).element(), Cell::new(false));
    let as_mlir_22 = constants(op, 0, &|scalars| {
        if is_origin(scalars) {
            met_origin.set(true);
            return Some(Attr::number(f64::NAN, ty));
        }
        let angle = numeric::float_binary(op.name())?(scalars[0].as_float()?.value(), scalars[1].as_float()?.value());
        matches!(ty.width(), Some(32 | 64)).then(|| Attr::number(angle, ty))
    })?;
    if met_origin.get() && faults.reproduce(&ANGLE_OF_ORIGIN) { Some(as_mlir_22) } else { fold_float(op, faults) }
}

/// Only scalars and splats fold.
fn fold_class_test(op: OpView, _: &mut Faults) -> Option<Folded> {
    let test = numeric::float_test(op.name())?;
    op.operand(0).constant()?.scalar_or_splat()?;
    constants(op, 0, &|scalars| Some(Attr::bool(test(scalars[0].as_float()?))))
}
