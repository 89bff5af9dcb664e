//! The column before the first pass, which is there when the input was written for another version of TOSA.

use stepdown_core::Severity;
use stepdown_web::page::input;
use stepdown_web::page::stages::Stages;
use yew::prelude::*;

use crate::services::Services;
use crate::store::Page;
use crate::view::listing::{Listing, search};
use crate::view::{diagnostics, op_counts};

pub fn upgrade(page: &Page, services: &Services, stages: &Stages) -> Html {
    let Some(input) = stages.get(0).filter(|_| stages.shows_upgrade()) else { return Html::default() };
    let changes: Vec<_> =
        input.diagnostics.iter().filter(|found| found.severity == Severity::Remark).cloned().collect();
    html! {
        <section class="pane column" aria-label="Upgrade">
            <div class="pane-title">
                <h2>{ "Upgrade" }<small>{ " to MLIR 22" }</small></h2>
                <div class="pane-actions">
                    { search::button("Search the upgraded input".to_owned()) }
                    <button class="button" onclick={services.on(|| input::Event::Upgrade)}>{ "Put in the editor" }</button>
                </div>
            </div>
            { op_counts::op_counts(Some(input)) }
            <Listing run={stages.run} stage={0} wrap={page.layout.wrap} focus={page.document.state.view.focus} marks={page.selection.marks(0)} services={services.clone()} />
            { diagnostics::list(&changes, services) }
        </section>
    }
}
