//! Calls, branches, loops and globals.

use super::held::{Held, Operands};
use super::turns::Turns;
use super::word::Word;
use super::{Machine, Tensor, print};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::{find_symbol, memref};
use crate::ir::{Attr, OpView};
use crate::numeric::{wrap_signed, wrap_unsigned};

/// The op that the attribute of that name refers to, and its name.
fn referred<'m>(op: OpView<'m>, attribute: &str) -> Result<(OpView<'m>, &'m str)> {
    let name = op.read(attribute, Attr::as_symbol)?;
    Ok((find_symbol(op, name).ok_or_else(|| reason!("there is no @{name}"))?, name))
}

pub fn call<'m>(machine: &mut Machine<'m>, given: Operands<'m>) -> Result<Vec<Held>> {
    match referred(given.op, "callee")? {
        (callee, _) if callee.entry(0).is_some() => Ok(machine.call(callee, given.values)?.values),
        (_, name) => print::memref(machine, name, given).map(|()| Vec::new()),
    }
}

/// Which of its successors a terminator jumps to, and the arguments that it passes.
pub fn jump(mut given: Operands) -> Result<(usize, Vec<Held>)> {
    let (successor, slot) = match given.op.name() {
        "cf.br" => (0, "destOperands"),
        "cf.cond_br" if given.number(0)? != 0 => (0, "trueDestOperands"),
        "cf.cond_br" => (1, "falseDestOperands"),
        _ => return Err(super::machine::unknown_op()),
    };
    Ok((successor, given.op.slot_range(slot).map(|index| given.take(index)).collect()))
}

pub fn assert(given: &Operands) -> Result {
    ensure!(given.number(0)? != 0, "its condition is false: {}", given.op.read("msg", Some)?);
    Ok(())
}

pub fn choose<'m>(machine: &mut Machine<'m>, given: &Operands) -> Result<Vec<Held>> {
    let arm = usize::from(given.number(0)? == 0);
    match given.op.entry(arm) {
        Some(_) => Ok(machine.enter(given.op.regions()[arm], Vec::new())?.values),
        None => Ok(Vec::new()),
    }
}

pub fn repeat_for<'m>(machine: &mut Machine<'m>, mut given: Operands) -> Result<Vec<Held>> {
    let (op, ty) = (given.op, given.op.operand(0).ty());
    let (width, is_unsigned) = (ty.width().unwrap_or(64), op.flag("unsignedCmp"));
    let bound = |index| -> Result<i128> {
        let bits = given.number(index)?.into();
        Ok(if is_unsigned { wrap_unsigned(bits, width) as i128 } else { wrap_signed(bits, width) })
    };
    let (mut position, end, step) = (bound(0)?, bound(1)?, bound(2)?);
    ensure!(step > 0, "its step is {step}, but must be positive");
    afford_turns(machine, position, end, step)?;
    let mut carried = given.values.split_off(3);
    while position < end {
        carried.insert(0, Held::int(ty.wrap(position) as i64));
        carried = machine.enter(op.regions()[0], carried)?.values;
        position += step;
    }
    Ok(carried)
}

pub fn afford_turns(machine: &Machine, start: i128, end: i128, step: i128) -> Result {
    let turns = u64::try_from(end - start).unwrap_or(0) / step as u64;
    machine.afford(turns.saturating_mul(super::machine::STEPS_PER_SHORTCUT))
}

pub fn repeat_while<'m>(machine: &mut Machine<'m>, given: Operands) -> Result<Vec<Held>> {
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
pub fn load_global(machine: &mut Machine, op: OpView) -> Result<Held> {
    let [reference, initial] = if op.is(memref::GET_GLOBAL) { ["name", "initial_value"] } else { ["global", "value"] };
    let ((global, name), ty) = (referred(op, reference)?, op.result(0).ty());
    if let Some(held) = machine.globals.get(name) {
        return Ok(held.clone());
    }
    let tensor = match global.attr(initial) {
        Some(Attr::Unit) => machine.filled(ty.element(), Tensor::shape_of(ty)?, &Word::default())?,
        Some(attr) => machine.constant(global, attr, ty)?,
        None => refuse!("@{name} has no initial value, and nothing has been stored in it"),
    };
    let held = Held::of(tensor, ty);
    if let (Held::Buffer(buffer), true) = (&held, global.flag("constant")) {
        buffer.make_constant();
    }
    machine.globals.insert(name.to_owned(), held.clone());
    Ok(held)
}

pub fn store_global(machine: &mut Machine, mut given: Operands) -> Result {
    machine.globals.insert(given.op.read("global", Attr::as_symbol)?.to_owned(), given.take(0));
    Ok(())
}
