//! A component's question to the worker.

use std::cell::Cell;
use std::rc::Rc;

use stepdown_web::protocol::{Answer, Query, RunId};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::engine::Engine;

/// Asks again whenever the run or the query changes. The last answer stays until the next comes, so nothing flickers.
#[hook]
pub fn use_answer(engine: &Engine, run: RunId, query: Query) -> Option<Rc<Answer>> {
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with((engine.clone(), run, query), |(engine, _, query)| {
        let (engine, query, wanted) = (engine.clone(), query.clone(), Rc::new(Cell::new(true)));
        let still_wanted = wanted.clone();
        spawn_local(async move {
            let answer = engine.answer(query).await;
            if still_wanted.get() {
                setter.set(answer.map(Rc::new));
            }
        });
        move || wanted.set(false)
    });
    (*answer).clone()
}
