//! Loops that are made of branches between blocks.

use crate::ir::{Block, Module};
use rustc_hash::FxHashSet;

/// Whether control can come back to `block` without passing through `barrier`.
pub fn repeats_without(module: &Module, block: Block, barrier: Option<Block>) -> bool {
    let (mut pending, mut seen) = (vec![block], FxHashSet::default());
    while let Some(later) = pending.pop() {
        for earlier in module.branches_to(later).filter_map(|branch| branch.block()) {
            if earlier == block {
                return true;
            }
            if Some(earlier) != barrier && seen.insert(earlier) {
                pending.push(earlier);
            }
        }
    }
    false
}
