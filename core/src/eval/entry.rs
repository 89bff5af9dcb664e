//! Where a run starts and ends: which function, how it gets its arguments, and what counts as its outcome.

use super::buffer::Buffer;
use super::constants::constant;
use super::elements::{element_of, ensure_computable, storage_type};
use super::errors::blame;
use super::evaluation::Evaluation;
use super::interpreter::run_region;
use super::machine::{Engines, Machine};
use super::observer::Observer;
use super::tensor::Tensor;
use super::value::RuntimeValue;
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::dialects::func::signature;
use crate::dialects::{func, memref, ml_program, tosa};
use crate::ir::{Attr, Module, Op, OpView, Type};

/// The functions to check: `@main` alone, else every public function with a body, else the first with a body.
pub fn entries(module: &Module) -> Vec<Op> {
    let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
    let functions: Vec<_> = ops.filter(|op| op.is(func::FUNC) && op.entry(0).is_some()).collect();
    if let Some(main) = functions.iter().find(|function| function.symbol_name() == Some("main")) {
        return vec![main.id];
    }
    let is_hidden = |op: &OpView| op.read("sym_visibility", Attr::as_str).is_ok_and(|word| word != "public");
    let public: Vec<_> = functions.iter().filter(|function| !is_hidden(function)).map(|it| it.id).collect();
    if public.is_empty() { functions.iter().take(1).map(|it| it.id).collect() } else { public }
}

/// The function to run: the first of the [`entries`].
pub fn entry(module: &Module) -> Result<Op> {
    entries(module).first().copied().ok_or_else(|| reason!("there is no function with a body to run"))
}

/// Runs a function. An error is placed at its op: undefined behaviour, a limit, or an op that cannot run.
pub fn evaluate(module: &Module, entry: Op, inputs: &[Tensor], observer: &mut dyn Observer) -> Result<Evaluation> {
    evaluate_on(Engines::Both, module.op(entry), inputs, observer)
}

pub fn evaluate_on(
    engines: Engines,
    function: OpView,
    inputs: &[Tensor],
    observer: &mut dyn Observer,
) -> Result<Evaluation> {
    let (name, wanted) = (function.symbol_name().unwrap_or(""), signature(function)?.inputs.len());
    if wanted != inputs.len() {
        let given = inputs.len();
        return Err(reason!("@{name} takes {}, but is given {given}", counted(wanted, "argument")).at(function.span()));
    }
    run(Machine::new(function.module, observer, engines, run_region), function, inputs)
        .map_err(|reason| blame(function, reason))
}

fn run<'m>(mut machine: Machine<'m>, function: OpView<'m>, inputs: &[Tensor]) -> Result<Evaluation> {
    let typed = inputs.iter().zip(&signature(function)?.inputs).enumerate();
    let arguments = typed.map(|(index, (input, ty))| argument(index, input, ty)).collect::<Result<Vec<_>>>()?;
    let returned = machine.call(function, arguments.clone())?;
    buffers(&returned.values).for_each(|(_, buffer)| machine.settle(buffer));
    let terminator = returned.op;
    let results = returned.into_defined(&mut machine.budget).map_err(|reason| blame(terminator, reason))?;

    let written = buffers(&arguments).filter(|(_, buffer)| buffer.is_written() && buffer.read().is_ok());
    let written = written.map(|(index, buffer)| Ok((index, buffer.contents(&mut machine.budget)?)));
    let written_arguments = written.collect::<Result<_>>()?;
    let module = machine.module;
    let globals = module.declarations().iter().filter_map(|&op| last_value(&mut machine, module.op(op))).collect();
    let leaks = machine.allocations.iter().filter(|&(_, &count)| count > 0).map(|(&op, _)| op).collect();
    machine.frame.recycle();
    Ok(Evaluation { results, printed: machine.printed, globals, written_arguments, leaks })
}

fn argument(index: usize, input: &Tensor, ty: &Type) -> Result<RuntimeValue> {
    let element = element_of(ty);
    ensure_computable(element)?;
    ensure!(input.is_float() == element.is_float(), "its argument {index} is {ty}, but is given {}", input.ty());
    let mut tensor = match storage_type(&input.element) == storage_type(element) {
        true => input.clone(),
        false => Tensor::from_bits(element.clone(), input.shape.clone(), input.len(), |index| input.bits_at(index)),
    };
    tensor.element = element.clone();
    Ok(RuntimeValue::of(tensor, ty))
}

fn buffers(values: &[RuntimeValue]) -> impl Iterator<Item = (usize, &Buffer)> {
    values.iter().enumerate().filter_map(|(index, value)| match value {
        RuntimeValue::Buffer(buffer) => Some((index, &**buffer)),
        _ => None,
    })
}

/// The name and the elements of a global that has a value.
fn last_value(machine: &mut Machine, global: OpView) -> Option<(String, Tensor)> {
    let (ty, first) = match global.opcode() {
        tosa::VARIABLE => (tosa::variable_type(global).ok()?, "initial_value"),
        ml_program::GLOBAL => (global.attr("type")?.as_type()?.clone(), "value"),
        memref::GLOBAL if !global.flag("constant") => (global.attr("type")?.as_type()?.clone(), "initial_value"),
        _ => return None,
    };
    let name = global.symbol_name()?;
    let tensor = match machine.globals.get(name).cloned() {
        Some(content) => content.into_buffer(&ty).contents(&mut machine.budget),
        None => constant(&mut machine.budget, global, global.attr(first)?, &ty),
    };
    Some((name.to_owned(), tensor.ok()?))
}
