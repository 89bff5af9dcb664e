//! The functions that LLVM itself knows, each of which is an op here.

use super::attributes::FAST_MATH;
use super::types::{BOOLEANS, FLOATS, INTEGER, INTEGERS, POINTER, VALUE, structure};
use crate::dialects::row::{Row, one, op, required, rows};
use crate::dialects::rules::{BOOL_ATTR, I32_ATTR};
use crate::ir::{AttrSpec, Effects, Opcode, Slot, Traits, Type, TypeRule};

const fn like_result(name: &'static str, rule: TypeRule) -> Slot {
    one(name, rule).same_as("res")
}

const fn of_float(opcode: Opcode, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .operands(const { &[like_result("in", FLOATS)] })
        .results(const { &[one("res", FLOATS)] })
        .attributes(&[FAST_MATH])
        .is(Traits::PURE)
        .template("($in)$attrs : $signature")
}

const fn of_two_floats(opcode: Opcode, doc: &'static str) -> Row {
    of_float(opcode, doc)
        .operands(const { &[like_result("a", FLOATS), like_result("b", FLOATS)] })
        .template("($a, $b)$attrs : $signature")
}

/// It has no custom syntax.
const fn of_integer(opcode: Opcode, attributes: &'static [AttrSpec]) -> Row {
    op(opcode)
        .operands(const { &[like_result("in", INTEGERS)] })
        .results(const { &[one("res", INTEGERS)] })
        .attributes(attributes)
        .is(Traits::PURE)
}

const fn of_two_integers(opcode: Opcode, doc: &'static str) -> Row {
    of_integer(opcode, &[])
        .doc(doc)
        .operands(const { &[like_result("a", INTEGERS), like_result("b", INTEGERS)] })
        .template("($a, $b)$attrs : $signature")
}

rows![
    INTR_FABS = of_float("llvm.intr.fabs", "Clears the sign of a float."),
    INTR_CEIL = of_float("llvm.intr.ceil", "Rounds a float up to a whole number."),
    INTR_FLOOR = of_float("llvm.intr.floor", "Rounds a float down to a whole number."),
    INTR_TRUNC = of_float("llvm.intr.trunc", "Rounds a float toward zero, to a whole number."),
    INTR_ROUND = of_float("llvm.intr.round", "Rounds a float to the nearest whole number, and a tie away from zero."),
    INTR_ROUNDEVEN =
        of_float("llvm.intr.roundeven", "Rounds a float to the nearest whole number, and a tie to the even one."),
    INTR_SQRT = of_float("llvm.intr.sqrt", "Gives the square root."),
    INTR_EXP = of_float("llvm.intr.exp", "Raises e to a power."),
    INTR_EXP2 = of_float("llvm.intr.exp2", "Raises 2 to a power."),
    INTR_LOG = of_float("llvm.intr.log", "Gives the natural logarithm."),
    INTR_LOG2 = of_float("llvm.intr.log2", "Gives the logarithm to base 2."),
    INTR_LOG10 = of_float("llvm.intr.log10", "Gives the logarithm to base 10."),
    INTR_SIN = of_float("llvm.intr.sin", "Gives the sine."),
    INTR_COS = of_float("llvm.intr.cos", "Gives the cosine."),
    INTR_TAN = of_float("llvm.intr.tan", "Gives the tangent."),
    INTR_ASIN = of_float("llvm.intr.asin", "Gives the inverse sine."),
    INTR_ACOS = of_float("llvm.intr.acos", "Gives the inverse cosine."),
    INTR_ATAN = of_float("llvm.intr.atan", "Gives the inverse tangent."),
    INTR_SINH = of_float("llvm.intr.sinh", "Gives the hyperbolic sine."),
    INTR_COSH = of_float("llvm.intr.cosh", "Gives the hyperbolic cosine."),
    INTR_TANH = of_float("llvm.intr.tanh", "Gives the hyperbolic tangent."),
    INTR_ATAN2 = of_two_floats(
        "llvm.intr.atan2",
        "Gives the angle of the point whose y is the first float and whose x is the second."
    ),
    INTR_POW = of_two_floats("llvm.intr.pow", "Raises the first float to the power of the second."),
    INTR_COPYSIGN = of_two_floats("llvm.intr.copysign", "Gives the first float with the sign of the second."),
    INTR_MAXIMUM = of_two_floats("llvm.intr.maximum", "Gives the larger of two floats, or NaN if either is one."),
    INTR_MINIMUM = of_two_floats("llvm.intr.minimum", "Gives the smaller of two floats, or NaN if either is one."),
    INTR_MAXNUM = of_two_floats("llvm.intr.maxnum", "Gives the larger of two floats, passing over a NaN."),
    INTR_MINNUM = of_two_floats("llvm.intr.minnum", "Gives the smaller of two floats, passing over a NaN."),
    INTR_SMAX = of_two_integers("llvm.intr.smax", "Gives the larger of two signed integers."),
    INTR_SMIN = of_two_integers("llvm.intr.smin", "Gives the smaller of two signed integers."),
    INTR_UMAX = of_two_integers("llvm.intr.umax", "Gives the larger of two unsigned integers."),
    INTR_UMIN = of_two_integers("llvm.intr.umin", "Gives the smaller of two unsigned integers."),
    INTR_FMA = of_float("llvm.intr.fma", "Multiplies two floats and adds a third, rounding once.")
        .operands(&[like_result("a", FLOATS), like_result("b", FLOATS), like_result("c", FLOATS)])
        .template("($a, $b, $c)$attrs : $signature"),
    INTR_POWI = of_float("llvm.intr.powi", "Raises a float to the power of an integer.")
        .operands(&[like_result("val", FLOATS), one("power", INTEGER)])
        .template("($val, $power)$attrs : $signature"),
    INTR_IS_FPCLASS = op("llvm.intr.is.fpclass")
        .doc("Tells whether a float is of one of the classes in a mask, such as the NaNs or the infinities.")
        .operands(&[one("in", FLOATS)])
        .results(&[one("res", BOOLEANS).derived_from("in", |ty| ty.with_element(&Type::I1))])
        .attributes(&[required("bit", I32_ATTR)])
        .is(Traits::PURE),
    INTR_ABS = of_integer("llvm.intr.abs", &[required("is_int_min_poison", BOOL_ATTR)])
        .doc("Gives the magnitude of a signed integer."),
    INTR_CTLZ = of_integer("llvm.intr.ctlz", &[required("is_zero_poison", BOOL_ATTR)])
        .doc("Counts the zeros above an integer's highest set bit."),
    INTR_CTTZ = of_integer("llvm.intr.cttz", &[required("is_zero_poison", BOOL_ATTR)])
        .doc("Counts the zeros below an integer's lowest set bit."),
    INTR_CTPOP =
        of_integer("llvm.intr.ctpop", &[]).doc("Counts an integer's set bits.").template("($in)$attrs : $signature"),
    INTR_UADD_WITH_OVERFLOW = op("llvm.intr.uadd.with.overflow")
        .doc("Adds unsigned integers, and gives a struct of the sum and the carry.")
        .operands(&[one("a", INTEGERS), one("b", INTEGERS).same_as("a")])
        .results(&[one("res", VALUE).derived_from("a", |ty| structure(vec![ty.clone(), ty.with_element(&Type::I1)]))])
        .is(Traits::PURE),
    INTR_MEMCPY = op("llvm.intr.memcpy")
        .doc("Copies a number of bytes to the first pointer from the second, where the two do not overlap.")
        .operands(&[one("dst", POINTER), one("src", POINTER), one("len", INTEGER)])
        .attributes(&[required("isVolatile", BOOL_ATTR)])
        .effects(Effects::READS.union(Effects::WRITES)),
    INTR_STACKSAVE = op("llvm.intr.stacksave")
        .doc("Gives the top of the stack, for llvm.intr.stackrestore.")
        .results(&[one("res", POINTER)])
        .template("$attrs : $type(res)")
        .effects(Effects::all()),
    INTR_STACKRESTORE = op("llvm.intr.stackrestore")
        .doc("Frees what was put on the stack since the llvm.intr.stacksave that gave the pointer.")
        .operands(&[one("ptr", POINTER)])
        .template(" $ptr$attrs : $type(ptr)")
        .effects(Effects::all()),
];
