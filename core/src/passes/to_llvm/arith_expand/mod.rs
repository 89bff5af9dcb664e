//! `arith-expand`: spells out the arith ops that a target may lack in terms of simpler ones.

pub(super) mod divisions;
mod elements;
mod extremes;
mod four_bit_floats;
mod small_floats;

use crate::diagnostic::Result;
use crate::dialects::{arith, vector};
use crate::ir::{Op, OpView};
use crate::passes::{Pass, PassOption, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rules};
use small_floats::Format;

pub static PASS: Pass = Pass {
    name: "arith-expand",
    title: "ArithExpandOpsPass",
    doc: "Spells out rounding divisions, minima and maxima, and on request casts of small floats, in simpler arith ops.",
    scope: Scope::Any,
    options: &[
        PassOption::flag(Format::BF16.option(), "Also expand the casts between bf16 and f32."),
        PassOption::flag(Format::F4E2M1.option(), "Also expand the casts from and to f4E2M1FN."),
        PassOption::flag(Format::F8E8M0.option(), "Also expand the casts from and to f8E8M0FNU."),
    ],
    lowers: false,
    rules: &[divisions::RULES, extremes::RULES, small_floats::RULES],
    run,
};

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let formats: Vec<_> = Format::ALL.into_iter().filter(|format| rw.settings.flag(format.option())).collect();
    let must_go = |op: OpView| match op.opcode() {
        arith::EXTF | arith::TRUNCF => Format::of_cast(op).is_some_and(|format| formats.contains(&format)),
        _ => rules.cover(op),
    };
    lower(&PASS, rw, root, rules, &|op| match must_go(op) {
        true => Legality::Illegal,
        false if arith::DIALECT.has(op) || vector::DIALECT.has(op) => Legality::Legal,
        false => Legality::Tolerated,
    })
}
