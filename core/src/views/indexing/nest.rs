//! A point of a nest of affine loops, and the order in which the nest comes to the elements around it.
//!
//! That order is what tiling changes. It is found by turning only the loops that move an access within the plane that
//! is drawn, and those only near where they stand, so a network's nest costs no more than a small one.

use super::plane::{DRAWN, Plane};
use super::point::{ASSUMED_SIZE, Access, Cell, Indexing, Loop};
use crate::dialects::affine::{self, Applied};
use crate::ir::{AffineExpr, DYNAMIC, OpView, Value};
use crate::views::listing::Viewer;

/// An unrolled body can have any number.
const MOST_ACCESSES: usize = 12;
/// The turns that are followed to find the order of one access's visits.
const FOLLOWED_TURNS: usize = 200_000;

/// One counter of an `affine.for` or an `affine.parallel`.
struct Counter {
    value: Value,
    lower: Applied,
    upper: Applied,
    step: i64,
    is_parallel: bool,
}

pub(super) struct Nest<'m> {
    /// The loop ops, outermost first.
    ops: Vec<OpView<'m>>,
    counters: Vec<Counter>,
}

/// Empty for an op that is no loop, or that never gets ahead.
fn counters_of(op: OpView) -> Vec<Counter> {
    let counter = |value, lower: Applied, upper: Applied, step, is_parallel| Counter {
        value,
        lower: lower.composed(op.module),
        upper: upper.composed(op.module),
        step,
        is_parallel,
    };
    let mut counters =
        Vec::from_iter(affine::Loop::of(op).map(|it| counter(it.counter, it.lower, it.upper, it.step, false)));
    if let Some(it) = affine::Parallel::of(op) {
        let parts = it.counters.iter().zip(it.lower.each()).zip(it.upper.each()).zip(&it.steps);
        counters.extend(parts.map(|(((&value, lower), upper), &step)| counter(value, lower, upper, step, true)));
    }
    counters.retain(|counter| counter.step > 0);
    counters
}

fn is_loop(op: &OpView) -> bool {
    op.is(affine::FOR) || op.is(affine::PARALLEL)
}

impl<'m> Nest<'m> {
    /// The loops around an op. From a loop, the nest also goes on inwards, by the first loop of each body.
    pub fn around(op: OpView<'m>) -> Option<Self> {
        let mut ops: Vec<_> = op.ancestors().filter(is_loop).collect();
        ops.reverse();
        ops.extend(std::iter::successors(Some(op).filter(is_loop), |outer| outer.children().find(is_loop)));
        let counters: Vec<_> = ops.iter().copied().flat_map(counters_of).collect();
        (!counters.is_empty()).then_some(Self { ops, counters })
    }

    pub fn indexing(&self, viewer: Viewer, point: &[i64]) -> Indexing {
        let accesses = self.accesses();
        let counters = self.counters.iter().map(|counter| counter.value);
        let named: Vec<_> = counters.chain(accesses.iter().map(|used| used.buffer)).collect();
        let mut names = viewer.names(self.ops[0], &named);
        let buffer_names = names.split_off(self.counters.len());

        let (mut loops, mut here) = (Vec::new(), Vec::new());
        for ((position, counter), name) in self.counters.iter().enumerate().zip(&names) {
            let (first, range) = self.turns(counter, &here);
            let at = point.get(position).map_or(0, |&at| at.min(range - 1).max(0));
            let value = first.saturating_add(at.saturating_mul(counter.step));
            here.push(value);
            let is_assumed = counter.inputs().any(|input| self.position_of(input).is_none());
            loops.push(Loop { name: name.clone(), at, range, counter: value, is_assumed, kind: counter.kind() });
        }
        let operands = accesses.iter().zip(buffer_names).map(|(used, name)| self.draw(used, name, &names, &here));
        Indexing { loops, is_rectangular: self.is_rectangular(), operands: operands.collect() }
    }

    fn position_of(&self, value: Value) -> Option<usize> {
        self.counters.iter().position(|counter| counter.value == value)
    }

    /// A whole tile's bounds move with the loop around it, and stay the same distance apart.
    fn is_rectangular(&self) -> bool {
        self.counters.iter().all(|counter| {
            let mut both = Applied::default();
            let moves = counter.inputs().any(|input| self.position_of(input).is_some());
            match (&both.share(&counter.lower)[..], &both.share(&counter.upper)[..]) {
                ([lower], [upper]) if moves => {
                    matches!(upper.plus(&lower.times(-1)).simplified(), AffineExpr::Const(_))
                }
                _ => !moves,
            }
        })
    }

    /// `here` has the values of the outer counters. Any other operand is known only at run time.
    fn evaluate(&self, applied: &Applied, here: &[i64]) -> Vec<i64> {
        let leaves = |values: &[Value]| -> Vec<_> {
            let value = |&value: &Value| self.position_of(value).and_then(|position| here.get(position).copied());
            values.iter().map(|it| AffineExpr::Const(value(it).unwrap_or(ASSUMED_SIZE))).collect()
        };
        let (dims, symbols) = (leaves(&applied.dims), leaves(&applied.symbols));
        let number =
            |expr: &AffineExpr| if let AffineExpr::Const(at) = expr.substitute(&dims, &symbols) { at } else { 0 };
        applied.results.iter().map(number).collect()
    }

    /// The counter's first value, and how many it takes.
    fn turns(&self, counter: &Counter, here: &[i64]) -> (i64, i64) {
        let first = self.evaluate(&counter.lower, here).into_iter().max().unwrap_or(0);
        let end = self.evaluate(&counter.upper, here).into_iter().min().unwrap_or(first);
        (first, (end.saturating_sub(first).max(0) as u64).div_ceil(counter.step as u64) as i64)
    }

    /// The loads and stores in the loops' own bodies. A load and a store of one element are one.
    fn accesses(&self) -> Vec<Used> {
        let mut found = Vec::<Used>::new();
        for op in self.ops.iter().flat_map(|outer| outer.children()) {
            let Some(access) = affine::Access::of(op) else { continue };
            let (is_written, indices) = (access.is_store(), access.indices.composed(op.module));
            if let Some(same) = found.iter_mut().find(|it| it.buffer == access.buffer && it.indices == indices) {
                *(if is_written { &mut same.is_written } else { &mut same.is_read }) = true;
            } else if found.len() < MOST_ACCESSES {
                found.push(Used { buffer: access.buffer, indices, is_read: !is_written, is_written });
            }
        }
        found
    }

    fn draw(&self, used: &Used, name: String, counter_names: &[String], here: &[i64]) -> Access {
        let (ty, element) = (self.ops[0].module.value(used.buffer).ty(), self.evaluate(&used.indices, here));
        let size =
            |(&size, &at): (&i64, &i64)| if size == DYNAMIC { ASSUMED_SIZE.max(at.saturating_add(1)) } else { size };
        let plane = Plane::around(&element, &Vec::from_iter(ty.shape().unwrap_or(&[]).iter().zip(&element).map(size)));
        let visits = Visits::of(self, &used.indices, &plane, here);

        let current = plane.cell_of(&element);
        let now = current.map_or(0, |(row, column)| visits[row][column]);
        let cell = |&visit: &u32| if (1..now).contains(&visit) { Cell::Earlier } else { Cell::Other };
        let mut cells: Vec<Vec<_>> = visits.iter().map(|row| row.iter().map(cell).collect()).collect();
        current.into_iter().for_each(|(row, column)| cells[row][column] = Cell::Current);

        let expressions =
            used.indices.results.iter().map(|it| self.spelled(it, &used.indices, counter_names)).collect();
        let Used { is_read, is_written, .. } = *used;
        Access {
            name,
            ty: ty.to_string(),
            is_read,
            is_written,
            expressions,
            element,
            is_assumed: used.indices.operands().into_iter().any(|input| self.position_of(input).is_none()),
            slice: plane.slice(),
            cells,
            visits,
        }
    }

    /// An index with the counters' names in place of its dimensions.
    fn spelled(&self, index: &AffineExpr, indices: &Applied, counter_names: &[String]) -> String {
        let text = index.to_string();
        let named = |piece: &str| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let dim = indices.dims.get(word.strip_prefix('d')?.parse::<usize>().ok()?)?;
            Some(format!("{}{}", counter_names.get(self.position_of(*dim)?)?, &piece[word.len()..]))
        };
        let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric());
        pieces.map(|piece| named(piece).unwrap_or_else(|| piece.to_owned())).collect()
    }
}

impl Counter {
    fn inputs(&self) -> impl Iterator<Item = Value> {
        self.lower.operands().into_iter().chain(self.upper.operands())
    }

    fn kind(&self) -> String {
        let order = if self.is_parallel { "parallel" } else { "in order" };
        if self.step == 1 { order.to_owned() } else { format!("{order}, step {}", self.step) }
    }
}

struct Used {
    buffer: Value,
    indices: Applied,
    is_read: bool,
    is_written: bool,
}

/// The walk that numbers a plane's cells.
struct Visits<'a> {
    nest: &'a Nest<'a>,
    indices: &'a Applied,
    plane: &'a Plane,
    here: &'a [i64],
    /// For each counter, whether it moves the access within the plane, be it only through another's bounds.
    turns: Vec<bool>,
    order: Vec<Vec<u32>>,
    visited: u32,
    budget: usize,
}

impl<'a> Visits<'a> {
    fn of(nest: &'a Nest<'a>, indices: &'a Applied, plane: &'a Plane, here: &'a [i64]) -> Vec<Vec<u32>> {
        let drawn = indices.with_results(plane.axes().map(|axis| indices.results[axis].clone()));
        let mut moving = drawn.tidied(nest.ops[0].module).operands();
        let mut turns = vec![false; here.len()];
        for (position, counter) in nest.counters.iter().enumerate().rev() {
            if moving.contains(&counter.value) {
                turns[position] = true;
                moving.extend(counter.inputs());
            }
        }
        let order = plane.filled_with(0);
        let mut walk = Self { nest, indices, plane, here, turns, order, visited: 0, budget: FOLLOWED_TURNS };
        walk.visit(&mut Vec::new());
        walk.order
    }

    /// `outer` has the values of the counters so far.
    fn visit(&mut self, outer: &mut Vec<i64>) {
        let Some(counter) = self.nest.counters.get(outer.len()) else { return self.mark(outer) };
        let (first, range) = self.nest.turns(counter, outer);
        let now = self.here[outer.len()].saturating_sub(first).div_euclid(counter.step);
        let reach = if self.turns[outer.len()] { DRAWN[1] } else { 0 };
        for turn in now.saturating_sub(reach).max(0)..now.saturating_add(reach + 1).min(range) {
            let Some(budget) = self.budget.checked_sub(1) else { return };
            self.budget = budget;
            outer.push(first.saturating_add(turn.saturating_mul(counter.step)));
            self.visit(outer);
            outer.pop();
        }
    }

    fn mark(&mut self, point: &[i64]) {
        if let Some((row, column)) = self.plane.cell_of(&self.nest.evaluate(self.indices, point))
            && self.order[row][column] == 0
        {
            self.visited += 1;
            self.order[row][column] = self.visited;
        }
    }
}
