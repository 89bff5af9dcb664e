//! The ops that make, measure, slice and reshape tensors and memrefs. The two dialects differ mostly in whether the
//! result is a view or its contents.

use super::buffer::{Buffer, count, for_each_point, packed};
use super::held::{Held, Operands};
use super::word::Word;
use super::{Machine, Tensor};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::shaped::{reassociation, shape_of, window};
use crate::ir::{OpView, ValueView};

/// Gives the op's result, if it has one.
pub fn execute<'m>(machine: &mut Machine<'m>, mut given: Operands<'m>) -> Result<Option<Held>> {
    let op = given.op;
    let view = match op.name().split_once('.').map_or("", |(_, name)| name) {
        "cast" => return Ok(Some(given.take(0))),
        "rank" => return Ok(Some(Held::int(given.get(0)?.shape().len() as i64))),
        "dim" => return size_of_axis(given.get(0)?.shape(), given.number(1)?).map(Some),
        "extract" | "load" => return Ok(Some(Held::Scalar(given.buffer(0).load(&given.numbers("indices")?)?))),
        "dealloc" => {
            let buffer = given.buffer(0);
            machine.settle(&buffer);
            return buffer.free().map(|()| None);
        }
        "alloc" => {
            let buffer = created(machine, &given, "dynamicSizes", &Word::default())?;
            buffer.allocated_by().set(Some(op.id));
            *machine.allocations.entry(op.id).or_default() += 1;
            buffer
        }
        "empty" => created(machine, &given, "dynamicSizes", &Word::default())?,
        "splat" => created(machine, &given, "dynamicSizes", given.get(0)?.word()?)?,
        "from_elements" => from_elements(machine, &given)?,
        "generate" => {
            let tensor = created(machine, &given, "dynamicExtents", &Word::default())?;
            generate(machine, op, &tensor, |_| true).map(|()| tensor)?
        }
        "insert" | "store" => {
            let target = given.buffer(1);
            target.store(&given.numbers("indices")?, given.get(0)?.word()?, machine).map(|()| target)?
        }
        "copy" => {
            let (source, target) = (given.buffer(0).contents(machine)?, given.buffer(1));
            target.assign(&source, machine).map(|()| target)?
        }
        "extract_slice" | "subview" => part(given.buffer(0), &given, op.result(0))?,
        "insert_slice" => {
            let (source, whole) = (given.buffer(0).contents(machine)?, given.buffer(1));
            part(whole.clone(), &given, op.operand(0))?.assign(&source, machine).map(|()| whole)?
        }
        "concat" => concat(machine, given)?,
        "pad" => pad(machine, given)?,
        "collapse_shape" => collapse(given.buffer(0), op)?,
        "expand_shape" => expand(given.buffer(0), &given)?,
        "reshape" => reshape(machine, given)?,
        "to_tensor" | "to_buffer" => given.buffer(0),
        _ => return Err(super::machine::unknown_op()),
    };
    Ok(match op.result_types().next() {
        Some(ty) if ty.is_memref() => Some(Held::Buffer(Box::new(view))),
        Some(_) => Some(Held::Tensor(view.contents(machine)?)),
        None => None,
    })
}

fn size_of_axis(shape: &[usize], axis: i64) -> Result<Held> {
    let size = usize::try_from(axis).ok().and_then(|axis| shape.get(axis));
    size.map(|&size| Held::int(size as i64)).ok_or_else(|| reason!("the sizes {shape:?} have no axis {axis}"))
}

/// The op's result with `word` everywhere, where `slot` has its dynamic sizes.
fn created(machine: &mut Machine, given: &Operands, slot: &str, word: &Word) -> Result<Buffer> {
    let result = given.op.result(0);
    let sizes = Tensor::sizes(&given.mixed(shape_of(result), slot)?)?;
    Ok(machine.filled(result.element(), sizes, word)?.into())
}

fn from_elements(machine: &mut Machine, given: &Operands) -> Result<Buffer> {
    let result = given.op.result(0);
    let mut tensor = machine.filled(result.element(), Tensor::shape_of(result.ty())?, &Word::default())?;
    for (position, element) in given.values.iter().enumerate() {
        tensor.set(position, element.word()?);
    }
    Ok(tensor.into())
}

/// Fills the wanted positions with what the op's body yields for them.
fn generate<'m>(machine: &mut Machine<'m>, op: OpView<'m>, target: &Buffer, wanted: impl Fn(&[i64]) -> bool) -> Result {
    for_each_point(&target.sizes, |point| match wanted(point) {
        true => target.store(point, &yielded(machine, op, point)?, machine),
        false => Ok(()),
    })
}

fn yielded<'m>(machine: &mut Machine<'m>, op: OpView<'m>, point: &[i64]) -> Result<Word> {
    machine.enter(op.regions()[0], point.iter().copied().map(Held::int).collect())?.get(0)?.word().cloned()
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

/// Copies `source` into `whole`, from these offsets on.
fn paste(machine: &mut Machine, source: &Tensor, whole: &Buffer, offsets: &[i64]) -> Result {
    whole.clone().window(offsets, source.shape.clone(), &vec![1; offsets.len()])?.assign(source, machine)
}

fn concat(machine: &mut Machine, mut given: Operands) -> Result<Buffer> {
    let (axis, mut sizes) = (given.op.int("dim")? as usize, given.get(0)?.shape().to_vec());
    let inputs = (0..given.values.len()).map(|index| given.buffer(index).contents(machine));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    for Tensor { shape, .. } in &inputs {
        let agrees = (0..sizes.len()).all(|other| other == axis || shape[other] == sizes[other]);
        ensure!(agrees, "it joins the sizes {sizes:?} and {shape:?}, which may differ only in axis {axis}");
    }
    sizes[axis] = inputs.iter().fold(0, |sum, input| input.shape[axis].saturating_add(sum));
    let mut offsets = vec![0; sizes.len()];
    let whole = machine.filled(given.op.result(0).element(), sizes, &Word::default())?.into();
    for input in &inputs {
        paste(machine, input, &whole, &offsets)?;
        offsets[axis] += input.shape[axis] as i64;
    }
    Ok(whole)
}

fn pad<'m>(machine: &mut Machine<'m>, mut given: Operands<'m>) -> Result<Buffer> {
    let (op, source) = (given.op, given.buffer(0).contents(machine)?);
    let (low, high) = (given.mixed(op.ints("static_low")?, "low")?, given.mixed(op.ints("static_high")?, "high")?);
    ensure!(low.iter().chain(&high).all(|&amount| amount >= 0), "its padding {low:?} and {high:?} is partly negative");
    let padded = |((low, high), &size): ((&i64, &i64), &usize)| low.saturating_add(*high).saturating_add(size as i64);
    let sizes = Tensor::sizes(&low.iter().zip(&high).zip(&source.shape).map(padded).collect::<Vec<_>>())?;
    let body = op.body(0)?;
    let is_uniform = count(&sizes) > source.len()
        && op.children().all(OpView::is_pure)
        && op.module.arguments(body).iter().all(|&index| !op.module.value(index).is_used());
    let padding = if is_uniform { yielded(machine, op, &low)? } else { Word::default() };
    let whole = machine.filled(&source.element, sizes, &padding)?.into();
    if !is_uniform {
        let is_outside = |axis: usize, index: i64| !(0..source.shape[axis] as i64).contains(&(index - low[axis]));
        generate(machine, op, &whole, |point| point.iter().enumerate().any(|(axis, &index)| is_outside(axis, index)))?;
    }
    paste(machine, &source, &whole, &low).map(|()| whole)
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
    let sizes = Tensor::sizes(given.take(1).into_defined(given.op.operand(1).ty(), machine)?.ints())?;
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
