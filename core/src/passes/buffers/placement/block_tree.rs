//! Dominance among all the blocks of a function, however deep they lie.

use crate::ir::{Block, Dominance, OpView};
use rustc_hash::FxHashMap;

/// Above a block stands its immediate dominator, and above a region's entry the block of the region's op.
/// Blocks that control never reaches are not in the tree.
pub struct BlockTree(FxHashMap<Block, Node>);

#[derive(Clone, Copy)]
struct Node {
    above: Option<Block>,
    depth: usize,
}

impl BlockTree {
    pub fn of(function: OpView) -> Self {
        let (module, mut tree) = (function.module, Self(FxHashMap::default()));
        for op in module.preorder(function.id).into_iter().map(|op| module.op(op)) {
            let around = op.block().filter(|&block| tree.contains(block));
            if around.is_none() && op.id != function.id {
                continue;
            }
            for &region in op.regions() {
                let blocks = module.blocks(region);
                blocks.first().into_iter().for_each(|&entry| tree.add(entry, around));
                if blocks.len() > 1 {
                    Dominance::of(module, region).tree_edges().for_each(|(above, block)| tree.add(block, Some(above)));
                }
            }
        }
        tree
    }

    fn add(&mut self, block: Block, above: Option<Block>) {
        let depth = above.and_then(|above| self.depth(above)).map_or(0, |depth| depth + 1);
        self.0.insert(block, Node { above, depth });
    }

    pub fn contains(&self, block: Block) -> bool {
        self.0.contains_key(&block)
    }

    /// Of two blocks that dominate a third, the one of less depth dominates the other.
    pub fn depth(&self, block: Block) -> Option<usize> {
        self.0.get(&block).map(|node| node.depth)
    }

    pub fn above(&self, block: Block) -> Option<Block> {
        self.0.get(&block)?.above
    }

    /// The lowest block that dominates both.
    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Option<Block> {
        while a != b {
            if self.depth(a)? < self.depth(b)? {
                b = self.above(b)?;
            } else {
                a = self.above(a)?;
            }
        }
        Some(a)
    }
}
