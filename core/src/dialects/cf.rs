//! The cf dialect: branches between the blocks of a region, and assertions.

pub use ops::*;

use super::Bufferize;
use super::row::{Dialect, Row, dialect, many, one, op, optional, required, rows};
use super::rules::{ANY, I1, I32_ARRAY, STRING_ATTR, ensure_types_match};
use crate::diagnostic::{Result, ensure};
use crate::ir::{Attr, Control, Effects, NewOp, OpView, Opcode, Traits, Type};
use crate::text::{Parser, Printer};

pub static DIALECT: Dialect = dialect("cf", &[ROWS]);

rows![
    ASSERT = op("cf.assert")
        .doc("Stops the program with a message unless the condition is true.")
        .operands(&[one("arg", I1).always(|| Type::I1)])
        .attributes(&[required("msg", STRING_ATTR)])
        .template(" $arg, $msg$attrs")
        .effects(Effects::WRITES),
    BR = jump("cf.br").bufferize(Bufferize::Branch),
    COND_BR = conditional_jump("cf.cond_br").bufferize(Bufferize::Branch),
];

pub(super) const fn jump(opcode: Opcode) -> Row {
    op(opcode)
        .doc("Jumps to a block, and gives it its arguments.")
        .operands(const { &[many("destOperands", ANY)] })
        .successors(&["dest"])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template(" $dest{{($destOperands : $type(destOperands))}}$attrs")
        .verify(|op| verify_destinations(op, &["destOperands"]))
        .control(Control::Branch)
}

pub(super) const fn conditional_jump(opcode: Opcode) -> Row {
    op(opcode)
        .doc("Jumps to the first block if the condition is true, and otherwise to the second.")
        .operands(const { &[one("condition", I1), many(ARMS[0], ANY), many(ARMS[1], ANY)] })
        .successors(&["trueDest", "falseDest"])
        .attributes(const { &[optional(WEIGHTS, I32_ARRAY)] })
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .syntax(parse_conditional, print_conditional)
        .verify(verify_conditional)
        .control(Control::Branch)
}

pub(super) const ARMS: [&str; 2] = ["trueDestOperands", "falseDestOperands"];
const WEIGHTS: &str = "branch_weights";

fn parse_conditional(p: &mut Parser, op: &mut NewOp) -> Result {
    let condition = p.operand()?;
    p.resolve_into(op, &[condition], &[Type::I1])?;
    if p.eat("weights") {
        op.attrs.set(WEIGHTS, Attr::i32s(&p.within("(", ")", Parser::integer_list)?));
    }
    let mut sizes = [1, 0, 0];
    for size in &mut sizes[1..] {
        p.expect(",")?;
        op.successors.push(p.successor()?);
        if p.eat("(") {
            let operands = p.operands()?;
            let types = p.within(":", ")", Parser::types)?;
            p.resolve_into(op, &operands, &types)?;
            *size = operands.len();
        }
    }
    op.set_segments(&sizes);
    p.attr_dict(&mut op.attrs)
}

fn print_conditional(p: &mut Printer, op: OpView) {
    p.text(" ").value(op.operand(0).id);
    if let Some(weights) = op.attr(WEIGHTS).and_then(Attr::as_ints) {
        p.text(" weights([").integers(weights).text("])");
    }
    for (&block, operands) in op.successors().iter().zip(ARMS.map(|arm| op.slot(arm))) {
        p.text(", ").successor(block);
        if operands.len() > 0 {
            p.text("(").values(operands.clone()).text(" : ").types(operands.map(|operand| operand.ty())).text(")");
        }
    }
    p.attr_dict(op, &[WEIGHTS, crate::ir::SEGMENT_SIZES]);
}

fn verify_destinations(op: OpView, slots: &[&str]) -> Result {
    op.successors().iter().zip(slots).try_for_each(|(&block, slot)| {
        ensure_types_match(op.slot(slot), op.module.argument_types(block), "the block that it jumps to")
    })
}

fn verify_conditional(op: OpView) -> Result {
    if let Some(weights @ [_, ..]) = op.attr(WEIGHTS).and_then(Attr::as_ints) {
        ensure!(weights.len() == 2, "it needs a weight for each of its 2 blocks, but has {}", weights.len());
        ensure!(weights.iter().all(|&weight| i32::try_from(weight).is_ok()), "its weights must fit in i32");
        ensure!(weights != [0, 0], "its weights cannot both be zero");
    }
    verify_destinations(op, &ARMS)
}
