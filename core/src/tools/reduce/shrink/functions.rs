//! Adds and drops the arguments and results of functions. Calls stay as they are, so a callee keeps its signature for
//! as long as its caller is needed.
//!
//! A signature is rebuilt once for all the changes of a trial, since it can be as long as its function.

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

/// Drops the entries at these positions, which are in order.
fn drop_at<T>(list: &mut Vec<T>, dropped: &[Position]) {
    let mut positions = 0..;
    list.retain(|_| positions.next().is_some_and(|at| dropped.binary_search_by_key(&at, |it| it.1).is_err()));
}

/// Changes a function's type and its lists of attributes. The rest of the type stays, even where it is the error.
fn change_signature(
    module: &mut Module,
    function: Op,
    list: List,
    dropped: &[Position],
    added: &[Value],
) -> Option<()> {
    let old = signature(module.op(function)).ok()?;
    let (mut inputs, mut results, mut attrs) =
        (old.inputs.clone(), old.results.clone(), module.op(function).attrs().clone());
    let (types, name) = match list {
        List::Arguments => (&mut inputs, "arg_attrs"),
        List::Results => (&mut results, "res_attrs"),
    };
    drop_at(types, dropped);
    types.extend(added.iter().map(|&value| module.type_of(value).clone()));
    if let Some(mut dictionaries) = attrs.get(name).and_then(Attr::as_array).map(<[Attr]>::to_vec) {
        drop_at(&mut dictionaries, dropped);
        dictionaries.extend(added.iter().map(|_| Attr::Dict(Attrs::default())));
        attrs.set(name, Attr::array(dictionaries));
    }
    attrs.set("function_type", Attr::Type(Type::function(inputs, results)));
    module.set_attrs(function, attrs);
    Some(())
}

fn with_bodies(module: &Module) -> impl Iterator<Item = OpView<'_>> {
    all_ops(module).filter(|op| op.is_function() && op.entry(0).is_some())
}

/// Each function in turn, with what the list has for it.
fn by_function<T>(list: &[(Op, T)]) -> impl Iterator<Item = (Op, &[(Op, T)])> {
    list.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0, own))
}

/// The values that join signatures, each with its function. The signatures lack them until [`Self::declare`].
#[derive(Default)]
pub struct Additions {
    arguments: Vec<(Op, Value)>,
    results: Vec<(Op, Value)>,
}

impl Additions {
    /// Makes the users of one of `op`'s results use a new argument of the function around it.
    pub fn turn_into_argument(&mut self, module: &mut Module, op: Op, result: Value) -> Option<()> {
        let function = module.op(op).ancestors().find(|op| op.has(Traits::ISOLATED)).filter(|op| op.is_function())?;
        signature(function).ok()?;
        let (function, entry, loc) = (function.id, function.entry(0)?, module.op(op).loc().clone());
        let argument = module.add_argument(entry, module.type_of(result).clone(), loc);
        module.replace_all_uses(result, argument);
        self.arguments.push((function, argument));
        Some(())
    }

    /// Returns one of `op`'s results, if `op` stands in a block that returns. Unused, it would be erased or never compared.
    pub fn add_result(&mut self, op: OpView, result: Value) {
        let end = op.block().and_then(|block| op.module.last_op(block)).filter(|end| end.is_return());
        self.results.extend(end.and_then(OpView::parent).map(|function| (function.id, result)));
    }

    pub fn declare(self, module: &mut Module) {
        let values = |own: &[(Op, Value)]| own.iter().map(|&(_, value)| value).collect::<Vec<_>>();
        for (function, own) in by_function(&self.arguments) {
            change_signature(module, function, List::Arguments, &[], &values(own));
        }
        for (function, own) in by_function(&self.results) {
            if let [end] = returns(module.op(function))[..]
                && change_signature(module, function, List::Results, &[], &values(own)).is_some()
            {
                module.set_operands(end, &[module.op(end).operand_ids(), values(own)].concat());
            }
        }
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
    for (function, dropped) in by_function(results) {
        change_signature(module, function, List::Results, dropped, &[]);
        for end in returns(module.op(function)) {
            let mut returned = module.op(end).operand_ids();
            drop_at(&mut returned, dropped);
            module.set_operands(end, &returned);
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
    for (function, dropped) in by_function(arguments) {
        change_signature(module, function, List::Arguments, dropped, &[]);
        if let Some(entry) = module.op(function).entry(0) {
            let mut kept = module.arguments(entry).to_vec();
            drop_at(&mut kept, dropped);
            module.set_arguments(entry, &kept);
        }
    }
    true
}
