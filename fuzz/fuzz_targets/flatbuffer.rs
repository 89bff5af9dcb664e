//! Any `.tosa` file gives a message, or a text that gives a module or a message.
#![no_main]

use stepdown_core::engine::bytes::text_of;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = text_of("model.tosa", bytes.to_vec()) else { return };
    _ = stepdown_core::run(&text, "", &stepdown_core::Options::default());
});
