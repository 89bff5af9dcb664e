//! The passes that take buffers out of the results of functions, and what both do to a function and its calls.

pub mod equivalent;
pub mod out_params;

use crate::diagnostic::Result;
use crate::dialects::func;
use crate::ir::{Attr, Attrs, Op, OpView, Traits, Type, Value};
use crate::passes::general::visibility;
use crate::rewrite::Rewriter;
use rustc_hash::FxHashMap;

/// A function with a body, and the ops that depend on its signature.
struct Function {
    op: Op,
    is_public: bool,
    returns: Vec<Op>,
    calls: Vec<Op>,
}

/// The functions that stand directly in a module. Those of a module within it are not for this run to change.
fn defined_functions(module: OpView) -> Vec<Function> {
    let mut calls = FxHashMap::<&str, Vec<Op>>::default();
    for inner in module.children().filter(|child| !child.has(Traits::SYMBOL_TABLE)) {
        for call in module.module.preorder(inner.id).into_iter().map(|op| module.module.op(op)) {
            if let Some(callee) = call.callee().filter(|_| call.is(func::CALL)) {
                calls.entry(callee).or_default().push(call.id);
            }
        }
    }
    let defined = module.children().filter(|op| op.is(func::FUNC) && op.entry(0).is_some());
    let described = defined.map(|op| Function {
        op: op.id,
        is_public: visibility(op) == "public",
        returns: op.children().filter(|child| child.is_return()).map(|child| child.id).collect(),
        calls: op.symbol_name().and_then(|name| calls.remove(name)).unwrap_or_default(),
    });
    described.collect()
}

/// The items at the positions where `is_kept` holds.
fn kept<T>(items: impl IntoIterator<Item = T>, is_kept: &[bool]) -> Vec<T> {
    items.into_iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(item, _)| item).collect()
}

/// An argument or a result of a function.
type Entry = (Type, Attrs);

/// A function's arguments and its results.
fn entries(function: OpView) -> Result<[Vec<Entry>; 2]> {
    let signature = func::signature(function)?;
    Ok([("arg_attrs", &signature.inputs), ("res_attrs", &signature.results)].map(|(list, types)| {
        let attrs = |index| match function.attr(list).and_then(|list| list.as_array()?.get(index)) {
            Some(Attr::Dict(attrs)) => attrs.clone(),
            _ => Attrs::default(),
        };
        types.iter().enumerate().map(|(index, ty)| (ty.clone(), attrs(index))).collect()
    }))
}

fn set_entries(rw: &mut Rewriter, function: Op, arguments: &[Entry], results: &[Entry]) {
    let mut attrs = rw.view(function).attrs().clone();
    let types = |entries: &[Entry]| entries.iter().map(|(ty, _)| ty.clone()).collect();
    attrs.set("function_type", Attr::Type(Type::function(types(arguments), types(results))));
    for (list, entries) in [("arg_attrs", arguments), ("res_attrs", results)] {
        attrs.remove(list);
        if entries.iter().any(|(_, attrs)| !attrs.is_empty()) {
            attrs.set(list, Attr::array(entries.iter().map(|(_, attrs)| Attr::Dict(attrs.clone()))));
        }
    }
    rw.set_attrs(function, attrs);
}

/// Builds a call like `call` with further operands and only the kept results. As in MLIR, it has no other attributes.
fn call_again(rw: &mut Rewriter, call: Op, further: &[Value], is_kept: &[bool]) -> Result<Vec<Value>> {
    let view = rw.view(call);
    let (callee, operands) = (view.read("callee", Some)?.clone(), view.operand_ids());
    let types = kept(view.result_types().cloned(), is_kept);
    Ok(rw.op(func::CALL).attr("callee", callee).operands(&operands).operands(further).results(&types).values())
}

/// Replaces a call's results: by the stand-in where there is one, and otherwise by the next of the new call's.
fn replace_call(rw: &mut Rewriter, call: Op, stand_ins: &[Option<Value>], new_results: Vec<Value>) -> Result {
    let mut new_results = new_results.into_iter();
    let values: Vec<_> = stand_ins.iter().filter_map(|stand_in| stand_in.or_else(|| new_results.next())).collect();
    rw.replace(call, &values)
}
