//! Any fragment opens or is refused, and what opens can be shared again.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use stepdown_core::engine::link::{decode, encode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The bytes stand for each layer in turn, since a random change seldom gets past the checksum.
    let link = |compressed: &[u8]| format!("v1.{}", URL_SAFE_NO_PAD.encode(compressed));
    let (text, v2) = (String::from_utf8_lossy(bytes).into_owned(), link(bytes).replacen("v1", "v2", 1));
    for fragment in [text, v2, link(bytes), link(&compress_to_vec_zlib(bytes, 1))] {
        if let Ok(state) = decode(&fragment) {
            assert_eq!(encode(&state).and_then(|again| decode(&again)), Ok(state));
        }
    }
});
