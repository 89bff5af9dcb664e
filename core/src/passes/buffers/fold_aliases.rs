//! `fold-memref-alias-ops`: loads and stores go past views to the buffer under them, with their indices worked out.

use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::memref::{self, subview_axes, subview_axes_by_strides};
use crate::dialects::shaped::reassociation::groups;
use crate::dialects::shaped::shape_of;
use crate::dialects::shaped::window::Window;
use crate::ir::{Attrs, Op, Value, View};
use crate::known_faults::WRONG_AXIS_DROPPED;
use crate::passes::build::{Extent, affine, arith, views};
use crate::passes::general::canonicalize::tensor::reshapes::output_shape;
use crate::passes::general::canonicalize::tensor::{producer, replace_through_casts, valid};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rule, Rules, rewrite_greedily, rule};

pub static PASS: Pass = Pass {
    name: "fold-memref-alias-ops",
    title: "FoldMemRefAliasOpsPass",
    doc: "Makes loads and stores use the buffer under a subview or a reshape, and merges a subview of a subview.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES],
    run: |rw, root, rules: &Rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop),
};

const RULES: &[Rule] = &[
    rule!(
        access_under_view,
        [memref::LOAD, memref::STORE],
        "Uses the buffer under a subview or a reshape, at the indices that the element has there."
    ),
    rule!(merge_subviews, [memref::SUBVIEW], "Makes one subview of two that skip no element.")
        .answers_to("SubViewOfSubViewFolder"),
];

fn access_under_view(rw: &mut Rewriter, op: Op) -> Rewritten {
    let access = rw.view(op);
    let mut operands = access.operand_ids();
    let slot = access.operands().rposition(|it| it.ty().is_memref()).ok_or_else(|| reason!("it has no buffer"))?;
    let view = access.operand(slot).defining_op().ok_or_else(|| reason!("its buffer is an argument"))?;
    let resolve = match view.view_kind() {
        Some(View::Window) => within_window,
        Some(View::Expand) => before_expansion,
        Some(View::Collapse) => before_collapse,
        _ => refuse!("its buffer is no subview, and has no axes split or merged"),
    };
    // As in MLIR, this is the one attribute that carries over.
    let mut attrs = Attrs::default();
    access.attr("nontemporal").into_iter().for_each(|hint| attrs.set("nontemporal", hint.clone()));
    let (opcode, types) = (access.opcode(), access.result_types().cloned().collect::<Vec<_>>());
    operands[slot] = view.operand(0).id;
    let indices = resolve(rw, view.id, &operands[slot + 1..])?;
    let values = rw.op(opcode).operands(&operands[..=slot]).operands(&indices).attrs(&attrs).results(&types).values();
    rw.replace(op, &values)
}

/// The axes of its source that a subview keeps.
fn kept_axes(rw: &mut Rewriter, subview: Op) -> Result<Vec<usize>> {
    let right = subview_axes(rw.view(subview))?;
    let mistaken = subview_axes_by_strides(rw.view(subview)).filter(|axes| *axes != right);
    Ok(mistaken.filter(|_| rw.reproduce(&WRONG_AXIS_DROPPED)).unwrap_or(right))
}

/// For each axis of a subview's source, what `kept` has for it, or else `dropped`.
fn spread(rank: usize, axes: &[usize], kept: &[Extent], dropped: i64) -> Vec<Extent> {
    let mut all = vec![Extent::Static(dropped); rank];
    axes.iter().zip(kept).for_each(|(&axis, &extent)| all[axis] = extent);
    all
}

/// Where the element at these indices of a window lies in the whole.
fn in_whole(rw: &mut Rewriter, window: &Window, axes: &[usize], indices: &[Extent]) -> Vec<Value> {
    let indices = spread(window.offsets.len(), axes, indices, 0);
    let each_axis = window.offsets.iter().zip(indices).zip(&window.strides);
    each_axis.map(|((&offset, index), &step)| affine::stepped(rw, offset, &[[index, step]]).value(rw)).collect()
}

fn within_window(rw: &mut Rewriter, subview: Op, indices: &[Value]) -> Result<Vec<Value>> {
    let (window, axes) = (Window::of(rw.view(subview)), kept_axes(rw, subview)?);
    Ok(in_whole(rw, &window, &axes, &indices.iter().copied().map(Extent::Dynamic).collect::<Vec<_>>()))
}

fn before_expansion(rw: &mut Rewriter, expand: Op, indices: &[Value]) -> Result<Vec<Value>> {
    let sizes = output_shape(rw.view(expand));
    let joined = groups(rw.view(expand)).into_iter().map(|group| match &indices[group.clone()] {
        [index] => *index,
        several => affine::linearize(rw, several, &sizes[group], true),
    });
    Ok(joined.collect())
}

fn before_collapse(rw: &mut Rewriter, collapse: Op, indices: &[Value]) -> Result<Vec<Value>> {
    let (source, groups) = (rw.view(collapse).operand(0), groups(rw.view(collapse)));
    if groups.is_empty() {
        return Ok((0..shape_of(source).len()).map(|_| arith::index(rw, 0)).collect());
    }
    let (sizes, mut split) = (views::take_apart(rw, source.id)?.1.sizes, Vec::new());
    for (group, &index) in groups.into_iter().zip(indices) {
        if group.len() == 1 {
            split.push(index);
        } else {
            let digits = affine::delinearize(rw, index, &sizes[group.clone()], group.len());
            valid(rw, digits[0])?;
            split.extend(digits);
        }
    }
    Ok(split)
}

fn merge_subviews(rw: &mut Rewriter, op: Op) -> Rewritten {
    let earlier = producer(rw.view(op).operand(0), memref::SUBVIEW)?;
    let (source, outer, inner) = (earlier.operand(0).id, Window::of(earlier), Window::of(rw.view(op)));
    let is_dense = outer.strides.iter().chain(&inner.strides).all(|step| step.known(earlier) == Some(1));
    ensure!(is_dense, "one of the two may skip elements");
    let (between, last) = (kept_axes(rw, earlier.id)?, subview_axes(rw.view(op))?);
    let offsets = in_whole(rw, &outer, &between, &inner.offsets).into_iter().map(|offset| Extent::of(rw, offset));
    let window =
        Window { offsets: offsets.collect(), sizes: spread(outer.sizes.len(), &between, &inner.sizes, 1), ..outer };
    let merged = views::subview(rw, source, &window, &last.iter().map(|&axis| between[axis]).collect::<Vec<_>>())?;
    replace_through_casts(rw, op, &[merged])
}
