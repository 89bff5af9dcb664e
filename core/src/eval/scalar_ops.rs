//! The ops that compute one element from up to three: those of arith, math and index, what they are lowered to, and
//! `tosa.apply_scale`.
//!
//! Their arithmetic is that of `numeric`, which the folders use too. This file adds the types, and poison.

use super::elements::{Wrap, decode_float, element_of, encode_float, ensure_computable, storage_type};
use super::errors::{blame, unknown_op};
use super::layout::is_aggregate;
use super::leaning::{Leaning, may_lean, waives_digits_near_zero};
use super::meaning::meaning;
use super::promises::Promises;
use super::scalar::{Cause, Scalar, no_result};
use crate::diagnostic::{Result, ensure};
use crate::dialects::builtin::UNREALIZED_CONVERSION_CAST as CAST;
use crate::dialects::{arith, index, llvm, math, tensor, tosa};
use crate::ir::{Attr, OpView, Opcode, Type};
use crate::numeric::{self, Float, FloatKind, Int};
use std::rc::Rc;

/// Computes the bits of one result, if it is defined. It ignores the operands that its op does not have.
pub type Function = Box<dyn Fn(u64, u64, u64) -> Option<u64>>;

/// How to compute one result of an op.
pub struct Operation<'m> {
    pub op: OpView<'m>,
    pub function: Function,
    pub kind: Kind,
    pub promises: Option<Promises>,
}

/// How an op treats what is undefined.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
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
        let is_arithmetic = [&arith::DIALECT, &math::DIALECT, &index::DIALECT].iter().any(|dialect| dialect.has(op));
        let opcode = meaning(op);
        let is_scalar = is_arithmetic && op.operands().len() > 0
            || opcode != op.opcode()
            || matches!(opcode, tosa::APPLY_SCALE | tensor::BITCAST | CAST | llvm::INTR_IS_FPCLASS);
        if !is_scalar || is_descriptor_cast(op) || op.kind().spec().is_none() {
            return Ok(Vec::new());
        }
        ensure!(!op.is(CAST) || (op.operands().len(), op.results().len()) == (1, 1), "it is no cast of one value");
        if !(opcode == arith::SELECT && is_aggregate(op.result(0).ty())) {
            op.operand_types().chain(op.result_types()).try_for_each(|ty| ensure_computable(element_of(ty)))?;
        }
        let kind = match opcode {
            arith::SELECT => Kind::Select,
            arith::DIVSI | arith::DIVUI | arith::CEILDIVSI | arith::CEILDIVUI | arith::FLOORDIVSI => Kind::Division,
            arith::REMSI | arith::REMUI | index::REMU => Kind::Division,
            _ => Kind::Plain,
        };
        let operation =
            |result| Ok(Self { op, function: function(op, opcode, result)?, kind, promises: Promises::of(op) });
        (0..op.results().len()).map(operation).collect()
    }

    /// As [`Self::of`], in a run that may lean.
    pub fn leaning(op: OpView<'m>, leaning: Option<Leaning>) -> Result<Vec<Self>> {
        let operations = Self::of(op)?;
        let (Some(leaning), &Type::Float(kind)) = (leaning.filter(|_| may_lean(op)), op.result(0).element()) else {
            return Ok(operations);
        };
        let lean = |Self { function: exact, op, kind: treatment, promises }| {
            let is_rough = waives_digits_near_zero(op);
            let function = any(move |a, b, c| {
                Some(leaning.approximated(is_rough, kind, a, f64::from_bits(exact(a, b, c)?)).to_bits())
            });
            Self { op, function, kind: treatment, promises }
        };
        Ok(operations.into_iter().map(lean).collect())
    }

    /// Operands that the op does not have may be any of those that it has.
    #[inline]
    pub fn apply(&self, operands: [&Scalar; 3]) -> Result<Scalar> {
        let ([a, b, c], module) = (operands, self.op.module);
        let poison = match self.kind {
            Kind::Select => a.poison.as_ref().or(if a.bits != 0 { b } else { c }.poison.as_ref()),
            Kind::Division => b.defined(module).map(|_| a.poison.as_ref())?,
            Kind::Plain => operands.iter().find_map(|scalar| scalar.poison.as_ref()),
        };
        let (operands, result) = ([a.bits, b.bits, c.bits], (self.function)(a.bits, b.bits, c.bits));
        if let Some(bits) = result.filter(|&bits| self.promises.as_ref().is_none_or(|it| it.are_kept(operands, bits))) {
            return Ok(Scalar { bits, poison: poison.cloned() });
        }
        let cause = || Rc::new(Cause { op: self.op.id, operands: Some(operands) });
        match self.kind {
            Kind::Division if result.is_none() => Err(blame(self.op, no_result(module, self.op.id, operands))),
            _ => Ok(Scalar { bits: 0, poison: Some(poison.cloned().unwrap_or_else(cause)) }),
        }
    }
}

/// Whether the op casts between a memref and the values that stand for it in the LLVM dialect.
pub fn is_descriptor_cast(op: OpView) -> bool {
    let (mut from, mut to) = (op.operand_types(), op.result_types());
    let is_lowered = |ty: &Type| is_aggregate(ty) || llvm::is_pointer(ty);
    op.is(CAST)
        && (from.clone().any(Type::is_memref) && to.clone().any(is_lowered)
            || from.any(is_lowered) && to.any(Type::is_memref))
}

/// An op's operands, padded with its last to the three that an [`Operation`] takes.
pub fn three<T>(operands: &[T]) -> Option<[&T; 3]> {
    let last = operands.last()?;
    Some([0, 1, 2].map(|index| operands.get(index).unwrap_or(last)))
}

/// Whether an `arith.cmpi` holds for operands that are less, equal and greater, and whether it reads them as unsigned.
pub fn integer_predicate(op: OpView) -> Option<([bool; 3], bool)> {
    let predicate = op.case("predicate").ok()?;
    Some(([0, 1, 2].map(|a| numeric::compare_integers(predicate, int(a, 8), int(1, 8))), predicate.starts_with('u')))
}

fn any(compute: impl Fn(u64, u64, u64) -> Option<u64> + 'static) -> Function {
    Box::new(compute)
}

fn function(op: OpView, opcode: Opcode, result: usize) -> Result<Function> {
    let [from, to] = [op.operand(0), op.result(result)].map(|value| storage_type(element_of(value.ty())));
    let function = match (&from, &to) {
        _ if opcode == arith::SELECT => Some(any(|a, b, c| Some(if a != 0 { b } else { c }))),
        // A conversion may have been told that an index has 32 bits.
        (Type::Index, Type::Int(_)) | (Type::Int(_), Type::Index) if opcode == CAST => {
            integer_to_integer(op, arith::INDEX_CAST, result, from.width().unwrap_or(64), Wrap::to(&to))
        }
        _ if matches!(opcode, CAST | arith::BITCAST | tensor::BITCAST) => Some(bitcast(from.clone(), to.clone())?),
        (&Type::Float(from), &Type::Float(to)) => float_to_float(op, opcode, result, from, to),
        (&Type::Float(from), _) => float_to_integer(op, opcode, from, to.width().unwrap_or(64), Wrap::to(&to)),
        (_, &Type::Float(to)) => {
            let (width, signed) = (from.width().unwrap_or(64), opcode == arith::SITOFP);
            Some(any(move |a, _, _| Some(int(a, width).to_float(signed, to).value().to_bits())))
        }
        _ => integer_to_integer(op, opcode, result, from.width().unwrap_or(64), Wrap::to(&to)),
    };
    function.ok_or_else(unknown_op)
}

fn int(bits: u64, width: u32) -> Int {
    Int::new(bits.into(), width)
}

fn bitcast(from: Type, to: Type) -> Result<Function> {
    ensure!(from.width() == to.width(), "{from} and {to} differ in width, so the cast has no meaning of its own");
    let wrap = Wrap::to(&to);
    Ok(any(move |a, _, _| {
        let bits = match from {
            Type::Float(kind) => encode_float(kind, a),
            _ => a,
        };
        Some(match to {
            Type::Float(kind) => decode_float(kind, bits),
            _ => wrap.of(bits),
        })
    }))
}

fn integer_to_integer(op: OpView, opcode: Opcode, result: usize, width: u32, wrap: Wrap) -> Option<Function> {
    let name = opcode.name();
    Some(match opcode {
        arith::CMPI => {
            let (holds, is_unsigned) = integer_predicate(op)?;
            // Extending the sign keeps the order of unsigned numbers too.
            let signed = move |bits| int(bits, width).signed() as i64;
            any(move |a, b, _| {
                let (a, b) = (signed(a), signed(b));
                let order = if is_unsigned { (a as u64).cmp(&(b as u64)) } else { a.cmp(&b) };
                Some(holds[(order as isize + 1) as usize].into())
            })
        }
        tosa::APPLY_SCALE => {
            let twice = op.case("rounding_mode").ok()? == "DOUBLE_ROUND";
            any(move |a, b, c| Some(wrap.of(numeric::apply_scale(a as i64, b as i64, c as i64, twice)? as u64)))
        }
        _ if op.operands().len() == 1 => {
            let unary = numeric::integer_unary(name)?;
            let is_set = |flag| op.attr(flag).and_then(Attr::as_int).is_some_and(|bit| bit != 0);
            let least = wrap.of(wrap.mask() ^ (wrap.mask() >> 1));
            let spoiled = is_set("is_zero_poison").then_some(0).or(is_set("is_int_min_poison").then_some(least));
            any(move |a, _, _| (spoiled != Some(a)).then(|| wrap.of(unary(int(a, width)) as u64)))
        }
        _ => {
            let binary = if result == 0 { numeric::integer_binary(name) } else { numeric::integer_excess(name) }?;
            any(move |a, b, _| Some(wrap.of(binary(int(a, width), int(b, width))? as u64)))
        }
    })
}

fn float_to_integer(op: OpView, opcode: Opcode, from: FloatKind, width: u32, wrap: Wrap) -> Option<Function> {
    let float = f64::from_bits;
    Some(match opcode {
        llvm::INTR_IS_FPCLASS => {
            let classes = op.int("bit").ok()?;
            any(move |a, _, _| Some((classes >> float_class(float(a), from) & 1) as u64))
        }
        arith::CMPF => {
            let predicate = op.case("predicate").ok()?.trim_start_matches('_');
            any(move |a, b, _| Some(numeric::compare_floats(predicate, float(a), float(b)).into()))
        }
        arith::FPTOSI | arith::FPTOUI => {
            let signed = opcode == arith::FPTOSI;
            any(move |a, _, _| {
                Some(wrap.of(Int::from_float(Float::from_bits(FloatKind::F64, a), signed, width)?.signed() as u64))
            })
        }
        _ => {
            let test = numeric::float_test(op.name())?;
            any(move |a, _, _| Some(test(Float::new(from, float(a))).into()))
        }
    })
}

/// The bit of `llvm.intr.is.fpclass` for a float: 1 for a NaN, which is taken as quiet, then 2 to 9 from -infinity up.
fn float_class(value: f64, kind: FloatKind) -> u32 {
    let magnitude =
        [f64::from_bits(1), kind.smallest_normal(), f64::INFINITY].iter().filter(|&&it| value.abs() >= it).count()
            as u32;
    match value.is_sign_negative() {
        _ if value.is_nan() => 1,
        true => 5 - magnitude,
        false => 6 + magnitude,
    }
}

fn float_to_float(op: OpView, opcode: Opcode, result: usize, from: FloatKind, to: FloatKind) -> Option<Function> {
    let float = f64::from_bits;
    let single = |value: f64| Some((value as f32 as f64).to_bits());
    let rounded = move |value: f64| Some(to.round(value).to_bits());
    // No library has functions on narrower floats, so every lowering computes those in f32.
    let is_narrow = to.width() < 32 && math::DIALECT.defines(opcode);
    let from_library = move |value: f64| rounded(if is_narrow { value as f32 as f64 } else { value });
    Some(match (opcode, from) {
        (arith::EXTF | arith::TRUNCF, _) => {
            let mode = op.int("roundingmode").unwrap_or(0);
            any(move |a, _, _| Some(to.round_in_mode(float(a), mode).to_bits()))
        }
        (math::FMA, FloatKind::F32) => {
            any(move |a, b, c| single(libm::fmaf(float(a) as f32, float(b) as f32, float(c) as f32).into()))
        }
        (math::FMA, _) => any(move |a, b, c| rounded(libm::fma(float(a), float(b), float(c)))),
        (math::CLAMPF, _) => any(move |a, low, high| {
            let (low, high) = (float(low), float(high));
            (low <= high).then(|| libm::fmaximum(libm::fminimum(float(a), high), low).to_bits())
        }),
        (math::FPOWI, _) => {
            let width = op.operand(1).element().width()?;
            any(move |a, b, _| rounded(libm::pow(float(a), int(b, width).signed() as f64)))
        }
        // It is rounded twice, as the division that it is lowered to.
        (math::RSQRT, _) => any(move |a, _, _| rounded(to.round(float(a).sqrt()).recip())),
        _ if op.operands().len() == 1 => {
            let name = if opcode == math::SINCOS { *[math::SIN, math::COS].get(result)? } else { opcode }.name();
            let unary = numeric::float_unary(name)?;
            any(move |a, _, _| from_library(unary(float(a))))
        }
        _ => {
            let binary = numeric::float_binary(opcode.name())?;
            any(move |a, b, _| from_library(binary(float(a), float(b))))
        }
    })
}
