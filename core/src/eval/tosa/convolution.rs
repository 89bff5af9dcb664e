//! Sums of products: the convolutions and `tosa.matmul`.

use super::layout::strided;
use super::number::{Format, Number};
use super::window::Window;
use super::{Call, Tensor, ensure_agree};
use crate::diagnostic::{Result, ensure, refuse};
use crate::ir::Attr;

/// The elements of a tensor, less the zero point that an operand gives.
fn centred<N: Number>(call: &Call, tensor: &Tensor, zero_point: usize) -> Result<Vec<N>> {
    let zero_point = call.zero_point(zero_point)?;
    Ok(N::elements(tensor)?.iter().map(|element| element.less(zero_point)).collect())
}

pub fn convolve<N: Number>(call: &mut Call) -> Result<Tensor> {
    let (input, weight, is_depthwise) = (call.operand(0)?, call.operand(1)?, call.name == "depthwise_conv2d");
    let (kernel, depth, filters) = match weight.shape[..] {
        [_, _, depth, multiplier] if is_depthwise => (&weight.shape[..2], depth, depth * multiplier),
        [filters, ref kernel @ .., depth]
            if !is_depthwise && kernel.len() == 2 + usize::from(call.name == "conv3d") =>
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
    let (pixels, weights) = (centred::<N>(call, input, 3)?, centred::<N>(call, weight, 4)?);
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
            sum = sum.add_products(&pixels[pixel..pixel + run], &weights[weight..weight + run], &accumulator)?;
        }
        sum.convert(&result)?.add(bias[filter % bias.len()], &result)
    })
}

pub fn matmul<N: Number>(call: &mut Call) -> Result<Tensor> {
    let ([batches, height, depth], [other_batches, other_depth, width]) = (call.sizes(0)?, call.sizes(1)?);
    ensure_agree("the number of batches", batches, other_batches)?;
    ensure_agree("the size that is summed over", depth, other_depth)?;
    let steps = [(depth * width) as isize, 1, width as isize];
    let transposed = strided(call, call.operand(1)?, &[batches, width, depth], 0, &steps)?;
    let (rows, columns) = (centred::<N>(call, call.operand(0)?, 2)?, centred::<N>(call, &transposed, 3)?);
    let (shape, result) = (vec![batches, height, width], call.result_format());
    let mut elements = Vec::with_capacity(call.reserve(&shape)?);
    for row in 0..batches * height {
        call.machine.spend((depth * width) as u64)?;
        for column in (row / height * width..).take(width) {
            let (left, right) = (&rows[row * depth..][..depth], &columns[column * depth..][..depth]);
            elements.push(N::default().add_products(left, right, &result)?);
        }
    }
    call.result(shape, elements)
}
