//! MLIR's named pipelines. Each is scheduled as the passes that it stands for, so each of those has a stage.

pub struct NamedPipeline {
    pub name: &'static str,
    pub doc: &'static str,
    /// The title of the level whose passes it is listed with.
    pub level: &'static str,
    /// As they would stand within `builtin.module(...)`.
    pub passes: &'static str,
    /// The one among them whose options are also the pipeline's.
    pub options_of: Option<&'static str>,
}

pub const NAMED_PIPELINES: &[NamedPipeline] = &[
    NamedPipeline {
        name: "tosa-to-linalg-pipeline",
        doc: "MLIR's own sequence of passes from TOSA to Linalg, which leaves constants, reshapes and pads.",
        level: "Out of TOSA",
        passes: "func.func(tosa-optional-decompositions, canonicalize, tosa-infer-shapes, tosa-make-broadcastable, \
        tosa-to-linalg-named, canonicalize, tosa-layerwise-constant-fold, tosa-make-broadcastable), tosa-validate, \
        func.func(tosa-to-linalg)",
        options_of: None,
    },
    NamedPipeline {
        name: "buffer-deallocation-pipeline",
        doc: "MLIR's own sequence of passes that frees every buffer with memref.dealloc, after one-shot-bufferize.",
        level: "Buffers",
        passes: "expand-realloc{emit-deallocs=false}, canonicalize, ownership-based-buffer-deallocation, canonicalize, \
        buffer-deallocation-simplification, bufferization-lower-deallocations, cse, canonicalize",
        options_of: Some("ownership-based-buffer-deallocation"),
    },
    NamedPipeline {
        name: "test-lower-to-llvm",
        doc: "The sequence of passes with which MLIR's own tests get from linalg on buffers to the LLVM dialect.",
        level: "To the LLVM dialect",
        passes: "func.func(convert-vector-to-scf, convert-linalg-to-loops), lower-affine, convert-scf-to-cf, \
        canonicalize, cse, convert-vector-to-llvm, func.func(convert-math-to-llvm), expand-strided-metadata, \
        lower-affine, finalize-memref-to-llvm, convert-func-to-llvm, convert-arith-to-llvm, convert-cf-to-llvm, \
        convert-index-to-llvm, convert-ub-to-llvm, reconcile-unrealized-casts",
        options_of: Some("convert-vector-to-llvm"),
    },
];

pub(super) fn named_pipeline(name: &str) -> Option<&'static NamedPipeline> {
    NAMED_PIPELINES.iter().find(|named| named.name == name)
}
