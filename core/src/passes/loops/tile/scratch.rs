//! Finds the buffers that each iteration of a band fills anew before it reads them, such as those that fusion leaves.
//!
//! Every two iterations meet in such a buffer, and yet no value passes between them. The last iteration is the last in
//! a tiled band too, so the buffer also ends as it did.

use crate::dialects::affine::Loop;
use crate::ir::{AffineExpr, Module, Op};
use crate::passes::buffers::aliases::is_allocated;
use crate::passes::loops::dependence::{Root, Touch, is_defined_within};

/// Whether that is true of the memory of these accesses, which are all that the band has to it, in order.
pub fn is_scratch(module: &Module, [outermost, innermost]: [Op; 2], accesses: &[&Touch]) -> bool {
    let Some((first, later)) = accesses.split_first() else { return false };
    // A choice among buffers may fall otherwise in each iteration.
    let base = module.value(first.memory.base);
    if is_defined_within(base, outermost) && !is_allocated(base) && Root::of(base) == Root::Value(base.id) {
        return false;
    }
    let Some(filling) = filling_loops(module, innermost, first) else { return false };
    later.iter().all(|touch| {
        let is_after_filling = !module.op(touch.op).ancestors().any(|outer| filling.contains(&outer.id));
        touch.buffer == first.buffer && (is_after_filling || touch.indices() == first.indices())
    })
}

/// The loops by which a store goes over the whole of its buffer, if it does so in every iteration of the band.
fn filling_loops(module: &Module, innermost: Op, store: &Touch) -> Option<Vec<Op>> {
    let between = module.op(store.op).ancestors().take_while(|outer| outer.id != innermost);
    let always_run = |outer| Loop::of(outer).filter(|counted| counted.turns().is_some_and(|turns| turns > 0));
    let mut around = between.map(always_run).collect::<Option<Vec<_>>>()?;
    let indices = store.indices().filter(|_| store.writes && store.buffer == store.memory.base)?;
    let indices = indices.clone().composed(module);
    let axes = indices.results.iter().zip(module.type_of(store.buffer).static_shape()?);
    let long_axes = axes.filter(|&(subscript, &size)| (subscript, size) != (&AffineExpr::Const(0), 1));
    long_axes
        .map(|(subscript, &size)| {
            let counter = *indices.dims.get(subscript.as_dim()?)?;
            let counted = around.remove(around.iter().position(|counted| counted.counter == counter)?);
            (counted.constant_bounds() == Some([0, size]) && counted.step == 1).then_some(counted.op)
        })
        .collect()
}
