//! `print-op-stats`: counts the ops by name.
//!
//! The counts are a remark, so they go to standard error as in `mlir-opt`, and the page shows them with their stage.

use crate::diagnostic::{Result, Severity, counted, reason};
use crate::ir::Op;
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rules};
use std::collections::BTreeMap;

pub static PASS: Pass = Pass {
    name: "print-op-stats",
    title: "PrintOpStats",
    doc: "Tells how many ops of each name there are, and changes nothing.",
    scope: Scope::Any,
    options: &[PassOption::flag("json", "Give the counts as a JSON object.")],
    lowers: false,
    rules: &[],
    run,
};

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let (ops, mut counts) = (rw.module().preorder(root), BTreeMap::<_, usize>::new());
    ops.iter().for_each(|&op| *counts.entry(rw.view(op).name()).or_default() += 1);
    let total = reason!(Pass, "this has {}, itself included", counted(ops.len(), "op")).at(rw.view(root).span());
    let remark = if rw.settings.flag("json") {
        total.note(serde_json::json!(counts).to_string())
    } else {
        counts.iter().fold(total, |remark, (name, count)| remark.note(format!("{name}, {count}")))
    };
    rw.tell(Severity::Remark, remark);
    Ok(())
}
