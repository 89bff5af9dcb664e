//! Pairs each op that is gone with the new op that gives its result, or does its writing, in its place.
//!
//! An op that was kept shows which values took the place of its operands. Further from such ops, a value goes by its
//! type, by its neighbours, and by the latest known value that it is computed from.

use super::pairs::{AFTER, Among, BEFORE, Pair, Pairs, operands};
use super::side::{hash, hash_of_shapes};
use crate::ir::{Def, Op, OpView, Traits, Value, ValueView};
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

/// Each round starts from the values that the one before has found.
const ROUNDS: usize = 3;

/// Which values stand for each other.
#[derive(Default)]
pub struct Values {
    /// By side: the value of the other side.
    partners: [FxHashMap<Value, Value>; 2],
}

impl Values {
    pub fn partner(&self, side: usize, value: Value) -> Option<Value> {
        self.partners[side].get(&value).copied()
    }

    /// A number that a value shares with its partner.
    fn number(&self, side: usize, value: Value) -> Option<usize> {
        let partner = self.partner(side, value)?;
        Some(if side == AFTER { value } else { partner }.index())
    }

    /// For each op, the greatest number of a known value that it is computed from, by way of unknown ones alone. It is
    /// `None` for an op that only makes a blank: an empty or filled tensor, or a number.
    pub fn feeds(&self, pairs: &Pairs, side: usize) -> SecondaryMap<Op, Option<usize>> {
        let mut feeds = SecondaryMap::<_, Option<usize>>::new();
        for op in &pairs.sides[side].ops {
            let feed = |value: ValueView| {
                let further = value.defining_op().map_or(Some(0), |giver| feeds[giver.id]);
                further.map(|further| self.number(side, value.id).unwrap_or(further))
            };
            let is_data = |value: ValueView| value.constant().is_some_and(|it| it.scalar_or_splat().is_none());
            let own = op.results().any(is_data).then_some(0);
            feeds[op.id] = op.operands().map(feed).max().flatten().or(own);
        }
        feeds
    }
}

pub fn pair(pairs: &mut Pairs) -> Values {
    let mut search = Search { pairs, values: Values::default() };
    let kept: Vec<_> = search.pairs.all().collect();
    kept.iter().for_each(|&pair| search.note_given(pair));
    for pair in search.pairs.scopes() {
        search.pairs.join(pair);
        search.follow(block_ends(pair));
    }
    kept.iter().for_each(|&pair| search.follow_operands(vec![pair]));
    for _ in 0..ROUNDS {
        let known = search.pairs.all().count();
        search.round();
        if search.pairs.all().count() == known {
            break;
        }
    }
    search.values
}

struct Search<'p, 'm> {
    pairs: &'p mut Pairs<'m>,
    values: Values,
}

impl<'m> Search<'_, 'm> {
    fn round(&mut self) {
        for among in [Among::Location, Among::Neighbours] {
            for is_fed_alike in [true, false] {
                let feeds = [BEFORE, AFTER].map(|side| self.values.feeds(self.pairs, side));
                let found = self.pairs.propose(among, |side, op| {
                    let is_open = op.results().next().is_some_and(|it| self.values.partner(side, it.id).is_none());
                    let feed = feeds[side][op.id].map(|feed| is_fed_alike.then_some(feed));
                    let constant = op.result(0).constant();
                    is_open.then(|| hash((hash_of_shapes(op.result_types()), feed, constant, op.operands().len() > 0)))
                });
                self.follow(found);
            }
            // A nest may have become a nest as deep, or one op a whole nest.
            for is_any_depth in [true, false] {
                let found = self.pairs.propose(among, |side, op| {
                    let is_outermost = op.parent().is_some_and(|parent| !self.pairs.sides[side].is_free(parent));
                    let is_writer = op.results().len() == 0 && !op.has(Traits::TERMINATOR);
                    (is_writer && (is_any_depth || is_outermost)).then(|| self.subject(side, op))?
                });
                self.follow(found);
            }
        }
    }

    /// What an op without results works on: the last known buffer that it names, or else its first operand.
    fn subject(&self, side: usize, op: OpView) -> Option<u64> {
        let named = op.module.preorder(op.id).into_iter().rev().flat_map(|inner| op.module.op(inner).operands().rev());
        let mut buffers = named.filter(|value| value.ty().is_memref());
        let known = buffers.find_map(|buffer| self.values.number(side, buffer.id));
        known.or_else(|| self.values.number(side, op.operands().next()?.id)).map(hash)
    }

    fn follow(&mut self, mut found: Vec<Pair<'m>>) {
        found.retain(|&pair| self.pairs.join(pair));
        found.iter().for_each(|&pair| self.note_given(pair));
        found.retain(|&pair| takes_the_same(pair));
        self.follow_operands(found);
    }

    /// Goes up the data flow for as long as ops were replaced one for one.
    fn follow_operands(&mut self, mut waiting: Vec<Pair<'m>>) {
        while let Some([old, new]) = waiting.pop() {
            for (old, new) in operands([old, new]) {
                // The op gave way to a value that was there already, such as its own operand.
                let is_taken = self.values.partner(AFTER, new.id).is_some();
                if !self.note(old.id, new.id) || is_taken {
                    continue;
                }
                if let Some(pair) = givers(old, new).filter(|&pair| self.pairs.join(pair)) {
                    self.note_given(pair);
                    waiting.extend(takes_the_same(pair).then_some(pair));
                }
            }
        }
    }

    /// Pairs the results of two ops, and the arguments of their blocks.
    fn note_given(&mut self, [old, new]: Pair) {
        for [old, new] in [[old.result_ids(), new.result_ids()], [old.region_arguments(), new.region_arguments()]] {
            if old.len() == new.len() {
                old.into_iter().zip(new).for_each(|(old, new)| _ = self.note(old, new));
            }
        }
        // On buffers, an op leaves its result in its destination.
        for result in (0..old.results().len()).filter(|_| new.results().len() == 0 && old.name() == new.name()) {
            let buffer = old.destination_of(result).map(|operand| new.operand(operand).id);
            self.values.partners[BEFORE].extend(buffer.map(|buffer| (old.result(result).id, buffer)));
        }
    }

    /// Says whether the earlier value had no partner yet.
    fn note(&mut self, old: Value, new: Value) -> bool {
        let is_first = self.values.partner(BEFORE, old).is_none();
        if is_first {
            self.values.partners[BEFORE].insert(old, new);
            self.values.partners[AFTER].entry(new).or_insert(old);
        }
        is_first
    }
}

fn takes_the_same([old, new]: Pair) -> bool {
    // Two ops on whole tensors can take the same types by chance, as the last of several that do one op's work.
    let is_scalar = old.result_types().all(|ty| ty.shaped().is_none());
    is_scalar && old.regions().is_empty() && hash_of_shapes(old.operand_types()) == hash_of_shapes(new.operand_types())
}

/// The ops that give two values. Where a loop became branches, its counter's block ends with the loop's test.
fn givers<'m>(old: ValueView<'m>, new: ValueView<'m>) -> Option<Pair<'m>> {
    match (old.def(), new.def()) {
        (Def::Result(..), Def::Result(..)) => Some([old.defining_op()?, new.defining_op()?]),
        (Def::Argument(from, _), Def::Argument(to, _)) => {
            let owner = |value: ValueView<'m>, block| Some(value.module.op(value.module.block_owner(block)?));
            let (old_owner, new_owner) = (owner(old, from)?, owner(new, to)?);
            let test = new.module.last_op(to).filter(|end| end.successors().len() > 1 && old_owner.is_loop());
            Some([old_owner, test.unwrap_or(new_owner)])
        }
        _ => None,
    }
}

/// The ops that end the blocks of two functions, if those have equally many.
fn block_ends(functions: Pair) -> Vec<Pair> {
    let [old, new] = functions.map(|op| {
        let blocks = op.regions().iter().flat_map(|&region| op.module.blocks(region));
        let ends = blocks.filter_map(|&block| op.module.last_op(block));
        ends.filter(|end| end.has(Traits::TERMINATOR)).collect::<Vec<_>>()
    });
    if old.len() == new.len() { old.into_iter().zip(new).map(Pair::from).collect() } else { Vec::new() }
}
