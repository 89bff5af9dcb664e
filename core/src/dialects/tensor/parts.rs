//! Ops that cut a part out of a tensor, or make a tensor part of a larger one.

use crate::dialects::row::{Row, many, one, op, optional, required};
use crate::dialects::rules::{I64_ARRAY, I64_ATTR, RANKED_TENSOR, UNIT_ATTR, indices};
use crate::dialects::shaped::window::windowed;
use crate::ir::Traits;

pub const ROWS: &[Row] = &[
    windowed("tensor.extract_slice")
        .doc("Gives the part of a tensor that offsets, sizes and strides pick; it may drop axes of size 1.")
        .operands(&[one("source", RANKED_TENSOR), indices("offsets"), indices("sizes"), indices("strides")])
        .results(&[one("result", RANKED_TENSOR)])
        .result_name(|_, _| Some("extracted_slice".into())),
    windowed("tensor.insert_slice")
        .doc("Gives a copy of a tensor in which the part that offsets, sizes and strides pick is replaced.")
        .operands(&[
            one("source", RANKED_TENSOR),
            one("dest", RANKED_TENSOR),
            indices("offsets"),
            indices("sizes"),
            indices("strides"),
        ])
        .results(&[one("result", RANKED_TENSOR).same_as("dest")])
        .template(
            " $source into $dest[$mixed(offsets, static_offsets)] [$mixed(sizes, static_sizes)] \
             [$mixed(strides, static_strides)]$attrs : $type(source) into $type(dest)",
        )
        .result_name(|_, _| Some("inserted_slice".into())),
    op("tensor.concat")
        .doc("Joins tensors end to end along one axis.")
        .operands(&[many("inputs", RANKED_TENSOR)])
        .results(&[one("result", RANKED_TENSOR)])
        .attributes(&[required("dim", I64_ATTR)])
        .is(Traits::PURE)
        .template(" dim($dim) $inputs$attrs : $signature")
        .result_name(|_, _| Some("concat".into())),
    op("tensor.pad")
        .doc("Adds elements before and after each axis; its region computes them from their indices.")
        .operands(&[one("source", RANKED_TENSOR), indices("low"), indices("high")])
        .results(&[one("result", RANKED_TENSOR)])
        .attributes(&[
            required("static_low", I64_ARRAY),
            required("static_high", I64_ARRAY),
            optional("nofold", UNIT_ATTR),
        ])
        .regions(&["region"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .template(
            " $source{{ nofold$nofold}} low[$mixed(low, static_low)] high[$mixed(high, static_high)] $region$attrs \
             : $type(source) to $type(result)",
        )
        .result_name(|_, _| Some("padded".into())),
];
