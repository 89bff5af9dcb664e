//! A component's question to the worker.

use std::cell::Cell;
use std::rc::Rc;

use stepdown_core::engine::request::Request;
use stepdown_web::protocol::RunId;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::worker::WorkerHandle;

/// Asks again whenever the run or the request changes. The last answer stays until the next comes, so nothing flickers.
#[hook]
pub fn use_answer<R>(worker: &WorkerHandle, run: RunId, request: R) -> Option<Rc<R::Answer>>
where
    R: Request + Clone + PartialEq + 'static,
{
    use_answer_if(true, worker, run, request)
}

/// The same, but it neither asks nor has an answer while that is not wanted.
#[hook]
pub fn use_answer_if<R>(is_wanted: bool, worker: &WorkerHandle, run: RunId, request: R) -> Option<Rc<R::Answer>>
where
    R: Request + Clone + PartialEq + 'static,
{
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with(is_wanted.then(|| (worker.clone(), run, request)), |question| {
        let cancel = question.clone().map(|(worker, _, request)| {
            unless_cancelled(async move { worker.answer(request).await }, move |answer| setter.set(answer.map(Rc::new)))
        });
        || cancel.into_iter().for_each(|cancel| cancel())
    });
    (*answer).clone().filter(|_| is_wanted)
}

/// Hands the answer to `take`. Gives the function that cancels this, which an effect can return as its clean-up.
pub fn unless_cancelled<T>(answer: impl Future<Output = T> + 'static, take: impl FnOnce(T) + 'static) -> impl FnOnce() {
    let wanted = Rc::new(Cell::new(true));
    let still_wanted = wanted.clone();
    spawn_local(async move {
        let answer = answer.await;
        if still_wanted.get() {
            take(answer);
        }
    });
    move || wanted.set(false)
}
