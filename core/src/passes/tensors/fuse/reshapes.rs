//! An `expand_shape` moves up, and a `collapse_shape` down, past each other and past a `pad`.

use super::ensure_one_use;
use crate::diagnostic::{Result, ensure};
use crate::dialects::shaped::reassociation::groups;
use crate::dialects::shaped::{dynamic_count, shape_of};
use crate::ir::{Op, OpView, Type, Value};
use crate::passes::build::{Extent, tensor};
use crate::passes::general::canonicalize::tensor::pad::{padding, padding_value};
use crate::passes::general::canonicalize::tensor::reshapes::{COLLAPSE, EXPAND, output_shape, reshape};
use crate::passes::general::canonicalize::tensor::{producer, replace_through_casts, valid};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use std::ops::Range;

pub const RULES: &[Rule] = &[
    rule!(pad_before_collapse, [tensor::PAD], "Pads first and then collapses, where no padded axis is a merged one.")
        .answers_to("FoldPadWithProducerReshapeOpByExpansion"),
    rule!(expand_before_pad, [EXPAND], "Expands first and then pads, where no padded axis is split."),
    rule!(expand_before_collapse, [EXPAND], "Expands first and then collapses, where the two change different axes.")
        .answers_to("BubbleUpExpandThroughParallelCollapse"),
];

/// What a `tensor.pad` does, for a tensor whose axes are split into groups.
struct SplitPad {
    op: Op,
    low: Vec<Extent>,
    high: Vec<Extent>,
    scalar: Value,
    /// Each padded axis, and its position among the split ones.
    padded: Vec<(usize, usize)>,
}

impl SplitPad {
    fn of(pad: OpView, groups: &[Range<usize>]) -> Result<Self> {
        let ([low, high], scalar) = (padding(pad), padding_value(pad)?);
        ensure!(scalar.block() != pad.entry(0), "the padding is defined within the pad");
        let mut split = Self { op: pad.id, low: Vec::new(), high: Vec::new(), scalar: scalar.id, padded: Vec::new() };
        for (axis, (group, (low, high))) in groups.iter().zip(low.into_iter().zip(high)).enumerate() {
            if [low, high] != [Extent::Static(0); 2] {
                ensure!(group.len() == 1, "axis {axis} is both padded and reshaped");
                split.padded.push((axis, group.start));
            }
            split.low.extend(group.clone().map(|_| low));
            split.high.extend(group.clone().map(|_| high));
        }
        Ok(split)
    }

    fn build(&self, rw: &mut Rewriter, before: Op, source: Value, ty: &Type) -> Result<Value> {
        let (point, nofold) = (rw.point_before(before), rw.view(self.op).attr("nofold").cloned());
        rw.concerning(self.op, |rw| {
            let padded = rw.at(point, |rw| tensor::pad(rw, source, [&self.low, &self.high], self.scalar, ty))?;
            if let Some((pad, nofold)) = rw.value(padded).defining_op().map(|pad| pad.id).zip(nofold) {
                rw.set_attr(pad, "nofold", nofold);
            }
            valid(rw, padded)
        })
    }
}

fn pad_before_collapse(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let collapse = producer(view.operand(0), COLLAPSE)?;
    ensure_one_use(collapse)?;
    let (groups, source, result) = (groups(collapse), collapse.operand(0).ranked()?, view.result(0).ranked()?);
    let (pad, mut shape) = (SplitPad::of(view, &groups)?, source.shape);
    pad.padded.iter().for_each(|&(axis, split)| shape[split] = result.shape[axis]);
    let padded = pad.build(rw, op, source.id, &result.ty.with_shape(&shape))?;
    let collapsed = reshape(rw, padded, &groups, &[], &result.ty);
    replace_through_casts(rw, op, &[collapsed])
}

fn expand_before_pad(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let pad = producer(view.operand(0), tensor::PAD)?;
    ensure_one_use(pad)?;
    let (groups, mut sizes, source, ty) =
        (groups(view), output_shape(view), pad.operand(0).id, view.result(0).ty().clone());
    let pad = SplitPad::of(pad, &groups)?;
    // The expansion goes right after the source, unless that is too early for the sizes into which it splits an axis.
    let is_early = |size: &Extent| match *size {
        Extent::Static(_) => true,
        Extent::Dynamic(size) => {
            rw.value(size).defining_op().is_none() && rw.value(size).block() == rw.value(source).block()
        }
    };
    let mut split_sizes = groups.iter().filter(|group| group.len() > 1).flat_map(|group| &sizes[group.clone()]);
    let point = if split_sizes.all(is_early) { rw.point_after(source) } else { rw.point_before(op) };
    let expanded = rw.at(point, |rw| {
        let kept = groups.iter().zip(tensor::sizes(rw, source)).filter(|(group, _)| group.len() == 1);
        kept.for_each(|(group, size)| sizes[group.start] = size);
        reshape(rw, source, &groups, &sizes, &ty.with_shape(&Extent::split(&sizes).0))
    });
    let padded = pad.build(rw, op, valid(rw, expanded)?, &ty)?;
    rw.replace(op, &[padded])
}

fn expand_before_collapse(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let collapse = producer(view.operand(0), COLLAPSE)?;
    let (source, result, new_sizes) = (collapse.operand(0).ranked()?, view.result(0), output_shape(view));
    let pairs: Vec<_> = groups(collapse).into_iter().zip(groups(view)).collect();
    ensure!(!pairs.is_empty(), "its source has no axes");
    for (merged, split) in &pairs {
        let (before, after) = (&source.shape[merged.clone()], &shape_of(result)[split.clone()]);
        let is_apart = match before.len() == after.len() {
            true => before == after && dynamic_count(before) < 2,
            false => before.len() == 1 || after.len() == 1,
        };
        ensure!(is_apart, "it splits an axis that the op before it merges");
    }

    let (ty, old_sizes) = (result.ty().clone(), tensor::sizes(rw, source.id));
    let (mut sizes, mut expanding, mut collapsing) = (Vec::new(), Vec::new(), Vec::new());
    for (merged, split) in pairs {
        let (start, splits, merges) = (sizes.len(), split.len() > merged.len(), merged.len() > split.len());
        sizes.extend_from_slice(if splits { &new_sizes[split] } else { &old_sizes[merged] });
        for (groups, joins) in [(&mut expanding, splits), (&mut collapsing, merges)] {
            match joins {
                true => groups.push(start..sizes.len()),
                false => groups.extend((start..sizes.len()).map(|axis| axis..axis + 1)),
            }
        }
    }
    let mut value = source.id;
    if expanding.len() < sizes.len() {
        value = reshape(rw, value, &expanding, &sizes, &ty.with_shape(&Extent::split(&sizes).0));
    }
    if collapsing.len() < sizes.len() {
        value = reshape(rw, valid(rw, value)?, &collapsing, &[], &ty);
    }
    replace_through_casts(rw, op, &[value])
}
