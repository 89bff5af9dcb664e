//! The memref dialect: buffers, which are what tensors become once they are given a place in memory.

mod element;
mod global;
pub mod layout;
mod memory;
mod metadata;
mod placement;
mod stack;
mod views;

pub use element::element_bits;
pub use global::ops::*;
pub use memory::before_forgetful_cast;
pub use memory::ops::*;
pub(super) use memory::skip_cast;
pub use metadata::base_type;
pub use metadata::ops::*;
pub use placement::Placement;
pub use stack::ops::*;
pub use stack::{is_allocation, is_allocation_scope};
pub use views::ops::*;
pub use views::{ensure_castable, subview_axes, subview_axes_by_strides};

use super::row::{Dialect, dialect, optional};
use super::rules::types;
use crate::ir::{Attr, AttrRule, AttrSpec, Type, TypeRule, ValueView};

pub static DIALECT: Dialect =
    dialect("memref", &[global::ROWS, memory::ROWS, stack::ROWS, views::ROWS, metadata::ROWS]);

pub const ANY_MEMREF: TypeRule = types("a memref", Type::is_memref);
pub(super) const RANKED_MEMREF: TypeRule = types("a ranked memref", |ty| ty.is_memref() && ty.rank().is_some());

const ALIGNMENT: AttrSpec = optional(
    "alignment",
    AttrRule::Where(
        "an i64 that is a power of two",
        |attr| matches!(attr, Attr::Int(bytes, Type::I64) if bytes.count_ones() == 1),
    ),
);

/// The ranked buffer that `value` is cast from.
fn before_cast(value: ValueView) -> Option<ValueView> {
    Some(value.defined_by(CAST)?.operand(0)).filter(|source| source.ty().rank().is_some())
}
