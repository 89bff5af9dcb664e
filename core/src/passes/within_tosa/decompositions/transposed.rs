//! A transposed convolution is a plain one with the kernel turned half way round.

use super::ops::{Padding, add_bias, build, constant, pad_with_zeros, reshape, shape, transpose};
use super::{ensure_modest, modest_array, sizes_of, zero_points};
use crate::diagnostic::{Result, ensure};
use crate::dialects::quant::storage_or_self;
use crate::dialects::tosa;
use crate::ir::{Attr, Op, Ranked, Type, Value};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(
        transposed_as_padded_convolution,
        [tosa::TRANSPOSE_CONV2D],
        "Where the stride is 1, convolves with the reversed kernel, over an input that is padded by the kernel's size.",
    ).answers_to("TransposeConvNonStridedConverter"),
    rule!(
        transposed_as_interleaved_convolutions,
        [tosa::TRANSPOSE_CONV2D],
        "Splits the kernel into one for each position within a stride, convolves with all, and interleaves the results.",
    ).answers_to("TransposeConvStridedConverter"),
];

fn transposed_as_padded_convolution(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(view.ints("stride")? == [1, 1], "its stride is not 1");
    let [_, [_, height, width, _], _] = sizes_of(view)?;
    view.operand(2).statically_shaped()?;
    let [top, bottom, left, right] = modest_array(view, "out_pad")?;
    let (weight, result) = (view.operand(1).ranked()?, view.result(0).ty().clone());
    let [input, _, bias, input_zp, weight_zp] = std::array::from_fn(|index| view.operand(index).id);

    let weight = turned(rw, &weight)?;
    let pad = [height - 1 + top, height - 1 + bottom, width - 1 + left, width - 1 + right];
    let convolved = convolve(rw, op, [input, weight, bias, input_zp, weight_zp], pad, &result)?;
    rw.replace(op, &[convolved.id])
}

fn transposed_as_interleaved_convolutions(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let [stride_y, stride_x] = modest_array(view, "stride")?;
    ensure!(stride_y.min(stride_x) > 0 && stride_y.max(stride_x) > 1, "its stride is not above 1");
    let [[batch, height, width, _], [filters, kernel_height, kernel_width, channels], _] = sizes_of(view)?;
    let (input, weight) = (view.operand(0).ranked()?, view.operand(1).ranked()?);
    let (bias, result) = (view.operand(2).statically_shaped()?, view.result(0).ranked()?);
    let (out_pad, [input_zp, weight_zp]) = (modest_array(view, "out_pad")?, zero_points(view)?);
    // The kernel grows to a whole number of strides, and each of its parts has one tap for each of them.
    let (taps_y, taps_x) = ((kernel_height + stride_y - 1) / stride_y, (kernel_width + stride_x - 1) / stride_x);
    let (rows, columns, parts) = (height + taps_y - 1, width + taps_x - 1, stride_y * stride_x);
    ensure_modest(&[rows, columns, parts], "the convolution that it needs")?;

    let growth = Padding::new(rw, 4, [0, taps_y * stride_y - kernel_height, 0, taps_x * stride_x - kernel_width]);
    let input_filler = constant(rw, &[1], &input.element, input_zp);
    let weight_filler = constant(rw, &[1], &weight.element, weight_zp);
    let weight = growth.apply(rw, &weight, weight_filler)?;
    let weight = reshape(rw, &weight, &[filters, taps_y, stride_y, taps_x, stride_x, channels])?;
    let weight = transpose(rw, &weight, &[2, 4, 0, 1, 3, 5])?;
    let weight = reshape(rw, &weight, &[parts * filters, taps_y, taps_x, channels])?;
    let kernels = turned(rw, &weight)?;

    let input =
        Padding::new(rw, 4, [taps_y - 1, taps_y - 1, taps_x - 1, taps_x - 1]).apply(rw, &input, input_filler)?;
    let no_bias = constant(rw, &[parts * filters], &result.element, 0);
    let input_zp = constant(rw, &[1], &storage_or_self(&input.element), input_zp);
    let weight_zp = constant(rw, &[1], &storage_or_self(&weight.element), weight_zp);
    let stacked = Type::tensor(&[batch, rows, columns, parts * filters], &result.element);
    let image = convolve(rw, op, [input.id, kernels, no_bias, input_zp, weight_zp], [0; 4], &stacked)?;

    let image = reshape(rw, &image, &[batch, rows, columns, stride_y, stride_x, filters])?;
    let image = transpose(rw, &image, &[0, 1, 3, 2, 4, 5])?;
    let image = reshape(rw, &image, &[batch, rows * stride_y, columns * stride_x, filters])?;
    let image = fit(rw, &image, out_pad, &result)?;
    let biased = add_bias(rw, &image, &bias, &result.ty)?;
    rw.replace(op, &[biased])
}

/// The kernels with their rows and their columns in reverse order.
fn turned(rw: &mut Rewriter, weight: &Ranked) -> Result<Value> {
    [1, 2].into_iter().try_fold(weight.id, |kernels, axis| {
        Ok(build(rw, tosa::REVERSE, &[kernels], &[("axis", Attr::int(axis, &Type::I32))], &weight.ty)?.id)
    })
}

/// A convolution of stride 1 that accumulates as `op` does.
fn convolve(rw: &mut Rewriter, op: Op, operands: [Value; 5], pad: [i64; 4], result: &Type) -> Result<Ranked> {
    let attrs = [
        ("acc_type", rw.view(op).read("acc_type", Some)?.clone()),
        ("dilation", Attr::i64s(&[1, 1])),
        ("pad", Attr::i64s(&pad)),
        ("stride", Attr::i64s(&[1, 1])),
    ];
    build(rw, tosa::CONV2D, &operands, &attrs, result)
}

/// Cuts off what a negative `out_pad` hides and what the result has no room for, and pads the rest to the result's size.
fn fit(rw: &mut Rewriter, image: &Ranked, [top, _, left, _]: [i64; 4], result: &Ranked) -> Result<Ranked> {
    let [batch, rows, columns, filters] = rw.value(image.id).sizes()?;
    let [_, height, width, _] = rw.value(result.id).sizes()?;
    let (cut_y, cut_x, top, left) = ((-top).max(0), (-left).max(0), top.max(0), left.max(0));
    let (rows, columns) = ((rows - cut_y).min(height - top), (columns - cut_x).min(width - left));
    ensure!(rows > 0 && columns > 0, "its out_pad leaves nothing of the image");
    let sizes = [batch, rows, columns, filters];
    let operands = [image.id, shape(rw, &[0, cut_y, cut_x, 0]), shape(rw, &sizes)];
    let kept = build(rw, tosa::SLICE, &operands, &[], &Type::tensor(&sizes, &image.element))?;
    pad_with_zeros(rw, &kept, [top, height - top - rows, left, width - left - columns])
}
