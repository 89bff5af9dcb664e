//! Pairs the ops that both modules have, from the surest to the least sure.
//!
//! Symbols go by their names, and other ops by their wording. Each pair then vouches for like ops that are within it,
//! that give its operands, and that take its results.

use super::pairs::{AFTER, Among, BEFORE, Pair, Pairs, in_order, operands};
use super::side::Likeness;
use crate::ir::{OpView, Traits, Value};
use std::collections::VecDeque;

/// New pairs make for closer neighbours, which can settle more.
const SEARCHES: [Among; 4] = [Among::Location, Among::Unique, Among::Neighbours, Among::Neighbours];

pub fn pair(pairs: &mut Pairs) {
    for [old, new] in pairs.scopes() {
        if old.name() == new.name() {
            pairs.join([old, new]);
        }
    }
    for likeness in [Likeness::Whole, Likeness::Shapes, Likeness::Wording, Likeness::Name] {
        let known = pairs.all().collect();
        spread(pairs, known, likeness);
        // A name alone is too little to go by without the data flow.
        for among in SEARCHES.into_iter().filter(|_| likeness != Likeness::Name) {
            let mut found = pairs.propose(among, |side, op| Some(pairs.sides[side].likeness(op, likeness)));
            found.retain(|&pair| pairs.join(pair));
            spread(pairs, found.into(), likeness);
        }
    }
}

fn spread<'m>(pairs: &mut Pairs<'m>, mut waiting: VecDeque<Pair<'m>>, likeness: Likeness) {
    while let Some(pair) = waiting.pop_front() {
        let vouched = [within(pairs, pair), givers(pairs, pair, likeness), takers(pairs, pair, likeness)];
        waiting.extend(vouched.into_iter().flatten().filter(|&pair| pairs.join(pair)));
    }
}

/// All ops of equal bodies, and otherwise the like ops that end them.
fn within<'m>(pairs: &Pairs<'m>, [old, new]: Pair<'m>) -> Vec<Pair<'m>> {
    if pairs.sides[BEFORE].facts[old.id].body == pairs.sides[AFTER].facts[new.id].body {
        return old.children().zip(new.children()).map(Pair::from).collect();
    }
    let ends = old.children().last().zip(new.children().last());
    ends.filter(|(old, new)| old.has(Traits::TERMINATOR) && old.name() == new.name())
        .map(Pair::from)
        .into_iter()
        .collect()
}

fn givers<'m>(pairs: &Pairs<'m>, [old, new]: Pair<'m>, likeness: Likeness) -> Vec<Pair<'m>> {
    let givers = operands([old, new]).filter_map(|(old, new)| Some([old.defining_op()?, new.defining_op()?]));
    let [before, after] = &pairs.sides;
    givers.filter(|&[old, new]| before.likeness(old, likeness) == after.likeness(new, likeness)).collect()
}

fn takers<'m>(pairs: &Pairs<'m>, [old, new]: Pair<'m>, likeness: Likeness) -> Vec<Pair<'m>> {
    // Who takes a constant says little, since passes share them.
    if likeness == Likeness::Name || (old.operands().len() == 0 && old.regions().is_empty()) {
        return Vec::new();
    }
    let given = |op: OpView| -> Vec<Value> { [op.result_ids(), op.region_arguments()].concat() };
    let values = [given(old), given(new)];
    if values[BEFORE].len() != values[AFTER].len() {
        return Vec::new();
    }
    let keyed = [(BEFORE, old.module), (AFTER, new.module)].map(|(index, module)| {
        let side = &pairs.sides[index];
        let uses =
            values[index].iter().enumerate().flat_map(move |(nth, &it)| module.uses(it).map(move |it| (nth, it)));
        uses.filter_map(move |(nth, used)| {
            let (user, operand) = module.user(used);
            let user = module.op(user);
            side.is_free(user).then(|| ((nth, operand, side.likeness(user, likeness)), user))
        })
    });
    in_order(keyed, 1)
}
