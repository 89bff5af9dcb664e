//! Converts a function's signature, and the arguments of its first block.

use super::convention::{Convention, VARIADIC, fit_signature_attrs, inherited_attrs};
use super::wrappers::{Wrapped, has_wrapper};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::func;
use crate::ir::{Attr, Attrs, Op, OpView, Signature};
use crate::passes::build::llvm;
use crate::passes::to_llvm::convert::fail;
use crate::rewrite::{ArgumentForm, Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[rule!(
    Converting(convert_function),
    [func::FUNC],
    "Moves the body to an llvm.func that takes each memref in parts, and adds the C interface if that was asked for."
)
.answers_to("FuncOpConversion")];

fn convert_function(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let (old, convention) = (func::signature(view)?.clone(), Convention::of(rw, Some(view)));
    let arguments = old.inputs.iter().map(|ty| convention.argument(types, ty)).collect::<Result<Vec<_>>>()?;
    let result = convention.packed_results(types, &old.results)?;
    let is_wrapped = has_wrapper(rw, view);
    let (entry, mut body) = (view.entry(0), view.regions().first().copied());
    let mut attrs = match converted_attrs(view, &old, &arguments) {
        Ok(attrs) => attrs,
        Err(reason) => return fail(rw, op, reason),
    };
    let inputs = arguments.iter().flat_map(ArgumentForm::types).cloned().collect();
    attrs.set("function_type", Attr::Type(llvm::function_type(inputs, result.clone(), view.flag(VARIADIC))));

    if is_wrapped {
        let wrapped = match Wrapped::of(view, types, &arguments, result) {
            Ok(wrapped) => wrapped,
            Err(reason) => return fail(rw, op, reason),
        };
        // The function is built last, which makes it the heir, and stands first.
        let wrapper = if entry.is_some() { wrapped.define_wrapper(rw)? } else { wrapped.declare_wrapper(rw) };
        rw.insert_before(wrapper);
        if entry.is_none() {
            body = Some(wrapped.call_of_wrapper(rw)?);
            attrs.set("linkage", llvm::LINKAGE.case("private"));
        }
    }
    let body = body.map(|body| rw.move_region(body)).unwrap_or_else(|| rw.empty_region());
    rw.op(llvm::FUNC).attrs(&attrs).region(body).build();
    if let Some(entry) = entry {
        types.change_arguments(rw, entry, arguments);
    }
    rw.replace(op, &[])
}

fn converted_attrs(function: OpView, old: &Signature, arguments: &[ArgumentForm]) -> Result<Attrs> {
    let mut attrs = inherited_attrs(function);
    match function.attr("llvm.linkage") {
        Some(linkage @ Attr::Enum(kind, _)) if **kind == llvm::LINKAGE => attrs.set("linkage", linkage.clone()),
        Some(_) => refuse!("its llvm.linkage must be such as #llvm.linkage<internal>"),
        None => {}
    }
    if let Some(mark) = function.attr("llvm.readnone") {
        ensure!(*mark == Attr::Unit, "its llvm.readnone cannot have a value");
        attrs.set("memory_effects", llvm::no_memory_effects());
    }
    for (ty, own) in old.inputs.iter().zip(function.read("arg_attrs", Attr::as_array).unwrap_or(&[])) {
        let has = |name: &&str| matches!(own, Attr::Dict(own) if own.get(name).is_some());
        if let Some(name) = ["llvm.byval", "llvm.byref"].into_iter().find(has) {
            ensure!(llvm::is_pointer(ty), "Stepdown takes '{name}' only on a pointer, and not on {ty}");
        }
    }
    fit_signature_attrs(&mut attrs, arguments, old.results.len());
    Ok(attrs)
}
