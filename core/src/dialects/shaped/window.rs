//! A window: the offsets, sizes and strides that pick a part of a tensor or memref.

use crate::dialects::row::{Row, op, required};
use crate::dialects::rules::I64_ARRAY;
use crate::ir::{AttrSpec, Traits};

const ATTRS: &[AttrSpec] = &[
    required("static_offsets", I64_ARRAY),
    required("static_sizes", I64_ARRAY),
    required("static_strides", I64_ARRAY),
];

/// An op that gives a window of its `source`.
pub const fn windowed(name: &'static str) -> Row {
    op(name).attributes(ATTRS).is(Traits::PURE).template(
        " $source[$mixed(offsets, static_offsets)] [$mixed(sizes, static_sizes)] [$mixed(strides, static_strides)]\
         $attrs : $type(source) to $type(result)",
    )
}
