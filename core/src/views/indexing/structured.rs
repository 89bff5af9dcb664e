//! A point of a linalg op's iteration space, with all that goes into the same output element.

use super::plane::Plane;
use super::point::{ASSUMED_SIZE, Access, Cell, Indexing, Loop};
use crate::dialects::linalg::Structured;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, ValueView};
use crate::views::listing::Viewer;

/// The points of the reduction loops that are followed to find what else goes into an output element.
const FOLLOWED_POINTS: usize = 20_000;
/// The turns that each of those loops is followed for, before and after the one that it is in.
const REACH: i64 = 64;

pub(super) fn indexing(viewer: Viewer, structured: Structured, point: &[i64]) -> Indexing {
    let (op, maps, reductions) = (structured.op, structured.maps(), structured.reductions());
    let loops = loops(structured, &maps, point);
    let (names, arguments) = (viewer.names(op, &op.operand_ids()), op.region_arguments());
    let access = |(index, ((operand, map), name)): (usize, ((ValueView, &AffineMap), String))| {
        let element = element_at(map, &loops.iter().map(|it| it.at).collect::<Vec<_>>());
        let plane = Plane::around(&element, &shape(operand, map, &loops));
        let mut cells = plane.filled_with(Cell::Other);
        let reduced = reduced_elements(map, &plane, &loops, &reductions);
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
            is_assumed: false,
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

/// The elements nearby that are used while only the reduction loops turn. Those that move none within the plane stand still.
fn reduced_elements(map: &AffineMap, plane: &Plane, loops: &[Loop], reductions: &[bool]) -> Vec<Vec<i64>> {
    let turns = |(position, (it, &reduces)): (usize, (&Loop, &bool))| {
        let moves = reduces && plane.axes().any(|axis| map.results[axis].mentions(&AffineExpr::Dim(position)) > 0);
        let reach = if moves { REACH } else { 0 };
        (it.at - reach).max(0)..it.at.saturating_add(reach + 1).min(it.range)
    };
    let turns: Vec<_> = loops.iter().zip(reductions).enumerate().map(turns).collect();
    let next = |point: &Vec<i64>| {
        let mut point = point.clone();
        for (at, turns) in point.iter_mut().zip(&turns).rev() {
            *at += 1;
            if turns.contains(at) {
                return Some(point);
            }
            *at = turns.start;
        }
        None
    };
    let start = turns.iter().map(|turns| turns.start).collect();
    std::iter::successors(Some(start), next).take(FOLLOWED_POINTS).map(|point| element_at(map, &point)).collect()
}
