//! Ops that measure a buffer, or give another view of the same memory.

use super::{ANY_MEMREF, RANKED_MEMREF};
use crate::dialects::row::{Row, one, op};
use crate::dialects::rules::{index, indices, types};
use crate::dialects::shaped::window::windowed;
use crate::dialects::shaped::{self, INDEX_RESULT, reassociation};
use crate::ir::{Traits, Type, TypeRule};

const WITH_AXES: TypeRule = types("a memref with at least one axis", |ty| ty.is_memref() && ty.rank() != Some(0));
const SIZES: TypeRule = types("a memref of rank 1 that holds signless integers or indices", |ty| {
    ty.is_memref() && ty.rank() == Some(1) && (ty.element().is_signless_int() || *ty.element() == Type::Index)
});

pub const ROWS: &[Row] = &[
    shaped::dim("memref.dim")
        .doc("Gives the size of one axis of a buffer.")
        .operands(&[one("source", WITH_AXES), index("index")]),
    op("memref.rank")
        .doc("Gives the number of axes of a buffer.")
        .operands(&[one("memref", ANY_MEMREF)])
        .results(INDEX_RESULT)
        .is(Traits::PURE)
        .template(" $memref$attrs : $type(memref)"),
    shaped::conversion("memref.cast")
        .doc("Gives the same buffer under a type that states more or less of its sizes and layout.")
        .operands(&[one("source", ANY_MEMREF)])
        .results(&[one("dest", ANY_MEMREF)])
        .result_name(|_, _| Some("cast".into())),
    shaped::reshape("memref.reshape")
        .doc("Views a contiguous buffer under the sizes that another buffer holds.")
        .operands(&[one("source", ANY_MEMREF), one("shape", SIZES)])
        .results(&[one("result", ANY_MEMREF)]),
    reassociation::collapse("memref.collapse_shape")
        .doc("Views each group of neighbouring axes of a buffer as one axis.")
        .operands(&[one("src", RANKED_MEMREF)])
        .results(&[one("result", RANKED_MEMREF)])
        .result_name(|_, _| Some("collapse_shape".into())),
    reassociation::expand("memref.expand_shape")
        .doc("Views each axis of a buffer as a group of neighbouring axes.")
        .operands(&[one("src", RANKED_MEMREF), indices("output_shape")])
        .results(&[one("result", RANKED_MEMREF)])
        .result_name(|_, _| Some("expand_shape".into())),
    windowed("memref.subview")
        .doc("Views the part of a buffer that offsets, sizes and strides pick; it may drop axes of size 1.")
        .operands(&[one("source", RANKED_MEMREF), indices("offsets"), indices("sizes"), indices("strides")])
        .results(&[one("result", RANKED_MEMREF)])
        .result_name(|_, _| Some("subview".into())),
];
