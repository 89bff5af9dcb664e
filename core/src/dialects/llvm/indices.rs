//! The indices of `llvm.getelementptr`, each of which is a number in the op or an operand.

use crate::ir::{OpView, Value};
use crate::numeric::wrap_signed;

/// The entry of `rawConstantIndices` that stands for the next operand.
pub const DYNAMIC_INDEX: i64 = i32::MIN as i64;
/// A constant index is kept in this many bits.
const INDEX_BITS: u32 = 29;

/// An index of `llvm.getelementptr`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GepIndex {
    Constant(i32),
    Dynamic(Value),
}

impl GepIndex {
    /// `None` for a number that is too large to be written in the op.
    pub fn constant(number: i128) -> Option<Self> {
        (wrap_signed(number, INDEX_BITS) == number).then_some(Self::Constant(number as i32))
    }

    /// Its entry in `rawConstantIndices`.
    pub fn raw(self) -> i64 {
        match self {
            Self::Constant(number) => number.into(),
            Self::Dynamic(_) => DYNAMIC_INDEX,
        }
    }

    pub fn value(self) -> Option<Value> {
        match self {
            Self::Constant(_) => None,
            Self::Dynamic(value) => Some(value),
        }
    }
}

pub fn gep_indices(op: OpView<'_>) -> impl Iterator<Item = GepIndex> {
    let mut operands = op.operands().skip(1);
    op.ints("rawConstantIndices").unwrap_or_default().iter().map(move |&raw| match raw {
        DYNAMIC_INDEX => GepIndex::Dynamic(operands.next().map_or(Value::MISSING, |operand| operand.id)),
        _ => GepIndex::Constant(raw as i32),
    })
}
