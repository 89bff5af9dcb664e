//! Views that look through casts, and whose sizes and layouts become static. Reshapes merge as on tensors.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref;
use crate::dialects::memref::layout::{Strided, is_contiguous};
use crate::dialects::memref::{before_forgetful_cast, subview_axes};
use crate::dialects::shaped::reassociation::groups;
use crate::dialects::shaped::shape_of;
use crate::dialects::shaped::window::{self, Window};
use crate::ir::{Op, Opcode, Type, Value, ValueView};
use crate::passes::build::views::{subview, view_type};
use crate::passes::build::{Extent, arith};
use crate::passes::general::canonicalize::tensor::reshapes::{collapsed, output_shape, reshape};
use crate::passes::general::canonicalize::tensor::slices::{ensure_settled, with_constants};
use crate::passes::general::canonicalize::tensor::{producer, replace_through_casts, settled};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

const SUBVIEW: Opcode = memref::SUBVIEW;

pub const DIMS: &[Rule] =
    &[rule!(dim_of_reshaped_buffer, [memref::DIM], "Loads the size from the shape that the reshape was given.")
        .answers_to("DimOfMemRefReshape")];

pub const RULES: &[Rule] = &[
    rule!(collapse_before_cast, [memref::COLLAPSE_SHAPE], "Collapses the buffer as it was before a cast.")
        .answers_to("CollapseShapeOpMemRefCastFolder"),
    rule!(expand_before_cast, [memref::EXPAND_SHAPE], "Expands the buffer as it was before a cast."),
    rule!(constant_subview_window, [SUBVIEW], "Writes constant offsets, sizes and strides as numbers."),
    rule!(subview_before_cast, [SUBVIEW], "Views the buffer as it was before a cast.")
        .answers_to("SubViewOpMemRefCastFolder"),
    rule!(subview_of_all, [SUBVIEW], "Turns a view of the whole buffer into a cast.")
        .answers_to("TrivialSubViewOpFolder"),
];

fn before_cast(buffer: ValueView) -> Result<ValueView> {
    before_forgetful_cast(buffer).ok_or_else(|| reason!("its source comes from no cast that only forgets"))
}

/// The layout of a buffer that does not have the default.
fn own_layout(buffer: ValueView) -> Result<Option<Strided>> {
    (!is_contiguous(buffer)).then(|| Strided::of(buffer)).transpose()
}

/// Makes the op a reshape of `source` to `ty`.
fn reshape_instead(rw: &mut Rewriter, op: Op, source: Value, sizes: &[Extent], ty: &Type) -> Rewritten {
    if rw.view(op).result(0).ty() == ty {
        rw.set_operand(op, 0, source);
        return Ok(());
    }
    let reshaped = reshape(rw, source, &groups(rw.view(op)), sizes, ty);
    replace_through_casts(rw, op, &[reshaped])
}

fn collapse_before_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, groups) = (before_cast(view.operand(0))?, groups(view));
    let layout = own_layout(source)?.map(|layout| layout.collapsed(shape_of(source), &groups)).transpose()?;
    let ty = view_type(source, &collapsed(shape_of(source), &groups), layout);
    reshape_instead(rw, op, source.id, &[], &ty)
}

fn expand_before_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, groups) = (before_cast(view.operand(0))?, groups(view));
    let sizes: Vec<_> = output_shape(view).into_iter().map(|size| settled(rw, size, 0)).collect();
    let (shape, _) = Extent::split(&sizes);
    ensure!(collapsed(&shape, &groups) == shape_of(source), "its sizes do not give those from before the cast");
    let ty = view_type(source, &shape, own_layout(source)?.map(|layout| layout.expanded(&shape, &groups)));
    reshape_instead(rw, op, source.id, &sizes, &ty)
}

/// Replaces a subview by one of this window of `source`, which drops the same axes.
fn view_instead(rw: &mut Rewriter, op: Op, source: Value, window: &Window) -> Rewritten {
    let part = subview(rw, source, window, &subview_axes(rw.view(op))?)?;
    replace_through_casts(rw, op, &[part])
}

fn constant_subview_window(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    view_instead(rw, op, view.operand(0).id, &with_constants(rw, view)?)
}

fn subview_before_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure_settled(view)?;
    view_instead(rw, op, before_cast(view.operand(0))?.id, &Window::of(view))
}

fn subview_of_all(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, [_, sizes, _]) = (view.operand(0), window::numbers(view));
    let is_whole = source.ty().static_shape() == Some(sizes) && shape_of(view.result(0)) == sizes;
    ensure!(is_whole && window::is_leading(view), "it is not known to view the whole buffer");
    replace_through_casts(rw, op, &[source.id])
}

fn dim_of_reshaped_buffer(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (reshaped, axis) = (view.operand(0), view.operand(1));
    let shape = producer(reshaped, memref::RESHAPE)?.operand(1);
    // The shape may be overwritten later, so it is read right after the reshape, where the axis must be known.
    let number = axis.constant_int().ok_or_else(|| reason!("its axis is no constant"))?;
    let (shape, element) = (shape.id, shape.element().clone());
    let size = rw.at(rw.point_after(reshaped.id), |rw| {
        let axis = arith::int(rw, number, &Type::Index);
        let size = rw.op(memref::LOAD).operands(&[shape, axis]).result(&element).value();
        if element == Type::Index { size } else { arith::cast(rw, arith::INDEX_CAST, size, &Type::Index) }
    });
    rw.replace(op, &[size])
}
