//! The pipeline field, with its builder, presets and options.

use stepdown_core::engine::outline::Field;
use stepdown_web::catalog::PRESETS;
use stepdown_web::page::run::Activity;
use stepdown_web::page::{Action, editing};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::builder::Builder;
use super::diagnostics;
use super::widgets::menu::{Choice, Menu};
use super::widgets::switch::switch;
use crate::services::Services;
use crate::store::Page;

const AS_MLIR_22: &str = "Behave exactly as mlir-opt 22: read only its syntax, and reproduce its known wrong results";

pub fn pipeline(page: &Page, services: &Services) -> Html {
    let (stages, document) = (&page.run.stages, &page.document);
    let presets = PRESETS.iter().map(|preset| Choice {
        title: preset.title,
        summary: preset.summary,
        choose: services.on(|| Action::SetPasses(Field { text: preset.pipeline.into(), switched_off: Vec::new() })),
    });
    let oninput = services
        .act
        .reform(|event: InputEvent| Action::SetPipeline(event.target_unchecked_into::<HtmlTextAreaElement>().value()));
    let set_as_mlir_22 = services.act.reform(Action::SetAsMlir22);
    let field = editing::field(&document.state);
    html! {
        <div class="pipeline">
            <div class="pipeline-controls">
                <label class="pipeline-label" for="pipeline">{ "Pass pipeline" }</label>
                <textarea
                    id="pipeline"
                    rows="1"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    placeholder="Pass names with commas, mlir-opt flags, or a --pass-pipeline string"
                    aria-invalid={stages.as_ref().is_some_and(|stages| stages.pipeline_is_wrong()).to_string()}
                    value={document.state.pipeline.clone()}
                    {oninput}
                />
                if page.shows_log() {
                    <p class="pipeline-note">{ "The stages are the log’s dumps. No pass runs." }</p>
                } else {
                    <Builder
                        services={services.clone()}
                        {field}
                        as_mlir_22={document.state.options.as_mlir_22}
                        has_worker={!matches!(page.run.activity, Activity::Failed(_))}
                    />
                    <Menu label="Presets" choices={presets.collect::<Vec<_>>()} />
                }
                { switch("As MLIR 22", AS_MLIR_22, document.state.options.as_mlir_22, set_as_mlir_22) }
            </div>
            { diagnostics::list(stages.as_ref().map_or(&[], |stages| &stages.report.pipeline), services) }
        </div>
    }
}
