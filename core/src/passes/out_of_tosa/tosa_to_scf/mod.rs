//! `tosa-to-scf`: conditionals, loops, and the scatter that needs loops.

mod control_flow;
mod scatter;

use crate::passes::{Pass, Scope, lower_only_its_ops};
use crate::rewrite::TypeConverter;

pub static PASS: Pass = Pass {
    name: "tosa-to-scf",
    title: "TosaToSCFPass",
    doc: "Turns TOSA's conditionals, loops and scatters into ops of the scf dialect.",
    scope: Scope::Any,
    options: &[],
    lowers: true,
    rules: &[control_flow::RULES, scatter::RULES],
    run: |rw, root, rules| lower_only_its_ops(&PASS, rw, root, rules, &TypeConverter::KEEP),
};
