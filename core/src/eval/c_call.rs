//! Calls a function of the LLVM dialect as a C program would: with descriptors or bare pointers for its memrefs, and
//! through its C wrapper if it has one.

use super::allocation::Place;
use super::descriptor::{buffer, describe, spill};
use super::errors::blame;
use super::layout::{Layout, fields, is_descriptor, result_type};
use super::machine::Machine;
use super::scalar::Scalar;
use super::value::{Operands, RuntimeValue};
use super::word::Word;
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::dialects::llvm::{self, WRAPPER_PREFIX};
use crate::ir::{OpView, Signature, Type};

/// The arguments and the results have the types in `signature`, from which the function was lowered.
pub fn call<'m>(
    machine: &mut Machine<'m>,
    function: OpView<'m>,
    signature: &Signature,
    arguments: &[RuntimeValue],
) -> Result<Operands<'m>> {
    let groups = parameters(function, signature)?;
    let mut passed = Vec::new();
    for ((argument, ty), lowered) in arguments.iter().zip(&signature.inputs).zip(&groups) {
        passed.push(match argument {
            RuntimeValue::Scalar(scalar) => vec![Word::of(ty)?.recast(scalar.clone(), Word::of(&lowered[0])?)],
            shaped => describe(machine, &shaped.clone().into_buffer(ty), ty, lowered, function.id)?,
        });
    }
    let result = result_type(function);
    let (end, numbers) = match wrapper(function) {
        Some(wrapper) => call_wrapper(machine, wrapper, passed.into_iter().zip(&groups), result.as_ref())?,
        None => {
            let end = machine.call(function, passed.into_iter().flatten().map(RuntimeValue::Scalar).collect())?;
            (end.op, end.values.iter().flat_map(RuntimeValue::leaves).collect())
        }
    };
    let lowered = if signature.results.len() > 1 { result.as_ref().map_or(&[][..], fields) } else { result.as_slice() };
    let values = results(machine, numbers, lowered, &signature.results).map_err(|reason| blame(end, reason))?;
    Ok(Operands { op: end, values })
}

/// The types of the parameters that stand for each input of `signature`.
fn parameters(function: OpView, signature: &Signature) -> Result<Vec<Vec<Type>>> {
    let body = function.body(0)?;
    let (mut types, total) = (function.module.argument_types(body).cloned(), function.module.arguments(body).len());
    let width = |ty: &Type| match ty.shaped() {
        Some(_) if total > signature.inputs.len() => ty.rank().map_or(2, |rank| 3 + 2 * rank),
        _ => 1,
    };
    let wanted: usize = signature.inputs.iter().map(width).sum();
    ensure!(
        wanted == total,
        "it takes {}, but those that it was lowered from make {wanted}",
        counted(total, "argument")
    );
    Ok(signature.inputs.iter().map(|ty| types.by_ref().take(width(ty)).collect()).collect())
}

fn wrapper(function: OpView) -> Option<OpView> {
    let name =
        format!("{WRAPPER_PREFIX}{}", function.symbol_name().filter(|_| function.flag("llvm.emit_c_interface"))?);
    function.module.symbol(function.parent()?.id, &name).filter(|it| it.is(llvm::FUNC) && it.entry(0).is_some())
}

/// A wrapper takes each descriptor by a pointer, and leaves a struct where its first argument points.
fn call_wrapper<'m, 't>(
    machine: &mut Machine<'m>,
    wrapper: OpView<'m>,
    passed: impl Iterator<Item = (Vec<Scalar>, &'t Vec<Type>)>,
    result: Option<&Type>,
) -> Result<(OpView<'m>, Vec<Scalar>)> {
    let (mut arguments, mut outlet) = (Vec::new(), None);
    if let Some(layout) = result.filter(|ty| !fields(ty).is_empty()).map(Layout::of).transpose()? {
        let address = machine.space.allocate(layout.size, Place::Heap, wrapper.id, &mut machine.budget)?;
        arguments.push(Scalar::of(address));
        outlet = Some((layout, address));
    }
    for (numbers, types) in passed {
        match numbers.len() {
            1 => arguments.extend(numbers),
            _ => arguments.push(Scalar::of(spill(machine, &Layout::of_words(types)?, numbers, wrapper.id)?)),
        }
    }
    let wanted = arguments.len();
    ensure!(
        wrapper.module.arguments(wrapper.body(0)?).len() == wanted,
        "its C wrapper should take {}",
        counted(wanted, "argument")
    );
    let end = machine.call(wrapper, arguments.into_iter().map(RuntimeValue::Scalar).collect())?;
    let numbers = match outlet {
        Some((layout, address)) => layout.load(&machine.space, address)?,
        None => end.values.iter().flat_map(RuntimeValue::leaves).collect(),
    };
    Ok((end.op, numbers))
}

fn results(machine: &mut Machine, numbers: Vec<Scalar>, lowered: &[Type], types: &[Type]) -> Result<Vec<RuntimeValue>> {
    let gives = counted(lowered.len(), "result");
    ensure!(lowered.len() == types.len(), "it gives {gives}, but was lowered from a function with {}", types.len());
    let mut numbers = numbers.into_iter();
    let result = |(lowered, ty): (&Type, &Type)| {
        let words = Layout::leaf_types([lowered].into_iter())?;
        let own: Vec<_> = numbers.by_ref().take(words.len()).collect();
        if !is_descriptor(lowered) && ty.shaped().is_none() {
            ensure!(!llvm::is_pointer(ty), "it gives a pointer, and nothing says what that points to");
            let scalar = own.into_iter().next().ok_or_else(|| reason!("it gives no number"))?;
            return Ok(RuntimeValue::Scalar(Word::of(lowered)?.recast(scalar, Word::of(ty)?)));
        }
        // The caller gets the memory that holds an unranked result's descriptor too.
        if let [_, pointer] = &*own {
            let holder = machine.space.find(pointer.bits, "returns")?.0.buffer.clone();
            machine.settle(&holder);
        }
        Ok(RuntimeValue::Buffer(Box::new(buffer(machine, &own, &words, ty)?)))
    };
    lowered.iter().zip(types).map(result).collect()
}
