//! `lower-affine`: computes the affine dialect's indices with the arith dialect.

mod basis;
mod maps;

use crate::diagnostic::Result;
use crate::dialects::{affine, arith, memref, scf, vector};
use crate::ir::{Op, OpView};
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rules};

pub static PASS: Pass = Pass {
    name: "lower-affine",
    title: "LowerAffinePass",
    doc: "Turns the affine dialect's maps, minima, maxima and linearized indices into arithmetic.",
    scope: Scope::Any,
    options: &[],
    lowers: true,
    rules: &[maps::RULES, basis::RULES],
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
