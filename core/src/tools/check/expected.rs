//! A result held against one that another program gave: a file's, or that of an exercise's solution.

use super::allowance::{Allowances, Rounding};
use super::compare::{are_equal, gap, mismatch};
use super::outcome::result_name;
use super::recording::Program;
use super::slack::{Place, Slack};
use super::trial::{Seeds, record};
use crate::eval::Tensor;
use crate::inputs::Feed;
use crate::ir::Module;

/// How `found` differs from `expected`, in words that follow its name. Each stands for that result of `source`, and may
/// be off by as much as the allowed errors of the ops in `source` can move it.
pub fn unexpected(
    source: &Module,
    feed: &Feed,
    index: usize,
    tensors @ [expected, found]: [&Tensor; 2],
) -> Option<String> {
    if are_equal(expected, found) {
        return None;
    }
    let (program, place) = (Program { module: source, feed, progress: &|_| {} }, Place::Outcome(result_name(index)));
    let recording = record(program, &Seeds::default());
    let allowances = Allowances::new(program, &recording, Rounding::Regrouped);
    let slack = Slack::of(&allowances, &|_| false, &[place.clone()].into_iter().collect());
    let slack = slack.at(&place);
    let is_excused = |index| match found.is_float() {
        true => gap(expected.float_at(index), found.float_at(index)) <= slack(index),
        false => slack(index) > 0.0,
    };
    Some(mismatch(expected, found, is_excused)?.worded(tensors, ["should be", "but is"]))
}
