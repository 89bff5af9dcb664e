//! The ops that make, measure, slice and reshape tensors and memrefs. The two dialects differ mostly in whether the
//! result is a view or its contents.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref::layout::has_default_layout;
use crate::dialects::shaped::{reassociation, shape_of, window};
use crate::dialects::{bufferization, memref, tensor};
use crate::eval::buffer::{Buffer, count, for_each_point, packed};
use crate::eval::errors::unknown_op;
use crate::eval::machine::Machine;
use crate::eval::placement::{ensure_laid_out, laid_out};
use crate::eval::scalar::Scalar;
use crate::eval::site::Site;
use crate::eval::tensor::Tensor;
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::{OpView, ValueView};

/// Gives the op's result, if it has one.
pub fn execute<'m>(machine: &mut Machine<'m>, mut given: Operands<'m>) -> Result<Option<RuntimeValue>> {
    let op = given.op;
    let view = match op.opcode() {
        tensor::CAST => return Ok(Some(given.take(0))),
        memref::CAST => {
            let buffer = given.buffer(0);
            ensure_laid_out(&buffer, op.result(0).ty()).map(|()| buffer)?
        }
        tensor::RANK | memref::RANK => return Ok(Some(RuntimeValue::int(given.get(0)?.shape().len() as i64))),
        tensor::DIM | memref::DIM => return size_of_axis(given.get(0)?.shape(), given.number(1)?).map(Some),
        tensor::EXTRACT => return Ok(Some(RuntimeValue::Scalar(given.buffer(0).load(&given.numbers("indices")?)?))),
        memref::DEALLOC => return deallocate(machine, given.buffer(0)).map(|()| None),
        memref::ALLOC => {
            let buffer = created(machine, &given, "dynamicSizes", &Scalar::unwritten(op.id))?;
            allocated(machine, op, buffer)
        }
        memref::EXTRACT_ALIGNED_POINTER_AS_INDEX => {
            return Ok(Some(RuntimeValue::int(machine.address_of(&given.buffer(0))? as i64)));
        }
        tensor::EMPTY | memref::ALLOCA => created(machine, &given, "dynamicSizes", &Scalar::unwritten(op.id))?,
        bufferization::ALLOC_TENSOR if op.slot("copy").len() > 0 => return Ok(Some(given.take(0))),
        bufferization::ALLOC_TENSOR => created(machine, &given, "dynamic_sizes", &Scalar::unwritten(op.id))?,
        tensor::SPLAT => created(machine, &given, "dynamicSizes", given.get(0)?.scalar()?)?,
        tensor::FROM_ELEMENTS => from_elements(machine, &given)?,
        tensor::GENERATE => {
            let tensor = created(machine, &given, "dynamicExtents", &Scalar::default())?;
            generate(machine, op, &tensor, |_| true).map(|()| tensor)?
        }
        tensor::INSERT => {
            let target = given.buffer(1);
            target.store(&given.numbers("indices")?, given.get(0)?.scalar()?, &mut machine.budget).map(|()| target)?
        }
        memref::COPY | bufferization::MATERIALIZE_IN_DESTINATION => {
            let (source, target) = (given.buffer(0).contents(&mut machine.budget)?, given.buffer(1));
            target.assign(&source, &mut machine.budget).map(|()| target)?
        }
        tensor::EXTRACT_SLICE | memref::SUBVIEW => part(given.buffer(0), &given, op.result(0))?,
        tensor::INSERT_SLICE => {
            let (source, whole) = (given.buffer(0).contents(&mut machine.budget)?, given.buffer(1));
            part(whole.clone(), &given, op.operand(0))?.assign(&source, &mut machine.budget).map(|()| whole)?
        }
        tensor::CONCAT => concat(machine, given)?,
        tensor::PAD => pad(machine, given)?,
        tensor::COLLAPSE_SHAPE | memref::COLLAPSE_SHAPE => collapse(given.buffer(0), op)?,
        tensor::EXPAND_SHAPE | memref::EXPAND_SHAPE => expand(given.buffer(0), &given)?,
        tensor::RESHAPE | memref::RESHAPE => reshape(machine, given)?,
        bufferization::TO_TENSOR => given.buffer(0),
        bufferization::TO_BUFFER => copied(machine, &mut given)?,
        _ => return Err(unknown_op()),
    };
    Ok(match op.result_types().next() {
        Some(ty) if ty.is_memref() => Some(RuntimeValue::Buffer(Box::new(view))),
        Some(_) => Some(RuntimeValue::Tensor(view.contents(&mut machine.budget)?)),
        None => None,
    })
}

/// Counts new memory as the op's until it is freed.
pub fn allocated(machine: &mut Machine, op: OpView, buffer: Buffer) -> Buffer {
    buffer.allocated_by().set(Some(op.id));
    *machine.allocations.entry(op.id).or_default() += 1;
    buffer
}

/// An allocation that is freed is shown now, since nothing of it is left after its last use.
pub fn deallocate(machine: &mut Machine, buffer: Buffer) -> Result {
    let is_global = |content: &RuntimeValue| matches!(content, RuntimeValue::Buffer(global) if global.aliases(&buffer));
    ensure!(
        buffer.allocated_by().get().is_some() || !machine.globals.values().any(is_global),
        "its buffer is a global, which was never allocated"
    );
    let allocated = buffer.allocated_by().get().map(|op| machine.module.op(op).result(0));
    if let Some(allocated) = allocated.filter(|it| it.ty().is_memref() && has_default_layout(it.ty())) {
        // The operand may be a view with other sizes.
        let whole = buffer.read()?.clone();
        machine.show(Site::Value(allocated.id), &RuntimeValue::Tensor(whole));
    }
    machine.settle(&buffer);
    buffer.free()
}

fn size_of_axis(shape: &[usize], axis: i64) -> Result<RuntimeValue> {
    let size = usize::try_from(axis).ok().and_then(|axis| shape.get(axis));
    size.map(|&size| RuntimeValue::int(size as i64)).ok_or_else(|| reason!("the sizes {shape:?} have no axis {axis}"))
}

/// The op's result with `scalar` everywhere, where `slot` has its dynamic sizes.
fn created(machine: &mut Machine, given: &Operands, slot: &str, scalar: &Scalar) -> Result<Buffer> {
    let result = given.op.result(0);
    let sizes = Tensor::sizes(&given.mixed(shape_of(result), slot)?)?;
    let elements = machine.budget.filled(result.element(), sizes, scalar)?;
    let symbols = if result.ty().is_memref() { given.numbers("symbolOperands")? } else { Vec::new() };
    laid_out(elements, result.ty(), &symbols, scalar, &mut machine.budget)
}

/// The elements of the op's first operand, in new memory with the layout of its result.
pub fn copied(machine: &mut Machine, given: &mut Operands) -> Result<Buffer> {
    let (op, elements) = (given.op, given.buffer(0).contents(&mut machine.budget)?);
    laid_out(elements, op.result(0).ty(), &[], &Scalar::unwritten(op.id), &mut machine.budget)
}

fn from_elements(machine: &mut Machine, given: &Operands) -> Result<Buffer> {
    let result = given.op.result(0);
    let mut tensor = machine.budget.filled(result.element(), Tensor::shape_of(result.ty())?, &Scalar::default())?;
    for (position, element) in given.values.iter().enumerate() {
        tensor.set(position, element.scalar()?);
    }
    Ok(tensor.into())
}

/// Fills the wanted positions with what the op's body yields for them.
fn generate<'m>(machine: &mut Machine<'m>, op: OpView<'m>, target: &Buffer, wanted: impl Fn(&[i64]) -> bool) -> Result {
    for_each_point(&target.sizes, |point| match wanted(point) {
        true => target.store(point, &yielded(machine, op, point)?, &mut machine.budget),
        false => Ok(()),
    })
}

fn yielded<'m>(machine: &mut Machine<'m>, op: OpView<'m>, point: &[i64]) -> Result<Scalar> {
    machine.enter(op.regions()[0], point.iter().copied().map(RuntimeValue::int).collect())?.get(0)?.scalar().cloned()
}

/// The op's window of `whole`, without the axes of size 1 that the type of `part` leaves out.
fn part(whole: Buffer, given: &Operands, part: ValueView) -> Result<Buffer> {
    let [offsets, sizes, steps] = window::LISTS.map(|(slot, array)| given.mixed(given.op.ints(array)?, slot));
    let view = whole.window(&offsets?, Tensor::sizes(&sizes?)?, &steps?)?;
    let ([_, stated, _], shape) = (window::numbers(given.op), shape_of(part));
    let kept = window::kept_axes(stated, shape.len(), |axis, kept| stated[axis] == shape[kept]).unwrap_or_default();
    let (sizes, strides) = kept.into_iter().map(|axis| (view.sizes[axis], view.strides[axis])).unzip();
    Ok(view.with_axes(sizes, Some(strides)))
}

fn concat(machine: &mut Machine, mut given: Operands) -> Result<Buffer> {
    let (axis, mut sizes) = (given.op.int("dim")? as usize, given.get(0)?.shape().to_vec());
    let inputs = (0..given.values.len()).map(|index| given.buffer(index).contents(&mut machine.budget));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    for Tensor { shape, .. } in &inputs {
        let agrees = (0..sizes.len()).all(|other| other == axis || shape[other] == sizes[other]);
        ensure!(agrees, "it joins the sizes {sizes:?} and {shape:?}, which may differ only in axis {axis}");
    }
    sizes[axis] = inputs.iter().fold(0, |sum, input| input.shape[axis].saturating_add(sum));
    let mut offsets = vec![0; sizes.len()];
    let whole: Buffer = machine.budget.filled(given.op.result(0).element(), sizes, &Scalar::default())?.into();
    for input in &inputs {
        whole.paste(input, &offsets, &mut machine.budget)?;
        offsets[axis] += input.shape[axis] as i64;
    }
    Ok(whole)
}

fn pad<'m>(machine: &mut Machine<'m>, mut given: Operands<'m>) -> Result<Buffer> {
    let (op, source) = (given.op, given.buffer(0).contents(&mut machine.budget)?);
    let (low, high) = (given.mixed(op.ints("static_low")?, "low")?, given.mixed(op.ints("static_high")?, "high")?);
    ensure!(low.iter().chain(&high).all(|&amount| amount >= 0), "its padding {low:?} and {high:?} is partly negative");
    let padded = |((low, high), &size): ((&i64, &i64), &usize)| low.saturating_add(*high).saturating_add(size as i64);
    let sizes = Tensor::sizes(&low.iter().zip(&high).zip(&source.shape).map(padded).collect::<Vec<_>>())?;
    let body = op.body(0)?;
    let is_uniform = count(&sizes) > source.len()
        && op.children().all(OpView::is_pure)
        && op.module.arguments(body).iter().all(|&index| !op.module.value(index).is_used());
    let padding = if is_uniform { yielded(machine, op, &low)? } else { Scalar::default() };
    let whole: Buffer = machine.budget.filled(&source.element, sizes, &padding)?.into();
    if !is_uniform {
        let is_outside = |axis: usize, index: i64| !(0..source.shape[axis] as i64).contains(&(index - low[axis]));
        generate(machine, op, &whole, |point| point.iter().enumerate().any(|(axis, &index)| is_outside(axis, index)))?;
    }
    whole.paste(&source, &low, &mut machine.budget).map(|()| whole)
}

fn collapse(source: Buffer, op: OpView) -> Result<Buffer> {
    let merged = |group: std::ops::Range<usize>| {
        let stride = source.merged_stride(group.clone()).ok_or_else(|| gaps(&source))?;
        Ok((count(&source.sizes[group]), stride))
    };
    let (sizes, strides): (Vec<_>, _) = reassociation::groups(op).into_iter().map(merged).collect::<Result<_>>()?;
    ensure_same_count(&source.sizes, &sizes)?;
    Ok(source.with_axes(sizes, Some(strides)))
}

fn expand(source: Buffer, given: &Operands) -> Result<Buffer> {
    let sizes = Tensor::sizes(&given.mixed(given.op.ints("static_output_shape")?, "output_shape")?)?;
    let mut strides = vec![1; sizes.len()];
    for (group, (&size, &stride)) in
        reassociation::groups(given.op).into_iter().zip(source.sizes.iter().zip(&source.strides))
    {
        ensure_same_count(&[size], &sizes[group.clone()])?;
        strides[group.clone()].copy_from_slice(&packed(&sizes[group], stride));
    }
    ensure_same_count(&source.sizes, &sizes)?;
    Ok(source.with_axes(sizes, Some(strides)))
}

fn reshape(machine: &mut Machine, mut given: Operands) -> Result<Buffer> {
    let source = given.buffer(0);
    let sizes = given.take(1).into_defined(given.op.operand(1).ty(), machine.module, &mut machine.budget)?;
    let sizes = Tensor::sizes(&(0..sizes.len()).map(|axis| sizes.int_at(axis)).collect::<Vec<_>>())?;
    ensure_same_count(&source.sizes, &sizes)?;
    let strides = packed(&sizes, source.merged_stride(0..source.sizes.len()).ok_or_else(|| gaps(&source))?);
    Ok(source.with_axes(sizes, Some(strides)))
}

fn ensure_same_count(from: &[usize], to: &[usize]) -> Result {
    ensure!(count(from) == count(to), "the sizes {from:?} and {to:?} hold different numbers of elements");
    Ok(())
}

fn gaps(source: &Buffer) -> crate::diagnostic::Reason {
    reason!("the sizes {:?} with strides {:?} leave gaps, so the axes cannot merge", source.sizes, source.strides)
}
