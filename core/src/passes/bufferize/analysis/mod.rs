//! Decides, from a function's last op to its first, which operands work in place, and lists the copies for the rest.

mod access;
mod conflict;
mod order;
mod sharing;

pub use access::{BOUNDS, Operand, arguments, yielded};

use super::{BOUNDARIES, Calls, LOOP_ALLOCS, refusal};
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Attr, Def, Op, OpView, Value};
use crate::known_faults::{LOAD_SHARES_GLOBAL, STORE_LOSES_TENSOR};
use crate::rewrite::Rewriter;
use access::{Accesses, Relation, Summary, tensor_operands};
use order::{Order, is_in_block};
use rustc_hash::{FxHashMap, FxHashSet};
use sharing::Sharing;

/// Why a tensor needs a buffer of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    ReadLater,
    ReadInNextRound,
    ReadOnly,
    CarriedByLoop,
    GlobalChanges,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Before(Operand),
    /// The result of a view is copied rather than its operand, which may be far larger.
    After(Op),
}

#[derive(Clone, Copy, PartialEq)]
pub struct PlannedCopy {
    pub place: Place,
    pub cause: Cause,
    /// Whether the new buffer must start with the old one's elements.
    pub keeps_elements: bool,
}

pub fn plan(rw: &mut Rewriter, root: Op, calls: &Calls) -> Result<Vec<PlannedCopy>> {
    let mut stores = rw.module().preorder(root);
    stores.retain(|&op| rw.view(op).is("ml_program.global_store"));
    let mut copies = plan_module(rw, calls, &stores, false)?;
    if let Some(&store) = stores.first() {
        let (of_loads, of_others): (Vec<_>, Vec<_>) =
            copies.iter().partition(|copy| copy.cause == Cause::GlobalChanges);
        let mut theirs = plan_module(rw, calls, &stores, true).unwrap_or_else(|_| of_others.clone());
        theirs.retain(|copy| copy.cause != Cause::GlobalChanges);
        copies = rw.working_on(store, super::PASS.name, |rw| {
            let mut copies = if theirs != of_others && rw.reproduce(&STORE_LOSES_TENSOR) { theirs } else { of_others };
            if !of_loads.is_empty() && !rw.reproduce(&LOAD_SHARES_GLOBAL) {
                copies.extend(of_loads);
            }
            Ok(copies)
        })?;
    }
    Ok(copies)
}

fn plan_module(rw: &Rewriter, calls: &Calls, stores: &[Op], stores_as_mlir_22: bool) -> Result<Vec<PlannedCopy>> {
    let (module, boundaries) = (rw.module(), rw.settings.flag(BOUNDARIES));
    let (summaries, same_as) = Default::default();
    let mut accesses = Accesses { module, calls, boundaries, stores_as_mlir_22, summaries, same_as };
    let stored = stores.iter().filter_map(|&store| module.op(store).attr("global")).collect();
    let mut copies = Vec::new();
    for (position, &function) in calls.order.iter().enumerate() {
        let ops: Vec<_> = module.postorder(function).into_iter().map(|op| module.op(op)).collect();
        let mut analysis = Analysis::of(&mut accesses, function, &ops)?;
        for &op in &ops {
            analysis.plan_op(op, rw.settings.flag(LOOP_ALLOCS), &mut copies).map_err(|reason| refusal(op, reason))?;
        }
        copies.extend(analysis.copies_of_globals(function, &ops, &stored));
        if position < calls.ordered {
            analysis.summarize(module.op(function));
        }
    }
    Ok(copies)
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
    matches!(op.name(), "scf.yield" | "scf.condition" | "bufferization.to_buffer")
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
                let help = match op.is("bufferization.to_buffer") {
                    true => "mark it 'read_only'",
                    false => "run tosa-infer-shapes first: an unranked tensor cannot be copied",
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

    fn plan_op(&mut self, op: OpView, loops_may_allocate: bool, copies: &mut Vec<PlannedCopy>) -> Result {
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
        if op.is("scf.for") || op.is("scf.while") {
            self.plan_loop(op, loops_may_allocate, copies)?;
        }
        Ok(())
    }

    /// A loop's result may share a buffer only with its own init, so any other buffer is copied before it is handed on.
    fn plan_loop(&self, op: OpView, may_allocate: bool, copies: &mut Vec<PlannedCopy>) -> Result {
        let accesses = &*self.accesses;
        for region in 0..op.regions().len() {
            for (position, operand) in (0..).map_while(|position| Some((position, yielded(op, region, position)?))) {
                let value = accesses.value(operand);
                if !value.ty().is_tensor() {
                    continue;
                }
                if !may_allocate && !accesses.hands_back(op, region, position) {
                    return Err(reason!(
                        "the tensor that it carries at position {position} moves to another buffer in each round"
                    )
                    .help(format!("give one-shot-bufferize the option {LOOP_ALLOCS}"))
                    .after(&format!("'{}' cannot be bufferized: ", op.name()))
                    .at(op.module.op(operand.op).span()));
                }
                let is_own = match op.is("scf.for") {
                    true => self.stays_in_loop(op, position, value.id),
                    false => region == 1 || accesses.loop_relation(op, position) == Relation::Same,
                };
                if !is_own {
                    ensure!(
                        value.ty().rank().is_some(),
                        "it needs a copy of a tensor that it carries, but that is unranked"
                    );
                    copies.push(PlannedCopy {
                        place: Place::Before(operand),
                        cause: Cause::CarriedByLoop,
                        keeps_elements: true,
                    });
                }
            }
        }
        Ok(())
    }

    /// Whether a value that an `scf.for` yields shares its buffer only with what the body makes or was given for it.
    fn stays_in_loop(&self, op: OpView, position: usize, value: Value) -> bool {
        let (Some(body), Some(group)) = (op.entry(0), self.sharing.group(value)) else { return true };
        group.members.iter().all(|&member| match op.module.value(member).def() {
            Def::Argument(block, index) if block == body => index as usize == position + 1,
            Def::Argument(block, _) => {
                op.module.block_owner(block).is_some_and(|owner| is_in_block(op.module.op(owner), body))
            }
            Def::Result(maker, _) => is_in_block(op.module.op(maker), body),
            Def::Pending => true,
        })
    }

    /// A loaded tensor lies in its global's buffer, so it needs a copy if it can be read after a store to that global.
    fn copies_of_globals(&self, function: Op, ops: &[OpView], stored: &FxHashSet<&Attr>) -> Vec<PlannedCopy> {
        let accesses = &*self.accesses;
        let outlives_store = |load: &&OpView| {
            let Some(group) = self.sharing.group(load.result(0).id) else { return false };
            let readers = || group.reads.iter().map(|read| load.module.op(read.operand.op));
            let may_store = |op: &&OpView| {
                op.is("func.call") || (op.is("ml_program.global_store") && op.attr("global") == load.attr("global"))
            };
            let comes_between = |&store: &OpView| {
                let repeats =
                    |reader| load.block().is_some_and(|block| self.order.repeat_without(reader, store, block));
                !self.order.is_before(store, **load)
                    && readers().any(|reader| !self.order.is_before(reader, store) || repeats(reader))
            };
            let is_called = accesses.calls.callees.values().any(|&callee| callee == function);
            (is_called && readers().any(|reader| reader.is("func.return")))
                || ops.iter().filter(may_store).any(comes_between)
        };
        let is_load = |op: &&OpView| {
            op.is("ml_program.global_load") && op.attr("global").is_some_and(|name| stored.contains(name))
        };
        let copy = |load: &OpView| PlannedCopy {
            place: Place::After(load.id),
            cause: Cause::GlobalChanges,
            keeps_elements: true,
        };
        ops.iter().filter(is_load).filter(outlives_store).map(copy).collect()
    }

    /// Records what the function does with its arguments, for the analysis of its callers.
    fn summarize(&mut self, function: OpView) {
        let returns: Vec<_> = function.children().filter(|op| op.is("func.return")).collect();
        let count = returns.first().map_or(0, |op| op.operands().len());
        for (index, &argument) in arguments(function, 0).iter().enumerate() {
            let Some(group) = self.sharing.group(argument) else { continue };
            let given = |position| returns.iter().map(move |op| op.operand(position).id);
            let shared: Vec<_> =
                (0..count).filter(|&at| given(at).any(|value| self.sharing.may_share(value, argument))).collect();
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
