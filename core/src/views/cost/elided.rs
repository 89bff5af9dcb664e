//! Finds the elided constants that passes have merged, so that their bytes are no longer those of the real weights.
//!
//! Folding, `cse` and bufferization each merge in their own way, and go on to merge what is computed from the constants.
//! So this only compares how many there are of each size, and the bytes become unknown.

use super::bytes;
use super::figures::Figures;
use crate::ir::{Attr, Marks, Module, Op, OpView};
use crate::sorting::Sorting;

pub const UNKNOWN_BYTES: Figures = Figures { constant_bytes: None, ..Figures::ZERO };

/// The elided constants of each size of which a stage has some, but fewer than the input.
#[derive(Default)]
pub struct Merged {
    pub in_input: Vec<Op>,
    pub in_stage: Vec<Op>,
}

impl Merged {
    pub fn between(input: &Module, stage: &Module) -> Self {
        let (before, after) = (elided(input), elided(stage));
        let [sizes_before, sizes_after] = [&before, &after].map(|constants| {
            let mut sizes: Vec<_> = constants.iter().map(|it| it.1).collect();
            sizes.order();
            sizes
        });
        let count = |sizes: &[u64], bytes: u64| {
            sizes.partition_point(|&it| it <= bytes) - sizes.partition_point(|&it| it < bytes)
        };
        let is_merged = |bytes| (1..count(&sizes_before, bytes)).contains(&count(&sizes_after, bytes));
        let merged = |constants: &[(Op, u64)]| constants.iter().filter(|it| is_merged(it.1)).map(|it| it.0).collect();
        Self { in_input: merged(&before), in_stage: merged(&after) }
    }
}

/// Those in use, with their bytes. Resources that have lost their data but kept their names stay apart.
fn elided(module: &Module) -> Vec<(Op, u64)> {
    let (mut constants, mut dead) = (Vec::new(), Marks::default());
    for op in module.preorder(module.root).into_iter().rev().map(|op| module.op(op)) {
        let is_elided = |attr: &Attr| matches!(attr, Attr::Resource(name, _) if &**name == "__elided__");
        if serves_only(op, &dead) {
            dead.insert(op.id);
        } else if op.attrs().iter().any(|(_, attr)| is_elided(attr)) {
            constants.extend(bytes::of_constant(op).filter(|&bytes| bytes > 0).map(|bytes| (op.id, bytes)));
        }
    }
    constants
}

/// Whether a pass may drop the op, once it has dropped those.
fn serves_only(op: OpView, dead: &Marks<Op>) -> bool {
    op.results().len() > 0
        && op.results().flat_map(|result| result.users()).all(|user| dead.contains(user.id))
        && op.is_removable()
}
