//! Scalar ops on a strip of elements at once.
//!
//! The ops that networks spend their time in have a loop of their own, which the compiler turns into SIMD. Any other
//! calls the plain evaluator's function for each lane.

use crate::dialects::arith;
use crate::eval::elements::{Wrap, storage_type};
use crate::eval::meaning::meaning;
use crate::eval::scalar_ops::{Function, Kind, Operation, integer_predicate};
use crate::ir::{OpView, Type};

/// The longest strip: enough to hide the cost of choosing each op, and few enough to stay in the processor's cache.
pub const LANES: usize = 128;

/// One value of a body, at the points of a strip.
#[derive(Clone)]
pub struct Strip {
    pub bits: Vec<u64>,
    /// Which lanes are poison. Empty if none is.
    pub poison: Vec<bool>,
}

impl Strip {
    pub fn filled(bits: u64, lanes: usize) -> Self {
        Self { bits: vec![bits; lanes], poison: Vec::new() }
    }

    pub fn has_poison(&self) -> bool {
        self.poison.contains(&true)
    }

    fn is_poison(&self, lane: usize) -> bool {
        self.poison.get(lane) == Some(&true)
    }
}

/// What a matrix product must know of a kernel: that it adds or multiplies in this type, rounding or wrapping.
#[derive(Clone, PartialEq)]
pub enum Role {
    Add(Type),
    Multiply(Type),
    Other,
}

type Loop = Box<dyn Fn([&[u64]; 3], &mut [u64], &mut Vec<bool>)>;

pub struct Kernel {
    each_lane: Loop,
    pub kind: Kind,
    pub role: Role,
}

impl Kernel {
    /// `compute` gives `None` for poison.
    pub fn new(compute: impl Fn(u64, u64, u64) -> Option<u64> + 'static) -> Self {
        let each_lane = move |[a, b, c]: [&[u64]; 3], results: &mut [u64], poison: &mut Vec<bool>| {
            let (operands, mut is_defined) = (a.iter().zip(b).zip(c), true);
            for (result, ((&a, &b), &c)) in results.iter_mut().zip(operands.clone()) {
                let bits = compute(a, b, c);
                is_defined &= bits.is_some();
                *result = bits.unwrap_or(0);
            }
            if !is_defined {
                poison.extend(operands.take(results.len()).map(|((&a, &b), &c)| compute(a, b, c).is_none()));
            }
        };
        Self { each_lane: Box::new(each_lane), kind: Kind::Plain, role: Role::Other }
    }

    /// The kernel, where a result that is undefined is an error at once.
    pub fn or_error(self) -> Self {
        Self { kind: Kind::Division, ..self }
    }

    pub fn on_f32(compute: impl Fn(f32, f32) -> f32 + 'static) -> Self {
        let single = |bits| f64::from_bits(bits) as f32;
        Self::new(move |a, b, _| Some(f64::from(compute(single(a), single(b))).to_bits()))
    }

    pub fn on_i64(compute: impl Fn(i64, i64) -> i64 + 'static) -> Self {
        Self::new(move |a, b, _| Some(compute(a as i64, b as i64) as u64))
    }

    /// `a + b` in `f32`, or in an integer type.
    pub fn add(ty: &Type) -> Self {
        let wrap = Wrap::to(ty);
        let kernel = if *ty == Type::F32 {
            Self::on_f32(|a, b| a + b)
        } else {
            Self::new(move |a, b, _| Some(wrap.of(a.wrapping_add(b))))
        };
        Self { role: Role::Add(ty.clone()), ..kernel }
    }

    pub fn subtract(ty: &Type) -> Self {
        let wrap = Wrap::to(ty);
        if *ty == Type::F32 {
            Self::on_f32(|a, b| a - b)
        } else {
            Self::new(move |a, b, _| Some(wrap.of(a.wrapping_sub(b))))
        }
    }

    pub fn multiply(ty: &Type) -> Self {
        let wrap = Wrap::to(ty);
        let kernel = if *ty == Type::F32 {
            Self::on_f32(|a, b| a * b)
        } else {
            Self::new(move |a, b, _| Some(wrap.of(a.wrapping_mul(b))))
        };
        Self { role: Role::Multiply(ty.clone()), ..kernel }
    }

    /// Of floats, where a NaN wins and -0 is less than 0, or of signed integers.
    pub fn maximum(ty: &Type) -> Self {
        if !ty.is_float() {
            return Self::on_i64(i64::max);
        }
        Self::new(|a, b, _| {
            let (x, y) = (f64::from_bits(a), f64::from_bits(b));
            let larger = if x.is_nan() | (x > y) { a } else { b };
            Some(if x == y { a & b } else { larger })
        })
    }

    pub fn minimum(ty: &Type) -> Self {
        if !ty.is_float() {
            return Self::on_i64(i64::min);
        }
        Self::new(|a, b, _| {
            let (x, y) = (f64::from_bits(a), f64::from_bits(b));
            let smaller = if x.is_nan() | (x < y) { a } else { b };
            Some(if x == y { a | b } else { smaller })
        })
    }

    pub fn of(operation: Operation) -> Self {
        let Operation { op, function, kind, promises } = operation;
        let kernel = match promises {
            Some(promises) => Self::new(Box::new(move |a, b, c| {
                function(a, b, c).filter(|&result| promises.are_kept([a, b, c], result))
            }) as Function),
            None => Self::with_own_loop(op).unwrap_or_else(|| Self::new(function)),
        };
        Self { kind, ..kernel }
    }

    fn with_own_loop(op: OpView) -> Option<Self> {
        let [from, to] = [op.operand(0), op.result(0)].map(|value| storage_type(value.ty()));
        let (wrap, width) = (Wrap::to(&to), u64::from(to.width()?));
        // The bits of such an integer are its value as an `i64`.
        let is_signed = !from.is_float() && from.wrap(-1) < 0;
        Some(match meaning(op) {
            arith::SELECT => Self::new(|a, b, c| Some(if a != 0 { b } else { c })),
            arith::ADDF if to == Type::F32 => Self::add(&to),
            arith::SUBF if to == Type::F32 => Self::subtract(&to),
            arith::MULF if to == Type::F32 => Self::multiply(&to),
            arith::DIVF if to == Type::F32 => Self::on_f32(|a, b| a / b),
            arith::MAXIMUMF => Self::maximum(&to),
            arith::MINIMUMF => Self::minimum(&to),
            arith::ADDI => Self::add(&to),
            arith::SUBI => Self::subtract(&to),
            arith::MULI => Self::multiply(&to),
            _ if !is_signed => return None,
            arith::EXTSI | arith::TRUNCI | arith::INDEX_CAST => Self::new(move |a, _, _| Some(wrap.of(a))),
            arith::EXTUI => {
                let mask = u64::MAX >> (64 - from.width()?);
                Self::new(move |a, _, _| Some(wrap.of(a & mask)))
            }
            arith::MAXSI => Self::maximum(&to),
            arith::MINSI => Self::minimum(&to),
            arith::SHLI => Self::new(move |a, b, _| (b < width).then(|| wrap.of(a << b))),
            arith::SHRSI => Self::new(move |a, b, _| (b < width).then(|| (a as i64 >> b) as u64)),
            arith::CMPI => {
                let ([less, equal, greater], is_unsigned) = integer_predicate(op)?;
                let flip = if is_unsigned { i64::MIN } else { 0 };
                Self::on_i64(move |a, b| {
                    let (a, b) = (a ^ flip, b ^ flip);
                    i64::from((less & (a < b)) | (equal & (a == b)) | (greater & (a > b)))
                })
            }
            _ => return None,
        })
    }

    /// Computes the first lanes of `result`. Says whether it could: a division with poison may be an error.
    #[inline]
    pub fn apply(&self, [a, b, c]: [&Strip; 3], result: &mut Strip, lanes: usize) -> bool {
        result.poison.clear();
        (self.each_lane)([&a.bits, &b.bits, &c.bits], &mut result.bits[..lanes], &mut result.poison);
        if !(a.poison.is_empty() && b.poison.is_empty() && c.poison.is_empty()) {
            result.poison.resize(lanes, false);
            for (lane, is_poison) in result.poison.iter_mut().enumerate() {
                *is_poison |= a.is_poison(lane)
                    || match self.kind {
                        Kind::Select => if a.bits[lane] != 0 { b } else { c }.is_poison(lane),
                        _ => b.is_poison(lane) || c.is_poison(lane),
                    };
            }
        }
        self.kind != Kind::Division || !result.has_poison()
    }
}
