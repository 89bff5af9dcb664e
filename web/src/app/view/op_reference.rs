//! The reference of TOSA ops, at `#ops`, and at `#ops/NAME` for one op.

use stepdown_core::engine::link::State;
use stepdown_core::engine::reference::{self, OpReference};
use stepdown_core::engine::request;
use stepdown_web::highlight;
use stepdown_web::page::Action;
use stepdown_web::protocol::RunId;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::answer::use_answer;
use super::line;
use super::widgets::arrows::move_focus;
use super::widgets::dialog::Dialog;
use super::widgets::icon::{self, icon, spinner};
use super::widgets::placeholder::placeholder;
use crate::browser;
use crate::services::Services;
use crate::store::Page;

pub fn op_reference(page: &Page, services: &Services) -> Html {
    let Some(op) = page.layout.reference.clone() else { return Html::default() };
    // The worker takes questions once it has reported on a run.
    let run = page.run.stages.as_ref().map(|stages| stages.run);
    html! {
        <Dialog title="TOSA ops" class="reference" on_close={services.on(|| Action::ShowReference(None))}>
            <Entries {op} {run} services={services.clone()} />
        </Dialog>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    op: String,
    run: Option<RunId>,
    services: Services,
}

#[component]
fn Entries(Props { op, run, services }: &Props) -> Html {
    let (examples, search) = (use_state(|| Some(String::new())), use_state(String::new));
    let fetched = examples.setter();
    use_effect_with((), |()| spawn_local(async move { fetched.set(browser::fetch_text("examples/ops.mlir").await) }));
    let query = request::OpReference { examples: (*examples).clone().unwrap_or_default() };
    let answer = use_answer(&services.worker, run.unwrap_or_default(), query);
    let entries = match answer.as_deref() {
        Some(entries) if !entries.is_empty() => entries,
        _ if examples.is_none() => {
            return placeholder(
                icon(icon::WARNING),
                "The reference could not be fetched",
                html! { <p>{ "Are you offline?" }</p> },
            );
        }
        _ => return placeholder(spinner(), "Waiting for the compiler", Html::default()),
    };

    let (found, named) = (reference::search(entries, &search), reference::named(entries, op));
    let shown = named.filter(|named| found.contains(named)).or(found.first().copied());
    let choice = |entry: &&OpReference| {
        let name = entry.name.clone();
        let onclick = services.on(move || Action::ShowReference(Some(name.clone())));
        html! { <li><button aria-current={(shown == Some(entry)).to_string()} {onclick}>{ &entry.name }</button></li> }
    };
    let (typed, unchoose) = (search.setter(), (!op.is_empty()).then(|| services.clone()));
    let oninput = move |event: InputEvent| {
        typed.set(event.target_unchecked_into::<HtmlInputElement>().value());
        // A search shows its best match, also where the op that was chosen is a poorer one.
        unchoose.iter().for_each(|services| services.send(Action::ShowReference(Some(String::new()))));
    };
    let onkeydown = Callback::from(|event| _ = move_focus(&event, ".reference-body", "input, li > button"));
    html! {
        <div class="reference-body">
            <input type="search" aria-label="Search ops" placeholder="conv, relu, largest…" {oninput} onkeydown={&onkeydown} />
            <ul aria-label="Ops" {onkeydown}>{ for found.iter().map(choice) }</ul>
            <article>
                if !op.is_empty() && named.is_none() {
                    <p role="alert">{ format!("MLIR 22 has no TOSA op called {op}.") }</p>
                }
                { shown.map_or_else(|| html! { <p>{ "No op fits that." }</p> }, |entry| details(entry, services)) }
            </article>
        </div>
    }
}

fn details(entry: &OpReference, services: &Services) -> Html {
    let OpReference { name, meaning, other_names, lowered_by, source, pipeline } = entry;
    let state = State { source: source.clone(), pipeline: pipeline.clone(), ..State::default() };
    html! {
        <>
            <h3 class="dialect-tosa">{ name }</h3>
            <p>{ meaning }</p>
            if !other_names.is_empty() {
                <p>{ "Does the work, or a part of it, of what frameworks call " }<code>{ other_names.join(", ") }</code>{ "." }</p>
            }
            if let Some(pass) = lowered_by {
                <p>{ "Lowered by " }<code>{ pass }</code>{ "." }</p>
            } else {
                <p>{ "No pass of MLIR 22 lowers it." }</p>
            }
            <pre tabindex="0">
                for text in source.split_inclusive('\n') {
                    { for highlight::pieces(text).into_iter().map(|(class, text)| line::piece(class, text)) }
                }
            </pre>
            <button class="button primary" onclick={services.on(move || Action::OpenExample(state.clone(), None))}>
                { "Open in the playground" }
            </button>
        </>
    }
}
