//! A strided view of elements. It is what a memref holds, and how the ops that move a tensor's elements reach them.

use super::frame::Slot;
use super::word::Word;
use super::{Machine, Tensor};
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::Op;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

/// The element at indices `i` is at `offset + i[0] * strides[0] + ...` of the memory. That lies within it for all
/// indices within `sizes`, so the arithmetic may wrap on the way.
#[derive(Clone)]
pub struct Buffer {
    memory: Rc<Memory>,
    pub offset: i64,
    pub sizes: Vec<usize>,
    pub strides: Vec<i64>,
}

struct Memory {
    elements: RefCell<Option<Tensor>>,
    is_constant: Cell<bool>,
    is_written: Cell<bool>,
    allocated_by: Cell<Option<Op>>,
}

impl From<Tensor> for Buffer {
    fn from(tensor: Tensor) -> Self {
        let (sizes, strides) = (tensor.shape.clone(), packed(&tensor.shape, 1));
        let memory = Rc::new(Memory {
            elements: Some(tensor).into(),
            is_constant: false.into(),
            is_written: false.into(),
            allocated_by: None.into(),
        });
        Self { memory, offset: 0, sizes, strides }
    }
}

/// The strides of axes of these sizes that lie without gaps, of which the last has the stride `last`.
pub fn packed(sizes: &[usize], last: i64) -> Vec<i64> {
    let mut strides = vec![last; sizes.len()];
    for axis in (1..sizes.len()).rev() {
        strides[axis - 1] = strides[axis].wrapping_mul(sizes[axis] as i64);
    }
    strides
}

/// The product of the sizes, or `usize::MAX` if that is less.
pub fn count(sizes: &[usize]) -> usize {
    sizes.iter().fold(1, |count, &size| count.saturating_mul(size))
}

/// Calls `visit` with all indices within `sizes`, in row-major order.
pub fn for_each_point(sizes: &[usize], mut visit: impl FnMut(&[i64]) -> Result) -> Result {
    let mut point = vec![0; sizes.len()];
    while !sizes.contains(&0) {
        visit(&point)?;
        let Some(axis) = (0..sizes.len()).rfind(|&axis| point[axis] + 1 < sizes[axis] as i64) else { break };
        point[axis] += 1;
        point[axis + 1..].fill(0);
    }
    Ok(())
}

fn dot(a: &[i64], b: &[i64]) -> i64 {
    a.iter().zip(b).fold(0, |sum, (a, b)| a.wrapping_mul(*b).wrapping_add(sum))
}

impl Buffer {
    pub fn read(&self) -> Result<Ref<'_, Tensor>> {
        Ref::filter_map(self.memory.elements.borrow(), Option::as_ref).map_err(|_| freed())
    }

    /// The memory, which is first copied if a tensor shares it.
    pub fn write(&self, machine: &mut Machine) -> Result<RefMut<'_, Tensor>> {
        ensure!(!self.memory.is_constant.get(), "it changes a global that is declared constant");
        let tensor = RefMut::filter_map(self.memory.elements.borrow_mut(), Option::as_mut).map_err(|_| freed())?;
        self.memory.is_written.set(true);
        if tensor.is_shared() {
            let copied = machine.reserve(&tensor.shape)?;
            machine.spend(copied as u64)?;
        }
        Ok(tensor)
    }

    pub fn make_constant(&self) {
        self.memory.is_constant.set(true);
    }

    pub fn is_written(&self) -> bool {
        self.memory.is_written.get()
    }

    /// The op that allocated the memory, for as long as that could leak.
    pub fn allocated_by(&self) -> &Cell<Option<Op>> {
        &self.memory.allocated_by
    }

    pub fn free(&self) -> Result {
        self.memory.elements.take().map(drop).ok_or_else(freed)
    }

    pub fn aliases(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.memory, &other.memory)
    }

    /// Where in the memory the element at these indices is.
    pub fn position(&self, indices: &[i64]) -> Result<usize> {
        let within = indices.iter().zip(&self.sizes).all(|(&index, &size)| (0..size as i64).contains(&index));
        ensure!(within, "the position {indices:?} is outside the sizes {:?}", self.sizes);
        Ok(self.offset.wrapping_add(dot(indices, &self.strides)) as usize)
    }

    pub fn load(&self, indices: &[i64]) -> Result<Word> {
        Ok(self.read()?.word(self.position(indices)?))
    }

    pub fn store(&self, indices: &[i64], word: &Word, machine: &mut Machine) -> Result {
        let position = self.position(indices)?;
        self.write(machine)?.set(position, word);
        Ok(())
    }

    /// As [`Self::position`], for the indices in these slots; `None` if they are poison or out of bounds.
    #[inline(always)]
    fn position_of(&self, indices: &[Slot], words: &[Word]) -> Option<usize> {
        let mut position = self.offset;
        for ((&slot, &size), &stride) in indices.iter().zip(&self.sizes).zip(&self.strides) {
            let Word { bits: index, poison: None } = words[slot] else { return None };
            if index >= size as u64 {
                return None;
            }
            position = position.wrapping_add(stride.wrapping_mul(index as i64));
        }
        Some(position as usize)
    }

    /// The element at the indices in these slots, unless it is poison or [`Self::load`] would refuse.
    #[inline]
    pub fn peek(&self, indices: &[Slot], words: &[Word]) -> Option<u64> {
        match (&*self.memory.elements.borrow(), self.position_of(indices, words)) {
            (Some(tensor), Some(position)) => tensor.peek(position),
            _ => None,
        }
    }

    /// Stores the word in the slot `stored`, unless [`Self::store`] would refuse or copy, and says whether it did.
    #[inline]
    pub fn poke(&self, indices: &[Slot], words: &[Word], stored: Slot) -> bool {
        let Memory { elements, is_constant, is_written, .. } = &*self.memory;
        is_written.set(true);
        match (&mut *elements.borrow_mut(), self.position_of(indices, words), words[stored].plain()) {
            (Some(tensor), Some(position), Some(bits)) => !is_constant.get() && tensor.poke(position, bits),
            _ => false,
        }
    }

    /// The part that starts at `offsets` and has these sizes, with these steps between its elements.
    pub fn window(mut self, offsets: &[i64], sizes: Vec<usize>, steps: &[i64]) -> Result<Self> {
        let axes = offsets.iter().zip(&sizes).zip(steps).zip(&self.sizes).enumerate();
        for (axis, (((&first, &size), &step), &length)) in axes.filter(|_| !sizes.contains(&0)) {
            let last = i128::from(first) + (size as i128 - 1) * i128::from(step);
            let within = [first.into(), last].iter().all(|index| (0..length as i128).contains(index));
            ensure!(within, "it reaches from index {first} to {last} of axis {axis}, which has size {length}");
        }
        self.offset = self.offset.wrapping_add(dot(offsets, &self.strides));
        self.strides.iter_mut().zip(steps).for_each(|(stride, &step)| *stride = stride.wrapping_mul(step));
        Ok(self.with_axes(sizes, None))
    }

    /// The same first element under other sizes, and other strides if those are given.
    pub fn with_axes(self, sizes: Vec<usize>, strides: Option<Vec<i64>>) -> Self {
        Self { sizes, strides: strides.unwrap_or(self.strides), ..self }
    }

    /// The stride of these axes as one, if they have no gaps between them.
    pub fn merged_stride(&self, axes: std::ops::Range<usize>) -> Option<i64> {
        let (sizes, strides) = (self.sizes.get(axes.clone())?, self.strides.get(axes)?);
        let last = sizes.iter().rposition(|&size| size != 1).map_or(1, |axis| strides[axis]);
        let mut wanted = packed(sizes, last).into_iter().zip(strides).zip(sizes);
        (sizes.contains(&0) || wanted.all(|((wanted, &stride), &size)| size == 1 || wanted == stride)).then_some(last)
    }

    /// Calls `visit` with the position of each element, in row-major order.
    fn for_each_position(&self, mut visit: impl FnMut(usize)) -> Result {
        let (&length, rows) = self.sizes.split_last().unwrap_or((&1, &[]));
        let stride = self.strides.last().copied().unwrap_or(0);
        for_each_point(if length == 0 { &[0] } else { rows }, |row| {
            let start = self.offset.wrapping_add(dot(row, &self.strides));
            (0..length as i64).for_each(|index| visit(start.wrapping_add(index.wrapping_mul(stride)) as usize));
            Ok(())
        })
    }

    /// The elements as they are now.
    pub fn contents(&self, machine: &mut Machine) -> Result<Tensor> {
        let memory = self.read()?;
        if self.offset == 0 && count(&self.sizes) == memory.len() && self.merged_stride(0..self.sizes.len()) == Some(1)
        {
            machine.reserve(if memory.is_empty() { &self.sizes } else { &[] })?;
            return Ok(memory.clone().reshaped(self.sizes.clone()));
        }
        let (mut part, mut next) = (machine.filled(&memory.element, self.sizes.clone(), &Word::default())?, 0);
        self.for_each_position(|position| {
            part.set(next, &memory.word(position));
            next += 1;
        })?;
        Ok(part)
    }

    /// Overwrites the elements with those of a tensor of the same sizes.
    pub fn assign(&self, source: &Tensor, machine: &mut Machine) -> Result {
        let (from, to) = (&source.shape, &self.sizes);
        ensure!(from == to, "it copies elements of sizes {from:?} to a place of sizes {to:?}");
        machine.spend(source.len() as u64)?;
        let (mut memory, mut next) = (self.write(machine)?, 0);
        self.for_each_position(|position| {
            memory.set(position, &source.word(next));
            next += 1;
        })
    }
}

fn freed() -> crate::diagnostic::Reason {
    reason!("its buffer has been deallocated")
}
