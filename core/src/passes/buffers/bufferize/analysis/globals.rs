//! The copies that loads of global variables need.

use super::timeline::Timeline;
use super::{Analysis, Cause, Place, PlannedCopy};
use crate::dialects::Bufferize;
use crate::ir::{Attr, OpView};
use crate::passes::buffers::bufferize::interface::how;
use rustc_hash::{FxHashMap, FxHashSet};

impl Analysis<'_, '_> {
    /// A loaded tensor lies in its global's buffer, so it needs a copy if it can be read after a store to that global.
    pub(super) fn copies_of_globals(
        &self,
        is_called: bool,
        ops: &[OpView],
        stored: &FxHashSet<&Attr>,
    ) -> Vec<PlannedCopy> {
        // A call may store to any global, and stands under `None`.
        let mut stores = FxHashMap::<_, Timeline<_>>::default();
        for &op in ops.iter().filter(|op| op.is_call() || how(**op) == Bufferize::GlobalStore) {
            let (global, phase) = (op.attr("global").filter(|_| !op.is_call()), self.order.phase(op));
            stores.entry(global).or_default().add(phase..=phase, op);
        }
        let outlives_store = |load: &&OpView| {
            let Some(group) = self.sharing.group(load.result(0).id) else { return false };
            let readers = || group.reads.iter().map(|read| load.module.op(read.operand.op));
            let comes_between = |&store: &OpView| {
                let repeats =
                    |reader| load.block().is_some_and(|block| self.order.repeat_without(reader, store, block));
                !self.order.is_before(store, **load)
                    && readers().any(|reader| !self.order.is_before(reader, store) || repeats(reader))
            };
            let last = readers().map(|reader| self.order.phase(reader)).max().unwrap_or(0);
            let stores = [None, load.attr("global")].into_iter().filter_map(|global| stores.get(&global));
            (is_called && readers().any(|reader| reader.is_return()))
                || stores.flat_map(|stores| stores.during(self.order.phase(**load)..=last)).any(comes_between)
        };
        let is_load = |op: &&OpView| {
            how(**op) == Bufferize::GlobalLoad && op.attr("global").is_some_and(|name| stored.contains(name))
        };
        let copy = |load: &OpView| PlannedCopy {
            place: Place::After(load.id),
            cause: Cause::GlobalChanges,
            keeps_elements: true,
        };
        ops.iter().filter(is_load).filter(outlives_store).map(copy).collect()
    }
}
