//! Decides, from a function's last op to its first, which operands work in place, and lists the copies for the rest.

mod access;
mod conflict;
mod every_write;
mod globals;
mod loops;
mod order;
mod planned;
mod sharing;
mod timeline;

pub use access::Operand;
pub use planned::{Cause, Place, PlannedCopy};

use super::calls::Calls;
use super::interface::{ensure_restricted, how, refusal};
use super::options::{BOUNDARIES, COPY_BEFORE_WRITE, LOOP_ALLOCS};
use crate::diagnostic::{Result, reason};
use crate::dialects::Bufferize;
use crate::dialects::func::signature;
use crate::ir::{Module, Op, OpView, Value};
use crate::known_faults::{Fault, STORE_LOSES_TENSOR, WRITE_AFTER_BRANCH, WRITE_TO_RETURNED_CONSTANT};
use crate::rewrite::Rewriter;
use access::{Accesses, Relation, Summary, arguments, tensor_operands};
use order::Order;
use rustc_hash::{FxHashMap, FxHashSet};
use sharing::Sharing;
use std::collections::BTreeSet;

pub fn plan(rw: &mut Rewriter, root: Op, calls: &Calls) -> Result<Vec<PlannedCopy>> {
    if rw.settings.flag(COPY_BEFORE_WRITE) {
        return every_write::plan(&Accesses::new(rw.module(), calls, rw.settings.flag(BOUNDARIES), &[]), root);
    }
    let ops = rw.module().preorder(root);
    let stores: Vec<_> = ops.iter().copied().filter(|&op| how(rw.view(op)) == Bufferize::GlobalStore).collect();
    let branch = ops.into_iter().find(|&op| !rw.view(op).successors().is_empty());
    let mut faults = Vec::new();
    let Plan { mut copies, read_only_call } = plan_module(rw, calls, &stores, &[]).or_else(|refusal| {
        // A returned constant that cannot be copied is no obstacle to MLIR 22.
        faults.push(&WRITE_TO_RETURNED_CONSTANT);
        let theirs = plan_module(rw, calls, &stores, &faults).ok();
        let allowed = rw.concerning(root, |rw| rw.only_as_mlir_22(&WRITE_TO_RETURNED_CONSTANT));
        theirs.filter(|_| allowed.is_ok()).ok_or(refusal)
    })?;
    // A fault of the analysis matters, and is worth a remark, only if it leads to other copies.
    let suspects = [
        (stores.first().copied(), &STORE_LOSES_TENSOR),
        (branch, &WRITE_AFTER_BRANCH),
        (read_only_call, &WRITE_TO_RETURNED_CONSTANT),
    ];
    for (witness, fault) in suspects {
        let Some(witness) = witness else { continue };
        let Ok(theirs) = plan_module(rw, calls, &stores, &[&faults[..], &[fault]].concat()) else { continue };
        let is_shared = |copy: &&PlannedCopy| copy.fault().is_none();
        if theirs.copies.iter().filter(is_shared).eq(copies.iter().filter(is_shared)) {
            continue;
        }
        // Many calls may give constants, so that remark goes to the op that would write to one.
        let common = copies.iter().zip(&theirs.copies).take_while(|(ours, theirs)| ours == theirs).count();
        let write = copies.get(common).filter(|_| fault == &WRITE_TO_RETURNED_CONSTANT);
        if reproduces(rw, write.map_or(witness, |copy| copy.place.op()), fault) {
            copies = theirs.copies;
            faults.push(fault);
        }
    }
    copies.retain(|copy| copy.fault().is_none_or(|fault| !reproduces(rw, copy.place.op(), fault)));
    Ok(copies)
}

/// For each tensor, the operands whose whole buffer it would have, or one of whose, if they worked in place.
pub type WholeBuffers = FxHashMap<Value, Vec<Operand>>;

/// Analyzes as MLIR 22 does, faults and all, so the answer serves to choose a rewrite but not to justify one.
pub fn whole_buffers(module: &Module, root: Op) -> Result<WholeBuffers> {
    for op in module.preorder(root).into_iter().map(|op| module.op(op)) {
        ensure_restricted(op).map_err(|reason| refusal(op, reason))?;
    }
    let calls = Calls::within(module, root);
    let faults = [&STORE_LOSES_TENSOR, &WRITE_AFTER_BRANCH, &WRITE_TO_RETURNED_CONSTANT];
    let mut accesses = Accesses::new(module, &calls, !module.op(root).is_function(), &faults);
    let mut sources = WholeBuffers::default();
    for (position, &function) in calls.order.iter().enumerate() {
        let ops: Vec<_> = module.postorder(function).into_iter().map(|op| module.op(op)).collect();
        let mut analysis = Analysis::of(&mut accesses, function, &ops)?;
        if position < calls.ordered {
            analysis.summarize(module.op(function));
        }
        for operand in ops.into_iter().flat_map(tensor_operands) {
            let whole = accesses.aliases(operand).into_iter().filter(|alias| alias.1 != Relation::MayOverlap);
            whole.for_each(|(value, _)| sources.entry(value).or_default().push(operand));
        }
    }
    Ok(sources)
}

fn reproduces(rw: &mut Rewriter, op: Op, fault: &'static Fault) -> bool {
    rw.concerning(op, |rw| Ok(rw.reproduce(fault))).unwrap_or(false)
}

struct Plan {
    copies: Vec<PlannedCopy>,
    /// The first call that may give a constant or a global.
    read_only_call: Option<Op>,
}

fn plan_module(rw: &Rewriter, calls: &Calls, stores: &[Op], faults: &[&'static Fault]) -> Result<Plan> {
    let (module, boundaries) = (rw.module(), rw.settings.flag(BOUNDARIES));
    let mut accesses = Accesses::new(module, calls, boundaries, faults);
    let stored = stores.iter().filter_map(|&store| module.op(store).attr("global")).collect();
    let called: FxHashSet<_> = calls.callees.values().collect();
    let (mut copies, mut read_only_call) = (Vec::new(), None);
    for (position, &function) in calls.order.iter().enumerate() {
        if position == calls.ordered {
            assume_read_only_results(&mut accesses);
        }
        let ops: Vec<_> = module.postorder(function).into_iter().map(|op| module.op(op)).collect();
        let gives_read_only = |op: &&OpView| op.results().any(|result| accesses.is_returned_read_only(result));
        read_only_call = read_only_call.or_else(|| ops.iter().find(gives_read_only).map(|op| op.id));
        let mut analysis = Analysis::of(&mut accesses, function, &ops)?;
        for &op in &ops {
            analysis.plan_op(op, rw.settings.flag(LOOP_ALLOCS), &mut copies).map_err(|reason| refusal(op, reason))?;
        }
        copies.extend(analysis.copies_of_globals(called.contains(&function), &ops, &stored));
        if position < calls.ordered {
            analysis.summarize(module.op(function));
        }
    }
    Ok(Plan { copies, read_only_call })
}

/// The functions that lead to a recursion get no summary, so each may return what is read-only in any of them.
fn assume_read_only_results(accesses: &mut Accesses) {
    let (module, calls) = (accesses.module, accesses.calls);
    let functions = &calls.order[calls.ordered..];
    let ops = functions.iter().flat_map(|&function| module.preorder(function));
    if ops.flat_map(|op| module.op(op).results()).any(|value| value.ty().is_tensor() && !accesses.is_writable(value)) {
        for &function in functions {
            let results = signature(module.op(function)).into_iter().flat_map(|ty| ty.results.iter().enumerate());
            accesses.read_only_results.extend(results.filter(|(_, ty)| ty.is_tensor()).map(|(at, _)| (function, at)));
        }
    }
}

/// The decisions for one function.
struct Analysis<'a, 'm> {
    accesses: &'a mut Accesses<'m>,
    order: Order<'m>,
    sharing: Sharing,
    out_of_place: FxHashMap<Operand, Cause>,
}

/// Whether a copy of the operand cannot be made, or could not be handed on.
fn must_work_in_place(accesses: &Accesses, operand: Operand) -> bool {
    let op = accesses.module.op(operand.op);
    matches!(how(op), Bufferize::Yield | Bufferize::ToBuffer | Bufferize::Materialize)
        || (accesses.value(operand).ty().rank().is_none() && !accesses.is_opaque(op))
}

impl<'a, 'm> Analysis<'a, 'm> {
    fn of(accesses: &'a mut Accesses<'m>, function: Op, ops: &[OpView<'m>]) -> Result<Self> {
        let module = accesses.module;
        let (order, mut sharing) = (Order::within(module, function), Sharing::default());
        let values = ops.iter().flat_map(|op| [op.result_ids(), op.region_arguments()].concat());
        values
            .filter(|&value| module.type_of(value).is_tensor())
            .for_each(|value| sharing.add(accesses, &order, value));

        let operands = ops.iter().rev().copied().flat_map(tensor_operands);
        let (forced, free): (Vec<_>, Vec<_>) = operands.partition(|&operand| must_work_in_place(accesses, operand));
        for operand in forced {
            if sharing.obstacle(accesses, &order, operand).is_some() {
                let reason = reason!("its buffer may be written, but the tensor must keep its elements");
                let op = module.op(operand.op);
                let help = match how(op) {
                    Bufferize::ToBuffer => "mark it 'read_only'",
                    Bufferize::Materialize => "use linalg.copy, whose destination may move to a new buffer",
                    _ => "run tosa-infer-shapes first: an unranked tensor cannot be copied",
                };
                return Err(refusal(op, reason.help(help)));
            }
            sharing.work_in_place(accesses, &order, operand);
        }
        let mut out_of_place = FxHashMap::default();
        for operand in free {
            match sharing.obstacle(accesses, &order, operand) {
                Some(cause) => drop(out_of_place.insert(operand, cause)),
                None => sharing.work_in_place(accesses, &order, operand),
            }
        }
        let mut analysis = Self { accesses, order, sharing, out_of_place };
        ops.iter().flat_map(|op| op.results()).for_each(|result| analysis.find_same_buffer(result.id));
        Ok(analysis)
    }

    fn find_same_buffer(&mut self, result: Value) {
        let accesses = &mut *self.accesses;
        let buffer = |(source, relation): &(Operand, Relation)| {
            let is_whole = *relation != Relation::MayOverlap && !self.out_of_place.contains_key(source);
            is_whole.then(|| accesses.first_with_buffer(accesses.value(*source).id))
        };
        let sources = accesses.sources(result);
        let certain = sources.iter().filter(|source| source.1 == Relation::Same).find_map(buffer);
        let agreed = || {
            sources.first().and_then(buffer).filter(|&first| sources.iter().all(|other| buffer(other) == Some(first)))
        };
        if let Some(first) = certain.or_else(agreed) {
            accesses.same_as.insert(result, first);
        }
    }

    fn plan_op(&self, op: OpView, loops_may_allocate: bool, copies: &mut Vec<PlannedCopy>) -> Result {
        let accesses = &*self.accesses;
        for operand in tensor_operands(op).filter(|_| !accesses.is_opaque(op)) {
            let Some(&cause) = self.out_of_place.get(&operand) else { continue };
            let (value, writes) = (accesses.value(operand), accesses.writes(operand));
            let is_view = matches!(accesses.aliases(operand)[..], [(result, _)]
                if !writes && accesses.sources(result).len() == 1 && op.module.type_of(result).rank().is_some());
            let is_needed = accesses.reads(operand) || (!writes && accesses.is_read_through(operand));
            copies.push(PlannedCopy {
                place: if is_view && op.results().len() == 1 { Place::After(op.id) } else { Place::Before(operand) },
                cause,
                keeps_elements: is_needed && !accesses.definitions(value.id).is_empty(),
            });
        }
        if matches!(how(op), Bufferize::For | Bufferize::While) {
            self.plan_loop(op, loops_may_allocate, copies)?;
        }
        Ok(())
    }

    /// Records what the function does with its arguments and what it returns, for the analysis of its callers.
    fn summarize(&mut self, function: OpView) {
        let returns: Vec<_> = function.children().filter(|op| op.is_return()).collect();
        let mut positions_by_group = FxHashMap::<_, BTreeSet<_>>::default();
        for (position, value) in returns.iter().flat_map(|op| op.operands().enumerate()) {
            positions_by_group.entry(self.sharing.group_number(value.id)).or_default().insert(position);
            if self.sharing.group(value.id).is_some_and(|group| group.has_read_only_result) {
                self.accesses.read_only_results.insert((function.id, position));
            }
        }
        for (index, &argument) in arguments(function, 0).iter().enumerate() {
            let Some(group) = self.sharing.group(argument) else { continue };
            let given = |position| returns.iter().map(move |op| op.operand(position).id);
            let shared = positions_by_group.get(&self.sharing.group_number(argument));
            let shared: Vec<_> = shared.into_iter().flatten().copied().collect();
            let is_same = |at| shared.len() == 1 && given(at).all(|value| self.accesses.are_same(value, argument));
            let results = shared
                .iter()
                .map(|&at| (at, if is_same(at) { Relation::Same } else { Relation::MayOverlap }))
                .collect();
            let summary = Summary { reads: self.accesses.is_read(argument), writes: !group.writes.is_empty(), results };
            self.accesses.summaries.insert((function.id, index), summary);
        }
    }
}
