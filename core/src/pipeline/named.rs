//! MLIR's named pipelines. Each is scheduled as the passes that it stands for, so each of those has a stage.

pub struct NamedPipeline {
    pub name: &'static str,
    pub doc: &'static str,
    /// The title of the level whose passes it is listed with.
    pub level: &'static str,
    /// As they would stand within `builtin.module(...)`.
    pub passes: &'static str,
}

pub const NAMED_PIPELINES: &[NamedPipeline] = &[NamedPipeline {
    name: "tosa-to-linalg-pipeline",
    doc: "MLIR's own sequence of passes from TOSA to Linalg, which leaves constants, reshapes and pads.",
    level: "Out of TOSA",
    passes: "func.func(tosa-optional-decompositions, canonicalize, tosa-infer-shapes, tosa-make-broadcastable, \
        tosa-to-linalg-named, canonicalize, tosa-layerwise-constant-fold, tosa-make-broadcastable), tosa-validate, \
        func.func(tosa-to-linalg)",
}];

pub(super) fn named_pipeline(name: &str) -> Option<&'static NamedPipeline> {
    NAMED_PIPELINES.iter().find(|named| named.name == name)
}
