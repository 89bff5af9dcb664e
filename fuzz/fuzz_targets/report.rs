//! Any file or pasted text gives a module and a command, or nothing.
#![no_main]

use stepdown_core::internal::{Invocation, Pasted, text_of};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = text_of("report", bytes.to_vec()) else { return };
    let Some(pasted) = Pasted::read(&text) else { return };
    _ = pasted.left_out();
    assert!(!pasted.module.trim().is_empty());
    _ = pasted.pipeline().map(|pipeline| Invocation::from_text(&pipeline));
    if let Ok(invocation) = Invocation::from_words(pasted.flags) {
        assert!(invocation.output.is_none() && invocation.from_report.is_none(), "a report names a file");
    }
});
