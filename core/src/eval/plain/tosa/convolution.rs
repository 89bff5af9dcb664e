//! Sums of products: the convolutions and `tosa.matmul`.

use super::call::{Call, ensure_agree};
use super::number::{Format, Number};
use super::window::Window;
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::tosa;
use crate::eval::tensor::Tensor;
use crate::ir::Attr;

pub fn convolve<N: Number>(call: &mut Call) -> Result<Tensor> {
    let (input, weight, is_depthwise) = (call.operand(0)?, call.operand(1)?, call.op.is(tosa::DEPTHWISE_CONV2D));
    let (kernel, depth, filters) = match weight.shape[..] {
        [_, _, depth, multiplier] if is_depthwise => (&weight.shape[..2], depth, depth * multiplier),
        [filters, ref kernel @ .., depth]
            if !is_depthwise && kernel.len() == 2 + usize::from(call.op.is(tosa::CONV3D)) =>
        {
            (kernel, depth, filters)
        }
        _ => refuse!("its weight has the sizes {:?}, which are of the wrong rank", weight.shape),
    };
    let window = Window::of(call, kernel)?;
    ensure_agree("the number of input channels", input.shape[kernel.len() + 1], depth)?;
    let bias = call.elements::<N>(2)?;
    ensure!(
        bias.len() == filters || bias.len() == 1,
        "its bias has {} elements, but must have 1 or {filters}",
        bias.len()
    );
    let (input_zero, pixels) = (call.zero_point::<N>(3)?, call.elements::<N>(0)?);
    let (weight_zero, weights) = (call.zero_point::<N>(4)?, call.elements::<N>(1)?);
    let (accumulator, result) = (Format::of(call.op.read("acc_type", Attr::as_type)?), call.result_format());
    let (run, filter_length) = (if is_depthwise { 1 } else { depth }, weights.len() / filters.max(1));
    window.slide(call, filters, run, &|taps, filter| {
        let (channel, first_weight, weight_step) = if is_depthwise {
            (filter / (filters / depth), filter, filters)
        } else {
            (0, filter * filter_length, depth)
        };
        let mut sum = N::default();
        for tap in taps {
            let (pixel, weight) = (tap.pixel * depth + channel, first_weight + tap.weight * weight_step);
            for next in 0..run {
                let (value, weight) = (pixels.at(pixel + next), weights.at(weight + next));
                sum = sum.add_product(value.less(input_zero), weight.less(weight_zero), &accumulator)?;
            }
        }
        sum.convert(&result)?.add(bias.at(filter % bias.len()), &result)
    })
}

pub fn matmul<N: Number>(call: &mut Call) -> Result<Tensor> {
    let ([batches, height, depth], [other_batches, other_depth, width]) = (call.sizes(0)?, call.sizes(1)?);
    ensure_agree("the number of batches", batches, other_batches)?;
    ensure_agree("the size that is summed over", depth, other_depth)?;
    let (left_zero, left) = (call.zero_point::<N>(2)?, call.elements::<N>(0)?);
    let (right_zero, right) = (call.zero_point::<N>(3)?, call.elements::<N>(1)?);
    let result = call.result_format();
    call.generate_paying(&[batches, height, width], &mut |index, budget| {
        budget.spend(depth as u64)?;
        let (row, column, batch) = (index / width, index % width, index / width / height);
        (0..depth).try_fold(N::default(), |sum, next| {
            let (a, b) = (left.at(row * depth + next), right.at((batch * depth + next) * width + column));
            sum.add_product(a.less(left_zero), b.less(right_zero), &result)
        })
    })
}
