//! The binding to ts/turns.ts, which spreads heavy drawing over frames.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = StepdownEditor)]
extern "C" {
    /// Waits for a task of its own, a frame after that of whoever asked before.
    #[wasm_bindgen(js_name = takeTurn)]
    pub async fn take_turn();
}
