//! The LLVM dialect's ops on aggregates, the stack and globals. Its arithmetic is that of the ops that it was made from.

use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::{find_symbol, llvm};
use crate::eval::allocation::Place;
use crate::eval::buffer::Buffer;
use crate::eval::constants::constant;
use crate::eval::elements::{Wrap, element_of};
use crate::eval::errors::unknown_op;
use crate::eval::layout::{Layout, array_shape, chosen_leaves, is_aggregate, leaf_count, measure};
use crate::eval::machine::Machine;
use crate::eval::scalar::Scalar;
use crate::eval::tensor::Tensor;
use crate::eval::value::{Operands, RuntimeValue};
use crate::eval::word::Word;
use crate::ir::{Attr, OpView, Type};

/// Gives the op's result, if it has one.
pub fn execute<'m>(machine: &mut Machine<'m>, mut given: Operands<'m>) -> Result<Option<RuntimeValue>> {
    let (op, ty) = (given.op, given.op.result(0).ty());
    let pointer = |address| RuntimeValue::Scalar(Scalar::of(address));
    Ok(Some(match op.opcode() {
        llvm::ZERO => throughout(machine, ty, &Scalar::default())?,
        llvm::UNDEF | llvm::POISON => throughout(machine, ty, &Scalar::unwritten(op.id))?,
        llvm::CONSTANT => {
            let (tensor, word) = (elements(machine, op, op.read("value", Some)?, ty)?, Word::of(array_shape(ty).1)?);
            let stored = Word::of(&tensor.element)?;
            RuntimeValue::of_leaves(&mut (0..tensor.len()).map(|index| stored.recast(tensor.get(index), word)), ty)?
        }
        llvm::ADDRESSOF => pointer(address_of_global(machine, op)?),
        llvm::EXTRACTVALUE => {
            let chosen = chosen_leaves(op)?;
            machine.budget.spend(chosen.len() as u64)?;
            RuntimeValue::of_leaves(&mut given.get(0)?.leaves().skip(chosen.start), ty)?
        }
        llvm::INSERTVALUE => {
            let RuntimeValue::Tensor(mut whole) = given.take(0) else { refuse!("it is given no struct or array") };
            machine.budget.spend(whole.len() as u64)?;
            chosen_leaves(op)?.zip(given.get(1)?.leaves()).for_each(|(index, leaf)| whole.set(index, &leaf));
            RuntimeValue::Tensor(whole)
        }
        llvm::EXTRACTELEMENT => RuntimeValue::Scalar(given.buffer(0).load(&[given.number(1)?])?),
        llvm::INSERTELEMENT => {
            let vector = given.buffer(0);
            vector.store(&[given.number(2)?], given.get(1)?.scalar()?, &mut machine.budget)?;
            RuntimeValue::Tensor(vector.contents(&mut machine.budget)?)
        }
        llvm::INTR_UADD_WITH_OVERFLOW => sum_and_carry(&given)?,
        llvm::ALLOCA => {
            let (count, (size, _)) = (given.number(0)?, measure(op.read("elem_type", Attr::as_type)?)?);
            ensure!(count >= 0, "the size {count} is negative");
            let bytes = size.saturating_mul(count as u64);
            pointer(machine.space.allocate(bytes, Place::Stack, op.id, &mut machine.budget)?)
        }
        llvm::LOAD => {
            machine.budget.spend(leaf_count(ty) as u64)?;
            let leaves = Layout::of(ty)?.load(&machine.space, given.number(0)? as u64)?;
            RuntimeValue::of_leaves(&mut leaves.into_iter(), ty)?
        }
        llvm::INTR_STACKSAVE => pointer(machine.space.stack_height() as u64),
        _ => return change_memory(machine, &given).map(|()| None),
    }))
}

fn change_memory(machine: &mut Machine, given: &Operands) -> Result {
    let (Machine { space, budget, .. }, number) = (machine, |index| given.number(index).map(i64::cast_unsigned));
    match given.op.opcode() {
        llvm::STORE => {
            let (layout, leaves) = (Layout::of(given.op.operand(0).ty())?, Vec::from_iter(given.get(0)?.leaves()));
            budget.spend(leaves.len() as u64)?;
            layout.store(space, number(1)?, leaves, budget)
        }
        llvm::INTR_MEMCPY => space.copy(number(0)?, number(1)?, number(2)?, budget),
        llvm::INTR_STACKRESTORE => number(0).map(|height| space.unwind_to(height as usize)),
        _ => Err(unknown_op()),
    }
}

/// A value of that type with `scalar` in every place.
pub fn throughout(machine: &mut Machine, ty: &Type, scalar: &Scalar) -> Result<RuntimeValue> {
    match is_aggregate(ty) {
        true => machine.budget.filled(&Type::I64, vec![leaf_count(ty)], scalar).map(RuntimeValue::Tensor),
        false => Ok(RuntimeValue::of(machine.budget.filled(element_of(ty), Tensor::shape_of(ty)?, scalar)?, ty)),
    }
}

fn sum_and_carry(given: &Operands) -> Result<RuntimeValue> {
    let (a, b, wrap) = (given.get(0)?.scalar()?, given.get(1)?.scalar()?, Wrap::to(given.op.operand(0).ty()));
    let sum = u128::from(a.bits & wrap.mask()) + u128::from(b.bits & wrap.mask());
    let leaf = |bits| Scalar { bits, poison: a.poison.clone().or(b.poison.clone()) };
    let leaves = [wrap.of(sum as u64), (sum > wrap.mask().into()).into()];
    RuntimeValue::of_leaves(&mut leaves.into_iter().map(leaf), given.op.result(0).ty())
}

/// The attribute as nested arrays of type `ty` hold it. A float keeps its own type, even if LLVM has only its bits.
fn elements(machine: &mut Machine, op: OpView, attr: &Attr, ty: &Type) -> Result<Tensor> {
    let (sizes, held) = array_shape(ty);
    ensure!(held.shaped().is_none(), "the interpreter keeps no {held} within an array, a struct or memory");
    if let Attr::String(bytes, _) = attr {
        machine.budget.reserve(&Type::I8, &[bytes.len()])?;
        return Ok(Tensor::from_bits(Type::I8, vec![bytes.len()], bytes.len(), |index| bytes[index].into()));
    }
    let written = attr.ty().map(|it| it.element().clone()).filter(|it| it.width() == held.width() || it.is_float());
    constant(&mut machine.budget, op, attr, &Type::tensor(&sizes, written.as_ref().unwrap_or(held)))
}

/// What a global holds before the program writes to it.
pub fn first_contents<'m>(machine: &mut Machine<'m>, global: OpView<'m>) -> Result<Tensor> {
    let ty = global.read("global_type", Attr::as_type)?;
    if let Some(attr) = global.attr("value") {
        return elements(machine, global, attr, ty);
    }
    let name = global.symbol_name().unwrap_or("");
    let end = global.children().last().ok_or_else(|| reason!("@{name} has no initial value"))?;
    let (sizes, element) = array_shape(ty);
    let (sizes, made_by) = (Tensor::sizes(&sizes)?, end.operand(0).defining_op().map(OpView::opcode));
    let mut tensor = match made_by {
        Some(llvm::UNDEF | llvm::POISON) => {
            return machine.budget.filled(element, sizes, &Scalar::unwritten(global.id));
        }
        _ => machine.budget.filled(element, sizes, &Scalar::default())?,
    };
    if made_by != Some(llvm::ZERO) {
        let value = machine.enter(global.regions()[0], Vec::new())?.take(0);
        (0..tensor.len()).zip(value.leaves()).for_each(|(index, leaf)| tensor.set(index, &leaf));
    }
    Ok(tensor)
}

fn address_of_global<'m>(machine: &mut Machine<'m>, op: OpView<'m>) -> Result<u64> {
    let name = op.read("global_name", Attr::as_symbol)?;
    let global = find_symbol(op, name).filter(|global| global.is(llvm::GLOBAL));
    let global = global.ok_or_else(|| reason!("the interpreter has no pointers to functions, such as @{name}"))?;
    let buffer = match machine.globals.get(name) {
        Some(RuntimeValue::Buffer(buffer)) => (**buffer).clone(),
        _ => {
            let buffer = Buffer::from(first_contents(machine, global)?);
            buffer.make_global(global.flag("constant"));
            machine.globals.insert(name.to_owned(), RuntimeValue::Buffer(Box::new(buffer.clone())));
            buffer
        }
    };
    machine.space.address_of(&buffer, Place::Global, Some(global.id))
}
