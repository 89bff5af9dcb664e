//! The ops that copy a buffer into new memory, and that free buffers on conditions.

use super::shaped::{allocated, copied, deallocate};
use crate::diagnostic::Result;
use crate::dialects::shaped::shape_of;
use crate::eval::buffer::Buffer;
use crate::eval::machine::Machine;
use crate::eval::scalar::Scalar;
use crate::eval::tensor::Tensor;
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::Type;
use rustc_hash::FxHashSet;

pub fn clone(machine: &mut Machine, mut given: Operands) -> Result<RuntimeValue> {
    let copy = copied(machine, &mut given)?;
    Ok(RuntimeValue::Buffer(Box::new(allocated(machine, given.op, copy))))
}

/// The old buffer is always freed, so that each use of it afterwards is found out.
pub fn reallocate(machine: &mut Machine, mut given: Operands) -> Result<RuntimeValue> {
    let (op, old) = (given.op, given.buffer(0));
    let sizes = Tensor::sizes(&given.mixed(shape_of(op.result(0)), "dynamicResultSize")?)?;
    let kept = sizes.iter().zip(&old.sizes).map(|(&new, &old)| new.min(old)).collect();
    let kept = old.clone().window(&[0], kept, &[1])?.contents(&mut machine.budget)?;
    let new: Buffer = machine.budget.filled(op.result(0).element(), sizes, &Scalar::unwritten(op.id))?.into();
    new.paste(&kept, &[0], &mut machine.budget)?;
    deallocate(machine, old)?;
    Ok(RuntimeValue::Buffer(Box::new(allocated(machine, op, new))))
}

pub fn deallocate_owned(machine: &mut Machine, mut given: Operands) -> Result<Vec<RuntimeValue>> {
    let (op, conditions) = (given.op, given.numbers("conditions")?);
    let retained = op.slot_range("retained").map(|position| machine.address_of(&given.buffer(position)));
    let retained = retained.collect::<Result<Vec<_>>>()?;
    let (kept, mut owned) = (FxHashSet::from_iter(&retained), FxHashSet::default());
    for (position, _) in op.slot_range("memrefs").zip(conditions).filter(|&(_, condition)| condition != 0) {
        let buffer = given.buffer(position);
        let address = machine.address_of(&buffer)?;
        if owned.insert(address) && !kept.contains(&address) {
            deallocate(machine, buffer)?;
        }
    }
    Ok(retained.iter().map(|address| RuntimeValue::int(Type::I1.wrap(owned.contains(address).into()) as i64)).collect())
}
