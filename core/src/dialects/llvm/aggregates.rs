//! Reads and replaces the parts of structs, arrays and vectors, which are values and not memory.

use super::fold;
use super::types::{INTEGER, VALUE, is_aggregate, is_compatible, member};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::row::{one, op, required, rows};
use crate::dialects::rules::{ANY, I64_ARRAY, types};
use crate::ir::{Attr, AttrSpec, NewOp, OpView, Traits, Type, TypeRule};
use crate::text::{Parser, Printer};

const AGGREGATE: TypeRule = types("an !llvm.struct or an !llvm.array", is_aggregate);
const VECTOR: TypeRule = types("a vector with one axis", |ty| ty.is_vector() && is_compatible(ty));
const POSITION: &[AttrSpec] = &[required("position", I64_ARRAY)];

rows![
    EXTRACTVALUE = op("llvm.extractvalue")
        .doc("Gives the part of a struct or an array at a fixed position.")
        .operands(&[one("container", AGGREGATE)])
        .results(&[one("res", VALUE)])
        .attributes(POSITION)
        .is(Traits::PURE)
        .syntax(parse_extract, print_extract)
        .verify(|op| verify_part(op, op.result(0).ty()))
        .fold(fold::extract_value),
    INSERTVALUE = op("llvm.insertvalue")
        .doc("Gives a struct or an array with the part at a fixed position replaced.")
        .operands(&[one("container", AGGREGATE), one("value", VALUE)])
        .results(&[one("res", AGGREGATE).same_as("container")])
        .attributes(POSITION)
        .is(Traits::PURE)
        .syntax(parse_insert, print_insert)
        .verify(|op| verify_part(op, op.operand(1).ty())),
    EXTRACTELEMENT = op("llvm.extractelement")
        .doc("Gives one element of a vector.")
        .operands(&[one("vector", VECTOR), one("position", INTEGER)])
        .results(&[one("res", ANY).element_of("vector")])
        .is(Traits::PURE)
        .template(" $vector[$position : $type(position)]$attrs : $type(vector)"),
    INSERTELEMENT = op("llvm.insertelement")
        .doc("Gives a vector with one element replaced.")
        .operands(&[one("vector", VECTOR), one("value", ANY).element_of("vector"), one("position", INTEGER)])
        .results(&[one("res", VECTOR).same_as("vector")])
        .is(Traits::PURE)
        .template(" $value, $vector[$position : $type(position)]$attrs : $type(vector)"),
];

fn part_at<'t>(container: &'t Type, position: &[i64]) -> Result<&'t Type> {
    member(container, position).ok_or_else(|| reason!("{container} has no part at {position:?}"))
}

/// `[0, 1] {...} : type`. Gives the types of the container and of the part.
fn parse_position(p: &mut Parser, op: &mut NewOp) -> Result<(Type, Type)> {
    let position = p.integer_list()?;
    p.attr_dict(&mut op.attrs)?;
    let container = p.colon_type()?;
    let part = part_at(&container, &position)?.clone();
    op.attrs.set("position", Attr::i64s(&position));
    Ok((container, part))
}

fn parse_extract(p: &mut Parser, op: &mut NewOp) -> Result {
    let operand = p.operand()?;
    let (container, part) = parse_position(p, op)?;
    op.results.push(part);
    p.resolve_into(op, &[operand], &[container])
}

fn parse_insert(p: &mut Parser, op: &mut NewOp) -> Result {
    let value = p.operand()?;
    p.expect(",")?;
    let operand = p.operand()?;
    let (container, part) = parse_position(p, op)?;
    op.results.push(container.clone());
    p.resolve_into(op, &[operand, value], &[container, part])
}

fn print_extract(p: &mut Printer, op: OpView) {
    p.text(" ").value(op.operand(0).id).text("[").integers(op.ints("position").unwrap_or_default()).text("]");
    // MLIR ends the line with a space, where the part's type would be.
    p.attr_dict(op, &["position"]).text(" : ").ty(op.operand(0).ty()).text(" ");
}

fn print_insert(p: &mut Printer, op: OpView) {
    print_extract(p.text(" ").value(op.operand(1).id).text(","), op);
}

fn verify_part(op: OpView, given: &Type) -> Result {
    let (container, position) = (op.operand(0).ty(), op.ints("position")?);
    let part = part_at(container, position)?;
    ensure!(part == given, TypeMismatch, "the part of {container} at {position:?} is {part}, not {given}");
    Ok(())
}
