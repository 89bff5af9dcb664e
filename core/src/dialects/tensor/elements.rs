//! Ops on a tensor's elements.

use crate::dialects::row::{Row, one, op};
use crate::dialects::rules::{ANY, RANKED_TENSOR, indices, types};
use crate::dialects::shaped;
use crate::ir::{Traits, TypeRule};

const NUMBERS: TypeRule =
    types("a tensor of integers or floats", |ty| ty.is_tensor() && (ty.element().is_int() || ty.element().is_float()));

pub const ROWS: &[Row] = &[
    op("tensor.extract")
        .doc("Reads the element at the given indices.")
        .operands(&[one("tensor", RANKED_TENSOR), indices("indices")])
        .results(&[one("result", ANY).element_of("tensor")])
        .is(Traits::PURE)
        .template(" $tensor[$indices]$attrs : $type(tensor)")
        .result_name(|_, _| Some("extracted".into())),
    op("tensor.insert")
        .doc("Gives a copy of a tensor in which the element at the given indices is replaced.")
        .operands(&[one("scalar", ANY).element_of("dest"), one("dest", RANKED_TENSOR), indices("indices")])
        .results(&[one("result", RANKED_TENSOR).same_as("dest")])
        .is(Traits::PURE)
        .template(" $scalar into $dest[$indices]$attrs : $type(dest)")
        .result_name(|_, _| Some("inserted".into())),
    shaped::conversion("tensor.bitcast")
        .doc("Reads the bits of each element as another type of the same width.")
        .operands(&[one("source", NUMBERS)])
        .results(&[one("dest", NUMBERS)]),
];
