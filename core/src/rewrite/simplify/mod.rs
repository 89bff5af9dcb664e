//! What the greedy driver does to regions between its rounds: it drops what is unreachable or dead, and merges blocks.

mod blocks;
mod liveness;
mod merge;

pub use blocks::{Edge, Incoming, erase_blocks};

use super::Rewriter;
use crate::ir::{Module, Op, Region};

#[derive(Clone, Copy, PartialEq)]
pub enum Simplify {
    /// Erases only the blocks that a rule has emptied.
    Disabled,
    /// Erases unreachable blocks, and the ops and block arguments on which nothing depends.
    Normal,
    /// Also merges blocks that are alike, and drops the arguments to which every branch gives the same value.
    Aggressive,
}

/// The regions within `root`, outer ones first, that have several blocks.
fn branching_regions(module: &Module, root: Op) -> Vec<Region> {
    if !module.may_branch() {
        return Vec::new();
    }
    let regions = module.preorder(root).into_iter().flat_map(|op| module.op(op).regions());
    regions.copied().filter(|&region| module.blocks(region).len() > 1).collect()
}

/// Each of these says whether it changed anything.
impl Rewriter {
    pub(super) fn simplify_regions(&mut self, root: Op, level: Simplify) -> bool {
        if level == Simplify::Disabled {
            for region in branching_regions(&self.module, root) {
                let blocks = self.module.blocks(region).iter().copied();
                let emptied = blocks.filter(|&block| self.module.last_op(block).is_none()).collect();
                erase_blocks(self, region, &emptied);
            }
            return false;
        }
        let mut changed = self.erase_unreachable_blocks(root) | liveness::erase_dead(self, root);
        if level == Simplify::Aggressive {
            for region in branching_regions(&self.module, root) {
                while merge::merge_alike(self, region) {
                    changed = true;
                }
                changed |= merge::drop_redundant_arguments(self, region);
            }
        }
        changed
    }

    pub(super) fn erase_unreachable_blocks(&mut self, root: Op) -> bool {
        let regions = branching_regions(&self.module, root);
        regions.into_iter().fold(false, |changed, region| blocks::erase_unreachable(self, region) | changed)
    }
}
