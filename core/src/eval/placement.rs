//! Puts a new memref's elements where its type's layout says, since passes and lowered code rely on that.

use super::affine::{no_value, value_of};
use super::budget::{Budget, STEPS_PER_OP};
use super::buffer::{Buffer, count, for_each_point, packed};
use super::memory::Charge;
use super::scalar::Scalar;
use super::tensor::Tensor;
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref::layout::{Strided, has_default_layout};
use crate::ir::{AffineMap, Attr, DYNAMIC, Type};
use crate::sorting::Sorting;

/// A memref of type `ty` in memory of its own, with `gap` between its elements. Those that share a place take the last
/// one's value.
///
/// `symbols` has the numbers that the layout leaves open. If there are none, they are chosen so that nothing overlaps.
pub fn laid_out(elements: Tensor, ty: &Type, symbols: &[i64], gap: &Scalar, budget: &mut Budget) -> Result<Buffer> {
    if !ty.is_memref() || has_default_layout(ty) {
        return Ok(elements.into());
    }
    let (sizes, map) = (elements.shape.clone(), layout_map(ty));
    let stated = match (Strided::of_type(ty), map) {
        (Ok(_), Some(map)) if !symbols.is_empty() => strides_of_map(map, symbols)?,
        (Ok(stated), _) => with_symbols(stated, symbols),
        // Only strides can be asked for, so any order serves for another layout.
        (Err(_), Some(map)) => return ensure_one_to_one(map, &sizes, symbols, budget).map(|()| elements.into()),
        (Err(why), None) => return Err(why),
    };
    let Strided { strides, offset } = completed(stated, &sizes);
    if elements.is_empty() || (offset == 0 && strides == packed(&sizes, 1)) {
        return Buffer::from(elements).reinterpreted(offset, sizes, strides);
    }
    let [below, above] = reach(&strides, &sizes);
    ensure!(offset >= below, "the layout of {ty} puts elements before the start of their memory");
    let length = Tensor::sizes(&[offset.saturating_add(above).saturating_add(1)])?;
    let whole = Buffer::from(budget.filled(&elements.element, length, gap)?);
    whole.clone().reinterpreted(offset, sizes.clone(), strides.clone())?.assign(&elements, budget)?;
    // A memory of its own has not been written yet.
    Buffer::from(whole.contents(budget)?).reinterpreted(offset, sizes, strides)
}

/// Refuses a buffer whose elements are not where the layout of `ty` says.
pub fn ensure_laid_out(buffer: &Buffer, ty: &Type) -> Result {
    let is_comparable = ty.rank() == Some(buffer.sizes.len()) && !buffer.sizes.contains(&0);
    let Some(stated) = Strided::of_type(ty).ok().filter(|_| is_comparable) else { return Ok(()) };
    let agrees = |stated: i64, found: i64| stated == DYNAMIC || stated == found;
    let Buffer { offset, sizes, strides, .. } = buffer;
    let has_stride = |axis: usize| sizes[axis] == 1 || agrees(stated.strides[axis], strides[axis]);
    ensure!(
        agrees(stated.offset, *offset) && (0..sizes.len()).all(has_stride),
        "its buffer has the offset {offset} and the strides {strides:?}, which contradict the type {ty}"
    );
    Ok(())
}

fn layout_map(ty: &Type) -> Option<&AffineMap> {
    ty.shaped()?.layout.as_ref().and_then(Attr::as_map)
}

/// The offset takes the first symbol, and the strides the others.
fn with_symbols(mut layout: Strided, symbols: &[i64]) -> Strided {
    let open = std::iter::once(&mut layout.offset).chain(&mut layout.strides).filter(|number| **number == DYNAMIC);
    open.zip(symbols).for_each(|(number, &symbol)| *number = symbol);
    layout
}

fn place(map: &AffineMap, point: &[i64], symbols: &[i64]) -> Result<Vec<i64>> {
    let operands = [point, symbols].concat();
    let operand = |position: usize| operands.get(position).copied();
    map.results.iter().map(|expr| value_of(expr, map.dims, &operand).ok_or_else(|| no_value(expr, &operands))).collect()
}

/// For a map with one result, which is linear in the indices.
fn strides_of_map(map: &AffineMap, symbols: &[i64]) -> Result<Strided> {
    let step_along = |axis| Vec::from_iter((0..map.dims).map(|other| i64::from(Some(other) == axis)));
    let position = |axis| place(map, &step_along(axis), symbols).map(|place| place[0]);
    let offset = position(None)?;
    let stride = |axis| position(Some(axis))?.checked_sub(offset).ok_or_else(|| reason!("a stride overflows"));
    Ok(Strided { strides: (0..map.dims).map(stride).collect::<Result<_>>()?, offset })
}

fn ensure_one_to_one(map: &AffineMap, sizes: &[usize], symbols: &[i64], budget: &mut Budget) -> Result {
    // The caller of a function chooses the symbols of its arguments.
    if symbols.len() < map.symbols {
        return Ok(());
    }
    let _charge = Charge::for_list::<[i64; 4]>(count(sizes).saturating_mul(map.results.len() + 1))?;
    budget.spend(count(sizes) as u64 * STEPS_PER_OP)?;
    let mut places = Vec::new();
    for_each_point(sizes, |point| place(map, point, symbols).map(|place| places.push(place)))?;
    places.order();
    ensure!(
        places.windows(2).all(|pair| pair[0] != pair[1]),
        "its layout gives two elements one place, which the interpreter follows only in a layout of strides"
    );
    Ok(())
}

/// How far the known strides lead below the first element, and how far above.
fn reach(strides: &[i64], sizes: &[usize]) -> [i64; 2] {
    let mut reach = [0i64; 2];
    for (&stride, &size) in strides.iter().zip(sizes).filter(|&(&stride, _)| stride != DYNAMIC) {
        let end = &mut reach[usize::from(stride > 0)];
        *end = end.saturating_add(stride.abs().saturating_mul(size.saturating_sub(1) as i64));
    }
    reach
}

/// An open stride steps over all that the others reach, and an open offset is the least that will do.
fn completed(Strided { mut strides, offset }: Strided, sizes: &[usize]) -> Strided {
    for axis in (0..sizes.len()).rev() {
        if strides[axis] == DYNAMIC {
            strides[axis] = reach(&strides, sizes).into_iter().fold(1, i64::saturating_add);
        }
    }
    let offset = if offset == DYNAMIC { reach(&strides, sizes)[0] } else { offset };
    Strided { strides, offset }
}
