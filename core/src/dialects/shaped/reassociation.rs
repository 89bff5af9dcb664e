//! `expand_shape` and `collapse_shape`. A reassociation lists, for each collapsed axis, its group of expanded axes.

use super::{combined, dynamic_count, ensure_extents, ensure_same_element, shape_of, spelled, unchanged};
use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::row::{Folded, Row, op, required};
use crate::dialects::rules::I64_ARRAY;
use crate::ir::{Attr, AttrRule, AttrSpec, OpView, Opcode, Traits, Type, ValueView, View, element_count};
use crate::known_faults::Faults;
use std::ops::Range;

const GROUPS: AttrRule = AttrRule::Where("a list of lists of axes, such as [[0, 1], [2]]", |attr| {
    let is_group = |group: &Attr| {
        group.as_array().is_some_and(|axes| axes.iter().all(|axis| matches!(axis, Attr::Int(_, Type::I64))))
    };
    attr.as_array().is_some_and(|groups| groups.iter().all(is_group))
});
const COLLAPSE_ATTRS: &[AttrSpec] = &[required("reassociation", GROUPS)];
const EXPAND_ATTRS: &[AttrSpec] = &[required("reassociation", GROUPS), required("static_output_shape", I64_ARRAY)];

pub const fn collapse(opcode: Opcode) -> Row {
    op(opcode)
        .attributes(COLLAPSE_ATTRS)
        .view(View::Collapse)
        .is(Traits::PURE)
        .template(" $src $reassociation$attrs : $type(src) into $type(result)")
        .fold(fold)
}

pub const fn expand(opcode: Opcode) -> Row {
    op(opcode)
        .attributes(EXPAND_ATTRS)
        .view(View::Expand)
        .is(Traits::PURE)
        .template(
            " $src $reassociation output_shape [$mixed(output_shape, static_output_shape)]$attrs \
         : $type(src) into $type(result)",
        )
        .fold(fold)
}

/// The attribute for these groups of axes.
pub fn attribute(groups: &[Vec<usize>]) -> Attr {
    let group = |axes: &Vec<usize>| Attr::array(axes.iter().map(|&axis| Attr::int(axis as i64, &Type::I64)));
    Attr::array(groups.iter().map(group))
}

fn written_groups<'m>(op: OpView<'m>) -> impl Iterator<Item = &'m [Attr]> {
    op.read("reassociation", Attr::as_array).unwrap_or(&[]).iter().filter_map(Attr::as_array)
}

/// The expanded axes of each collapsed axis. They lie within the expanded type once the op is verified.
pub fn groups(op: OpView) -> Vec<Range<usize>> {
    let mut end = 0;
    let next = |group: &[Attr]| {
        end += group.len();
        end - group.len()..end
    };
    written_groups(op).map(next).collect()
}

pub fn verify_collapse(op: OpView) -> Result {
    verify_groups(op, op.operand(0), op.result(0))
}

pub fn verify_expand(op: OpView) -> Result {
    let result = op.result(0);
    ensure_extents(op, "output_shape", "static_output_shape", shape_of(result).len())?;
    verify_groups(op, result, op.operand(0))
}

fn verify_groups(op: OpView, expanded: ValueView, collapsed: ValueView) -> Result {
    let (parts, wholes, groups) = (shape_of(expanded), shape_of(collapsed), groups(op));
    ensure!(
        groups.len() == wholes.len(),
        "it needs a group for each axis of {}, but has {}",
        collapsed.ty(),
        counted(groups.len(), "group")
    );
    if !groups.is_empty() {
        ensure!(groups.iter().all(|group| !group.is_empty()), "one of its groups is empty");
        let in_order = written_groups(op).flatten().map(Attr::as_i64).eq((0..parts.len() as i64).map(Some));
        ensure!(in_order, "its groups must list each axis of {} once, in order", expanded.ty());
    }
    for (axis, (group, &size)) in groups.into_iter().zip(wholes).enumerate() {
        let product = parts[group].iter().fold(1, |product, &size| combined(product, size, i64::checked_mul));
        ensure!(
            size == product,
            "axis {axis} of {} has size {}, but its group of axes in {} makes {}",
            collapsed.ty(),
            spelled(size),
            expanded.ty(),
            spelled(product)
        );
    }
    ensure_same_element(op.operand(0), op.result(0))
}

fn fold(op: OpView, _: &mut Faults) -> Option<Folded> {
    unchanged(op, op.operand(0)).or_else(|| reshaped_constant(op)).or_else(|| undone(op))
}

fn reshaped_constant(op: OpView) -> Option<Folded> {
    let (dense, ty) = (op.operand(0).constant()?.as_dense()?, op.result(0).ty());
    let fits = dense.ty().element() == ty.element() && element_count(ty.shape()?)? as u64 == dense.count();
    fits.then(|| Folded::Constant(dense.retyped(ty.clone()).into()))
}

/// An op that leads back to the type before its inverse is undone by it, if the dynamic sizes cannot have changed.
fn undone(op: OpView) -> Option<Folded> {
    let inverse = op.operand(0).defining_op().filter(|earlier| earlier.attr("reassociation").is_some())?;
    let is_inverse = inverse.kind().dialect() == op.kind().dialect() && inverse.opcode() != op.opcode();
    let original = unchanged(op, inverse.operand(0)).filter(|_| is_inverse)?;
    let shape = shape_of(op.result(0));
    let is_determined = |axes: Range<usize>| shape.get(axes).is_some_and(|sizes| dynamic_count(sizes) < 2);
    let same_groups = groups(op) == groups(inverse);
    let collapses = shape.len() < shape_of(op.operand(0)).len();
    (dynamic_count(shape) < 2 || (same_groups && (collapses || groups(op).into_iter().all(is_determined))))
        .then_some(original)
}
