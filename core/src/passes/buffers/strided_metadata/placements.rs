//! Works out where a view lies in memory, from where its source does.

use crate::diagnostic::{Result, reason, refuse};
use crate::dialects::memref::layout::{Strided, layout};
use crate::dialects::memref::{Placement, subview_axes};
use crate::dialects::shaped::reassociation::groups;
use crate::dialects::shaped::shape_of;
use crate::dialects::shaped::window::Window;
use crate::ir::{AffineExpr, AffineOp, DYNAMIC, Op, Value, View, element_count};
use crate::known_faults::STRIDE_OF_ONE_ELEMENT;
use crate::passes::build::{Extent, affine, arith, views};
use crate::passes::general::canonicalize::tensor::reshapes::output_shape;
use crate::rewrite::Rewriter;

/// That of the memory itself, which has no axes.
pub const MEMORY: Placement = Placement { offset: Extent::Static(0), sizes: Vec::new(), strides: Vec::new() };

/// The memory under the view that `op` gives, and where the view lies in it.
pub fn of_view(rw: &mut Rewriter, op: Op) -> Result<(Value, Placement)> {
    let view = rw.view(op);
    let place: fn(&mut Rewriter, Op, Placement) -> Result<Placement> = match view.view_kind() {
        Some(View::Base) => return Ok((view.result(0).id, MEMORY)),
        Some(View::Window) => of_window,
        Some(View::Expand) => of_expansion,
        Some(View::Collapse) => of_collapse,
        Some(View::Reinterpret) => |rw, op, _| Ok(Placement::given(rw.view(op))),
        Some(View::Cast | View::Reshape) | None => {
            refuse!("its source is no view with strides that follow from others")
        }
    };
    let (memory, source) = views::take_apart(rw, view.operand(0).id)?;
    Ok((memory, place(rw, op, source)?))
}

fn of_window(rw: &mut Rewriter, op: Op, source: Placement) -> Result<Placement> {
    let (window, axes) = (Window::of(rw.view(op)), subview_axes(rw.view(op))?);
    let with_strides = |list: &[Extent]| list.iter().zip(&source.strides).map(|(&a, &b)| [a, b]).collect::<Vec<_>>();
    let strides: Vec<_> = with_strides(&window.strides).iter().map(|pair| affine::product(rw, pair)).collect();
    let offset = affine::stepped(rw, source.offset, &with_strides(&window.offsets));
    let kept = |list: &[Extent]| axes.iter().map(|&axis| list[axis]).collect();
    Ok(Placement { offset, sizes: kept(&window.sizes), strides: kept(&strides) })
}

fn of_expansion(rw: &mut Rewriter, op: Op, source: Placement) -> Result<Placement> {
    let view = rw.view(op);
    let (shape, given) = (shape_of(view.result(0)).to_vec(), output_shape(view));
    let ones = vec![Extent::Static(1); shape.len()];
    let mut placement = Placement { offset: source.offset, sizes: ones.clone(), strides: ones };
    for (group, (&size, &stride)) in groups(view).into_iter().zip(source.sizes.iter().zip(&source.strides)) {
        let (sizes, strides) = split_axis(rw, [size, stride], &shape[group.clone()], &given[group.clone()])?;
        placement.sizes[group.clone()].copy_from_slice(&sizes);
        placement.strides[group].copy_from_slice(&strides);
    }
    Ok(placement)
}

/// The sizes and strides of the axes that one axis is split into. A lone dynamic size is what the others leave of the
/// whole; where that does not settle it, the sizes are those `given`.
fn split_axis(
    rw: &mut Rewriter,
    [whole, stride]: [Extent; 2],
    shape: &[i64],
    given: &[Extent],
) -> Result<(Vec<Extent>, Vec<Extent>)> {
    let static_product = |sizes: &[i64]| {
        let known: Vec<_> = sizes.iter().copied().filter(|&size| size != DYNAMIC).collect();
        element_count(&known).ok_or_else(|| reason!("the product of its sizes overflows"))
    };
    let (known, mut sizes) = (static_product(shape)?, given.to_vec());
    let dynamic: Vec<_> = (0..shape.len()).filter(|&axis| shape[axis] == DYNAMIC).collect();
    let lone = dynamic.first().copied().filter(|_| dynamic.len() == 1 && known > 0);
    let share = |times: i64| {
        AffineExpr::binary(AffineOp::FloorDiv, AffineExpr::Symbol(0).times(times), AffineExpr::Const(known))
    };
    if let Some(axis) = lone {
        sizes[axis] = affine::evaluate(rw, &share(1), &[], &[whole]);
    }
    let stride_of = |axis: usize| {
        if lone.is_none_or(|lone| axis >= lone) {
            return Ok(affine::product(rw, &[&[stride], &sizes[axis + 1..]].concat()));
        }
        let elements = share(static_product(&shape[axis + 1..])?);
        let expr = AffineExpr::binary(AffineOp::Mul, elements, AffineExpr::Symbol(1));
        Ok(affine::evaluate(rw, &expr, &[], &[whole, stride]))
    };
    let strides = (0..shape.len()).map(stride_of).collect::<Result<_>>()?;
    Ok((sizes, strides))
}

fn of_collapse(rw: &mut Rewriter, op: Op, source: Placement) -> Result<Placement> {
    let view = rw.view(op);
    let (stated, may_have_gaps) = (Strided::of(view.result(0))?.strides, layout(view.operand(0)).is_some());
    let mut placement = Placement { offset: source.offset, ..MEMORY };
    for (group, stated) in groups(view).into_iter().zip(stated) {
        let (sizes, strides) = (&source.sizes[group.clone()], &source.strides[group]);
        placement.sizes.push(affine::product(rw, sizes));
        let mut longer =
            sizes.iter().copied().zip(strides.iter().copied()).filter(|&(size, _)| size != Extent::Static(1));
        let stride = match longer.next() {
            Some((_, first)) => innermost_stride(rw, first, &longer.collect::<Vec<_>>(), may_have_gaps),
            // One element has no neighbour, so any stride will do that the type allows.
            None if stated != DYNAMIC => Extent::Static(stated),
            None => strides.iter().copied().find(|stride| matches!(stride, Extent::Dynamic(_))).unwrap_or(strides[0]),
        };
        placement.strides.push(stride);
    }
    Ok(placement)
}

/// The stride of the last axis that has more than one element, given the first axis's and the others' sizes and strides.
fn innermost_stride(rw: &mut Rewriter, first: Extent, others: &[(Extent, Extent)], may_have_gaps: bool) -> Extent {
    let last_static = others.iter().rposition(|(size, _)| matches!(size, Extent::Static(_)));
    let (sure, unsure) = last_static.map_or((first, others), |last| (others[last].1, &others[last + 1..]));
    if unsure.is_empty() || !may_have_gaps || rw.reproduce(&STRIDE_OF_ONE_ELEMENT) {
        return unsure.last().map_or(sure, |&(_, stride)| stride);
    }
    unsure.iter().fold(sure, |outer, &(size, stride)| {
        let [size, one, outer, stride] = [size, Extent::Static(1), outer, stride].map(|extent| extent.value(rw));
        let is_single = arith::compare(rw, "eq", size, one);
        Extent::Dynamic(arith::select(rw, is_single, outer, stride))
    })
}
