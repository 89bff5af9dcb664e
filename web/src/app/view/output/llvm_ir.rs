//! The column after the last pass, which is there once only the LLVM dialect is left.

use gloo::utils::document;
use stepdown_web::page::stages::{Stages, has_ir};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::take_away::{copy, download};
use crate::services::Services;
use crate::store::Page;
use crate::view::diagnostics;
use crate::view::listing::{Listing, search};
use crate::view::widgets::icon::{self, icon_button};

const ID: &str = "llvm-ir";

pub fn llvm_ir(page: &Page, services: &Services, stages: &Stages) -> Html {
    let Some(translation) = &stages.report.llvm_ir else { return Html::default() };
    let stage = stages.report.stages.len();
    html! {
        <section id={ID} class="pane column" tabindex="-1" aria-label="LLVM IR">
            <div class="pane-title">
                <h2>{ "LLVM IR" }<small>{ " for lli and llc" }</small></h2>
                if has_ir(translation) {
                    <div class="pane-actions">
                        { search::button("Search the LLVM IR".to_owned()) }
                        { icon_button(icon::COPY, "Copy the LLVM IR".to_owned(), copy(stage, "the LLVM IR".into(), services)) }
                        { icon_button(icon::DOWNLOAD, "Download the LLVM IR".to_owned(), download(stage, "module.ll".into(), services)) }
                    </div>
                }
            </div>
            if has_ir(translation) {
                <Listing run={stages.run} {stage} wrap={page.layout.wrap} focus={page.document.state.view.focus} marks={page.selection.marks(stage)} services={services.clone()} />
            }
            { diagnostics::list(&translation.diagnostics, services) }
        </section>
    }
}

/// Leads to the column.
pub fn chip() -> Html {
    let onclick = |_| {
        if let Some(column) = document().get_element_by_id(ID).and_then(|it| it.dyn_into::<HtmlElement>().ok()) {
            crate::browser::bring_into_view(&column, web_sys::ScrollLogicalPosition::Nearest);
            _ = column.focus();
        }
    };
    html! { <button class="chip" aria-label="Go to the LLVM IR" {onclick}>{ "LLVM IR" }</button> }
}
