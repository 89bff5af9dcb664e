//! The passes that MLIR has removed, and what does the work of each today.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Successor {
    /// `one-shot-bufferize`, of whose work it did a share.
    OneShot(Share),
    /// These passes, of which the last takes its options.
    Passes(&'static [&'static str]),
    None,
}

/// What one of the former bufferization passes saw to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    Ops,
    /// The arguments and results of functions.
    Boundaries,
    /// That no tensor is left.
    Finalizing,
}

pub(super) const ONE_SHOT: &str = "one-shot-bufferize";
pub(super) const DEALLOCATE: &str = "buffer-deallocation-pipeline";
pub(super) const FINALIZE_MEMREF: &str = "finalize-memref-to-llvm";

const OPS: Successor = Successor::OneShot(Share::Ops);

const SUCCESSORS: &[(&str, Successor)] = &[
    ("arith-bufferize", OPS),
    // Freeing by ownership may clone a buffer, which few older pipelines have a pass for.
    ("buffer-deallocation", Successor::Passes(&[DEALLOCATE, "convert-bufferization-to-memref"])),
    ("bufferization-bufferize", OPS),
    // All that it did by then was to convert the ops on buffers.
    ("convert-linalg-to-llvm", Successor::Passes(&[FINALIZE_MEMREF])),
    ("convert-memref-to-llvm", Successor::Passes(&[FINALIZE_MEMREF])),
    ("convert-scf-to-std", Successor::Passes(&["convert-scf-to-cf"])),
    ("convert-std-to-llvm", Successor::Passes(&["convert-func-to-llvm"])),
    ("convert-to-spirv", Successor::Passes(&["test-convert-to-spirv"])),
    ("finalizing-bufferize", Successor::OneShot(Share::Finalizing)),
    ("func-bufferize", Successor::OneShot(Share::Boundaries)),
    ("linalg-bufferize", OPS),
    ("linalg-comprehensive-module-bufferize", Successor::OneShot(Share::Boundaries)),
    ("linalg-fusion-for-tensor-ops", Successor::Passes(&["linalg-fuse-elementwise-ops"])),
    ("linalg-init-tensor-to-alloc-tensor", Successor::Passes(&["empty-tensor-to-alloc-tensor"])),
    ("linalg-named-op-conversion", Successor::Passes(&["simplify-depthwise-conv"])),
    ("math-legalize-to-f32", Successor::Passes(&["math-extend-to-supported-types"])),
    ("memref-dataflow-opt", Successor::Passes(&["affine-scalrep"])),
    ("mesh-spmdization", Successor::Passes(&["shard-partition"])),
    ("openacc-legalize-data", Successor::Passes(&["openacc-legalize-data-values"])),
    ("scf-bufferize", OPS),
    ("scf-parallel-loop-collapsing", Successor::Passes(&["test-scf-parallel-loop-collapsing"])),
    ("shape-bufferize", OPS),
    ("sparse-compiler", Successor::Passes(&["sparsifier"])),
    ("std-bufferize", OPS),
    ("std-expand", Successor::Passes(&["memref-expand"])),
    ("tensor-bufferize", OPS),
    ("tensor-constant-bufferize", OPS),
    ("tosa-decompose-transpose-conv", Successor::Passes(&["tosa-optional-decompositions"])),
    ("tosa-to-linalg-on-tensors", Successor::Passes(&["tosa-to-linalg-named", "tosa-to-linalg"])),
    ("tosa-to-standard", Successor::Passes(&["tosa-to-arith{include-apply-rescale=true}", "tosa-to-tensor"])),
    ("vector-bufferize", OPS),
];

/// The others, one to a line: all that `mlir-opt` 16 or 19 lists and 22 does not, and some that were gone before.
const WITHOUT_SUCCESSOR: &str = include_str!("passes_that_mlir_removed.txt");

/// `None` unless MLIR once had a pass of that name, and 22 has not.
pub(super) fn successor(name: &str) -> Option<Successor> {
    let listed = SUCCESSORS.iter().find(|(removed, _)| *removed == name).map(|&(_, successor)| successor);
    listed.or_else(|| WITHOUT_SUCCESSOR.lines().any(|removed| removed == name).then_some(Successor::None))
}

/// Those that an upgrade replaces.
pub(super) fn names() -> impl Iterator<Item = &'static str> + Clone {
    SUCCESSORS.iter().map(|&(name, _)| name)
}
