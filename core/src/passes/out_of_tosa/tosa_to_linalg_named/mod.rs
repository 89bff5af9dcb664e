//! tosa-to-linalg-named: the TOSA ops for which linalg has an op of its own become that op.

mod average;
mod convolution;
mod matrices;
mod maximum;
mod window;

use crate::diagnostic::{Result, reason};
use crate::ir::{AffineMap, Attr, OpView, Ranked, Type, Value, ValueView};
use crate::known_faults::TRUE_AS_MINUS_ONE;
use crate::passes::build::{arith, linalg, tensor};
use crate::passes::signs::SIGNLESS;
use crate::passes::{Pass, PassOption, Scope, lower_only_its_ops};
use crate::rewrite::Rewriter;

pub static PASS: Pass = Pass {
    name: "tosa-to-linalg-named",
    title: "TosaToLinalgNamed",
    doc: "Lowers convolutions, pooling, tosa.matmul and tosa.transpose to the named ops of the linalg dialect.",
    scope: Scope::FunctionLike,
    options: &[PassOption::flag(PREFER_HWCF, "Transposes the weight of tosa.conv2d, to use linalg.conv_2d_nhwc_hwcf.")],
    lowers: true,
    rules: &[convolution::RULES, matrices::RULES, maximum::RULES, average::RULES],
    run: |rw, root, rules| lower_only_its_ops(&PASS, rw, root, rules, &SIGNLESS),
};

const PREFER_HWCF: &str = "prefer-conv2d-kernel-layout-hwcf";

/// The value as a ranked tensor of elements that the arith dialect computes with.
fn numeric(value: ValueView) -> Result<Ranked> {
    let ranked = value.ranked()?;
    let (kind, help) = match ranked.element {
        ref element if element.is_float() || element.is_signless_int() => return Ok(ranked),
        Type::Int(_) => ("unsigned", "convert it to a signless type first, with tosa.rescale or tosa.cast"),
        _ => ("quantized", "write the integer type that stores them instead, and pass the zero points as operands"),
    };
    Err(reason!("{} has {kind} elements, which linalg cannot compute with", value.role()).help(help))
}

/// The tensor itself, or for booleans their numbers in `i8`, since linalg's named ops widen by the sign.
fn counted(rw: &mut Rewriter, tensor: Value, accumulator: &Type) -> Result<Value> {
    let ranked = rw.value(tensor).ranked()?;
    if ranked.element != Type::I1 || *accumulator == Type::I1 || rw.reproduce(&TRUE_AS_MINUS_ONE) {
        return Ok(tensor);
    }
    let sizes = tensor::sizes(rw, tensor);
    let (empty, maps) = (tensor::empty_sized(rw, &sizes, &Type::I8), vec![AffineMap::identity(ranked.rank())]);
    linalg::elementwise(rw, &[tensor], maps, empty, |rw, x| Ok(arith::cast(rw, arith::EXTUI, x[0], &Type::I8)))
}

/// The two zero points that end the op's operands. That of a float is always 0.
fn zero_points(op: OpView) -> Result<[i64; 2]> {
    let read = |from_end: usize| {
        let zero_point = op.operand(op.operands().len().saturating_sub(from_end));
        match zero_point.constant() {
            Some(Attr::Dense(_)) if zero_point.element().is_float() => Ok(0),
            _ => zero_point.constant_ints().map(|values| values.first().copied().unwrap_or(0)),
        }
    };
    let zero_points = read(2).and_then(|first| Ok([first, read(1)?]));
    zero_points.map_err(|reason| reason.help("give it as a tosa.const with dense<...> values"))
}

/// The inputs of a product: its two factors, and their zero points unless both are 0.
fn with_zero_points(rw: &mut Rewriter, factors: [Value; 2], zero_points: [i64; 2]) -> Vec<Value> {
    let mut inputs = factors.to_vec();
    if zero_points != [0, 0] {
        inputs.extend(zero_points.map(|zero_point| arith::int(rw, zero_point, &Type::I32)));
    }
    inputs
}

/// A tensor with `value` everywhere. `dynamic` has one size for each `?` of `ty`.
fn filled(rw: &mut Rewriter, value: Attr, ty: &Type, dynamic: &[Value]) -> Result<Value> {
    let value = arith::constant(rw, value);
    let empty = tensor::empty(rw, ty, dynamic);
    linalg::fill(rw, value, empty)
}
