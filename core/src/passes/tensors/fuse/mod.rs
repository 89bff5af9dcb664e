//! `linalg-fuse-elementwise-ops`: computes a chain of `linalg.generic` ops in one loop nest.

mod constants;
mod expansion;
pub mod nest;
mod producer;
mod reshapes;
mod unused;

use crate::diagnostic::{Result, ensure};
use crate::dialects::linalg::GENERIC;
use crate::ir::OpView;
use crate::passes::general::canonicalize::{affine, linalg, tensor};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, rewrite_greedily};

pub static PASS: Pass = Pass {
    name: "linalg-fuse-elementwise-ops",
    title: "LinalgElementwiseOpFusionPass",
    doc: "Merges each elementwise linalg.generic into its only user, and moves reshapes out of the way.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[
        producer::RULES,
        constants::SCALARS,
        unused::RULES,
        expansion::RULES,
        reshapes::RULES,
        affine::maps::APPLY,
        &[linalg::copies::ERASE_IDENTITY_GENERIC],
        tensor::reshapes::RULES,
        &[linalg::shapes::ERASE_EMPTY_LOOPS, linalg::shapes::CAST_OF_STRUCTURED, linalg::shapes::SPREAD_STATIC_SIZES],
        constants::TRANSPOSES,
    ],
    run: |rw, root, rules| rewrite_greedily(rw, root, rules, Greedy { top_down: true, ..Greedy::default() }).map(drop),
};

fn has_one_use(op: OpView) -> bool {
    op.results().flat_map(|result| result.users()).take(2).count() == 1
}

/// With a second use, the work of `producer` would be done twice.
fn ensure_one_use(producer: OpView) -> Result {
    ensure!(has_one_use(producer), "the '{}' before it has other uses", producer.name());
    Ok(())
}
