//! A strided view of elements. It is what a memref holds, and how the ops that move a tensor's elements reach them.

use super::budget::Budget;
use super::elements::Line;
use super::memory::{checked_count, ensure_room};
use super::races::{self, Birth, Touch};
use super::scalar::Scalar;
use super::tensor::Tensor;
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::Op;
use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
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
    address: OnceCell<i64>,
    birth: Cell<Birth>,
}

impl Memory {
    /// No other memory has this number for as long as this one exists.
    fn number(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        races::forget(self.number());
    }
}

impl From<Tensor> for Buffer {
    fn from(tensor: Tensor) -> Self {
        let (sizes, strides) = (tensor.shape.clone(), packed(&tensor.shape, 1));
        let memory = Rc::new(Memory {
            elements: Some(tensor).into(),
            is_constant: false.into(),
            is_written: false.into(),
            allocated_by: None.into(),
            address: OnceCell::new(),
            birth: Birth::now().into(),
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
    pub fn write(&self, budget: &mut Budget) -> Result<RefMut<'_, Tensor>> {
        ensure!(!self.memory.is_constant.get(), "it changes a global that is declared constant");
        let tensor = RefMut::filter_map(self.memory.elements.borrow_mut(), Option::as_mut).map_err(|_| freed())?;
        self.memory.is_written.set(true);
        if tensor.is_shared() {
            ensure_room(tensor.bytes())?;
            budget.spend(tensor.len() as u64)?;
        }
        Ok(tensor)
    }

    /// Gives memory that is not freed other elements, which is no write of the program's.
    pub fn replace(&self, elements: Tensor) -> Result {
        *self.memory.elements.borrow_mut().as_mut().ok_or_else(freed)? = elements;
        Ok(())
    }

    /// A global is older than any team of threads, though its memory is made when it is first needed.
    pub fn make_global(&self, is_constant: bool) {
        self.memory.is_constant.set(is_constant);
        self.memory.birth.set(Birth::default());
    }

    pub fn is_constant(&self) -> bool {
        self.memory.is_constant.get()
    }

    pub fn is_written(&self) -> bool {
        self.memory.is_written.get()
    }

    /// The op that allocated the memory, for as long as that could leak.
    pub fn allocated_by(&self) -> &Cell<Option<Op>> {
        &self.memory.allocated_by
    }

    pub fn free(&self) -> Result {
        self.touch([0], Touch::Write)?;
        self.memory.elements.take().map(drop).ok_or_else(|| reason!("its buffer has already been deallocated"))
    }

    pub fn aliases(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.memory, &other.memory)
    }

    /// Where in the memory the element at these indices is.
    #[inline]
    pub fn position(&self, indices: &[i64]) -> Result<usize> {
        let within = indices.iter().zip(&self.sizes).all(|(&index, &size)| (0..size as i64).contains(&index));
        ensure!(within, "the position {indices:?} is outside the sizes {:?}", self.sizes);
        Ok(self.offset.wrapping_add(dot(indices, &self.strides)) as usize)
    }

    pub fn load(&self, indices: &[i64]) -> Result<Scalar> {
        let memory = self.read()?;
        ensure_has_elements(self, &memory)?;
        let position = self.position(indices)?;
        self.touch([position], Touch::Read)?;
        Ok(memory.get(position))
    }

    pub fn store(&self, indices: &[i64], scalar: &Scalar, budget: &mut Budget) -> Result {
        let position = self.position(indices)?;
        let mut memory = self.write(budget)?;
        ensure_has_elements(self, &memory)?;
        self.touch([position], Touch::Write)?;
        memory.set(position, scalar);
        Ok(())
    }

    /// Tells a parallel loop that is running of an access to these positions of the memory.
    #[inline]
    pub fn touch(&self, positions: impl IntoIterator<Item = usize>, touch: Touch) -> Result {
        races::touch(self.memory.number(), self.memory.birth.get(), positions, touch)
    }

    /// As [`Self::touch`], for every element of the view.
    pub fn touch_all(&self, touch: Touch) -> Result {
        if !races::is_watching() {
            return Ok(());
        }
        for_each_point(&self.sizes, |indices| self.touch([self.position(indices)?], touch))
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

    /// The memory from its start, without axes. If it has no element, the view has none to read either.
    pub fn base(&self) -> Self {
        Self { memory: self.memory.clone(), offset: 0, sizes: Vec::new(), strides: Vec::new() }
    }

    /// Another view of the memory, which must lie within it.
    pub fn reinterpreted(self, offset: i64, sizes: Vec<usize>, strides: Vec<i64>) -> Result<Self> {
        if let (Ok(memory), false) = (self.read(), sizes.contains(&0)) {
            let spans = || sizes.iter().zip(&strides).map(|(&size, &stride)| (size as i128 - 1) * i128::from(stride));
            let first = spans().filter(|span| *span < 0).fold(offset.into(), i128::saturating_add);
            let last = spans().filter(|span| *span > 0).fold(offset.into(), i128::saturating_add);
            let length = memory.len();
            ensure!(
                first >= 0 && last < length as i128,
                "it reaches from element {first} to {last} of a memory that holds {length}"
            );
        }
        Ok(Self { offset, sizes, strides, ..self })
    }

    /// A number that tells this memory from all others. `given` counts those that have one.
    pub fn address(&self, given: &mut i64) -> i64 {
        *self.memory.address.get_or_init(|| {
            *given += 1;
            *given << 32
        })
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

    /// The elements as they are now.
    pub fn contents(&self, budget: &mut Budget) -> Result<Tensor> {
        let memory = self.read()?;
        checked_count(&self.sizes)?;
        self.touch_all(Touch::Read)?;
        if self.offset == 0 && count(&self.sizes) == memory.len() && self.merged_stride(0..self.sizes.len()) == Some(1)
        {
            return Ok(memory.clone().reshaped(self.sizes.clone()));
        }
        ensure_has_elements(self, &memory)?;
        let mut part = budget.filled(&memory.element, self.sizes.clone(), &Scalar::default())?;
        self.for_each_row(|row, packed, length| part.copy(packed, &memory, row, length))?;
        Ok(part)
    }

    /// Overwrites the elements with those of a tensor of the same sizes.
    pub fn assign(&self, source: &Tensor, budget: &mut Budget) -> Result {
        let (from, to) = (&source.shape, &self.sizes);
        ensure!(from == to, "it copies elements of sizes {from:?} to a place of sizes {to:?}");
        budget.spend(source.len() as u64)?;
        let mut memory = self.write(budget)?;
        ensure_has_elements(self, &memory)?;
        self.touch_all(Touch::Write)?;
        self.for_each_row(|row, packed, length| memory.copy(row, source, packed, length))
    }

    /// Overwrites the part that starts at `offsets`.
    pub fn paste(&self, source: &Tensor, offsets: &[i64], budget: &mut Budget) -> Result {
        self.clone().window(offsets, source.shape.clone(), &vec![1; offsets.len()])?.assign(source, budget)
    }

    /// Calls `visit` with where each row is in the memory, where it is in a tensor of these sizes, and its length.
    fn for_each_row(&self, mut visit: impl FnMut(Line, Line, usize)) -> Result {
        // A row takes in as many of the last axes as lie evenly spaced.
        let rank = self.sizes.len();
        let merged = (0..=rank).rev().map_while(|axis| Some((axis, self.merged_stride(axis..rank)?))).last();
        let Some((axis, stride)) = merged.filter(|_| !self.sizes.contains(&0)) else { return Ok(()) };
        let (length, mut next) = (count(&self.sizes[axis..]), 0);
        for_each_point(&self.sizes[..axis], |row| {
            let start = self.offset.wrapping_add(dot(row, &self.strides)) as usize;
            visit(Line { start, stride: stride as isize }, Line { start: next, stride: 1 }, length);
            next += length;
            Ok(())
        })
    }
}

/// Only the [base](Buffer::base) of an empty memory claims an element that is not there.
#[inline]
fn ensure_has_elements(view: &Buffer, memory: &Tensor) -> Result {
    ensure!(view.sizes.contains(&0) || !memory.is_empty(), "its buffer's memory has no elements");
    Ok(())
}

fn freed() -> crate::diagnostic::Reason {
    reason!("its buffer has been deallocated")
}
