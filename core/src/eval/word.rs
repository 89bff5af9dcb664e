//! A number or a pointer as it lies in memory: little-endian, in 1, 2, 4 or 8 bytes.

use super::elements::{Wrap, decode_float, element_size, encode_float, ensure_computable, storage_type};
use super::scalar::Scalar;
use crate::diagnostic::Result;
use crate::ir::Type;
use crate::numeric::FloatKind;

#[derive(Clone, Copy, PartialEq)]
pub struct Word {
    /// In bytes. It is aligned to as many.
    pub size: u64,
    float: Option<FloatKind>,
    wrap: Wrap,
}

impl Word {
    pub fn of(ty: &Type) -> Result<Self> {
        ensure_computable(ty)?;
        let float = if let Type::Float(kind) = *ty { Some(kind) } else { None };
        Ok(Self { size: element_size(ty) as u64, float, wrap: Wrap::to(&storage_type(ty)) })
    }

    /// What memory holds for an element's bits.
    pub fn encode(self, bits: u64) -> u64 {
        self.float.map_or(bits, |kind| encode_float(kind, bits)) & self.wrap.mask()
    }

    pub fn decode(self, encoded: u64) -> u64 {
        self.float.map_or(self.wrap.of(encoded), |kind| decode_float(kind, encoded & self.wrap.mask()))
    }

    /// The same bytes as another word. An integer that changes its size keeps its value.
    #[inline]
    pub fn recast(self, scalar: Scalar, to: Self) -> Scalar {
        match self == to {
            true => scalar,
            false if self.float.is_none() => Scalar { bits: to.decode(scalar.bits), ..scalar },
            false => Scalar { bits: to.decode(self.encode(scalar.bits)), ..scalar },
        }
    }
}
