//! The tensor behind a line of a checked stage, and how one of its elements came about.

use super::compare;
use super::part::PartCheck;
use crate::dialects::{func, linalg};
use crate::eval::{self, Site, Tensor, Worked, changed_buffers, is_malloc, storage_type};
use crate::ir::{OpView, ValueView};
use crate::views::listing::{PartOp, Pick, Viewer};
use crate::views::trace::operand_role;
use serde::{Deserialize, Serialize};

/// The most rows, and columns, of the numbers and of the heat map.
pub const VIEW_SIDE: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub stage: usize,
    /// Of the stage's text, from 0.
    pub line: usize,
    /// Which of the op's tensors.
    pub tensor: usize,
    /// For each axis, the first index to show. One that is missing is 0.
    pub origin: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub op: String,
    /// `result`, or `argument`, `operand` or `buffer` for an op that gives no tensor.
    pub kind: String,
    pub tensors: usize,
    /// The line on which the op starts, and those of the nearest ops that have a tensor to show.
    pub line: usize,
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// How often the run computed the tensor. The plane is that of the first time.
    pub times: usize,
    pub plane: Option<Plane>,
}

/// The last two axes of a tensor, at one index of the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    pub ty: String,
    pub shape: Vec<usize>,
    /// The probe's, brought within the shape.
    pub origin: Vec<usize>,
    pub numbers: Vec<Vec<String>>,
    /// Evenly spaced elements of the whole plane, from -1 to 1 by `largest`. `None` is not finite.
    pub heat: Vec<Vec<Option<f32>>>,
    /// The greatest finite magnitude in the tensor.
    pub largest: f64,
}

pub(super) fn inspect(
    checks: &mut [PartCheck],
    viewer: Viewer,
    probe: &Probe,
    progress: &mut dyn FnMut(u64),
) -> Option<Inspection> {
    let listing = viewer.listing(probe.stage)?;
    let view = |(line, op): (usize, PartOp)| Some((line, op.part, viewer.op(probe.stage, op)?));
    let shown: Vec<_> = listing.ops().filter_map(view).filter(|&(.., op)| !tensors_of(op).1.is_empty()).collect();
    let position = shown.partition_point(|&(line, ..)| line <= probe.line).saturating_sub(1);
    let &(line, part, op) = shown.get(position)?;
    let (kind, sites) = tensors_of(op);
    let site = *sites.get(probe.tensor).or(sites.first())?;
    let tensors = checks.get_mut(part)?.tensors(viewer.stages.parts.get(part)?, probe.stage, site, progress);
    let line_at = |position: usize| shown.get(position).map(|&(line, ..)| line);
    Some(Inspection {
        op: op.name().to_owned(),
        kind: kind.to_owned(),
        tensors: sites.len(),
        line,
        previous: position.checked_sub(1).and_then(line_at),
        next: line_at(position + 1),
        times: tensors.len(),
        plane: tensors.first().map(|tensor| plane(tensor, &probe.origin)),
    })
}

pub(super) fn work_out(
    checks: &mut [PartCheck],
    viewer: Viewer,
    Pick { stage, line }: Pick,
    index: &[usize],
    progress: &mut dyn FnMut(u64),
) -> Option<Worked> {
    let picked = viewer.listing(stage)?.op_at(line)?;
    let op = eval::workable(viewer.op(stage, picked)?)?;
    let tensors = [op.result(0)].into_iter().chain(op.operands()).filter(|value| value.ty().is_tensor());
    let sites: Vec<_> = tensors.map(|value| Site::Value(value.id)).collect();
    let part = viewer.stages.parts.get(picked.part)?;
    let tensors = checks.get_mut(picked.part)?.tensors_together(part, stage, &sites, progress)?;
    let tensor_of = |value: ValueView| tensors.get(sites.iter().position(|it| it.value() == value.id)?).cloned();
    // The operands of a linalg op have no roles but their order.
    let names = match linalg::DIALECT.has(op) {
        true => viewer.names(op, &op.operand_ids()),
        false => (0..op.operands().len()).map(|operand| operand_role(op, operand)).collect(),
    };
    eval::work_out(op, &names, &tensor_of, index)
}

fn tensors_of(op: OpView) -> (&'static str, Vec<Site>) {
    let buffers = changed_buffers(op);
    let (kind, values) = match op.opcode() {
        _ if op.ancestors().any(|outer| outer.id != op.id && linalg::DIALECT.has(outer)) => ("", Vec::new()),
        func::FUNC => ("argument", op.region_arguments()),
        func::RETURN => ("operand", op.operand_ids()),
        _ if is_malloc(op) => return ("buffer", vec![Site::Value(op.result(0).id)]),
        _ if !buffers.is_empty() => ("buffer", buffers.clone()),
        _ => ("result", op.result_ids()),
    };
    let site = |value| match op.module.type_of(value) {
        _ if buffers.contains(&value) => Some(Site::Buffer(op.id, value)),
        ty => (ty.is_tensor() || ty.is_memref()).then_some(Site::Value(value)),
    };
    (kind, values.into_iter().filter_map(site).collect())
}

fn plane(tensor: &Tensor, origin: &[usize]) -> Plane {
    let shape = tensor.shape.clone();
    let within = |(axis, &size): (usize, &usize)| origin.get(axis).map_or(0, |&at| at.min(size.saturating_sub(1)));
    let origin: Vec<_> = shape.iter().enumerate().map(within).collect();
    let from_end = |list: &[usize], back: usize, absent| list.iter().nth_back(back).copied().unwrap_or(absent);
    let (rows, columns) = (if tensor.is_empty() { 0 } else { from_end(&shape, 1, 1) }, from_end(&shape, 0, 1));
    let leading = shape.iter().zip(&origin).take(shape.len().saturating_sub(2));
    let first = leading.fold(0, |index, (size, at)| index * size + at) * rows * columns;
    let index = |row: usize, column: usize| first + row * columns + column;

    let is_unsigned = storage_type(&tensor.element).is_unsigned_int();
    let number = |index: usize| match tensor.is_float() {
        true => tensor.float_at(index),
        false if is_unsigned => tensor.int_at(index) as u64 as f64,
        false => tensor.int_at(index) as f64,
    };
    let largest = (0..tensor.len()).map(|index| number(index).abs()).filter(|it| it.is_finite()).fold(0.0, f64::max);
    let heat = |index| Some(number(index)).filter(|it| it.is_finite()).map(|it| it / largest.max(f64::MIN_POSITIVE));
    let window = |size, back| (from_end(&origin, back, 0)..size).take(VIEW_SIDE);
    let spread = |size: usize| (0..size).step_by(size.div_ceil(VIEW_SIDE).max(1));
    Plane {
        ty: tensor.ty().to_string(),
        numbers: window(rows, 1)
            .map(|row| window(columns, 0).map(|column| compare::element_text(tensor, index(row, column))).collect())
            .collect(),
        heat: spread(rows)
            .map(|row| spread(columns).map(|column| heat(index(row, column)).map(|it| it as f32)).collect())
            .collect(),
        largest,
        origin,
        shape,
    }
}
