//! Average pooling: a sum over each window, divided by how many of its elements are not padding.

use super::window::{Slide, Window, ensure_kept, kernel};
use super::{counted, filled, numeric, zero_points};
use crate::diagnostic::{ensure, reason};
use crate::dialects::tosa::attributes::ROUNDING_MODES;
use crate::dialects::{math, tosa};
use crate::ir::{AffineMap, Attr, Container, Op, Type, Value};
use crate::known_faults::TRUE_AS_MINUS_ONE;
use crate::numeric::{max_signed, min_signed};
use crate::passes::build::arith::{self, apply, cast};
use crate::passes::build::{linalg, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[rule!(
    lower_avg_pool,
    [tosa::AVG_POOL2D],
    "Sums each window in linalg, and divides by the number of its elements that are not padding."
)
.answers_to("AvgPool2dConverter")];

fn lower_avg_pool(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (input, result) = (numeric(view.operand(0))?, numeric(view.result(0))?);
    for (value, tensor) in [(view.operand(0), &input), (view.result(0), &result)] {
        if let Some(axis) = tensor.dynamic_axes().find(|&axis| axis > 0) {
            return Err(reason!(
                DynamicSize,
                "axis {axis} of {} has a dynamic size, which only the batch may have",
                value.role()
            )
            .run_first("tosa-infer-shapes")
            .or_help("write that size"));
        }
    }
    [0, 3].into_iter().try_for_each(|axis| ensure_kept(&input, &result, axis))?;
    let (window, kernel, zero_points) = (Window::of(view)?, kernel(view)?, zero_points(view)?);
    let (accumulator, element) = (view.read("acc_type", Attr::as_type)?.clone(), &result.element);
    let narrows = accumulator.is_float() == element.is_float() && accumulator.width() > element.width();
    ensure!(
        (narrows || accumulator == *element) && (accumulator.is_float() || accumulator == Type::I32),
        "it cannot average {element} in an accumulator of {accumulator}"
    );

    let batch: Vec<_> = result.dynamic_axes().map(|axis| tensor::dim(rw, input.id, axis)).collect();
    let padded = window.padded(rw, input.id, Attr::number(0.0, &input.element))?;
    let padded = counted(rw, padded, &accumulator)?;
    let zeros = filled(rw, Attr::number(0.0, &accumulator), &Type::tensor(&result.shape, &accumulator), &batch)?;
    let inputs = [padded, tensor::empty(rw, &Type::tensor(&kernel, &accumulator), &[])];
    let sums = linalg::named(rw, linalg::POOLING_NHWC_SUM, &inputs, zeros, &window.attrs(Container::Vector))?;

    let sizes = [1, 2].map(|axis| tensor::dim(rw, sums, axis));
    let one = arith::index(rw, 1);
    let lasts = sizes.map(|size| apply(rw, arith::SUBI, &[size, one]));
    let empty = tensor::empty(rw, &result.ty, &batch);
    let averages = linalg::elementwise(rw, &[sums], vec![AffineMap::identity(4)], empty, |rw, scalars| {
        let zero = arith::index(rw, 0);
        let [rows, columns] = [0, 1].map(|nth| {
            let covered = covered(rw, nth + 1, window.0[nth], kernel[nth], lasts[nth], zero);
            apply(rw, arith::MAXSI, &[one, covered])
        });
        let count = apply(rw, arith::MULI, &[rows, columns]);
        let count = cast(rw, arith::INDEX_CAST, count, &Type::I32);
        let (average, narrow) = if accumulator.is_float() {
            let count = cast(rw, arith::SITOFP, count, &accumulator);
            (apply(rw, arith::DIVF, &[scalars[0], count]), arith::TRUNCF)
        } else {
            (integer_average(rw, scalars[0], count, zero_points, element.width().unwrap_or(32)), arith::TRUNCI)
        };
        Ok(if narrows { cast(rw, narrow, average, element) } else { average })
    })?;
    rw.replace(op, &[averages])
}

/// How many of the window's `kernel` elements along `axis` lie within the input. `last` is the last place along it.
fn covered(rw: &mut Rewriter, axis: usize, slide: Slide, kernel: i64, last: Value, zero: Value) -> Value {
    let (stride, kernel) = (arith::index(rw, slide.stride), arith::index(rw, kernel));
    let from_start = linalg::index(rw, axis);
    let from_end = apply(rw, arith::SUBI, &[last, from_start]);
    let distances = [from_start, from_end].map(|places| apply(rw, arith::MULI, &[places, stride]));
    distances.into_iter().zip(slide.pad).filter(|&(_, pad)| pad != 0).fold(kernel, |covered, (distance, pad)| {
        let pad = arith::index(rw, pad);
        let margin = apply(rw, arith::SUBI, &[distance, pad]);
        let overhang = apply(rw, arith::MINSI, &[margin, zero]);
        apply(rw, arith::ADDI, &[covered, overhang])
    })
}

/// The rounded quotient, moved from the input's zero point to the output's and clamped to `width` bits.
fn integer_average(rw: &mut Rewriter, mut sum: Value, count: Value, [from, to]: [i64; 2], width: u32) -> Value {
    if from != 0 {
        let zero_point = arith::int(rw, from, &Type::I32);
        let excess = apply(rw, arith::MULI, &[count, zero_point]);
        sum = apply(rw, arith::SUBI, &[sum, excess]);
    }
    let [multiplier, shift] = reciprocal(rw, count);
    let scale = rw.op(tosa::APPLY_SCALE).operands(&[sum, multiplier, shift]).result(&Type::I32);
    let mut average = scale.attr("rounding_mode", ROUNDING_MODES.case("SINGLE_ROUND")).value();
    if to != 0 {
        let zero_point = arith::int(rw, to, &Type::I32);
        average = apply(rw, arith::ADDI, &[average, zero_point]);
    }
    let counts_from_zero = width == 1 && !rw.reproduce(&TRUE_AS_MINUS_ONE);
    let bounds = if counts_from_zero { [0, 1] } else { [min_signed(width), max_signed(width)] };
    let [low, high] = bounds.map(|bound| arith::int(rw, bound, &Type::I32));
    arith::clamp_int(rw, average, low, high, false)
}

/// The multiplier and shift that divide by `count`: the specification's `reciprocal_scale`.
fn reciprocal(rw: &mut Rewriter, count: Value) -> [Value; 2] {
    let [one, all_bits] = [1, 32].map(|number| arith::int(rw, number, &Type::I32));
    let below = apply(rw, arith::SUBI, &[count, one]);
    let unused_bits = apply(rw, math::CTLZ, &[below]);
    let bits = apply(rw, arith::SUBI, &[all_bits, unused_bits]);

    let wide_bits = cast(rw, arith::EXTUI, bits, &Type::I64);
    let unit = arith::int(rw, (1 << 30) + 1, &Type::I64);
    let numerator = apply(rw, arith::SHLI, &[unit, wide_bits]);
    let wide_count = cast(rw, arith::EXTUI, count, &Type::I64);
    let multiplier = apply(rw, arith::DIVUI, &[numerator, wide_count]);
    let multiplier = cast(rw, arith::TRUNCI, multiplier, &Type::I32);

    let bits = cast(rw, arith::TRUNCI, bits, &Type::I8);
    let unit_bits = arith::int(rw, 30, &Type::I8);
    [multiplier, apply(rw, arith::ADDI, &[bits, unit_bits])]
}
