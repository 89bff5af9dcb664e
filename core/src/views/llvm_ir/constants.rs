//! Constants, which LLVM IR writes where they are used.

use super::spelling::{self, structure};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::llvm::{self, Filling, LlvmType};
use crate::ir::{Attr, Dense, Module, OpView, Type, element_count};
use crate::limits::FOLDED_ELEMENTS;
use crate::numeric::{Float, FloatKind, wrap_signed};
use crate::stages::Constants;
use crate::text::MOST_UNFOLDED;
use std::fmt::Write;

/// `None` if the op is an instruction.
pub fn of_op(op: OpView, form: Constants) -> Option<Result<String>> {
    Some(match op.opcode() {
        llvm::CONSTANT => op.read("value", Some).and_then(|value| of_attr(op.module, value, op.result(0).ty(), form)),
        llvm::ADDRESSOF => op.read("global_name", Attr::as_symbol).map(spelling::symbol),
        llvm::ZERO => Ok(filled(Filling::Zero, op.result(0).ty())),
        llvm::UNDEF => Ok(filled(Filling::Undef, op.result(0).ty())),
        llvm::POISON => Ok(filled(Filling::Poison, op.result(0).ty())),
        _ => return None,
    })
}

fn filled(filling: Filling, ty: &Type) -> String {
    let word = match filling {
        Filling::Zero if llvm::is_pointer(ty) => "null",
        Filling::Zero => "zeroinitializer",
        Filling::Undef => "undef",
        Filling::Poison => "poison",
    };
    word.to_owned()
}

pub fn of_attr(module: &Module, value: &Attr, ty: &Type, form: Constants) -> Result<String> {
    match value {
        Attr::Int(..) | Attr::Float(_) => scalar(value, ty),
        Attr::String(bytes, _) => Ok(format!("c{}", spelling::string(bytes))),
        Attr::Symbol(_) => value.as_symbol().map(spelling::symbol).ok_or_else(|| reason!("{value} is nested")),
        Attr::Dense(dense) => elements(dense, ty, form),
        Attr::Resource(name, written) => {
            let bytes = module.resource(name).ok_or_else(|| reason!("the input leaves out its elements"))?;
            let count = written.shape().and_then(element_count).unwrap_or(0) as u64;
            let needed = count.saturating_mul(Dense::element_size(written.element()) as u64);
            ensure!(
                bytes.len() as u64 == needed,
                "its constant has {} bytes, but {written} takes {needed}",
                bytes.len()
            );
            folded(count, form)
                .map_or_else(|| elements(&Dense::from_bytes(written.clone(), bytes.to_vec()), ty, form), Ok)
        }
        Attr::Array(items) => {
            let has_more = llvm::member(ty, &[items.len() as i64]).is_some();
            ensure!(!has_more, "its value has fewer parts than {ty}");
            let part = |(position, item)| {
                let ty = llvm::member(ty, &[position]).ok_or_else(|| reason!("its value has more parts than {ty}"))?;
                Ok(format!("{} {}", spelling::ty(ty)?, of_attr(module, item, ty, form)?))
            };
            let parts = (0..).zip(items.iter()).map(part).collect::<Result<Vec<_>>>()?;
            Ok(match ty.data() {
                Some(&LlvmType::Struct { is_packed, .. }) => structure(&parts, is_packed),
                _ => format!("[{}]", parts.join(", ")),
            })
        }
        _ if let Some(filling) = Filling::of(value) => Ok(filled(filling, ty)),
        _ => refuse!("its constant is written in a form that Stepdown does not translate"),
    }
}

fn scalar(value: &Attr, ty: &Type) -> Result<String> {
    let integer = |bits: i128, width| match width {
        1 => (bits & 1 == 1).to_string(),
        _ => wrap_signed(bits, width).to_string(),
    };
    match (value, ty) {
        (Attr::Int(value, _), Type::Int(int)) => Ok(integer(*value, int.width)),
        (Attr::Float(value), Type::Int(int)) => Ok(integer(value.bits().into(), int.width)),
        (Attr::Float(value), Type::Float(kind)) if value.kind == *kind => float(*value),
        _ => refuse!("{value} is no value of {ty}"),
    }
}

/// LLVM reads a `float` as a `double` that must fit it exactly, in hex too.
fn float(value: Float) -> Result<String> {
    let (bits, number) = (value.bits(), value.value());
    Ok(match value.kind {
        FloatKind::F16 => format!("0xH{bits:04X}"),
        FloatKind::BF16 => format!("0xR{bits:04X}"),
        FloatKind::F32 | FloatKind::F64 if number.is_finite() => match format!("{number:?}") {
            digits if digits.contains('.') => digits,
            digits => digits.replace('e', ".0e"),
        },
        FloatKind::F32 => format!("0x{:016X}", bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29),
        FloatKind::F64 => format!("0x{bits:016X}"),
        kind => refuse!("Stepdown does not translate constants of {}", kind.name()),
    })
}

fn folded(count: u64, form: Constants) -> Option<String> {
    (form == Constants::Folded && count > MOST_UNFOLDED).then(|| format!("[…{count} values…]"))
}

/// A splat fills the type, whatever its own size. MLIR does not check that a global's other values do.
fn elements(dense: &Dense, ty: &Type, form: Constants) -> Result<String> {
    if dense.count() == 0 || (dense.is_splat() && dense.bytes().iter().all(|&byte| byte == 0)) {
        return Ok("zeroinitializer".into());
    }
    let levels = Level::of(ty)?;
    ensure!(dense.is_splat() || !matches!(levels, Level::Scalable(_)), "the lanes of {ty} can only all be the same");
    let count = levels.scalars() / if matches!(dense.ty().element(), Type::Complex(_)) { 2 } else { 1 };
    ensure!(
        dense.is_splat() || dense.count() == count,
        "its value has {} elements, but {ty} has {count}",
        dense.count()
    );
    if let Some(folded) = folded(count, form) {
        return Ok(folded);
    }
    ensure!(
        !dense.is_splat() || count <= FOLDED_ELEMENTS as u64,
        Limit,
        "it would list one value {count} times, which is past the limit of {FOLDED_ELEMENTS}"
    );
    let (mut text, mut written) = (String::new(), 0);
    levels.write(&mut text, &mut |ty| {
        written += 1;
        scalar(&dense.get(written - 1), ty)
    })?;
    Ok(text)
}

/// An array, a vector or a complex number, down to its scalars. Each part's type is spelled only once.
enum Level<'t> {
    Scalar(&'t Type),
    /// A vector whose length is known only at run time, with the type of its lanes.
    Scalable(&'t Type),
    List {
        brackets: [&'static str; 2],
        length: u64,
        part_type: String,
        part: Box<Level<'t>>,
    },
}

impl<'t> Level<'t> {
    fn of(ty: &'t Type) -> Result<Self> {
        let (brackets, length, part) = match (ty.data(), ty.shape()) {
            (Some(LlvmType::Array { length, element }), _) => (["[", "]"], *length, element),
            (Some(LlvmType::Struct { fields, .. }), _) => match &fields[..] {
                [real, imaginary] if real == imaginary => (["{ ", " }"], 2, real),
                _ => refuse!("{ty} cannot hold a list of elements"),
            },
            _ if ty.shaped().is_some_and(|shaped| !shaped.scalable_axes.is_empty()) => {
                return Ok(Self::Scalable(ty.element()));
            }
            (_, Some(&[lanes])) => (["<", ">"], lanes.unsigned_abs(), ty.element()),
            _ => return Ok(Self::Scalar(ty)),
        };
        Ok(Self::List { brackets, length, part_type: spelling::ty(part)?, part: Box::new(Self::of(part)?) })
    }

    fn scalars(&self) -> u64 {
        match self {
            Self::Scalar(_) | Self::Scalable(_) => 1,
            Self::List { length, part, .. } => length.saturating_mul(part.scalars()),
        }
    }

    fn write(&self, text: &mut String, next: &mut dyn FnMut(&Type) -> Result<String>) -> Result {
        match self {
            Self::Scalar(ty) => text.push_str(&next(ty)?),
            Self::Scalable(ty) => _ = write!(text, "splat ({} {})", spelling::ty(ty)?, next(ty)?),
            // However many parts it has, it is not listed.
            Self::List { .. } if self.scalars() == 0 => text.push_str("zeroinitializer"),
            Self::List { brackets: [open, close], length, part_type, part } => {
                text.push_str(open);
                for position in 0..*length {
                    _ = write!(text, "{}{part_type} ", if position > 0 { ", " } else { "" });
                    part.write(text, next)?;
                }
                text.push_str(close);
            }
        }
        Ok(())
    }
}
