//! The ops that compute one element from up to three: those of arith, math and index, and `tosa.apply_scale`.

use super::constants::ensure_computable;
use super::storage_type;
use super::word::{Cause, Word};
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa::shape_rank;
use crate::ir::{OpView, Type};
use crate::numeric::{self, Float, FloatKind, Int};
use std::rc::Rc;

/// The same computation in two forms.
pub struct Kernel {
    pub rows: Rows,
    pub single: Single,
}

/// Computes a row of results from rows of operands, and says whether all are defined. Working on rows spreads the cost
/// of choosing the op over many elements.
type Rows = Box<dyn Fn([&[u64]; 3], &mut [u64]) -> bool>;

/// Computes one result, if it is defined.
pub type Single = Box<dyn Fn(u64, u64, u64) -> Option<u64>>;

/// How to compute one result of an op.
pub struct Operation<'m> {
    pub op: OpView<'m>,
    pub kernel: Kernel,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// An undefined result is poison, and so is any result of poison.
    Plain,
    /// An undefined result is an error at once.
    Division,
    /// The operand that is not chosen may be poison.
    Select,
}

impl<'m> Operation<'m> {
    /// One for each result; none if the op is of another sort.
    pub fn of(op: OpView<'m>) -> Result<Vec<Self>> {
        let name = op.name();
        let is_scalar = matches!(op.kind().dialect(), "arith" | "math" | "index") && op.operands().len() > 0
            || matches!(name, "tosa.apply_scale" | "tensor.bitcast" | CAST);
        if !is_scalar || op.kind().spec().is_none() {
            return Ok(Vec::new());
        }
        ensure!(name != CAST || (op.operands().len(), op.results().len()) == (1, 1), "it is no cast of one value");
        op.operand_types().chain(op.result_types()).try_for_each(|ty| ensure_computable(element_of(ty)))?;
        let kind = match name {
            "arith.select" => Kind::Select,
            "arith.divf" | "arith.remf" => Kind::Plain,
            _ if name.contains("div") || name.contains(".rem") => Kind::Division,
            _ => Kind::Plain,
        };
        (0..op.results().len()).map(|result| Ok(Self { op, kernel: kernel(op, result)?, kind })).collect()
    }

    /// Operands that the op does not have may be any of those that it has.
    pub fn apply(&self, operands: [&Word; 3]) -> Result<Word> {
        let ([a, b, c], module) = (operands, self.op.module);
        let poison = match self.kind {
            Kind::Select => a.poison.as_ref().or(if a.bits != 0 { b } else { c }.poison.as_ref()),
            Kind::Division => b.defined(module).map(|_| a.poison.as_ref())?,
            Kind::Plain => operands.iter().find_map(|word| word.poison.as_ref()),
        };
        if let Some(bits) = (self.kernel.single)(a.bits, b.bits, c.bits) {
            return Ok(Word { bits, poison: poison.cloned() });
        }
        let cause = Cause::new(self.op.id, operands.map(|word| word.bits));
        match self.kind {
            Kind::Division => Err(super::machine::blame(self.op, cause.undefined(module))),
            _ => Ok(Word { bits: 0, poison: Some(poison.cloned().unwrap_or_else(|| Rc::new(cause))) }),
        }
    }
}

const CAST: &str = "builtin.unrealized_conversion_cast";

pub fn element_of(ty: &Type) -> &Type {
    if shape_rank(ty).is_some() { &Type::Index } else { ty.element() }
}

#[inline(always)]
fn on_rows(compute: impl Fn(u64, u64, u64) -> Option<u64> + 'static) -> Rows {
    Box::new(move |[a, b, c], results| {
        let operands = a.iter().zip(b).zip(c);
        results
            .iter_mut()
            .zip(operands)
            .all(|(result, ((&a, &b), &c))| compute(a, b, c).map(|bits| *result = bits).is_some())
    })
}

/// A loop of its own, for the ops that networks spend their time in.
fn rows(compute: impl Fn(u64, u64, u64) -> Option<u64> + Clone + 'static) -> Kernel {
    Kernel { rows: on_rows(compute.clone()), single: Box::new(compute) }
}

/// One copy of the loop, for the ops whose speed matters less than the size of the code.
fn any(compute: impl Fn(u64, u64, u64) -> Option<u64> + Clone + 'static) -> Kernel {
    Kernel { rows: on_rows(Box::new(compute.clone()) as Single), single: Box::new(compute) }
}

fn kernel(op: OpView, result: usize) -> Result<Kernel> {
    let [from, to] = [op.operand(0), op.result(result)].map(|value| storage_type(element_of(value.ty())));
    let name = op.name();
    let kernel = match (&from, &to) {
        _ if name == "arith.select" => Some(rows(|a, b, c| Some(if a != 0 { b } else { c }))),
        _ if name == CAST || name.ends_with(".bitcast") => Some(bitcast(from.clone(), to.clone())?),
        (&Type::Float(from), &Type::Float(to)) => float_to_float(op, result, from, to),
        (&Type::Float(from), _) => float_to_integer(op, from, Wrap::to(&to)),
        (_, &Type::Float(to)) => {
            let (width, signed) = (from.width().unwrap_or(64), name == "arith.sitofp");
            Some(any(move |a, _, _| Some(int(a, width).to_float(signed, to).value().to_bits())))
        }
        _ => integer_to_integer(op, result, from.width().unwrap_or(64), Wrap::to(&to)),
    };
    kernel.ok_or_else(super::machine::unknown_op)
}

/// [`Type::wrap`] for up to 64 bits.
#[derive(Clone, Copy)]
struct Wrap {
    unused_bits: u32,
    is_signed: bool,
}

impl Wrap {
    fn to(ty: &Type) -> Self {
        Self { unused_bits: 64 - ty.width().unwrap_or(64), is_signed: ty.wrap(-1) < 0 }
    }

    #[inline(always)]
    fn of(self, bits: u64) -> u64 {
        let high = bits << self.unused_bits;
        if self.is_signed { (high as i64 >> self.unused_bits) as u64 } else { high >> self.unused_bits }
    }
}

fn int(bits: u64, width: u32) -> Int {
    Int::new(bits.into(), width)
}

fn bitcast(from: Type, to: Type) -> Result<Kernel> {
    ensure!(from.width() == to.width(), "{from} and {to} differ in width, so the cast has no meaning of its own");
    let wrap = Wrap::to(&to);
    Ok(any(move |a, _, _| {
        let bits = match from {
            Type::Float(kind) => Float::from_bits(FloatKind::F64, a).convert(kind).bits(),
            _ => a,
        };
        Some(match to {
            Type::Float(kind) => Float::from_bits(kind, bits).convert(FloatKind::F64).bits(),
            _ => wrap.of(bits),
        })
    }))
}

fn integer_to_integer(op: OpView, result: usize, width: u32, wrap: Wrap) -> Option<Kernel> {
    let name = op.name();
    Some(match name {
        "arith.addi" => rows(move |a, b, _| Some(wrap.of(a.wrapping_add(b)))),
        "arith.subi" => rows(move |a, b, _| Some(wrap.of(a.wrapping_sub(b)))),
        "arith.muli" => rows(move |a, b, _| Some(wrap.of(a.wrapping_mul(b)))),
        "arith.extsi" if width > 1 => rows(|a, _, _| Some(a)),
        "arith.cmpi" => {
            let predicate = op.case("predicate").ok()?;
            any(move |a, b, _| Some(numeric::compare_integers(predicate, int(a, width), int(b, width)).into()))
        }
        "tosa.apply_scale" => {
            let twice = op.case("rounding_mode").ok()? == "DOUBLE_ROUND";
            any(move |a, b, c| Some(wrap.of(numeric::apply_scale(a as i64, b as i64, c as i64, twice)? as u64)))
        }
        _ if op.operands().len() == 1 => {
            let unary = numeric::integer_unary(name)?;
            any(move |a, _, _| Some(wrap.of(unary(int(a, width)) as u64)))
        }
        _ => {
            let binary = if result == 0 { numeric::integer_binary(name) } else { numeric::integer_excess(name) }?;
            any(move |a, b, _| Some(wrap.of(binary(int(a, width), int(b, width))? as u64)))
        }
    })
}

fn float_to_integer(op: OpView, from: FloatKind, wrap: Wrap) -> Option<Kernel> {
    let float = f64::from_bits;
    Some(match op.name() {
        "arith.cmpf" => {
            let predicate = op.case("predicate").ok()?;
            any(move |a, b, _| Some(numeric::compare_floats(predicate, float(a), float(b)).into()))
        }
        name @ ("arith.fptosi" | "arith.fptoui") => {
            let (signed, width) = (name == "arith.fptosi", 64 - wrap.unused_bits);
            any(move |a, _, _| {
                Some(wrap.of(Int::from_float(Float::from_bits(FloatKind::F64, a), signed, width)?.signed() as u64))
            })
        }
        name => {
            let test = numeric::float_test(name)?;
            any(move |a, _, _| Some(test(Float::new(from, float(a))).into()))
        }
    })
}

fn float_to_float(op: OpView, result: usize, from: FloatKind, to: FloatKind) -> Option<Kernel> {
    let float = f64::from_bits;
    let single = |value: f64| Some((value as f32 as f64).to_bits());
    let rounded = move |value: f64| Some(to.round(value).to_bits());
    Some(match (op.name(), from) {
        ("arith.addf", FloatKind::F32) => rows(move |a, b, _| single(float(a) + float(b))),
        ("arith.mulf", FloatKind::F32) => rows(move |a, b, _| single(float(a) * float(b))),
        ("arith.extf" | "arith.truncf", _) => {
            let mode = op.int("roundingmode").unwrap_or(0);
            any(move |a, _, _| Some(to.round_in_mode(float(a), mode).to_bits()))
        }
        ("math.fma", FloatKind::F32) => {
            any(move |a, b, c| single(libm::fmaf(float(a) as f32, float(b) as f32, float(c) as f32).into()))
        }
        ("math.fma", _) => any(move |a, b, c| rounded(libm::fma(float(a), float(b), float(c)))),
        ("math.clampf", _) => any(move |a, low, high| {
            let (low, high) = (float(low), float(high));
            (low <= high).then(|| libm::fmaximum(libm::fminimum(float(a), high), low).to_bits())
        }),
        ("math.fpowi", _) => {
            let width = op.operand(1).element().width()?;
            any(move |a, b, _| rounded(libm::pow(float(a), int(b, width).signed() as f64)))
        }
        (name, _) if op.operands().len() == 1 => {
            let name = if name == "math.sincos" { ["math.sin", "math.cos"].get(result)? } else { name };
            let unary = numeric::float_unary(name)?;
            any(move |a, _, _| rounded(unary(float(a))))
        }
        (name, _) => {
            let binary = numeric::float_binary(name)?;
            any(move |a, b, _| rounded(binary(float(a), float(b))))
        }
    })
}
