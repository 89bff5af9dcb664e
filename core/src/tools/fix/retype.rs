//! Writes another type for a value, in the user's own text, wherever that text spells it.

use crate::diagnostic::Span;
use crate::ir::{Def, OpView, Type, ValueView};
use crate::text::Parsed;

/// Where the source spells the type of a result of the op at `op`: in that op, in each user, and in the signature of a
/// function that returns it. `parsed` must have kept its tensor types.
pub fn spellings(parsed: &Parsed, op: Span, result: usize) -> Option<Vec<Span>> {
    let module = &parsed.module;
    let ops: Vec<_> = module.preorder(module.root).into_iter().map(|op| module.op(op)).collect();
    let value = ops.iter().find(|candidate| candidate.span() == op)?.result(result);

    // An op's own text runs up to the name of the next op.
    let written_in = |op: OpView| {
        let next = ops.iter().map(|other| other.span().start).filter(|&start| start > op.span().start).min();
        let own = op.span().start..next.unwrap_or(u32::MAX);
        parsed.tensor_types.iter().filter(|span| own.contains(&span.start)).copied().collect::<Vec<_>>()
    };
    // Signatures come last, so a value is found by how many tensors follow it.
    let from_the_end = |op: OpView, following: &mut dyn Iterator<Item = &Type>| {
        written_in(op).into_iter().nth_back(following.filter(|ty| ty.is_tensor()).count())
    };

    let Def::Result(definition, _) = value.def() else { return None };
    let definition = module.op(definition);
    let mut spans = vec![from_the_end(definition, &mut definition.result_types().skip(result + 1))?];
    for (user, position) in module.uses(value.id).map(|used| module.user(used)) {
        let user = module.op(user);
        let following = user.operands().skip(position + 1).chain(user.results()).map(ValueView::ty);
        spans.push(from_the_end(user, &mut following.clone())?);
        if user.is_return() {
            spans.push(from_the_end(user.parent()?, &mut following.clone())?);
        }
    }
    spans.sort();
    spans.dedup();
    Some(spans)
}
