//! Ops that measure a buffer, or give another view of the same memory.

use super::layout::{Strided, is_contiguous, layout};
use super::{ANY_MEMREF, RANKED_MEMREF, before_cast};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref;
use crate::dialects::row::{Folded, one, rows};
use crate::dialects::rules::{index, indices, types};
use crate::dialects::shaped::window::{self, Window, windowed};
use crate::dialects::shaped::{self, agree, ensure_alike, reassociation, shape_of, spelled, unchanged, with_operands};
use crate::ir::{DYNAMIC, OpView, TypeRule, ValueView, View};
use crate::known_faults::Faults;
use rustc_hash::FxHashMap;

const WITH_AXES: TypeRule = types("a memref with at least one axis", |ty| ty.is_memref() && ty.rank() != Some(0));
const SIZES: TypeRule =
    types("a memref of rank 1 that holds signless integers or indices", |ty| ty.is_memref() && shaped::holds_sizes(ty));

rows![
    DIM = shaped::dim("memref.dim")
        .doc("Gives the size of one axis of a buffer.")
        .operands(&[one("source", WITH_AXES), index("index")])
        .fold(fold_dim),
    RANK = shaped::rank("memref.rank")
        .doc("Gives the number of axes of a buffer.")
        .operands(&[one("memref", ANY_MEMREF)])
        .template(" $memref$attrs : $type(memref)"),
    CAST = shaped::conversion("memref.cast")
        .doc("Gives the same buffer under a type that states more or less of its sizes and layout.")
        .operands(&[one("source", ANY_MEMREF)])
        .results(&[one("dest", ANY_MEMREF)])
        .result_name(|_, _| Some("cast".into()))
        .verify(|op| ensure_castable(op.operand(0), op.result(0)))
        .fold(fold_cast)
        .view(View::Cast),
    RESHAPE = shaped::reshape("memref.reshape")
        .doc("Views a contiguous buffer under the sizes that another buffer holds.")
        .operands(&[one("source", ANY_MEMREF), one("shape", SIZES)])
        .results(&[one("result", ANY_MEMREF)])
        .verify(verify_reshape),
    COLLAPSE_SHAPE = reassociation::collapse("memref.collapse_shape")
        .doc("Views each group of neighbouring axes of a buffer as one axis.")
        .operands(&[one("src", RANKED_MEMREF)])
        .results(&[one("result", RANKED_MEMREF)])
        .result_name(|_, _| Some("collapse_shape".into()))
        .verify(verify_collapse),
    EXPAND_SHAPE = reassociation::expand("memref.expand_shape")
        .doc("Views each axis of a buffer as a group of neighbouring axes.")
        .operands(&[one("src", RANKED_MEMREF), indices("output_shape")])
        .results(&[one("result", RANKED_MEMREF)])
        .result_name(|_, _| Some("expand_shape".into()))
        .verify(verify_expand),
    SUBVIEW = windowed("memref.subview")
        .doc("Views the part of a buffer that offsets, sizes and strides pick; it may drop axes of size 1.")
        .operands(&[one("source", RANKED_MEMREF), indices("offsets"), indices("sizes"), indices("strides")])
        .results(&[one("result", RANKED_MEMREF)])
        .result_name(|_, _| Some("subview".into()))
        .verify(verify_subview)
        .fold(fold_subview)
        .view(View::Window),
];

pub(super) fn ensure_same_memory_space(source: ValueView, result: ValueView) -> Result {
    let (source, result) = (source.ty(), result.ty());
    let [from, to] = [source, result].map(|ty| ty.shaped().map(|shaped| &shaped.memory_space));
    ensure!(from == to, "{source} and {result} are in different memory spaces");
    Ok(())
}

pub fn ensure_castable(source: ValueView, result: ValueView) -> Result {
    ensure_alike(source, result)?;
    ensure_same_memory_space(source, result)?;
    match (source.ty().shape(), result.ty().shape()) {
        (None, None) => Err(reason!("its source and its result are both unranked")),
        (Some(_), Some(_)) if layout(source) != layout(result) => {
            let (from, to) = (Strided::of(source)?, Strided::of(result)?);
            ensure!(
                agree(from.offset, to.offset) && from.strides.iter().zip(&to.strides).all(|(&a, &b)| agree(a, b)),
                "its source is laid out as {from}, but its result as {to}"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

fn verify_reshape(op: OpView) -> Result {
    for value in [op.operand(0), op.result(0)] {
        ensure!(is_contiguous(value), "{} must have the default layout, but is {}", value.role(), value.ty());
    }
    shaped::verify_reshape(op)
}

fn verify_collapse(op: OpView) -> Result {
    reassociation::verify_collapse(op)?;
    verify_regrouped_layout(op, |source| source.collapsed(shape_of(op.operand(0)), &reassociation::groups(op)))
}

fn verify_expand(op: OpView) -> Result {
    reassociation::verify_expand(op)?;
    let result = op.result(0);
    for (axis, (&size, &given)) in shape_of(result).iter().zip(op.ints("static_output_shape")?).enumerate() {
        ensure!(
            size == DYNAMIC || size == given,
            "axis {axis} of its result has size {size}, but its output_shape gives {}",
            spelled(given)
        );
    }
    verify_regrouped_layout(op, |source| Ok(source.expanded(shape_of(result), &reassociation::groups(op))))
}

/// The default layout stays the default, and any other must be the strides that `regroup` makes of it.
fn verify_regrouped_layout(op: OpView, regroup: impl FnOnce(Strided) -> Result<Strided>) -> Result {
    let (source, result) = (op.operand(0), op.result(0));
    ensure_same_memory_space(source, result)?;
    let only_ones = shape_of(source).iter().chain(shape_of(result)).all(|&size| size == 1);
    ensure!(only_ones || !reassociation::groups(op).is_empty(), "only axes of size 1 can be left out of every group");
    if is_contiguous(source) {
        ensure!(layout(result).is_none(), "its source has the default layout, but its result is {}", result.ty());
        return Ok(());
    }
    let wanted = regroup(Strided::of(source)?)?.attribute();
    ensure!(layout(result) == Some(&wanted), "its result must have the layout {wanted}, but is {}", result.ty());
    Ok(())
}

fn verify_subview(op: OpView) -> Result {
    window::verify(op, op.operand(0), op.result(0))?;
    ensure_same_memory_space(op.operand(0), op.result(0))?;
    subview_axes(op).map(drop)
}

/// The axes of its source that a subview keeps. Among axes of size 1, the strides tell which.
pub fn subview_axes(op: OpView) -> Result<Vec<usize>> {
    let ([offsets, sizes, strides], shape) = (window::numbers(op), shape_of(op.result(0)));
    let (picked, found) = (Strided::of(op.operand(0))?.window(offsets, strides), Strided::of(op.result(0))?);
    let matches = |axis: usize, kept: usize| sizes[axis] == shape[kept] && picked.strides[axis] == found.strides[kept];
    let as_in_mlir =
        subview_axes_by_strides(op).filter(|axes| (0..).zip(axes).all(|(kept, &axis)| matches(axis, kept)));
    let kept = as_in_mlir.or_else(|| window::kept_axes(sizes, shape.len(), matches));
    kept.filter(|_| picked.offset == found.offset)
        .ok_or_else(|| reason!("the part that it picks is laid out as {picked}, but its result as {found}"))
}

/// The axes that MLIR takes a subview to keep, where it keeps only some of size 1. It drops each such axis for as long as
/// the source has more axes of that stride than the result, whatever sizes that leaves.
pub fn subview_axes_by_strides(op: OpView) -> Option<Vec<usize>> {
    let ([_, sizes, _], rank) = (window::numbers(op), shape_of(op.result(0)).len());
    if rank == sizes.len() || rank == sizes.iter().filter(|&&size| size != 1).count() {
        return None;
    }
    let (source, mut surplus) = (Strided::of(op.operand(0)).ok()?.strides, FxHashMap::<i64, isize>::default());
    source.iter().for_each(|&stride| *surplus.entry(stride).or_default() += 1);
    Strided::of(op.result(0)).ok()?.strides.into_iter().for_each(|stride| *surplus.entry(stride).or_default() -= 1);
    let is_kept = |&axis: &usize| {
        let left = surplus.entry(source[axis]).or_default();
        let is_dropped = sizes[axis] == 1 && *left > 0;
        *left -= isize::from(is_dropped);
        !is_dropped
    };
    Some((0..sizes.len()).filter(is_kept).collect::<Vec<_>>()).filter(|kept| kept.len() == rank)
}

fn fold_dim(op: OpView, _: &mut Faults) -> Option<Folded> {
    let source = op.operand(0).defining_op();
    shaped::fold_dim(op, |axis| match source?.opcode() {
        memref::ALLOC | memref::ALLOCA => shaped::given_size(source?, axis),
        memref::SUBVIEW => Some(Window::of(source?).sizes.get(*subview_axes(source?).ok()?.get(axis)?)?.folded()),
        _ => with_operands(op, |_, operand| before_cast(operand)),
    })
}

/// A cast of a cast is one cast, provided that the first type can be cast to the last.
fn fold_cast(op: OpView, _: &mut Faults) -> Option<Folded> {
    let first = before_cast(op.operand(0)).filter(|&first| ensure_castable(first, op.result(0)).is_ok());
    with_operands(op, |_, _| first).or_else(|| unchanged(op, op.operand(0)))
}

/// A view of the whole of a static buffer, or of the whole of another view, is what it views.
fn fold_subview(op: OpView, _: &mut Faults) -> Option<Folded> {
    let source = op.operand(0);
    let layout = Strided::of(source).ok()?;
    let is_static = !shape_of(source).iter().chain(&layout.strides).chain([&layout.offset]).any(|&n| n == DYNAMIC);
    let earlier = source.defined_by(op.opcode());
    let repeats = window::is_leading(op) && earlier.is_some_and(|view| Window::of(view).sizes == Window::of(op).sizes);
    unchanged(op, source).filter(|_| is_static || repeats)
}
