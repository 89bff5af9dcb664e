//! Finds a pass to add, by its name or its description.

use std::rc::Rc;

use stepdown_core::engine::outline::PassInfo;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::view::widgets::arrows::move_focus;
use crate::view::widgets::icon::icon;

const PLUS: &str = "M8 3.5v9M3.5 8h9";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub catalog: Rc<[PassInfo]>,
    pub locked: bool,
    pub add: Callback<String>,
}

#[component]
pub fn Search(props: &Props) -> Html {
    let query = use_state_eq(String::new);
    let found = matching(&props.catalog, &query);
    let oninput = {
        let query = query.setter();
        move |event: InputEvent| query.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let onkeydown = {
        let (catalog, locked, query, add) = (props.catalog.clone(), props.locked, query.setter(), props.add.clone());
        move |event: KeyboardEvent| {
            // The last letters may not have been rendered yet.
            let typed = event.target_unchecked_into::<HtmlInputElement>().value();
            if event.key() == "Enter"
                && !locked
                && !typed.trim().is_empty()
                && let Some(best) = matching(&catalog, &typed).first()
            {
                add.emit(best.name.clone());
                query.set(String::new());
            }
        }
    };
    let item = |pass: &&PassInfo| {
        let name = pass.name.clone();
        html! {
            <li>
                <button aria-disabled={props.locked.to_string()} onclick={props.add.reform(move |_| name.clone())}>
                    { icon(PLUS) }<code>{ &pass.name }</code>{ " " }<span>{ &pass.doc }</span>
                </button>
            </li>
        }
    };
    let level = |passes: &[&PassInfo]| {
        let title = passes.first().map(|pass| pass.level.clone());
        html! {
            <li class="builder-level">
                <b>{ title.clone() }</b>
                <ul aria-label={title}>{ for passes.iter().map(item) }</ul>
            </li>
        }
    };
    html! {
        <div class="builder-search" onkeydown={|event| _ = move_focus(&event, ".builder-search", "input, button")}>
            <label class="builder-heading">
                <b>{ "Add a pass" }</b>
                <input
                    type="search"
                    placeholder="Search names and descriptions"
                    spellcheck="false"
                    autocapitalize="off"
                    value={(*query).clone()}
                    {oninput}
                    {onkeydown}
                />
            </label>
            if found.is_empty() && !props.catalog.is_empty() {
                <p class="builder-empty">{ "No pass has all of these words." }</p>
            }
            <ul aria-label="Passes to add">
                if query.trim().is_empty() {
                    { for found.chunk_by(|one, next| one.level == next.level).map(level) }
                } else {
                    { for found.iter().map(item) }
                }
            </ul>
        </div>
    }
}

/// The passes that have every word of the query, first those that have them in their names. A name comes before the
/// longer ones that start with it. With no query, the catalog keeps its order.
fn matching<'c>(catalog: &'c [PassInfo], query: &str) -> Vec<&'c PassInfo> {
    let query = query.to_ascii_lowercase();
    let has_all = |text: &str| query.split_whitespace().all(|word| text.contains(word.trim_start_matches('-')));
    let (mut found, others): (Vec<_>, Vec<_>) = catalog.iter().partition(|pass| has_all(&pass.name));
    if !query.trim().is_empty() {
        found.sort_by_key(|pass| &pass.name);
    }
    let is_described = |pass: &&PassInfo| has_all(&format!("{} {}", pass.name, pass.doc).to_ascii_lowercase());
    found.extend(others.into_iter().filter(is_described));
    found
}
