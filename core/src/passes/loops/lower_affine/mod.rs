//! `lower-affine`: turns the affine dialect into arith, scf and memref.

mod basis;
mod control;
mod maps;

use crate::diagnostic::Result;
use crate::dialects::{affine, arith, memref, scf, vector};
use crate::ir::{Op, OpView};
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rules};

pub static PASS: Pass = Pass {
    name: "lower-affine",
    title: "LowerAffinePass",
    doc: "Turns affine maps into arithmetic, affine loops and conditionals into those of scf, and affine accesses into those of memref.",
    scope: Scope::Any,
    options: &[],
    lowers: true,
    rules: &[maps::RULES, basis::RULES, control::RULES],
    run,
};

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let targets = [&arith::DIALECT, &memref::DIALECT, &scf::DIALECT, &vector::DIALECT];
    let legality = |op: OpView| match op {
        _ if affine::DIALECT.has(op) && rules.cover(op) => Legality::Illegal,
        _ if targets.iter().any(|dialect| dialect.has(op)) => Legality::Legal,
        _ => Legality::Tolerated,
    };
    lower(&PASS, rw, root, rules, &legality)
}
