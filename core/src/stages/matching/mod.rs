//! Infers which ops of one module went into which ops of another, where no rewriter's log tells.
//!
//! First `kept` finds the ops that both modules have. Then `replaced` finds, for the results of the ops that are gone, the
//! new values in their place, and `families` gives each such op the new ops that lead up to those values. Locations
//! narrow each of these choices, and settle what is left. Where several choices are as good, none is made.
//!
//! Each step makes a fixed number of sweeps over the ops, so the whole costs O(n log n) for a given depth of regions.
//! A match is a guess: views say so, and Check does not use it.

pub mod chain;
mod families;
mod kept;
mod pairs;
mod replaced;
mod side;

use super::origins::{Family, principal};
use crate::ir::{Module, Op};
use pairs::Pairs;
use rustc_hash::FxHashMap;

/// The two modules' handles are unrelated, so each op here is of the one or of the other.
pub struct Matching {
    /// For each later op that was there before, perhaps with other operands or types, what it was.
    kept: FxHashMap<Op, Op>,
    /// For each later op that is new, the earlier op on whose behalf it was made.
    made_from: FxHashMap<Op, Op>,
    /// For each earlier op, the later op that does its work.
    heirs: FxHashMap<Op, Op>,
}

impl Matching {
    pub fn of(before: &Module, after: &Module) -> Self {
        let mut pairs = Pairs::new(before, after);
        kept::pair(&mut pairs);
        let kept: FxHashMap<_, _> = pairs.all().map(|[old, new]| (new.id, old.id)).collect();
        let values = replaced::pair(&mut pairs);
        let made_from = families::sources(&pairs, &values, &kept);

        let mut families = FxHashMap::<Op, Family>::default();
        for (&new, &old) in &made_from {
            families.entry(old).or_default().insert(new);
        }
        let principals = families.iter().filter_map(|(&old, family)| Some((old, principal(family, after)?)));
        let mut heirs = principals.chain(kept.iter().map(|(&new, &old)| (old, new))).collect();
        families::add_absorbed(&pairs, &values, &mut heirs);
        Self { kept, made_from, heirs }
    }

    /// The earlier op that a later one is.
    pub fn same_as(&self, op: Op) -> Option<Op> {
        self.kept.get(&op).copied()
    }

    /// The earlier op that a later one is, or was made from.
    pub fn source_of(&self, op: Op) -> Option<Op> {
        self.same_as(op).or_else(|| self.made_from.get(&op).copied())
    }

    pub fn heir(&self, op: Op) -> Option<Op> {
        self.heirs.get(&op).copied()
    }

    /// Each earlier op with each later op that it passed into.
    pub fn handovers(&self) -> impl Iterator<Item = (Op, Op)> {
        let made = self.made_from.iter().map(|(&new, &old)| (old, new));
        made.chain(self.heirs.iter().map(|(&old, &new)| (old, new)))
    }
}
