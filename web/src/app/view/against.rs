//! The second file: choosing one, taking it away, and what there is to say of it beside the two modules.

use gloo::events::EventListener;
use gloo::utils::document;
use stepdown_core::engine::check::Verdict;
use stepdown_core::engine::link::SecondFile;
use stepdown_web::page::Action;
use stepdown_web::page::notice::Notice;
use stepdown_web::page::stages::{Stages, has_ir};
use stepdown_web::protocol::Refusal;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::widgets::icon::{self, icon_button};
use super::{check, diagnostics};
use crate::services::Services;
use crate::store::Page;
use crate::{browser, conversion, editor};

const SIDE_BY_SIDE: &str = "M2 3h12v10H2zM8 3v10";

pub fn button(services: &Services) -> Html {
    let services = services.clone();
    icon_button(SIDE_BY_SIDE, "Compare with a file".into(), Callback::from(move |_| choose(services.clone())))
}

fn choose(services: Services) {
    let picker: HtmlInputElement = document().create_element("input").unwrap_throw().unchecked_into();
    picker.set_type("file");
    let chosen = picker.clone();
    let on_change = move |_: &web_sys::Event| {
        if let Some(file) = chosen.files().and_then(|files| files.get(0)) {
            services.later(read(file));
        }
    };
    EventListener::once(&picker, "change", on_change).forget();
    picker.click();
}

async fn read(file: File) -> Action {
    let text = match conversion::text_of(&file).await {
        Some(converted) => converted.map_err(|Refusal { message, help }| {
            format!("{message}.{}", help.map_or(String::new(), |help| format!(" To open it, {help}")))
        }),
        None => editor::read_text(&file, Callback::noop()).await.map_err(|why| format!("{} {why}", file.name())),
    };
    match text {
        Ok(text) => Action::CompareWith(Some(SecondFile { name: file.name(), source: browser::string_of(&text) })),
        Err(problem) => Notice::Problem(problem).into(),
    }
}

/// Names the file, if there is one.
pub fn chosen(page: &Page, services: &Services) -> Option<Html> {
    let name = &page.document.state.against.as_ref()?.name;
    Some(html! {
        <div class="second-file">
            <span>{ "Compared with " }<b>{ name }</b></span>
            { icon_button(icon::CROSS, format!("Remove {name}"), services.on(|| Action::CompareWith(None))) }
        </div>
    })
}

/// Its verdict and its messages, which Compare has no column for.
pub fn findings(page: &Page, services: &Services, stages: &Stages) -> Option<Html> {
    let number = stages.report.against?;
    let (stage, verdict) = (stages.get(number)?, page.checking.verdict(number));
    let messages: Vec<_> = stage.diagnostics.iter().chain(verdict.and_then(Verdict::message)).cloned().collect();
    Some(html! {
        <>
            { verdict.filter(|_| has_ir(stage)).map(|verdict| check::verdict(number, verdict, page.selection.marks(number).anchor(), services)) }
            { diagnostics::list(&messages, services) }
        </>
    })
}
