//! Constants, and the ops that compute nothing which TOSA defines.

use super::attributes::INDEX_ELEMENTS;
use super::syntax::{self, operator};
use super::types::{OUTPUT, SHAPE, TENSOR, shape_rank};
use crate::dialects::row::{Row, many, one, op, required};
use crate::dialects::rules::{ELEMENTS_ATTR, STRING_ATTR};
use crate::ir::{Attr, Traits, Type};

pub const ROWS: &[Row] = &[
    op("tosa.const")
        .doc("Gives a tensor whose elements are written in the program.")
        .results(OUTPUT)
        .attributes(&[required("values", ELEMENTS_ATTR)])
        .is(Traits::CONSTANT.union(Traits::PURE)),
    operator("tosa.const_shape", &[], &[one("output", SHAPE)])
        .doc("Gives a list of sizes or offsets that is written in the program.")
        .attributes(&[required("values", INDEX_ELEMENTS)])
        .is(Traits::CONSTANT),
    operator("tosa.identity", &[one("input1", TENSOR)], OUTPUT).doc("Gives its input unchanged."),
    op("tosa.custom")
        .doc("Stands for an operator outside TOSA, which a backend knows by its name and domain.")
        .operands(&[many("input_list", TENSOR)])
        .results(&[many("output_list", TENSOR)])
        .attributes(&[
            required("operator_name", STRING_ATTR),
            required("domain_name", STRING_ATTR),
            required("implementation_attrs", STRING_ATTR),
        ])
        .syntax(syntax::parse, syntax::print),
];

pub fn op_for(value: &Attr, ty: &Type) -> Option<&'static str> {
    match shape_rank(ty) {
        Some(_) => INDEX_ELEMENTS.accepts(value).then_some("tosa.const_shape"),
        None => value.is_elements().then_some("tosa.const"),
    }
}
