//! The values that a program computes.

use super::word::{Poison, Word, spelled};
use crate::diagnostic::{Result, reason};
use crate::dialects::quant::Storage;
use crate::ir::{IntType, Sign, Type};
use crate::limits;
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

#[derive(Clone, Debug)]
struct Data {
    /// As [`Type::wrap`] gives them for the [`storage_type`]. Empty for floats.
    ints: Box<[i64]>,
    /// Already rounded to the element type. Empty for integers.
    floats: Box<[f64]>,
    /// Empty, or an entry for each element.
    poison: Vec<Poison>,
    charge: Charge,
}

thread_local! {
    /// The elements of all tensors that exist.
    static LIVE: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn live_elements() -> usize {
    LIVE.get()
}

/// Counts so many elements as live for as long as it exists.
#[derive(Debug)]
pub(super) struct Charge(usize);

impl Charge {
    pub fn new(elements: usize) -> Self {
        LIVE.set(LIVE.get() + elements);
        Self(elements)
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - self.0);
    }
}

impl Data {
    fn new(ints: Vec<i64>, floats: Vec<f64>) -> Self {
        Self {
            charge: Charge::new(ints.len() + floats.len()),
            ints: ints.into(),
            floats: floats.into(),
            poison: Vec::new(),
        }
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
    pub(super) fn ints(&self) -> &[i64] {
        &self.data.ints
    }

    /// The elements of a tensor of floats; none for integers.
    pub(super) fn floats(&self) -> &[f64] {
        &self.data.floats
    }

    /// The integer at a row-major index, as [`Type::wrap`] gives it for the [`storage_type`]; 0 for floats.
    pub fn int_at(&self, index: usize) -> i64 {
        if self.is_float() { 0 } else { self.data.ints[index] }
    }

    /// The float at a row-major index; 0 for integers.
    pub fn float_at(&self, index: usize) -> f64 {
        if self.is_float() { self.data.floats[index] } else { 0.0 }
    }

    pub fn is_float(&self) -> bool {
        self.element.is_float()
    }

    /// The memory that the elements take, which clones share.
    pub fn bytes(&self) -> usize {
        self.data.charge.0 * size_of::<u64>()
    }

    /// Whether the element is poison, or has never been written. Its number then means nothing.
    pub fn undefined_at(&self, index: usize) -> bool {
        self.data.poison.get(index).is_some_and(Option::is_some)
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
        spelled(self.word(index).bits, &self.element)
    }
}

/// Elements as words, for the ops that move them whatever their type.
impl Tensor {
    /// `count` is the product of the sizes.
    pub(super) fn filled(element: Type, shape: Vec<usize>, count: usize, word: &Word) -> Self {
        let mut tensor = match element {
            Type::Float(_) => Self::from_floats(element, shape, vec![f64::from_bits(word.bits); count]),
            _ => Self::from_ints(element, shape, vec![word.bits as i64; count]),
        };
        (0..count).take_while(|_| word.poison.is_some()).for_each(|index| tensor.set(index, word));
        tensor
    }

    pub(super) fn word(&self, index: usize) -> Word {
        let Data { ints, floats, poison, .. } = &*self.data;
        let bits = floats.get(index).map_or_else(|| ints.get(index).map_or(0, |&int| int as u64), |it| it.to_bits());
        Word { bits, poison: poison.get(index).cloned().flatten() }
    }

    pub(super) fn set(&mut self, index: usize, word: &Word) {
        let Data { ints, floats, poison, charge } = Rc::make_mut(&mut self.data);
        if let Some(float) = floats.get_mut(index) {
            *float = f64::from_bits(word.bits);
        } else if let Some(int) = ints.get_mut(index) {
            *int = word.bits as i64;
        }
        if word.poison.is_some() && poison.is_empty() {
            poison.resize(ints.len() + floats.len(), None);
            *charge = Charge::new(2 * poison.len());
        }
        if let Some(mark) = poison.get_mut(index) {
            mark.clone_from(&word.poison);
        }
    }

    /// The bits of an element, unless it is poison.
    #[inline(always)]
    pub(super) fn peek(&self, index: usize) -> Option<u64> {
        let Data { ints, floats, poison, .. } = &*self.data;
        match (&**ints, &**floats) {
            _ if !poison.is_empty() => self.word(index).plain(),
            (ints, []) => Some(ints[index] as u64),
            (_, floats) => Some(floats[index].to_bits()),
        }
    }

    /// Changes an element, unless that would copy them all, and says whether it did.
    #[inline(always)]
    pub(super) fn poke(&mut self, index: usize, bits: u64) -> bool {
        let Some(Data { ints, floats, poison, .. }) = Rc::get_mut(&mut self.data) else { return false };
        match (&mut **ints, &mut **floats) {
            (ints, []) => ints[index] = bits as i64,
            (_, floats) => floats[index] = f64::from_bits(bits),
        }
        if !poison.is_empty() {
            poison[index] = None;
        }
        true
    }

    /// The integers and the floats, of which one list is empty.
    pub(super) fn elements_mut(&mut self) -> (&mut [i64], &mut [f64]) {
        let data = Rc::make_mut(&mut self.data);
        (&mut data.ints, &mut data.floats)
    }

    pub(super) fn poison(&self) -> &[Poison] {
        &self.data.poison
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

pub(super) fn too_large(shape: &[impl fmt::Debug]) -> crate::diagnostic::Reason {
    reason!(Limit, "sizes {shape:?} would pass the limit of {} elements in memory at once", limits::RUN_ELEMENTS)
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
