//! Any text is a log whose stages can be shown and compared, or is refused.
#![no_main]

use stepdown_core::engine::bytes::text_of;
use stepdown_core::engine::{Engine, logs};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = text_of("log", bytes.to_vec()) else { return };
    _ = logs::log_of_tree(text.split('\x0c').filter_map(|file| file.split_once('\n')).map(owned).collect());
    let engine = Engine::finished(&text, logs::FLAG, false);
    let report = engine.report();
    assert!(report.is_log || !report.pipeline.is_empty(), "a text is neither read nor refused");
    for stage in (0..report.stages.len()).filter(|_| report.is_log) {
        let is_last = stage + 1 == report.stages.len();
        assert!(engine.text(stage).is_some() || is_last, "a stage has no text");
        _ = (engine.continued_from(stage), engine.diff(stage.saturating_sub(1), stage));
    }
});

fn owned((path, text): (&str, &str)) -> (String, String) {
    (path.to_owned(), text.to_owned())
}
