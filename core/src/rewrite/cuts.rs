//! Splits blocks for the rules of the conversion driver, all at once when it ends.
//!
//! That driver works top down, so a split made on the spot would move each op once for every split before it. Instead
//! a rule builds its branch in the middle of the block, and appends its new blocks to the region.

use super::Rewriter;
use super::rewriter::{Cut, Cuts};
use crate::ir::{Block, Op, Region};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

impl Rewriter {
    /// Has `branch` end its block once the conversion is over. Then `rest` takes the ops that follow it, and the blocks
    /// of `next` move to stand right after it.
    pub fn cut_after(&mut self, branch: Op, rest: Block, next: &[Block]) {
        self.cuts.insert(branch, Cut { rest, next: next.to_vec() });
    }

    pub(super) fn make_cuts(&mut self) {
        let cuts = std::mem::take(&mut self.cuts);
        let regions = cuts.keys().filter_map(|&branch| self.module.region_of(self.view(branch).block()?));
        for region in regions.collect::<IndexSet<_, FxBuildHasher>>() {
            self.cut_region(region, &cuts);
        }
    }

    fn cut_region(&mut self, region: Region, cuts: &Cuts) {
        let mut pending = self.module.take_blocks(region);
        let mut made_after = FxHashMap::default();
        for &block in &pending {
            let mut current = block;
            for op in self.module.ops_in(block).map(|op| op.id).collect::<Vec<_>>() {
                if current != block {
                    self.module.detach(op);
                    self.module.insert(op, current, None);
                }
                if let Some(cut) = cuts.get(&op) {
                    made_after.insert(std::mem::replace(&mut current, cut.rest), cut);
                }
            }
        }
        let followers: FxHashSet<_> = made_after.values().flat_map(|cut| &cut.next).collect();
        pending.retain(|block| !followers.contains(block));
        pending.reverse();
        while let Some(block) = pending.pop() {
            self.module.append_block(region, block);
            pending.extend(made_after.get(&block).into_iter().flat_map(|cut| cut.next.iter().rev()));
        }
    }
}
