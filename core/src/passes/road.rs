//! The way from TOSA to the LLVM dialect: which pass gets rid of an op, and in which order those passes work.

use super::PASSES;
use crate::dialects::{self, builtin, linalg, ml_program, tosa};
use crate::ir::{OpView, Opcode, Traits, Type};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const TOSA_TO_ARITH: &str = "tosa-to-arith{include-apply-rescale=true}";
const CLEAN_UP: &str = "canonicalize";
const ELEMENTWISE: &str = "convert-elementwise-to-linalg";
const BUFFERIZE: &str = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}";
const RECONCILE: &str = "reconcile-unrealized-casts";

/// No pass makes an op that only an earlier one removes.
const ROAD: &[&str] = &[
    "tosa-to-mlprogram",
    "tosa-to-scf",
    "tosa-optional-decompositions",
    "tosa-to-linalg-named",
    "tosa-to-linalg",
    "tosa-to-arith",
    "tosa-to-tensor",
    CLEAN_UP,
    ELEMENTWISE,
    "empty-tensor-to-alloc-tensor",
    "one-shot-bufferize",
    "expand-realloc",
    "bufferization-lower-deallocations",
    "convert-bufferization-to-memref",
    "convert-linalg-to-loops",
    "memref-expand",
    "expand-strided-metadata",
    "lower-affine",
    "convert-scf-to-cf",
    "arith-expand",
    "convert-math-to-libm",
    "convert-math-to-llvm",
    "convert-vector-to-llvm",
    "finalize-memref-to-llvm",
    "convert-index-to-llvm",
    "convert-arith-to-llvm",
    "convert-ub-to-llvm",
    "convert-func-to-llvm",
    "convert-cf-to-llvm",
    RECONCILE,
];

/// Where two passes lower an op, the later one does it more directly.
static LOWERINGS: LazyLock<FxHashMap<Opcode, &str>> = LazyLock::new(|| {
    let lowerings = ROAD.iter().filter(|&&name| name != CLEAN_UP);
    let passes = lowerings.filter_map(|&name| PASSES.iter().find(|pass| pass.name == name));
    let lowered =
        passes.flat_map(|pass| pass.all_rules().flat_map(|rule| rule.ops.opcodes()).map(|op| (op, pass.name)));
    lowered.collect()
});

/// How far down the road a pass is, given as a pipeline spells it. `None` for one that lowers nothing.
pub fn place_on_road(spelled: &str) -> Option<usize> {
    let name = spelled.split('{').next()?;
    ROAD.iter().position(|&pass| pass == name)
}

/// Whether a pass is a lowering that belongs after the other. A clean-up can stand anywhere.
pub fn lowers_later(pass: &str, other: &str) -> bool {
    pass != CLEAN_UP && place_on_road(pass) > place_on_road(other)
}

/// The pass that gets rid of an op, as a pipeline spells it; `None` if there is none.
pub fn remover(op: OpView) -> Option<&'static str> {
    let lowering = LOWERINGS.get(&op.opcode()).copied();
    let has_tensors = op.operand_types().chain(op.result_types()).any(Type::is_tensor);
    match op.opcode() {
        tosa::APPLY_SCALE => Some(TOSA_TO_ARITH),
        ml_program::GLOBAL => Some(BUFFERIZE),
        linalg::INDEX => op.ancestors().find(|&outer| linalg::DIALECT.has(outer)).and_then(remover),
        _ if ends_its_parent(op) => op.parent().and_then(remover),
        _ if tosa::DIALECT.has(op) => lowering.or(folds_away(op).then_some(CLEAN_UP)),
        builtin::UNREALIZED_CONVERSION_CAST => Some(RECONCILE),
        _ if has_tensors && op.has(Traits::SCALARIZABLE) => Some(ELEMENTWISE),
        _ if has_tensors && op.kind().spec().is_some() => Some(BUFFERIZE),
        _ => lowering.or(op.is_dead().then_some(CLEAN_UP)),
    }
}

/// Whether the op is a yield, which goes with the op around it.
pub fn ends_its_parent(op: OpView) -> bool {
    op.has(Traits::TERMINATOR) && !op.is_return() && op.successors().is_empty()
}

/// A shape has no lowering: it folds to a constant, which is dropped once its users are gone.
fn folds_away(op: OpView) -> bool {
    let is_shape = tosa::shape_rank(op.result(0).ty()).is_some();
    let folds = op.has(Traits::CONSTANT) || dialects::row(op.kind()).is_some_and(|row| row.fold.is_some());
    op.is_dead() || (is_shape && folds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_road_names_only_passes() {
        let unknown: Vec<_> = ROAD.iter().filter(|&&name| PASSES.iter().all(|pass| pass.name != name)).collect();
        assert!(unknown.is_empty(), "{unknown:?}");
    }
}
