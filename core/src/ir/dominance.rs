//! Which blocks of a region every path to another must pass through.

use super::{Block, Marks, Module, Region, Table};
use std::ops::Range;

/// The dominator tree of one region, by the iterative method of Cooper, Harvey and Kennedy.
pub struct Dominance {
    /// The blocks that the entry reaches, in reverse postorder: each comes after those that dominate it.
    pub order: Vec<Block>,
    position: Table<Block, Option<u32>>,
    /// By position, the position of the immediate dominator.
    parent: Vec<usize>,
    /// By position, the places that a block and those it dominates take in a preorder of the tree.
    subtree: Vec<Range<usize>>,
}

impl Dominance {
    pub fn of(module: &Module, region: Region) -> Self {
        let (order, successors): (Vec<_>, Vec<_>) = postorder(module, region).into_iter().rev().unzip();
        let mut position = Table::default();
        order.iter().zip(0..).for_each(|(&block, at)| _ = position.set(block, Some(at)));
        let mut parent: Vec<Option<usize>> = (0..order.len()).map(|index| (index == 0).then_some(0)).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (from, &successors) in successors.iter().enumerate() {
                for to in successors.iter().filter_map(|&successor| Some(position.get(successor)? as usize)) {
                    let (mut a, mut b) = (from, parent[to].unwrap_or(from));
                    while a != b {
                        (a, b) = (a.min(b), parent[a.max(b)].unwrap_or(0));
                    }
                    changed |= parent[to].replace(a) != Some(a);
                }
            }
        }
        let parent: Vec<_> = parent.into_iter().map(|parent| parent.unwrap_or(0)).collect();
        Self { order, position, subtree: subtrees(&parent), parent }
    }

    /// Each block but the entry, after its immediate dominator.
    pub fn tree_edges(&self) -> impl Iterator<Item = (Block, Block)> {
        self.parent.iter().zip(&self.order).skip(1).map(|(&parent, &block)| (self.order[parent], block))
    }

    pub fn reaches(&self, block: Block) -> bool {
        self.position.get(block).is_some()
    }

    /// A block dominates itself, and every block dominates one that cannot be reached.
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        match (self.position.get(upper), self.position.get(lower)) {
            (Some(upper), Some(lower)) => self.subtree[upper as usize].contains(&self.subtree[lower as usize].start),
            (_, lower) => lower.is_none(),
        }
    }
}

/// Numbers a tree in which each node comes after its parent.
fn subtrees(parent: &[usize]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; parent.len()];
    (1..parent.len()).rev().for_each(|node| sizes[parent[node]] += sizes[node]);
    // Each range starts with its own node, and grows by one child's subtree after another.
    let mut ranges: Vec<_> = parent.iter().map(|_| 0..1).collect();
    for node in 1..parent.len() {
        let start = ranges[parent[node]].end;
        ranges[parent[node]].end += sizes[node];
        ranges[node] = start..start + 1;
    }
    ranges
}

/// The blocks that the entry reaches, each with its successors.
fn postorder(module: &Module, region: Region) -> Vec<(Block, &[Block])> {
    let (mut seen, mut order) = (Marks::default(), Vec::new());
    let mut enter = |block| seen.insert(block).then(|| (block, module.successors(block), 0));
    let mut stack = Vec::from_iter(module.blocks(region).first().and_then(|&entry| enter(entry)));
    while let Some((block, successors, visited)) = stack.pop() {
        match successors.get(visited) {
            Some(&next) => {
                stack.push((block, successors, visited + 1));
                stack.extend(enter(next));
            }
            None => order.push((block, successors)),
        }
    }
    order
}
