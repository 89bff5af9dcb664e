//! The convolutions.

use super::attributes::{ACC_TYPE, FOUR_I64S, LOCAL_BOUND, SIX_I64S, THREE_I64S, TWO_I64S};
use super::elements::{
    ensure_accumulator, ensure_same_storage, ensure_zero_point, float_accumulators, is_int_of, stored,
};
use super::sizes::{agree, ensure_at_least, ensure_result_size, first_known, known, only, size_at, to_size};
use super::syntax::operator;
use super::types::{F16, I48, OUTPUT_4, RANK_1, RANK_4, RANK_5, ZERO_POINT};
use super::window::Window;
use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{Inferred, one, required, rows};
use crate::dialects::tosa;
use crate::ir::{AttrRule, AttrSpec, OpView, Slot, Traits, Type, TypeRule};
use crate::numeric::FloatKind;

const fn operands(rank: TypeRule) -> [Slot; 5] {
    [
        one("input", rank),
        one("weight", rank),
        one("bias", RANK_1),
        one("input_zp", ZERO_POINT),
        one("weight_zp", ZERO_POINT),
    ]
}

const fn attributes(by_side: AttrRule, by_axis: AttrRule) -> [AttrSpec; 5] {
    [required("pad", by_side), required("stride", by_axis), required("dilation", by_axis), ACC_TYPE, LOCAL_BOUND]
}

rows![
    CONV2D = operator("tosa.conv2d", &operands(RANK_4), OUTPUT_4)
        .doc("Slides filters [OC, KH, KW, IC] over images [N, H, W, IC], and adds a bias to each output channel.")
        .verify(verify)
        .infer(infer)
        .attributes(&attributes(FOUR_I64S, TWO_I64S))
        .is(Traits::ACCUMULATES),
    CONV3D = operator("tosa.conv3d", &operands(RANK_5), &[one("output", RANK_5)])
        .doc(
            "Slides filters [OC, KD, KH, KW, IC] over volumes [N, D, H, W, IC], and adds a bias to each output channel."
        )
        .verify(verify)
        .infer(infer)
        .attributes(&attributes(SIX_I64S, THREE_I64S))
        .is(Traits::ACCUMULATES),
    DEPTHWISE_CONV2D = operator("tosa.depthwise_conv2d", &operands(RANK_4), OUTPUT_4)
        .doc("Slides filters [KH, KW, C, M] over each channel of images [N, H, W, C] alone, and adds a bias.")
        .verify(verify)
        .infer(infer)
        .attributes(&attributes(FOUR_I64S, TWO_I64S))
        .is(Traits::ACCUMULATES),
    TRANSPOSE_CONV2D = operator("tosa.transpose_conv2d", &operands(RANK_4), OUTPUT_4)
        .doc("Spreads each pixel of images [N, H, W, IC] through filters [OC, KH, KW, IC], and adds a bias.")
        .verify(verify_transposed)
        .infer(infer_transposed)
        .attributes(&[required("out_pad", FOUR_I64S), required("stride", TWO_I64S), ACC_TYPE, LOCAL_BOUND])
        .is(Traits::ACCUMULATES),
];

fn is_depthwise(op: OpView) -> bool {
    op.is(tosa::DEPTHWISE_CONV2D)
}

fn windows(op: OpView, padding: &str) -> Result<Vec<Window>> {
    let first = usize::from(!is_depthwise(op));
    let kernel: Vec<_> = (0..op.ints("stride")?.len()).map(|index| size_at(op.operand(1), first + index)).collect();
    Ok(Window::each(op, &kernel, padding))
}

/// The size that a transposed convolution spreads an axis to.
fn spread_size(window: &Window) -> Option<i128> {
    Some((window.input? - 1) * window.stride + window.padding[0] + window.padding[1] + window.kernel?)
}

/// The result's shape, around its spatial sizes.
fn shape_around(op: OpView, spatial: impl Iterator<Item = Result<i64>>) -> Result<Inferred> {
    let [input, weight, bias] = [0, 1, 2].map(|index| op.operand(index));
    let filters = if is_depthwise(op) {
        let channels = known(first_known([size_at(input, 3), size_at(weight, 2)]));
        to_size(channels.zip(known(size_at(weight, 3))).map(|(channels, multiplier)| channels * multiplier))?
    } else {
        size_at(weight, 0)
    };
    let channels = if op.is(tosa::TRANSPOSE_CONV2D) { filters } else { first_known([filters, size_at(bias, 0)]) };
    only([Ok(size_at(input, 0))].into_iter().chain(spatial).chain([Ok(channels)]).collect::<Result<_>>()?)
}

fn infer(op: OpView) -> Result<Inferred> {
    shape_around(op, windows(op, "pad")?.iter().map(Window::result_size))
}

fn infer_transposed(op: OpView) -> Result<Inferred> {
    shape_around(op, windows(op, "out_pad")?.iter().map(|window| to_size(spread_size(window))))
}

fn verify_elements(op: OpView) -> Result {
    let [input, weight, bias, result] = [op.operand(0), op.operand(1), op.operand(2), op.result(0)];
    let is_f8 = |value| matches!(stored(value), Type::Float(FloatKind::F8E5M2 | FloatKind::F8E4M3FN));
    if stored(bias).is_float() && stored(result).is_float() {
        ensure_same_storage(bias, result)?;
    }
    if is_f8(input) || is_f8(weight) {
        ensure_same_storage(input, weight)?;
    }
    let (element, weights) = (stored(input), stored(weight));
    ensure!(
        element.is_float() == weights.is_float(),
        "its input holds {element} and its weight holds {weights}, but either both hold floats or neither does"
    );
    ensure_zero_point(op.operand(3), input)?;
    ensure_zero_point(op.operand(4), weight)?;
    ensure_accumulator(
        op,
        match element {
            _ if is_int_of(&element, 8) => const { &[Type::I32] },
            _ if is_int_of(&element, 16) => const { &[I48] },
            Type::Float(FloatKind::F8E5M2 | FloatKind::F8E4M3) => const { &[F16] },
            _ => float_accumulators(&element),
        },
    )
}

fn verify_bias(op: OpView) -> Result {
    let biases = size_at(op.operand(2), 0);
    let channels = size_at(op.result(0), op.ints("stride")?.len() + 1);
    ensure!(
        biases == 1 || agree(biases, channels),
        "its bias has {biases} elements, but needs 1 or as many as its result has channels, which is {channels}"
    );
    Ok(())
}

fn verify(op: OpView) -> Result {
    verify_elements(op)?;
    ensure_at_least(op, "pad", 0)?;
    ensure_at_least(op, "stride", 1)?;
    ensure_at_least(op, "dilation", 1)?;
    if op.result(0).ty().rank().is_some() {
        windows(op, "pad")?.iter().try_for_each(|window| window.verify(op))?;
    }
    verify_bias(op)
}

fn verify_transposed(op: OpView) -> Result {
    verify_elements(op)?;
    ensure_at_least(op, "stride", 1)?;
    for window in windows(op, "out_pad")? {
        let Window { axis, input, kernel, padding: [before, after], stride, .. } = window;
        let Some(kernel) = kernel else {
            let is_open =
                input.is_none() || op.operand(1).ty().rank().is_none() || known(size_at(op.result(0), axis)).is_none();
            ensure!(is_open, "axis {axis} of its weight is dynamic, so that of its result must be too");
            continue;
        };
        let least = before.min(after);
        ensure!(
            least > -kernel,
            "its out_pad of {least} on axis {axis} must cut off less than the kernel's size {kernel}"
        );
        let input = input.unwrap_or(0);
        ensure_result_size(op, axis, spread_size(&window), &|| {
            format!(
                "{input} elements spread {stride} apart through a kernel of {kernel}, padded by {before} and {after}"
            )
        })?;
    }
    verify_bias(op)
}
