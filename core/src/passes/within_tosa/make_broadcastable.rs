//! `tosa-make-broadcastable`. The verifier demands equal ranks of operands, so what is left of the pass is its folding.

use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, rewrite_greedily};

pub static PASS: Pass = Pass {
    name: "tosa-make-broadcastable",
    title: "TosaMakeBroadcastablePass",
    doc: "Only folds and drops unused ops: the operands that it once reshaped have equal ranks in any valid module.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[],
    run: |rw, root, rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop),
};
