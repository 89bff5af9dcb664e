//! Deallocations that name a buffer twice or in vain, and clones that can be done without.

use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::{bufferization, memref};
use crate::ir::{Effects, Op, OpView, ValueView};
use crate::known_faults::CLONE_OUTLIVES_SOURCE;
use crate::passes::buffers::aliases::{Origins, frees, is_allocated, viewed};
use crate::passes::build::arith;
use crate::passes::build::ownership::{Dealloc, Owned, dealloc, set_owned, truth};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

pub const DEALLOCS: &[Rule] = &[
    rule!(free_once, [bufferization::DEALLOC], "Names each buffer to free once, on either of its conditions.")
        .answers_to("DeallocRemoveDuplicateDeallocMemrefs"),
    rule!(retain_once, [bufferization::DEALLOC], "Names each retained buffer once.")
        .answers_to("DeallocRemoveDuplicateRetainedMemrefs"),
    rule!(erase_empty_dealloc, [bufferization::DEALLOC], "Erases a deallocation that has no buffer to free.")
        .answers_to("EraseEmptyDealloc"),
    rule!(drop_never_freed, [bufferization::DEALLOC], "Leaves out the buffers whose condition is false.")
        .answers_to("EraseAlwaysFalseDealloc"),
    rule!(free_allocation_itself, [bufferization::DEALLOC], "Frees an allocation rather than the base taken from it.")
        .answers_to("SkipExtractMetadataOfAlloc"),
    rule!(erase_only_freed, [bufferization::DEALLOC], "Erases the allocations that are used only by being freed.")
        .answers_to("RemoveAllocDeallocPairWhenNoOtherUsers"),
];

pub const CLONES: &[Rule] = &[rule!(
    share_instead_of_clone,
    [bufferization::CLONE],
    "Uses a buffer in place of its clone, where the block goes on to free just one of the two."
)
.answers_to("SimplifyClones")];

fn free_once(rw: &mut Rewriter, op: Op) -> Rewritten {
    let owned = Dealloc::of(rw.view(op)).owned;
    let mut conditions = IndexMap::<_, _, FxBuildHasher>::default();
    for &Owned { buffer, condition } in &owned {
        let so_far = conditions.entry(buffer).or_insert(condition);
        if *so_far != condition {
            *so_far = arith::apply(rw, arith::ORI, &[*so_far, condition]);
        }
    }
    ensure!(conditions.len() < owned.len(), "it frees no buffer twice");
    let distinct: Vec<_> = conditions.into_iter().map(|(buffer, condition)| Owned { buffer, condition }).collect();
    set_owned(rw, op, &distinct);
    Ok(())
}

fn retain_once(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Dealloc { owned, retained } = Dealloc::of(rw.view(op));
    let mut distinct = IndexSet::<_, FxBuildHasher>::default();
    let positions: Vec<_> = retained.iter().map(|&buffer| distinct.insert_full(buffer).0).collect();
    ensure!(distinct.len() < retained.len(), "it retains no buffer twice");
    let results = dealloc(rw, &owned, &Vec::from_iter(distinct));
    rw.replace(op, &positions.into_iter().map(|position| results[position]).collect::<Vec<_>>())
}

fn erase_empty_dealloc(rw: &mut Rewriter, op: Op) -> Rewritten {
    ensure!(rw.view(op).slot("memrefs").len() == 0, "it has buffers to free");
    let never = truth(rw, false);
    let results = vec![never; rw.view(op).results().len()];
    rw.replace(op, &results)
}

fn drop_never_freed(rw: &mut Rewriter, op: Op) -> Rewritten {
    let owned = Dealloc::of(rw.view(op)).owned;
    let left: Vec<_> = owned.iter().copied().filter(|it| rw.value(it.condition).constant_int() != Some(0)).collect();
    ensure!(left.len() < owned.len(), "none of its conditions is the constant false");
    set_owned(rw, op, &left);
    Ok(())
}

fn free_allocation_itself(rw: &mut Rewriter, op: Op) -> Rewritten {
    let owned = Dealloc::of(rw.view(op)).owned;
    let direct = |&Owned { buffer, condition }: &Owned| {
        let source = rw.value(buffer).defined_by(memref::EXTRACT_STRIDED_METADATA).map(|base| base.operand(0));
        Owned { buffer: source.filter(|&source| is_allocated(source)).map_or(buffer, |source| source.id), condition }
    };
    let direct: Vec<_> = owned.iter().map(direct).collect();
    ensure!(direct != owned, "none of its buffers is the base of an allocation");
    set_owned(rw, op, &direct);
    Ok(())
}

fn erase_only_freed(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (mut left, mut idle) = (Vec::new(), Vec::new());
    for owned in Dealloc::of(rw.view(op)).owned {
        let buffer = rw.value(owned.buffer);
        match buffer.defining_op().filter(|maker| maker.effects() == Effects::ALLOCATES && buffer.has_one_use()) {
            Some(allocation) => idle.push(allocation.id),
            None => left.push(owned),
        }
    }
    ensure!(!idle.is_empty(), "each of its buffers has other uses");
    set_owned(rw, op, &left);
    idle.into_iter().for_each(|allocation| rw.erase(allocation));
    Ok(())
}

fn share_instead_of_clone(rw: &mut Rewriter, op: Op) -> Rewritten {
    let clone = rw.view(op);
    let (source, copy) = (clone.operand(0), clone.result(0));
    if source.ty() != copy.ty() {
        memref::ensure_castable(source, copy)?;
    }
    let deallocs = [only_dealloc(copy)?, only_dealloc(viewed(source))?];
    let spare = match deallocs.map(|free| free.filter(|free| free.block() == clone.block())) {
        [Some(only), None] | [None, Some(only)] => only,
        _ => refuse!("its block frees both buffers, or neither"),
    };
    // Whatever is freed in between may be the source under another name.
    let next_free = std::iter::successors(clone.next(), |op| op.next()).find(|&op| frees(op));
    ensure!(next_free.is_some_and(|free| free.id == spare.id), "another buffer is freed first");

    let between = std::iter::successors(clone.next(), |op| op.next()).take_while(|op| op.id != spare.id);
    let both = [source, copy].map(Origins::of);
    let is_at_risk = between.flat_map(|op| op.module.preorder(op.id)).any(|op| may_free(rw.view(op), &both));

    let (spare, source, ty) = (spare.id, source.id, copy.ty().clone());
    if is_at_risk {
        rw.only_as_mlir_22(&CLONE_OUTLIVES_SOURCE)?;
    }
    let shared = if rw.type_of(source) == ty { source } else { arith::cast(rw, memref::CAST, source, &ty) };
    rw.replace(op, &[shared])?;
    rw.erase(spare);
    Ok(())
}

fn may_free(op: OpView, buffers: &[Origins]) -> bool {
    let mut freed = op.slot("memrefs").chain(frees(op).then(|| op.operand(0))).map(Origins::of);
    (frees(op) || op.is(bufferization::DEALLOC)) && freed.any(|freed| buffers.iter().any(|it| it.may_meet(&freed)))
}

fn only_dealloc(buffer: ValueView) -> Result<Option<OpView>> {
    let mut deallocs = buffer.users().filter(|user| user.is(memref::DEALLOC));
    let first = deallocs.next();
    ensure!(deallocs.next().is_none(), "one of the buffers is freed in several places");
    Ok(first)
}
