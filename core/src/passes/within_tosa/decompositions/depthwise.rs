//! A depthwise convolution with a 1x1 kernel is a broadcast product.

use super::ops::{add_bias, build, constant, pad_with_zeros, reshape};
use super::{modest_array, sizes_of, zero_points};
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::ir::{Op, Ranked, Type};
use crate::known_faults::UNSIGNED_AS_SIGNED;
use crate::numeric::wrap_signed;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[rule!(
    depthwise_as_product,
    [tosa::DEPTHWISE_CONV2D],
    "Where the kernel is 1x1 and the stride is 1, multiplies each channel by its weights and adds the bias.",
)
.answers_to("DepthwiseConv2DIsMul")];

fn depthwise_as_product(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let [[batch, height, width, channels], [kernel_height, kernel_width, kernel_channels, multiplier], _] =
        sizes_of(view)?;
    ensure!([kernel_height, kernel_width] == [1, 1], "its kernel is {kernel_height}x{kernel_width}, not 1x1");
    ensure!(view.ints("stride")? == [1, 1], "its stride is not 1");
    ensure!(channels == kernel_channels, "its input has {channels} channels, but its weight has {kernel_channels}");
    for factor in view.operands().take(2) {
        ensure!(factor.element().width().is_some(), "{} is quantized", factor.role());
    }
    let (input, weight) = (view.operand(0).ranked()?, view.operand(1).ranked()?);
    let (bias, result) = (view.operand(2).ranked()?, view.result(0).ranked()?);
    let (pad, [input_zp, weight_zp]) = (modest_array(view, "pad")?, zero_points(view)?);
    let (input_zp, weight_zp) = (as_read(rw, input_zp, &input.element), as_read(rw, weight_zp, &weight.element));

    let input = reshape(rw, &input, &[batch, height, width, channels, 1])?;
    let (input, weight) = (cast(rw, input, &result.element)?, cast(rw, weight, &result.element)?);
    let (input, weight) = (subtract(rw, input, input_zp)?, subtract(rw, weight, weight_zp)?);
    let input = if pad == [0; 4] { input } else { pad_with_zeros(rw, &input, pad)? };
    let weight = reshape(rw, &weight, &[1, 1, 1, channels, multiplier])?;

    let shift = constant(rw, &[1], &Type::I8, 0);
    let sizes = [batch, height + pad[0] + pad[1], width + pad[2] + pad[3], channels, multiplier];
    let product = build(rw, tosa::MUL, &[input.id, weight.id, shift], &[], &Type::tensor(&sizes, &result.element))?;
    let image = reshape(rw, &product, &result.shape)?;
    let biased = add_bias(rw, &image, &bias, &result.ty)?;
    rw.replace(op, &[biased])
}

fn as_read(rw: &mut Rewriter, zero_point: i64, element: &Type) -> i64 {
    let signed = wrap_signed(zero_point.into(), element.width().unwrap_or(64)) as i64;
    if signed != zero_point && rw.reproduce(&UNSIGNED_AS_SIGNED) { signed } else { zero_point }
}

fn cast(rw: &mut Rewriter, input: Ranked, element: &Type) -> Result<Ranked> {
    if input.element == *element {
        return Ok(input);
    }
    build(rw, tosa::CAST, &[input.id], &[], &input.ty.with_element(element))
}

fn subtract(rw: &mut Rewriter, input: Ranked, zero_point: i64) -> Result<Ranked> {
    if zero_point == 0 {
        return Ok(input);
    }
    let zero_point = constant(rw, &vec![1; input.rank()], &input.element, zero_point);
    build(rw, tosa::SUB, &[input.id, zero_point], &[], &input.ty)
}
