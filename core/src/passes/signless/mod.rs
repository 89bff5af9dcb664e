//! `tosa-convert-integer-type-to-signless`: turns tensors of `ui8` or `si8` into tensors of `i8`, and so for every width.
//!
//! Every tensor keeps its bits. An op that would then read them differently is rewritten, as `meaning` says.

mod bits;
mod meaning;

use super::{Pass, Scope, lower};
use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::dialects::{row, tosa, verify_op};
use crate::ir::{Attr, Attrs, Op, OpView, Traits, Type};
use crate::rewrite::{Legality, Rewriter, Rules};

pub static PASS: Pass = Pass {
    name: "tosa-convert-integer-type-to-signless",
    title: "TosaConvertIntegerTypeToSignless",
    doc: "Makes every tensor of signed or unsigned integers signless, in function signatures too, and keeps its bits and what ops compute from them.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[],
    run,
};

fn run(rw: &mut Rewriter, function: Op, rules: &Rules) -> Result {
    // As in any conversion, an op that has to change is folded if it can be, while its types still have their signs.
    let must_change = |op: OpView| !op.has(Traits::CONSTANT) && has_signs(op);
    lower(&PASS, rw, function, rules, &|op| if must_change(op) { Legality::Tolerated } else { Legality::Legal })?;

    let ops = rw.module().preorder(function);
    let mentions_signs = |op: OpView| {
        has_signs(op)
            || op.region_arguments().iter().any(|&argument| signless(op.module.type_of(argument)).is_some())
            || (op.is_function() && signless_attrs(op).is_some_and(|attrs| attrs != *op.attrs()))
    };
    if !ops.iter().any(|&op| mentions_signs(rw.view(op))) {
        return Ok(());
    }
    let refusal =
        |op: OpView, reason: Reason| reason.after(&format!("'{}' cannot be made signless: ", op.name())).at(op.span());
    let mut readers = Vec::new();
    for op in ops.iter().map(|&op| rw.view(op)) {
        check(op).map_err(|reason| refusal(op, reason))?;
        readers.extend(meaning::Reader::of(op));
    }
    ops.into_iter().try_for_each(|op| rw.working_on(op, "make_signless", |rw| make_signless(rw, op)))?;
    for reader in readers {
        rw.working_on(reader.op, "keep_meaning", |rw| reader.keep_meaning(rw))
            .map_err(|reason| refusal(rw.view(reader.op), reason))?;
    }
    verify_op(rw.view(function)).map_err(|reason| {
        reason.after("with signless tensors, ").help("use signless types here, and tosa.rescale to read unsigned data")
    })
}

/// `None` for a type that stays as it is.
fn signless(ty: &Type) -> Option<Type> {
    let has_sign = ty.is_tensor() && ty.element().is_int() && !ty.element().is_signless_int();
    Some(ty.with_element(&Type::int(ty.element().width().filter(|_| has_sign)?)))
}

fn has_signs(op: OpView) -> bool {
    op.operand_types().chain(op.result_types()).any(|ty| signless(ty).is_some())
}

/// Refuses an op whose signs are fixed elsewhere.
fn check(op: OpView) -> Result {
    if !has_signs(op) {
        return Ok(());
    }
    let names_global = !op.is_call() && row(op.kind()).is_some_and(|row| row.verify_symbol.is_some());
    ensure!(!names_global, "its type must stay that of the global that it names, which is outside the function");
    if op.result(0).constant().is_some_and(|values| values.as_dense().is_none()) {
        return Err(reason!("its elements are not written in place").help("write them as dense<[...]>"));
    }
    Ok(())
}

fn make_signless(rw: &mut Rewriter, op: Op) -> Result {
    let view = rw.view(op);
    let values = [view.region_arguments(), view.result_ids()].concat();
    if let Some(attrs) = signless_attrs(view).filter(|attrs| attrs != view.attrs()) {
        rw.set_attrs(op, attrs);
    }
    for value in values {
        signless(&rw.type_of(value)).into_iter().for_each(|ty| rw.set_type(value, ty));
    }
    Ok(())
}

/// The attributes of a constant or a function, which repeat its types.
fn signless_attrs(op: OpView) -> Option<Attrs> {
    if op.is(tosa::CONST) {
        let mut attrs = Attrs::default();
        attrs.set("values", op.attr("values")?.as_dense()?.retyped(signless(op.result(0).ty())?).into());
        return Some(attrs);
    }
    let signature = op.attr("function_type").filter(|_| op.is_function())?.as_type()?.signature()?;
    let all = |types: &[Type]| types.iter().map(|ty| signless(ty).unwrap_or_else(|| ty.clone())).collect();
    let mut attrs = op.attrs().clone();
    attrs.set("function_type", Attr::Type(Type::function(all(&signature.inputs), all(&signature.results))));
    Some(attrs)
}
