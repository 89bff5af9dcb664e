//! The names of the pass and of its options, which its parts read and mention.

pub const PASS_NAME: &str = "one-shot-bufferize";

pub const LOOP_ALLOCS: &str = "allow-return-allocs-from-loops";
pub const UNKNOWN_OPS: &str = "allow-unknown-ops";
pub const ALIGNMENT: &str = "buffer-alignment";
pub const BOUNDARIES: &str = "bufferize-function-boundaries";
pub const COPY_BEFORE_WRITE: &str = "copy-before-write";
pub const LAYOUTS: &str = "function-boundary-type-conversion";
pub const UNKNOWN_LAYOUTS: &str = "unknown-type-conversion";
