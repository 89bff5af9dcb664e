//! One stage held against the one before it, on one set of operands.
//!
//! The later stage is *steered*: wherever a value is not what its forebear passed on, the run goes on with the
//! forebear's. So each op's replacement gets the operands that the op had, and an error is seen where it is made. It
//! can neither hide behind a clamp or a NaN, nor grow into a false alarm further on.

use super::allowance::{Allowances, Rounding};
use super::compare::{self, are_equal, gap, has_no_number, mismatch};
use super::heirs::{Heirs, is_steerable, is_worth_keeping, op_at};
use super::outcome::{left_undefined, newly_freed, paired};
use super::recording::{Program, Recording, Visit};
use super::slack::{Place, Slack};
use crate::diagnostic::{Code, Reason};
use crate::eval::{Site, Tensor, is_malloc};
use crate::inputs::{Feed, converted};
use crate::ir::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// The sites whose users get these tensors in place of what was computed.
pub type Seeds = FxHashMap<Site, Tensor>;

/// For each site of the later stage that is steered, the earlier site that it follows.
pub type Leaders = FxHashMap<Site, Site>;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub before: Program<'a>,
    pub after: Program<'a>,
    pub heirs: &'a Heirs,
    pub rounding: Rounding,
    /// With any, only values within the run are compared: its outcome means nothing.
    pub seeds: &'a Seeds,
}

pub struct Difference {
    /// The op of the earlier stage whose value differs. `None` for an outcome.
    pub op: Option<Op>,
    pub how: String,
}

pub struct Finding {
    /// Of the later stage, for the next trial.
    pub recording: Recording,
    pub difference: Option<Difference>,
    /// The places at which numbers were compared.
    pub compared: Vec<Place>,
    /// Whether some value was all NaN, and so is not among them.
    pub has_blanks: bool,
    /// What is undefined in the later stage, on operands that the earlier one ran on.
    pub failure: Option<Reason>,
}

/// A value and what stands for it.
struct Pair<'r> {
    place: Place,
    tensors: [&'r Tensor; 2],
    is_equal: bool,
}

/// Records a stage that nothing leads.
pub fn record(program: Program, seeds: &Seeds) -> Recording {
    let seeded = |(site, _): Visit, shown: &Tensor| Some(converted(seeds.get(&site)?.clone(), &shown.element));
    Recording::of(program, &|site| is_worth_keeping(program.module, site), &seeded)
}

impl<'a> Trial<'a> {
    pub fn fed_by(self, feed: &'a Feed) -> Self {
        Self { before: Program { feed, ..self.before }, after: Program { feed, ..self.after }, ..self }
    }

    /// `old` is a recording of the earlier stage. It is made afresh if it will not serve, and is clean but for the
    /// seeds whenever a difference is found.
    pub fn hold(&self, old: Recording) -> (Recording, Finding) {
        let held = self.hold_once(old);
        if held.1.difference.is_none() || !(self.before.module.may_branch() || self.after.module.may_branch()) {
            return held;
        }
        // The interpreter may reorder a large sum in one stage and not in the other. Among branches no op stands for
        // the sum and has its allowance, so there both stages are run as they are written.
        drop(held);
        let mut feed = self.before.feed.clone();
        feed.sums_in_order = true;
        let in_order = self.fed_by(&feed);
        in_order.hold_once(record(in_order.before, self.seeds))
    }

    fn hold_once(&self, mut old: Recording) -> (Recording, Finding) {
        let mut leaders = self.leaders(&old);
        let led: FxHashSet<_> = leaders.values().collect();
        let can_be_followed = old.replaced.keys().all(|(site, _)| led.contains(site));
        if !can_be_followed {
            old = self.record_again(old);
        }
        let mut new = self.follow(&old, &leaders);
        // An op in a loop or a function may no longer run as often. Its visits then do not correspond.
        leaders.retain(|&heir, &mut site| {
            let is_past_the_failure = new.ending.is_err() && new.count(heir) == 0;
            is_past_the_failure
                || (new.count(heir) == old.count(site) && new.tensors(heir).len() >= old.tensors(site).len())
        });
        let was_misled = new.replaced.keys().any(|(heir, _)| !leaders.contains_key(heir));
        if !was_misled && new.ending.is_ok() && self.difference(&old, &new, &leaders, false).is_none() {
            let finding = self.finding(&old, new, &leaders, None);
            return (old, finding);
        }
        let led: FxHashSet<_> = leaders.values().collect();
        if old.replaced.keys().any(|(site, _)| self.seeds.contains_key(site) && !led.contains(site)) {
            // The later stage did not get a seeded value, so the two ran on different operands.
            return (
                old,
                Finding { recording: new, difference: None, compared: Vec::new(), has_blanks: false, failure: None },
            );
        }
        // Before a pass is accused, rule out what earlier trials have left in the recording.
        let is_stale = old.replaced.keys().any(|(site, _)| !self.seeds.contains_key(site));
        if is_stale {
            old = self.record_again(old);
        }
        if is_stale || was_misled {
            drop(new);
            new = self.follow(&old, &leaders);
        }
        let difference = self.difference(&old, &new, &leaders, true);
        let finding = self.finding(&old, new, &leaders, difference);
        (old, finding)
    }

    /// A recording of the earlier stage with the seeds in it. `kept` saves the run, if it has them all.
    pub fn seeded_recording(&self, kept: Option<Recording>) -> Recording {
        let has_seeds = |kept: &Recording| {
            self.seeds.iter().all(|(&site, seed)| kept.passed_on((site, 0)).is_some_and(|it| are_equal(seed, it)))
        };
        kept.filter(has_seeds).unwrap_or_else(|| record(self.before, self.seeds))
    }

    /// Frees the old tensors before the new ones are made.
    fn record_again(&self, old: Recording) -> Recording {
        drop(old);
        record(self.before, self.seeds)
    }

    /// Of the sites that share an heir, the first to run leads it. The others were merged with it, or folded to it.
    pub fn leaders(&self, old: &Recording) -> Leaders {
        let mut leaders = Leaders::default();
        let (Ok(entry), false) = (self.after.entry(), self.rounding == Rounding::Narrowed) else { return leaders };
        for (site, _) in old.order.iter().filter(|(_, time)| *time == 0) {
            if let Some(heir) = self.heirs.of(*site).filter(|&heir| is_steerable(self.after.module, entry, heir)) {
                leaders.entry(heir).or_insert(*site);
            }
        }
        leaders
    }

    fn follow(&self, old: &Recording, leaders: &Leaders) -> Recording {
        let wanted = |site| self.heirs.is_heir(site) || is_worth_keeping(self.after.module, site);
        let mut new = Recording::of(self.after, &wanted, &|(site, time), shown| {
            let visit = (*leaders.get(&site)?, time);
            let (led, own) = (old.passed_on(visit)?, old.computed(visit)?);
            // An element that the later stage fails to write stays undefined, so that its run fails. A seed defines
            // every element, so what counts is what the earlier stage itself wrote.
            let is_unwritten = |index| index < own.len() && shown.undefined_at(index) && !own.undefined_at(index);
            (!are_equal(led, shown) && !(0..shown.len()).any(is_unwritten))
                .then(|| converted(led.clone(), &shown.element))
        });
        // What malloc gives has no shape of its own.
        for &(site, _) in old.order.iter().filter(|(_, time)| *time == 0) {
            if let Some(heir) = self.heirs.of(site).filter(|&it| op_at(self.after.module, it).is_some_and(is_malloc)) {
                new.shape_like(heir, old.tensors(site));
            }
        }
        new
    }

    /// In the order of the earlier run, with the outcomes last.
    fn pairs<'r>(&'r self, old: &'r Recording, new: &'r Recording, leaders: &Leaders) -> Vec<Pair<'r>> {
        let within = old.order.iter().filter_map(|&visit @ (site, time)| {
            let heir = self.heirs.of(site).filter(|&heir| new.count(heir) == old.count(site))?;
            op_at(self.before.module, site)?;
            let (right, found, other) =
                (old.computed(visit)?, new.computed((heir, time))?, new.replaced.get(&(heir, time)));
            let is_equal = match leaders.get(&heir) == Some(&site) {
                // Steering has compared them already.
                true if !old.replaced.contains_key(&visit) => other.is_none(),
                true => are_equal(right, found),
                // An op that was folded to its operand gave what that operand passed on.
                false => are_equal(right, found) || other.is_some_and(|other| are_equal(right, other)),
            };
            Some(Pair { place: Place::Within(visit), tensors: [right, found], is_equal })
        });
        let mut pairs: Vec<_> = within.collect();
        if let (Ok(before), Ok(after), true) = (&old.ending, &new.ending, self.seeds.is_empty()) {
            let pair = |(name, tensors @ [a, b]): (_, [&'r Tensor; 2])| Pair {
                place: Place::Outcome(name),
                tensors,
                is_equal: are_equal(a, b),
            };
            pairs.extend(paired([before, after], self.before.feed).into_iter().map(pair));
        }
        pairs
    }

    /// NaN on both sides shows nothing, unless the function has no input that could have given anything else.
    fn finding(&self, old: &Recording, new: Recording, leaders: &Leaders, difference: Option<Difference>) -> Finding {
        let tells = |pair: &Pair| !self.before.feed.has_arguments() || !has_no_number(pair.tensors[0]);
        let is_first = |pair: &Pair| !matches!(pair.place, Place::Within((_, 1..)));
        let (telling, blank): (Vec<_>, _) =
            self.pairs(old, &new, leaders).into_iter().filter(is_first).partition(tells);
        let (mut compared, has_blanks): (Vec<_>, _) =
            (telling.into_iter().map(|it| it.place).collect(), !blank.is_empty());
        let prints = self.seeds.is_empty() && old.ending.as_ref().is_ok_and(|run| !run.printed.is_empty());
        compared.extend(prints.then(|| Place::Outcome("what is printed".to_owned())));
        let is_undefined = |error: &&Reason| old.ending.is_ok() && error.code() != Some(Code::Limit);
        let failure = new.ending.as_ref().err().filter(is_undefined).cloned();
        Finding { recording: new, difference, compared, has_blanks, failure }
    }

    /// The first value that is off by more than it may be. `with_slack` costs further runs.
    fn difference(&self, old: &Recording, new: &Recording, leaders: &Leaders, with_slack: bool) -> Option<Difference> {
        let allowances = Allowances::new(self.before, old, self.rounding);
        let mut suspects = self.pairs(old, new, leaders);
        suspects.retain(|pair| !pair.is_equal && self.beyond(pair, &allowances, &Slack::default()).is_some());
        let ends = old.ending.as_ref().ok().zip(new.ending.as_ref().ok()).filter(|_| self.seeds.is_empty());
        let printed = |slack: &Slack| {
            let (before, after) = ends?;
            compare::printed(&before.printed, &after.printed, slack.printed.as_deref())
        };
        let mut slack = Slack::default();
        if with_slack && (!suspects.is_empty() || printed(&slack).is_some()) {
            let held: FxHashSet<_> = leaders.values().collect();
            let wanted = suspects.iter().map(|pair| pair.place.clone()).collect();
            slack = Slack::of(&allowances, &|site| held.contains(&site), &wanted);
        }
        let counts = ends.map(|(before, after)| (before.results.len(), after.results.len())).filter(|(a, b)| a != b);
        let counts = counts.map(|(old, new)| format!("there were {old} results, and now there are {new}"));
        let undefined = || {
            let runs = ends?.into();
            newly_freed(runs).or_else(|| left_undefined(runs, self.before.feed, self.after.module))
        };
        let of_the_run =
            || counts.or_else(undefined).or_else(|| printed(&slack)).map(|how| Difference { op: None, how });
        suspects.iter().find_map(|pair| self.beyond(pair, &allowances, &slack)).or_else(of_the_run)
    }

    /// How `found` differs from the value of that visit, if the rounding of the ops up to there cannot explain it.
    pub fn beyond_rounding(&self, old: &Recording, visit: Visit, found: &Tensor) -> Option<Difference> {
        let allowances = Allowances::new(self.before, old, self.rounding);
        let pair = Pair { place: Place::Within(visit), tensors: [old.computed(visit)?, found], is_equal: false };
        let slack = Slack::of(&allowances, &|_| false, &[pair.place.clone()].into_iter().collect());
        self.beyond(&pair, &allowances, &slack)
    }

    fn beyond(&self, pair: &Pair, allowances: &Allowances, slack: &Slack) -> Option<Difference> {
        let Pair { place, tensors: tensors @ [right, found], .. } = pair;
        let (slack, allowance) = match place {
            Place::Within(visit) => (slack.at(place), allowances.of(*visit, right)),
            Place::Outcome(_) => (slack.at(place), None),
        };
        let is_excused = |index| match &allowance {
            _ if !right.is_float() => slack(index) > 0.0,
            Some(allowance) => allowance.admits(index, tensors.map(|it| it.float_at(index)), slack(index)),
            None => gap(right.float_at(index), found.float_at(index)) <= slack(index),
        };
        let how = mismatch(right, found, is_excused)?.as_change(*tensors);
        Some(match place {
            Place::Within((site, _)) => Difference { op: op_at(self.before.module, *site).map(|op| op.id), how },
            Place::Outcome(name) => Difference { op: None, how: format!("{name} {how}") },
        })
    }
}
