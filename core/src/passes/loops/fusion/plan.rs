//! One fusion that MLIR 22 would make, and carrying it out.

use super::graph::{Graph, Id};
use super::nest::Nest;
use super::place::Place;
use super::private::Private;
use super::slice::Slice;
use super::sum::Sum;
use crate::diagnostic::{Result, ensure};
use crate::ir::{Op, Value, ValueMap};
use crate::limits::FUSED_ACCESSES;
use crate::passes::build::affine;
use crate::passes::loops::turns::{counted_loop, promote_single_turn};
use crate::rewrite::Rewriter;

pub struct Plan {
    /// The nest of which a slice is copied.
    pub source: Id,
    /// The nest that gets it.
    pub destination: Id,
    /// Whether the source stands above the destination. Its slice then starts a loop's body, and otherwise ends one.
    pub is_source_first: bool,
    pub place: Place,
    pub slice: Slice,
    pub removes_source: bool,
    /// The buffers for which the graph no longer ties the destination to other nodes.
    pub untied: Vec<Value>,
    /// Those of them that can indeed be replaced.
    pub privates: Vec<Private>,
}

/// What any two nests must be like.
pub fn ensure_fusable(nests: [&Nest; 2]) -> Result {
    ensure!(!nests.iter().any(|nest| nest.has_affine_if), "one of the two nests holds an affine.if");
    let accesses = nests[0].sites.len() + nests[1].sites.len();
    ensure!(accesses <= FUSED_ACCESSES, Limit, "the fused nest would pass the limit of {FUSED_ACCESSES} accesses");
    Ok(())
}

impl Plan {
    /// Gives the private buffers. Call it within the work of a rule.
    pub fn carry_out(&self, rw: &mut Rewriter, graph: &mut Graph) -> Result<Vec<Value>> {
        let [source, destination] = [self.source, self.destination].map(|id| graph.nodes[id].nest.op);
        self.copy_slice(rw, source)?;
        let second = if self.is_source_first { destination } else { source };
        let next = self.place.below.first().map_or(second, |&id| graph.nodes[id].nest.op);
        if next != destination {
            rw.at(rw.point_before(next), |rw| rw.move_here(destination));
        }
        graph.reorder(&[&self.place.above[..], &[self.destination], &self.place.below].concat());
        self.hand_over_edges(graph);

        let mut buffers = Vec::new();
        for private in &self.privates {
            let buffer = private.install(rw, destination, self.slice.host()?)?;
            if let Some(allocation) = rw.value(buffer).defining_op() {
                let id = graph.add(allocation, 0);
                graph.link(id, self.destination, buffer);
            }
            buffers.push(buffer);
        }
        graph.renew(self.destination, rw.view(destination));
        if self.removes_source {
            graph.remove(self.source);
            rw.erase_fused(source, destination);
        }
        Ok(buffers)
    }

    fn copy_slice(&self, rw: &mut Rewriter, source: Op) -> Result {
        let body = counted_loop(rw.view(self.slice.host()?))?.body;
        let end = rw.module().last_op(body).and_then(|last| rw.point_before(last.id));
        let point = if self.is_source_first { Some(rw.point_at_start(body)) } else { end };
        let (mut copies, counters, mut loops) = (ValueMap::default(), self.slice.counters(), Vec::new());
        rw.at(point, |rw| rw.clone_op(source, &mut copies));
        for cut in &self.slice.cuts {
            let Some(mut copy) = affine::Loop::counted_by(rw.value(copies.get(cut.level.counter))) else { continue };
            copy.lower = cut.span.low.applied(rw.module(), &counters)?;
            copy.upper = cut.span.high.clone().plus(&Sum::number(1), 1).applied(rw.module(), &counters)?;
            affine::update_loop(rw, &copy);
            loops.push(copy.op);
        }
        loops.into_iter().try_for_each(|op| promote_single_turn(rw, op).map(drop))
    }

    fn hand_over_edges(&self, graph: &mut Graph) {
        let (source, destination) = (self.source, self.destination);
        for edge in graph.nodes[source].ins.clone().into_iter().filter(|edge| !self.untied.contains(&edge.value)) {
            graph.link(edge.node, destination, edge.value);
        }
        for edge in graph.nodes[source].outs.clone() {
            if edge.node == destination {
                graph.unlink(source, destination, edge.value);
            } else if self.removes_source {
                graph.link(destination, edge.node, edge.value);
            }
        }
        for edge in graph.nodes[destination].ins.clone().into_iter().filter(|edge| self.untied.contains(&edge.value)) {
            graph.unlink(edge.node, destination, edge.value);
        }
    }
}
