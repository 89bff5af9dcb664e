//! Any pasted text gives a module and a command, or nothing.
#![no_main]

use stepdown_core::internal::{Invocation, Pasted};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(pasted) = Pasted::read(text) else { return };
    assert!(!pasted.module.trim().is_empty());
    _ = pasted.pipeline().map(|pipeline| Invocation::from_text(&pipeline));
    if let Ok(invocation) = Invocation::from_words(pasted.flags) {
        assert!(invocation.output.is_none() && invocation.from_report.is_none(), "a report names a file");
    }
});
