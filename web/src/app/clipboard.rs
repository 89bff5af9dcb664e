//! The Rust side of ts/clipboard.ts: a copy starts within the user's click, and gets its text later.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = StepdownCopy)]
    type Script;

    #[wasm_bindgen(constructor, js_class = StepdownCopy)]
    fn new() -> Script;
    #[wasm_bindgen(method)]
    async fn finish(this: &Script, text: &str) -> JsValue;
    #[wasm_bindgen(method)]
    fn abandon(this: &Script);
}

/// A write that waits for its text. Dropping it leaves the clipboard as it was.
pub struct Copying(Script);

impl Copying {
    /// Call it before any wait, or Safari refuses the write.
    pub fn start() -> Self {
        Self(Script::new())
    }

    /// False if the browser refused.
    pub async fn finish(self, text: &str) -> bool {
        self.0.finish(text).await.is_truthy()
    }
}

impl Drop for Copying {
    fn drop(&mut self) {
        self.0.abandon();
    }
}
