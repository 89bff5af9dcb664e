//! `collapse_shape` and `expand_shape`, merged with each other and with what makes their source.

use super::grouping::groups_between;
use super::{before_cast, like, nothing_to_learn, producer, replace_by_like, replace_through_casts, settled};
use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::dialects::shaped::reassociation::{attribute, groups};
use crate::dialects::shaped::{combined, dynamic_count, shape_of};
use crate::dialects::{OpSet, memref};
use crate::ir::{Attr, DYNAMIC, Op, OpView, Opcode, Type, Value};
use crate::passes::build::{Extent, arith, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use std::cmp::Ordering;
use std::ops::Range;

pub const COLLAPSE: Opcode = tensor::COLLAPSE_SHAPE;
pub const EXPAND: Opcode = tensor::EXPAND_SHAPE;
const COLLAPSES: [Opcode; 2] = [COLLAPSE, memref::COLLAPSE_SHAPE];
const EXPANDS: [Opcode; 2] = [EXPAND, memref::EXPAND_SHAPE];

pub const RULES: &[Rule] = &[
    rule!(
        merge_reshapes,
        [COLLAPSE, EXPAND, COLLAPSES[1], EXPANDS[1]],
        "Makes one op of two that both collapse, or both expand."
    )
    .answers_to("ComposeReassociativeReshapeOps"),
    rule!(
        collapse_of_expand,
        OpSet::These(&COLLAPSES),
        "Makes one op of the two, where the groups of one lie within the other's."
    )
    .answers_to("ComposeCollapseOfExpandOp"),
    rule!(
        expand_of_collapse,
        OpSet::These(&EXPANDS),
        "Makes one op of the two, where the sizes show how the axes correspond."
    )
    .answers_to("ComposeExpandOfCollapseOp"),
    rule!(expand_of_cast, [EXPAND], "Makes constant sizes static, where the source had them before a cast.")
        .answers_to("ConvertToStaticExpandShape"),
    rule!(reshape_of_scalars, [COLLAPSE, EXPAND], "Makes the splat, or the tensor of scalars, in the new shape."),
    rule!(collapse_of_cast, [COLLAPSE], "Collapses the tensor as it was before a cast forgot its sizes.")
        .answers_to("FoldCollapseOfCastOp"),
];

type Groups = [Range<usize>];

/// Of an op on tensors and its like on buffers, the one for this type.
fn for_type(ty: &Type, [on_tensors, on_buffers]: [Opcode; 2]) -> Opcode {
    if ty.is_memref() { on_buffers } else { on_tensors }
}

/// The reshape that gives the source of `op`, if the two can merge: buffers must have the default layout throughout.
fn earlier_reshape<'m>(op: OpView<'m>, twins: [Opcode; 2]) -> Result<OpView<'m>> {
    let earlier = producer(op.operand(0), for_type(op.result(0).ty(), twins))?;
    let has_layout = |ty: &Type| ty.is_memref() && ty.shaped().is_some_and(|shaped| shaped.layout.is_some());
    ensure!(!has_layout(earlier.operand(0).ty()), "its buffer has a layout of its own");
    Ok(earlier)
}

/// The sizes that an `expand_shape` is given; none for a `collapse_shape`.
pub fn output_shape(op: OpView) -> Vec<Extent> {
    Extent::join(op.ints("static_output_shape").unwrap_or(&[]), op.operands().skip(1))
}

pub fn collapsed(shape: &[i64], groups: &Groups) -> Vec<i64> {
    let product = |sizes: &[i64]| sizes.iter().fold(1, |product, &size| combined(product, size, i64::checked_mul));
    groups.iter().map(|group| product(&shape[group.clone()])).collect()
}

/// Collapses `source` to `ty`, or expands it to `ty` with these sizes, as their ranks require.
pub fn reshape(rw: &mut Rewriter, source: Value, groups: &Groups, sizes: &[Extent], ty: &Type) -> Value {
    let groups: Vec<Vec<_>> = groups.iter().map(|group| group.clone().collect()).collect();
    if rw.value(source).ty().rank() > ty.rank() {
        let op = rw.op(for_type(ty, COLLAPSES)).operands(&[source]).result(ty);
        return op.attr("reassociation", attribute(&groups)).value();
    }
    let (shape, dynamic) = Extent::split(sizes);
    let op = rw.op(for_type(ty, EXPANDS)).operands(&[source]).operands(&dynamic).result(ty);
    op.attr("reassociation", attribute(&groups)).attr("static_output_shape", Attr::i64s(&shape)).value()
}

fn replace_by_reshape(rw: &mut Rewriter, op: Op, source: Value, groups: &Groups, sizes: &[Extent]) -> Rewritten {
    let ty = rw.view(op).result(0).ty().clone();
    let reshaped = reshape(rw, source, groups, sizes, &ty);
    replace_through_casts(rw, op, &[reshaped])
}

fn merge_reshapes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let collapses = COLLAPSES.contains(&view.opcode());
    let earlier = earlier_reshape(view, if collapses { COLLAPSES } else { EXPANDS })?;
    let [coarse, fine] = if collapses { [view, earlier] } else { [earlier, view] }.map(groups);
    let merged = coarse.into_iter().map(|group| Some(fine.get(group.start)?.start..fine.get(group.end - 1)?.end));
    let merged: Vec<_> = merged.collect::<Option<_>>().ok_or_else(misaligned)?;
    let (source, sizes) = (earlier.operand(0).id, output_shape(view));
    replace_by_reshape(rw, op, source, &merged, &sizes)
}

fn misaligned() -> Reason {
    reason!("its groups of axes do not line up with those of the op before it")
}

/// For each coarse group, the positions of the fine groups that it consists of.
fn nested(coarse: &Groups, fine: &Groups) -> Result<Vec<Range<usize>>> {
    let positions = |group: &Range<usize>| {
        let first = fine.iter().position(|part| part.start == group.start)?;
        Some(first..fine.iter().position(|part| part.end == group.end)? + 1)
    };
    coarse.iter().map(positions).collect::<Option<_>>().ok_or_else(misaligned)
}

fn product(rw: &mut Rewriter, sizes: &[Extent]) -> Extent {
    let (numbers, mut values) = Extent::split(&sizes.iter().map(|&size| settled(rw, size, 0)).collect::<Vec<_>>());
    let known = numbers.into_iter().filter(|&size| size != DYNAMIC).fold(1, i64::saturating_mul);
    if known != 1 && !values.is_empty() {
        values.push(arith::index(rw, known));
    }
    let product = values.into_iter().reduce(|product, size| arith::apply(rw, arith::MULI, &[product, size]));
    product.map_or(Extent::Static(known), Extent::Dynamic)
}

fn collapse_of_expand(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let expand = earlier_reshape(view, EXPANDS)?;
    let (source, from, to) = (expand.operand(0).id, expand.operand(0).ty(), view.result(0).ty());
    ensure!(from != to, "it leads back to the same type, but perhaps not to the same sizes");
    let (split, merged, parts) = (groups(expand), groups(view), output_shape(expand));
    match from.rank().cmp(&to.rank()) {
        Ordering::Greater => replace_by_reshape(rw, op, source, &nested(&merged, &split)?, &[]),
        Ordering::Equal => nested(&split, &merged).and_then(|_| replace_through_casts(rw, op, &[source])),
        Ordering::Less => {
            let groups = nested(&split, &merged)?;
            let sizes: Vec<_> = merged.into_iter().map(|group| product(rw, &parts[group])).collect();
            replace_by_reshape(rw, op, source, &groups, &sizes)
        }
    }
}

/// The axes of the longer shape that make each axis of the shorter, where both collapse to one shape by their groups.
fn regrouped(
    (long, long_groups): (&[i64], &Groups),
    (short, short_groups): (&[i64], &Groups),
) -> Option<Vec<Range<usize>>> {
    if long_groups.is_empty() {
        return groups_between(long, short);
    }
    let mut all = Vec::new();
    for (ours, theirs) in long_groups.iter().zip(short_groups) {
        let (parts, wholes) = (&long[ours.clone()], &short[theirs.clone()]);
        if dynamic_count(parts) > 1 && dynamic_count(wholes) > 1 {
            return None;
        }
        let within = match parts == wholes {
            true => (0..parts.len()).map(|axis| axis..axis + 1).collect(),
            false => groups_between(parts, wholes)?,
        };
        all.extend(within.into_iter().map(|group| ours.start + group.start..ours.start + group.end));
    }
    Some(all)
}

fn expand_of_collapse(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let collapse = earlier_reshape(view, COLLAPSES)?;
    let (source, merged, split) = (collapse.operand(0), groups(collapse), groups(view));
    let (before, after) = ((shape_of(source), &merged[..]), (shape_of(view.result(0)), &split[..]));
    let groups = match before.0.len().cmp(&after.0.len()) {
        Ordering::Greater => regrouped(before, after),
        Ordering::Equal => None,
        Ordering::Less => regrouped(after, before),
    };
    let (source, sizes) = (source.id, output_shape(view));
    replace_by_reshape(rw, op, source, &groups.ok_or_else(misaligned)?, &sizes)
}

fn expand_of_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, groups, mut sizes) = (view.operand(0), groups(view), output_shape(view));
    for (group, _) in groups.iter().zip(shape_of(before_cast(source)?)).filter(|&(_, &whole)| whole != DYNAMIC) {
        sizes[group.clone()].iter_mut().for_each(|size| *size = settled(rw, *size, 0));
    }
    if sizes == output_shape(view) {
        return Err(nothing_to_learn());
    }
    let (shape, _) = Extent::split(&sizes);
    let (from, to) = (source.ty().with_shape(&collapsed(&shape, &groups)), view.result(0).ty().with_shape(&shape));
    let source = tensor::conform(rw, source.id, &from)?;
    let expanded = reshape(rw, source, &groups, &sizes, &to);
    replace_through_casts(rw, op, &[expanded])
}

fn reshape_of_scalars(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let source = view.operand(0);
    let maker = source.defined_by(tensor::SPLAT).map_or_else(|| producer(source, tensor::FROM_ELEMENTS), Ok)?;
    let (maker, scalars, result) = (maker.id, maker.operand_ids(), view.result(0).statically_shaped()?);
    let made = like(rw, maker).operands(&scalars).result(&result.ty).value();
    replace_through_casts(rw, op, &[made])
}

fn collapse_of_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let source = before_cast(view.operand(0))?;
    let (source, ty) = (source.id, view.result(0).ty().with_shape(&collapsed(shape_of(source), &groups(view))));
    if ty != *view.result(0).ty() {
        return replace_by_like(rw, op, &[source], &ty);
    }
    rw.set_operand(op, 0, source);
    Ok(())
}
