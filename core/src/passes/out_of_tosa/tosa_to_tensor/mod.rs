//! tosa-to-tensor: the TOSA ops that only move elements become ops of the tensor dialect.

mod parts;
mod reshape;

use crate::diagnostic::{Result, ensure};
use crate::dialects::{arith, tensor};
use crate::ir::{Op, OpView, Type, ValueView};
use crate::passes::signs::SIGNLESS;
use crate::passes::{Pass, Scope, lower_converting};
use crate::rewrite::{Legality, Rewriter, Rules};

pub static PASS: Pass = Pass {
    name: "tosa-to-tensor",
    title: "TosaToTensorPass",
    doc: "Lowers tosa.reshape, tosa.slice, tosa.pad and tosa.concat, which only move elements, to the tensor dialect.",
    scope: Scope::Any,
    options: &[],
    lowers: true,
    rules: &[parts::RULES, reshape::RULES],
    run,
};

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let legality = |op: OpView| match op {
        _ if arith::DIALECT.has(op) || tensor::DIALECT.has(op) => Legality::Legal,
        _ if !rules.cover(op) => Legality::Tolerated,
        _ => Legality::Illegal,
    };
    lower_converting(&PASS, rw, root, rules, &SIGNLESS, &legality)
}

/// Checks that the sizes of `computed`, the type that an op's operands make, can be those of its result.
fn ensure_result_fits(result: ValueView, computed: &Type) -> Result {
    ensure!(
        computed.shape_agrees(result.ty()) && computed.element() == result.element(),
        "it gives a {computed}, but its result is written as {}",
        result.ty()
    );
    Ok(())
}
