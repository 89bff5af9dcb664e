//! A point of a linalg op's iteration space, with all that goes into the same output element.

use super::plane::Plane;
use super::point::{ASSUMED_SIZE, Access, Cell, Indexing, Loop};
use crate::dialects::linalg::Structured;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, ValueView};
use crate::views::listing::Viewer;

/// The points of the reduction loops that are followed to find what else goes into an output element.
const FOLLOWED_POINTS: usize = 20_000;

pub(super) fn indexing(viewer: Viewer, structured: Structured, point: &[i64]) -> Indexing {
    let (op, maps, reductions) = (structured.op, structured.maps(), structured.reductions());
    let loops = loops(structured, &maps, point);
    let (names, arguments) = (viewer.names(op, &op.operand_ids()), op.region_arguments());
    let access = |(index, ((operand, map), name)): (usize, ((ValueView, &AffineMap), String))| {
        let element = element_at(map, &loops.iter().map(|it| it.at).collect::<Vec<_>>());
        let plane = Plane::around(&element, &shape(operand, map, &loops));
        let mut cells = plane.filled_with(Cell::Other);
        let reduced = reduced_elements(map, &loops, &reductions);
        for (other, cell) in reduced.iter().map(|it| (it, Cell::Reduced)).chain([(&element, Cell::Current)]) {
            plane.cell_of(other).into_iter().for_each(|(row, column)| cells[row][column] = cell);
        }
        Access {
            name,
            ty: operand.ty().to_string(),
            is_read: arguments.get(index).is_some_and(|&argument| op.module.value(argument).is_used()),
            is_written: index >= structured.inputs().len(),
            expressions: map.results.iter().map(ToString::to_string).collect(),
            element,
            slice: plane.slice(),
            cells,
            visits: Vec::new(),
        }
    };
    let operands = op.operands().zip(&maps).zip(names).enumerate().map(access).collect();
    Indexing { loops, is_rectangular: true, operands }
}

fn loops(structured: Structured, maps: &[AffineMap], point: &[i64]) -> Vec<Loop> {
    let axes = || {
        structured.op.operands().zip(maps).flat_map(|(it, map)| map.results.iter().zip(it.ty().shape().unwrap_or(&[])))
    };
    let of = |(position, is_reduction): (usize, bool)| {
        let known = axes().find(|&(index, &size)| index.as_dim() == Some(position) && size != DYNAMIC);
        let range = known.map_or(ASSUMED_SIZE, |(_, &size)| size);
        let at = point.get(position).map_or(0, |&at| at.min(range - 1).max(0));
        let kind = if is_reduction { "reduction" } else { "parallel" }.to_owned();
        Loop { name: format!("d{position}"), at, range, counter: at, is_assumed: known.is_none(), kind }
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
fn reduced_elements(map: &AffineMap, loops: &[Loop], reductions: &[bool]) -> Vec<Vec<i64>> {
    let start: Vec<_> = loops.iter().zip(reductions).map(|(it, &turns)| if turns { 0 } else { it.at }).collect();
    let next = |point: &Vec<i64>| {
        let mut point = point.clone();
        for ((at, turning), _) in point.iter_mut().zip(loops).zip(reductions).rev().filter(|(_, turns)| **turns) {
            *at = if *at + 1 < turning.range { *at + 1 } else { 0 };
            if *at > 0 {
                return Some(point);
            }
        }
        None
    };
    std::iter::successors(Some(start), next).take(FOLLOWED_POINTS).map(|point| element_at(map, &point)).collect()
}
