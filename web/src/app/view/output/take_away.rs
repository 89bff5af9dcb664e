//! Copying and downloading the whole text of a column.

use stepdown_core::engine::request;
use stepdown_web::page::Action;
use stepdown_web::page::notice::Notice;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::browser;
use crate::services::Services;

pub fn copy(number: usize, called: String, services: &Services) -> Callback<MouseEvent> {
    with_text(number, services, async move |text| match browser::copy(&text).await {
        true => Some(Notice::Done(format!("Copied {called}, with its constants in full."))),
        false => Some(Notice::Problem("The browser refused to copy. Download the stage instead.".into())),
    })
}

pub fn download(number: usize, file_name: String, services: &Services) -> Callback<MouseEvent> {
    with_text(number, services, async move |text| {
        browser::download(&file_name, &text).err().map(|_| Notice::Problem("The browser refused the download.".into()))
    })
}

/// A handler that fetches a stage's whole text, passes it on, and shows the notice that comes of that.
fn with_text(
    number: usize,
    services: &Services,
    export: impl AsyncFn(String) -> Option<Notice> + Clone + 'static,
) -> Callback<MouseEvent> {
    let services = services.clone();
    Callback::from(move |_| {
        let (services, export) = (services.clone(), export.clone());
        spawn_local(async move {
            let notice = match services.worker.answer(request::Text { stage: number }).await.flatten() {
                Some(text) => export(text).await,
                None => Some(Notice::Problem(format!("Stage {number} is being run again. Try once it is there."))),
            };
            if let Some(notice) = notice {
                services.act.emit(Action::Notify(notice));
            }
        });
    })
}
