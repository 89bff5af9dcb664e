//! Any bytes after the magic number of MLIR's bytecode are refused, or give a text that is treated as any source is.
#![no_main]

#[allow(dead_code, reason = "the passes are the job of the target for sources")]
#[path = "../../core/tests/robustness/promises.rs"]
mod promises;

use stepdown_core::engine::bytes::text_of;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = [b"ML\xefR", bytes.get(4..).unwrap_or_default()].concat();
    if let Ok(text) = text_of("fuzzed.mlirbc", file) {
        assert_eq!(promises::reads_back(&text), Ok(()));
    }
});
