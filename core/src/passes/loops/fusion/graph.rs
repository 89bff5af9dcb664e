//! The ops of one block, with an edge from each to those that must stay after it.
//!
//! This is the graph as MLIR 22 has it, since that decides what is fused and in which order: buffers with different names
//! are taken to be separate. `hazards.rs` makes up for what it misses.

use super::nest::Nest;
use crate::dialects::affine;
use crate::ir::{Block, Module, Op, OpView, Value};
use crate::passes::loops::dependence::{Sharing, Sight};
use crate::sorting::Sorting;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;

pub type Id = usize;

/// One end of an edge, as the other end has it.
#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub node: Id,
    /// A buffer that both use, or a value that the first gives.
    pub value: Value,
}

pub struct Node {
    pub nest: Rc<Nest>,
    pub is_loop: bool,
    pub is_gone: bool,
    /// It grows along the block.
    pub position: usize,
    pub ins: Vec<Edge>,
    pub outs: Vec<Edge>,
}

pub struct Graph {
    pub block: Block,
    pub nodes: Vec<Node>,
    /// Every value that an edge has stood for.
    pub linked: IndexSet<Value, FxBuildHasher>,
    by_op: FxHashMap<Op, Id>,
    /// The size of the hash table in which MLIR keeps the nodes.
    buckets: usize,
    sharing: Rc<Sharing>,
}

impl Graph {
    pub fn of(module: &Module, block: Block, sharing: Rc<Sharing>) -> Self {
        let (nodes, linked, by_op) = Default::default();
        let mut graph = Self { block, nodes, linked, by_op, buckets: 64, sharing };
        let counts = |op: &OpView| op.is(affine::FOR) || op.results().any(|it| it.is_used()) || !op.is_pure();
        for (position, op) in (1..).zip(module.ops_in(block).filter(counts)) {
            graph.add(op, position);
        }
        graph.in_table_order().into_iter().for_each(|id| graph.link_users(module, id));
        graph.link_sharers(module);
        graph
    }

    pub fn add(&mut self, op: OpView, position: usize) -> Id {
        let (id, nest, is_loop) = (self.nodes.len(), Rc::new(Nest::of(op, self.sharing.clone())), op.is(affine::FOR));
        self.nodes.push(Node { nest, is_loop, is_gone: false, position, ins: Vec::new(), outs: Vec::new() });
        self.by_op.insert(op.id, id);
        if self.by_op.len() * 4 >= self.buckets * 3 {
            self.buckets *= 2;
        }
        id
    }

    /// MLIR goes through its table bucket by bucket, and a node's bucket is 37 times its number.
    pub fn in_table_order(&self) -> Vec<Id> {
        let mut ids: Vec<_> = (0..self.nodes.len()).filter(|&id| !self.nodes[id].is_gone).collect();
        ids.order_by_key(|id| id * 37 % self.buckets);
        ids
    }

    /// A scalar that no memory goes into needs no edge: [`Nest::inputs`] keeps its users below it.
    fn link_users(&mut self, module: &Module, id: Id) {
        let nest = self.nest(id);
        let results = module.op(nest.op).results().filter(|it| it.ty().is_memref() || !nest.sites.is_empty());
        for result in results.filter(|_| nest.all_stores().next().is_none()) {
            for user in result.users() {
                if let Some(holder) = self.loop_around(user) {
                    self.link(id, holder, result.id);
                }
            }
        }
    }

    fn link_sharers(&mut self, module: &Module) {
        // For each buffer, the nodes that name it, and whether they change it.
        let mut sharers = IndexMap::<Value, IndexMap<Id, bool>, FxBuildHasher>::default();
        for (id, node) in self.nodes.iter().enumerate() {
            for site in &node.nest.sites {
                *sharers.entry(site.buffer).or_default().entry(id).or_default() |= site.is_declared && site.changes();
            }
        }
        for (buffer, users) in sharers {
            let writers: Vec<_> = users.iter().filter(|user| *user.1).map(|user| *user.0).collect();
            for (&first, &changes) in &users {
                let rivals = if changes { users.keys().copied().collect() } else { writers.clone() };
                for second in rivals.into_iter().filter(|&second| second > first) {
                    if self.depends(module, [first, second], buffer) {
                        self.link(first, second, buffer);
                    }
                }
            }
        }
    }

    fn depends(&self, module: &Module, pair: [Id; 2], buffer: Value) -> bool {
        let [first, second] = pair.map(|id| &self.nodes[id]);
        let mut pairs = first.nest.on(buffer).flat_map(|a| second.nest.on(buffer).map(move |b| (a, b)));
        let is_exact = first.is_loop && second.is_loop;
        pairs.any(|(a, b)| {
            (a.changes() || b.changes())
                && (!(is_exact && a.is_affine && b.is_affine) || a.may_meet(b, module, Sight::Mlir22))
        })
    }

    pub fn nest(&self, id: Id) -> Rc<Nest> {
        self.nodes[id].nest.clone()
    }

    pub fn id_of(&self, op: Op) -> Option<Id> {
        self.by_op.get(&op).copied()
    }

    /// The node that is the op or holds it.
    pub fn holder(&self, op: OpView) -> Option<Id> {
        std::iter::once(op).chain(op.ancestors()).find_map(|outer| self.id_of(outer.id))
    }

    pub fn loop_around(&self, op: OpView) -> Option<Id> {
        self.holder(op.parent()?).filter(|&id| self.nodes[id].is_loop)
    }

    /// Reads a nest again, whose outermost loop is now `op`.
    pub fn renew(&mut self, id: Id, op: OpView) {
        self.by_op.remove(&self.nodes[id].nest.op);
        self.by_op.insert(op.id, id);
        self.nodes[id].nest = Rc::new(Nest::of(op, self.sharing.clone()));
    }

    pub fn link(&mut self, from: Id, to: Id, value: Value) {
        if from != to && !self.nodes[to].ins.contains(&Edge { node: from, value }) {
            self.nodes[from].outs.push(Edge { node: to, value });
            self.nodes[to].ins.push(Edge { node: from, value });
            self.linked.insert(value);
        }
    }

    pub fn unlink(&mut self, from: Id, to: Id, value: Value) {
        self.nodes[from].outs.retain(|edge| *edge != Edge { node: to, value });
        self.nodes[to].ins.retain(|edge| *edge != Edge { node: from, value });
    }

    pub fn remove(&mut self, id: Id) {
        self.nodes[id].ins.clone().into_iter().for_each(|edge| self.unlink(edge.node, id, edge.value));
        self.nodes[id].outs.clone().into_iter().for_each(|edge| self.unlink(id, edge.node, edge.value));
        self.by_op.remove(&self.nodes[id].nest.op);
        self.nodes[id].is_gone = true;
    }

    /// How many nodes must stay after this one for the sake of that buffer.
    pub fn followers(&self, id: Id, buffer: Value) -> usize {
        self.nodes[id].outs.iter().filter(|edge| edge.value == buffer).count()
    }

    /// Whether it must stay after a node that writes the buffer.
    pub fn follows_writer(&self, id: Id, buffer: Value) -> bool {
        let writes = |edge: &Edge| self.nodes[edge.node].nest.declared(buffer).any(|site| site.writes());
        self.nodes[id].ins.iter().any(|edge| edge.value == buffer && writes(edge))
    }

    pub fn is_before(&self, a: Id, b: Id) -> bool {
        self.nodes[a].position < self.nodes[b].position
    }

    pub fn leads_to(&self, from: Id, to: Id) -> bool {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(id) = pending.pop() {
            if id == to {
                return true;
            }
            let next = self.nodes[id].outs.iter().map(|edge| edge.node);
            pending.extend(next.filter(|&next| !self.is_before(to, next) && seen.insert(next)));
        }
        false
    }

    /// The nodes that stand between two others, in order.
    pub fn between(&self, module: &Module, [first, second]: [Id; 2]) -> Vec<Id> {
        let after = std::iter::successors(module.op(self.nodes[first].nest.op).next(), |op| op.next());
        after.filter_map(|op| self.id_of(op.id)).take_while(|&id| id != second).collect()
    }

    /// Notes that these nodes, which stood side by side, now stand in this order.
    pub fn reorder(&mut self, ids: &[Id]) {
        let mut positions: Vec<_> = ids.iter().map(|&id| self.nodes[id].position).collect();
        positions.order();
        ids.iter().zip(positions).for_each(|(&id, position)| self.nodes[id].position = position);
    }
}
