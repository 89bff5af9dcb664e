//! Conditionals, loops and variables.

use super::{Call, Number, Tensor};
use crate::diagnostic::{Result, reason, refuse};
use crate::dialects::find_symbol;
use crate::dialects::tosa::variable_type;
use crate::eval::turns::Turns;
use crate::ir::Attr;

fn is_true(condition: Option<&Tensor>) -> Result<bool> {
    match condition.map(i64::elements).transpose()?.unwrap_or(&[]) {
        [only] => Ok(*only != 0),
        elements => refuse!("its condition has {} elements, but must have 1", elements.len()),
    }
}

fn run(call: &mut Call, region: usize, arguments: &[Tensor]) -> Result<Vec<Tensor>> {
    let region = call.op.regions().get(region).ok_or_else(|| reason!("it has too few graphs"))?;
    call.machine.run_region(*region, arguments)
}

pub fn choose(call: &mut Call) -> Result<Vec<Tensor>> {
    let region = usize::from(!is_true(call.operands.first())?);
    run(call, region, &call.operands[1..])
}

pub fn repeat(call: &mut Call) -> Result<Vec<Tensor>> {
    let (mut carried, mut turns) = (call.operands.to_vec(), Turns::default());
    while is_true(run(call, 0, &carried)?.first())? {
        carried = run(call, 1, &carried)?;
        turns.count(call.machine)?;
    }
    Ok(carried)
}

pub fn write(call: &mut Call) -> Result<Vec<Tensor>> {
    call.machine.set_global(call.op.read("name", Attr::as_str)?, call.operand(0)?.clone());
    Ok(Vec::new())
}

pub fn read(call: &mut Call) -> Result<Tensor> {
    let name = call.op.read("name", Attr::as_str)?;
    if let Some(stored) = call.machine.global(name) {
        return Ok(stored);
    }
    let variable = find_symbol(call.op, name).ok_or_else(|| reason!("there is no variable @{name}"))?;
    let first = variable.attr("initial_value").ok_or_else(|| {
        reason!("@{name} is read before it is written").help("give the tosa.variable a first value, or write it first")
    })?;
    call.machine.constant(variable, first, &variable_type(variable)?)
}
