//! How far the allowed errors of earlier ops can move a value.
//!
//! Where an inexact op has no heir, its error cannot be taken out of the later stage's run, and goes on into the values
//! after it: it may be magnified, or flip an `argmax`. So the earlier stage is run some more times with those ops'
//! results shaken within their allowance, and each element may move as those runs moved it. Scalar functions and inexact
//! rescales have no allowance, so in those runs the interpreter itself leans them one way or the other.

use super::allowance::{Allowance, Allowances};
use super::compare::{gap, printed_gap, printed_words, unequal};
use super::outcome::outcomes;
use super::recording::{Program, Visit};
use crate::eval::{Evaluation, Leaning, Site, Tensor, may_lean};
use crate::inputs::{Stream, rounded};
use crate::ir::Type;
use rustc_hash::{FxHashMap, FxHashSet};

/// Each is tried both ways, so that a near tie is broken each way.
const DIRECTIONS: u32 = 4;

/// A few runs see less than the worst case.
const MARGIN: f64 = 4.0;

/// Where a tensor is compared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Within(Visit),
    /// By its name, such as `result 0`.
    Outcome(String),
}

#[derive(Default)]
pub struct Slack {
    tensors: FxHashMap<Place, Vec<f64>>,
    /// For each word that is printed. `None` if nothing was shaken.
    pub printed: Option<Vec<f64>>,
}

impl Slack {
    /// The later stage goes on with the recorded value at each site that `is_held`, so no error passes it.
    pub fn of(allowances: &Allowances, is_held: &dyn Fn(Site) -> bool, wanted: &FxHashSet<Place>) -> Self {
        let (mut slack, Allowances { program, recording, .. }) = (Self::default(), allowances);
        let is_shaken = |site| !is_held(site) && allowances.is_inexact(site);
        let leans = program.ops().into_iter().any(may_lean);
        if !leans && !recording.is_partial && !recording.order.iter().any(|&(site, _)| is_shaken(site)) {
            return slack;
        }
        for (direction, sign) in (0..DIRECTIONS).flat_map(|direction| [(direction, 1.0), (direction, -1.0)]) {
            let (mut noise, mut has_shaken) = (Stream::new(direction, "shake"), leans);
            let mut feed = program.feed.clone();
            feed.leaning = leans.then(|| leaning(direction, sign));
            let ending = Program { feed: &feed, ..*program }.steered(|visit @ (site, _), shown| {
                if let Some(right) = recording.computed(visit).filter(|_| wanted.contains(&Place::Within(visit))) {
                    slack.widen(Place::Within(visit), right, shown);
                }
                if let Some(held) = recording.passed_on(visit).filter(|_| is_held(site)) {
                    return Some(held.clone());
                }
                let allowance = allowances.is_inexact(site).then(|| allowances.of(visit, shown))??;
                has_shaken = true;
                shaken(shown, &allowance, &mut noise, sign)
            });
            if !has_shaken {
                break;
            }
            if let (Ok(right), Ok(moved)) = (&recording.ending, &ending) {
                slack.widen_outcomes(right, moved, wanted);
            }
        }
        slack
    }

    pub fn at(&self, place: &Place) -> impl Fn(usize) -> f64 {
        let elements = self.tensors.get(place);
        move |index| elements.and_then(|elements| elements.get(index)).copied().unwrap_or(0.0)
    }

    /// An integer that moves at all has no one right value.
    fn widen(&mut self, place: Place, right: &Tensor, moved: &Tensor) {
        let slack = self.tensors.entry(place).or_insert_with(|| vec![0.0; right.len()]);
        for index in unequal(right, moved) {
            let by = if right.is_float() { gap(right.float_at(index), moved.float_at(index)) } else { f64::INFINITY };
            slack[index] = slack[index].max(MARGIN * by);
        }
    }

    fn widen_outcomes(&mut self, right: &Evaluation, moved: &Evaluation, wanted: &FxHashSet<Place>) {
        for ((name, right), (_, moved)) in outcomes(right).zip(outcomes(moved)) {
            if let Some(place) = wanted.get(&Place::Outcome(name)) {
                self.widen(place.clone(), right, moved);
            }
        }
        let words = self.printed.get_or_insert_with(|| vec![0.0; printed_words(&right.printed).count()]);
        for (slack, (a, b)) in words.iter_mut().zip(printed_words(&right.printed).zip(printed_words(&moved.printed))) {
            *slack = slack.max(MARGIN * printed_gap(a, b));
        }
    }
}

/// In the first direction all results lean one way. In the others some go up and some down.
fn leaning(direction: u32, sign: f64) -> Leaning {
    let pattern = u64::from(direction).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    Leaning(if sign > 0.0 { pattern } else { !pattern })
}

fn shaken(tensor: &Tensor, allowance: &Allowance, noise: &mut Stream, sign: f64) -> Option<Tensor> {
    let Type::Float(kind) = tensor.element else { return None };
    let shake = |index| {
        let (value, draw) = (tensor.float_at(index), sign * (noise.fraction() - 0.5));
        // From half of the allowance to all of it, so that rounding does not undo the move.
        let moved = value + (draw + 0.5f64.copysign(draw)) * allowance.likely(index, value);
        // No implementation is off at zero, or changes a sign by flushing.
        rounded(kind, if value == 0.0 && moved.abs() <= kind.smallest_normal() { value } else { moved })
    };
    Some(Tensor::from_floats(tensor.element.clone(), tensor.shape.clone(), (0..tensor.len()).map(shake).collect()))
}
