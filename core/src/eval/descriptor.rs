//! A memref as the LLVM dialect has it, and back.
//!
//! A ranked one is two pointers, an offset, and a size and a stride for each axis. An unranked one is the rank, and a
//! pointer to those in memory. A bare one is only the second pointer, and its type says the rest.

use super::allocation::Place;
use super::buffer::{Buffer, packed};
use super::layout::{Layout, fields, is_descriptor};
use super::machine::Machine;
use super::scalar::Scalar;
use super::tensor::Tensor;
use super::value::RuntimeValue;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::llvm;
use crate::dialects::memref::layout::Strided;
use crate::ir::{DYNAMIC, Op, OpView, Type};
use crate::limits;

/// The types of a ranked descriptor's numbers.
fn ranked_types(rank: usize, index: &Type) -> Vec<Type> {
    [Type::I64, Type::I64].into_iter().chain(std::iter::repeat_n(index.clone(), 1 + 2 * rank)).collect()
}

/// The numbers that stand for a buffer of type `ty`, where `lowered` has their types.
pub fn describe(machine: &mut Machine, buffer: &Buffer, ty: &Type, lowered: &[Type], op: Op) -> Result<Vec<Scalar>> {
    let start = machine.address_of(buffer)? as i64;
    let (rank, sizes) = (buffer.sizes.len(), buffer.sizes.iter().map(|&size| size as i64));
    let padding = machine.space.find(start as u64, "describes").map_or(0, |(allocation, _)| allocation.padding.get());
    let numbers =
        [start - padding, start, buffer.offset].into_iter().chain(sizes).chain(buffer.strides.iter().copied());
    let ranked: Vec<_> = numbers.map(Scalar::int).collect();
    Ok(match lowered {
        [pointer] if llvm::is_pointer(pointer) => vec![Scalar::int(start)],
        [index, _] if index.is_int() => {
            let address = spill(machine, &Layout::of_words(&ranked_types(rank, index))?, ranked, op)?;
            vec![Scalar::int(rank as i64), Scalar::of(address)]
        }
        _ if lowered.len() == ranked.len() => ranked,
        _ => refuse!("{ty} is passed as {} numbers, which is no descriptor of it", lowered.len()),
    })
}

/// Puts numbers into memory that lasts for the run.
pub fn spill(machine: &mut Machine, layout: &Layout, numbers: Vec<Scalar>, op: Op) -> Result<u64> {
    let address = machine.space.allocate(layout.size, Place::Heap, op, &mut machine.budget)?;
    layout.store(&machine.space, address, numbers, &mut machine.budget).map(|()| address)
}

/// The buffer that these numbers, of the types `lowered`, stand for. Where `ty` is no shaped type, the elements are
/// taken as they are stored.
pub fn buffer(machine: &mut Machine, numbers: &[Scalar], lowered: &[Type], ty: &Type) -> Result<Buffer> {
    let numbers = numbers.iter().map(|it| it.defined(machine.module)).collect::<Result<Vec<_>>>()?;
    match (&*numbers, lowered) {
        (&[pointer], _) => {
            let (sizes, Strided { strides, offset }) = (Tensor::shape_of(ty)?, Strided::of_type(ty)?);
            let strides = if strides.contains(&DYNAMIC) { packed(&sizes, 1) } else { strides };
            view(machine, pointer as u64, ty, if offset == DYNAMIC { 0 } else { offset }, sizes, strides)
        }
        (&[rank, pointer], [index, _]) => {
            ensure!((0..=limits::RANK as i64).contains(&rank), "its descriptor has the rank {rank}");
            let types = ranked_types(rank as usize, index);
            let ranked = Layout::of_words(&types)?.load(&machine.space, pointer as u64)?;
            buffer(machine, &ranked, &types, ty)
        }
        ([_, pointer, offset, axes @ ..], _) if axes.len() % 2 == 0 => {
            let (sizes, strides) = axes.split_at(axes.len() / 2);
            view(machine, *pointer as u64, ty, *offset, Tensor::sizes(sizes)?, strides.to_vec())
        }
        _ => refuse!("{} numbers are no descriptor of a memref", numbers.len()),
    }
}

/// The buffer whose unranked descriptor is in memory at `address`, as the runner's functions are given it.
pub fn unranked_at(machine: &mut Machine, address: u64, ty: &Type) -> Result<Buffer> {
    let types = [Type::I64, Type::I64];
    let numbers = Layout::of_words(&types)?.load(&machine.space, address)?;
    buffer(machine, &numbers, &types, ty)
}

/// Where the elements of that buffer are counted from.
pub fn elements_of_unranked_at(machine: &Machine, address: u64) -> Result<u64> {
    let second =
        |address| Layout::of_words(&[Type::I64, Type::I64])?.load(&machine.space, address)?[1].defined(machine.module);
    Ok(second(second(address)? as u64)? as u64)
}

fn view(
    machine: &mut Machine,
    pointer: u64,
    ty: &Type,
    offset: i64,
    sizes: Vec<usize>,
    strides: Vec<i64>,
) -> Result<Buffer> {
    let (allocation, bytes) = machine.space.find(pointer, "makes a memref of")?;
    if allocation.buffer.read().is_err() {
        return allocation.buffer.clone().reinterpreted(offset, sizes, strides);
    }
    let element = ty.shaped().map(|it| it.element.clone()).or_else(|| allocation.element());
    let element =
        element.ok_or_else(|| reason!("nothing has been written to its memref, so that has no element type"))?;
    let size = allocation.retype(&element, &mut machine.budget)? as i64;
    ensure!(bytes % size == 0, "its memref starts at byte {bytes}, within an element");
    if sizes.is_empty() && offset == 0 && allocation.bytes == 0 {
        return Ok(allocation.buffer.clone());
    }
    allocation.buffer.clone().reinterpreted(offset.saturating_add(bytes / size), sizes, strides)
}

/// A cast between a memref and the values that stand for it in the LLVM dialect.
pub fn cast(machine: &mut Machine, op: OpView, given: &[RuntimeValue]) -> Result<Vec<RuntimeValue>> {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    let lowered = Layout::leaf_types(op.operand_types().chain(op.result_types()).filter(|ty| !ty.is_memref()))?;
    let is_lowered = |ty: &Type| is_descriptor(ty) || fields(ty).is_empty() && ty.shaped().is_none();
    match given {
        [RuntimeValue::Buffer(buffer)] if op.result_types().all(is_lowered) => {
            let mut numbers = describe(machine, buffer, from, &lowered, op.id)?.into_iter();
            op.result_types().map(|ty| RuntimeValue::of_leaves(&mut numbers, ty)).collect()
        }
        _ if op.results().len() == 1 && to.is_memref() && op.operand_types().all(is_lowered) => {
            let numbers: Vec<_> = given.iter().flat_map(RuntimeValue::leaves).collect();
            Ok(vec![RuntimeValue::Buffer(Box::new(buffer(machine, &numbers, &lowered, to)?))])
        }
        _ => refuse!("a cast from {from} to {to} has no meaning of its own"),
    }
}
