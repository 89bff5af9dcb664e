//! Turns a function's ops into nodes, and its uses into edges.

use super::{Edge, Graph, Group, Node, labels};
use crate::dialects::bufferization::gives_empty_tensor;
use crate::dialects::{builtin, linalg};
use crate::ir::{Block, Op, OpView, Traits, Value, ValueView};
use crate::limits::GRAPH_LEVELS;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// Whether the op gets a graph of its own.
pub fn is_scope(op: OpView) -> bool {
    op.is_function() || op.is(builtin::MODULE)
}

/// Whether the op stands apart from the data flow, as a function or a global does.
pub fn is_declaration(op: OpView) -> bool {
    is_scope(op) || (op.symbol_name().is_some() && op.results().len() == 0 && op.operands().len() == 0)
}

pub fn graph_of<'m>(function: OpView<'m>, line_of: &'m dyn Fn(Op) -> Option<usize>, constants: bool) -> Graph {
    let mut builder = Builder {
        line_of,
        constants,
        graph: Graph::default(),
        sources: FxHashMap::default(),
        uses: Vec::new(),
        entries: FxHashMap::default(),
        jumps: Vec::new(),
    };
    for &region in function.regions() {
        builder.add_blocks(function, function.module.blocks(region), None);
    }
    builder.connect()
}

/// Whether the op's regions compute one element, so that it reads best as one node.
pub fn is_one_node(op: OpView) -> bool {
    op.regions().is_empty() || op.has(Traits::SCALAR_BODY) || linalg::DIALECT.has(op)
}

pub fn is_constant(op: OpView) -> bool {
    op.has(Traits::CONSTANT) || (gives_empty_tensor(op) && op.operands().len() == 0)
}

/// A constant, an empty tensor, or one filled with the other. One without users has nothing to be folded into.
fn is_clutter(op: OpView) -> bool {
    let is_filled = op.is(linalg::FILL) && op.operands().all(|operand| operand.defining_op().is_some_and(is_constant));
    (is_constant(op) || is_filled) && op.results().any(ValueView::is_used)
}

struct Builder<'m> {
    line_of: &'m dyn Fn(Op) -> Option<usize>,
    constants: bool,
    graph: Graph,
    /// The node that gives each value. Edges wait until all are known, since a use may come above its definition.
    sources: FxHashMap<Value, usize>,
    uses: Vec<(ValueView<'m>, usize)>,
    /// The nodes at which control enters each block.
    entries: FxHashMap<Block, Vec<usize>>,
    jumps: Vec<(usize, Block)>,
}

impl<'m> Builder<'m> {
    fn add_blocks(&mut self, owner: OpView<'m>, blocks: &[Block], group: Option<usize>) {
        for (index, &block) in blocks.iter().enumerate() {
            let group = if blocks.len() > 1 { self.add_group(format!("block {index}"), group) } else { group };
            let first = self.graph.nodes.len();
            for (index, &argument) in owner.module.arguments(block).iter().enumerate() {
                let node = self.add_node(owner, Node { title: format!("argument {index}"), group, ..Node::default() });
                self.sources.insert(argument, node);
            }
            let after_arguments = self.graph.nodes.len();
            for op in owner.module.ops_in(block) {
                self.add_op(op, group);
            }
            let end = self.graph.nodes.len().min(after_arguments.max(first + 1));
            self.entries.insert(block, (first..end).collect());
        }
    }

    fn add_op(&mut self, op: OpView<'m>, group: Option<usize>) {
        if is_declaration(op) || self.is_folded(op) {
            return;
        }
        if op.is_return() && op.operands().len() > 0 {
            for (index, operand) in op.operands().enumerate() {
                let node = self.add_node(op, Node { title: format!("result {index}"), group, ..Node::default() });
                self.add_inputs(node, [operand], Vec::new());
            }
            return;
        }
        let node = self.add_op_node(op, labels::detail(op), group);
        self.jumps.extend(op.successors().iter().map(|&block| (node, block)));
        let giver = if is_one_node(op) {
            let body: Vec<_> = op.module.preorder(op.id).into_iter().filter(|&inner| inner != op.id).collect();
            let used_within = body.iter().flat_map(|&inner| op.module.op(inner).operands());
            let captured = used_within.filter(|&value| !is_defined_within(value, op));
            self.add_inputs(node, op.operands().chain(captured), body.clone());
            node
        } else {
            self.add_inputs(node, op.operands(), Vec::new());
            self.add_regions(op, node, group)
        };
        self.sources.extend(op.results().map(|result| (result.id, giver)));
    }

    /// Draws the regions between `start`, which takes the op's operands, and a new node, which gives its results.
    fn add_regions(&mut self, op: OpView<'m>, start: usize, group: Option<usize>) -> usize {
        let mut exits = Vec::new();
        for (index, &region) in op.regions().iter().enumerate() {
            let blocks = op.module.blocks(region);
            let Some(&entry) = blocks.first() else { continue };
            let inner = self.add_group(labels::region(op, index), group);
            self.add_blocks(op, blocks, inner);
            self.jumps.push((start, entry));
            exits.push(self.graph.nodes.len() - 1);
        }
        let end = self.add_op_node(op, "end".to_owned(), group);
        self.graph.edges.extend(exits.into_iter().map(|from| Edge { from, to: end, shape: None }));
        end
    }

    fn add_inputs(&mut self, node: usize, values: impl IntoIterator<Item = ValueView<'m>>, mut covered: Vec<Op>) {
        let (mut seen, mut constants) = (IndexSet::new(), IndexSet::new());
        for value in values.into_iter().filter(|value| seen.insert(value.id)) {
            match value.defining_op().filter(|&op| self.is_folded(op)) {
                Some(op) => {
                    covered.push(op.id);
                    covered.extend(op.operands().filter_map(ValueView::defining_op).map(|op| op.id));
                    constants.extend(labels::folded(value));
                }
                None => self.uses.push((value, node)),
            }
        }
        if let Some(node) = self.graph.nodes.get_mut(node) {
            node.constants = labels::list(constants);
            node.covers = covered.into_iter().filter_map(self.line_of).collect();
        }
    }

    fn is_folded(&self, op: OpView) -> bool {
        !self.constants && is_clutter(op)
    }

    fn add_op_node(&mut self, op: OpView, detail: String, group: Option<usize>) -> usize {
        let (name, title) = (op.name().to_owned(), labels::shortened(op.name()));
        self.add_node(op, Node { op: Some(name), title, detail, group, ..Node::default() })
    }

    fn add_node(&mut self, op: OpView, node: Node) -> usize {
        // A terminator that the syntax leaves out has the line of the op around it.
        let line = std::iter::once(op).chain(op.ancestors()).find_map(|op| (self.line_of)(op.id));
        self.graph.nodes.push(Node { line: line.unwrap_or(0), ..node });
        self.graph.nodes.len() - 1
    }

    fn add_group(&mut self, title: String, parent: Option<usize>) -> Option<usize> {
        let around = std::iter::successors(parent, |&group| self.graph.groups.get(group)?.parent);
        if around.count() >= GRAPH_LEVELS {
            return parent;
        }
        self.graph.groups.push(Group { title, parent });
        Some(self.graph.groups.len() - 1)
    }

    fn connect(mut self) -> Graph {
        for (value, to) in self.uses {
            let shape = Some(labels::shape(value.ty()));
            self.graph.edges.extend(self.sources.get(&value.id).map(|&from| Edge { from, to, shape }));
        }
        for (from, block) in self.jumps {
            let entries = self.entries.get(&block).into_iter().flatten();
            self.graph.edges.extend(entries.map(|&to| Edge { from, to, shape: None }));
        }
        self.graph
    }
}

fn is_defined_within(value: ValueView, op: OpView) -> bool {
    let owner = value.block().and_then(|block| op.module.block_owner(block)).map(|owner| op.module.op(owner));
    owner.is_some_and(|owner| owner.id == op.id || owner.ancestors().any(|around| around.id == op.id))
}
