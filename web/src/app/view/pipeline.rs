//! The pipeline field, with its builder, presets and options.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use stepdown_core::engine::outline::Field;
use stepdown_web::catalog::PRESETS;
use stepdown_web::page::run::Activity;
use stepdown_web::page::{Action, editing};
use web_sys::{Element, HtmlTextAreaElement};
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
                <PipelineField
                    text={document.state.pipeline.clone()}
                    is_wrong={stages.as_ref().is_some_and(|stages| stages.pipeline_is_wrong())}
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
                    { super::pin::button(page, services) }
                }
                { switch("As MLIR 22", AS_MLIR_22, document.state.options.as_mlir_22, set_as_mlir_22) }
            </div>
            { diagnostics::list(stages.as_ref().map_or(&[], |stages| &stages.report.pipeline), services) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FieldProps {
    text: String,
    is_wrong: bool,
    oninput: Callback<InputEvent>,
}

/// The styles keep it one line high unless it has the focus.
#[component]
fn PipelineField(FieldProps { text, is_wrong, oninput }: &FieldProps) -> Html {
    let field = use_node_ref();
    use_effect_with(field.clone(), |field| {
        let listeners = field.cast::<Element>().map(hold_open_through_clicks);
        || drop(listeners)
    });
    let onblur = |event: FocusEvent| event.target_unchecked_into::<Element>().set_scroll_top(0);
    html! {
        <textarea
            ref={field}
            id="pipeline"
            rows="1"
            spellcheck="false"
            autocapitalize="off"
            autocomplete="off"
            placeholder="Pass names with commas, mlir-opt flags, or a --pass-pipeline string"
            aria-invalid={is_wrong.to_string()}
            value={text.clone()}
            {oninput}
            {onblur}
        />
    }
}

/// The focus leaves as a button goes down. If the field closed then, what is below it would move from under the click.
fn hold_open_through_clicks(field: Element) -> [EventListener; 3] {
    ["mousedown", "mouseup", "dragend"].map(|kind| {
        let field = field.clone();
        EventListener::new_with_options(&window(), kind, EventListenerOptions::run_in_capture_phase(), move |_| {
            let is_held = kind == "mousedown" && document().active_element().as_ref() == Some(&field);
            let _ = field.toggle_attribute_with_force("data-held", is_held);
        })
    })
}
