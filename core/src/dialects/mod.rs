//! The ops, one row each, by dialect; and the verifier, which holds a module against those rows.

mod affine;
pub mod arith;
mod bufferization;
mod builtin;
mod cf;
pub mod func;
mod index;
pub mod linalg;
pub mod math;
pub mod memref;
mod ml_program;
pub mod quant;
mod row;
pub mod rules;
mod scf;
pub mod shaped;
mod tensor;
pub mod tosa;
mod vector;
mod verify;

pub use row::{Dialect, Folded, Row};
pub use verify::{find_symbol, verify, verify_op};

use crate::ir::OpKind;
use crate::text::Grammar;
use std::sync::LazyLock;

static DIALECTS: &[&Dialect] = &[
    &affine::DIALECT,
    &arith::DIALECT,
    &bufferization::DIALECT,
    &builtin::DIALECT,
    &cf::DIALECT,
    &func::DIALECT,
    &index::DIALECT,
    &linalg::DIALECT,
    &math::DIALECT,
    &memref::DIALECT,
    &ml_program::DIALECT,
    &scf::DIALECT,
    &tensor::DIALECT,
    &vector::DIALECT,
    &quant::DIALECT,
    &tosa::DIALECT,
];

/// The dialects of `mlir-opt` 22, whose ops it takes without `--allow-unregistered-dialect`.
#[rustfmt::skip]
const IN_MLIR_22: &[&str] = &[
    "acc", "affine", "amdgpu", "amx", "arith", "arm_neon", "arm_sme", "arm_sve", "async", "bufferization", "builtin",
    "cf", "complex", "dlti", "emitc", "func", "gpu", "index", "irdl", "linalg", "llvm", "math", "memref", "ml_program",
    "mpi", "nvgpu", "nvvm", "omp", "pdl", "pdl_interp", "ptr", "quant", "rocdl", "scf", "shape", "shard", "smt",
    "sparse_tensor", "spirv", "tensor", "tosa", "transform", "ub", "vector", "wasmssa", "x86vector", "xegpu", "xevm",
];

static ROWS: LazyLock<Vec<&Row>> =
    LazyLock::new(|| DIALECTS.iter().flat_map(|dialect| dialect.families).copied().flatten().collect());

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let rows = ROWS.iter().map(|row| (&row.spec, &row.syntax));
    Grammar::new(rows, DIALECTS.iter().map(|dialect| &dialect.syntax), IN_MLIR_22)
});

pub fn rows() -> &'static [&'static Row] {
    &ROWS
}

pub fn row(kind: &OpKind) -> Option<&'static Row> {
    ROWS.get(kind.row()?).copied()
}

pub fn dialect(name: &str) -> Option<&'static Dialect> {
    DIALECTS.iter().copied().find(|dialect| dialect.syntax.name == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_template_compiles() {
        assert_eq!(GRAMMAR.template_errors(), Vec::<String>::new());
    }

    #[test]
    fn every_op_has_one_row_and_a_sentence() {
        for (index, row) in ROWS.iter().enumerate() {
            assert_eq!(GRAMMAR.kind(row.spec.name).row(), Some(index), "{} has two rows", row.spec.name);
            assert!(row.spec.doc.ends_with('.'), "{} has no sentence", row.spec.name);
        }
    }
}
