//! Any source is refused with a place, or else prints, reads back and goes through the passes.
#![no_main]

#[path = "../../core/tests/robustness/promises.rs"]
mod promises;

libfuzzer_sys::fuzz_target!(|source: &str| {
    assert_eq!(promises::reads_back(source).and_then(|()| promises::survives_passes(source)), Ok(()));
});
