//! Ops whose result is a part of their input, or has their inputs as parts.

use super::ensure_result_fits;
use crate::diagnostic::{Result, counted, ensure, refuse};
use crate::dialects::shaped::ensure_same_element;
use crate::dialects::shaped::window::{Window, ensure_within};
use crate::dialects::tosa;
use crate::ir::{DYNAMIC, Op, Ranked, Type, Value, ValueView};
use crate::passes::build::{Extent, arith, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[
    rule!(
        Converting(lower_slice),
        [tosa::SLICE],
        "Extracts the slice; a size of -1 becomes the axis's size less the start."
    )
    .answers_to("SliceConverter"),
    rule!(lower_pad, [tosa::PAD], "Pads with a region that yields the one element of the pad constant.")
        .answers_to("PadConverter"),
    rule!(Converting(lower_concat), [tosa::CONCAT], "Inserts each input, after those before it, into an empty tensor.")
        .answers_to("ConcatConverter"),
];

/// The size of a slice that takes the rest of its axis.
const REST: i64 = -1;

/// A constant shape that has `per_axis` entries for each axis of `input`.
fn entries(list: ValueView, per_axis: usize, input: &Ranked) -> Result<Vec<i64>> {
    let entries = list.constant_ints()?;
    ensure!(
        entries.len() == per_axis * input.rank(),
        "{} has {}, but needs {per_axis} for each axis of an input of rank {}",
        list.role(),
        counted(entries.len(), "value"),
        input.rank()
    );
    Ok(entries)
}

fn lower_slice(rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let (input, result) = (view.operand(0).ranked()?, view.result(0).ranked()?);
    let (starts, sizes) = (entries(view.operand(1), 1, &input)?, entries(view.operand(2), 1, &input)?);
    let shape: Vec<_> = sizes.iter().map(|&size| if size == REST { DYNAMIC } else { size }).collect();
    for (axis, (&start, &size)) in starts.iter().zip(&sizes).enumerate() {
        ensure!(start >= 0, "it starts at index {start} of axis {axis}, but indices count from 0");
        ensure!(
            size >= REST,
            "its size on axis {axis} is {size}, but only -1, for the rest of an axis, may be negative"
        );
        ensure_within(axis, input.shape[axis], [start, shape[axis], 1])?;
    }
    ensure_result_fits(view.result(0), &input.ty.with_shape(&shape))?;
    let spent = [view.operand(1), view.operand(2)].into_iter().filter(|list| list.has_one_use());
    let spent: Vec<_> = spent.filter_map(|list| Some(list.defining_op()?.id)).collect();

    let source = conversion.source(rw, input.id, &input.ty);
    let size = |(axis, size)| match size {
        REST => {
            let (length, start) = (tensor::dim(rw, source, axis), arith::index(rw, starts[axis]));
            Extent::Dynamic(arith::apply(rw, arith::SUBI, &[length, start]))
        }
        _ => Extent::Static(size),
    };
    let sizes = sizes.into_iter().enumerate().map(size).collect();
    let window = Window::contiguous(starts.into_iter().map(Extent::Static).collect(), sizes);
    let slice = tensor::extract_slice(rw, source, &window, &result.ty.with_shape(&shape));
    let slice = tensor::cast(rw, slice, &result.ty);
    rw.replace(op, &[slice])?;
    spent.into_iter().for_each(|list| rw.erase(list));
    Ok(())
}

fn lower_pad(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (input, result) = (view.operand(0).ranked()?, view.result(0).ranked()?);
    let amounts = entries(view.operand(1), 2, &input)?;
    let fill = view.operand(2).ranked()?;
    ensure_same_element(view.operand(2), view.result(0))?;
    ensure_result_fits(view.result(0), &input.ty.with_shape(&vec![DYNAMIC; input.rank()]))?;

    let first = arith::index(rw, 0);
    let extract = rw.op(tensor::EXTRACT).operands(&[fill.id]).operands(&vec![first; fill.rank()]);
    let fill = extract.result(&fill.element).folded();
    let mut amount = |amount| Extent::Dynamic(arith::index(rw, amount));
    let (low, high): (Vec<_>, Vec<_>) = amounts.chunks_exact(2).map(|pair| (amount(pair[0]), amount(pair[1]))).unzip();
    let padded = tensor::pad(rw, input.id, [&low, &high], fill, &result.ty)?;
    rw.replace(op, &[padded])
}

fn lower_concat(rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let result = view.result(0).ranked()?;
    let axis = result.axis(view.int("axis")?)?;
    let inputs: Vec<_> = view.operands().map(ValueView::ranked).collect::<Result<_>>()?;
    ensure_inputs_fit(&inputs, axis, &result)?;
    let inputs: Vec<Value> = inputs.iter().map(|input| conversion.source(rw, input.id, &input.ty)).collect();
    let Some((&first, others)) = inputs.split_first() else { refuse!("it has no inputs") };

    let axis_value = arith::index(rw, axis as i64);
    let mut sizes = tensor::sizes(rw, first);
    let mut starts = vec![Extent::Static(0)];
    for &input in others {
        starts.push(sizes[axis]);
        let size = rw.op(tensor::DIM).operands(&[input, axis_value]).result(&Type::Index).folded();
        let start = sizes[axis].value(rw);
        let end = arith::apply_folded(rw, arith::ADDI, &[start, size]);
        sizes[axis] = Extent::of(rw, end);
    }
    let dynamic: Vec<_> = result.dynamic_axes().map(|axis| sizes[axis].value(rw)).collect();
    let mut joined = tensor::empty(rw, &result.ty, &dynamic);
    for (input, start) in inputs.into_iter().zip(starts) {
        let mut offsets = vec![Extent::Static(0); result.rank()];
        offsets[axis] = start;
        let window = Window::contiguous(offsets, tensor::sizes(rw, input));
        if let (Extent::Static(start), (shape, _)) = (start, Extent::split(&window.sizes)) {
            ensure_within(axis, result.shape[axis], [start, shape[axis], 1])?;
        }
        joined = tensor::insert_slice_op(rw, input, joined, &window).folded();
    }
    rw.replace(op, &[joined])
}

/// Checks that each input is like the result on every axis but the one along which they are joined.
fn ensure_inputs_fit(inputs: &[Ranked], axis: usize, result: &Ranked) -> Result {
    let mut part = result.shape.clone();
    part[axis] = DYNAMIC;
    let part = result.ty.with_shape(&part);
    for input in inputs {
        ensure!(
            input.ty.shape_agrees(&part) && input.element == result.element,
            "a {} cannot be joined along axis {axis} into a {}",
            input.ty,
            result.ty
        );
    }
    let length = inputs.iter().try_fold(0i64, |sum, input| sum.checked_add(input.shape[axis].max(0)));
    ensure!(length.is_some(), "its inputs are together longer than an index can count");
    Ok(())
}
