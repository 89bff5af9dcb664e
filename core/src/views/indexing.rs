//! One point of a linalg op's iteration space, and the element of each operand that is read or written there.

use super::listing::{Pick, Viewer};
use crate::dialects::linalg::Structured;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, OpView, ValueView};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// What stands in for a size that is known only at run time.
const ASSUMED_SIZE: i64 = 3;
/// The most rows, and columns, of an operand that are drawn.
const DRAWN: [i64; 2] = [8, 12];
/// The points of the reduction loops that are followed to find what else goes into an output element.
const FOLLOWED_POINTS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Indexing {
    pub op: String,
    /// Outermost first.
    pub loops: Vec<Loop>,
    pub operands: Vec<Access>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    pub at: i64,
    pub range: i64,
    pub is_assumed: bool,
    pub is_reduction: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub name: String,
    pub ty: String,
    pub is_read: bool,
    pub is_written: bool,
    /// The map's results, and what they come to at this point.
    pub expressions: Vec<String>,
    pub element: Vec<i64>,
    /// The part of the operand that `cells` shows, such as `0, 0:5, 0:5, 1`.
    pub slice: String,
    pub cells: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Other,
    /// Used at another point that goes into the same output element.
    Reduced,
    Current,
}

/// The op itself, or the linalg op whose body it is in.
pub(super) fn structured_at(op: OpView) -> Option<Structured> {
    std::iter::once(op).chain(op.ancestors()).find_map(Structured::of)
}

/// `point` is brought within the loops' ranges. `None` unless the line belongs to a linalg op.
pub(crate) fn indexing(viewer: Viewer, Pick { stage, line }: Pick, point: &[i64]) -> Option<Indexing> {
    let picked = viewer.listing(stage)?.op_at(line)?;
    let structured = structured_at(viewer.op(stage, picked)?)?;
    let (op, maps) = (structured.op, structured.maps());
    let loops = loops(structured, &maps, point);
    let (names, arguments) = (viewer.names(op, &op.operand_ids()), op.region_arguments());
    let access = |(index, ((operand, map), name)): (usize, ((ValueView, &AffineMap), String))| {
        let is_written = index >= structured.inputs().len();
        let is_read = arguments.get(index).is_some_and(|&argument| op.module.value(argument).is_used());
        let element = element_at(map, &loops.iter().map(|it| it.at).collect::<Vec<_>>());
        let (slice, cells) = draw(&shape(operand, map, &loops), &element, &reduced_elements(map, &loops));
        let expressions = map.results.iter().map(ToString::to_string).collect();
        Access { name, ty: operand.ty().to_string(), is_read, is_written, expressions, element, slice, cells }
    };
    let operands = op.operands().zip(&maps).zip(names).enumerate().map(access).collect();
    Some(Indexing { op: op.name().to_owned(), loops, operands })
}

fn loops(structured: Structured, maps: &[AffineMap], point: &[i64]) -> Vec<Loop> {
    let axes = || {
        structured.op.operands().zip(maps).flat_map(|(it, map)| map.results.iter().zip(it.ty().shape().unwrap_or(&[])))
    };
    let of = |(position, is_reduction): (usize, bool)| {
        let known = axes().find(|&(index, &size)| index.as_dim() == Some(position) && size != DYNAMIC);
        let range = known.map_or(ASSUMED_SIZE, |(_, &size)| size);
        let at = point.get(position).map_or(0, |&at| at.min(range - 1).max(0));
        Loop { at, range, is_assumed: known.is_none(), is_reduction }
    };
    structured.reductions().into_iter().enumerate().map(of).collect()
}

fn element_at(map: &AffineMap, point: &[i64]) -> Vec<i64> {
    let point: Vec<_> = point.iter().copied().map(AffineExpr::Const).collect();
    let at = |index: &AffineExpr| if let AffineExpr::Const(at) = index.substitute(&point, &[]) { at } else { 0 };
    map.results.iter().map(at).collect()
}

/// A dynamic axis is as long as the last point needs.
fn shape(operand: ValueView, map: &AffineMap, loops: &[Loop]) -> Vec<i64> {
    let last = element_at(map, &loops.iter().map(|it| it.range - 1).collect::<Vec<_>>());
    let sizes = operand.ty().shape().unwrap_or(&[]).iter().zip(last);
    sizes.map(|(&size, last)| if size == DYNAMIC { last.saturating_add(1) } else { size }).collect()
}

/// The elements that are used while only the reduction loops turn.
fn reduced_elements(map: &AffineMap, loops: &[Loop]) -> Vec<Vec<i64>> {
    let start: Vec<_> = loops.iter().map(|it| if it.is_reduction { 0 } else { it.at }).collect();
    let next = |point: &Vec<i64>| {
        let mut point = point.clone();
        for (at, turning) in point.iter_mut().zip(loops).rev().filter(|(_, it)| it.is_reduction) {
            *at = if *at + 1 < turning.range { *at + 1 } else { 0 };
            if *at > 0 {
                return Some(point);
            }
        }
        None
    };
    std::iter::successors(Some(start), next).take(FOLLOWED_POINTS).map(|point| element_at(map, &point)).collect()
}

/// Draws the plane of the two longest axes, around the element. Of equal axes the first win, as rows and columns of an
/// image come before its channels.
fn draw(shape: &[i64], element: &[i64], reduced: &[Vec<i64>]) -> (String, Vec<Vec<Cell>>) {
    let mut axes: Vec<_> = (0..shape.len()).collect();
    axes.sort_by_key(|&axis| Reverse(shape[axis]));
    axes.truncate(2);
    axes.sort_unstable();
    let mut ranges: Vec<_> = element.iter().map(|&at| at..at.saturating_add(1)).collect();
    for (&axis, most) in axes.iter().rev().zip(DRAWN.into_iter().rev()) {
        let start = element[axis] - element[axis].rem_euclid(most);
        ranges[axis] = start..shape[axis].min(start.saturating_add(most));
    }
    let is_drawn = |other: &&Vec<i64>| other.iter().zip(&ranges).all(|(at, range)| range.contains(at));
    let (column_axis, row_axis) = (axes.pop(), axes.pop());
    let length = |axis: Option<usize>| axis.map_or(1, |axis| ranges[axis].clone().count());
    let mut cells = vec![vec![Cell::Other; length(column_axis)]; length(row_axis)];
    let current = element.to_vec();
    let marked = reduced.iter().map(|it| (it, Cell::Reduced)).chain([(&current, Cell::Current)]);
    for (other, cell) in marked.filter(|(other, _)| is_drawn(other)) {
        let offset = |axis: Option<usize>| axis.map_or(0, |axis| (other[axis] - ranges[axis].start) as usize);
        cells[offset(row_axis)][offset(column_axis)] = cell;
    }
    let spell = |range: &std::ops::Range<i64>| match range.clone().count() {
        1 => range.start.to_string(),
        _ => format!("{}:{}", range.start, range.end),
    };
    (ranges.iter().map(spell).collect::<Vec<_>>().join(", "), cells)
}
