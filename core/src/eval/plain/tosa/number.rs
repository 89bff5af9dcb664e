//! Arithmetic within an element type: floats round to it, and integers must fit in it.

use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::eval::elements::storage_type;
use crate::eval::tensor::Tensor;
use crate::ir::Type;
use crate::numeric::{Float, FloatKind, apply_scale, max_signed, max_unsigned, min_signed};
use std::fmt::Display;
use std::marker::PhantomData;

/// How an element type stores its numbers.
pub struct Format {
    pub ty: Type,
    pub width: u32,
    pub min: i128,
    pub max: i128,
}

impl Format {
    pub fn of(element: &Type) -> Self {
        let ty = storage_type(element);
        let width = ty.width().unwrap_or(64).clamp(1, 64);
        let (min, max) = range(width, ty.wrap(-1) > 0);
        Self { ty, width, min, max }
    }

    /// The number that a stored integer stands for. They differ only in the upper half of `ui64`.
    pub fn read(&self, stored: i64) -> i128 {
        if self.min == 0 { (stored as u64).into() } else { stored.into() }
    }

    pub fn wrap(&self, value: i128) -> i64 {
        self.ty.wrap(value) as i64
    }

    pub fn saturate(&self, value: i128) -> i64 {
        value.clamp(self.min, self.max) as i64
    }

    /// `value`, which is the result of `formula`, if the type can hold it.
    pub fn fit(&self, value: i128, formula: impl Display) -> Result<i64> {
        if (self.min..=self.max).contains(&value) { Ok(value as i64) } else { Err(self.overflow(formula)) }
    }

    fn overflow(&self, formula: impl Display) -> Reason {
        reason!("{formula} overflows {}", self.ty).note("TOSA leaves the result of an overflow undefined")
    }

    pub fn round(&self, value: f64) -> f64 {
        match self.ty {
            Type::Float(FloatKind::F32) => value as f32 as f64,
            Type::Float(kind) => Float::new(kind, value).value(),
            _ => value,
        }
    }
}

/// The lowest and the highest integer of a width.
pub fn range(width: u32, is_unsigned: bool) -> (i128, i128) {
    if is_unsigned { (0, max_unsigned(width) as i128) } else { (min_signed(width), max_signed(width)) }
}

/// The elements of a tensor, read as integers or as floats.
#[derive(Clone, Copy)]
pub struct Numbers<'a, N>(&'a Tensor, PhantomData<N>);

impl<'a, N: Number> Numbers<'a, N> {
    pub fn of(tensor: &'a Tensor) -> Result<Self> {
        N::ensure_kind(&tensor.element).map(|()| Self(tensor, PhantomData))
    }

    pub fn at(self, index: usize) -> N {
        N::from_bits(self.0.bits_at(index))
    }

    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn iter(self) -> impl Iterator<Item = N> {
        (0..self.len()).map(move |index| self.at(index))
    }
}

/// An element as an op computes with it: `i64` or `f64`.
pub trait Number: Copy + Default + PartialEq {
    /// Refuses floats for integers, and integers for floats.
    fn ensure_kind(element: &Type) -> Result;
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
    fn one() -> Self;
    fn less(self, zero_point: Self) -> Self;
    fn convert(self, format: &Format) -> Result<Self>;
    fn add(self, other: Self, format: &Format) -> Result<Self>;
    /// An integer product keeps its low bits.
    fn multiply(self, other: Self, format: &Format) -> Self;
    /// `self + a * b`.
    fn add_product(self, a: Self, b: Self, format: &Format) -> Result<Self>;
    /// The larger number, or the smaller.
    fn extreme(self, other: Self, search: &Search) -> Self;
    fn is_nan(self) -> bool;
    /// The weights of two neighbours, for a position that is `part / whole` of the way. Integers are not divided.
    fn weights(part: i64, whole: i64, format: &Format) -> [Self; 2];
}

/// A search for the largest or the smallest number.
pub struct Search {
    pub largest: bool,
    pub ignores_nan: bool,
    pub format: Format,
}

impl Number for i64 {
    fn ensure_kind(element: &Type) -> Result {
        ensure!(!element.is_float(), "it has {element} elements where TOSA needs integers");
        Ok(())
    }

    fn from_bits(bits: u64) -> Self {
        bits as Self
    }

    fn to_bits(self) -> u64 {
        self as u64
    }

    fn one() -> Self {
        1
    }

    fn less(self, zero_point: Self) -> Self {
        self.saturating_sub(zero_point)
    }

    fn convert(self, format: &Format) -> Result<Self> {
        format.fit(self.into(), self)
    }

    fn add(self, other: Self, format: &Format) -> Result<Self> {
        format.fit(format.read(self) + format.read(other), format_args!("the sum {self} + {other}"))
    }

    fn multiply(self, other: Self, format: &Format) -> Self {
        format.wrap(self.wrapping_mul(other).into())
    }

    fn add_product(self, a: Self, b: Self, format: &Format) -> Result<Self> {
        let sum = a.checked_mul(b).and_then(|product| self.checked_add(product));
        let sum = sum.filter(|&sum| (format.min..=format.max).contains(&sum.into()));
        sum.ok_or_else(|| format.overflow(format_args!("the sum {self} + {a} * {b}")))
    }

    fn extreme(self, other: Self, search: &Search) -> Self {
        if (search.format.read(self) < search.format.read(other)) == search.largest { other } else { self }
    }

    fn is_nan(self) -> bool {
        false
    }

    fn weights(part: i64, whole: i64, _: &Format) -> [Self; 2] {
        [whole - part, part]
    }
}

impl Number for f64 {
    fn ensure_kind(element: &Type) -> Result {
        ensure!(element.is_float(), "it has {element} elements where TOSA needs floats");
        Ok(())
    }

    fn from_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn to_bits(self) -> u64 {
        self.to_bits()
    }

    fn one() -> Self {
        1.0
    }

    fn less(self, zero_point: Self) -> Self {
        self - zero_point
    }

    fn convert(self, format: &Format) -> Result<Self> {
        Ok(format.round(self))
    }

    fn add(self, other: Self, format: &Format) -> Result<Self> {
        Ok(format.round(self + other))
    }

    fn multiply(self, other: Self, format: &Format) -> Self {
        format.round(self * other)
    }

    fn add_product(self, a: Self, b: Self, format: &Format) -> Result<Self> {
        Ok(format.round(self + format.round(a * b)))
    }

    fn extreme(self, other: Self, search: &Search) -> Self {
        match (search.largest, search.ignores_nan) {
            (true, false) => libm::fmaximum(self, other),
            (true, true) => libm::fmaximum_num(self, other),
            (false, false) => libm::fminimum(self, other),
            (false, true) => libm::fminimum_num(self, other),
        }
    }

    fn is_nan(self) -> bool {
        self.is_nan()
    }

    fn weights(part: i64, whole: i64, format: &Format) -> [Self; 2] {
        let fraction = format.round(part as f64 / whole as f64);
        [format.round(1.0 - fraction), fraction]
    }
}

/// `value * multiplier / 2^shift`, rounded, under the preconditions of a 32-bit multiplier or of a 16-bit one.
pub fn scale(value: i64, multiplier: i64, shift: i64, scale32: bool, double_round: bool) -> Result<i64> {
    ensure!(multiplier >= 0, "its multiplier is {multiplier}, but must not be negative");
    ensure!((2..=62).contains(&shift), "its shift is {shift}, but must be from 2 to 62");
    let end = 1 << (shift - 1);
    ensure!(
        !scale32 || (-end..end).contains(&value),
        "it scales {value}, but a shift of {shift} allows only values from {} to {}",
        -end,
        end - 1
    );
    let scaled = apply_scale(value, multiplier, shift, double_round);
    let scaled = scaled.ok_or_else(|| reason!("{value} * {multiplier} overflows i64"))?;
    i32::try_from(scaled).map(i64::from).map_err(|_| reason!("{value} * {multiplier} / 2^{shift} overflows i32"))
}
