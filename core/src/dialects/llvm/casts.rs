//! Conversions between integers, floats and pointers.

use super::attributes::{OVERFLOW, unit};
use super::fold;
use super::types::{FLOATS, INTEGERS, POINTERS, address_space, is_aggregate, is_first_class};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::row::{Row, one, op, rows};
use crate::dialects::rules::types;
use crate::ir::{OpView, Opcode, Slot, Traits, Type, TypeRule, element_count};

const BITS: TypeRule =
    types("a number or a pointer, or a vector of those", |ty| is_first_class(ty) && !is_aggregate(ty));

/// The slots of an operand and of a result.
type Side = [Slot; 2];
const fn side(rule: TypeRule) -> Side {
    [one("arg", rule), one("res", rule)]
}
const INTEGER: &Side = &side(INTEGERS);
const FLOAT: &Side = &side(FLOATS);
const POINTER: &Side = &side(POINTERS);
const ANY_BITS: &Side = &side(BITS);

const fn cast(opcode: Opcode, from: &'static Side, to: &'static Side) -> Row {
    op(opcode)
        .operands(from.split_at(1).0)
        .results(to.split_at(1).1)
        .is(Traits::PURE)
        .template(" $arg$attrs : $type(arg) to $type(res)")
        .verify(verify_lengths)
}

const fn from_unsigned(opcode: Opcode, to: &'static Side) -> Row {
    cast(opcode, INTEGER, to)
        .attributes(const { &[unit("nonNeg")] })
        .template("{{ nneg$nonNeg}} $arg$attrs : $type(arg) to $type(res)")
}

rows![
    SEXT = cast("llvm.sext", INTEGER, INTEGER).doc("Widens an integer, repeating its sign bit.").verify(verify_wider),
    ZEXT = from_unsigned("llvm.zext", INTEGER)
        .doc("Widens an integer, filling with zeros.")
        .verify(verify_wider)
        .fold(fold::zext),
    TRUNC = cast("llvm.trunc", INTEGER, INTEGER)
        .doc("Keeps the low bits of an integer.")
        .attributes(&[OVERFLOW])
        .template(" $arg{{ overflow$overflowFlags}}$attrs : $type(arg) to $type(res)"),
    SITOFP = cast("llvm.sitofp", INTEGER, FLOAT).doc("Gives the float nearest to a signed integer."),
    UITOFP = from_unsigned("llvm.uitofp", FLOAT).doc("Gives the float nearest to an unsigned integer."),
    FPTOSI = cast("llvm.fptosi", FLOAT, INTEGER).doc("Rounds a float toward zero, to a signed integer."),
    FPTOUI = cast("llvm.fptoui", FLOAT, INTEGER).doc("Rounds a float toward zero, to an unsigned integer."),
    FPEXT = cast("llvm.fpext", FLOAT, FLOAT).doc("Gives the same number as a wider float."),
    FPTRUNC = cast("llvm.fptrunc", FLOAT, FLOAT).doc("Rounds a float to a narrower one."),
    PTRTOINT = cast("llvm.ptrtoint", POINTER, INTEGER).doc("Gives a pointer's address as an integer."),
    INTTOPTR = cast("llvm.inttoptr", INTEGER, POINTER).doc("Gives the pointer to an address."),
    ADDRSPACECAST = cast("llvm.addrspacecast", POINTER, POINTER)
        .doc("Moves a pointer to another address space.")
        .fold(fold::chained_cast),
    BITCAST = cast("llvm.bitcast", ANY_BITS, ANY_BITS)
        .doc("Reads the same bits as another type.")
        .verify(verify_bitcast)
        .fold(fold::chained_cast),
];

fn verify_lengths(op: OpView) -> Result {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    ensure!(from.shape() == to.shape(), "it turns {from} into {to}, but they may differ only in their element type");
    Ok(())
}

fn verify_wider(op: OpView) -> Result {
    verify_lengths(op)?;
    let (from, to) = (op.operand(0).element(), op.result(0).element());
    ensure!(from.width() < to.width(), "it widens, but {to} is not wider than {from}");
    Ok(())
}

fn verify_bitcast(op: OpView) -> Result {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    match (address_space(from.element()), address_space(to.element())) {
        (None, None) => {
            let count = |ty: &Type| element_count(ty.shape().unwrap_or_default()).map(i128::from);
            let bits = |ty| Some(count(ty)? * i128::from(ty.element().width()?));
            ensure!(bits(from) == bits(to), "it keeps the bits, but {from} and {to} differ in how many they have");
            Ok(())
        }
        (Some(ours), Some(theirs)) => {
            ensure!(ours == theirs, "it cannot move a pointer to another address space, as llvm.addrspacecast can");
            verify_lengths(op)
        }
        _ => refuse!("it cannot turn {from} into {to}, as llvm.ptrtoint and llvm.inttoptr can"),
    }
}
