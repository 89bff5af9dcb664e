//! The check of one function through the stages. It keeps the values of the last stage that ran, and no others.

use super::allowance::Rounding;
use super::barren::Barren;
use super::by_value::{self, Found};
use super::compare::{self, mismatch};
use super::fit::{elided_only_before, rounding_between};
use super::heirs::{Heirs, Lineage};
use super::outcome::paired;
use super::recording::{Program, Recording};
use super::slack::Place;
use super::trial::{Difference, Seeds, Trial, record};
use super::verdict::{Evidence, Verdict};
use crate::diagnostic::{Reason, Result, reason};
use crate::eval::{Evaluation, Tensor};
use crate::inputs::Feed;
use crate::ir::{Module, Op, OpView};
use crate::limits::{SEARCH_RUNS, TRACED_BYTES};
use crate::passes::NARROW_FLOATS;
use crate::stages::Part;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const ON_SEEDED_OPERANDS: &str =
    "that is on seeded operands, since the inputs gave values that are all NaN or never change";

const ON_THE_SAME_WEIGHTS: &str =
    "no op seems to have been folded into the elided weights, so both stages ran on the same seeded ones";

/// The heirs in the stage that is being judged, which its functions share. They differ by the module that a function
/// last ran in, and by whether a lineage may be guessed. `None` where there is no lineage.
pub type SharedHeirs = FxHashMap<(*const Module, bool), Option<Heirs>>;

pub struct FunctionCheck {
    pub feed: Feed,
    /// The last stage that ran, and its values.
    latest: Option<(Rc<Module>, Recording)>,
    /// The values of that stage on seeded operands, if it was tried on any.
    seeded: Option<Recording>,
    /// They are looked for when a stage first changes.
    barren: Option<Barren>,
    /// Whether the last comparison left values out, since a recording had reached its limit.
    pub was_partial: bool,
    /// What the last comparison could not show, for the caller to take.
    pub remarks: Vec<Reason>,
}

impl FunctionCheck {
    pub fn new(feed: Feed) -> Self {
        Self { feed, latest: None, seeded: None, barren: None, was_partial: false, remarks: Vec::new() }
    }

    /// The ops whose buffers the last stage that ran did not free.
    pub fn leaks(&self) -> &[Op] {
        self.latest.as_ref().and_then(|(_, recording)| recording.ending.as_ref().ok()).map_or(&[], |run| &run.leaks)
    }

    /// Runs the input, with which the next stage is compared.
    pub fn start(&mut self, module: &Rc<Module>, progress: &dyn Fn(u64)) -> Result {
        let recording = record(Program { module, feed: &self.feed, progress }, &Seeds::default());
        recording.ending.as_ref().map_err(Reason::clone)?;
        self.latest = Some((module.clone(), recording));
        Ok(())
    }

    /// Keeps the values for the next stage, unless the functions before this one already keep many. They are then
    /// computed again, so that the memory of many functions does not add up.
    pub fn keep_within(&mut self, kept_bytes: &mut usize) {
        let Some((_, recording)) = &mut self.latest else { return };
        if *kept_bytes > TRACED_BYTES / 4 {
            recording.release();
            self.seeded = None;
        } else {
            *kept_bytes += recording.bytes + self.seeded.as_ref().map_or(0, |seeded| seeded.bytes);
        }
    }

    /// Holds a stage against the last one that ran. An error says why it cannot run.
    pub fn judge(
        &mut self,
        part: &Part,
        stage: usize,
        shared: &mut SharedHeirs,
        progress: &dyn Fn(u64),
    ) -> Result<(Verdict<Reason>, Evidence)> {
        let Some(module) = part.module(stage) else { return Ok((Verdict::NotRun, Evidence::default())) };
        self.feed.follow(module);
        let after = Program { module, feed: &self.feed, progress };
        let entry = after.entry()?;
        let unlogged = match &self.latest {
            Some((earlier, _)) if part.origins(stage).is_none() => {
                Some(rounding_between(Program { module: earlier, ..after }, after)?)
            }
            _ => None,
        };
        let Some((earlier, old)) = self.latest.take() else { return Ok((Verdict::NotRun, Evidence::default())) };
        let (before, modules) = (Program { module: &earlier, ..after }, [&*earlier, &**module]);
        let old = if old.is_released { record(before, &Seeds::default()) } else { old };
        let barren = self.barren.get_or_insert_with(|| Barren::of(before, &old));

        // A log tells only of the stage just before.
        let origins = part.origins(stage).filter(|_| part.module(stage - 1).is_some_and(|it| Rc::ptr_eq(it, &earlier)));
        // Without one, the outcomes decide, unless they can show nothing.
        let may_guess = origins.is_none() && !barren.outcomes.is_empty();
        let known = shared.entry((Rc::as_ptr(&earlier), may_guess)).or_insert_with(|| {
            let guessed = || may_guess.then(|| Lineage::of_twins(modules)).flatten();
            origins.map(Lineage::Logged).or_else(guessed).map(|lineage| Heirs::new(modules, &lineage))
        });
        if let Some(heirs) = known {
            heirs.pair_arguments([earlier.op(before.entry()?), module.op(entry)]);
        }
        let (has_lineage, no_heirs) = (known.is_some(), Heirs::default());
        let heirs = known.as_ref().unwrap_or(&no_heirs);
        let pass = &part.stages[stage].name;
        let rounding = match unlogged {
            _ if pass == NARROW_FLOATS.name => Rounding::Narrowed,
            Some(Rounding::Regrouped) if has_lineage => Rounding::AsSpecified,
            rounding => rounding.unwrap_or(Rounding::AsSpecified),
        };
        let trial = Trial { before, after, heirs, rounding, seeds: &Seeds::default() };

        let leaders = trial.leaders(&old);
        let (old, found) = trial.hold(old);
        if let Err(error) = &found.recording.ending {
            let error = error.clone();
            self.latest = Some((earlier, old));
            return Err(error);
        }
        let tells = |place: &&Place| match place {
            Place::Outcome(name) => has_lineage || !barren.outcomes.contains(name),
            Place::Within(_) => true,
        };
        let mut evidence = Evidence { values: found.compared.iter().filter(tells).count(), on_seeded_operands: 0 };
        let (mut difference, mut first_lost, mut may_be_folded) = (found.difference, None, false);
        if !has_lineage {
            let by_value = by_value::compare(&trial, [&old, &found.recording], pass, difference.is_some());
            self.remarks = remarks_on(&by_value, before, barren, difference.is_some());
            evidence.values += by_value.compared;
            (difference, first_lost) = (by_value.difference.or(difference), by_value.first_lost);
            may_be_folded = by_value.may_be_folded;
        }
        let mut accusation = difference.map(|difference| {
            let ending = difference.op.map(|_| in_the_end(old.ending.as_ref().ok(), after));
            (difference, ending)
        });
        self.was_partial = old.is_partial || found.recording.is_partial;
        drop(old);

        // Further trials: with seeded values in place of the barren ones, and on other arguments where these gave NaN.
        let seeds = barren.fair_seeds(before, module, heirs, &leaders);
        let other_feed = found.has_blanks.then(|| self.feed.with_other_arguments(&earlier).ok()).flatten();
        let on_seeds = (!seeds.is_empty()).then_some(Trial { seeds: &seeds, ..trial });
        let on_other_arguments = other_feed.as_ref().map(|feed| trial.fed_by(feed));
        // The trial on other arguments needs the memory that a kept recording would take.
        let mut kept = self.seeded.take().filter(|_| on_other_arguments.is_none());
        let mut failure = None;
        for further in on_seeds.into_iter().chain(on_other_arguments) {
            if accusation.is_none() && failure.is_none() {
                let (_, seeded) = further.hold(further.seeded_recording(kept.take()));
                evidence.on_seeded_operands += seeded.compared.iter().filter(tells).count();
                accusation = seeded.difference.map(|difference| (difference, Some(ON_SEEDED_OPERANDS.to_owned())));
                failure = seeded.failure;
                self.seeded = Some(seeded.recording).filter(|_| on_other_arguments.is_none());
            }
        }
        barren.pass_to_heirs(&leaders);

        let verdict = match accusation {
            Some(_) if let Some(constant) = unlogged.and_then(|_| elided_only_before(before, after)) => {
                evidence = Evidence::default();
                Verdict::NothingCompared(other_weights(pass, constant))
            }
            Some((difference, _)) if may_be_folded => {
                evidence = Evidence::default();
                let place = first_lost.or(difference.op).map_or(module.op(entry), |op| earlier.op(op));
                Verdict::NothingCompared(folded_weights(pass, place))
            }
            Some((difference, note)) => {
                let assumed = (unlogged.is_some() && self.feed.has_elided_weights()).then_some(ON_THE_SAME_WEIGHTS);
                let notes = note.into_iter().chain(assumed.map(str::to_owned));
                accuse(pass, difference, first_lost, notes, modules, entry)
            }
            None if let Some(error) = failure => Verdict::CannotRun(error.note(ON_SEEDED_OPERANDS)),
            None if evidence == Evidence::default() && !are_alike(before, after) => {
                Verdict::NothingCompared(nothing_compared(pass, Some(self.feed.function())))
            }
            None => Verdict::Same,
        };
        // Such a stage has no leaders to hand the seeds on.
        self.barren.take_if(|_| rounding == Rounding::Narrowed);
        self.latest = Some((module.clone(), found.recording));
        Ok((verdict, evidence))
    }
}

/// Whether the pass left the function, and those that it calls, as they were.
fn are_alike(before: Program, after: Program) -> bool {
    let (old, new) = (before.ops(), after.ops());
    let is_same = |(old, new): (&OpView, &OpView)| {
        (old.id, old.name(), old.attrs(), old.operand_ids()) == (new.id, new.name(), new.attrs(), new.operand_ids())
            && old.result_types().eq(new.result_types())
    };
    old.len() == new.len() && old.iter().zip(&new).all(is_same)
}

pub fn nothing_compared(pass: &str, function: Option<&str>) -> Reason {
    let whose = function.map_or("its stage".to_owned(), |name| format!("@{}", name.escape_debug()));
    reason!(CannotRun, "nothing shows whether {pass} is right: no value of {whose} could be compared")
        .note("a value shows nothing if it is all NaN, and a result shows nothing if no input changes it")
}

fn other_weights(pass: &str, constant: OpView) -> Reason {
    reason!(
        ElidedWeights,
        "nothing shows whether {pass} is right: it does not elide the elements of this '{}'",
        constant.name()
    )
    .note("seeded values stand in for them here, so the two stages run on different weights")
    .help("elide the same constants in both, or in neither")
    .at(constant.span())
}

fn folded_weights(pass: &str, op: OpView) -> Reason {
    reason!(ElidedWeights, "nothing shows whether {pass} is right: it may have folded ops into elided weights")
        .note(format!("on the same seeded weights, the values differ from this '{}' on", op.name()))
        .help("print the IR with its weights")
        .at(op.span())
}

/// What a comparison by values that found no difference has left open.
fn remarks_on(found: &Found, before: Program, barren: &Barren, is_wrong: bool) -> Vec<Reason> {
    if is_wrong || found.difference.is_some() {
        return Vec::new();
    }
    let name = before.feed.function().escape_debug();
    let last = found.last_compared.filter(|_| !barren.outcomes.is_empty()).map(|op| before.module.op(op));
    let unseen = last.map(|op| {
        reason!(CannotRun, "this '{}' has the last value of @{name} that could be compared", op.name())
            .note("an outcome is the same for other arguments, so an error in a later op may not show")
            .at(op.span())
    });
    let cut_short = found.was_cut_short.then(|| {
        reason!(Limit, "the search for a changed value within @{name} ended at its limit of {SEARCH_RUNS} runs")
            .note("a later error shows only if it reaches a result")
    });
    unseen.into_iter().chain(cut_short).collect()
}

/// What a caller of the later stage would see of a changed value.
fn in_the_end(old: Option<&Evaluation>, after: Program) -> String {
    let new = match after.steered(|_, _| None) {
        Ok(new) => new,
        Err(error) => return format!("in the end, {}", error.message()),
    };
    let seen = old.and_then(|old| {
        let changed = |(name, tensors @ [a, b]): (String, [&Tensor; 2])| {
            Some(format!("{name} {}", mismatch(a, b, |_| false)?.as_change(tensors)))
        };
        let outcome = paired([old, &new], after.feed).into_iter().find_map(changed);
        outcome.or_else(|| compare::printed(&old.printed, &new.printed, None))
    });
    seen.map_or("on these inputs, the change reaches no result".to_owned(), |how| format!("in the end, {how}"))
}

fn accuse(
    pass: &str,
    Difference { op, how }: Difference,
    first_lost: Option<Op>,
    notes: impl Iterator<Item = String>,
    [before, after]: [&Module; 2],
    entry: Op,
) -> Verdict<Reason> {
    let [op, first_lost] = [op, first_lost].map(|op| op.map(|op| before.op(op)));
    let message = match op {
        Some(op) if let Some(first) = first_lost => {
            reason!(WrongResult, "{pass} no longer computes the result of '{}', nor what follows from it", first.name())
                .at(first.span())
                .label(op.span(), format!("the '{}' at which that shows: its value {how}", op.name()))
                .note(
                    "the later stage keeps no value of the ops from here to there, so the error can be in any of them",
                )
        }
        Some(op) => reason!(WrongResult, "{pass} changes the result of '{}': its value {how}", op.name()).at(op.span()),
        None => reason!(WrongResult, "{pass} changes the result: {how}").at(after.op(entry).span()),
    };
    Verdict::Differs {
        op: first_lost.or(op).map(|op| op.name().to_owned()),
        message: notes.fold(message, Reason::note),
    }
}
