//! Ops that move elements without changing them.

use super::number::Number;
use super::{Call, Tensor, around};
use crate::diagnostic::{Result, ensure, reason};

/// How far apart neighbours are along each axis.
pub fn strides(shape: &[usize]) -> Vec<isize> {
    let mut strides = vec![1; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis] * shape[axis] as isize;
    }
    strides
}

/// The offset of each element of a box, in row-major order. There must be room for the box.
fn offsets(shape: &[usize], start: isize, steps: &[isize]) -> impl Iterator<Item = usize> {
    let mut axes: Vec<_> = shape.iter().zip(steps).rev().map(|(&size, &step)| (0, size as isize, step)).collect();
    axes.retain(|&(_, size, _)| size != 1);
    let mut next = start;
    (0..shape.iter().product()).map(move |_: usize| {
        let offset = next as usize;
        for (position, size, step) in &mut axes {
            if *position + 1 < *size {
                *position += 1;
                next += *step;
                break;
            }
            next -= std::mem::take(position) * *step;
        }
        offset
    })
}

/// The elements of `source` at these offsets.
pub fn picked(source: &Tensor, shape: &[usize], offsets: &mut dyn Iterator<Item = usize>) -> Tensor {
    let (element, shape, ints, floats) = (source.element.clone(), shape.to_vec(), source.ints(), source.floats());
    match element.is_float() {
        true => Tensor::from_floats(element, shape, offsets.map(|offset| floats[offset]).collect()),
        false => Tensor::from_ints(element, shape, offsets.map(|offset| ints[offset]).collect()),
    }
}

/// A box of `source` that begins at `start`, and moves by a step along each axis.
pub fn strided(call: &mut Call, source: &Tensor, shape: &[usize], start: isize, steps: &[isize]) -> Result<Tensor> {
    call.reserve(shape)?;
    Ok(picked(source, shape, &mut offsets(shape, start, steps)))
}

pub fn concat<N: Number>(call: &mut Call) -> Result<Tensor> {
    let (axis, first) = (call.axis()?, &call.operand(0)?.shape);
    let mut shape = first.clone();
    shape[axis] = 0;
    for other in call.operands.iter().map(|operand| &operand.shape) {
        let fits = other.len() == first.len() && (0..first.len()).all(|at| at == axis || other[at] == first[at]);
        ensure!(fits, "the sizes {first:?} and {other:?} may differ only on axis {axis}");
        shape[axis] = shape[axis].saturating_add(other[axis]);
    }
    let mut elements = Vec::with_capacity(call.reserve(&shape)?);
    let [rows, _, inner] = around(&shape, axis);
    for row in 0..rows {
        for operand in call.operands {
            let length = operand.shape[axis] * inner;
            elements.extend_from_slice(&N::elements(operand)?[row * length..][..length]);
        }
    }
    call.result(shape, elements)
}

pub fn pad<N: Number>(call: &mut Call) -> Result<Tensor> {
    let input = &call.operand(0)?.shape;
    let padding = Tensor::sizes(call.exactly(1, 2 * input.len())?)?;
    let sides = padding.chunks(2);
    let padded = |(&size, sides): (&usize, &[usize])| size.saturating_add(sides[0]).saturating_add(sides[1]);
    let shape: Vec<_> = input.iter().zip(sides.clone()).map(padded).collect();
    let mut elements = vec![call.single::<N>(2)?; call.reserve(&shape)?];
    let steps = strides(&shape);
    let start = sides.zip(&steps).map(|(sides, step)| sides[0] as isize * step).sum();
    offsets(input, start, &steps).zip(call.elements(0)?).for_each(|(offset, &element)| elements[offset] = element);
    call.result(shape, elements)
}

pub fn reshape(call: &mut Call) -> Result<Tensor> {
    let (input, written) = (call.operand(0)?, call.elements::<i64>(1)?);
    let count = |sizes: &[i64]| sizes.iter().fold(1i64, |count, &size| count.saturating_mul(size));
    let mut sizes = written.to_vec();
    if let Some(open) = sizes.iter().position(|&size| size == -1) {
        sizes[open] = 1;
        sizes[open] = (input.len() as i64).checked_div(count(&sizes)).unwrap_or(0);
    }
    let shape = Tensor::sizes(&sizes)?;
    ensure!(count(&sizes) == input.len() as i64, "the sizes {:?} cannot be reshaped to {written:?}", input.shape);
    if input.is_empty() {
        call.reserve(&shape)?;
    }
    Ok(input.clone().reshaped(shape))
}

pub fn reverse(call: &mut Call) -> Result<Tensor> {
    let (input, axis) = (call.operand(0)?, call.axis()?);
    let mut steps = strides(&input.shape);
    let last = (input.shape[axis] as isize - 1) * steps[axis];
    steps[axis] = -steps[axis];
    strided(call, input, &input.shape, last, &steps)
}

pub fn slice(call: &mut Call) -> Result<Tensor> {
    let input = call.operand(0)?;
    let (starts, sizes) = (call.exactly::<i64>(1, input.shape.len())?, call.exactly::<i64>(2, input.shape.len())?);
    let (steps, mut shape, mut first) = (strides(&input.shape), Vec::new(), 0);
    for (axis, (&start, &size)) in starts.iter().zip(sizes).enumerate() {
        let whole = input.shape[axis] as i64;
        let size = if size == -1 { whole.saturating_sub(start) } else { size };
        ensure!(
            start >= 0 && size >= 0 && size <= whole - start,
            "on axis {axis}, it takes {size} elements from position {start}, but there are {whole} in all"
        );
        shape.push(size as usize);
        first += start as isize * steps[axis];
    }
    strided(call, input, &shape, first, &steps)
}

pub fn tile(call: &mut Call) -> Result<Tensor> {
    let input = call.operand(0)?;
    let multiples = Tensor::sizes(call.exactly(1, input.shape.len())?)?;
    // Each axis is split in two, and the outer one stands still.
    let split: Vec<_> = multiples.iter().zip(&input.shape).flat_map(|(&times, &size)| [times, size]).collect();
    let steps: Vec<_> = strides(&input.shape).into_iter().flat_map(|stride| [0, stride]).collect();
    let tiled = strided(call, input, &split, 0, &steps)?;
    Ok(tiled.reshaped(split.chunks(2).map(|pair| pair[0] * pair[1]).collect()))
}

pub fn transpose(call: &mut Call) -> Result<Tensor> {
    let (input, order) = (call.operand(0)?, call.op.ints("perms")?);
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    if !sorted.into_iter().eq(0..input.shape.len() as i64) {
        return Err(reason!("its perms {order:?} are no order of the axes of the sizes {:?}", input.shape));
    }
    let strides = strides(&input.shape);
    let (shape, steps): (Vec<_>, Vec<_>) =
        order.iter().map(|&axis| (input.shape[axis as usize], strides[axis as usize])).unzip();
    strided(call, input, &shape, 0, &steps)
}
