//! Copying and downloading the whole text of a column.

use stepdown_core::engine::request;
use stepdown_web::page::notice::Notice;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::browser;
use crate::clipboard::Copying;
use crate::services::Services;

pub fn copy(number: usize, called: String, services: &Services) -> Callback<MouseEvent> {
    let services = services.clone();
    Callback::from(move |_| {
        let (copying, called, services) = (Copying::start(), called.clone(), services.clone());
        spawn_local(async move {
            let Some(text) = whole_text(number, &services).await else { return };
            services.send(match copying.finish(&text).await {
                true => Notice::Done(format!("Copied {called}, with its constants in full.")),
                false => Notice::Problem("The browser refused to copy. Download the stage instead.".into()),
            });
        });
    })
}

pub fn download(number: usize, file_name: String, services: &Services) -> Callback<MouseEvent> {
    let services = services.clone();
    Callback::from(move |_| {
        let (file_name, services) = (file_name.clone(), services.clone());
        spawn_local(async move {
            let Some(text) = whole_text(number, &services).await else { return };
            if browser::download(&file_name, &text).is_err() {
                services.send(Notice::Problem("The browser refused the download.".into()));
            }
        });
    })
}

/// If there is none, the user is told why.
async fn whole_text(number: usize, services: &Services) -> Option<String> {
    let text = services.worker.answer(request::Text { stage: number }).await.flatten();
    if text.is_none() {
        services.send(Notice::Problem(format!("Stage {number} is being run again. Try once it is there.")));
    }
    text
}
