//! How to write what every framework has, and TOSA has no op for.
//!
//! No version of TOSA had these ops, so the upgrade never follows a recipe by itself. Its words are the help of the error,
//! and its ops are offered as a fix. Tests hold the two against each other, and the ops against known values.

mod formula;

use super::site::Site;
use crate::diagnostic::{Advice, Reason};
use crate::dialects::{func, tosa};
use crate::ir::{Module, Op, Opcode, Value};
use formula::Formula;
use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_E};

pub struct Recipe {
    /// In lower case, and without underscores.
    names: &'static [&'static str],
    words: &'static str,
    /// Makes the ops for these operands. `None` if the op does not say enough.
    write: fn(&mut Formula, &[Value]) -> Option<Value>,
}

const fn recipe(
    names: &'static [&'static str],
    words: &'static str,
    write: fn(&mut Formula, &[Value]) -> Option<Value>,
) -> Recipe {
    Recipe { names, words, write }
}

/// For an op whose attributes no two frameworks spell alike.
const fn in_words(names: &'static [&'static str], words: &'static str) -> Recipe {
    recipe(names, words, |_, _| None)
}

const RECIPES: &[Recipe] = &[
    recipe(&["relu"], "write it as tosa.clamp, with a min_val of 0 and the type's largest value as max_val", |f, x| {
        f.clamp(one(x)?, 0.0, f64::INFINITY)
    }),
    recipe(&["relu6"], "write it as tosa.clamp, with a min_val of 0 and a max_val of 6", |f, x| {
        f.clamp(one(x)?, 0.0, 6.0)
    }),
    recipe(&["hardtanh"], "write it as tosa.clamp, with a min_val of -1 and a max_val of 1", |f, x| {
        f.clamp(one(x)?, -1.0, 1.0)
    }),
    recipe(
        &["leakyrelu", "prelu"],
        "write it as a tosa.select of x where tosa.greater finds it above 0, and else of its tosa.mul by the slope",
        leaky_relu,
    ),
    recipe(
        &["elu"],
        "write it as a tosa.select of x where tosa.greater finds it above 0, and else of its tosa.exp less 1",
        elu,
    ),
    recipe(&["gelu"], "write it as x * 0.5 * (1 + erf(x * 0.70710678)), with tosa.mul, tosa.erf and tosa.add", gelu),
    recipe(&["silu", "swish"], "write it as the tosa.mul of x and its tosa.sigmoid", |f, x| {
        let gate = f.unary(tosa::SIGMOID, one(x)?)?;
        f.binary(tosa::MUL, one(x)?, gate)
    }),
    recipe(
        &["hardsigmoid"],
        "write it as clamp(x + 3, 0, 6) * (1 / 6), with tosa.add, tosa.clamp and tosa.mul",
        |f, x| hard_sigmoid(f, one(x)?),
    ),
    recipe(
        &["hardswish"],
        "write it as x * clamp(x + 3, 0, 6) * (1 / 6), with tosa.add, tosa.clamp and tosa.mul",
        |f, x| {
            let gate = hard_sigmoid(f, one(x)?)?;
            f.binary(tosa::MUL, one(x)?, gate)
        },
    ),
    recipe(
        &["softplus"],
        "write it as max(x, 0) + log(1 + exp(-|x|)), with tosa.clamp, tosa.abs, tosa.exp, tosa.log and tosa.add",
        softplus,
    ),
    recipe(
        &["softmax"],
        "take the tosa.exp of x less its tosa.reduce_max, and tosa.mul that by the tosa.reciprocal of its tosa.reduce_sum",
        |f, x| {
            let [_, powers, sum] = softmax_parts(f, one(x)?)?;
            f.quotient(powers, sum)
        },
    ),
    recipe(
        &["logsoftmax"],
        "with y for x less its tosa.reduce_max, tosa.sub from y the tosa.log of the tosa.reduce_sum of its tosa.exp",
        |f, x| {
            let [shifted, _, sum] = softmax_parts(f, one(x)?)?;
            let logarithm = f.unary(tosa::LOG, sum)?;
            f.binary(tosa::SUB, shifted, logarithm)
        },
    ),
    recipe(&["sqrt"], "write it as the tosa.reciprocal of tosa.rsqrt", |f, x| {
        let inverse = f.unary(tosa::RSQRT, one(x)?)?;
        f.unary(tosa::RECIPROCAL, inverse)
    }),
    recipe(
        &["sign"],
        "write it as two of tosa.select, which take 1 or -1 where tosa.greater finds x above or below 0",
        sign,
    ),
    recipe(&["log1p"], "write it as the tosa.log of a tosa.add of 1, which loses the digits of a tiny x", |f, x| {
        let raised = f.with_number(tosa::ADD, one(x)?, 1.0)?;
        f.unary(tosa::LOG, raised)
    }),
    recipe(&["expm1"], "write it as tosa.exp and a tosa.sub of 1, which loses the digits of a tiny x", |f, x| {
        let power = f.unary(tosa::EXP, one(x)?)?;
        f.with_number(tosa::SUB, power, 1.0)
    }),
    recipe(&["sinh"], "write it as half the tosa.sub of tosa.exp and its tosa.reciprocal", |f, x| {
        hyperbolic(f, one(x)?, tosa::SUB)
    }),
    recipe(&["cosh"], "write it as half the tosa.add of tosa.exp and its tosa.reciprocal", |f, x| {
        hyperbolic(f, one(x)?, tosa::ADD)
    }),
    recipe(&["square"], "write it as the tosa.mul of x and x", |f, x| f.binary(tosa::MUL, one(x)?, one(x)?)),
    recipe(
        &["div", "divide", "divf", "fdiv", "truediv", "truedivide", "realdiv"],
        "for floats, tosa.mul by the tosa.reciprocal of the divisor; for i32, write tosa.intdiv",
        |f, x| two(x).and_then(|[dividend, divisor]| f.quotient(dividend, divisor)),
    ),
    recipe(
        &["mean", "reducemean", "average", "reduceavg", "avg"],
        "write it as a tosa.reduce_sum, and a tosa.mul by 1 over the size of that axis",
        mean,
    ),
    recipe(&["tan"], "write it as the tosa.mul of tosa.sin and the tosa.reciprocal of tosa.cos", |f, x| {
        let (sine, cosine) = (f.unary(tosa::SIN, one(x)?)?, f.unary(tosa::COS, one(x)?)?);
        f.quotient(sine, cosine)
    }),
    recipe(&["log2"], "write it as the tosa.mul of tosa.log and 1.44269504", |f, x| logarithm(f, one(x)?, LOG2_E)),
    recipe(&["log10"], "write it as the tosa.mul of tosa.log and 0.43429448", |f, x| logarithm(f, one(x)?, LOG10_E)),
    recipe(&["exp2"], "write it as the tosa.pow of 2 and x", |f, x| {
        let base = f.number(one(x)?, 2.0)?;
        f.binary(tosa::POW, base, one(x)?)
    }),
    recipe(&["less", "lt", "lessthan"], "write it as tosa.greater, with the operands swapped", |f, x| {
        two(x).and_then(|[a, b]| f.binary(tosa::GREATER, b, a))
    }),
    recipe(&["lessequal", "le", "lessorequal"], "write it as tosa.greater_equal, with the operands swapped", |f, x| {
        two(x).and_then(|[a, b]| f.binary(tosa::GREATER_EQUAL, b, a))
    }),
    recipe(&["notequal", "ne"], "write it as the tosa.logical_not of tosa.equal", |f, x| {
        let equal = two(x).and_then(|[a, b]| f.binary(tosa::EQUAL, a, b))?;
        f.unary(tosa::LOGICAL_NOT, equal)
    }),
    recipe(&["argmin"], "write it as the tosa.argmax of -1 * x, or for integers of -1 - x", |f, x| {
        let minus_one = f.number(one(x)?, -1.0)?;
        let reversed = f.binary(if f.is_float(minus_one) { tosa::MUL } else { tosa::SUB }, minus_one, one(x)?)?;
        f.argmax(reversed)
    }),
    recipe(
        &["flatten", "squeeze", "unsqueeze", "expanddims", "view"],
        "write it as tosa.reshape, with the new sizes in a tosa.const_shape",
        |f, x| f.reshaped_to_result(one(x)?),
    ),
    recipe(&["dropout"], "outside training it changes nothing, so write tosa.identity", |f, x| {
        f.unary(tosa::IDENTITY, one(x)?)
    }),
    in_words(
        &["linear", "dense", "gemm", "dot", "mm"],
        "tosa.reshape both matrices to rank 3, with a batch of 1, multiply them with tosa.matmul, and tosa.add any bias",
    ),
    in_words(&["conv1d"], "write it as tosa.conv2d, after a tosa.reshape that gives input and weight a height of 1"),
    in_words(
        &["batchnorm", "batchnorm2d", "batchnormalization"],
        "tosa.sub the mean, tosa.mul by the tosa.rsqrt of the variance plus epsilon and by the scale, and tosa.add the offset",
    ),
    in_words(
        &["layernorm", "layernormalization"],
        "tosa.sub the mean, and tosa.mul by the tosa.rsqrt of the mean square of that plus epsilon; a mean is a \
         tosa.reduce_sum times 1 over the size",
    ),
    in_words(
        &["globalavgpool", "globalavgpool2d", "globalaveragepool", "globalaveragepool2d"],
        "write it as tosa.avg_pool2d, with the input's height and width as its kernel",
    ),
    in_words(
        &["broadcast", "broadcastto", "expand"],
        "elementwise ops repeat an axis of size 1 by themselves; elsewhere write tosa.tile",
    ),
    in_words(&["round", "roundeven"], "a tosa.cast to i32 and back rounds to the nearest, and a half to the even one"),
    in_words(
        &["asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh"],
        "approximate it by a polynomial of tosa.mul and tosa.add, or for integers by a tosa.table",
    ),
    in_words(&["split", "chunk"], "write one tosa.slice for each part"),
    in_words(&["stack"], "give each input a new axis of size 1 with tosa.reshape, and join them with tosa.concat"),
    in_words(&["embedding"], "write it as tosa.gather, with a table of rank 3 and indices of rank 2"),
    in_words(&["mod", "rem", "remainder"], "for i32, write a - (a / b) * b, with tosa.intdiv, tosa.mul and tosa.sub"),
];

/// The ops that TOSA does have, under the names that they have elsewhere.
#[rustfmt::skip]
const SYNONYMS: &[(Opcode, &[&str])] = &[
    (tosa::SUB, &["subtract", "minus"]), (tosa::MUL, &["multiply"]), (tosa::NEGATE, &["neg", "negative"]),
    (tosa::MAXIMUM, &["max"]), (tosa::MINIMUM, &["min"]), (tosa::POW, &["power"]), (tosa::CLAMP, &["clip"]),
    (tosa::LOG, &["ln"]), (tosa::SIGMOID, &["logistic"]), (tosa::RECIPROCAL, &["recip", "inv"]),
    (tosa::EQUAL, &["eq"]), (tosa::GREATER, &["gt"]), (tosa::GREATER_EQUAL, &["ge", "greaterorequal"]),
    (tosa::LOGICAL_AND, &["and"]), (tosa::LOGICAL_OR, &["or"]), (tosa::LOGICAL_XOR, &["xor"]),
    (tosa::LOGICAL_NOT, &["not"]), (tosa::SELECT, &["where"]), (tosa::CAST, &["convert", "astype"]),
    (tosa::REDUCE_SUM, &["sum"]), (tosa::REDUCE_PRODUCT, &["prod"]), (tosa::REDUCE_MAX, &["amax"]),
    (tosa::REDUCE_MIN, &["amin"]), (tosa::REDUCE_ALL, &["all"]), (tosa::REDUCE_ANY, &["any"]),
    (tosa::CONCAT, &["cat", "concatenate"]), (tosa::TRANSPOSE, &["permute"]), (tosa::REVERSE, &["flip"]),
    (tosa::CONST, &["constant"]), (tosa::MATMUL, &["bmm", "batchmatmul"]), (tosa::CONV2D, &["conv", "convolution"]),
    (tosa::TRANSPOSE_CONV2D, &["convtranspose2d", "deconv2d"]), (tosa::MAX_POOL2D, &["maxpool"]),
    (tosa::AVG_POOL2D, &["avgpool", "averagepool"]), (tosa::RESIZE, &["upsample", "interpolate"]),
    (tosa::COND_IF, &["if"]), (tosa::WHILE_LOOP, &["while"]), (func::RETURN, &["return"]),
];

/// As the tables have it, for an op that is written as TOSA's or with no dialect.
fn plain_name(written: &str) -> String {
    written.strip_prefix("tosa.").unwrap_or(written).replace('_', "").to_ascii_lowercase()
}

pub fn recipe_for(written: &str) -> Option<&'static Recipe> {
    let name = plain_name(written);
    RECIPES.iter().find(|recipe| recipe.names.contains(&name.as_str()))
}

/// For an error about an op of that name, which TOSA does not have. Knowing what was meant beats a near spelling.
pub fn advise_on_missing_op(error: Reason, written: &str) -> Reason {
    let name = plain_name(written);
    match (recipe_for(written), SYNONYMS.iter().find(|(_, names)| names.contains(&name.as_str()))) {
        (Some(recipe), _) => error.advise(Advice::Recipe(recipe.words)),
        // A plain `return` is the right op in the wrong place.
        (_, Some((meant, _))) if written != "return" => error.rename(written, meant.name()),
        _ => error,
    }
}

impl Recipe {
    /// Puts the recipe's ops in the place of `op`. After a `None` the module is of no use.
    pub fn follow(&self, module: &mut Module, op: Op) -> Option<()> {
        let operands = module.op(op).operand_ids();
        let mut formula = Formula::new(Site::open(module, op, false, false))?;
        let value = (self.write)(&mut formula, &operands)?;
        formula.finish(value)
    }
}

fn one(operands: &[Value]) -> Option<Value> {
    <[Value; 1]>::try_from(operands).ok().map(|[only]| only)
}

fn two(operands: &[Value]) -> Option<[Value; 2]> {
    operands.try_into().ok()
}

/// `x` where it is above 0, and else `otherwise`.
fn where_positive(f: &mut Formula, x: Value, otherwise: Value) -> Option<Value> {
    let is_positive = f.with_number(tosa::GREATER, x, 0.0)?;
    f.select(is_positive, x, otherwise)
}

/// Frameworks differ in the slope that they assume, so the op has to state it.
fn leaky_relu(f: &mut Formula, operands: &[Value]) -> Option<Value> {
    let (x, slope) = match *operands {
        [x, slope] => (x, slope),
        [x] => (x, f.float_attr(&["alpha", "negative_slope", "slope"]).and_then(|slope| f.number(x, slope))?),
        _ => return None,
    };
    let scaled = f.binary(tosa::MUL, x, slope)?;
    where_positive(f, x, scaled)
}

fn elu(f: &mut Formula, operands: &[Value]) -> Option<Value> {
    let power = f.unary(tosa::EXP, one(operands)?)?;
    let mut negative = f.with_number(tosa::SUB, power, 1.0)?;
    if let Some(alpha) = f.float_attr(&["alpha"]) {
        negative = f.with_number(tosa::MUL, negative, alpha)?;
    }
    where_positive(f, one(operands)?, negative)
}

fn gelu(f: &mut Formula, operands: &[Value]) -> Option<Value> {
    let x = one(operands)?;
    let scaled = f.with_number(tosa::MUL, x, FRAC_1_SQRT_2)?;
    let error = f.unary(tosa::ERF, scaled)?;
    let (gate, half) = (f.with_number(tosa::ADD, error, 1.0)?, f.with_number(tosa::MUL, x, 0.5)?);
    f.binary(tosa::MUL, half, gate)
}

/// A zero and a NaN stay what they are.
fn sign(f: &mut Formula, operands: &[Value]) -> Option<Value> {
    let x = one(operands)?;
    let (zero, plus, minus) = (f.number(x, 0.0)?, f.number(x, 1.0)?, f.number(x, -1.0)?);
    let (is_above, is_below) = (f.binary(tosa::GREATER, x, zero)?, f.binary(tosa::GREATER, zero, x)?);
    let otherwise = f.select(is_below, minus, x)?;
    f.select(is_above, plus, otherwise)
}

fn hyperbolic(f: &mut Formula, x: Value, combine: Opcode) -> Option<Value> {
    let rising = f.unary(tosa::EXP, x)?;
    let falling = f.unary(tosa::RECIPROCAL, rising)?;
    let twice = f.binary(combine, rising, falling)?;
    f.with_number(tosa::MUL, twice, 0.5)
}

fn hard_sigmoid(f: &mut Formula, x: Value) -> Option<Value> {
    let raised = f.with_number(tosa::ADD, x, 3.0)?;
    let limited = f.clamp(raised, 0.0, 6.0)?;
    f.with_number(tosa::MUL, limited, 1.0 / 6.0)
}

/// The plain log(1 + exp(x)) overflows from 89 on.
fn softplus(f: &mut Formula, operands: &[Value]) -> Option<Value> {
    let x = one(operands)?;
    let size = f.unary(tosa::ABS, x)?;
    let negated = f.with_number(tosa::MUL, size, -1.0)?;
    let power = f.unary(tosa::EXP, negated)?;
    let sum = f.with_number(tosa::ADD, power, 1.0)?;
    let (rounding, positive) = (f.unary(tosa::LOG, sum)?, f.clamp(x, 0.0, f64::INFINITY)?);
    f.binary(tosa::ADD, positive, rounding)
}

fn logarithm(f: &mut Formula, x: Value, factor: f64) -> Option<Value> {
    let natural = f.unary(tosa::LOG, x)?;
    f.with_number(tosa::MUL, natural, factor)
}

/// `x` less its maximum, the powers of that, and their sum. Without an axis it is the last, as in every framework.
fn softmax_parts(f: &mut Formula, x: Value) -> Option<[Value; 3]> {
    let axis = match f.stated_axes(x)?[..] {
        [] => f.shape(x)?.len().checked_sub(1)?,
        [axis] => axis,
        _ => return None,
    };
    let largest = f.reduce(tosa::REDUCE_MAX, x, axis)?;
    let shifted = f.binary(tosa::SUB, x, largest)?;
    let powers = f.unary(tosa::EXP, shifted)?;
    Some([shifted, powers, f.reduce(tosa::REDUCE_SUM, powers, axis)?])
}

/// Without an axis, it is over those that the result keeps with size 1, or over all if the result has one element.
fn mean(f: &mut Formula, operands: &[Value]) -> Option<Value> {
    let x = one(operands)?;
    let (shape, result, mut axes) = (f.shape(x)?, f.result_shape(), f.stated_axes(x)?);
    if axes.is_empty() {
        let kept = result.filter(|kept| kept.len() == shape.len() || kept.iter().all(|&size| size == 1))?;
        axes = (0..shape.len()).filter(|&axis| kept.get(axis).is_none_or(|&size| size == 1)).collect();
    }
    let count: f64 = axes.iter().map(|&axis| (shape[axis] > 0).then_some(shape[axis] as f64)).product::<Option<_>>()?;
    let sum = axes.into_iter().try_fold(x, |sum, axis| f.reduce(tosa::REDUCE_SUM, sum, axis))?;
    f.with_number(tosa::MUL, sum, 1.0 / count).filter(|_| f.is_float(x))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialects::GRAMMAR;

    #[test]
    fn the_words_name_only_ops_that_exist_and_the_names_none() {
        let exists = |name: &str| GRAMMAR.kind(name).spec().is_some();
        for word in RECIPES.iter().flat_map(|recipe| recipe.words.split([' ', ',', ';'])) {
            assert!(!word.starts_with("tosa.") || exists(word), "{}", word);
        }
        let names = RECIPES.iter().map(|recipe| recipe.names).chain(SYNONYMS.iter().map(|(_, names)| *names));
        for name in names.flatten() {
            assert!(plain_name(name) == *name && !exists(&format!("tosa.{name}")), "{name}");
        }
    }
}
