//! The values that a run computes on its way, and those that Check put in their places.
//!
//! A recording is *clean* if nothing was replaced. It keeps the start of a run, as far as its limit reaches, and counts
//! the rest.

use super::compare::are_equal;
use crate::diagnostic::Result;
use crate::eval::{Evaluation, Site, Tensor};
use crate::inputs::Feed;
use crate::ir::{Module, Op, OpView};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};

/// Each tensor that is kept counts as this many bytes more, which bounds a loop over tiny ones.
const OVERHEAD: usize = 512;

/// A site, and how often the run had passed it before.
pub type Visit = (Site, usize);

/// One function of one stage, with what it runs on.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub module: &'a Module,
    pub feed: &'a Feed,
    /// Gets the steps of the evaluation that is under way.
    pub progress: &'a dyn Fn(u64),
}

impl<'a> Program<'a> {
    pub fn entry(self) -> Result<Op> {
        self.feed.entry(self.module)
    }

    /// The ops of the function and of those that it calls, each function's in preorder. The rest of the module is not
    /// read, or the check of many functions would take quadratic time.
    pub fn ops(self) -> Vec<OpView<'a>> {
        let (module, mut ops, mut seen) = (self.module, Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = self.entry().into_iter().collect();
        while let Some(function) = pending.pop() {
            let Some(table) = module.op(function).parent().filter(|_| seen.insert(function)) else { continue };
            for op in module.preorder(function).into_iter().map(|op| module.op(op)) {
                let callee = op.callee().and_then(|it| module.symbol(table.id, it));
                pending.extend(callee.map(|callee| callee.id));
                ops.push(op);
            }
        }
        ops
    }

    /// The run goes on with the tensor that `steer` gives, if it gives one.
    pub fn steered(self, mut steer: impl FnMut(Visit, &Tensor) -> Option<Tensor>) -> Result<Evaluation> {
        let mut counts = FxHashMap::<Site, usize>::default();
        let mut show = |site, tensor: &Tensor| {
            let count = counts.entry(site).or_default();
            *count += 1;
            steer((site, *count - 1), tensor)
        };
        self.feed.run(self.module, Some(&mut show), &mut |steps| (self.progress)(steps))
    }
}

pub struct Recording {
    /// The visits that were kept, in the order of the run.
    pub order: Vec<Visit>,
    sites: FxHashMap<Site, Visits>,
    /// What the run went on with, where that is not what it computed.
    pub replaced: FxHashMap<Visit, Tensor>,
    /// Whether the limit was reached before the run ended.
    pub is_partial: bool,
    /// Of the tensors that are kept.
    pub bytes: usize,
    /// Whether only the ending is left.
    pub is_released: bool,
    /// A run that fails is recorded up to there.
    pub ending: Result<Evaluation>,
}

#[derive(Default)]
struct Visits {
    count: usize,
    first: Vec<Tensor>,
}

impl Recording {
    pub fn of(
        program: Program,
        wanted: &dyn Fn(Site) -> bool,
        steer: &dyn Fn(Visit, &Tensor) -> Option<Tensor>,
    ) -> Self {
        let (mut order, mut sites, mut replaced) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        let (mut bytes, mut is_partial) = (0, false);
        let ending = program.steered(|visit @ (site, time), tensor| {
            let visits: &mut Visits = sites.entry(site).or_default();
            visits.count += 1;
            // What is not kept cannot be compared, so replacing it would hide an error.
            let is_full = bytes >= limits::TRACED_BYTES;
            if is_full || !wanted(site) || visits.first.len() < time {
                is_partial |= is_full;
                return None;
            }
            let other = steer(visit, tensor);
            bytes += tensor.bytes() + other.as_ref().map_or(0, Tensor::bytes) + OVERHEAD;
            order.push(visit);
            visits.first.push(tensor.clone());
            replaced.extend(other.clone().map(|other| (visit, other)));
            other
        });
        Self { order, sites, replaced, is_partial, bytes, is_released: false, ending }
    }

    pub fn release(&mut self) {
        (self.order, self.sites, self.replaced, self.bytes) = Default::default();
        self.is_released = true;
    }

    /// Runs the same module on another feed, and gives the visits that compute what they did here, up to any failure.
    pub fn unmoved_in(&self, other: Program) -> (FxHashSet<Visit>, Result<Evaluation>) {
        let mut unmoved = FxHashSet::default();
        let ending = other.steered(|visit, shown| {
            unmoved.extend(self.computed(visit).filter(|it| are_equal(it, shown)).map(|_| visit));
            None
        });
        (unmoved, ending)
    }

    /// What was computed at the site, the first times that the run passed it.
    pub fn tensors(&self, site: Site) -> &[Tensor] {
        self.sites.get(&site).map_or(&[], |visits| &visits.first)
    }

    /// What was computed at `site` when the run first passed it, and what each of the `others` then held.
    pub fn at_first_visit(&self, site: Site, others: &[Site]) -> Option<Vec<Tensor>> {
        let earlier = &self.order[..=self.order.iter().position(|&visit| visit == (site, 0))?];
        let held = |site: &Site| self.computed(*earlier.iter().rfind(|(passed, _)| passed == site)?).cloned();
        [site].iter().chain(others).map(held).collect()
    }

    /// Gives the lists that a site showed the shapes of these tensors, or forgets the site if they cannot have them.
    pub fn shape_like(&mut self, site: Site, models: &[Tensor]) {
        let Some(visits) = self.sites.get_mut(&site) else { return };
        let fits = |(list, model): (&Tensor, &Tensor)| list.len() == model.len() && list.is_float() == model.is_float();
        if visits.first.iter().zip(models).all(fits) {
            visits.first.iter_mut().zip(models).for_each(|(list, model)| list.shape.clone_from(&model.shape));
        } else {
            self.sites.remove(&site);
        }
    }

    /// How often the run passed the site.
    pub fn count(&self, site: Site) -> usize {
        self.sites.get(&site).map_or(0, |visits| visits.count)
    }

    pub fn computed(&self, (site, time): Visit) -> Option<&Tensor> {
        self.tensors(site).get(time)
    }

    /// What the site's users got.
    pub fn passed_on(&self, visit: Visit) -> Option<&Tensor> {
        self.replaced.get(&visit).or_else(|| self.computed(visit))
    }
}
