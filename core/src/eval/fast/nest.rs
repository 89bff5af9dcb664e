//! A loop nest, compiled: at each point it fills its registers in order, and then stores some of them.
//!
//! Every [`Access`] stays within its memory at every point. In a nest that [`Nest::checked`] lets through, two points
//! that differ in a [free](Nest::is_free) loop touch no element that the other writes, so they may run in any order.

use super::kernels::Kernel;
use super::linear::Linear;
use crate::diagnostic::Result;
use crate::eval::buffer::Buffer;
use crate::eval::races::{self, Touch};
use crate::sorting::Sorting;

/// The position of an instruction, and of the strip that it fills.
pub type Register = usize;

/// The element of a buffer that each point reaches.
#[derive(Clone)]
pub struct Access {
    pub buffer: Buffer,
    /// Within the buffer's memory.
    pub position: Linear,
}

pub enum Instruction {
    Constant(u64),
    Linear(Linear),
    Load(Access),
    /// A load at indices that are computed, and so may be out of bounds.
    Gather(Buffer, Vec<Register>),
    Compute(Kernel, [Register; 3]),
}

pub struct Nest {
    /// How often each loop runs, which is at least once.
    pub ranges: Vec<usize>,
    /// Each reads only registers before its own.
    pub instructions: Vec<Instruction>,
    pub stores: Vec<(Access, Register)>,
    /// Whether the program spells out the loops, and so the order of a sum.
    pub is_spelled_out: bool,
}

impl Nest {
    pub fn new(ranges: Vec<usize>) -> Option<Self> {
        (!ranges.contains(&0)).then(|| Self {
            ranges,
            instructions: Vec::new(),
            stores: Vec::new(),
            is_spelled_out: false,
        })
    }

    /// `None` unless the buffer is alive, and the indices are within it at every point.
    pub fn access(&self, buffer: &Buffer, indices: &[Linear]) -> Option<Access> {
        buffer.read().ok().filter(|memory| !memory.is_empty() && indices.len() == buffer.sizes.len())?;
        let mut position = Linear::constant(buffer.offset);
        for ((index, &size), &stride) in indices.iter().zip(&buffer.sizes).zip(&buffer.strides) {
            index.reach(&self.ranges).filter(|&[least, most]| least >= 0 && most < size as i64)?;
            position = position.plus(&index.times(stride)?)?;
        }
        Some(Access { buffer: buffer.clone(), position })
    }

    pub fn push(&mut self, instruction: Instruction) -> Register {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    pub fn constant(&mut self, bits: u64) -> Register {
        self.push(Instruction::Constant(bits))
    }

    pub fn compute(&mut self, kernel: Kernel, a: Register, b: Register) -> Register {
        self.push(Instruction::Compute(kernel, [a, b, b]))
    }

    pub fn loads(&self) -> impl Iterator<Item = &Access> {
        self.instructions.iter().filter_map(|it| if let Instruction::Load(access) = it { Some(access) } else { None })
    }

    /// Whether a loop goes from one element of the access to another.
    pub fn moves(&self, level: usize, access: &Access) -> bool {
        self.ranges[level] > 1 && access.position.factor(level) != 0
    }

    /// Whether the turns of a loop write to different elements.
    pub fn is_free(&self, level: usize) -> bool {
        self.stores.iter().all(|(target, _)| self.moves(level, target))
    }

    /// The nest, if each memory that it writes is written by one store, and read only where that is about to write.
    pub fn checked(self) -> Option<Self> {
        let is_safe = |(index, (target, _)): (usize, &(Access, Register))| {
            let leaves_alone = |instruction: &Instruction| match instruction {
                Instruction::Load(load) => {
                    !load.buffer.aliases(&target.buffer) || load.position.equals(&target.position, &self.ranges)
                }
                // What it reads is not known in advance, so a parallel loop around it could not be told.
                Instruction::Gather(buffer, _) => !buffer.aliases(&target.buffer) && !races::is_watching(),
                _ => true,
            };
            !target.buffer.is_constant()
                && self.never_meets_itself(target)
                && self.stores[..index].iter().all(|(other, _)| !other.buffer.aliases(&target.buffer))
                && self.instructions.iter().all(leaves_alone)
        };
        self.stores.iter().enumerate().all(is_safe).then_some(self)
    }

    /// Whether each loop that moves the access steps over all that the loops with smaller steps reach.
    fn never_meets_itself(&self, access: &Access) -> bool {
        let moving = (0..self.ranges.len()).filter(|&level| self.moves(level, access));
        let mut steps: Vec<_> =
            moving.map(|level| (access.position.factor(level).unsigned_abs(), self.ranges[level] as u64)).collect();
        steps.order();
        steps
            .into_iter()
            .try_fold(0, |reach, (step, range)| (step > reach).then(|| reach + step * (range - 1)))
            .is_some()
    }

    /// Tells the parallel loops around the nest of each element that it reads and writes. It must have no gather.
    pub fn touch_all(&self) -> Result {
        let stores = self.stores.iter().map(|(target, _)| (target, Touch::Write));
        for (access, touch) in self.loads().map(|load| (load, Touch::Read)).chain(stores) {
            let moving = (0..self.ranges.len()).filter(|&level| self.moves(level, access));
            let (sizes, strides) = moving.map(|level| (self.ranges[level], access.position.factor(level))).unzip();
            let mut reached = access.buffer.clone().with_axes(sizes, Some(strides));
            reached.offset = access.position.constant;
            reached.touch_all(touch)?;
        }
        Ok(())
    }

    pub fn points(&self) -> u64 {
        self.ranges.iter().fold(1, |points, &range| points.saturating_mul(range as u64))
    }

    /// One for each scalar op, and one for the point itself.
    pub fn steps_per_point(&self) -> u64 {
        1 + self.instructions.iter().filter(|it| !matches!(it, Instruction::Constant(_) | Instruction::Load(_))).count()
            as u64
    }
}
