//! Runs a nest of the form `c[..] += f(a[..]) * g(b[..])` as matrix products, whatever op it came from.
//!
//! A loop that does not move `c` is summed over. Of the others, one that moves `a` and `b` counts batches, one that moves
//! `b` alone counts columns, and the rest count rows. A library multiplies the matrices, in its own order and with fused
//! multiply-adds. So that this changes nothing but rounding, the largest numbers must prove that no sum of floats can
//! overflow, and that every sum of integers is exact in `f64`. NaNs and infinities then spread alike in any order.
//! Where the order of a sum of floats is given, `in_order` takes the library's place.

use super::in_order::add_products;
use super::kernels::{LANES, Role, Strip};
use super::nest::{Access, Instruction, Nest, Register};
use super::strips::registers;
use crate::diagnostic::Result;
use crate::eval::budget::Budget;
use crate::eval::elements::{Elements, Line, Wrap};
use crate::eval::memory::Charge;
use crate::eval::scalar_ops::Kind;
use crate::ir::Type;
use crate::sorting::Sorting;
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, LinalgScalar};

/// Below this many points, packing matrices costs more than it saves.
const FEWEST_POINTS: u64 = 1 << 15;
/// The same, for the rows and the columns of one product.
const NARROWEST: usize = 4;
/// The rows of `a` that are packed at once. The library packs `b` again for each such block.
const BLOCK_ROWS: usize = 256;

/// A type that the library multiplies in: `f32` for itself, and `f64` for integers.
trait Number: LinalgScalar {
    /// The largest sum that is still right.
    const LIMIT: f64;
    fn from_element(bits: u64) -> Self;
    fn to_element(self) -> u64;
    /// The elements, if they are of this type already.
    fn stored(elements: &Elements) -> Option<&[Self]>;
    /// The largest size of a finite number.
    fn largest(numbers: &[Self]) -> f64;
}

impl Number for f32 {
    /// It leaves room for what rounding adds on the way.
    const LIMIT: f64 = Self::MAX as f64 / 1024.0;

    fn from_element(bits: u64) -> Self {
        f64::from_bits(bits) as Self
    }

    fn to_element(self) -> u64 {
        f64::from(self).to_bits()
    }

    fn stored(elements: &Elements) -> Option<&[Self]> {
        elements.as_f32()
    }

    fn largest(numbers: &[Self]) -> f64 {
        // Sizes are ordered as their bits are, and a maximum of integers becomes SIMD.
        let infinity = Self::INFINITY.to_bits() as i32;
        let sizes = numbers.iter().map(|number| number.abs().to_bits() as i32);
        Self::from_bits(sizes.fold(0, |most, size| most.max(if size < infinity { size } else { 0 })) as u32).into()
    }
}

impl Number for f64 {
    const LIMIT: f64 = (1u64 << 52) as f64;

    fn from_element(bits: u64) -> Self {
        bits as i64 as Self
    }

    fn to_element(self) -> u64 {
        self as i64 as u64
    }

    fn stored(_: &Elements) -> Option<&[Self]> {
        None
    }

    fn largest(numbers: &[Self]) -> f64 {
        Self::from_bits(numbers.iter().fold(0, |most, number| most.max(number.abs().to_bits())))
    }
}

/// A value that is computed from one load, and from constants.
struct Factor<'a> {
    access: &'a Access,
    loaded: Register,
    /// The instructions that lead from the load to the value, in order.
    computed: Vec<Register>,
}

impl<'a> Factor<'a> {
    fn of(nest: &'a Nest, value: Register) -> Option<Self> {
        let (mut is_needed, mut computed, mut load) = (vec![false; value + 1], Vec::new(), None);
        is_needed[value] = true;
        for register in (0..=value).rev() {
            match &nest.instructions[register] {
                _ if !is_needed[register] => {}
                Instruction::Constant(_) => {}
                Instruction::Load(access) if load.is_none() => load = Some((access, register)),
                Instruction::Compute(_, operands) => {
                    operands.iter().for_each(|&operand| is_needed[operand] = true);
                    computed.push(register);
                }
                _ => return None,
            }
        }
        computed.reverse();
        load.map(|(access, loaded)| Self { access, loaded, computed })
    }
}

pub struct Contraction<'a> {
    nest: &'a Nest,
    ty: &'a Type,
    left: Factor<'a>,
    right: Factor<'a>,
    target: Factor<'a>,
    /// The loops of each kind.
    batches: Vec<usize>,
    rows: Vec<usize>,
    columns: Vec<usize>,
    summed: Vec<usize>,
    in_order: bool,
}

impl<'a> Contraction<'a> {
    /// With `in_order`, floats are rounded just as the nest's loops round them.
    pub fn of(nest: &'a Nest, in_order: bool) -> Option<Self> {
        let may_fail = |instruction: &Instruction| match instruction {
            Instruction::Compute(kernel, _) => kernel.kind == Kind::Division,
            other => matches!(other, Instruction::Gather(..)),
        };
        let [(stored, sum)] = &nest.stores[..] else { return None };
        if nest.points() < FEWEST_POINTS || nest.instructions.iter().any(may_fail) {
            return None;
        }
        let Instruction::Compute(add, [first, second, _]) = &nest.instructions[*sum] else { return None };
        let Role::Add(ty) = &add.role else { return None };
        let is_target = |factor: &Factor| factor.access.buffer.aliases(&stored.buffer);
        let terms = |old: Register, product: Register| {
            let target = Factor::of(nest, old).filter(|old| is_target(old) && old.computed.is_empty())?;
            let Instruction::Compute(multiply, [a, b, _]) = &nest.instructions[product] else { return None };
            let (left, right) = (Factor::of(nest, *a)?, Factor::of(nest, *b)?);
            let is_product = multiply.role == Role::Multiply(ty.clone()) && !is_target(&left) && !is_target(&right);
            is_product.then_some((target, left, right))
        };
        let (target, left, right) = terms(*first, *second).or_else(|| terms(*second, *first))?;

        let [mut batches, mut rows, mut columns, mut summed] = [const { Vec::new() }; 4];
        for level in (0..nest.ranges.len()).filter(|&level| nest.ranges[level] > 1) {
            match [&target, &left, &right].map(|factor| nest.moves(level, factor.access)) {
                [false, _, _] => summed.push(level),
                [true, true, true] => batches.push(level),
                [true, false, true] => columns.push(level),
                [true, _, false] => rows.push(level),
            }
        }
        let in_order = in_order && ty.is_float();
        if !in_order {
            summed.order_by_key(|&level| std::cmp::Reverse(left.access.position.factor(level).unsigned_abs()));
        }
        let found = Self { nest, ty, left, right, target, batches, rows, columns, summed, in_order };
        (found.count(&found.rows).min(found.count(&found.columns)) >= NARROWEST).then_some(found)
    }

    /// Runs the nest, or says that it has changed nothing.
    pub fn run(&self, budget: &mut Budget) -> Result<bool> {
        if *self.ty == Type::F32 { self.run_in::<f32>(budget) } else { self.run_in::<f64>(budget) }
    }

    fn run_in<N: Number>(&self, budget: &mut Budget) -> Result<bool> {
        let [batches, rows, columns, depth] =
            [&self.batches, &self.rows, &self.columns, &self.summed].map(|it| self.count(it));
        let packed = depth.saturating_mul(columns + rows.min(BLOCK_ROWS)).saturating_add(batches * rows * columns);
        let listed = depth.saturating_add(batches + rows + columns).saturating_mul(3);
        let (Ok(_numbers), Ok(_offsets)) = (Charge::for_list::<N>(packed), Charge::for_list::<isize>(listed)) else {
            return Ok(false);
        };
        let Some(sums) = self.multiply::<N>(budget) else { return Ok(false) };

        let (target, wrap) = (self.target.access, Wrap::to(self.ty));
        let (row_offsets, column_offsets) = (self.offsets(target, &self.rows), self.offsets(target, &self.columns));
        let starts = self.starts(target).into_iter().flat_map(|start| row_offsets.iter().map(move |row| start + row));
        // The last of the loops over columns is written a line at a time.
        let level = self.columns[self.columns.len() - 1];
        let (length, stride) = (self.nest.ranges[level], target.position.factor(level) as isize);
        let (mut memory, mut bits) = (target.buffer.write(budget)?, Vec::new());
        for (start, row) in starts.zip(sums.chunks(columns)) {
            for (line, offsets) in row.chunks(length).zip(column_offsets.chunks(length)) {
                bits.clear();
                bits.extend(line.iter().map(|sum| sum.to_element()));
                if !self.ty.is_float() {
                    bits.iter_mut().for_each(|bits| *bits = wrap.of(*bits));
                }
                memory.store(Line { start: (start + offsets[0]) as usize, stride }, &bits);
            }
        }
        Ok(true)
    }

    /// What the target will hold, by batch, row and column.
    fn multiply<N: Number>(&self, budget: &mut Budget) -> Option<Vec<N>> {
        let [left, right, target] = [&self.left, &self.right, &self.target].map(|factor| factor.access);
        let (left_rows, left_depth) = (self.offsets(left, &self.rows), self.offsets(left, &self.summed));
        let (right_depth, right_columns) = (self.offsets(right, &self.summed), self.offsets(right, &self.columns));
        let (target_rows, target_columns) = (self.offsets(target, &self.rows), self.offsets(target, &self.columns));
        let (depth, columns) = (left_depth.len(), right_columns.len());
        // `b` is read in the order in which it lies.
        let is_by_column = right_depth.get(1).is_some_and(|next| next.abs() < right_columns[1].abs());
        let (outer, inner) = if is_by_column { (&right_columns, &right_depth) } else { (&right_depth, &right_columns) };

        let mut sums = Vec::with_capacity(self.count(&self.batches) * target_rows.len() * columns);
        let (mut a, mut b, mut strips) = (Vec::new(), Vec::new(), registers(self.nest, LANES));
        let starts = self.starts(left).into_iter().zip(self.starts(right)).zip(self.starts(target));
        for ((left_start, right_start), target_start) in starts {
            b.clear();
            self.pack(&self.right, right_start, [outer, inner], &mut strips, &mut b)?;
            let (largest_right, matrix) =
                (N::largest(&b), ArrayView2::from_shape((outer.len(), inner.len()), &b).ok()?);
            let matrix = if is_by_column { matrix.reversed_axes() } else { matrix };
            for (left_rows, target_rows) in left_rows.chunks(BLOCK_ROWS).zip(target_rows.chunks(BLOCK_ROWS)) {
                let (rows, done) = (left_rows.len(), sums.len());
                a.clear();
                self.pack(&self.left, left_start, [left_rows, &left_depth], &mut strips, &mut a)?;
                self.pack(&self.target, target_start, [target_rows, &target_columns], &mut strips, &mut sums)?;
                let c: &mut [N] = &mut sums[done..];
                // Only -0 can stay -0 when zeros are added, and the library starts its sums at 0.
                let has_negative_zero =
                    self.ty.is_float() && c.iter().any(|sum| sum.to_element() == (-0.0f64).to_bits());
                if has_negative_zero || N::largest(&a) * largest_right * depth as f64 + N::largest(c) > N::LIMIT {
                    return None;
                }
                budget.spend((rows * columns) as u64 * depth as u64 * self.nest.steps_per_point()).ok()?;
                if self.in_order {
                    add_products(&a, &matrix, c);
                    continue;
                }
                let mut c = ArrayViewMut2::from_shape((rows, columns), c).ok()?;
                general_mat_mul(N::one(), &ArrayView2::from_shape((rows, depth), &a).ok()?, &matrix, N::one(), &mut c);
            }
        }
        Some(sums)
    }

    /// Appends the factor's value at `start` plus each outer offset plus each inner one, unless one is poison.
    fn pack<N: Number>(
        &self,
        factor: &Factor,
        start: isize,
        [outer, inner]: [&[isize]; 2],
        strips: &mut [Strip],
        packed: &mut Vec<N>,
    ) -> Option<()> {
        let memory = factor.access.buffer.read().ok()?;
        let stored = N::stored(memory.elements()).filter(|_| factor.computed.is_empty());
        // How many of the inner offsets follow each other without gaps, again and again.
        let run = inner.iter().zip(0..).take_while(|&(&offset, next)| offset == next).count();
        let is_regular = |line: &[isize]| line.len() == run && line.windows(2).all(|pair| pair[1] == pair[0] + 1);
        let run = if inner.chunks(run).all(is_regular) { run } else { 1 };
        packed.reserve(outer.len() * inner.len());
        for first in outer.iter().map(|offset| start + offset) {
            let position = |offset: &isize| (first + offset) as usize;
            if !memory.is_defined() && inner.iter().any(|offset| memory.undefined_at(position(offset))) {
                return None;
            }
            match stored {
                Some(stored) if run >= 8 => {
                    inner
                        .iter()
                        .step_by(run)
                        .for_each(|offset| packed.extend_from_slice(&stored[position(offset)..][..run]));
                }
                Some(stored) => packed.extend(inner.iter().map(|offset| stored[position(offset)])),
                None => {
                    for offsets in inner.chunks(LANES) {
                        memory.elements().gather(first, offsets, &mut strips[factor.loaded].bits);
                        let value = self.compute(factor, strips, offsets.len())?;
                        packed.extend(value.iter().map(|&bits| N::from_element(bits)));
                    }
                }
            }
        }
        Some(())
    }

    fn compute<'s>(&self, factor: &Factor, strips: &'s mut [Strip], lanes: usize) -> Option<&'s [u64]> {
        for &register in &factor.computed {
            let (known, [strip, ..]) = strips.split_at_mut(register) else { return None };
            let Instruction::Compute(kernel, operands) = &self.nest.instructions[register] else { return None };
            kernel.apply(operands.map(|operand| &known[operand]), strip, lanes);
        }
        let value = &strips[*factor.computed.last().unwrap_or(&factor.loaded)];
        (!value.has_poison()).then(|| &value.bits[..lanes])
    }

    fn count(&self, levels: &[usize]) -> usize {
        levels.iter().fold(1, |count, &level| count.saturating_mul(self.nest.ranges[level]))
    }

    /// How far each point of these loops moves the access, in row-major order.
    fn offsets(&self, access: &Access, levels: &[usize]) -> Vec<isize> {
        levels.iter().fold(vec![0], |outer, &level| {
            let (range, step) = (self.nest.ranges[level] as isize, access.position.factor(level) as isize);
            outer.into_iter().flat_map(|offset| (0..range).map(move |turn| offset + turn * step)).collect()
        })
    }

    /// Where each batch starts.
    fn starts(&self, access: &Access) -> Vec<isize> {
        self.offsets(access, &self.batches)
            .into_iter()
            .map(|offset| offset + access.position.constant as isize)
            .collect()
    }
}
