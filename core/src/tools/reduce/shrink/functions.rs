//! Adds and drops the arguments and results of functions. Calls stay as they are, so a callee keeps its signature for
//! as long as its caller is needed.

use super::all_ops;
use crate::dialects::func::signature;
use crate::ir::{Attr, Attrs, Module, Op, OpView, Traits, Type, Value};

/// A function, and a position among its arguments or results.
type Position = (Op, usize);

#[derive(Clone, Copy)]
enum List {
    Arguments,
    Results,
}

enum Change {
    Add(Type),
    Drop(usize),
}

/// Changes a function's type and its lists of attributes. The rest of the type stays, even where it is the error.
fn change_signature(module: &mut Module, function: Op, list: List, change: Change) -> Option<()> {
    let old = signature(module.op(function)).ok()?;
    let (mut inputs, mut results, mut attrs) =
        (old.inputs.clone(), old.results.clone(), module.op(function).attrs().clone());
    let (types, name) = match list {
        List::Arguments => (&mut inputs, "arg_attrs"),
        List::Results => (&mut results, "res_attrs"),
    };
    let mut dictionaries = attrs.get(name).and_then(Attr::as_array).map(<[Attr]>::to_vec);
    match change {
        Change::Add(ty) => {
            types.push(ty);
            dictionaries.iter_mut().for_each(|list| list.push(Attr::Dict(Attrs::default())));
        }
        Change::Drop(index) => {
            (index < types.len()).then(|| types.remove(index))?;
            dictionaries.iter_mut().filter(|list| index < list.len()).for_each(|list| _ = list.remove(index));
        }
    }
    dictionaries.into_iter().for_each(|list| attrs.set(name, Attr::array(list)));
    attrs.set("function_type", Attr::Type(Type::function(inputs, results)));
    module.set_attrs(function, attrs);
    Some(())
}

fn with_bodies(module: &Module) -> impl Iterator<Item = OpView<'_>> {
    all_ops(module).filter(|op| op.is_function() && op.entry(0).is_some())
}

/// Makes the users of one of `op`'s results use a new argument of the function around it.
pub fn turn_into_argument(module: &mut Module, op: Op, result: Value) -> Option<()> {
    let function = module.op(op).ancestors().find(|op| op.has(Traits::ISOLATED)).filter(|op| op.is_function())?;
    let (function, entry, loc) = (function.id, function.entry(0)?, module.op(op).loc().clone());
    let ty = module.type_of(result).clone();
    change_signature(module, function, List::Arguments, Change::Add(ty.clone()))?;
    let argument = module.add_argument(entry, ty, loc);
    module.replace_all_uses(result, argument);
    Some(())
}

/// Returns one of `op`'s results, if `op` stands in a block that returns. Unused, it would be erased or never compared.
pub fn add_result(module: &mut Module, op: Op, result: Value) {
    let end = module.op(op).block().and_then(|block| module.last_op(block)).filter(|end| end.is_return());
    let Some((end, function)) = end.and_then(|end| Some((end, end.parent()?))) else { return };
    let (mut returned, end, ty) = (end.operand_ids(), end.id, module.type_of(result).clone());
    if returns(function).len() == 1 && change_signature(module, function.id, List::Results, Change::Add(ty)).is_some() {
        returned.push(result);
        module.set_operands(end, &returned);
    }
}

fn returns(function: OpView) -> Vec<Op> {
    function.children().filter(|op| op.is_return()).map(|op| op.id).collect()
}

pub fn results(module: &Module) -> Vec<Position> {
    let count = |function| signature(function).map_or(0, |signature| signature.results.len());
    with_bodies(module).flat_map(|function| (0..count(function)).map(move |index| (function.id, index))).collect()
}

pub fn drop_results(module: &mut Module, results: &[Position]) -> bool {
    for &(function, index) in results.iter().rev() {
        change_signature(module, function, List::Results, Change::Drop(index));
        for end in returns(module.op(function)) {
            let kept = module.op(end).operands().enumerate().filter(|(position, _)| *position != index);
            module.set_operands(end, &kept.map(|(_, value)| value.id).collect::<Vec<_>>());
        }
    }
    true
}

pub fn unused_arguments(module: &Module) -> Vec<Position> {
    let of = |function: OpView| {
        let arguments = function.entry(0).map_or(&[][..], |entry| module.arguments(entry)).iter().enumerate();
        let function = function.id;
        arguments.filter(|(_, argument)| !module.value(**argument).is_used()).map(move |(index, _)| (function, index))
    };
    with_bodies(module).flat_map(of).collect()
}

pub fn drop_arguments(module: &mut Module, arguments: &[Position]) -> bool {
    for &(function, index) in arguments.iter().rev() {
        change_signature(module, function, List::Arguments, Change::Drop(index));
        if let Some(entry) = module.op(function).entry(0) {
            let unused = module.arguments(entry).get(index).copied();
            module.remove_arguments(entry, |argument| Some(argument) == unused);
        }
    }
    true
}
