//! Finds how a fusion that MLIR 22 would make could change what the program computes.
//!
//! A plan goes by the names of buffers, and by what the source stores. Here it is held against all memory, through
//! views. Four things must hold, each with its known fault. What cannot be shown to hold counts as a hazard.

use super::graph::{Graph, Id};
use super::nest::{Nest, Site, common_depth, covers};
use super::plan::Plan;
use super::schedule::Turn;
use super::slice::Cut;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::{affine, memref};
use crate::ir::{Module, OpView, Value};
use crate::known_faults::{FUSED_OUT_OF_ORDER, FUSED_PAST_ACCESS, FUSION_DROPS_ELEMENTS, SLICE_IS_NOT_SEPARATE};
use crate::passes::buffers::aliases::{frees, is_allocated};
use crate::passes::loops::dependence::{Meeting, Root, Side, Sight};
use crate::passes::loops::obstacles::Obstacle;
use rustc_hash::FxHashSet;

/// `scratch` are the private buffers so far: whoever reads one has just written it.
pub fn hazard_of(module: &Module, graph: &Graph, plan: &Plan, scratch: &FxHashSet<Value>) -> Option<Obstacle> {
    let [source, destination] = [plan.source, plan.destination].map(|id| &*graph.nodes[id].nest);
    let fusion = Fusion { module, graph, plan, source, destination, scratch };
    let found = |fault, outcome: Result| outcome.err().map(|reason| Obstacle::Overlooked(fault, reason));
    found(&FUSED_PAST_ACCESS, fusion.ensure_way_is_clear())
        .or_else(|| found(&FUSED_OUT_OF_ORDER, fusion.ensure_order_is_kept()))
        .or_else(|| found(&SLICE_IS_NOT_SEPARATE, fusion.ensure_slices_are_separate()))
        .or_else(|| found(&FUSION_DROPS_ELEMENTS, fusion.ensure_nothing_is_lost()))
}

struct Fusion<'a> {
    module: &'a Module,
    graph: &'a Graph,
    plan: &'a Plan,
    source: &'a Nest,
    destination: &'a Nest,
    scratch: &'a FxHashSet<Value>,
}

fn verb(site: &Site) -> &'static str {
    match (site.writes(), site.changes()) {
        (true, _) => "writes",
        (false, true) => "frees",
        (false, false) => "reads",
    }
}

/// The ops between the two nests.
impl Fusion<'_> {
    fn ensure_way_is_clear(&self) -> Result {
        let (source, destination, place) = (self.source, self.destination, &self.plan.place);
        let [first, second] = if self.plan.is_source_first { [source, destination] } else { [destination, source] };
        place.above.iter().try_for_each(|&id| self.ensure_passes(first, id, !self.plan.removes_source))?;
        place.below.iter().try_for_each(|&id| self.ensure_passes(second, id, false))
    }

    /// A nest that also `stays` where it was has still written what the other op reads.
    fn ensure_passes(&self, nest: &Nest, passed: Id, stays: bool) -> Result {
        let passed = &*self.graph.nodes[passed].nest;
        self.ensure_no_outward_clash([nest, passed])?;
        for site in passed.sites.iter().filter(|it| !self.scratch.contains(&it.buffer) && (it.changes() || !stays)) {
            if let Some(own) = nest.rivals(site).find(|own| own.may_meet(site, self.module, Sight::Whole)) {
                let name = self.module.op(site.op).name();
                refuse!("a '{name}' between the two nests {} memory that one of them {}", verb(site), verb(own));
            }
        }
        Ok(())
    }

    /// An op such as a call may reach any global, and its effects must keep their order with those of its like.
    fn ensure_no_outward_clash(&self, [a, b]: [&Nest; 2]) -> Result {
        for (op, other) in [(a.outward, b), (b.outward, a)].into_iter().filter_map(|(op, other)| Some((op?, other))) {
            let op = self.module.op(op);
            let has_variable = other.sites.iter().flat_map(|site| site.memory.roots()).any(|root| match *root {
                Root::Global(global) => !self.module.op(global).flag("constant"),
                Root::Held => true,
                Root::Value(_) => false,
            });
            let clashes = other.outward.is_some() || (has_variable && op.effects().is_all());
            ensure!(!clashes, "the effects of a '{}' would come in another order", op.name());
        }
        Ok(())
    }
}

/// The two nests against each other.
impl Fusion<'_> {
    fn is_private(&self, buffer: Value) -> bool {
        self.plan.privates.iter().any(|private| private.buffer == buffer)
    }

    fn ensure_order_is_kept(&self) -> Result {
        self.ensure_no_outward_clash([self.source, self.destination])?;
        let slice = &self.plan.slice;
        for (own, other) in self.source.sites.iter().flat_map(|a| self.destination.rivals(a).map(move |b| (a, b))) {
            let Some(meeting) = own.meeting(other, None, self.module, Sight::Whole)? else { continue };
            if other.changes() || !self.plan.is_source_first {
                let turn = Turn::running(meeting, slice, Side::First, own)?;
                if let Some(meeting) = turn.apart_from_second(other, self.plan.is_source_first)? {
                    let when = if self.plan.is_source_first { "after" } else { "before" };
                    let [a, b] = iterations(&meeting, [own, other])?;
                    refuse!(
                        "its iteration {a} {} an element, and would run {when} {b} of the other nest, which {} it",
                        verb(own),
                        verb(other)
                    );
                }
            } else if self.plan.removes_source || self.is_private(own.buffer) {
                let missed = match common_depth(&other.loops, &slice.around) == slice.depth() {
                    true => Turn::of_second(meeting, slice).lacking_first(own)?,
                    false => meeting.is_possible()?.then_some(meeting),
                };
                if let Some(meeting) = missed {
                    let [a, b] = iterations(&meeting, [own, other])?;
                    refuse!(
                        "iteration {b} of the other nest reads what its own {a} wrote, which may not have run by then"
                    );
                }
            }
        }
        Ok(())
    }
}

/// The counters of each site in one solution of their meeting, such as `(0, 3)`.
fn iterations(meeting: &Meeting, sites: [&Site; 2]) -> Result<[String; 2]> {
    let mut meeting = meeting.clone();
    let mut spelled = |side: Side, site: &Site| -> Result<String> {
        let mut numbers = Vec::new();
        for level in &site.loops {
            let counter = meeting.value(side, level.counter)?;
            numbers.push(meeting.settle(&counter)?.to_string());
        }
        Ok(format!("({})", numbers.join(", ")))
    };
    Ok([spelled(Side::First, sites[0])?, spelled(Side::Second, sites[1])?])
}

/// The source against itself.
impl Fusion<'_> {
    /// Whether the slices are the source's iterations, each once and in their old order.
    fn runs_as_before(&self) -> bool {
        let slice = &self.plan.slice;
        let narrowed: Vec<_> = slice.cuts.iter().filter(|cut| cut.is_narrowed() && !cut.level.runs_once()).collect();
        let band = self.source.band(self.module);
        let outermost = band.iter().filter(|level| !level.runs_once()).map(|level| level.op).take(narrowed.len());
        let hosts = slice.hosts().into_iter().filter(|it| it.1.width() != Some(1)).map(|it| Some(it.0));
        self.plan.removes_source
            && slice.is_whole()
            && slice.is_disjoint()
            && narrowed.iter().map(|cut| cut.level.op).eq(outermost)
            && narrowed.iter().map(|cut| cut.span.low.lone_term()).eq(hosts)
    }

    /// Each slice must compute from what the source did not write, or from what the same slice has just written.
    fn ensure_slices_are_separate(&self) -> Result {
        if self.runs_as_before() {
            return Ok(());
        }
        if let Some(op) = self.source.outward {
            refuse!("its '{}' would run more often, or in another order", self.module.op(op).name());
        }
        let slice = &self.plan.slice;
        let is_disjoint = self.plan.removes_source && slice.is_disjoint();
        let runs_once = |site| is_disjoint && slice.cuts.iter().all(|cut| !cut.is_narrowed() || cut.is_around(site));
        for site in &self.source.sites {
            let feeding = if site.reads() { self.source.feeding_depth(site) } else { None };
            let is_scratch = self.is_scratch(site.buffer);
            for store in self.source.rivals(site).filter(|rival| rival.changes() && !(is_scratch && site.changes())) {
                let across = Some(self.source.op);
                let Some(mut meeting) = store.meeting(site, across, self.module, Sight::Whole)? else { continue };
                for level in &site.loops[..feeding.filter(|_| is_scratch).unwrap_or(0)] {
                    if store.loops.iter().any(|it| it.op == level.op) {
                        let distance = meeting.distance(level.counter)?;
                        meeting.require_zero(distance);
                    }
                }
                self.ensure_in_one_slice(&meeting, [store, site])?;
                if site.reads() && feeding.is_none() && meeting.is_possible()? {
                    ensure!(runs_once(site) && runs_once(store), "it updates a buffer in place, and would do so twice");
                    if let Some(reversed) = site.meeting(store, across, self.module, Sight::Whole)? {
                        self.ensure_in_one_slice(&reversed, [site, store])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether what the buffer holds matters only to the loads that follow each store at once.
    fn is_scratch(&self, buffer: Value) -> bool {
        self.scratch.contains(&buffer) && self.source.loads(buffer).all(|it| self.source.feeding_depth(it).is_some())
    }

    /// Each slice that holds the second access must hold the first.
    fn ensure_in_one_slice(&self, meeting: &Meeting, pair @ [first, second]: [&Site; 2]) -> Result {
        let slice = &self.plan.slice;
        let is_settled =
            |cut: &Cut| !cut.is_narrowed() || !cut.is_around(first) || first.is_pinned_with(second, &cut.level);
        if slice.cuts.iter().all(is_settled) {
            return Ok(());
        }
        let Some(apart) = Turn::running(meeting.clone(), slice, Side::Second, second)?.lacking_first(first)? else {
            return Ok(());
        };
        let [a, b] = iterations(&apart, pair)?;
        Err(reason!("its iteration {b} {} what {a} {}, and they would be torn apart", verb(second), verb(first)))
    }
}

/// What is no longer written.
impl Fusion<'_> {
    fn ensure_nothing_is_lost(&self) -> Result {
        let (plan, slice) = (self.plan, &self.plan.slice);
        for buffer in plan.privates.iter().map(|private| private.buffer) {
            let is_covered = |load: &Site| {
                let by =
                    |store| slice.stretches_of(store).is_ok_and(|inner| covers(store, &inner, load, slice.depth()));
                self.source.stores(buffer).any(by)
            };
            let is_fed = |load| self.source.feeding_depth(load).is_some();
            ensure!(
                self.destination.loads(buffer).all(is_covered) && self.source.loads(buffer).all(is_fed),
                "a private buffer would lack elements that were written before"
            );
        }
        let is_cut_short = plan.removes_source && !slice.is_whole();
        let of_source =
            self.source.sites.iter().filter(|it| is_cut_short || (plan.removes_source && self.is_private(it.buffer)));
        let of_destination = self.destination.sites.iter().filter(|site| self.is_private(site.buffer));
        for store in of_source.chain(of_destination).filter(|it| it.changes() && !self.scratch.contains(&it.buffer)) {
            let buffer = self.module.value(store.buffer);
            let is_unseen = is_allocated(buffer) && buffer.users().all(|user| self.is_blind_to(user, store));
            ensure!(is_unseen, "elements that may be read later would no longer be written");
        }
        Ok(())
    }

    /// Whether a user of a buffer does not need what a store of the two nests leaves there.
    fn is_blind_to(&self, user: OpView, store: &Site) -> bool {
        if (user.is(affine::STORE) && user.operand(0).id != store.buffer) || user.is(memref::DIM) || frees(user) {
            return true;
        }
        let Some(id) = self.graph.holder(user).filter(|_| user.is(affine::LOAD)) else { return false };
        let nest = &self.graph.nodes[id].nest;
        let is_new_each_time = self.module.value(store.buffer).block() == Some(self.graph.block);
        let is_apart =
            |load: &Site| nest.feeding_depth(load).is_some() || !load.may_meet(store, self.module, Sight::Whole);
        [self.plan.source, self.plan.destination].contains(&id)
            || (is_new_each_time && self.graph.is_before(id, self.plan.source))
            || nest.loads(store.buffer).filter(|load| load.op == user.id).all(is_apart)
    }
}
