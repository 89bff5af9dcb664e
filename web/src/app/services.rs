//! What any part of the app may call on: the worker for a question, and the page for an action.

use stepdown_web::page::Action;
use yew::Callback;

use crate::worker::WorkerHandle;

#[derive(Clone, PartialEq)]
pub struct Services {
    pub worker: WorkerHandle,
    pub act: Callback<Action>,
}

impl Services {
    pub fn send(&self, action: impl Into<Action>) {
        self.act.emit(action.into());
    }

    /// A handler that sends an action, whatever the event.
    pub fn on<E, A: Into<Action>>(&self, action: impl Fn() -> A + 'static) -> Callback<E> {
        self.with(move |_| action())
    }

    /// A handler that makes an action of its event.
    pub fn with<E, A: Into<Action>>(&self, action: impl Fn(E) -> A + 'static) -> Callback<E> {
        self.act.reform(move |event| action(event).into())
    }

    /// Sends the action that some waiting ends in.
    pub fn later(&self, action: impl Future<Output = impl Into<Action>> + 'static) {
        let services = self.clone();
        wasm_bindgen_futures::spawn_local(async move { services.send(action.await) });
    }
}
