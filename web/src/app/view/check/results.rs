//! The last stage's results, each of which can be held against a `.npy` file or saved as one.

use stepdown_core::engine::check::{CheckReport, Verdict};
use stepdown_core::engine::{limits, request};
use stepdown_web::page::Action;
use stepdown_web::page::notice::Notice;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use crate::browser;
use crate::services::Services;
use crate::worker::WorkerHandle;

const SUPERSEDED: &str = "the module changed before its result was there";

pub fn results(report: &CheckReport, services: &Services) -> Html {
    if report.results == 0 || matches!(report.verdicts.last(), Some(Verdict::CannotRun(_) | Verdict::NotRun)) {
        return Html::default();
    }
    (0..report.results).map(|index| result(index, services)).collect()
}

fn result(index: usize, services: &Services) -> Html {
    let (expecting, saving) = (services.clone(), services.clone());
    let onchange = move |event: Event| {
        let field = event.target_unchecked_into::<HtmlInputElement>();
        if let Some(file) = field.files().and_then(|files| files.get(0)) {
            expecting.later(told(expect(expecting.worker.clone(), index, file)));
        }
        // So that the same file can be chosen again.
        field.set_value("");
    };
    let onclick = move |_| saving.later(told(save(saving.worker.clone(), index)));
    html! {
        <div class="check-argument">
            <span>{ format!("Result {index}") }</span>
            <label class="button">
                { "Expect .npy" }
                <input type="file" accept=".npy" aria-label={format!("Expect .npy for result {index}")} {onchange} />
            </label>
            <button class="button" aria-label={format!("Save .npy of result {index}")} {onclick}>{ "Save .npy" }</button>
        </div>
    }
}

async fn told(work: impl Future<Output = Result<String, String>>) -> Action {
    Action::Notify(work.await.map_or_else(Notice::Problem, Notice::Done))
}

async fn expect(worker: WorkerHandle, result: usize, file: File) -> Result<String, String> {
    let (name, bytes) = (file.name(), bytes_of(&file).await?);
    let answer = worker.answer(request::Expect { result, name: name.clone(), bytes }).await;
    answer.unwrap_or(Err(SUPERSEDED.into())).map_err(|why| format!("Not as expected: {why}."))?;
    Ok(format!("Result {result} agrees with {name}."))
}

async fn save(worker: WorkerHandle, result: usize) -> Result<String, String> {
    let answer = worker.answer(request::Save { result }).await;
    let bytes = answer.unwrap_or(Err(SUPERSEDED.into())).map_err(|why| format!("Not saved: {why}."))?;
    let name = format!("result{result}.npy");
    browser::download_bytes(&name, &bytes).map_err(|_| format!("The browser would not download {name}."))?;
    Ok(format!("Result {result} was downloaded as {name}."))
}

/// An error is a sentence for the user.
pub async fn bytes_of(file: &File) -> Result<Vec<u8>, String> {
    let name = file.name();
    if file.size() > limits::SOURCE_BYTES as f64 {
        return Err(format!("{name} is larger than the limit of {} MiB.", limits::SOURCE_BYTES >> 20));
    }
    let buffer =
        JsFuture::from(file.array_buffer()).await.map_err(|_| format!("The browser could not read {name}."))?;
    Ok(js_sys::Uint8Array::new(&buffer).to_vec())
}
