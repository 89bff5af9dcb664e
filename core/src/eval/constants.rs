//! Turns constant attributes into tensors.

use super::{Machine, Tensor, storage_type};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::tosa::shape_rank;
use crate::ir::{Attr, Dense, OpView, Type};
use crate::numeric::{Float, FloatKind};

impl Machine<'_> {
    /// The constant `attr` of `op`, as a value of type `ty`.
    pub fn constant(&mut self, op: OpView, attr: &Attr, ty: &Type) -> Result<Tensor> {
        let (element, shape) = match shape_rank(ty) {
            Some(rank) => (&Type::Index, vec![rank]),
            None if ty.static_shape().is_some() => (ty.element(), Tensor::shape_of(ty)?),
            None => (ty.element(), Tensor::shape_of(&attr.ty().unwrap_or(Type::None))?),
        };
        ensure_computable(element)?;
        let count = self.reserve(&shape)?;
        self.spend(count as u64)?;
        let mut scalar = Vec::new();
        let bytes = match attr {
            Attr::Dense(dense) => dense.bytes(),
            Attr::Int(..) | Attr::Float(_) => {
                Dense::encode(attr, &storage_type(element), &mut scalar);
                &scalar
            }
            Attr::Resource(name, _) => match self.module.resources.get(name) {
                Some(blob) => blob.get(size_of::<u32>()..).unwrap_or(&[]),
                None => {
                    return self
                        .observer
                        .elided(op, &ty.with_shape(attr.ty().as_ref().and_then(Type::shape).unwrap_or(&[])));
                }
            },
            _ => refuse!("its constant is written in a form that the interpreter does not read"),
        };
        let stored = storage_type(element);
        let size = Dense::scalar_size(&stored);
        let is_splat = bytes.len() == size && !matches!(attr, Attr::Resource(..));
        let needed = count * size;
        ensure!(is_splat || bytes.len() == needed, "its constant has {} bytes, but {ty} takes {needed}", bytes.len());
        let words = bytes.chunks_exact(size).map(|bytes| {
            let mut word = [0; 8];
            word[..size].copy_from_slice(bytes);
            u64::from_le_bytes(word)
        });
        Ok(match stored {
            Type::Float(kind) => {
                let values = words.map(|bits| match kind {
                    FloatKind::F32 => f32::from_bits(bits as u32).into(),
                    _ => Float::from_bits(kind, bits).value(),
                });
                Tensor::from_floats(element.clone(), shape, repeated(values.collect(), count))
            }
            _ => {
                let values = words.map(|bits| stored.wrap(bits.into()) as i64);
                Tensor::from_ints(element.clone(), shape, repeated(values.collect(), count))
            }
        })
    }
}

/// A splat's one element as often as its tensor has elements.
fn repeated<T: Copy>(values: Vec<T>, count: usize) -> Vec<T> {
    if let [only] = values[..] { vec![only; count] } else { values }
}

pub fn ensure_computable(element: &Type) -> Result {
    let fits = storage_type(element).width().is_some_and(|width| (1..=64).contains(&width));
    ensure!(fits, "the interpreter computes with integers and floats of 1 to 64 bits, and not with {element}");
    Ok(())
}
