//! Conversions between element types.

use super::{FAST_MATH_FLAGS, FLOATS, OVERFLOW, ensure_same_shape, fold, is_signless_or_index};
use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{Row, one, op, optional, rows};
use crate::dialects::rules::types;
use crate::ir::{Attr, AttrRule, AttrSpec, NewOp, OpView, Opcode, Slot, Traits, Type, TypeRule};
use crate::text::{Parser, Printer};
use std::cmp::Ordering;

const FIXED_WIDTH: TypeRule =
    types("a signless integer, or a tensor or vector of those", |ty| !ty.is_memref() && ty.element().is_signless_int());
const INDEX_OR_INTEGER: TypeRule =
    types("a signless integer or index, or a container of those", |ty| is_signless_or_index(ty.element()));
const BITS: TypeRule = types("a signless integer or a float, or a container of those", |ty| {
    ty.element().is_signless_int() || ty.element().is_float()
});

/// The slots of an operand and of a result that follow one rule.
type Ends = [[Slot; 1]; 2];

const fn ends(rule: TypeRule) -> Ends {
    [[one("in", rule)], [one("out", rule)]]
}

const INTEGER: &Ends = &ends(FIXED_WIDTH);
const FLOAT: &Ends = &ends(FLOATS);
const INDEX: &Ends = &ends(INDEX_OR_INTEGER);
const ANY_BITS: &Ends = &ends(BITS);

const FAST_MATH: AttrSpec = optional("fastmath", AttrRule::Enum(&FAST_MATH_FLAGS));
const ROUNDING_MODES: &[&str] = &["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"];
const ROUNDING_MODE: AttrRule =
    AttrRule::Where("an i32 from 0 to 4", |attr| matches!(attr, Attr::Int(0..=4, Type::I32)));

const fn cast(opcode: Opcode, from: &'static Ends, to: &'static Ends, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .operands(&from[0])
        .results(&to[1])
        .is(Traits::PURE.union(Traits::SCALARIZABLE))
        .template(" $in$attrs : $type(in) to $type(out)")
        .verify(verify_shape)
        .fold(fold::cast)
}

rows![
    EXTSI =
        cast("arith.extsi", INTEGER, INTEGER, "Widens an integer, filling with its sign bit.").verify(verify_widening),
    EXTUI = cast("arith.extui", INTEGER, INTEGER, "Widens an integer, filling with zeros.").verify(verify_widening),
    TRUNCI = cast("arith.trunci", INTEGER, INTEGER, "Narrows an integer to its low bits.")
        .attributes(OVERFLOW)
        .template(" $in{{ overflow$overflowFlags}}$attrs : $type(in) to $type(out)")
        .verify(verify_narrowing),
    EXTF = cast("arith.extf", FLOAT, FLOAT, "Converts a float to a wider float type.")
        .attributes(&[FAST_MATH])
        .template(" $in{{ fastmath$fastmath}}$attrs : $type(in) to $type(out)")
        .verify(verify_widening),
    TRUNCF = cast("arith.truncf", FLOAT, FLOAT, "Rounds a float to a narrower float type.")
        .attributes(&[optional("roundingmode", ROUNDING_MODE), FAST_MATH])
        .syntax(parse_truncf, print_truncf)
        .verify(verify_narrowing),
    SITOFP = cast("arith.sitofp", INTEGER, FLOAT, "Converts a signed integer to the nearest float."),
    UITOFP = cast("arith.uitofp", INTEGER, FLOAT, "Converts an unsigned integer to the nearest float."),
    FPTOSI = cast("arith.fptosi", FLOAT, INTEGER, "Converts a float to a signed integer, rounding toward zero."),
    FPTOUI = cast("arith.fptoui", FLOAT, INTEGER, "Converts a float to an unsigned integer, rounding toward zero."),
    INDEX_CAST = cast("arith.index_cast", INDEX, INDEX, "Converts between index and an integer type, as signed.")
        .verify(verify_index_cast),
    INDEX_CASTUI = cast("arith.index_castui", INDEX, INDEX, "Converts between index and an integer type, as unsigned.")
        .verify(verify_index_cast),
    BITCAST = cast("arith.bitcast", ANY_BITS, ANY_BITS, "Reads the same bits as another type of the same width.")
        .verify(|op| verify_width(op, Ordering::Equal, "as wide as")),
];

fn parse_truncf(p: &mut Parser, op: &mut NewOp) -> Result {
    let input = p.operand()?;
    if let Some(mode) = ROUNDING_MODES.iter().position(|mode| p.eat(mode)) {
        op.attrs.set("roundingmode", Attr::int(mode as i64, &Type::I32));
    }
    if p.eat("fastmath") {
        op.attrs.set("fastmath", p.compact_attr(&FAST_MATH)?);
    }
    p.attr_dict(&mut op.attrs)?;
    let from = p.colon_type()?;
    p.expect("to")?;
    op.results.push(p.ty()?);
    p.resolve_into(op, &[input], &[from])
}

fn print_truncf(p: &mut Printer, op: OpView) {
    p.text(" ").values(op.operands());
    if let Some(mode) = op.int("roundingmode").ok().and_then(|mode| ROUNDING_MODES.get(mode as usize)) {
        p.text(" ").text(mode);
    }
    if let Some(&Attr::Enum(def, flags)) = op.attr("fastmath") {
        p.text(" fastmath<").write(|w| w.enum_value(def, flags)).text(">");
    }
    p.attr_dict(op, &["roundingmode", "fastmath"]);
    p.text(" : ").types(op.operand_types()).text(" to ").types(op.result_types());
}

fn verify_shape(op: OpView) -> Result {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    ensure!(
        from.container() == to.container() && (from.is_memref() || from.with_element(to.element()) == *to),
        "it casts {from} to {to}, but may change only the element type"
    );
    ensure_same_shape(op.operand(0), op.result(0))
}

fn verify_width(op: OpView, wanted: Ordering, words: &str) -> Result {
    let (from, to) = (op.operand(0).element(), op.result(0).element());
    ensure!(to.width().cmp(&from.width()) == wanted, "it casts to {to}, which is not {words} {from}");
    verify_shape(op)
}

fn verify_widening(op: OpView) -> Result {
    verify_width(op, Ordering::Greater, "wider than")
}

fn verify_narrowing(op: OpView) -> Result {
    verify_width(op, Ordering::Less, "narrower than")
}

fn verify_index_cast(op: OpView) -> Result {
    crate::dialects::index::verify_cast(op).and_then(|()| verify_shape(op))
}
