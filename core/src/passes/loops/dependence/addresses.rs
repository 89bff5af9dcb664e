//! What a buffer's strides say of where its elements lie, for the views whose subscripts cannot be compared axis by axis.

use crate::dialects::affine::Applied;
use crate::dialects::memref::layout::{Strided, is_contiguous};
use crate::dialects::shaped::shape_of;
use crate::ir::{AffineExpr, DYNAMIC, ValueView};
use crate::sorting::Sorting;

/// How far into its memory an element lies, if the buffer's type says.
pub fn address(buffer: ValueView, indices: &Applied) -> Option<Applied> {
    let Strided { strides, offset } = Strided::of(buffer).ok()?;
    let is_known = buffer.ty().rank().is_some() && offset != DYNAMIC && !strides.contains(&DYNAMIC);
    let terms = indices.results.iter().zip(strides).map(|(index, stride)| index.times(stride));
    is_known.then(|| indices.with_results([terms.fold(AffineExpr::Const(offset), |sum, term| sum.plus(&term))]))
}

/// Whether the strides that a buffer's type states may give two of its elements one address.
pub fn may_overlap(buffer: ValueView) -> bool {
    let Some(layout) = Strided::of(buffer).ok().filter(|_| !is_contiguous(buffer)) else { return false };
    let axes =
        layout.strides.into_iter().zip(shape_of(buffer)).filter(|&(stride, &size)| stride != DYNAMIC && size != 1);
    let mut axes: Vec<_> = axes.map(|(stride, &size)| (stride.abs(), size.max(2))).collect();
    axes.order();
    let reach = |reach: i64, &(stride, size): &(i64, i64)| {
        (stride > reach).then(|| reach.saturating_add(stride.saturating_mul(size - 1)))
    };
    axes.iter().try_fold(0, reach).is_none()
}
