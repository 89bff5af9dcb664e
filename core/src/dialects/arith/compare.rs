//! Comparisons, and the choice between two values.

use super::{BOOLEANS, FAST_MATH, FLOATS, INTEGERS, fold, like_result, verdict};
use crate::diagnostic::{Result, ensure};
use crate::dialects::Bufferize;
use crate::dialects::row::{one, op, required, rows};
use crate::dialects::rules::ANY;
use crate::ir::{AttrRule, AttrSpec, NewOp, OpView, Traits, Type};
use crate::text::{Parser, Printer};

pub const INTEGER_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_PREDICATES: &[&str] = &[
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true",
];
const CMPF_ATTRIBUTES: &[AttrSpec] = &[required("predicate", AttrRule::Keyword(FLOAT_PREDICATES)), FAST_MATH[0]];

rows![
    CMPI = op("arith.cmpi")
        .doc("Compares two integers, as signed where the predicate starts with s and as unsigned where with u.")
        .operands(&[one("lhs", INTEGERS), one("rhs", INTEGERS).same_as("lhs")])
        .results(&[verdict("result", "lhs")])
        .attributes(&[required("predicate", AttrRule::Keyword(INTEGER_PREDICATES))])
        .is(Traits::PURE.union(Traits::SCALARIZABLE))
        .template(" $predicate, $lhs, $rhs$attrs : $type(lhs)")
        .fold(fold::cmpi),
    CMPF = op("arith.cmpf")
        .doc("Compares two floats; a NaN makes a predicate that starts with o false, and one that starts with u true.")
        .operands(&[one("lhs", FLOATS), one("rhs", FLOATS).same_as("lhs")])
        .results(&[verdict("result", "lhs")])
        .attributes(CMPF_ATTRIBUTES)
        .is(Traits::PURE.union(Traits::SCALARIZABLE))
        .template(" $predicate, $lhs, $rhs{{ fastmath$fastmath}}$attrs : $type(lhs)")
        .fold(fold::cmpf),
    SELECT = op("arith.select")
        .doc("Gives the first value where the condition is true, and the second where it is false.")
        .operands(&[one("condition", BOOLEANS), like_result("true_value", ANY), like_result("false_value", ANY)])
        .results(&[one("result", ANY)])
        .is(Traits::PURE.union(Traits::SCALARIZABLE))
        .syntax(parse_select, print_select)
        .verify(verify_select)
        .fold(fold::select)
        .bufferize(Bufferize::Select),
];

fn parse_select(p: &mut Parser, op: &mut NewOp) -> Result {
    let operands = p.operands()?;
    p.attr_dict(&mut op.attrs)?;
    let first = p.colon_type()?;
    let (condition, result) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
    op.results.push(result.clone());
    p.resolve_into(op, &operands, &[condition, result.clone(), result])
}

fn print_select(p: &mut Printer, op: OpView) {
    let condition = Some(op.operand(0).ty()).filter(|ty| ty.shaped().is_some());
    p.text(" ").values(op.operands()).attr_dict(op, &[]).text(" : ");
    p.types(condition.into_iter().chain(op.result_types()));
}

fn verify_select(op: OpView) -> Result {
    let (condition, result) = (op.operand(0).ty(), op.result(0).ty());
    ensure!(
        *condition == Type::I1 || *condition == result.with_element(&Type::I1),
        "its condition is {condition}, but must be one i1, or an i1 for each element of {result}"
    );
    Ok(())
}
