//! The values that a run computes on its way, and the first of them that a pass changes.

use super::compare;
use crate::eval::Tensor;
use crate::inputs::Feed;
use crate::ir::{Module, Op, Value};
use crate::limits;
use crate::rewrite::{Change, Event};
use rustc_hash::FxHashMap;

/// Each tensor that is kept counts as this many elements more, which bounds a loop over tiny ones.
const OVERHEAD: usize = 64;

/// The start of a run, as far as [`limits::TRACED_ELEMENTS`] reaches.
#[derive(Default)]
pub struct Trace {
    /// Each value with how often it had been computed before, in the order of the run.
    order: Vec<(Value, usize)>,
    tensors: FxHashMap<Value, Vec<Tensor>>,
    /// Whether the run computed a tensor that was not kept.
    pub is_partial: bool,
}

impl Trace {
    /// A run that fails has a trace up to there.
    pub fn of(module: &Module, feed: &Feed, wanted: &dyn Fn(Value) -> bool, progress: &mut dyn FnMut(u64)) -> Self {
        let (mut trace, mut elements) = (Self::default(), 0);
        let mut keep = |value, tensor: &Tensor| {
            if elements < limits::TRACED_ELEMENTS && wanted(value) {
                elements += tensor.len() + OVERHEAD;
                let times = trace.tensors.entry(value).or_default();
                trace.order.push((value, times.len()));
                times.push(tensor.clone());
            } else {
                trace.is_partial = true;
            }
        };
        _ = feed.run(module, &mut keep, progress);
        trace
    }

    /// The value, each time that it was computed.
    pub fn tensors(&self, value: Value) -> &[Tensor] {
        self.tensors.get(&value).map_or(&[], Vec::as_slice)
    }
}

/// The first op of `before` with a result that differs from what stands for it in `after`, and how it differs.
pub fn first_changed(
    [before, after]: [&Module; 2],
    log: &[Event],
    feed: &Feed,
    progress: &mut dyn FnMut(u64),
) -> Option<(Op, String)> {
    let mut replaced = FxHashMap::default();
    for event in log {
        if let Change::ReplacedBy(values) = &event.change {
            replaced.extend(after.op(event.op).result_ids().into_iter().zip(values.iter().copied()));
        }
    }
    let heir = |value| std::iter::successors(Some(value), |it| replaced.get(it).copied()).take(log.len() + 1).last();
    // Weights would fill the trace, and the users of a changed constant show the change too.
    let computed = before.preorder(before.root).into_iter().flat_map(|op| before.op(op).results());
    let heirs: FxHashMap<_, _> =
        computed.filter(|it| it.constant().is_none()).filter_map(|it| Some((it.id, heir(it.id)?))).collect();
    let inherited: rustc_hash::FxHashSet<_> = heirs.values().collect();
    let old = Trace::of(before, feed, &|value| heirs.contains_key(&value), progress);
    let new = Trace::of(after, feed, &|value| inherited.contains(&value), progress);
    old.order.iter().find_map(|&(value, time)| {
        let (olds, news) = (old.tensors(value), new.tensors(*heirs.get(&value)?));
        // Once an op is moved out of a loop, or merged with another, only the first times correspond.
        let now = news.get(time).filter(|_| time == 0 || olds.len() == news.len())?;
        Some((before.value(value).defining_op()?.id, compare::tensors(olds.get(time)?, now)?))
    })
}
