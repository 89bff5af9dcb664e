//! The field that searches one column. Enter goes to the next line that has the text, and Shift+Enter to the one before.

use stepdown_core::engine::request;
use stepdown_web::protocol::RunId;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::services::Services;
use crate::view::answer::use_answer;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunId,
    pub stage: usize,
    /// Takes the line to show, whenever that is another.
    pub on_found: Callback<Option<usize>>,
    pub services: Services,
}

#[component]
pub fn Search(Props { run, stage, on_found, services }: &Props) -> Html {
    let (field, text, steps) = (use_node_ref(), use_state(String::new), use_state(|| 0_isize));
    let answer = use_answer(&services.worker, *run, request::Find { stage: *stage, text: (*text).clone() });
    let lines = answer.as_deref().and_then(Option::as_deref).unwrap_or_default();
    let nth = steps.checked_rem_euclid(lines.len().cast_signed()).map(isize::cast_unsigned);

    let on_found = on_found.clone();
    use_effect_with(nth.and_then(|nth| lines.get(nth).copied()), move |line| on_found.emit(*line));
    use_effect_with(field.clone(), |field| _ = field.cast::<HtmlElement>().map(|field| field.focus()));

    let count = match nth {
        _ if text.is_empty() => String::new(),
        Some(nth) => format!("{} of {}", nth + 1, lines.len()),
        None => "Not found".to_owned(),
    };
    let (value, restart) = ((*text).clone(), steps.setter());
    let oninput = move |event: InputEvent| {
        text.set(event.target_unchecked_into::<HtmlInputElement>().value());
        restart.set(0);
    };
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            steps.set(*steps + if event.shift_key() { -1 } else { 1 });
        }
    };
    html! {
        <div class="column-search">
            <input
                ref={field}
                type="search"
                spellcheck="false"
                aria-label={format!("Text to find in stage {stage}")}
                placeholder="Find. Enter goes to the next line."
                {value}
                {oninput}
                {onkeydown}
            />
            <span aria-live="polite">{ count }</span>
        </div>
    }
}
