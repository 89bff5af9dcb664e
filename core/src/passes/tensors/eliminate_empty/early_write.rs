//! Whether a program can tell that a buffer is written before the op that says so.

use crate::ir::{Effects, Module, Op, OpView, ValueView};
use crate::passes::buffers::aliases::viewed;
use crate::passes::places::{Places, outwards};
use rustc_hash::FxHashSet;

/// Whether computing the source of `copy` in its destination buffer, from `place` on, could change what the program
/// sees there or in the source. Only the buffer's own views are followed: 'restrict' rules out other names for it.
pub fn may_show(module: &Module, places: &mut Places, place: Op, copy: Op) -> bool {
    let copy = module.op(copy);
    let always_follows = outwards(module.op(place)).any(|op| op.block() == copy.block());
    let is_source_shared = copy.operand(0).users().nth(1).is_some();
    let is_unaffected = |user: OpView| {
        let changes_source = is_source_shared && user.effects().intersects(Effects::WRITES | Effects::FREES);
        places.precedes(module, user.id, place) || (places.precedes(module, copy.id, user.id) && !changes_source)
    };
    !always_follows || !accesses(copy.operand(1)).into_iter().filter(|user| user.id != copy.id).all(is_unaffected)
}

/// The ops that may touch the buffer's memory through it or a view, or that hand it on under another name.
fn accesses(buffer: ValueView<'_>) -> Vec<OpView<'_>> {
    let (mut pending, mut seen) = (vec![viewed(buffer)], FxHashSet::default());
    let mut found = Vec::new();
    while let Some(view) = pending.pop() {
        for user in view.users().filter(|user| seen.insert(user.id)) {
            let only_measures =
                user.is_pure() && user.results().len() > 0 && !user.result_types().any(|ty| ty.is_memref());
            match user.view_kind() {
                Some(_) => pending.push(user.result(0)),
                None => found.extend((!only_measures).then_some(user)),
            }
        }
    }
    found
}
