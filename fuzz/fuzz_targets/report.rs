//! Any file or pasted text gives a module and a command, or nothing.
#![no_main]

use stepdown_core::engine::bytes::text_of;
use stepdown_core::engine::command::Invocation;
use stepdown_core::engine::pasted::Pasted;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = text_of("report", bytes.to_vec()) else { return };
    let Some(pasted) = Pasted::read(&text) else { return };
    _ = pasted.left_out();
    assert!(!pasted.module.trim().is_empty());
    _ = pasted.pipeline().map(|pipeline| Invocation::from_text(&pipeline));
    if let Ok(invocation) = Invocation::from_words(pasted.flags) {
        assert!(
            invocation.command.output.is_none() && invocation.command.from_report.is_none(),
            "a report names a file"
        );
    }
});
