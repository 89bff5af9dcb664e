//! Goes from pairs of ops to families: the other new ops that were made with each, and the old ops that ended in it.

use super::pairs::{AFTER, BEFORE, Pairs};
use super::replaced::Values;
use super::side::{Likeness, hash};
use crate::ir::{Location, Op, OpView, Traits, ValueView};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each new op, the earlier op on whose behalf it was made. `kept` has the later ops that are not new.
pub fn sources(pairs: &Pairs, values: &Values, kept: &FxHashMap<Op, Op>) -> FxHashMap<Op, Op> {
    let replaced: Vec<_> = pairs.all().filter(|[_, new]| !kept.contains_key(&new.id)).collect();
    let mut sources: FxHashMap<_, _> = replaced.iter().map(|[old, new]| (new.id, old.id)).collect();
    let feeds = [BEFORE, AFTER].map(|side| values.feeds(pairs, side));
    let is_blank = |side: usize, op: OpView| feeds[side][op.id].is_none();
    let after = &pairs.sides[AFTER];

    // What leads up to the new op, back to the values that stand for the old op's operands.
    for &[old, new] in replaced.iter().filter(|[old, _]| old.symbol_name().is_none()) {
        let is_known = |value: ValueView| {
            values.partner(BEFORE, value.id).is_some() || value.defining_op().is_none_or(|op| is_blank(BEFORE, op))
        };
        // Otherwise there is no telling where the ops of this one end, and those of its operands start.
        let is_bounded = old.operands().all(is_known);
        let mut waiting = vec![new];
        while let Some(op) = waiting.pop() {
            let open = op.operands().filter(|value| values.partner(AFTER, value.id).is_none());
            let givers = open.filter_map(ValueView::defining_op).filter(|&giver| is_bounded || is_blank(AFTER, giver));
            for next in givers.chain(op.children()) {
                if after.is_free(next) && pairs.may_descend([old, next]) && !sources.contains_key(&next.id) {
                    sources.insert(next.id, old.id);
                    waiting.push(next);
                }
            }
        }
    }

    let by_location = gone_by_location(pairs, kept);
    let computing: FxHashSet<_> =
        replaced.iter().filter(|[old, _]| !is_blank(BEFORE, *old)).map(|it| it[0].id).collect();
    for op in after.free() {
        let located = after.facts[op.id].location.and_then(|location| *by_location.get(&location)?);
        let around = op.parent().filter(|parent| parent.symbol_name().is_none());
        let source_of = |op: OpView| sources.get(&op.id).copied();
        let filling = || filled_buffer(op).and_then(source_of).filter(|source| computing.contains(source));
        let source = source_of(op).or(located).or_else(|| around.and_then(source_of)).or_else(filling);
        sources.extend(source.map(|source| (op.id, source)));
    }
    sources
}

/// The op that gives the buffer which an op writes, or views.
fn filled_buffer(op: OpView) -> Option<OpView> {
    let is_filling = op.view_kind().is_some() || (op.results().len() == 0 && op.may_write());
    op.operands().rfind(|value| is_filling && value.ty().is_memref())?.defining_op()
}

/// For each location, the op with it that is gone, apart from those within that op; `None` if there are several.
fn gone_by_location(pairs: &Pairs, kept: &FxHashMap<Op, Op>) -> FxHashMap<u64, Option<Op>> {
    let before = &pairs.sides[BEFORE];
    let is_gone = |op: OpView| before.partners[op.id].is_none_or(|partner| !kept.contains_key(&partner.id));
    let mut gone = FxHashMap::default();
    for &op in before.ops.iter().filter(|&&op| is_gone(op)) {
        let Some(location) = before.facts[op.id].location else { continue };
        if !op.parent().is_some_and(|parent| is_gone(parent) && before.facts[parent.id].location == Some(location)) {
            gone.entry(location).and_modify(|only| *only = None).or_insert(Some(op.id));
        }
    }
    gone
}

/// Gives heirs to the ops that gave way to an equal op, or were fused into another.
pub fn add_absorbed(pairs: &Pairs, values: &Values, heirs: &mut FxHashMap<Op, Op>) {
    let [before, after] = &pairs.sides;
    let Some(module) = after.ops.first().map(|root| root.module) else { return };
    let mut fused_at = FxHashMap::default();
    for op in after.ops.iter().filter(|op| after.facts[op.id].location.is_none()) {
        if let Some(Location::Fused(_, parts)) = op.loc().written.as_deref() {
            parts.iter().for_each(|part| _ = fused_at.entry(hash(part)).or_insert(op.id));
        }
    }
    // Users come first, so that a chain of fused ops leads to its end.
    for &op in before.ops.iter().rev() {
        if heirs.contains_key(&op.id) {
            continue;
        }
        let successor = op.results().next().and_then(|result| values.partner(BEFORE, result.id));
        let equal = successor.and_then(|value| module.value(value).defining_op());
        let equal = equal.filter(|&it| before.likeness(op, Likeness::Whole) == after.likeness(it, Likeness::Whole));
        let fused = || {
            let mut users = op.results().flat_map(ValueView::users).map(|user| heirs.get(&user.id).copied());
            let heir = users.next()?.filter(|&heir| users.all(|other| other == Some(heir)))?;
            let has_body = !op.regions().is_empty() && !op.has(Traits::ISOLATED);
            (has_body && successor.is_none() && module.op(heir).name() == op.name()).then_some(heir)
        };
        let with_body = || {
            let mut homes = op.children().filter_map(|child| before.partners[child.id]?.parent());
            let home = homes.next().filter(|home| home.name() == op.name() && !op.has(Traits::ISOLATED))?;
            homes.all(|other| other.id == home.id).then_some(home.id)
        };
        let located = || fused_at.get(&before.facts[op.id].location?).copied();
        let heir = equal.map(|equal| equal.id).or_else(fused).or_else(with_body).or_else(located);
        heirs.extend(heir.map(|heir| (op.id, heir)));
    }
}
