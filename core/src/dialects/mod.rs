//! The ops, one row each, by dialect; and the verifier, which holds a module against those rows.

pub mod affine;
pub mod arith;
pub mod bufferization;
mod bufferize;
pub mod builtin;
pub mod cf;
#[cfg(test)]
mod completeness;
pub mod func;
mod function_syntax;
pub mod index;
pub mod linalg;
pub mod llvm;
mod loop_nest;
pub mod math;
pub mod memref;
pub mod ml_program;
pub mod omp;
pub mod quant;
mod row;
pub mod rules;
pub mod scf;
pub mod shaped;
pub mod tensor;
pub mod tosa;
pub mod ub;
pub mod vector;
mod verify;

pub use bufferize::Bufferize;
pub use loop_nest::LoopNest;
pub use row::{Dialect, Folded, Row};
pub use verify::{carry_type, find_callee, find_symbol, verify, verify_all, verify_edits, verify_op};

use crate::ir::{Attr, OpKind, Opcode, Type};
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
    &llvm::DIALECT,
    &math::DIALECT,
    &memref::DIALECT,
    &ml_program::DIALECT,
    &omp::DIALECT,
    &scf::DIALECT,
    &tensor::DIALECT,
    &ub::DIALECT,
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

pub fn kind(opcode: Opcode) -> OpKind {
    GRAMMAR.kind_of(opcode)
}

pub fn dialect(name: &str) -> Option<&'static Dialect> {
    DIALECTS.iter().copied().find(|dialect| dialect.syntax.name == name)
}

/// The op that holds a constant which the folder of an op of that kind gave, if there is one.
pub fn constant_op(folded: &OpKind, value: &Attr, ty: &Type) -> Option<Opcode> {
    dialect(folded.dialect())?.constant_op.unwrap_or(arith::constant_op)(value, ty)
}

/// Some of the ops that have rows.
#[derive(Clone, Copy)]
pub enum OpSet {
    These(&'static [Opcode]),
    /// Those whose rows say so, which takes in the ops that are added later.
    Where(fn(&Row) -> bool),
}

impl OpSet {
    pub fn contains(self, opcode: Opcode) -> bool {
        match self {
            Self::These(opcodes) => opcodes.contains(&opcode),
            Self::Where(holds) => row(&kind(opcode)).is_some_and(holds),
        }
    }

    pub fn opcodes(self) -> Vec<Opcode> {
        match self {
            Self::These(opcodes) => opcodes.to_vec(),
            Self::Where(holds) => ROWS.iter().filter(|row| holds(row)).map(|row| row.spec.opcode).collect(),
        }
    }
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
            assert_eq!(GRAMMAR.kind(row.spec.name()).row(), Some(index), "{} has two rows", row.spec.name());
            assert!(row.spec.doc.ends_with('.'), "{} has no sentence", row.spec.name());
        }
    }
}
