//! Spreads heavy drawing over frames, so that the page answers the user in between.

use std::cell::Cell;

use futures_channel::oneshot;
use gloo::timers::callback::Timeout;
use wasm_bindgen::prelude::*;

/// Enough for the browser to paint what the turn before has drawn.
const TURN_MS: f64 = 20.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

thread_local! {
    static NEXT_TURN: Cell<f64> = const { Cell::new(0.0) };
}

/// Waits for a task of its own, a frame after that of whoever asked before.
pub async fn take_turn() {
    let now = now();
    let turn = NEXT_TURN.get().max(now);
    NEXT_TURN.set(turn + TURN_MS);
    let (wake, woken) = oneshot::channel();
    let _timer = Timeout::new((turn - now) as u32, move || wake.send(()).unwrap_or_default());
    let _ = woken.await;
}
