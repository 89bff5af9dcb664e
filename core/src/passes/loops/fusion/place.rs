//! Where in their block two nests can meet: below all that the second needs, and above all that needs the first.

use super::graph::{Edge, Graph, Id};
use super::nest::Nest;
use crate::diagnostic::{Result, ensure, refuse};
use crate::ir::Module;
use rustc_hash::FxHashSet;

pub struct Place {
    /// The nodes between the two nests that will stand above the fused one.
    pub above: Vec<Id>,
    /// Those that will stand below it.
    pub below: Vec<Id>,
}

impl Place {
    /// As low as can be.
    pub fn of(module: &Module, graph: &Graph, pair: [Id; 2]) -> Result<Self> {
        let [first, second] = pair.map(|id| &graph.nodes[id]);
        let mut above = graph.between(module, pair);
        let ends = |edges: &[Edge]| edges.iter().map(|edge| edge.node).collect::<FxHashSet<_>>();
        let (followers, leaders) = (ends(&first.outs), ends(&second.ins));
        let nest = |id: Id| &*graph.nodes[id].nest;
        let is_input = |id: Id| second.nest.inputs.contains(&nest(id).op);

        // MLIR asks twice: by the graph, and by the mere names of the buffers that loads and stores use.
        let split = above.iter().position(|id| followers.contains(id));
        let by_graph = (split, above.iter().rposition(|&id| leaders.contains(&id) || is_input(id)));
        let by_name = (
            above.iter().position(|&id| share_a_name(&first.nest, nest(id))),
            above.iter().rposition(|&id| share_a_name(&second.nest, nest(id)) || is_input(id)),
        );
        for (follower, leader) in [by_graph, by_name].into_iter().filter_map(|(a, b)| a.zip(b)) {
            let [after, before] = [follower, leader].map(|at| module.op(nest(above[at]).op).name());
            ensure!(follower != leader, "a '{after}' has to run after the first nest and before the second");
            if follower < leader {
                refuse!("a '{after}' has to run after the first nest, and a later '{before}' before the second");
            }
        }
        let below = above.split_off(split.unwrap_or(above.len()));
        Ok(Self { above, below })
    }
}

fn share_a_name(nest: &Nest, other: &Nest) -> bool {
    other.all_accesses().any(|a| nest.accesses(a.buffer).any(|b| a.writes() || b.writes()))
}
