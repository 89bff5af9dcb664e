//! The fields that say what Check runs the program on.

use std::collections::BTreeSet;

use stepdown_core::engine::check::{DEFAULT_DYNAMIC_SIZE, Given, Values};
use stepdown_web::page::Action;
use stepdown_web::page::checking::{self, Setting};
use stepdown_web::page::notice::Notice;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::results;
use crate::services::Services;
use crate::store::Page;
use crate::view::widgets::icon::{self, icon_button};
use crate::view::widgets::switch::switch;

const EDGE_VALUES: &str = "Zeros, extremes, infinities and NaN, in place of random values";

pub fn settings(page: &Page, services: &Services) -> Html {
    let (checking, saved) = (&page.checking, &page.document.state.inputs);
    let set_edge = services.act.reform(|on| set(Setting::Values(if on { Values::Edge } else { Values::Random })));
    // Values for an argument that the function has lost must stay in reach, to be cleared.
    let given = saved.given.keys().chain(checking.files.keys()).copied();
    let arguments: BTreeSet<_> = (0..checking.arguments.len()).chain(given).collect();
    html! {
        <>
            <label>
                { "Seed" }
                <input size="6" inputmode="numeric" value={checking.seed.clone()} oninput={typing(services, Setting::Seed)} />
            </label>
            <label>
                { "Dynamic sizes" }
                <input
                    size="6"
                    placeholder={DEFAULT_DYNAMIC_SIZE.to_string()}
                    value={checking.dynamic_sizes.clone()}
                    oninput={typing(services, Setting::DynamicSizes)}
                />
            </label>
            { switch("Edge values", EDGE_VALUES, saved.values == Values::Edge, set_edge) }
            { for arguments.into_iter().map(|index| argument(page, services, index)) }
            if !checking.files.is_empty() {
                <p class="check-caveat">{ "A file stays in this tab: links and drafts do not hold it." }</p>
            }
        </>
    }
}

fn argument(page: &Page, services: &Services, index: usize) -> Html {
    let checking = &page.checking;
    let label = html! { <>{ format!("Argument {index} ") }<code>{ checking.arguments.get(index).cloned() }</code></> };
    let typed = match checking.files.get(&index).or(page.document.state.inputs.given.get(&index)) {
        Some(Given::Npy { name, .. }) => {
            let remove = services.on(move || checking::Event::Set(Setting::Argument(index, None)));
            return html! {
                <div class="check-argument">
                    <span>{ label }</span><b>{ name }</b>{ icon_button(icon::CROSS, format!("Remove {name}"), remove) }
                </div>
            };
        }
        Some(Given::Typed(text)) => text.clone(),
        None => String::new(),
    };
    let oninput =
        typing(services, move |text| Setting::Argument(index, (!text.is_empty()).then_some(Given::Typed(text))));
    let reader = services.clone();
    let onchange = move |event: Event| {
        let file = event.target_unchecked_into::<HtmlInputElement>().files().and_then(|files| files.get(0));
        if let Some(file) = file {
            reader.later(read(index, file));
        }
    };
    html! {
        <div class="check-argument">
            <label>{ label }<input placeholder="seeded, or 1, 2, -inf" spellcheck="false" value={typed} {oninput} /></label>
            <label class="button">
                { ".npy" }
                <input type="file" accept=".npy" aria-label={format!("File for argument {index}")} {onchange} />
            </label>
        </div>
    }
}

async fn read(index: usize, file: File) -> Action {
    match results::bytes_of(&file).await {
        Ok(bytes) => set(Setting::Argument(index, Some(Given::Npy { name: file.name(), bytes }))),
        Err(why) => Action::Notify(Notice::Problem(why)),
    }
}

fn set(setting: Setting) -> Action {
    Action::Check(checking::Event::Set(setting))
}

fn typing(services: &Services, setting: impl Fn(String) -> Setting + 'static) -> Callback<InputEvent> {
    services
        .act
        .reform(move |event: InputEvent| set(setting(event.target_unchecked_into::<HtmlInputElement>().value())))
}
