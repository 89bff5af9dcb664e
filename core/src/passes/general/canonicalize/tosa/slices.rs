//! Rules for `tosa.slice`.

use super::{producer, replace_by};
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Attrs, DYNAMIC, Op, OpView, Type, Use, Value, ValueView};
use crate::known_faults::SLICE_TO_THE_END;
use crate::passes::build::tosa;
use crate::rewrite::{Rewriter, Rewritten, Rule, Stateful, rule};
use rustc_hash::FxHashMap;

pub const RULES: &[Rule] = &[
    rule!(
        WithState(slice_of_concat),
        [tosa::SLICE],
        "Slices one input of a concatenation, if the slice lies within it."
    )
    .answers_to("ConcatSliceOptimization"),
    rule!(slice_of_pad, [tosa::SLICE], "Leaves out the padding that a slice cuts off again.")
        .answers_to("PadSliceOptimization"),
    rule!(settle_slice_sizes, [tosa::SLICE], "Writes the result's size in the place of a size of -1.")
        .answers_to("SliceDynamicSizeCanonicalization"),
];

/// The size that stands for all that is left of an axis.
const REST: i64 = -1;

/// A constant shape with `count` entries, small enough for a few to be added.
fn amounts(shape: ValueView, count: usize) -> Result<Vec<i64>> {
    let amounts = shape.constant_ints()?;
    ensure!(amounts.len() == count, "{} has {} entries rather than {count}", shape.role(), amounts.len());
    ensure!(!amounts.contains(&DYNAMIC), "{} has an entry that is no size", shape.role());
    ensure_addable(&amounts)?;
    Ok(amounts)
}

fn ensure_addable(sizes: &[i64]) -> Result {
    ensure!(sizes.iter().all(|&size| size == DYNAMIC || size.abs() < 1 << 60), "its sizes are too large to add");
    Ok(())
}

fn starts_and_sizes(slice: OpView, rank: usize) -> Result<[Vec<i64>; 2]> {
    Ok([amounts(slice.operand(1), rank)?, amounts(slice.operand(2), rank)?])
}

fn replace_by_slice(rw: &mut Rewriter, op: Op, operands: [Value; 3]) -> Rewritten {
    replace_by(rw, op, tosa::SLICE, &operands, &Attrs::default())
}

/// For each concatenation, where its inputs end along its axis, so that many slices need not each add them up.
/// It goes by its first operand's use, which is another one once the op has other operands.
type InputEnds = FxHashMap<Use, Vec<i64>>;

fn slice_of_concat() -> Stateful {
    let mut known = InputEnds::default();
    Box::new(move |rw, op| slice_one_input(rw, op, &mut known))
}

/// Up to the first input that has a dynamic size.
fn input_ends(concat: OpView, axis: usize) -> Vec<i64> {
    let mut end = 0i64;
    let lengths = concat.operand_types().map_while(|ty| ty.static_shape()?.get(axis));
    lengths
        .map(|&length| {
            end = end.saturating_add(length);
            end
        })
        .collect()
}

fn slice_one_input(rw: &mut Rewriter, op: Op, known: &mut InputEnds) -> Rewritten {
    let slice = rw.view(op);
    let concat = producer(slice, tosa::CONCAT)?;
    let whole = slice.operand(0).statically_shaped()?;
    let axis = whole.axis(concat.int("axis")?)?;
    let [mut starts, sizes] = starts_and_sizes(slice, whole.rank())?;
    let first_use = concat.operand_uses().next().ok_or_else(|| reason!("the concatenation has no inputs"))?;
    let ends = known.entry(first_use).or_insert_with(|| input_ends(concat, axis));
    // The input with a dynamic size may have been refined since.
    if concat.operand(ends.len()).ty().static_shape().is_some_and(|shape| axis < shape.len()) {
        *ends = input_ends(concat, axis);
    }

    let position = ends.partition_point(|&end| end < starts[axis] + sizes[axis]);
    starts[axis] -= ends[..position].last().unwrap_or(&0);
    let inputs = concat.operands().len();
    ensure!(starts[axis] >= 0 && position < inputs, "it takes from more than one input of the concatenation");
    let input = rw.value(concat.operand(position).id).statically_shaped()?;
    input.axis(axis as i64)?;
    let input = input.id;
    if sizes[axis] == REST && position + 1 < inputs {
        rw.only_as_mlir_22(&SLICE_TO_THE_END)?;
    }
    let operands = [input, tosa::shape(rw, &starts), tosa::shape(rw, &sizes)];
    replace_by_slice(rw, op, operands)
}

fn slice_of_pad(rw: &mut Rewriter, op: Op) -> Rewritten {
    let slice = rw.view(op);
    let pad = producer(slice, tosa::PAD)?;
    ensure!(slice.operand(0).has_one_use(), "other ops use the padded tensor");
    let (input, element) = (pad.operand(0).ranked()?, slice.operand(0).ranked()?.element);
    slice.result(0).ranked()?;
    ensure_addable(&input.shape)?;
    let (filler, size_operand) = (pad.operand(2).id, slice.operand(2).id);
    let [old_starts, sizes] = starts_and_sizes(slice, input.rank())?;
    let old_padding = amounts(pad.operand(1), 2 * input.rank())?;
    for axis in input.dynamic_axes() {
        ensure!(old_starts[axis] == 0 && sizes[axis] == REST, "it cuts axis {axis}, whose size is dynamic");
    }

    let (mut starts, mut padding, mut shape) = (old_starts.clone(), old_padding.clone(), input.shape.clone());
    for axis in (0..input.rank()).filter(|&axis| input.shape[axis] != DYNAMIC) {
        let (start, length, before, after) = (starts[axis], shape[axis], padding[2 * axis], padding[2 * axis + 1]);
        let end = start + sizes[axis];
        ensure!(start >= 0 && end <= before + length + after, "it reaches past axis {axis} of its input");
        let keeps_the_end = sizes[axis] == REST && after > 0 && !rw.reproduce(&SLICE_TO_THE_END);
        let kept = [(before - start).max(0), if keeps_the_end { after } else { (end - before - length).max(0) }];
        padding[2 * axis..][..2].copy_from_slice(&kept);
        starts[axis] = (start - before).max(0);
        shape[axis] = kept[0] + length + kept[1];
    }
    ensure!(padding != old_padding || starts != old_starts, "it keeps all the padding");

    let padding = tosa::shape(rw, &padding);
    let padded =
        rw.op(tosa::PAD).operands(&[input.id, padding, filler]).result(&Type::tensor(&shape, &element)).value();
    let starts = tosa::shape(rw, &starts);
    replace_by_slice(rw, op, [padded, starts, size_operand])
}

fn settle_slice_sizes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let slice = rw.view(op);
    let result = slice.result(0).ranked()?;
    let written = amounts(slice.operand(2), result.rank())?;
    let settle = |(&size, &known): (&i64, &i64)| if size == REST && known != DYNAMIC { known } else { size };
    let sizes: Vec<_> = written.iter().zip(&result.shape).map(settle).collect();
    ensure!(sizes != written, "its result's type says no more than its sizes do");
    let operands = [slice.operand(0).id, slice.operand(1).id, tosa::shape(rw, &sizes)];
    replace_by_slice(rw, op, operands)
}
