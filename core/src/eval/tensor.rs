//! The values that a program computes.
//!
//! A tensor never changes under its other owners: writing to one whose elements are shared copies them first.

use super::elements::{Elements, Line, element_size};
use super::memory::{Charge, checked_count, ensure_room, too_large};
use super::poisoned::Poisoned;
use super::scalar::{Cause, Scalar, spelled};
use crate::diagnostic::{Result, reason};
use crate::ir::Type;
use std::convert::Infallible;
use std::fmt::{self, Display};
use std::rc::Rc;

/// Elements in row-major order. A scalar is a tensor of rank 0, and a `!tosa.shape` is a list of `index`.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub element: Type,
    pub shape: Vec<usize>,
    data: Rc<Data>,
}

#[derive(Clone, Debug)]
struct Data {
    elements: Elements,
    /// `None` exactly when every element is defined.
    poisoned: Option<Poisoned>,
    charge: Charge,
}

impl Data {
    fn mark_defined(&mut self, line: Line, count: usize) {
        if let Some(poisoned) = &mut self.poisoned {
            poisoned.clear(line, count);
            self.poisoned.take_if(|poisoned| poisoned.is_empty());
        }
    }
}

impl Tensor {
    /// `values` has an entry for each element, wrapped to the element type.
    pub fn from_ints(element: Type, shape: Vec<usize>, values: Vec<i64>) -> Self {
        Self::from_bits(element, shape, values.len(), |index| values[index] as u64)
    }

    /// `values` has an entry for each element, rounded to the element type.
    pub fn from_floats(element: Type, shape: Vec<usize>, values: Vec<f64>) -> Self {
        Self::from_bits(element, shape, values.len(), |index| values[index].to_bits())
    }

    /// Asks for the bits of each element once, in order, if there is room for them all. An integer's bits are wrapped
    /// to the element type, and a float's are those of its `f64`, rounded to the element type.
    pub fn generated(element: Type, shape: Vec<usize>, bits: impl FnMut(usize) -> Result<u64>) -> Result<Self> {
        let count = checked_count(&shape)?;
        ensure_room(count * element_size(&element))?;
        Self::try_from_bits(element, shape, count, bits)
    }

    /// The integer at a row-major index, as [`Type::wrap`] gives it for the storage type; 0 for floats.
    #[inline]
    pub fn int_at(&self, index: usize) -> i64 {
        if self.is_float() { 0 } else { self.bits_at(index) as i64 }
    }

    /// The float at a row-major index; 0 for integers.
    #[inline]
    pub fn float_at(&self, index: usize) -> f64 {
        if self.is_float() { f64::from_bits(self.bits_at(index)) } else { 0.0 }
    }

    pub fn is_float(&self) -> bool {
        self.element.is_float()
    }

    /// The memory that the elements take, which clones share.
    pub fn bytes(&self) -> usize {
        self.data.charge.bytes() + if self.is_defined() { 0 } else { self.len() }
    }

    /// Whether the element is poison, or has never been written. Its number then means nothing.
    #[inline]
    pub fn undefined_at(&self, index: usize) -> bool {
        self.cause_at(index).is_some()
    }

    pub fn len(&self) -> usize {
        self.data.elements.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A quick proof that all elements are equal. Equal ones may fail it: NaNs, or those of another type.
    pub fn is_stored_as(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.data, &other.data) || self.data.elements == other.data.elements
    }

    /// The same elements under a shape that has as many.
    pub fn reshaped(self, shape: Vec<usize>) -> Self {
        Self { shape, ..self }
    }

    /// The tensor type with these sizes.
    pub fn ty(&self) -> Type {
        Type::tensor(&self.shape.iter().map(|&size| size as i64).collect::<Vec<_>>(), &self.element)
    }

    /// The sizes of a type that states them all. A scalar has none.
    pub fn shape_of(ty: &Type) -> Result<Vec<usize>> {
        let sizes = if ty.shaped().is_some() { ty.static_shape() } else { Some(&[][..]) };
        Self::sizes(sizes.ok_or_else(|| reason!("the sizes of {ty} are not known"))?)
    }

    /// Sizes that a program has computed, which may be negative or absurd.
    pub fn sizes(sizes: &[i64]) -> Result<Vec<usize>> {
        let checked = |&size: &i64| match size {
            ..0 => Err(reason!("the size {size} is negative")),
            _ => usize::try_from(size).map_err(|_| too_large(sizes)),
        };
        sizes.iter().map(checked).collect()
    }

    /// The element at a row-major index, as a constant spells it.
    pub fn element_text(&self, index: usize) -> String {
        spelled(self.bits_at(index), &self.element)
    }
}

/// Elements as bits and as scalars, for the ops that move them whatever their type. `count` is the product of the sizes.
impl Tensor {
    pub(super) fn new(element: Type, shape: Vec<usize>, elements: Elements) -> Self {
        Self { element, shape, data: Rc::new(Data { charge: Charge::new(elements.bytes()), elements, poisoned: None }) }
    }

    pub(super) fn filled(element: Type, shape: Vec<usize>, count: usize, scalar: &Scalar) -> Self {
        let mut elements = Elements::zeroed(&element, count);
        if scalar.bits != 0 {
            elements.fill(scalar.bits);
        }
        let mut tensor = Self::new(element, shape, elements);
        let cause = scalar.poison.clone().filter(|_| count > 0);
        Rc::make_mut(&mut tensor.data).poisoned = cause.map(|cause| Poisoned::all(count, cause));
        tensor
    }

    pub fn from_bits(element: Type, shape: Vec<usize>, count: usize, bits: impl Fn(usize) -> u64) -> Self {
        let Ok(tensor) = Self::try_from_bits(element, shape, count, |index| Ok::<_, Infallible>(bits(index)));
        tensor
    }

    /// Asks for each element once, in order.
    pub(super) fn try_from_bits<E>(
        element: Type,
        shape: Vec<usize>,
        count: usize,
        mut bits: impl FnMut(usize) -> Result<u64, E>,
    ) -> Result<Self, E> {
        const BATCH: usize = 64;
        let (mut elements, mut batch) = (Elements::zeroed(&element, count), [0; BATCH]);
        for start in (0..count).step_by(BATCH) {
            let batch = &mut batch[..BATCH.min(count - start)];
            for (slot, index) in batch.iter_mut().zip(start..) {
                *slot = bits(index)?;
            }
            elements.store(Line { start, stride: 1 }, batch);
        }
        Ok(Self::new(element, shape, elements))
    }

    pub(super) fn elements(&self) -> &Elements {
        &self.data.elements
    }

    #[inline]
    pub(super) fn bits_at(&self, index: usize) -> u64 {
        self.data.elements.get(index)
    }

    #[inline]
    fn cause_at(&self, index: usize) -> Option<&Rc<Cause>> {
        self.data.poisoned.as_ref()?.cause(index)
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Scalar {
        Scalar { bits: self.bits_at(index), poison: self.cause_at(index).cloned() }
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, scalar: &Scalar) {
        let data = Rc::make_mut(&mut self.data);
        data.elements.set(index, scalar.bits);
        match &scalar.poison {
            Some(cause) => data.poisoned.get_or_insert_with(|| Poisoned::none(data.elements.len())).mark(index, cause),
            None => data.mark_defined(Line { start: index, stride: 0 }, 1),
        }
    }

    /// Writes elements that are all defined.
    pub(super) fn store(&mut self, line: Line, bits: &[u64]) {
        let data = Rc::make_mut(&mut self.data);
        data.elements.store(line, bits);
        data.mark_defined(line, bits.len());
    }

    /// Copies `count` elements of the same type, with their poison.
    pub(super) fn copy(&mut self, to: Line, source: &Self, from: Line, count: usize) {
        if !source.is_defined() {
            return (0..count).for_each(|index| self.set(to.at(index), &source.get(from.at(index))));
        }
        let data = Rc::make_mut(&mut self.data);
        data.elements.copy(to, source.elements(), from, count);
        data.mark_defined(to, count);
    }

    pub(super) fn is_defined(&self) -> bool {
        self.data.poisoned.is_none()
    }

    /// Why the first element that is poison is so.
    pub(super) fn first_cause(&self) -> Option<&Rc<Cause>> {
        self.data.poisoned.as_ref()?.first_cause()
    }

    /// Whether changing an element would first copy them all.
    pub(super) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.data) > 1
    }

    /// How many of the nested lists that spell the tensor start at a row-major index.
    pub(super) fn lists_starting_at(&self, index: usize) -> usize {
        let lengths = self.shape.iter().rev().scan(1, |length, size| {
            *length *= size;
            Some(*length)
        });
        lengths.take_while(|&length| index.is_multiple_of(length)).count()
    }
}

/// `dense<[1, 2]> : tensor<2xi32>`, with every element spelled.
impl Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("dense<")?;
        for index in 0..self.len() {
            let comma = if index == 0 { "" } else { ", " };
            let (open, close) =
                ("[".repeat(self.lists_starting_at(index)), "]".repeat(self.lists_starting_at(index + 1)));
            write!(f, "{comma}{open}{}{close}", self.element_text(index))?;
        }
        write!(f, "> : {}", self.ty())
    }
}
