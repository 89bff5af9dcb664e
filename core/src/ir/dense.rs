//! `dense<...>`: the elements of a constant tensor or vector.

use super::{Attr, Type, element_count};
use crate::numeric::Float;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

/// Elements in row-major order, each in whole little-endian bytes. Equal elements are always stored as one, and the
/// bytes are shared between reshapes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dense {
    ty: Type,
    /// The hash of the bytes. Weights can be huge, so it is taken once.
    digest: u64,
    bytes: Rc<Vec<u8>>,
}

impl Hash for Dense {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.ty, self.digest).hash(state);
    }
}

impl Dense {
    /// The bytes that one scalar of this type takes here. A complex number is two such scalars.
    pub fn scalar_size(scalar: &Type) -> usize {
        match scalar {
            Type::Complex(part) => Self::scalar_size(part),
            Type::Float(kind) => kind.width().min(64).div_ceil(8) as usize,
            _ => scalar.width().unwrap_or(8).clamp(1, 128).div_ceil(8) as usize,
        }
    }

    pub fn element_size(element: &Type) -> usize {
        Self::scalar_size(element) * if matches!(element, Type::Complex(_)) { 2 } else { 1 }
    }

    /// `bytes` holds every element of `ty`, or one for a splat.
    pub fn from_bytes(ty: Type, mut bytes: Vec<u8>) -> Self {
        let size = Self::element_size(ty.element());
        if bytes.len() > size && bytes[size..] == bytes[..bytes.len() - size] {
            bytes = bytes[..size].to_vec();
        }
        Self { ty, digest: FxBuildHasher.hash_one(&bytes), bytes: Rc::new(bytes) }
    }

    /// From integer or float attributes of the element type: all of them, or one for a splat.
    pub fn new(ty: Type, elements: impl IntoIterator<Item = Attr>) -> Self {
        let mut bytes = Vec::new();
        elements.into_iter().for_each(|element| Self::encode(&element, ty.element(), &mut bytes));
        Self::from_bytes(ty, bytes)
    }

    pub fn splat(ty: Type, element: Attr) -> Self {
        Self::new(ty, [element])
    }

    pub fn from_i64s(ty: Type, values: &[i64]) -> Self {
        let element = ty.element().clone();
        Self::new(ty, values.iter().map(|&value| Attr::int(value, &element)))
    }

    /// Appends the bytes of one scalar.
    pub fn encode(scalar: &Attr, ty: &Type, bytes: &mut Vec<u8>) {
        let bits = match scalar {
            Attr::Float(float) => float.bits().into(),
            _ => crate::numeric::wrap_unsigned(scalar.as_int().unwrap_or(0), ty.width().unwrap_or(128)),
        };
        bytes.extend_from_slice(&bits.to_le_bytes()[..Self::scalar_size(ty)]);
    }

    /// The same bytes under a type with as many elements of the same size, or under any shape for a splat.
    pub fn retyped(&self, ty: Type) -> Self {
        Self { ty, ..self.clone() }
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    pub fn shared_bytes(&self) -> &Rc<Vec<u8>> {
        &self.bytes
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many elements the type has. For a splat that can be far more than fits in memory.
    pub fn count(&self) -> u64 {
        self.ty.shape().and_then(element_count).map_or(u64::MAX, |count| count as u64)
    }

    pub fn is_splat(&self) -> bool {
        self.bytes.len() == Self::element_size(self.ty.element())
    }

    pub fn splat_value(&self) -> Option<Attr> {
        (self.is_splat() && !matches!(self.ty.element(), Type::Complex(_))).then(|| self.get(0))
    }

    /// The scalar at a row-major index, as an integer or float attribute. Past the end it is zero.
    pub fn get(&self, index: usize) -> Attr {
        let (scalar, parts) = match self.ty.element() {
            Type::Complex(part) => (&**part, 2),
            element => (element, 1),
        };
        let size = Self::scalar_size(scalar);
        let index = if self.bytes.len() == size * parts { index % parts } else { index };
        let mut bits = [0; 16];
        if let Some(bytes) = self.bytes.chunks_exact(size).nth(index) {
            bits[..size].copy_from_slice(bytes);
        }
        let bits = i128::from_le_bytes(bits);
        match scalar {
            Type::Float(kind) => Attr::Float(Float::from_bits(*kind, bits as u64)),
            _ => Attr::int(bits, scalar),
        }
    }

    /// Every element, or `None` for a splat of more than a fold may materialise.
    pub fn elements(&self) -> Option<impl ExactSizeIterator<Item = Attr> + Clone> {
        let count = usize::try_from(self.count()).ok()?;
        (!self.is_splat() || count <= crate::limits::FOLDED_ELEMENTS).then(|| (0..count).map(|index| self.get(index)))
    }

    /// Every element, if they are integers that fit.
    pub fn to_i64s(&self) -> Option<Vec<i64>> {
        self.elements()?.map(|element| element.as_i64()).collect()
    }
}
