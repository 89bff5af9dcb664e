//! The values that can show nothing about their users, and seeded ones to try those users on.
//!
//! A value is *barren* if it is all NaN, or if it is computed from the input and yet is the same for another input, as
//! in a network that saturates. They are found in the first stage, and then follow their heirs.

use super::compare::{are_equal, has_no_number};
use super::heirs::{Heirs, is_steerable};
use super::outcome::outcomes;
use super::recording::{Program, Recording};
use super::trial::{Leaders, Seeds};
use crate::dialects::tensor;
use crate::eval::{Site, Tensor};
use crate::ir::{Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Barren {
    pub seeds: Seeds,
    /// The names of the outcomes that barren values have made the same for any input.
    pub outcomes: FxHashSet<String>,
}

impl Barren {
    /// It costs a run, on other arguments.
    pub fn of(program: Program, recording: &Recording) -> Self {
        let (Program { module, feed, .. }, mut barren) = (program, Self::default());
        let Ok(entry) = program.entry() else { return barren };
        let from_input = computed_from_arguments(program);
        let other_feed = feed.has_arguments().then(|| feed.with_other_arguments(module).ok()).flatten();
        let (unmoved, other) =
            other_feed.as_ref().map(|feed| recording.unmoved_in(Program { feed, ..program })).unzip();
        let unmoved = unmoved.unwrap_or_default();
        for (position, &visit @ (site, _)) in recording.order.iter().enumerate() {
            let (Site::Value(value), Some(tensor)) = (site, recording.computed(visit)) else { continue };
            let is_barren = has_no_number(tensor) || (unmoved.contains(&visit) && from_input.contains(&value));
            if is_barren && recording.count(site) == 1 && is_steerable(module, entry, site) && may_be_seeded(tensor) {
                barren.seeds.extend(feed.stand_in(module, value, tensor, position).ok().map(|seeded| (site, seeded)));
            }
        }
        if let (Ok(first), Some(Ok(second)), false) = (&recording.ending, &other, barren.seeds.is_empty()) {
            let pairs = outcomes(first).zip(outcomes(second));
            barren.outcomes = pairs.filter(|((_, a), (_, b))| are_equal(a, b)).map(|((name, _), _)| name).collect();
        }
        barren
    }

    /// The seeds that are fair to this pass.
    ///
    /// A pass may rely on what an op can give, as when it merges two clamps. It then makes some value from other values
    /// than before, and none of those may be seeded.
    pub fn fair_seeds(&self, before: Program, after: &Module, heirs: &Heirs, leaders: &Leaders) -> Seeds {
        if !leaders.values().any(|site| self.seeds.contains_key(site)) {
            return Seeds::default();
        }
        let values = |(&heir, &site): (&Site, &Site)| match (site, heir) {
            (Site::Value(old), Site::Value(new)) => Some((old, new)),
            _ => None,
        };
        // Both sides name a value as the earlier stage does.
        let old_names = leaders.iter().filter_map(values).map(|(old, _)| (old, old)).collect();
        let new_names = leaders.iter().filter_map(values).map(|(old, new)| (new, old)).collect();
        let mut rewired = FxHashSet::default();
        let results = before.ops().into_iter().flat_map(|op| op.result_ids()).map(Site::Value);
        for (old, new) in results.filter_map(|site| values((&heirs.of(site)?, &site))) {
            let sources = [nearest(before.module, old, &old_names), nearest(after, new, &new_names)];
            let shared = new_names.get(&new).filter(|&&leader| leader != old);
            if sources[0] != sources[1] || shared.is_some() {
                rewired.extend(sources.into_iter().flatten().chain(shared.copied()).map(Site::Value));
            }
        }
        let fair = leaders.values().filter(|site| !rewired.contains(site));
        fair.filter_map(|site| Some((*site, self.seeds.get(site)?.clone()))).collect()
    }

    pub fn pass_to_heirs(&mut self, leaders: &Leaders) {
        self.seeds = leaders.iter().filter_map(|(&heir, site)| Some((heir, self.seeds.remove(site)?))).collect();
    }
}

/// A lone integer may be a condition or a count of turns.
fn may_be_seeded(tensor: &Tensor) -> bool {
    !tensor.is_empty() && !tensor.undefined_at(0) && (tensor.is_float() || tensor.len() > 1)
}

pub fn computed_from_arguments(program: Program) -> FxHashSet<Value> {
    let mut found = FxHashSet::default();
    for op in program.ops() {
        let depends = op.operands().any(|operand| found.contains(&operand.id));
        found.extend(op.region_arguments().into_iter().filter(|_| depends || op.is_function()));
        found.extend(op.result_ids().into_iter().filter(|_| depends && !op.is(tensor::DIM)));
    }
    found
}

/// The names of the nearest named values from whose elements `value` is computed.
fn nearest(module: &Module, value: Value, names: &FxHashMap<Value, Value>) -> FxHashSet<Value> {
    let (mut found, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![value]);
    while let Some(value) = pending.pop() {
        let Some(op) = module.value(value).defining_op().filter(|op| seen.insert(op.id)) else { continue };
        let readers = module.preorder(op.id).into_iter().map(|op| module.op(op)).filter(|op| !op.is(tensor::DIM));
        for operand in readers.flat_map(|reader| reader.operands()) {
            match names.get(&operand.id) {
                Some(&name) => _ = found.insert(name),
                None => pending.push(operand.id),
            }
        }
    }
    found
}
