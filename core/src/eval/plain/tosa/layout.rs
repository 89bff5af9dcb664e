//! Ops that move elements without changing them.

use super::call::Call;
use crate::diagnostic::{Result, ensure, reason};
use crate::eval::buffer::{Buffer, packed};
use crate::eval::memory::checked_count;
use crate::eval::scalar::Scalar;
use crate::eval::tensor::Tensor;
use crate::sorting::Sorting;

/// A box of `source` that begins at `start`, and moves by a step along each axis.
pub fn strided(call: &mut Call, source: &Tensor, shape: Vec<usize>, start: i64, steps: Vec<i64>) -> Result<Tensor> {
    let mut view = Buffer::from(source.clone()).with_axes(shape, Some(steps));
    view.offset = start;
    view.contents(&mut call.machine.budget)
}

pub fn concat(call: &mut Call) -> Result<Tensor> {
    let (axis, first) = (call.axis()?, &call.operand(0)?.shape);
    let mut shape = first.clone();
    shape[axis] = 0;
    for other in call.operands.iter().map(|operand| &operand.shape) {
        let fits = other.len() == first.len() && (0..first.len()).all(|at| at == axis || other[at] == first[at]);
        ensure!(fits, "the sizes {first:?} and {other:?} may differ only on axis {axis}");
        shape[axis] = shape[axis].saturating_add(other[axis]);
    }
    let (budget, mut offsets) = (&mut call.machine.budget, vec![0; shape.len()]);
    let whole = Buffer::from(budget.filled(call.op.result(0).element(), shape, &Scalar::default())?);
    for operand in call.operands {
        whole.paste(operand, &offsets, budget)?;
        offsets[axis] += operand.shape[axis] as i64;
    }
    whole.contents(budget)
}

pub fn pad(call: &mut Call) -> Result<Tensor> {
    let input = &call.operand(0)?.shape;
    let padding = Tensor::sizes(&call.exactly::<i64>(1, 2 * input.len())?)?;
    let sides = padding.chunks(2);
    let padded = |(&size, sides): (&usize, &[usize])| size.saturating_add(sides[0]).saturating_add(sides[1]);
    let shape: Vec<_> = input.iter().zip(sides.clone()).map(padded).collect();
    let offsets: Vec<_> = sides.map(|sides| sides[0] as i64).collect();
    let source = call.operand(0)?;
    let padding = if source.is_float() { call.single::<f64>(2)?.to_bits() } else { call.single::<i64>(2)? as u64 };
    let budget = &mut call.machine.budget;
    let whole = Buffer::from(budget.filled(call.op.result(0).element(), shape, &Scalar::of(padding))?);
    whole.paste(source, &offsets, budget)?;
    whole.contents(budget)
}

pub fn reshape(call: &mut Call) -> Result<Tensor> {
    let (input, written) = (call.operand(0)?, call.elements::<i64>(1)?.iter().collect::<Vec<_>>());
    let count = |sizes: &[i64]| sizes.iter().fold(1i64, |count, &size| count.saturating_mul(size));
    let mut sizes = written.clone();
    if let Some(open) = sizes.iter().position(|&size| size == -1) {
        sizes[open] = 1;
        sizes[open] = (input.len() as i64).checked_div(count(&sizes)).unwrap_or(0);
    }
    let shape = Tensor::sizes(&sizes)?;
    ensure!(count(&sizes) == input.len() as i64, "the sizes {:?} cannot be reshaped to {written:?}", input.shape);
    checked_count(&shape)?;
    Ok(input.clone().reshaped(shape))
}

pub fn reverse(call: &mut Call) -> Result<Tensor> {
    let (input, axis) = (call.operand(0)?, call.axis()?);
    let mut steps = packed(&input.shape, 1);
    let last = (input.shape[axis] as i64 - 1) * steps[axis];
    steps[axis] = -steps[axis];
    strided(call, input, input.shape.clone(), last, steps)
}

pub fn slice(call: &mut Call) -> Result<Tensor> {
    let input = call.operand(0)?;
    let (starts, sizes) = (call.exactly::<i64>(1, input.shape.len())?, call.exactly::<i64>(2, input.shape.len())?);
    let (steps, mut shape, mut first) = (packed(&input.shape, 1), Vec::new(), 0);
    for (axis, (&start, &size)) in starts.iter().zip(&sizes).enumerate() {
        let whole = input.shape[axis] as i64;
        let size = if size == -1 { whole.saturating_sub(start) } else { size };
        ensure!(
            start >= 0 && size >= 0 && size <= whole - start,
            "on axis {axis}, it takes {size} elements from position {start}, but there are {whole} in all"
        );
        shape.push(size as usize);
        first += start * steps[axis];
    }
    strided(call, input, shape, first, steps)
}

pub fn tile(call: &mut Call) -> Result<Tensor> {
    let input = call.operand(0)?;
    let multiples = Tensor::sizes(&call.exactly::<i64>(1, input.shape.len())?)?;
    // Each axis is split in two, and the outer one stands still.
    let split: Vec<_> = multiples.iter().zip(&input.shape).flat_map(|(&times, &size)| [times, size]).collect();
    let steps: Vec<_> = packed(&input.shape, 1).into_iter().flat_map(|stride| [0, stride]).collect();
    let tiled = strided(call, input, split.clone(), 0, steps)?;
    Ok(tiled.reshaped(split.chunks(2).map(|pair| pair[0] * pair[1]).collect()))
}

pub fn transpose(call: &mut Call) -> Result<Tensor> {
    let (input, order) = (call.operand(0)?, call.op.ints("perms")?);
    let mut sorted = order.to_vec();
    sorted.order();
    if !sorted.into_iter().eq(0..input.shape.len() as i64) {
        return Err(reason!("its perms {order:?} are no order of the axes of the sizes {:?}", input.shape));
    }
    let strides = packed(&input.shape, 1);
    let (shape, steps): (Vec<_>, Vec<_>) =
        order.iter().map(|&axis| (input.shape[axis as usize], strides[axis as usize])).unzip();
    strided(call, input, shape, 0, steps)
}
