//! Padding that vanishes, becomes static, or merges with the padding before it.

use super::{before_cast, like, nothing_to_learn, producer, refined_by, replace_through_casts, settled, valid};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::shaped::window::Window;
use crate::dialects::shaped::{combined, shape_of};
use crate::ir::{Attr, DYNAMIC, Op, OpView, Type, Value, ValueView};
use crate::passes::build::{Extent, affine, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(pad_by_nothing, [tensor::PAD], "Turns padding that adds no element into a cast.")
        .answers_to("FoldStaticZeroPadding"),
    rule!(pad_of_cast, [tensor::PAD], "Pads the tensor as it was before a cast forgot its sizes.")
        .answers_to("FoldSourceTensorCast"),
    rule!(pad_into_cast, [tensor::PAD], "Gives the result the sizes that its only user, a cast, adds.")
        .answers_to("FoldTargetTensorCast"),
    rule!(merge_padded_slices, [tensor::PAD], "Cuts and pads once, where two rounds of that pad different axes.")
        .answers_to("FoldOrthogonalPaddings"),
    rule!(constant_padding, [tensor::PAD], "Writes constant amounts as numbers, where that makes a size static.")
        .answers_to("FoldStaticPadding"),
    rule!(merge_pads, [tensor::PAD], "Adds up two paddings with the same value.")
        .answers_to("FoldConsecutiveConstantPadding"),
];

/// How many elements go before and after each axis.
pub type Padding = [Vec<Extent>; 2];

pub fn padding(pad: OpView) -> Padding {
    [("low", "static_low"), ("high", "static_high")]
        .map(|(slot, array)| Extent::join(pad.ints(array).unwrap_or(&[]), pad.slot(slot)))
}

/// The value that the op pads with, which must be the same everywhere.
pub fn padding_value(pad: OpView) -> Result<ValueView> {
    let body = pad.body(0)?;
    let value = pad.module.last_op(body).map(|last| last.operand(0));
    value
        .filter(|value| value.constant().is_some() || value.block() != Some(body))
        .ok_or_else(|| reason!("the padding is computed for each position"))
}

fn is_zero(op: OpView, extent: Extent) -> bool {
    extent.known(op) == Some(0)
}

fn ensure_foldable(pad: OpView) -> Result {
    ensure!(!pad.flag("nofold"), "the padding is marked nofold");
    Ok(())
}

/// The type of the op's result, with the sizes that follow from padding `source` so.
fn padded_type(pad: OpView, source: ValueView, padding: &Padding) -> Type {
    let [low, high] = padding.each_ref().map(|side| Extent::split(side).0);
    let size = |(axis, &stated): (usize, &i64)| match stated {
        DYNAMIC => {
            combined(combined(shape_of(source)[axis], low[axis], i64::checked_add), high[axis], i64::checked_add)
        }
        _ => stated,
    };
    let sizes = shape_of(pad.result(0)).iter().enumerate().map(size).map(|size| if size < 0 { DYNAMIC } else { size });
    pad.result(0).ty().with_shape(&sizes.collect::<Vec<_>>())
}

fn replace_by_pad(rw: &mut Rewriter, op: Op, source: Value, padding: &Padding, ty: &Type) -> Rewritten {
    let [(static_low, low), (static_high, high)] = padding.each_ref().map(|side| Extent::split(side));
    let pad = like(rw, op).segments(&[&[source], &low, &high]).result(ty);
    let pad = pad.attr("static_low", Attr::i64s(&static_low)).attr("static_high", Attr::i64s(&static_high)).value();
    replace_through_casts(rw, op, &[pad])
}

fn pad_by_nothing(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(padding(view).concat().into_iter().all(|amount| is_zero(view, amount)), "it may add elements");
    ensure_foldable(view)?;
    replace_through_casts(rw, op, &[view.operand(0).id])
}

fn pad_of_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, padding) = (before_cast(view.operand(0))?, padding(view));
    let ty = padded_type(view, source, &padding);
    replace_by_pad(rw, op, source.id, &padding, &ty)
}

fn pad_into_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let result = view.result(0);
    let cast = result.users().next().filter(|user| user.is(tensor::CAST) && result.has_one_use());
    let cast = cast.ok_or_else(|| reason!("its result is not used by a cast alone"))?;
    let (ty, cast, operands) = (refined_by(cast)?, cast.id, view.operand_ids());
    let pad = like(rw, op).operands(&operands).result(&ty).value();
    rw.replace(cast, &[valid(rw, pad)?])?;
    rw.erase(op);
    Ok(())
}

fn constant_padding(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let padding = padding(view).map(|side| side.into_iter().map(|amount| settled(rw, amount, DYNAMIC + 1)).collect());
    let ty = padded_type(view, view.operand(0), &padding);
    if ty == *view.result(0).ty() {
        return Err(nothing_to_learn());
    }
    replace_by_pad(rw, op, view.operand(0).id, &padding, &ty)
}

fn merge_pads(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let earlier = producer(view.operand(0), tensor::PAD)?;
    ensure_foldable(view).and(ensure_foldable(earlier))?;
    ensure!(padding_value(view)?.id == padding_value(earlier)?.id, "the two pad with different values");
    let (source, ty) = (earlier.operand(0).id, view.result(0).ty().clone());
    let ([low, high], [earlier_low, earlier_high]) = (padding(view), padding(earlier));
    let high = affine::sums(rw, &high, &earlier_high);
    let low = affine::sums(rw, &low, &earlier_low);
    replace_by_pad(rw, op, source, &[low, high], &ty)
}

/// The slice that `pad` pads, its window, and the padding after each axis, which must be all that there is.
fn padded_slice(pad: OpView) -> Result<(OpView, Window, Vec<Extent>)> {
    let slice = producer(pad.operand(0), tensor::EXTRACT_SLICE)?;
    let (window, [low, high]) = (Window::of(slice), padding(pad));
    ensure!(window.sizes.len() == high.len(), "the slice drops axes");
    ensure!(window.strides.iter().all(|stride| stride.known(pad) == Some(1)), "the slice skips elements");
    ensure!(low.into_iter().all(|amount| is_zero(pad, amount)), "there is padding before an axis");
    Ok((slice, window, high))
}

fn merge_padded_slices(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (slice, mut window, mut high) = padded_slice(view)?;
    let earlier = producer(slice.operand(0), tensor::PAD)?;
    ensure_foldable(earlier)?;
    let (first_slice, first, first_high) = padded_slice(earlier)?;
    let value = padding_value(view)?.constant();
    ensure!(value.is_some() && value == padding_value(earlier)?.constant(), "the two do not pad with one constant");
    for (axis, &between) in shape_of(earlier.result(0)).iter().enumerate() {
        let (padded_first, padded_now) = (!is_zero(view, first_high[axis]), !is_zero(view, high[axis]));
        if !padded_now && is_zero(view, window.offsets[axis]) {
            window.offsets[axis] = first.offsets[axis];
        } else if padded_first || !is_zero(view, first.offsets[axis]) {
            refuse!("both rounds change axis {axis}");
        }
        if padded_first {
            ensure!(window.sizes[axis].known(view) == Some(between), "the slice cuts the padded axis {axis}");
            (window.sizes[axis], high[axis]) = (first.sizes[axis], first_high[axis]);
        }
    }
    let (source, ty) = (first_slice.operand(0).id, view.result(0).ty().clone());
    let part = tensor::extract_slice(rw, source, &window, &ty.with_shape(&Extent::split(&window.sizes).0));
    let part = valid(rw, part)?;
    replace_by_pad(rw, op, part, &[vec![Extent::Static(0); high.len()], high], &ty)
}
