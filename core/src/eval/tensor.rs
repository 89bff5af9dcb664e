//! The values that a program computes.

use crate::diagnostic::{Result, reason};
use crate::dialects::quant::Storage;
use crate::ir::{IntType, Sign, Type};
use crate::limits;
use crate::numeric::Float;
use crate::text::float_text;
use std::cell::Cell;
use std::fmt::{self, Display};
use std::rc::Rc;

/// Elements in row-major order, shared between clones until one is changed. A scalar is a tensor of rank 0, and a
/// `!tosa.shape` is a list of `index`.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub element: Type,
    pub shape: Vec<usize>,
    data: Rc<Data>,
}

#[derive(Debug)]
struct Data {
    /// As [`Type::wrap`] gives them for the [`storage_type`]. Empty for floats.
    ints: Vec<i64>,
    /// Already rounded to the element type. Empty for integers.
    floats: Vec<f64>,
}

thread_local! {
    /// The elements of all tensors that exist.
    static LIVE: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn live_elements() -> usize {
    LIVE.get()
}

impl Data {
    fn new(ints: Vec<i64>, floats: Vec<f64>) -> Self {
        LIVE.set(LIVE.get() + ints.len() + floats.len());
        Self { ints, floats }
    }
}

impl Clone for Data {
    fn clone(&self) -> Self {
        Self::new(self.ints.clone(), self.floats.clone())
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - self.ints.len() - self.floats.len());
    }
}

/// The integer type that holds a quantized element, unsigned if its storage is; any other type itself.
pub fn storage_type(element: &Type) -> Type {
    let sign = |storage: Storage| if storage.is_signed { Sign::Signless } else { Sign::Unsigned };
    Storage::of(element).map_or_else(|| element.clone(), |it| Type::Int(IntType { width: it.width, sign: sign(it) }))
}

impl Tensor {
    /// `values` has an entry for each element, wrapped to the element type.
    pub fn from_ints(element: Type, shape: Vec<usize>, values: Vec<i64>) -> Self {
        Self { element, shape, data: Rc::new(Data::new(values, Vec::new())) }
    }

    /// `values` has an entry for each element, rounded to the element type.
    pub fn from_floats(element: Type, shape: Vec<usize>, values: Vec<f64>) -> Self {
        Self { element, shape, data: Rc::new(Data::new(Vec::new(), values)) }
    }

    /// The elements of a tensor of integers; none for floats.
    pub fn ints(&self) -> &[i64] {
        &self.data.ints
    }

    /// The elements of a tensor of floats; none for integers.
    pub fn floats(&self) -> &[f64] {
        &self.data.floats
    }

    pub fn len(&self) -> usize {
        self.data.ints.len() + self.data.floats.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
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
        match (&self.element, self.floats().get(index), self.ints().get(index)) {
            (Type::Float(kind), Some(&value), _) => float_text(Float::new(*kind, value)),
            (&Type::I1, _, Some(&value)) => (value != 0).to_string(),
            (element, _, Some(&value)) => storage_type(element).wrap(value.into()).to_string(),
            _ => String::new(),
        }
    }
}

pub(super) fn too_large(shape: &[impl fmt::Debug]) -> crate::diagnostic::Reason {
    reason!("sizes {shape:?} would pass the limit of {} elements in memory at once", limits::RUN_ELEMENTS)
}

/// `dense<[1, 2]> : tensor<2xi32>`, with every element spelled.
impl Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("dense<")?;
        let lists_at = |index: usize| {
            let lengths = self.shape.iter().rev().scan(1, |length, size| {
                *length *= size;
                Some(*length)
            });
            lengths.take_while(|&length| index.is_multiple_of(length)).count()
        };
        for index in 0..self.len() {
            let comma = if index == 0 { "" } else { ", " };
            let (open, close) = ("[".repeat(lists_at(index)), "]".repeat(lists_at(index + 1)));
            write!(f, "{comma}{open}{}{close}", self.element_text(index))?;
        }
        write!(f, "> : {}", self.ty())
    }
}
