//! `affine-loop-fusion`: moves the work of one nest of loops into another that uses the same buffer.
//!
//! Each fusion is planned as MLIR 22 would make it, from the block's `graph`: its `place`, the `slice` of the source that
//! one turn of the destination needs, the depth that its `cost` allows, and any `private` buffer. `hazards` then looks for
//! what that plan would break. Where a nest is beyond this pass, the reason has the code `Limit` and becomes a remark.

mod carried;
mod cost;
mod graph;
mod hazards;
mod nest;
mod options;
mod place;
mod plan;
mod private;
mod producers;
mod schedule;
mod siblings;
mod sink;
mod slice;
mod sum;

use crate::diagnostic::{Code, Result, reason};
use crate::dialects::affine;
use crate::ir::{Block, Control, Op, OpView, Value};
use crate::passes::buffers::aliases::is_allocated;
use crate::passes::loops::dependence::Sharing;
use crate::passes::loops::obstacles::{Obstacle, Obstacles};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use graph::{Graph, Id};
use hazards::hazard_of;
use options::{OPTIONS, Options};
use plan::Plan;
use private::MAKE_BUFFER_PRIVATE;
use producers::{FUSE_PRODUCER, has_other_users, producers_of};
use rustc_hash::FxHashSet;
use siblings::{FUSE_SIBLING, next_sibling};
use sink::{SINK_SEQUENTIAL_LOOPS, sink_sequential_loops};

pub static PASS: Pass = Pass {
    name: "affine-loop-fusion",
    title: "AffineLoopFusion",
    doc: "Fuses affine nests that pass a buffer on or read the same one, and shrinks the buffers between them.",
    scope: Scope::Any,
    options: OPTIONS,
    lowers: false,
    rules: &[&[SINK_SEQUENTIAL_LOOPS, FUSE_PRODUCER, FUSE_SIBLING, MAKE_BUFFER_PRIVATE]],
    run,
};

const DONE: &str = "fused";

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let sharing = rw.survey(Sharing::of);
    let (module, options) = (rw.module(), Options::of(&rw.settings));
    let regions = module.postorder(root).into_iter().flat_map(|op| module.op(op).regions());
    let has_two_nests = |&block: &Block| module.ops_in(block).filter(|op| op.is(affine::FOR)).nth(1).is_some();
    let blocks: Vec<_> = regions.flat_map(|&region| module.blocks(region)).copied().filter(has_two_nests).collect();
    let mut scratch = FxHashSet::default();
    for block in blocks {
        let opaque = rw.module().ops_in(block).find(|&op| is_opaque(op)).map(|op| op.id);
        if let Some(opaque) = opaque {
            let why = reason!("nothing is fused in a block that holds an op with such a region");
            Obstacles::new(&FUSE_PRODUCER, DONE).allow(rw, opaque, Err(Obstacle::Form(why)))?;
            continue;
        }
        let graph = Graph::of(rw.module(), block, sharing.clone());
        let obstacles = [&FUSE_PRODUCER, &FUSE_SIBLING].map(|rule| Obstacles::new(rule, DONE));
        Fuser { rw, graph, options: &options, scratch: &mut scratch, obstacles, remarked: FxHashSet::default() }
            .run()?;
    }
    Ok(())
}

/// Whether MLIR 22 gives up on the op's block, since it cannot tell when the op's regions run.
fn is_opaque(op: OpView) -> bool {
    let is_known = matches!(op.control(), Some(Control::Regions(_))) && !op.is(affine::PARALLEL);
    !op.regions().is_empty() && !is_known && !op.results().any(|result| result.is_used())
}

#[derive(Clone, Copy)]
enum Kind {
    Producer,
    Sibling,
}

/// The work on one block.
struct Fuser<'a> {
    rw: &'a mut Rewriter,
    graph: Graph,
    options: &'a Options,
    /// The private buffers of all blocks so far.
    scratch: &'a mut FxHashSet<Value>,
    /// For each [`Kind`].
    obstacles: [Obstacles; 2],
    /// The pairs of which the user has been told, and whether that was of a hazard. Each is tried several times.
    remarked: FxHashSet<([Id; 2], bool)>,
}

impl Fuser<'_> {
    /// Producers with one consumer go first, since siblings could take their place.
    fn run(mut self) -> Result {
        if self.options.fuses_producers && self.options.fuses_siblings {
            self.visit_nests(|fuser, id| fuser.take_producers(id, false))?;
        }
        if self.options.fuses_siblings {
            self.visit_nests(Self::take_siblings)?;
        }
        if self.options.fuses_producers {
            self.visit_nests(|fuser, id| fuser.take_producers(id, true))?;
        }
        for &buffer in &self.graph.linked {
            let buffer = self.rw.value(buffer);
            let allocation = buffer.defining_op().filter(|op| is_allocated(buffer) && op.block().is_some());
            if let Some(unused) = allocation.filter(|op| op.is_dead()).map(|op| op.id) {
                self.rw.erase_unused(unused);
            }
        }
        self.obstacles.iter().try_for_each(|obstacles| obstacles.remark(self.rw))
    }

    fn visit_nests(&mut self, visit: impl Fn(&mut Self, Id) -> Result) -> Result {
        for id in self.graph.in_table_order().into_iter().rev() {
            if self.graph.nodes[id].is_loop && !self.graph.nodes[id].is_gone {
                visit(self, id)?;
            }
        }
        Ok(())
    }

    fn take_producers(&mut self, id: Id, may_be_shared: bool) -> Result {
        let nest = self.graph.nest(id);
        if self.rw.view(nest.op).results().len() > 0 {
            return Ok(());
        }
        if let Some(outermost) = sink_sequential_loops(self.rw, &nest)? {
            self.graph.renew(id, self.rw.view(outermost));
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for producer in producers_of(&self.graph, id) {
                if may_be_shared || !has_other_users(&self.graph, [producer, id]) {
                    let plan = producers::plan(self.rw.module(), &self.graph, [producer, id], self.options);
                    has_changed |= self.follow(Kind::Producer, [producer, id], plan)?;
                }
            }
        }
        Ok(())
    }

    fn take_siblings(&mut self, id: Id) -> Result {
        let mut tried = FxHashSet::default();
        while let Some((sibling, buffer)) = next_sibling(self.rw.module(), &self.graph, id, &tried) {
            tried.insert(sibling);
            let plan = siblings::plan(self.rw.module(), &self.graph, [sibling, id], buffer, self.options);
            self.follow(Kind::Sibling, [sibling, id], plan)?;
        }
        Ok(())
    }

    /// Carries out a plan, or logs why not. Says whether it fused.
    fn follow(&mut self, kind: Kind, pair @ [source, _]: [Id; 2], plan: Result<Plan>) -> Result<bool> {
        let op = self.graph.nodes[source].nest.op;
        let obstacle = match &plan {
            Ok(plan) => hazard_of(self.rw.module(), &self.graph, plan, self.scratch),
            Err(why) if why.code() == Some(Code::Limit) => Some(Obstacle::Beyond(None, why.clone())),
            Err(why) => Some(Obstacle::Form(why.clone())),
        };
        let is_remarkable = !matches!(obstacle, None | Some(Obstacle::Form(_)));
        let key = (pair, plan.is_ok());
        let obstacle = obstacle.map(|obstacle| match obstacle {
            Obstacle::Overlooked(_, why) | Obstacle::Beyond(_, why) if self.remarked.contains(&key) => {
                Obstacle::Form(why)
            }
            first => first,
        });
        if !self.obstacles[kind as usize].allow(self.rw, op, obstacle.map_or(Ok(()), Err))? {
            self.remarked.extend(is_remarkable.then_some(key));
            return Ok(false);
        }
        let rule: &'static Rule = match kind {
            Kind::Producer => &FUSE_PRODUCER,
            Kind::Sibling => &FUSE_SIBLING,
        };
        let graph = &mut self.graph;
        self.scratch.extend(self.rw.working_on(op, rule, |rw| plan?.carry_out(rw, graph))?);
        self.rw.check_growth().map(|()| true)
    }
}
