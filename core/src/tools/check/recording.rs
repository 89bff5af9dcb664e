//! The values that a run computes on its way, and the first of them that a pass changes.

use super::compare;
use crate::dialects::linalg;
use crate::eval::{Site, Tensor, changed_buffers};
use crate::inputs::Feed;
use crate::ir::{Module, Op, OpView};
use crate::limits;
use crate::stages::origins::Origins;
use rustc_hash::{FxHashMap, FxHashSet};

/// Each tensor that is kept counts as this many elements more, which bounds a loop over tiny ones.
const OVERHEAD: usize = 64;

/// The start of a run, as far as [`limits::TRACED_ELEMENTS`] reaches.
#[derive(Default)]
pub struct Recording {
    /// Each site with how often it had been passed before, in the order of the run.
    order: Vec<(Site, usize)>,
    tensors: FxHashMap<Site, Vec<Tensor>>,
    /// Whether the run computed a tensor that was not kept.
    pub is_partial: bool,
}

impl Recording {
    /// A run that fails is recorded up to there.
    pub fn of(module: &Module, feed: &Feed, wanted: &dyn Fn(Site) -> bool, progress: &mut dyn FnMut(u64)) -> Self {
        let (mut recording, mut elements) = (Self::default(), 0);
        let mut keep = |site, tensor: &Tensor| {
            if elements < limits::TRACED_ELEMENTS && wanted(site) {
                elements += tensor.len() + OVERHEAD;
                let times = recording.tensors.entry(site).or_default();
                recording.order.push((site, times.len()));
                times.push(tensor.clone());
            } else {
                recording.is_partial = true;
            }
        };
        _ = feed.run(module, Some(&mut keep), progress);
        recording
    }

    /// The elements, each time that the run passed the site.
    pub fn tensors(&self, site: Site) -> &[Tensor] {
        self.tensors.get(&site).map_or(&[], Vec::as_slice)
    }
}

/// The first op of `before` with a result that differs from what stands for it in `after`, and how it differs.
pub fn first_changed(
    [before, after]: [&Module; 2],
    origins: &Origins,
    feed: &Feed,
    progress: &mut dyn FnMut(u64),
) -> Option<(Op, String)> {
    let heirs = heirs([before, after], origins);
    let inherited: FxHashSet<_> = heirs.values().map(|&(_, heir)| heir).collect();
    let old = Recording::of(before, feed, &|site| heirs.contains_key(&site), progress);
    let new = Recording::of(after, feed, &|site| inherited.contains(&site), progress);
    old.order.iter().find_map(|&(site, time)| {
        let &(op, heir) = heirs.get(&site)?;
        let (olds, news) = (old.tensors(site), new.tensors(heir));
        // Once an op is moved out of a loop, or merged with another, only the first times correspond.
        let now = news.get(time).filter(|_| time == 0 || olds.len() == news.len())?;
        Some((op, compare::tensors(olds.get(time)?, now)?))
    })
}

fn buffers_of(op: OpView) -> Vec<Site> {
    changed_buffers(op).into_iter().map(|buffer| Site::Buffer(op.id, buffer)).collect()
}

/// For each site of `before` that is worth comparing, its op and the site of `after` that stands for it.
fn heirs([before, after]: [&Module; 2], origins: &Origins) -> FxHashMap<Site, (Op, Site)> {
    // Of the ops that were made from one, the last to write leaves its results. Those before it copy the initial values.
    let writers = after.preorder(after.root).into_iter().map(|op| (op, buffers_of(after.op(op))));
    let written: FxHashMap<_, _> =
        writers.filter(|(_, sites)| !sites.is_empty()).map(|(op, sites)| (origins.source_of(op), sites)).collect();

    let mut heirs = FxHashMap::default();
    for op in before.preorder(before.root).into_iter().map(|op| before.op(op)).filter(|op| !op.is_return()) {
        // Weights would fill the recording, and the users of a changed constant show the change too.
        for result in op.results().filter(|it| it.ty().is_tensor() && it.constant().is_none()) {
            // A memref is no heir, since a later op may overwrite it.
            let heir = Some(origins.heir_of_value(result.id)).filter(|&heir| after.type_of(heir).is_tensor());
            heirs.extend(heir.map(|heir| (Site::Value(result.id), (op.id, Site::Value(heir)))));
        }
        let mut outputs = buffers_of(op);
        if linalg::DIALECT.has(op) {
            outputs.extend(op.results().map(|result| Site::Value(result.id)));
        }
        if let Some(buffers) = written.get(&op.id).filter(|buffers| buffers.len() == outputs.len()) {
            heirs.extend(outputs.into_iter().zip(buffers.iter().map(|&buffer| (op.id, buffer))));
        }
    }
    heirs
}
