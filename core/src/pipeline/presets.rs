//! Stepdown's own pipelines from TOSA down to each level: the page's presets, and the values of `--preset`.
//!
//! Unlike a named pipeline, none is known to `mlir-opt`, so an export spells out its passes.

use super::invocation::{Invocation, Passes};
use crate::diagnostic::{Result, reason};

pub const TO_LINALG: &str =
    "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor))";

pub const OUT_OF_TOSA: &str = "builtin.module(tosa-to-mlprogram,func.func(tosa-convert-integer-type-to-signless,\
    tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,\
    tosa-to-arith{include-apply-rescale=true},tosa-to-tensor),canonicalize,cse)";

pub const TO_LOOPS: &str = "builtin.module(tosa-to-mlprogram,func.func(tosa-convert-integer-type-to-signless,tosa-to-scf,\
    tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},\
    tosa-to-tensor),canonicalize,cse,linalg-fuse-elementwise-ops,\
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},convert-linalg-to-loops)";

/// Arguments get the plain layout, in which a C caller has its arrays.
pub const TO_LLVM: &str = "builtin.module(tosa-to-mlprogram,func.func(tosa-convert-integer-type-to-signless,tosa-to-scf,\
    tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},\
    tosa-to-tensor),canonicalize,cse,linalg-fuse-elementwise-ops,one-shot-bufferize{bufferize-function-boundaries \
    allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map},\
    buffer-deallocation-pipeline,convert-bufferization-to-memref,convert-linalg-to-loops,expand-strided-metadata,\
    lower-affine,convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts)";

pub const BY_NAME: [(&str, &str); 4] =
    [("to-linalg", TO_LINALG), ("out-of-tosa", OUT_OF_TOSA), ("to-loops", TO_LOOPS), ("to-llvm", TO_LLVM)];

/// Adds the preset as a call of its own in a pipe, so that passes before and after it keep their order in any spelling.
pub(super) fn add(invocation: &mut Invocation, name: &str) -> Result {
    let Some((_, pipeline)) = BY_NAME.iter().find(|(known, _)| *known == name) else {
        let names = BY_NAME.map(|(known, _)| known).join(", ");
        return Err(reason!("there is no preset '{name}'").help(format!("write one of {names}")));
    };
    let typed = &mut invocation.typed;
    typed.earlier_calls.push(std::mem::take(&mut typed.last_call));
    typed.earlier_calls.push(Passes { pipeline: Some((*pipeline).to_owned()), ..Passes::default() });
    Ok(())
}
