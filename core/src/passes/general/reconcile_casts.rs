//! `reconcile-unrealized-casts`: removes the casts that conversions left, where they cancel.

use crate::diagnostic::Result;
use crate::dialects::builtin;
use crate::ir::{Op, OpView, Opcode, Value};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use rustc_hash::FxHashSet;

const CANCEL_CASTS: Rule = Rule::step("cancel_casts", "Removes casts that end at the types that they started from.");

pub static PASS: Pass = Pass {
    name: "reconcile-unrealized-casts",
    title: "ReconcileUnrealizedCastsPass",
    doc: "Removes chains of builtin.unrealized_conversion_cast that end in the types they began with, or are unused.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[&[CANCEL_CASTS]],
    run,
};

const CAST: Opcode = builtin::UNREALIZED_CONVERSION_CAST;

/// The cast whose results are exactly this one's inputs.
fn cast_before<'m>(cast: &OpView<'m>) -> Option<OpView<'m>> {
    cast.operand(0).defined_by(CAST).filter(|earlier| earlier.result_ids() == cast.operand_ids())
}

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let casts: Vec<_> = rw.module().preorder(root).into_iter().filter(|&op| rw.view(op).is(CAST)).collect();
    for &cast in casts.iter().rev() {
        let last = rw.view(cast);
        // Outside a function, casts can form a circle.
        let mut chain = std::iter::successors(Some(last), cast_before).take(casts.len());
        let first = chain.find(|first| first.operand_types().eq(last.result_types()));
        let is_own = |value: &Value| last.result_ids().contains(value);
        if let Some(inputs) = first.map(OpView::operand_ids).filter(|inputs| !inputs.iter().any(is_own)) {
            rw.working_on(cast, &CANCEL_CASTS, |rw| rw.replace(cast, &inputs))?;
        }
    }
    let has_real_user = |cast: OpView| cast.results().flat_map(|result| result.users()).any(|user| !user.is(CAST));
    let mut pending: Vec<_> = casts.iter().copied().filter(|&cast| has_real_user(rw.view(cast))).collect();
    let mut live = FxHashSet::default();
    while let Some(cast) = pending.pop() {
        if live.insert(cast) {
            pending.extend(rw.view(cast).operands().filter_map(|input| Some(input.defined_by(CAST)?.id)));
        }
    }
    for cast in casts.into_iter().rev() {
        if !live.contains(&cast) && rw.view(cast).block().is_some() {
            rw.erase_unused(cast);
        }
    }
    Ok(())
}
