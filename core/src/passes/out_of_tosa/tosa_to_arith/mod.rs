//! `tosa-to-arith`: constants, and on request the scaling step of a rescale.

mod apply_scale;

use crate::diagnostic::{Result, reason};
use crate::dialects::{arith, tosa};
use crate::ir::{Op, OpView};
use crate::passes::{Pass, PassOption, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rewritten, Rule, Rules, rule};

const INCLUDE_APPLY_RESCALE: &str = "include-apply-rescale";
const USE_32_BIT: &str = "use-32-bit";

pub static PASS: Pass = Pass {
    name: "tosa-to-arith",
    title: "TosaToArithPass",
    doc: "Turns TOSA's constants, and on request tosa.apply_scale, into ops of the arith dialect.",
    scope: Scope::Any,
    options: &[
        PassOption::flag(INCLUDE_APPLY_RESCALE, "Lowers tosa.apply_scale too."),
        PassOption::flag(USE_32_BIT, "Lowers tosa.apply_scale without 64-bit integers where its operands allow."),
    ],
    lowers: true,
    rules: &[RULES, apply_scale::RULES],
    run,
};

const RULES: &[Rule] =
    &[rule!(lower_const, [tosa::CONST], "Holds the same elements in an arith.constant.")
        .answers_to("ConstOpConverter")];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let scales = rw.settings.flag(INCLUDE_APPLY_RESCALE);
    let legality = |op: OpView| match op.opcode() {
        tosa::CONST => Legality::Illegal,
        tosa::APPLY_SCALE if scales => Legality::Illegal,
        tosa::APPLY_SCALE => Legality::Legal,
        _ if arith::DIALECT.has(op) => Legality::Legal,
        _ => Legality::Tolerated,
    };
    lower(&PASS, rw, root, rules, &legality)
}

fn lower_const(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (values, result) = (rw.view(op).read("values", Some)?.clone(), rw.view(op).result(0));
    if let Some(stored) = values.ty().filter(|stored| stored != result.ty() && result.is_used()) {
        let (stored, wanted) = (stored.element(), result.element());
        return Err(reason!(
            "its elements are stored as {stored} but used as {wanted}, which arith.constant cannot do"
        )
        .help(format!("give the constant and its users the element type {stored}")));
    }
    let constant = crate::passes::build::arith::constant(rw, values);
    rw.replace(op, &[constant])
}
