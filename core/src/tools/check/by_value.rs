//! Holds a stage against one with which it shares no handles, by the values that the two runs compute.
//!
//! A value that the later run lacks proves nothing: it may have been fused or folded away. So where each run has a value
//! that the other lacks, one is *grafted* in place of the other. If the run then goes on to compute values that only the
//! other had, and loses none that they shared, both stages use the two values alike. One stands for the other, and differs.

use super::barren::computed_from_arguments;
use super::catalog::{Catalog, Kind};
use super::compare::{are_equal, has_no_number};
use super::heirs::is_steerable;
use super::likeness::{Summary, arranged_like};
use super::outcome::{outcomes, paired};
use super::recording::{Recording, Visit};
use super::trial::{Difference, Trial};
use crate::eval::{Site, Tensor, storage_type};
use crate::inputs::is_elided;
use crate::ir::{Op, OpView, Type, Value, ValueView};
use crate::limits::SEARCH_RUNS;
use crate::passes::PASSES;
use rustc_hash::{FxHashMap, FxHashSet};

/// What it costs to learn how far rounding can move a value.
const RUNS_FOR_SLACK: usize = 8;

/// How many values of the earlier stage are tried for one of the later.
const CANDIDATES: usize = 8;

#[derive(Default)]
pub struct Found {
    pub difference: Option<Difference>,
    /// An op before that of the difference, from which on the later stage has none of the values that lead to it.
    pub first_lost: Option<Op>,
    /// Whether the later stage may have folded ops into elided weights, which would explain the difference.
    pub may_be_folded: bool,
    /// How many ops' values depend on the arguments, and were found again.
    pub compared: usize,
    /// The last of those ops.
    pub last_compared: Option<Op>,
    /// Whether grafts were left untried.
    pub was_cut_short: bool,
}

/// One run, and for each of its values the position of a like one in the other run.
struct Side<'a> {
    catalog: Catalog<'a>,
    likes: Vec<Option<usize>>,
}

struct Search<'a> {
    trial: &'a Trial<'a>,
    old: Side<'a>,
    new: Side<'a>,
    from_arguments: FxHashSet<Value>,
    /// Whether the outcomes have already shown that the stages differ.
    is_wrong: bool,
}

/// Both recordings must be clean. `pass` is the name of the later stage.
pub fn compare<'a>(trial: &'a Trial<'a>, [old, new]: [&'a Recording; 2], pass: &str, is_wrong: bool) -> Found {
    let (old, new) = (Catalog::of(trial.before, old), Catalog::of(trial.after, new));
    let likes = |own: &Catalog, other: &Catalog| own.entries.iter().map(|it| other.find(&it.summary)).collect();
    let (of_old, of_new) = (likes(&old, &new), likes(&new, &old));
    let (old, new) = (Side { catalog: old, likes: of_old }, Side { catalog: new, likes: of_new });
    let search = Search { trial, old, new, from_arguments: computed_from_arguments(trial.before), is_wrong };

    let mut runs = 0;
    let wrong = search.by_grafts(&mut runs).or_else(|| search.by_outcomes());
    let compared = search.compared();
    let position = wrong.as_ref().map(|&(position, _)| position);
    let first_lost = position.and_then(|position| search.first_lost(position));
    // No pass that Stepdown has trades a subtraction for a negated constant.
    let may_negate = PASSES.iter().all(|known| known.name != pass);
    let is_down_to_weights = |other_weights| {
        let unmoved = search.old.catalog.unmoved_by(&other_weights);
        let is_negated = |position| search.is_explained_by_negated_weights(position, first_lost, &unmoved);
        search.may_be_folded(position, &unmoved) || (may_negate && position.is_some_and(is_negated))
    };
    Found {
        first_lost,
        may_be_folded: (is_wrong || wrong.is_some())
            && trial.before.feed.with_other_weights().is_some_and(is_down_to_weights),
        difference: wrong.map(|(_, difference)| difference),
        compared: compared.len(),
        last_compared: compared.last().and_then(|&position| Some(search.old.catalog.op(position)?.id)),
        was_cut_short: runs >= SEARCH_RUNS,
    }
}

impl Side<'_> {
    fn summary(&self, position: usize) -> &Summary {
        &self.catalog.entries[position].summary
    }

    /// The positions of the ops' values that the other run lacks.
    fn lone(&self) -> impl Iterator<Item = usize> {
        (0..self.likes.len()).filter(|&at| self.likes[at].is_none() && self.catalog.entries[at].visit().is_some())
    }

    fn can_take_graft(&self, position: usize) -> bool {
        let program = self.catalog.program;
        let site = self.catalog.entries[position].visit().zip(program.entry().ok());
        site.is_some_and(|((site, _), entry)| is_steerable(program.module, entry, site))
    }
}

impl Search<'_> {
    fn compared(&self) -> Vec<usize> {
        let Side { catalog, likes } = &self.old;
        // What is like an argument is found in any module.
        let tells = |&at: &usize| {
            catalog.entries[at].visit().is_some_and(|(_, time)| time == 0)
                && likes[at].is_some_and(|like| self.new.catalog.entries[like].kind != Kind::Argument)
                && !has_no_number(&self.old.summary(at).tensor)
                && catalog.moves(at)
        };
        (0..likes.len()).filter(tells).collect()
    }

    /// What is computed from constants alone may have been folded. Of a buffer, that is not known.
    fn is_from_arguments(&self, position: usize) -> bool {
        let Catalog { program, entries, .. } = &self.old.catalog;
        entries[position].visit().is_some_and(|(site, _)| {
            !program.feed.has_arguments()
                || !program.module.type_of(site.value()).is_tensor()
                || self.from_arguments.contains(&site.value())
        })
    }

    /// Goes through the later run's lone values, and tries each for those of the earlier run that are nearest to it.
    fn by_grafts(&self, runs: &mut usize) -> Option<(usize, Difference)> {
        let mut lost = FxHashMap::<_, Vec<_>>::default();
        for position in self.old.lone().filter(|&position| self.is_from_arguments(position)) {
            lost.entry(self.old.summary(position).class()).or_default().push(position);
        }
        // The earlier run's position of the last value that the later run has shared with it.
        let mut reached = 0;
        for (stranger, like) in self.new.likes.iter().enumerate() {
            let summary = self.new.summary(stranger);
            if let Some(like) = like {
                reached = if summary.is_distinctive() && self.old.catalog.moves(*like) { *like } else { reached };
                continue;
            }
            let is_computed = self.new.catalog.entries[stranger].visit().is_some();
            let Some(candidates) = lost.get(&summary.class()).filter(|_| is_computed) else { continue };
            let (earlier, later) = candidates.split_at(candidates.partition_point(|&position| position < reached));
            for &position in later.iter().chain(earlier.iter().rev()).take(CANDIDATES) {
                // A buffer that has only been filled, or given its bias, is not yet what it will be.
                if self.old.catalog.moves(position) && !self.new.catalog.moves(stranger) {
                    continue;
                }
                if *runs >= SEARCH_RUNS {
                    return None;
                }
                if self.stand_for_each_other(position, stranger, runs) {
                    *runs += RUNS_FOR_SLACK;
                    match self.difference(position, &summary.tensor) {
                        Some(difference) => return Some((position, difference)),
                        None => break,
                    }
                }
            }
        }
        None
    }

    fn stand_for_each_other(&self, old: usize, new: usize, runs: &mut usize) -> bool {
        let (host, donor) = match (self.old.can_take_graft(old), self.new.can_take_graft(new)) {
            (true, _) => ((&self.old, old), (&self.new, new)),
            (false, true) => ((&self.new, new), (&self.old, old)),
            (false, false) => return false,
        };
        *runs += 1;
        self.graft_takes(host, donor)
    }

    /// Runs the host with the donor's value in place of its own.
    fn graft_takes(&self, (host, own): (&Side, usize), (donor, given): (&Side, usize)) -> bool {
        let (graft, mut has_gained, mut has_lost) = (donor.summary(given), false, false);
        let mut look_at = |position: usize, tensor: &Tensor| {
            let (was, is_outcome) = (host.summary(position), host.catalog.entries[position].visit().is_none());
            let Some(now) = (!was.tensor.is_stored_as(tensor)).then(|| Summary::of(tensor)).flatten() else { return };
            match donor.catalog.find(&now) {
                None => has_lost |= host.likes[position].is_some() && (is_outcome || was.is_distinctive()),
                // Elements that have only changed places may be in another layout, which is put right later.
                Some(like) => {
                    has_gained |= like > given
                        && donor.likes[like].is_none()
                        && now.is_distinctive()
                        && !now.is_like(graft)
                        && (self.is_wrong || !now.is_rearranged(was));
                }
            }
        };
        let ending = host.catalog.program.steered(|visit, shown| {
            let position = host.catalog.position(visit)?;
            if position > own {
                look_at(position, shown);
            }
            (position == own).then(|| arranged_like(&graft.tensor, shown))
        });
        let Ok(ending) = ending else { return false };
        let ends: Vec<_> = outcomes(&ending).collect();
        for (position, entry) in host.catalog.entries.iter().enumerate() {
            if let Kind::Outcome(index) = entry.kind
                && let Some((_, tensor)) = ends.get(index)
            {
                look_at(position, tensor);
            }
        }
        has_gained && !has_lost
    }

    /// `None` if rounding explains it.
    fn difference(&self, position: usize, found: &Tensor) -> Option<Difference> {
        let Catalog { recording, entries, .. } = &self.old.catalog;
        let found = arranged_like(found, &entries[position].summary.tensor);
        self.trial.beyond_rounding(recording, entries[position].visit()?, &found)
    }

    /// The op that computed an outcome which differs.
    fn by_outcomes(&self) -> Option<(usize, Difference)> {
        let [old, new] = [&self.old, &self.new].map(|side| side.catalog.recording.ending.as_ref().ok());
        let ends = paired([old?, new?], self.trial.before.feed).into_iter().filter(|_| self.is_wrong);
        let mut changed = ends.filter(|(_, [right, found])| right.shape == found.shape && !are_equal(right, found));
        changed.find_map(|(name, [right, found])| {
            let position = self.giver_of(right)?;
            let shape = &self.old.summary(position).tensor.shape;
            let Difference { op, how } =
                self.difference(position, &Summary::of(found)?.tensor.reshaped(shape.clone()))?;
            Some((
                position,
                Difference { op, how: if *shape == right.shape { format!("in {name} {how}") } else { how } },
            ))
        })
    }

    /// The first op to give these elements, since later ones only hand them on. If chance may have given them, the last.
    fn giver_of(&self, outcome: &Tensor) -> Option<usize> {
        let Side { catalog, likes } = &self.old;
        let gave_it = |&at: &usize| {
            let tensor = &self.old.summary(at).tensor;
            catalog.entries[at].visit().is_some() && tensor.element == outcome.element && tensor.is_stored_as(outcome)
        };
        let givers: Vec<_> = (0..likes.len()).filter(gave_it).collect();
        let is_lost = |at: &&usize| likes[**at].is_none() && self.old.summary(**at).is_distinctive();
        givers.iter().find(is_lost).or(givers.last()).copied()
    }

    /// Whether the run uses elided weights, and the later stage lacks some of the work that gave the value that differs.
    /// `unmoved` is what other weights leave as it is.
    fn may_be_folded(&self, wrong: Option<usize>, unmoved: &FxHashSet<Visit>) -> bool {
        let (old, new) = (&self.old.catalog, &self.new.catalog);
        if !old.recording.order.is_empty() && old.recording.order.iter().all(|visit| unmoved.contains(visit)) {
            return false;
        }
        let is_tensor = |op: &OpView| op.result_types().any(Type::is_tensor);
        // Among buffers, operands do not say where a value came from.
        let Some((wrong, op)) = wrong.and_then(|at| Some((at, old.op(at).filter(is_tensor)?))) else {
            return new.program.ops().len() < old.program.ops().len();
        };
        // Likeness would take transposed weights for the weights themselves.
        let is_gone =
            |at: usize| !new.entries.iter().any(|it| it.summary.tensor.is_stored_as(&self.old.summary(at).tensor));
        let mut operands = op.operands().filter_map(|operand| old.position((Site::Value(operand.id), 0)));
        operands.any(is_gone) || self.is_dropped(wrong)
    }

    /// Whether the earlier stage gives the later one's value once it has elided weights negated. That fold takes no op
    /// away: `x - W` becomes `x + V`, and nothing says what `V` holds.
    fn is_explained_by_negated_weights(
        &self,
        wrong: usize,
        first_lost: Option<Op>,
        unmoved: &FxHashSet<Visit>,
    ) -> bool {
        let Catalog { program, entries, .. } = &self.old.catalog;
        let is_weights = |value: &ValueView| match value.defining_op().filter(|_| value.constant().is_some()) {
            Some(constant) => is_elided(constant),
            None => !self.from_arguments.contains(&value.id) && !unmoved.contains(&(Site::Value(value.id), 0)),
        };
        let explains = |weights: ValueView| {
            let mut is_found = false;
            // A run that fails has still shown the values before that.
            _ = program.steered(|visit, shown| {
                if Some(visit) == entries[wrong].visit() {
                    let like = Summary::of(shown).and_then(|now| self.new.catalog.find(&now));
                    is_found = like.is_some_and(|like| self.new.likes[like].is_none());
                }
                (visit.0 == Site::Value(weights.id)).then(|| negated(shown))
            });
            is_found
        };
        let ops = self.old.catalog.op(wrong).into_iter().chain(first_lost.map(|op| program.module.op(op)));
        ops.flat_map(OpView::operands)
            .filter(|it| it.ty().is_tensor())
            .filter(is_weights)
            .take(CANDIDATES)
            .any(explains)
    }

    /// Whether the later run has no value of its own for this one, or ends on one that came before it.
    fn is_dropped(&self, position: usize) -> bool {
        let Side { catalog, likes } = &self.new;
        let is_of_its_class = |at: &usize| self.new.summary(*at).class() == self.old.summary(position).class();
        let ends_early = |at: usize| {
            matches!(catalog.entries[at].kind, Kind::Outcome(_)) && likes[at].is_some_and(|like| like < position)
        };
        !self.new.lone().any(|at| is_of_its_class(&at)) || (0..likes.len()).filter(is_of_its_class).any(ends_early)
    }

    /// The first of the ops that may have been fused into the one at `position`: those that lead to it by values of
    /// which the later run has none.
    fn first_lost(&self, position: usize) -> Option<Op> {
        let catalog = &self.old.catalog;
        let is_lost = |&operand: &usize| self.old.likes[operand].is_none() && self.is_from_arguments(operand);
        let (mut pending, mut seen) = (vec![position], FxHashSet::default());
        while let Some(at) = pending.pop() {
            let operands = catalog.op(at).into_iter().flat_map(|op| op.operand_ids());
            let lost = operands.filter_map(|operand| catalog.position((Site::Value(operand), 0))).filter(is_lost);
            pending.extend(lost.filter(|&operand| seen.insert(operand)));
        }
        Some(catalog.op(seen.into_iter().min()?)?.id)
    }
}

fn negated(tensor: &Tensor) -> Tensor {
    let stored = storage_type(&tensor.element);
    Tensor::from_bits(tensor.element.clone(), tensor.shape.clone(), tensor.len(), |index| match tensor.is_float() {
        true => (-tensor.float_at(index)).to_bits(),
        false => stored.wrap(-i128::from(tensor.int_at(index))) as u64,
    })
}
