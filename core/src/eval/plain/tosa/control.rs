//! Conditionals, loops and variables.

use super::call::Call;
use super::number::Numbers;
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::find_symbol;
use crate::dialects::tosa::variable_type;
use crate::eval::constants::constant;
use crate::eval::plain::turns::Turns;
use crate::eval::tensor::Tensor;
use crate::eval::value::RuntimeValue;
use crate::ir::Attr;

fn is_true(condition: Option<&Tensor>) -> Result<bool> {
    let elements = Numbers::<i64>::of(condition.ok_or_else(|| reason!("it has no condition"))?)?;
    ensure!(elements.len() == 1, "its condition has {} elements, but must have 1", elements.len());
    Ok(elements.at(0) != 0)
}

fn run(call: &mut Call, region: usize, arguments: &[Tensor]) -> Result<Vec<Tensor>> {
    let region = call.op.regions().get(region).ok_or_else(|| reason!("it has too few graphs"))?;
    let yielded = call.machine.enter(*region, arguments.iter().cloned().map(RuntimeValue::Tensor).collect())?;
    yielded.into_defined(&mut call.machine.budget)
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
    let (name, tensor) = (call.op.read("name", Attr::as_str)?, call.operand(0)?.clone());
    call.machine.globals.insert(name.to_owned(), RuntimeValue::Tensor(tensor));
    Ok(Vec::new())
}

pub fn read(call: &mut Call) -> Result<Tensor> {
    let name = call.op.read("name", Attr::as_str)?;
    if let Some(RuntimeValue::Tensor(stored)) = call.machine.globals.get(name) {
        return Ok(stored.clone());
    }
    let variable = find_symbol(call.op, name).ok_or_else(|| reason!("there is no variable @{name}"))?;
    let first = variable.attr("initial_value").ok_or_else(|| {
        reason!("@{name} is read before it is written").help("give the tosa.variable a first value, or write it first")
    })?;
    constant(&mut call.machine.budget, variable, first, &variable_type(variable)?)
}
