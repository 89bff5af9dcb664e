//! The ops of two modules that have been paired one to one, and the ways to propose more pairs.
//!
//! Proposing gives each free op a key. Where both sides have equally many ops with one key, they go together in order.

use super::chain::{Link, heaviest_chain};
use super::side::Side;
use crate::dialects::linalg;
use crate::ir::{Module, OpView, Traits, ValueView};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::Hash;

/// An earlier op and a later one.
pub type Pair<'m> = [OpView<'m>; 2];

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

/// Which ops with one key go together.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    /// Those that are the only ones in their scope.
    Unique,
    /// Those that lie between the same two pairs.
    Neighbours,
    /// Those that have the same location.
    Location,
}

pub struct Pairs<'m> {
    pub sides: [Side<'m>; 2],
}

impl<'m> Pairs<'m> {
    pub fn new(before: &'m Module, after: &'m Module) -> Self {
        Self { sides: Side::both(before, after) }
    }

    /// In the order of the later ops.
    pub fn all(&self) -> impl Iterator<Item = Pair<'m>> {
        let after = &self.sides[AFTER];
        after.ops.iter().filter_map(|&new| Some([after.partners[new.id]?, new]))
    }

    /// Whether their locations allow that the later op comes from the earlier.
    pub fn may_descend(&self, [old, new]: Pair) -> bool {
        let locations = self.sides[BEFORE].facts[old.id].location.zip(self.sides[AFTER].facts[new.id].location);
        locations.is_none_or(|(old, new)| old == new)
    }

    /// Says whether the two were free to be paired.
    pub fn join(&mut self, [old, new]: Pair<'m>) -> bool {
        let is_possible =
            self.sides[BEFORE].is_free(old) && self.sides[AFTER].is_free(new) && self.may_descend([old, new]);
        if is_possible {
            self.sides[BEFORE].partners[old.id] = Some(new);
            self.sides[AFTER].partners[new.id] = Some(old);
        }
        is_possible
    }

    /// Each symbol that both sides have, and the two modules themselves.
    pub fn scopes(&self) -> Vec<Pair<'m>> {
        let heads = |side: &Side<'m>| {
            let scopes = side.ops.chunk_by(|op, next| side.facts[op.id].scope == side.facts[next.id].scope);
            scopes.filter_map(|ops| ops.first().copied()).collect::<Vec<_>>()
        };
        heads(&self.sides[BEFORE]).into_iter().zip(heads(&self.sides[AFTER])).map(Pair::from).collect()
    }

    /// `key` is given the side and a free op of it, and leaves the op out by `None`.
    pub fn propose(&self, among: Among, key: impl Fn(usize, OpView<'m>) -> Option<u64>) -> Vec<Pair<'m>> {
        let fences = if among == Among::Neighbours { self.fences() } else { Vec::new() };
        let keyed = [BEFORE, AFTER].map(|side| {
            let (fences, key) = (&fences, &key);
            self.sides[side].free().filter_map(move |op| {
                let facts = &self.sides[side].facts[op.id];
                let place = match among {
                    Among::Unique => 0,
                    // Fusion shuffles the ops of the bodies that it joins, so their order tells nothing.
                    Among::Neighbours if side == AFTER && op.parent().is_some_and(|it| linalg::DIALECT.has(it)) => {
                        return None;
                    }
                    Among::Neighbours => fences.partition_point(|fence| fence[side] < facts.position) as u64,
                    Among::Location => facts.location?,
                };
                Some(((facts.scope, place, key(side, op)?), op))
            })
        });
        in_order(keyed, if among == Among::Unique { 1 } else { usize::MAX })
    }

    /// The positions of the most pairs that kept their order. Constants are left out, since passes move them freely.
    fn fences(&self) -> Vec<[usize; 2]> {
        let position = |side: usize, op: OpView| self.sides[side].facts[op.id].position;
        let is_tied = |[old, _]: &Pair| old.operands().len() > 0 || old.results().len() == 0;
        let link = |[old, new]: Pair| Link { before: position(BEFORE, old), after: position(AFTER, new), weight: 1 };
        let chain = heaviest_chain(self.all().filter(is_tied).map(link).collect());
        chain.into_iter().map(|link| [link.before, link.after]).collect()
    }
}

/// The operands of two ops that have equally many, each with the one in its place.
pub fn operands<'m>([old, new]: Pair<'m>) -> impl Iterator<Item = (ValueView<'m>, ValueView<'m>)> {
    let count = if old.operands().len() == new.operands().len() { old.operands().len() } else { 0 };
    // Folding moves a constant to the right.
    let constants = |op: OpView| [0, 1].map(|index| op.operand(index).is_constant());
    let has_swapped = count == 2
        && old.has(Traits::COMMUTATIVE)
        && constants(old) == [true, false]
        && constants(new) == [false, true];
    (0..count).map(move |index| (old.operand(index), new.operand(if has_swapped { 1 - index } else { index })))
}

/// Pairs the ops of each key of which both sides have equally many, and at most `most`.
pub fn in_order<'m, K: Hash + Eq>(keyed: [impl Iterator<Item = (K, OpView<'m>)>; 2], most: usize) -> Vec<Pair<'m>> {
    let mut classes = IndexMap::<K, [SmallVec<[OpView; 1]>; 2], FxBuildHasher>::default();
    for (side, ops) in keyed.into_iter().enumerate() {
        ops.for_each(|(key, op)| classes.entry(key).or_default()[side].push(op));
    }
    let even = classes.into_values().filter(|[old, new]| old.len() == new.len() && old.len() <= most);
    even.flat_map(|[old, new]| old.into_iter().zip(new).map(Pair::from)).collect()
}
