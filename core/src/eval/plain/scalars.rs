//! The ops on single elements: arithmetic, `affine.apply`, the arithmetic on pointers, and loads and stores. Each passes poison on,
//! except as an index, where it is an error.

use crate::diagnostic::{Result, ensure, refuse};
use crate::eval::address_space::advanced;
use crate::eval::affine::{no_value, value_of};
use crate::eval::budget::Budget;
use crate::eval::buffer::Buffer;
use crate::eval::elements::element_of;
use crate::eval::errors::unknown_op;
use crate::eval::frame::Frame;
use crate::eval::layout::Displacement;
use crate::eval::machine::Machine;
use crate::eval::plan::ScalarAction;
use crate::eval::scalar::{Cause, Scalar};
use crate::eval::scalar_ops::{Kind, Operation, three};
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::{AffineMap, Module, Value};
use smallvec::SmallVec;
use std::rc::Rc;

#[inline]
pub fn run_scalar(machine: &mut Machine, action: &ScalarAction, operands: &[(Value, bool)]) -> Result {
    let Machine { frame, budget, module, space, .. } = machine;
    let (result, scalar) = match *action {
        ScalarAction::Constant(bits, result) => (result, Scalar::of(bits)),
        ScalarAction::Compute(ref operation, [a, b, c], result) => {
            (result, operation.apply([frame.scalar(a), frame.scalar(b), frame.scalar(c)])?)
        }
        ScalarAction::Apply(map, result) => (result, apply(map, operands, frame)?),
        ScalarAction::Load(map, result) => {
            let (buffer, indices) = addressed(map, operands, frame, module)?;
            (result, buffer.load(&indices)?)
        }
        ScalarAction::Extract(leaf, result) => match frame.shaped(operands[0].0) {
            Some(RuntimeValue::Tensor(leaves)) if leaf < leaves.len() => (result, leaves.get(leaf)),
            _ => refuse!("it is given no struct or array"),
        },
        ScalarAction::Advance(ref by, result) => (result, advance(frame.scalar(operands[0].0), by, frame)),
        ScalarAction::Read(ty, word, result) => {
            (result, space.load(frame.scalar(operands[0].0).defined(module)? as u64, ty, word)?)
        }
        ScalarAction::Write(ty, word) => {
            let address = frame.scalar(operands[1].0).defined(module)? as u64;
            return space.store(address, ty, word, frame.scalar(operands[0].0).clone(), budget);
        }
        ScalarAction::Store(map) => {
            let (buffer, indices) = addressed(map, &operands[1..], frame, module)?;
            return buffer.store(&indices, frame.scalar(operands[0].0), budget);
        }
    };
    frame.set_scalar(result, scalar);
    Ok(())
}

#[inline]
fn advance(pointer: &Scalar, by: &Displacement, frame: &Frame) -> Scalar {
    let (mut bytes, mut poison) = (by.constant, pointer.poison.as_ref());
    for &(index, size) in &by.indices {
        let index = frame.scalar(index);
        bytes = bytes.saturating_add(size.saturating_mul(index.bits as i64));
        poison = poison.or(index.poison.as_ref());
    }
    let backwards = || {
        let op = by.only_forwards.filter(|_| bytes < 0)?;
        let first_index = by.indices.first().map_or(0, |&(index, _)| frame.scalar(index).bits);
        Some(Rc::new(Cause { op, operands: Some([pointer.bits, first_index, 0]) }))
    };
    Scalar { bits: advanced(pointer.bits, bytes), poison: poison.cloned().or_else(backwards) }
}

/// A memref, and the indices that follow it, or that the map makes of what follows it.
#[inline(always)]
fn addressed<'f>(
    map: Option<&AffineMap>,
    operands: &[(Value, bool)],
    frame: &'f Frame,
    module: &Module,
) -> Result<(&'f Buffer, SmallVec<[i64; 6]>)> {
    let Some(RuntimeValue::Buffer(buffer)) = frame.shaped(operands[0].0) else { refuse!("it is given no buffer") };
    let mut indices = SmallVec::new();
    for &(index, _) in &operands[1..] {
        indices.push(frame.scalar(index).defined(module)?);
    }
    let Some(map) = map else { return Ok((buffer, indices)) };
    let index = |expr| value_of(expr, map.dims, &|at| indices.get(at).copied()).ok_or_else(|| no_value(expr, &indices));
    Ok((buffer, map.results.iter().map(index).collect::<Result<_>>()?))
}

fn apply(map: &AffineMap, operands: &[(Value, bool)], frame: &Frame) -> Result<Scalar> {
    let scalars = operands.iter().map(|&(operand, _)| frame.scalar(operand));
    if let Some(poison) = scalars.clone().find(|scalar| scalar.poison.is_some()) {
        return Ok(poison.clone());
    }
    let value =
        value_of(&map.results[0], map.dims, &|position| Some(frame.scalar(operands.get(position)?.0).bits as i64));
    value
        .map(Scalar::int)
        .ok_or_else(|| no_value(&map.results[0], &scalars.map(|it| it.bits as i64).collect::<Vec<_>>()))
}

/// One result of a scalar op: on scalars, or on each element of tensors or vectors.
pub fn elementwise(
    budget: &mut Budget,
    operation: &Operation,
    operands: &Operands,
    result: usize,
) -> Result<RuntimeValue> {
    let (op, ty) = (operands.op, operands.op.result(result).ty());
    let [a, b, c] = three(&operands.values).ok_or_else(unknown_op)?;
    let is_scalar = |content: &RuntimeValue| matches!(content, RuntimeValue::Scalar(_));
    if [a, b, c].into_iter().all(is_scalar) && ty.shaped().is_none() {
        return operation.apply([a.scalar()?, b.scalar()?, c.scalar()?]).map(RuntimeValue::Scalar);
    }
    // These two give a whole operand, so a memref stays the same buffer.
    if operation.kind == Kind::Select && is_scalar(a) {
        return Ok(if operands.number(0)? != 0 { b } else { c }.clone());
    }
    if matches!(a, RuntimeValue::Buffer(_)) && ty.is_memref() && ty.element() == op.operand(0).element() {
        return Ok(a.clone());
    }
    let shape = [a, b, c].into_iter().find(|content| !is_scalar(content)).unwrap_or(a).shape();
    let mut sources = Vec::new();
    for (content, value) in operands.values.iter().zip(op.operands()) {
        let sizes = content.shape();
        ensure!(is_scalar(content) || sizes == shape, "its operands have different sizes: {shape:?} and {sizes:?}");
        sources.push((content.clone().into_buffer(value.ty()).contents(budget)?, usize::from(!is_scalar(content))));
    }
    let sources = three(&sources).ok_or_else(unknown_op)?;
    let mut tensor = budget.filled(element_of(ty), shape.to_vec(), &Scalar::default())?;
    for index in 0..tensor.len() {
        budget.spend(1)?;
        tensor.set(index, &operation.apply(sources.map(|(source, stride)| source.get(index * stride)).each_ref())?);
    }
    Ok(RuntimeValue::of(tensor, ty))
}
