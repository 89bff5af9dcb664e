//! A filled tensor stays one whatever is done to its layout, so the fill moves past such ops.

use super::shapes::on_operands;
use crate::diagnostic::{Result, ensure};
use crate::dialects::shaped::shape_of;
use crate::dialects::shaped::window::{self, Window};
use crate::ir::{DYNAMIC, Op, OpView, Value, ValueView};
use crate::passes::build::{Extent, affine, linalg, tensor};
use crate::passes::general::canonicalize::tensor::casts::joined_type;
use crate::passes::general::canonicalize::tensor::pad::{padding, padding_value};
use crate::passes::general::canonicalize::tensor::{like, producer, replace_through_casts, valid};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(concat_of_fills, [tensor::CONCAT], "Fills once, after joining the tensors that were filled alike.")
        .answers_to("FoldConcatsOfFill"),
    rule!(copy_of_fill, [linalg::COPY, linalg::TRANSPOSE], "Fills the init, rather than copy a filled tensor into it."),
    rule!(copy_over_fill, [linalg::COPY], "Skips a fill that the copy overwrites."),
    rule!(extract_of_fill, [tensor::EXTRACT], "Takes the scalar that the tensor was filled with.")
        .answers_to("FoldFillWithTensorExtract"),
    rule!(pad_of_fill, [tensor::PAD], "Fills a larger tensor, where the padding is the same scalar.")
        .answers_to("FoldFillWithPad"),
    rule!(reshape_of_fill, [tensor::COLLAPSE_SHAPE, tensor::EXPAND_SHAPE], "Reshapes first, and then fills.")
        .answers_to("FoldFillWithTensorReshape"),
    rule!(insert_pad_into_fill, [tensor::INSERT_SLICE], "Leaves out padding that the filled destination already has.")
        .answers_to("FoldInsertPadIntoFill"),
];

/// The scalar that `tensor` is filled with, and the fill's init.
fn filling(tensor: ValueView) -> Result<(Value, Value)> {
    let fill = producer(tensor, linalg::FILL)?;
    ensure!(fill.operand(0).ty() == tensor.element(), "the fill converts its scalar");
    Ok((fill.operand(0).id, fill.operand(1).id))
}

fn replace_by_fill(rw: &mut Rewriter, op: Op, scalar: Value, init: Value) -> Rewritten {
    let filled = linalg::fill(rw, scalar, valid(rw, init)?)?;
    replace_through_casts(rw, op, &[filled])
}

fn concat_of_fills(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (scalar, _) = filling(view.operand(0))?;
    let (scalars, inits): (Vec<_>, Vec<_>) = view.operands().map(filling).collect::<Result<_>>()?;
    let constant = rw.value(scalar).constant();
    let is_same = |other: Value| other == scalar || (constant.is_some() && constant == rw.value(other).constant());
    ensure!(scalars.into_iter().all(is_same), "its inputs are filled with different scalars");
    let ty = joined_type(view, &inits)?;
    let joined = like(rw, op).operands(&inits).result(&ty).value();
    replace_by_fill(rw, op, scalar, joined)
}

fn copy_of_fill(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ((scalar, _), init) = (filling(view.operand(0))?, view.operand(1));
    ensure!(init.ty().is_tensor() && init.element() == view.operand(0).element(), "it converts the elements");
    replace_by_fill(rw, op, scalar, init.id)
}

fn copy_over_fill(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let operands = vec![view.operand(0).id, filling(view.operand(1))?.1];
    let copied = on_operands(rw, op, operands)?;
    replace_through_casts(rw, op, &copied)
}

fn extract_of_fill(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (scalar, _) = filling(rw.view(op).operand(0))?;
    rw.replace(op, &[scalar])
}

/// The scalar that `pad` pads with, which `tensor` must be filled with.
fn shared_scalar(pad: OpView, tensor: ValueView) -> Result<Value> {
    let (scalar, _) = filling(tensor)?;
    ensure!(padding_value(pad)?.id == scalar, "the padding differs from what the tensor is filled with");
    Ok(scalar)
}

fn pad_of_fill(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let scalar = shared_scalar(view, view.operand(0))?;
    let (source, result, [low, high]) = (view.operand(0).id, view.result(0).ranked()?, padding(view));
    let mut sizes: Vec<_> = result.shape.iter().copied().map(Extent::Static).collect();
    for axis in result.dynamic_axes() {
        let size = tensor::size(rw, source, axis);
        sizes[axis] = affine::sum(rw, &[size, low[axis], high[axis]]);
        ensure!(!matches!(sizes[axis], Extent::Static(..0)), "axis {axis} would have a negative size");
    }
    let empty = tensor::empty_sized(rw, &sizes, &result.element);
    replace_by_fill(rw, op, scalar, empty)
}

fn reshape_of_fill(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ((scalar, init), mut operands, ty) =
        (filling(view.operand(0))?, view.operand_ids(), view.result(0).ty().clone());
    operands[0] = init;
    let reshaped = like(rw, op).operands(&operands).result(&ty).value();
    replace_by_fill(rw, op, scalar, reshaped)
}

/// Whether the windows of two ops are known to share no element.
fn are_apart(a: OpView, b: OpView) -> bool {
    let span = |op, axis: usize| {
        let numbers = window::numbers(op).map(|list| list[axis]);
        let [offset, size, stride] = numbers.map(i128::from);
        (!numbers.contains(&DYNAMIC) && stride > 0).then(|| (offset, offset + (size - 1) * stride))
    };
    (0..shape_of(a.result(0)).len())
        .filter_map(|axis| span(a, axis).zip(span(b, axis)))
        .any(|(a, b)| a.1 < b.0 || b.1 < a.0)
}

fn insert_pad_into_fill(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (pad, window, whole) = (producer(view.operand(0), tensor::PAD)?, Window::of(view), view.operand(1));
    let [low, _] = padding(pad);
    ensure!(low.len() == window.sizes.len(), "its source lacks some axes of its destination");
    ensure!(window.strides.iter().all(|stride| stride.known(view) == Some(1)), "it skips elements");
    let mut beneath = whole;
    while let Some(earlier) = beneath.defined_by(view.opcode()).filter(|&earlier| are_apart(view, earlier)) {
        beneath = earlier.operand(1);
    }
    shared_scalar(pad, beneath)?;
    let (part, whole) = (pad.operand(0).id, whole.id);
    let window = Window { offsets: affine::sums(rw, &low, &window.offsets), sizes: tensor::sizes(rw, part), ..window };
    let inserted = tensor::insert_slice_op(rw, part, whole, &window).value();
    replace_through_casts(rw, op, &[inserted])
}
