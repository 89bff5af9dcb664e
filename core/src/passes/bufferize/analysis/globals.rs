//! The copies that loads of global variables need.

use super::{Analysis, Cause, Place, PlannedCopy};
use crate::ir::{Attr, Op, OpView};
use rustc_hash::FxHashSet;

impl Analysis<'_, '_> {
    /// A loaded tensor lies in its global's buffer, so it needs a copy if it can be read after a store to that global.
    pub(super) fn copies_of_globals(
        &self,
        function: Op,
        ops: &[OpView],
        stored: &FxHashSet<&Attr>,
    ) -> Vec<PlannedCopy> {
        let accesses = &*self.accesses;
        let outlives_store = |load: &&OpView| {
            let Some(group) = self.sharing.group(load.result(0).id) else { return false };
            let readers = || group.reads.iter().map(|read| load.module.op(read.operand.op));
            let may_store = |op: &&OpView| {
                op.is("func.call") || (op.is("ml_program.global_store") && op.attr("global") == load.attr("global"))
            };
            let comes_between = |&store: &OpView| {
                let repeats =
                    |reader| load.block().is_some_and(|block| self.order.repeat_without(reader, store, block));
                !self.order.is_before(store, **load)
                    && readers().any(|reader| !self.order.is_before(reader, store) || repeats(reader))
            };
            let is_called = accesses.calls.callees.values().any(|&callee| callee == function);
            (is_called && readers().any(|reader| reader.is("func.return")))
                || ops.iter().filter(may_store).any(comes_between)
        };
        let is_load = |op: &&OpView| {
            op.is("ml_program.global_load") && op.attr("global").is_some_and(|name| stored.contains(name))
        };
        let copy = |load: &OpView| PlannedCopy {
            place: Place::After(load.id),
            cause: Cause::GlobalChanges,
            keeps_elements: true,
        };
        ops.iter().filter(is_load).filter(outlives_store).map(copy).collect()
    }
}
