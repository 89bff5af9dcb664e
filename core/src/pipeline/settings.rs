//! What the flags say about reading, verifying and printing, whoever runs the passes.

#[derive(Clone, Default)]
pub struct Settings {
    pub as_mlir_22: bool,
    pub allow_unregistered: bool,
    /// Whether a run goes past the passes that Stepdown lacks.
    pub skip_missing: bool,
    /// Whether the source is another compiler's log.
    pub from_log: bool,
    pub verify_only_last: bool,
    /// The text that divides the input into parts, if it is to be split.
    pub split_marker: Option<String>,
    /// With `--verify-diagnostics`.
    pub expecting: Option<Expecting>,
    pub printing: Printing,
}

/// Which messages the comments of a test must expect.
#[derive(Clone, Copy, PartialEq)]
pub enum Expecting {
    All,
    /// Others may come too.
    OnlyExpected,
}

#[derive(Clone, Copy, Default)]
pub struct Printing {
    pub generic: bool,
    pub locations: bool,
    pub local_scope: bool,
    pub elide_elements_over: Option<u64>,
    pub elide_resources_over: Option<u64>,
    pub hex_elements_over: Option<u64>,
    /// Whether the result is wanted as LLVM IR.
    pub llvm_ir: bool,
}
