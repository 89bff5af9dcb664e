//! The outline above the editor: the input's layers with their shapes. Only the rows near the screen are asked for.

use stepdown_core::engine::layers::{Layer, LayerRequest, Layers};
use stepdown_core::engine::request;
use stepdown_core::engine::trace::Pick;
use stepdown_web::highlight::dialect_class;
use stepdown_web::page::{layout, selection};
use stepdown_web::protocol::RunId;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::answer::use_answer;
use super::widgets::icon::icon;
use super::words::counted;
use crate::services::Services;
use crate::store::Page;

const LAYERS: &str = "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3";
/// The same as in editor.css.
const ROW_PIXELS: usize = 24;
/// The rows that are drawn start at a multiple of this, at least as far above the screen.
const ROW_STEP: usize = 16;
const DRAWN_ROWS: usize = 5 * ROW_STEP;

pub fn button(page: &Page, services: &Services) -> Html {
    let (expanded, onclick) = (page.document.state.view.outline, services.on(|| layout::Event::ToggleOutline));
    html! {
        <button
            class="icon-button"
            aria-label="Outline"
            title="Outline: the layers and their shapes"
            aria-expanded={expanded.to_string()}
            {onclick}
        >
            { icon(LAYERS) }
        </button>
    }
}

pub fn outline(page: &Page, services: &Services) -> Html {
    let stages = page.run.stages.as_ref().filter(|_| page.document.state.view.outline);
    let Some(run) = stages.map(|stages| stages.run) else { return Html::default() };
    html! { <Outline {run} selected={page.selection.marks(0).anchor()} services={services.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    run: RunId,
    /// The line of the input's op that the selected one goes back to.
    selected: Option<usize>,
    services: Services,
}

#[component]
fn Outline(Props { run, selected, services }: &Props) -> Html {
    let (search, first, list) = (use_state(String::new), use_state_eq(|| 0), use_node_ref());
    let of = LayerRequest { search: (*search).clone(), first: *first, count: DRAWN_ROWS, selected: *selected };
    let answer = use_answer(&services.worker, *run, request::Layers { of: of.clone() });
    let layers = answer.as_deref().and_then(Option::as_ref);
    let selected_row = layers.and_then(|layers| layers.selected);
    use_effect_with((list.clone(), selected_row), |(list, row)| {
        list.cast().zip(*row).iter().for_each(|(list, row)| reveal(list, *row));
    });

    let (typed, scrolled) = (search.setter(), list.clone());
    let oninput = move |event: InputEvent| {
        typed.set(event.target_unchecked_into::<HtmlInputElement>().value());
        scrolled.cast::<Element>().iter().for_each(|list| list.set_scroll_top(0));
    };
    let onscroll = move |event: Event| {
        let top = event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_PIXELS;
        first.set((top / ROW_STEP).saturating_sub(1) * ROW_STEP);
    };
    let pick = services.with(|line| selection::Event::Pick(Pick { stage: 0, line }));
    let (worker, step) = (services.worker.clone(), pick.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let is_up = match event.key().as_str() {
            "ArrowUp" => true,
            "ArrowDown" | "Enter" => false,
            _ => return,
        };
        event.prevent_default();
        // The rows on screen may still be those from before the last key.
        let (worker, step, of) = (worker.clone(), step.clone(), LayerRequest { count: 0, ..of.clone() });
        spawn_local(async move {
            let layers = worker.answer(request::Layers { of }).await.flatten();
            layers
                .and_then(|it| if is_up { it.previous } else { it.next })
                .into_iter()
                .for_each(|line| step.emit(line));
        });
    };
    let status = match layers {
        Some(layers) if search.trim().is_empty() => counted(layers.total, "entry", "entries"),
        Some(layers) => counted(layers.total, "match", "matches"),
        None if answer.is_some() => "The input has an error".to_owned(),
        None => String::new(),
    };
    html! {
        <section class="outline" aria-label="Outline" {onkeydown}>
            <div class="outline-search">
                <input type="search" aria-label="Filter layers" placeholder="Filter by op, name or shape" {oninput} />
                <span role="status">{ status }</span>
            </div>
            <div
                ref={list}
                class="outline-list"
                role="listbox"
                aria-label="Layers"
                aria-activedescendant={layers.and_then(drawn_selection).map(id_of)}
                tabindex="0"
                {onscroll}
            >
                if let Some(layers) = layers {
                    <div style={extent(layers)}>
                        for (number, layer) in (layers.first..).zip(&layers.rows) {
                            { row(layers, number, layer, &pick) }
                        }
                    </div>
                }
            </div>
        </section>
    }
}

fn row(layers: &Layers, number: usize, layer: &Layer, pick: &Callback<usize>) -> Html {
    let &Layer { line, source_line, ref op, ref name, ref shape, depth } = layer;
    let class = if op.starts_with('@') { "token-symbol" } else { dialect_class(op.split('.').next().unwrap_or(op)) };
    html! {
        <div
            key={number}
            id={id_of(number)}
            role="option"
            aria-selected={(layers.selected == Some(number)).to_string()}
            aria-posinset={(number + 1).to_string()}
            aria-setsize={layers.total.to_string()}
            title={name.clone()}
            style={format!("--depth: {depth}")}
            onclick={pick.reform(move |_| line)}
        >
            <small>{ source_line.to_string() }</small>
            <b {class}>{ op }</b>
            <span>{ name }</span>
            <code>{ shape }</code>
        </div>
    }
}

fn id_of(row: usize) -> String {
    format!("layer-{row}")
}

fn drawn_selection(layers: &Layers) -> Option<usize> {
    layers.selected.filter(|row| (layers.first..layers.first + layers.rows.len()).contains(row))
}

/// As high as all the rows, with room above for those that are not drawn.
fn extent(layers: &Layers) -> String {
    format!("height: {}px; padding-top: {}px", layers.total * ROW_PIXELS, layers.first * ROW_PIXELS)
}

fn reveal(list: &Element, row: usize) {
    let (top, height) = ((row * ROW_PIXELS) as i32, ROW_PIXELS as i32);
    let room = (list.client_height() - height).max(0);
    match top - list.scroll_top() {
        offset if (0..=room).contains(&offset) => {}
        // A step to the next row scrolls by no more than that.
        offset if (-height..=room + height).contains(&offset) => list.set_scroll_top(top - offset.clamp(0, room)),
        _ => list.set_scroll_top(top - room / 2),
    }
}
