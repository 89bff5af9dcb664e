//! Constants, and the ops that compute nothing which TOSA defines.

use super::attributes::INDEX_ELEMENTS;
use super::elements::stored;
use super::sizes::{entry_count, like_first_operand};
use super::syntax::{self, operator};
use super::types::{OUTPUT, SHAPE, TENSOR, shape_rank};
use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{many, one, op, required, rows};
use crate::dialects::rules::{ELEMENTS_ATTR, STRING_ATTR};
use crate::dialects::tosa;
use crate::ir::{Attr, Effects, OpView, Opcode, Traits, Type};

rows![
    CONST = op("tosa.const")
        .doc("Gives a tensor whose elements are written in the program.")
        .verify(verify_tensor)
        .results(OUTPUT)
        .attributes(&[required("values", ELEMENTS_ATTR)])
        .is(Traits::CONSTANT.union(Traits::PURE)),
    CONST_SHAPE = operator("tosa.const_shape", &[], &[one("output", SHAPE)])
        .doc("Gives a list of sizes or offsets that is written in the program.")
        .verify(verify_shape)
        .attributes(&[required("values", INDEX_ELEMENTS)])
        .is(Traits::CONSTANT),
    IDENTITY = operator("tosa.identity", &[one("input1", TENSOR)], OUTPUT)
        .doc("Gives its input unchanged.")
        .infer(like_first_operand)
        .is(Traits::MOVES_ELEMENTS),
    CUSTOM = op("tosa.custom")
        .doc("Stands for an operator outside TOSA, which a backend knows by its name and domain.")
        .operands(&[many("input_list", TENSOR)])
        .results(&[many("output_list", TENSOR)])
        .attributes(&[
            required("operator_name", STRING_ATTR),
            required("domain_name", STRING_ATTR),
            required("implementation_attrs", STRING_ATTR),
        ])
        .syntax(syntax::parse, syntax::print)
        .effects(Effects::all())
        .never_runs("only its backend knows what it computes"),
];

pub fn op_for(value: &Attr, ty: &Type) -> Option<Opcode> {
    match shape_rank(ty) {
        Some(_) => INDEX_ELEMENTS.accepts(value).then_some(tosa::CONST_SHAPE),
        None => value.is_elements().then_some(tosa::CONST),
    }
}

fn values_type(op: OpView) -> Result<Type> {
    op.read("values", Attr::ty)
}

fn verify_tensor(op: OpView) -> Result {
    let (values, result) = (values_type(op)?, op.result(0).ty());
    let holds_them = [result.element(), &stored(op.result(0))].contains(&values.element());
    ensure!(
        values.is_tensor() && holds_them && values.shape() == result.shape(),
        "its values are {values} and its result is {result}, but the two must have the same shape and elements"
    );
    Ok(())
}

fn verify_shape(op: OpView) -> Result {
    let (values, entries) = (values_type(op)?, entry_count(op.result(0)) as i64);
    // An empty shape may be written with one value, which is ignored.
    let fits = matches!(values.shape(), Some(&[count]) if count == entries || (count, entries) == (1, 0));
    ensure!(fits, "its values are {values}, but its result {} needs tensor<{entries}xindex>", op.result(0).ty());
    Ok(())
}
