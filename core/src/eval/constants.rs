//! Turns constant attributes into scalars and tensors.

use super::budget::Budget;
use super::buffer;
use super::elements::{Wrap, decode_float, ensure_computable, storage_type};
use super::scalar::Scalar;
use super::tensor::Tensor;
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::GRAMMAR;
use crate::dialects::tosa::shape_rank;
use crate::ir::{Attr, Dense, OpView, Type, ValueView};
use crate::text::parse_sparse;

/// The bits of a value that is a constant integer or float.
pub fn scalar_constant(value: ValueView) -> Option<u64> {
    let attr = value.constant()?;
    ensure_computable(value.ty()).ok()?;
    match attr {
        Attr::Float(float) if value.ty().is_float() => Some(decode_float(float.kind, float.bits())),
        // The LLVM dialect holds a float that it lacks as an integer.
        Attr::Float(float) => Some(value.ty().wrap(float.bits().into()) as u64),
        _ => Some(value.ty().wrap(attr.as_int()?) as u64),
    }
}

/// The constant `attr` of `op`, as a value of type `ty`.
pub fn constant(budget: &mut Budget, op: OpView, attr: &Attr, ty: &Type) -> Result<Tensor> {
    let (element, shape) = match shape_rank(ty) {
        Some(rank) => (Type::Index, vec![rank]),
        None if ty.static_shape().is_some() => (ty.element().clone(), Tensor::shape_of(ty)?),
        None => (ty.element().clone(), Tensor::shape_of(&attr.ty().unwrap_or(Type::None))?),
    };
    let (count, stored) = (budget.reserve(&element, &shape)?, storage_type(&element));
    let mut scalar = Vec::new();
    let bytes = match attr {
        Attr::Dense(dense) => dense.bytes(),
        Attr::Int(..) | Attr::Float(_) => {
            Dense::encode(attr, &stored, &mut scalar);
            &scalar
        }
        Attr::Resource(name, _) => match op.module.resource(name) {
            Some(bytes) => bytes,
            None => {
                let written = ty.with_shape(attr.ty().as_ref().and_then(Type::shape).unwrap_or(&[]));
                return budget.observer.elided(op, &written);
            }
        },
        Attr::Verbatim(text, written) if text.starts_with("sparse<") => {
            let zeros = Tensor::filled(element, shape, count, &Scalar::default());
            return if &**text == "sparse<>" { Ok(zeros) } else { sparse(budget, op, text, written, zeros) };
        }
        _ => refuse!("its constant is written in a form that the interpreter does not read"),
    };
    let (size, wrap) = (Dense::scalar_size(&stored), Wrap::to(&stored));
    let bits_at = |index: usize| {
        let encoded = bytes[index * size..][..size].iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
        if let Type::Float(kind) = stored { decode_float(kind, encoded) } else { wrap.of(encoded) }
    };
    if bytes.len() == size && !matches!(attr, Attr::Resource(..)) {
        return Ok(Tensor::filled(element, shape, count, &Scalar::of(bits_at(0))));
    }
    let needed = count * size;
    ensure!(bytes.len() == needed, "its constant has {} bytes, but {ty} takes {needed}", bytes.len());
    if stored == Type::F32 {
        let floats: Vec<_> = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        return Ok(Tensor::new(element, shape, floats.into()));
    }
    Ok(Tensor::from_bits(element, shape, count, bits_at))
}

/// Puts the listed values into `tensor`. Of two with the same indices, the first counts.
fn sparse(budget: &mut Budget, op: OpView, text: &str, written: &Type, mut tensor: Tensor) -> Result<Tensor> {
    let (indices, values) = parse_sparse(text, written, &GRAMMAR)?;
    let values = constant(budget, op, &values, &values.ty().unwrap_or(Type::None))?;
    let sizes = Tensor::shape_of(written)?;
    ensure!(buffer::count(&sizes) == tensor.len(), "its constant is a {written}, which has another number of elements");
    for (entry, value) in (0..values.len()).rev().map(|entry| (entry, values.get(entry))) {
        let point = indices.iter().skip(entry * sizes.len());
        let position = sizes.iter().zip(point).fold(0, |outer, (size, &index)| outer * size + index as usize);
        tensor.set(position, &value);
    }
    Ok(tensor)
}
