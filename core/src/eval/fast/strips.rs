//! Runs a nest a strip at a time: up to [`LANES`] turns of one free loop go through each instruction together.
//!
//! The other loops keep their order, so each element sees its own points in order, and sums round as they are written.

use super::kernels::{LANES, Strip};
use super::nest::{Access, Instruction, Nest, Register};
use crate::diagnostic::Result;
use crate::eval::buffer::Buffer;
use crate::eval::elements::Line;
use crate::eval::machine::Machine;

/// Runs one point of the nest on the plain evaluator.
pub type RunPoint<'a, 'm> = &'a mut dyn FnMut(&mut Machine<'m>, &[i64]) -> Result;

/// The loop along which a strip lies, if there is one.
const NO_LOOP: usize = usize::MAX;

pub fn registers(nest: &Nest, lanes: usize) -> Vec<Strip> {
    let first = |instruction: &Instruction| if let Instruction::Constant(bits) = *instruction { bits } else { 0 };
    nest.instructions.iter().map(|instruction| Strip::filled(first(instruction), lanes)).collect()
}

/// The free loop with the least cost for each point: long strips spread the cost of starting an instruction, and
/// neighbouring elements are quicker to move than scattered ones.
fn cheapest_loop(nest: &Nest) -> usize {
    const START: usize = 2048;
    const SCATTERED: usize = 128;
    let cost = |&level: &usize| {
        let accesses = nest.loads().chain(nest.stores.iter().map(|(target, _)| target));
        let scattered = accesses.filter(|access| !matches!(access.position.factor(level), 0 | 1)).count();
        (nest.instructions.len() + 1) * START / nest.ranges[level].min(LANES) + scattered * SCATTERED
    };
    (0..nest.ranges.len()).rev().filter(|&level| nest.is_free(level)).min_by_key(cost).unwrap_or(NO_LOOP)
}

pub fn run<'m>(nest: &Nest, machine: &mut Machine<'m>, run_point: RunPoint<'_, 'm>) -> Result {
    let (along, cost) = (cheapest_loop(nest), nest.steps_per_point());
    let length = nest.ranges.get(along).copied().unwrap_or(1);
    let (mut registers, mut point) = (registers(nest, length.min(LANES)), vec![0; nest.ranges.len()]);
    loop {
        let first = point.get(along).copied().unwrap_or(0);
        let lanes = (length as u64 - first as u64).min(LANES as u64) as usize;
        let place = Place { point: &point, along, lanes };
        if place.compute(nest, &mut registers).is_some() {
            for (target, register) in &nest.stores {
                target
                    .buffer
                    .write(&mut machine.budget)?
                    .store(place.line(target), &registers[*register].bits[..lanes]);
            }
            machine.budget.spend(lanes as u64 * cost)?;
        } else {
            let mut point = point.clone();
            for turn in (first..).take(lanes) {
                point.get_mut(along).into_iter().for_each(|it| *it = turn);
                run_point(machine, &point)?;
            }
        }
        let step = |level| if level == along { LANES as i64 } else { 1 };
        let Some(level) = (0..point.len()).rfind(|&level| point[level] + step(level) < nest.ranges[level] as i64)
        else {
            return Ok(());
        };
        point[level] += step(level);
        point[level + 1..].fill(0);
    }
}

/// The points of one strip.
struct Place<'a> {
    point: &'a [i64],
    along: usize,
    lanes: usize,
}

impl Place<'_> {
    fn line(&self, access: &Access) -> Line {
        Line { start: access.position.at(self.point) as usize, stride: access.position.factor(self.along) as isize }
    }

    /// Fills the registers, unless something undefined matters.
    fn compute(&self, nest: &Nest, registers: &mut [Strip]) -> Option<()> {
        for (register, instruction) in nest.instructions.iter().enumerate() {
            let (known, [strip, ..]) = registers.split_at_mut(register) else { return None };
            match instruction {
                Instruction::Constant(_) => {}
                Instruction::Linear(linear) => {
                    let (first, step) = (linear.at(self.point), linear.factor(self.along));
                    let lanes = strip.bits[..self.lanes].iter_mut().zip(0..);
                    lanes.for_each(|(bits, lane)| *bits = first.wrapping_add(step.wrapping_mul(lane)) as u64);
                }
                Instruction::Load(access) => {
                    let (memory, line) = (access.buffer.read().ok()?, self.line(access));
                    memory.elements().load(line, &mut strip.bits[..self.lanes]);
                    strip.poison.clear();
                    if !memory.is_defined() && (0..self.lanes).any(|lane| memory.undefined_at(line.at(lane))) {
                        strip.poison.extend((0..self.lanes).map(|lane| memory.undefined_at(line.at(lane))));
                    }
                }
                Instruction::Gather(buffer, indices) => self.gather(buffer, indices, known, strip)?,
                Instruction::Compute(kernel, operands) => {
                    kernel.apply(operands.map(|operand| &known[operand]), strip, self.lanes).then_some(())?;
                }
            }
        }
        nest.stores.iter().all(|&(_, register)| !registers[register].has_poison()).then_some(())
    }

    fn gather(&self, buffer: &Buffer, indices: &[Register], known: &[Strip], strip: &mut Strip) -> Option<()> {
        let memory = buffer
            .read()
            .ok()
            .filter(|it| !it.is_empty() && indices.iter().all(|&index| !known[index].has_poison()))?;
        for (lane, bits) in strip.bits[..self.lanes].iter_mut().enumerate() {
            let mut position = buffer.offset;
            for ((&index, &size), &stride) in indices.iter().zip(&buffer.sizes).zip(&buffer.strides) {
                let index = Some(known[index].bits[lane]).filter(|&index| index < size as u64)?;
                position = position.wrapping_add(stride.wrapping_mul(index as i64));
            }
            *bits = (!memory.undefined_at(position as usize)).then(|| memory.bits_at(position as usize))?;
        }
        Some(())
    }
}
