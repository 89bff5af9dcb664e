//! Calls, conditionals, `scf.while` and globals. A global keeps its value until the run ends.

use super::library;
use super::turns::Turns;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::{find_symbol, memref};
use crate::eval::constants::constant;
use crate::eval::machine::Machine;
use crate::eval::placement::laid_out;
use crate::eval::scalar::Scalar;
use crate::eval::tensor::Tensor;
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::{Attr, OpView};

/// The op that the attribute of that name refers to, and its name.
fn referred<'m>(op: OpView<'m>, attribute: &str) -> Result<(OpView<'m>, &'m str)> {
    let name = op.read(attribute, Attr::as_symbol)?;
    Ok((find_symbol(op, name).ok_or_else(|| reason!("there is no @{name}"))?, name))
}

pub fn call<'m>(machine: &mut Machine<'m>, given: Operands<'m>) -> Result<Vec<RuntimeValue>> {
    ensure!(given.op.callee().is_some(), "the interpreter has no pointers to functions");
    match referred(given.op, "callee")? {
        (callee, _) if callee.entry(0).is_some() => Ok(machine.call(callee, given.values)?.values),
        (_, name) => library::call(machine, name, given).map(Vec::from_iter),
    }
}

pub fn assert(given: &Operands) -> Result {
    ensure!(given.number(0)? != 0, "its condition is false: {}", given.op.read("msg", Some)?);
    Ok(())
}

pub fn choose<'m>(machine: &mut Machine<'m>, op: OpView, holds: bool) -> Result<Vec<RuntimeValue>> {
    let arm = usize::from(!holds);
    match op.entry(arm) {
        Some(_) => Ok(machine.enter(op.regions()[arm], Vec::new())?.values),
        None => Ok(Vec::new()),
    }
}

pub fn repeat_while<'m>(machine: &mut Machine<'m>, given: Operands) -> Result<Vec<RuntimeValue>> {
    let (regions, mut carried, mut turns) = (given.op.regions(), given.values, Turns::default());
    loop {
        let mut condition = machine.enter(regions[0], carried)?;
        let (goes_on, passed) = (condition.number(0)? != 0, condition.values.split_off(1));
        if !goes_on {
            return Ok(passed);
        }
        carried = machine.enter(regions[1], passed)?.values;
        turns.count(machine)?;
    }
}

/// `ml_program.global_load` and `memref.get_global`. A global gets its first value when it is first needed.
pub fn load_global(machine: &mut Machine, op: OpView) -> Result<RuntimeValue> {
    let [reference, initial] = if op.is(memref::GET_GLOBAL) { ["name", "initial_value"] } else { ["global", "value"] };
    let ((global, name), ty) = (referred(op, reference)?, op.result(0).ty());
    if let Some(content) = machine.globals.get(name) {
        return Ok(content.clone());
    }
    let tensor = match global.attr(initial) {
        Some(Attr::Unit) => {
            machine.budget.filled(ty.element(), Tensor::shape_of(ty)?, &Scalar::unwritten(global.id))?
        }
        Some(attr) => constant(&mut machine.budget, global, attr, ty)?,
        None => refuse!("@{name} has no initial value, and nothing has been stored in it"),
    };
    let content = if ty.is_memref() {
        let buffer = laid_out(tensor, ty, &[], &Scalar::unwritten(global.id), &mut machine.budget)?;
        buffer.make_global(global.flag("constant"));
        buffer.into()
    } else {
        RuntimeValue::of(tensor, ty)
    };
    machine.globals.insert(name.to_owned(), content.clone());
    Ok(content)
}

pub fn store_global(machine: &mut Machine, mut given: Operands) -> Result {
    machine.globals.insert(given.op.read("global", Attr::as_symbol)?.to_owned(), given.take(0));
    Ok(())
}
