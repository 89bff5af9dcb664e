//! `tosa-convert-integer-type-to-signless`: turns tensors of `ui8` or `si8` into tensors of `i8`, and so for every width.
//!
//! Every tensor keeps its bits. An op that would then read them differently is rewritten, as `meaning` says.

mod bits;
mod meaning;

use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::dialects::{row, tosa, verify_op};
use crate::ir::{Attrs, Op, OpView, Traits};
use crate::passes::signs::SIGNLESS;
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rule, Rules, TypeConversion};

const MAKE_SIGNLESS: Rule = Rule::step("make_signless", "Takes the sign out of an op's integer types.");
const KEEP_MEANING: Rule = Rule::step(
    "keep_meaning",
    "Rewrites an op that read its elements as unsigned, so that it computes the same from signless ones.",
);

pub static PASS: Pass = Pass {
    name: "tosa-convert-integer-type-to-signless",
    title: "TosaConvertIntegerTypeToSignless",
    doc: "Makes every tensor of signed or unsigned integers signless, in function signatures too, and keeps its bits and what ops compute from them.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[MAKE_SIGNLESS, KEEP_MEANING]],
    run,
};

fn run(rw: &mut Rewriter, function: Op, rules: &Rules) -> Result {
    // As in any conversion, an op that has to change is folded if it can be, while its types still have their signs.
    let must_change = |op: OpView| !op.has(Traits::CONSTANT) && SIGNLESS.changes_op(op);
    lower(&PASS, rw, function, rules, &|op| if must_change(op) { Legality::Tolerated } else { Legality::Legal })?;

    let ops = rw.module().preorder(function);
    let mentions_signs = |op: OpView| {
        SIGNLESS.changes_op(op)
            || op.region_arguments().iter().any(|&argument| SIGNLESS.changes(op.module.type_of(argument)))
            || SIGNLESS.converted_signature(op).is_some()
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
    ops.into_iter().try_for_each(|op| rw.working_on(op, &MAKE_SIGNLESS, |rw| make_signless(rw, op)))?;
    for reader in readers {
        rw.working_on(reader.op, &KEEP_MEANING, |rw| reader.keep_meaning(rw))
            .map_err(|reason| refusal(rw.view(reader.op), reason))?;
    }
    verify_op(rw.view(function)).map_err(|reason| {
        reason.after("with signless tensors, ").help("use signless types here, and tosa.rescale to read unsigned data")
    })
}

/// Refuses an op whose signs are fixed elsewhere.
fn check(op: OpView) -> Result {
    if !SIGNLESS.changes_op(op) {
        return Ok(());
    }
    let names_global = !op.is_call() && row(op.kind()).is_some_and(|row| row.verify_symbol.is_some());
    ensure!(!names_global, "its type must stay that of the global that it names, which is outside the function");
    if op.result(0).constant().is_some_and(|values| values.as_dense().is_none()) {
        return Err(reason!("its elements are not written in place").help("write them as dense<[...]>"));
    }
    Ok(())
}

/// Every op changes with its values, so none needs a cast.
fn make_signless(rw: &mut Rewriter, op: Op) -> Result {
    let constant = rw.view(op).result(0);
    let values = constant.defined_by(tosa::CONST).and_then(|_| constant.constant()?.as_dense());
    if let Some((values, ty)) = values.zip((SIGNLESS.convert)(constant.ty())) {
        let mut attrs = Attrs::default();
        attrs.set("values", values.retyped(ty).into());
        rw.set_attrs(op, attrs);
    }
    TypeConversion::new(&SIGNLESS).convert_op(rw, op, &|_| false);
    Ok(())
}
