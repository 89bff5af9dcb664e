//! Private functions that return, with each buffer, whether their caller owns it.

use crate::diagnostic::Result;
use crate::dialects::func;
use crate::ir::{Attr, Attrs, Op, OpView, Traits, Type};
use crate::rewrite::{Rewriter, Rule};

pub const DYNAMIC_OWNERSHIP: &str = "private-function-dynamic-ownership";

pub const RETURN_OWNERSHIP: Rule =
    Rule::step("return_ownership", "Gives a private function a result of i1 for each buffer that it returns.");

/// Whether the op is a function that returns a condition for each buffer.
pub fn tells_ownership(rw: &Rewriter, op: OpView) -> bool {
    let is_private = op.attr("sym_visibility").and_then(Attr::as_str) == Some("private");
    rw.settings.flag(DYNAMIC_OWNERSHIP) && op.is_function() && is_private && op.entry(0).is_some()
}

pub fn is_told_ownership(rw: &Rewriter, call: OpView) -> bool {
    let table = call.ancestors().find(|outer| outer.has(Traits::SYMBOL_TABLE));
    let callee = table.and_then(|table| call.module.symbol(table.id, call.callee()?));
    callee.is_some_and(|callee| tells_ownership(rw, callee))
}

pub fn add_condition_results(rw: &mut Rewriter, function: Op) -> Result {
    let view = rw.view(function);
    let signature = func::signature(view)?;
    let added = signature.results.iter().filter(|ty| ty.is_memref()).count();
    let results = [signature.results.to_vec(), vec![Type::I1; added]].concat();
    let mut attrs = with_blank_result_attrs(view, added);
    attrs.set("function_type", Attr::Type(Type::function(signature.inputs.to_vec(), results)));
    if added > 0 {
        rw.set_attrs(function, attrs);
    }
    Ok(())
}

/// The attributes of a function or a call that gains results.
pub fn with_blank_result_attrs(op: OpView, added: usize) -> Attrs {
    let mut attrs = op.attrs().clone();
    if let Some(each) = op.attr("res_attrs").and_then(Attr::as_array) {
        let blanks = std::iter::repeat_n(Attr::Dict(Attrs::default()), added);
        attrs.set("res_attrs", Attr::array(each.iter().cloned().chain(blanks)));
    }
    attrs
}
