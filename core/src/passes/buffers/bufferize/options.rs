//! The names of the pass and of its options, which its parts read and mention.

pub const PASS_NAME: &str = "one-shot-bufferize";

pub const LOOP_ALLOCS: &str = "allow-return-allocs-from-loops";
pub const BOUNDARIES: &str = "bufferize-function-boundaries";
pub const LAYOUTS: &str = "function-boundary-type-conversion";
