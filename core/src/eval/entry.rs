//! Where a run starts and ends: which function, how it gets its arguments, and what counts as its outcome.

use super::buffer::Buffer;
use super::c_call;
use super::constants::constant;
use super::elements::{element_of, ensure_computable, storage_type};
use super::errors::blame;
use super::evaluation::Evaluation;
use super::interface::{Interface, Outlet};
use super::interpreter::run_region;
use super::machine::{Engines, Machine};
use super::observer::Observer;
use super::placement::laid_out;
use super::plain::first_contents;
use super::scalar::Scalar;
use super::tensor::Tensor;
use super::value::RuntimeValue;
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::dialects::{llvm, memref, ml_program, tosa};
use crate::ir::{Attr, Module, Op, OpView, Type};

/// The functions to check: `@main` alone, else every public function with a body, else the first with a body.
pub fn entries(module: &Module) -> Vec<Op> {
    let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
    // A C wrapper runs with the function that it wraps.
    let is_wrapper =
        |op: &OpView| op.is(llvm::FUNC) && op.symbol_name().is_some_and(|it| it.starts_with(llvm::WRAPPER_PREFIX));
    let functions: Vec<_> = ops.filter(|op| op.is_function() && !is_wrapper(op) && op.entry(0).is_some()).collect();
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

/// Runs a function on the source's arguments. An error is placed at its op: undefined behaviour, a limit, or an op that
/// cannot run.
pub fn evaluate(
    function: OpView,
    interface: &Interface,
    inputs: &[Tensor],
    observer: &mut dyn Observer,
) -> Result<Evaluation> {
    evaluate_on(Engines::Both, function, interface, inputs, observer)
}

pub fn evaluate_on(
    engines: Engines,
    function: OpView,
    interface: &Interface,
    inputs: &[Tensor],
    observer: &mut dyn Observer,
) -> Result<Evaluation> {
    let (name, wanted, given) = (function.symbol_name().unwrap_or(""), interface.signature.inputs.len(), inputs.len());
    if wanted < given || !(given..wanted).all(|index| interface.is_outlet(index)) {
        return Err(reason!("@{name} takes {}, but is given {given}", counted(wanted, "argument")).at(function.span()));
    }
    run(Machine::new(function.module, observer, engines, run_region), function, interface, inputs)
        .map_err(|reason| blame(function, reason))
}

fn run<'m>(
    mut machine: Machine<'m>,
    function: OpView<'m>,
    interface: &Interface,
    inputs: &[Tensor],
) -> Result<Evaluation> {
    let (Interface { signature, outlets, .. }, mut arguments) = (interface, Vec::new());
    for (index, ty) in signature.inputs.iter().enumerate() {
        let elements = match inputs.get(index) {
            Some(input) => argument(index, input, ty)?,
            None => machine.budget.filled(ty.element(), Tensor::shape_of(ty)?, &Scalar::unwritten(function.id))?,
        };
        arguments.push(match ty.is_memref() {
            true => laid_out(elements, ty, &[], &Scalar::default(), &mut machine.budget)?.into(),
            false => RuntimeValue::of(elements, ty),
        });
    }
    let returned = match function.is(llvm::FUNC) {
        true => c_call::call(&mut machine, function, signature, &arguments)?,
        false => machine.call(function, arguments.clone())?,
    };
    buffers(&returned.values).for_each(|(_, buffer)| machine.settle(buffer));
    let result = |&outlet: &Outlet| {
        let found = match outlet {
            Outlet::Result(index) => returned.values.get(index).zip(signature.results.get(index)),
            Outlet::Argument(index) => arguments.get(index).zip(signature.inputs.get(index)),
        };
        let (content, ty) = found.ok_or_else(|| reason!("it lacks a result"))?;
        content.clone().into_defined(ty, machine.module, &mut machine.budget)
    };
    let results = outlets.iter().map(result).collect::<Result<_>>().map_err(|reason| blame(returned.op, reason))?;

    machine.space.live_on_the_heap().into_iter().for_each(|address| machine.show_allocation(address));
    arguments.truncate(inputs.len());
    let written = buffers(&arguments).filter(|(_, buffer)| buffer.is_written() && buffer.read().is_ok());
    let written = written.map(|(index, buffer)| Ok((index, buffer.contents(&mut machine.budget)?)));
    let written_arguments = written.collect::<Result<_>>()?;
    let freed = buffers(&arguments).filter(|(_, buffer)| buffer.read().is_err());
    let (freed_arguments, module) = (freed.map(|(index, _)| index).collect(), machine.module);
    let globals = module.declarations().iter().filter_map(|&op| last_value(&mut machine, module.op(op))).collect();
    let leaks = machine.allocations.iter().filter(|&(_, &count)| count > 0).map(|(&op, _)| op).collect();
    machine.frame.recycle();
    Ok(Evaluation { results, printed: machine.printed, globals, written_arguments, freed_arguments, leaks })
}

fn argument(index: usize, input: &Tensor, ty: &Type) -> Result<Tensor> {
    let element = element_of(ty);
    ensure_computable(element)?;
    ensure!(input.is_float() == element.is_float(), "its argument {index} is {ty}, but is given {}", input.ty());
    let mut tensor = match storage_type(&input.element) == storage_type(element) {
        true => input.clone(),
        false => Tensor::from_bits(element.clone(), input.shape.clone(), input.len(), |index| input.bits_at(index)),
    };
    tensor.element = element.clone();
    Ok(tensor)
}

fn buffers(values: &[RuntimeValue]) -> impl Iterator<Item = (usize, &Buffer)> {
    values.iter().enumerate().filter_map(|(index, value)| match value {
        RuntimeValue::Buffer(buffer) => Some((index, &**buffer)),
        _ => None,
    })
}

/// The name and the elements of a global that has a value.
fn last_value<'m>(machine: &mut Machine<'m>, global: OpView<'m>) -> Option<(String, Tensor)> {
    let (ty, first) = match global.opcode() {
        tosa::VARIABLE => (tosa::variable_type(global).ok()?, "initial_value"),
        ml_program::GLOBAL => (global.attr("type")?.as_type()?.clone(), "value"),
        memref::GLOBAL if !global.flag("constant") => (global.attr("type")?.as_type()?.clone(), "initial_value"),
        llvm::GLOBAL if !global.flag("constant") => (global.attr("global_type")?.as_type()?.clone(), "value"),
        _ => return None,
    };
    let name = global.symbol_name()?;
    let tensor = match machine.globals.get(name).cloned() {
        Some(content) => content.into_buffer(&ty).contents(&mut machine.budget),
        None if global.is(llvm::GLOBAL) => first_contents(machine, global),
        None => constant(&mut machine.budget, global, global.attr(first)?, &ty),
    };
    Some((name.to_owned(), tensor.ok()?))
}
