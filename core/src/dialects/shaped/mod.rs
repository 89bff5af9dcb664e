//! What the tensor and memref dialects have in common: the ops that both have, and the checks and folds on sizes.

pub mod reassociation;
pub mod window;

use super::row::{Row, op};
use super::rules::index;
use crate::ir::{Slot, Traits};

pub const INDEX_RESULT: &[Slot] = &[index("result")];

/// An op from a `source` to a `dest` of another type.
pub const fn conversion(name: &'static str) -> Row {
    op(name).is(Traits::PURE).template(" $source$attrs : $type(source) to $type(dest)")
}

pub const fn dim(name: &'static str) -> Row {
    op(name)
        .results(INDEX_RESULT)
        .is(Traits::PURE)
        .template("$attrs $source, $index : $type(source)")
        .result_name(|_, _| Some("dim".into()))
}

/// An op that takes its new sizes from the elements of a `shape` operand.
pub const fn reshape(name: &'static str) -> Row {
    op(name).is(Traits::PURE).template(" $source($shape)$attrs : $signature").result_name(|_, _| Some("reshape".into()))
}
