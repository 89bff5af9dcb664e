//! The elements of a tensor, each in the narrowest machine type that holds it.
//!
//! Outside this file an element is 64 *bits*: an integer as [`Type::wrap`] gives it for its [`storage_type`], and a
//! float as the bits of its `f64`, already rounded to its type. Storing such bits and loading them again loses nothing.

use crate::diagnostic::{Result, ensure};
use crate::dialects::llvm;
use crate::dialects::quant::Storage;
use crate::dialects::tosa::shape_rank;
use crate::ir::{IntType, Sign, Type};
use crate::numeric::{Float, FloatKind};

/// The integer type that holds a quantized element, unsigned if its storage is, or a pointer; any other type itself.
pub fn storage_type(element: &Type) -> Type {
    if llvm::is_pointer(element) {
        return Type::I64;
    }
    let sign = |storage: Storage| if storage.is_signed { Sign::Signless } else { Sign::Unsigned };
    Storage::of(element).map_or_else(|| element.clone(), |it| Type::Int(IntType { width: it.width, sign: sign(it) }))
}

/// A `!tosa.shape` is a list of `index`.
pub fn element_of(ty: &Type) -> &Type {
    if shape_rank(ty).is_some() { &Type::Index } else { ty.element() }
}

pub fn ensure_computable(element: &Type) -> Result {
    let fits = storage_type(element).width().is_some_and(|width| (1..=64).contains(&width));
    ensure!(fits, "the interpreter computes with integers and floats of 1 to 64 bits, and not with {element}");
    Ok(())
}

/// The bytes that one element takes.
pub fn element_size(element: &Type) -> usize {
    storage_type(element).width().map_or(8, |width| width.clamp(8, 64).next_power_of_two() as usize / 8)
}

/// The bits of the element that a float's own encoding stands for.
pub fn decode_float(kind: FloatKind, encoded: u64) -> u64 {
    Float::from_bits(kind, encoded).convert(FloatKind::F64).bits()
}

pub fn encode_float(kind: FloatKind, bits: u64) -> u64 {
    Float::from_bits(FloatKind::F64, bits).convert(kind).bits()
}

/// [`Type::wrap`] for 1 to 64 bits.
#[derive(Clone, Copy, PartialEq)]
pub struct Wrap {
    mask: u64,
    /// The sign bit of a signed type, and otherwise 0.
    sign: u64,
}

impl Wrap {
    pub fn to(ty: &Type) -> Self {
        let width = ty.width().map_or(64, |width| width.clamp(1, 64));
        Self { mask: u64::MAX >> (64 - width), sign: u64::from(ty.wrap(-1) < 0) << (width - 1) }
    }

    /// The type's own bits.
    pub fn mask(self) -> u64 {
        self.mask
    }

    #[inline(always)]
    pub fn of(self, bits: u64) -> u64 {
        ((bits & self.mask) ^ self.sign).wrapping_sub(self.sign)
    }
}

/// Positions that lie `stride` apart.
#[derive(Clone, Copy)]
pub struct Line {
    pub start: usize,
    pub stride: isize,
}

impl Line {
    #[inline(always)]
    pub fn at(self, index: usize) -> usize {
        self.start.wrapping_add_signed(self.stride.wrapping_mul(index as isize))
    }
}

trait Stored: Copy {
    fn load(self) -> u64;
    fn store(bits: u64) -> Self;
}

macro_rules! stored_integers {
    ($($ty:ty),*) => {$(
        impl Stored for $ty {
            #[inline]
            fn load(self) -> u64 {
                i64::from(self) as u64
            }

            #[inline]
            fn store(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
stored_integers!(i8, u8, i16, u16, i32, u32, i64);

impl Stored for f32 {
    #[inline]
    fn load(self) -> u64 {
        f64::from(self).to_bits()
    }

    #[inline]
    fn store(bits: u64) -> Self {
        f64::from_bits(bits) as Self
    }
}

#[derive(Clone, Debug, PartialEq)]
enum List {
    I8(Vec<i8>),
    U8(Vec<u8>),
    I16(Vec<i16>),
    U16(Vec<u16>),
    I32(Vec<i32>),
    U32(Vec<u32>),
    /// Also `ui64` and `f64`, whose bits need no conversion.
    I64(Vec<i64>),
    F32(Vec<f32>),
}

/// Evaluates `$body` with `$items` as the list's vector, whatever its type.
macro_rules! with_items {
    ($list:expr, $items:ident => $body:expr) => {
        match $list {
            List::I8($items) => $body,
            List::U8($items) => $body,
            List::I16($items) => $body,
            List::U16($items) => $body,
            List::I32($items) => $body,
            List::U32($items) => $body,
            List::I64($items) => $body,
            List::F32($items) => $body,
        }
    };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Elements {
    list: List,
    /// A float type that the machine lacks. The list then holds its encodings.
    encoding: Option<FloatKind>,
}

impl From<Vec<f32>> for Elements {
    fn from(floats: Vec<f32>) -> Self {
        Self { list: List::F32(floats), encoding: None }
    }
}

impl Elements {
    pub fn zeroed(element: &Type, count: usize) -> Self {
        let (encoding, is_signed) = match storage_type(element) {
            Type::F32 => return vec![0.0; count].into(),
            Type::Float(kind) => (Some(kind).filter(|kind| kind.width() < 64), false),
            integer => (None, integer.wrap(-1) < 0),
        };
        let list = match (element_size(element), is_signed) {
            (1, true) => List::I8(vec![0; count]),
            (1, false) => List::U8(vec![0; count]),
            (2, true) => List::I16(vec![0; count]),
            (2, false) => List::U16(vec![0; count]),
            (4, true) => List::I32(vec![0; count]),
            (4, false) => List::U32(vec![0; count]),
            _ => List::I64(vec![0; count]),
        };
        Self { list, encoding }
    }

    pub fn len(&self) -> usize {
        with_items!(&self.list, items => items.len())
    }

    pub fn bytes(&self) -> usize {
        with_items!(&self.list, items => size_of_val(items.as_slice()))
    }

    pub fn as_f32(&self) -> Option<&[f32]> {
        if let List::F32(floats) = &self.list { Some(floats) } else { None }
    }

    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        let stored = with_items!(&self.list, items => items[index].load());
        self.encoding.map_or(stored, |kind| decode_float(kind, stored))
    }

    #[inline]
    pub fn set(&mut self, index: usize, bits: u64) {
        let stored = self.encoding.map_or(bits, |kind| encode_float(kind, bits));
        with_items!(&mut self.list, items => items[index] = Stored::store(stored));
    }

    pub fn fill(&mut self, bits: u64) {
        let stored = self.encoding.map_or(bits, |kind| encode_float(kind, bits));
        with_items!(&mut self.list, items => items.fill(Stored::store(stored)));
    }

    pub fn load(&self, line: Line, bits: &mut [u64]) {
        with_items!(&self.list, items => read_line(items, line, bits, Stored::load));
        if let Some(kind) = self.encoding {
            bits.iter_mut().for_each(|bits| *bits = decode_float(kind, *bits));
        }
    }

    /// Loads the elements at these distances from `start`.
    pub fn gather(&self, start: isize, offsets: &[isize], bits: &mut [u64]) {
        let pairs = bits.iter_mut().zip(offsets.iter().map(|offset| (start + offset) as usize));
        match self.encoding {
            Some(_) => pairs.for_each(|(bits, position)| *bits = self.get(position)),
            None => with_items!(&self.list, items => pairs.for_each(|(bits, position)| *bits = items[position].load())),
        }
    }

    pub fn store(&mut self, line: Line, bits: &[u64]) {
        match self.encoding {
            Some(_) => bits.iter().enumerate().for_each(|(index, &bits)| self.set(line.at(index), bits)),
            None => with_items!(&mut self.list, items => write_line(items, line, bits)),
        }
    }

    /// Copies `count` elements of the same type.
    pub fn copy(&mut self, to: Line, source: &Self, from: Line, count: usize) {
        fn copy<T: Copy>(target: &mut [T], start: usize, source: &[T], from: Line, count: usize) {
            read_line(source, from, &mut target[start..][..count], |item| item);
        }
        match (&mut self.list, &source.list, to.stride == 1 && self.encoding == source.encoding) {
            (List::I8(target), List::I8(source), true) => copy(target, to.start, source, from, count),
            (List::U16(target), List::U16(source), true) => copy(target, to.start, source, from, count),
            (List::I32(target), List::I32(source), true) => copy(target, to.start, source, from, count),
            (List::F32(target), List::F32(source), true) => copy(target, to.start, source, from, count),
            _ => (0..count).for_each(|index| self.set(to.at(index), source.get(from.at(index)))),
        }
    }
}

/// The first two cases are those that the compiler turns into SIMD.
fn read_line<T: Copy, U: Copy>(items: &[T], line: Line, to: &mut [U], convert: impl Fn(T) -> U) {
    match line.stride {
        0 => to.fill(convert(items[line.start])),
        1 => to.iter_mut().zip(&items[line.start..]).for_each(|(to, &item)| *to = convert(item)),
        _ => to.iter_mut().enumerate().for_each(|(index, to)| *to = convert(items[line.at(index)])),
    }
}

fn write_line<T: Stored>(items: &mut [T], line: Line, bits: &[u64]) {
    match line.stride {
        1 => items[line.start..].iter_mut().zip(bits).for_each(|(item, &bits)| *item = T::store(bits)),
        _ => bits.iter().enumerate().for_each(|(index, &bits)| items[line.at(index)] = T::store(bits)),
    }
}
