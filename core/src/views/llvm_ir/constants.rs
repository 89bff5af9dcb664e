//! Constants, which LLVM IR writes where they are used.

use super::spelling::{self, structure};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::llvm::{self, LlvmType};
use crate::ir::{Attr, Dense, Module, OpView, Type};
use crate::limits::FOLDED_ELEMENTS;
use crate::numeric::{Float, FloatKind, wrap_signed};
use crate::stages::Constants;
use std::fmt::Write;

/// Past this many elements, a constant is folded where that is asked for.
const MOST_UNFOLDED: u64 = 16;

/// `None` if the op is an instruction.
pub fn of_op(op: OpView, form: Constants) -> Option<Result<String>> {
    Some(match op.opcode() {
        llvm::CONSTANT => op.read("value", Some).and_then(|value| of_attr(op.module, value, op.result(0).ty(), form)),
        llvm::ADDRESSOF => op.read("global_name", Attr::as_symbol).map(spelling::symbol),
        llvm::ZERO if llvm::is_pointer(op.result(0).ty()) => Ok("null".into()),
        llvm::ZERO => Ok("zeroinitializer".into()),
        llvm::UNDEF => Ok("undef".into()),
        llvm::POISON => Ok("poison".into()),
        _ => return None,
    })
}

pub fn is_elided(module: &Module, value: &Attr) -> bool {
    matches!(value, Attr::Resource(name, _) if !module.resources.contains_key(name))
}

pub fn of_attr(module: &Module, value: &Attr, ty: &Type, form: Constants) -> Result<String> {
    match value {
        Attr::Int(..) | Attr::Float(_) => scalar(value, ty),
        Attr::String(bytes, _) => Ok(format!("c{}", spelling::string(bytes))),
        Attr::Symbol(_) => value.as_symbol().map(spelling::symbol).ok_or_else(|| reason!("{value} is nested")),
        Attr::Dense(dense) => elements(dense, ty, form),
        Attr::Resource(name, written) => {
            let blob = module.resources.get(name).ok_or_else(|| reason!("the input leaves out its elements"))?;
            // A blob starts with its alignment.
            let bytes = blob.get(size_of::<u32>()..).unwrap_or_default();
            let dense = Dense::from_bytes(written.clone(), bytes.to_vec());
            let needed = dense.count().saturating_mul(Dense::element_size(written.element()) as u64);
            ensure!(
                bytes.len() as u64 == needed,
                "its constant has {} bytes, but {written} takes {needed}",
                bytes.len()
            );
            elements(&dense, ty, form)
        }
        Attr::Array(items) => {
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

fn elements(dense: &Dense, ty: &Type, form: Constants) -> Result<String> {
    let count = dense.count();
    if count == 0 || (dense.is_splat() && dense.bytes().iter().all(|&byte| byte == 0)) {
        return Ok("zeroinitializer".into());
    }
    if form == Constants::Folded && count > MOST_UNFOLDED {
        return Ok(format!("[…{count} values…]"));
    }
    ensure!(
        !dense.is_splat() || count <= FOLDED_ELEMENTS as u64,
        Limit,
        "it would list one value {count} times, which is past the limit of {FOLDED_ELEMENTS}"
    );
    let mut text = String::new();
    Level::of(ty)?.write(&mut text, &mut (0..).map(|index| dense.get(index)))?;
    Ok(text)
}

/// An array, a vector or a complex number, down to its scalars. Each part's type is spelled only once.
enum Level<'t> {
    Scalar(&'t Type),
    List { brackets: [&'static str; 2], length: u64, part_type: String, part: Box<Level<'t>> },
}

impl<'t> Level<'t> {
    fn of(ty: &'t Type) -> Result<Self> {
        let (brackets, length, part) = match (ty.data(), ty.shape()) {
            (Some(LlvmType::Array { length, element }), _) => (["[", "]"], *length, element),
            (Some(LlvmType::Struct { fields, .. }), _) => match &fields[..] {
                [real, imaginary] if real == imaginary => (["{ ", " }"], 2, real),
                _ => refuse!("{ty} cannot hold a list of elements"),
            },
            (_, Some(&[lanes])) => (["<", ">"], lanes.unsigned_abs(), ty.element()),
            _ => return Ok(Self::Scalar(ty)),
        };
        Ok(Self::List { brackets, length, part_type: spelling::ty(part)?, part: Box::new(Self::of(part)?) })
    }

    fn write(&self, text: &mut String, scalars: &mut dyn Iterator<Item = Attr>) -> Result {
        match self {
            Self::Scalar(ty) => {
                text.push_str(&scalar(&scalars.next().ok_or_else(|| reason!("it has too few elements"))?, ty)?);
            }
            Self::List { brackets: [open, close], length, part_type, part } => {
                text.push_str(open);
                for position in 0..*length {
                    _ = write!(text, "{}{part_type} ", if position > 0 { ", " } else { "" });
                    part.write(text, scalars)?;
                }
                text.push_str(close);
            }
        }
        Ok(())
    }
}
