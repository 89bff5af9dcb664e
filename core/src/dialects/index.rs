//! The index dialect: arithmetic on sizes and positions, whose width is that of the target.

pub use ops::*;

use super::arith::fold;
use super::row::{Dialect, Folded, Row, dialect, one, op, required, rows};
use super::rules::{index, types};
use crate::diagnostic::{Result, ensure};
use crate::ir::{Attr, AttrRule, Hazard, NewOp, OpView, Opcode, Slot, Traits, Type, TypeRule};
use crate::known_faults::Faults;
use crate::text::{Parser, Printer};

pub static DIALECT: Dialect = dialect("index", &[ROWS]).constants(|_, ty| (*ty == Type::Index).then_some(CONSTANT));

const OPERANDS: &[Slot] = &[index("lhs"), index("rhs")];
const RESULT: &[Slot] = &[index("result")];
const INTEGER: TypeRule = types("an integer or index", Type::is_int_or_index);
const INPUT: &[Slot] = &[one("input", INTEGER)];
const OUTPUT: &[Slot] = &[one("output", INTEGER)];

const fn binary(opcode: Opcode, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .operands(OPERANDS)
        .results(RESULT)
        .is(Traits::PURE)
        .template(" $lhs, $rhs$attrs")
        .fold(fold_binary)
}

const fn cast(opcode: Opcode, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .operands(INPUT)
        .results(OUTPUT)
        .is(Traits::PURE)
        .template(" $input$attrs : $type(input) to $type(output)")
        .verify(verify_cast)
        .fold(|op, _| fold_constants(op))
}

rows![
    CONSTANT = op("index.constant")
        .doc("Gives a constant index.")
        .attributes(&[required("value", AttrRule::Where("an index", |attr| matches!(attr, Attr::Int(_, Type::Index))))])
        .results(RESULT)
        .is(Traits::CONSTANT.union(Traits::PURE))
        .syntax(parse_constant, print_constant)
        .result_name(|op, _| Some(format!("idx{}", op.int("value").ok()?).into())),
    ADD = binary("index.add", "Adds two indices.").is(Traits::COMMUTATIVE),
    SUB = binary("index.sub", "Subtracts the second index from the first."),
    MUL = binary("index.mul", "Multiplies two indices.").is(Traits::COMMUTATIVE),
    REMU = binary("index.remu", "Gives the remainder of an unsigned division of indices.")
        .hazard(Hazard::Unknown)
        .fold(fold_remainder),
    CASTS = cast("index.casts", "Converts between index and an integer type, as signed."),
    CASTU = cast("index.castu", "Converts between index and an integer type, as unsigned."),
];

fn parse_constant(p: &mut Parser, op: &mut NewOp) -> Result {
    p.attr_dict(&mut op.attrs)?;
    op.attrs.set("value", p.scalar(&Type::Index)?);
    op.results.push(Type::Index);
    Ok(())
}

fn print_constant(p: &mut Printer, op: OpView) {
    p.attr_dict(op, &["value"]).text(" ").each(op.int("value"), Printer::display);
}

pub(super) fn verify_cast(op: OpView) -> Result {
    let (from, to) = (op.operand(0).element(), op.result(0).element());
    ensure!(
        (*from == Type::Index) != (*to == Type::Index),
        "it casts {from} to {to}, but exactly one of the two must be index"
    );
    Ok(())
}

/// MLIR 22 does not pass poison through these ops.
fn fold_constants(op: OpView) -> Option<Folded> {
    if op.operands().any(fold::is_poison) { None } else { fold::integer_constants(op) }
}

fn fold_binary(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    fold_constants(op).or_else(|| match (op.opcode(), rhs.constant_int()?) {
        (ADD | SUB, 0) | (MUL, 1) => Some(Folded::Value(lhs.id)),
        (MUL, 0) => Some(Folded::Constant(Attr::int(0, &Type::Index))),
        _ => None,
    })
}

/// An index may have 32 bits or 64, so this folds only where both give the same.
fn fold_remainder(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (a, b) = (op.operand(0).constant_int()?, op.operand(1).constant_int()?);
    let (wide, narrow) = ((a as u64).checked_rem(b as u64)?, (a as u32).checked_rem(b as u32)?);
    (wide as u32 == narrow).then(|| Folded::Constant(Attr::int(wide, &Type::Index)))
}
