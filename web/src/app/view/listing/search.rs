//! The field that searches one listing. Enter goes to the next line that has the text, and Shift+Enter to the one before.

use stepdown_core::engine::request;
use stepdown_core::engine::sheet::Shown;
use stepdown_core::engine::trace::Pick;
use stepdown_web::protocol::RunId;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::services::Services;
use crate::view::answer::use_answer;
use crate::view::widgets::icon::{self, icon_button};

/// The event by which a button in a pane's title has the listing below it show the field.
pub const ASKED_FOR: &str = "search-listing";
const UP: &str = "M4.5 9.5L8 6l3.5 3.5";

/// For the title of any pane that has a listing.
pub fn button(label: String) -> Html {
    let ask = |event: MouseEvent| {
        let pane = event.target_dyn_into::<Element>()?.closest(".pane").ok()??;
        pane.query_selector(".listing").ok()??.dispatch_event(&Event::new(ASKED_FOR).ok()?).ok()
    };
    icon_button(icon::FIND, label, Callback::from(move |event| _ = ask(event)))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunId,
    pub shown: Shown,
    /// Each new value puts the keyboard in the field.
    pub asked: u32,
    /// Takes the line to show, whenever that is another.
    pub on_found: Callback<Option<Pick>>,
    pub on_close: Callback<()>,
    pub services: Services,
}

#[component]
pub fn Search(Props { run, shown, asked, on_found, on_close, services }: &Props) -> Html {
    let (field, text, steps) = (use_node_ref(), use_state(String::new), use_state(|| 0_isize));
    let answer = use_answer(&services.worker, *run, request::Find { shown: *shown, text: (*text).clone() });
    let lines = answer.as_deref().and_then(Option::as_deref).unwrap_or_default();
    let nth = steps.checked_rem_euclid(lines.len().cast_signed()).map(isize::cast_unsigned);

    let on_found = on_found.clone();
    use_effect_with(nth.and_then(|nth| lines.get(nth).copied()), move |line| on_found.emit(*line));
    use_effect_with((field.clone(), *asked), |(field, _)| {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            _ = field.focus();
            field.select();
        }
    });

    let count = match nth {
        _ if text.is_empty() => String::new(),
        Some(nth) => format!("{} of {}", nth + 1, lines.len()),
        None => "Not found".to_owned(),
    };
    let label = match shown {
        Shown::Diff(comparison) if comparison.side_by_side => "Text to find in both stages".to_owned(),
        Shown::Diff(comparison) => format!("Text to find in stage {}", comparison.after),
        Shown::Stage(stage) => format!("Text to find in stage {stage}"),
    };
    let (value, restart) = ((*text).clone(), steps.setter());
    let oninput = move |event: InputEvent| {
        text.set(event.target_unchecked_into::<HtmlInputElement>().value());
        restart.set(0);
    };
    let step = Callback::from(move |by: isize| steps.set(*steps + by));
    let (back, on, close) = (step.reform(|_| -1), step.reform(|_| 1), on_close.clone());
    let onkeydown = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "Enter" => step.emit(if event.shift_key() { -1 } else { 1 }),
            "Escape" => close.emit(()),
            _ if is_find_key(&event) => event.target_unchecked_into::<HtmlInputElement>().select(),
            _ => return,
        }
        event.prevent_default();
    };
    html! {
        <div class="column-search" data-repeats="">
            <input ref={field} type="search" spellcheck="false" aria-label={label} placeholder="Find" {value} {oninput} {onkeydown} />
            <span aria-live="polite">{ count }</span>
            { icon_button(UP, "Previous match".into(), back) }
            { icon_button(icon::CHEVRON, "Next match".into(), on) }
            { icon_button(icon::CROSS, "Close the search".into(), on_close.reform(|_| ())) }
        </div>
    }
}

pub fn is_find_key(event: &KeyboardEvent) -> bool {
    (event.ctrl_key() || event.meta_key()) && event.key() == "f"
}
