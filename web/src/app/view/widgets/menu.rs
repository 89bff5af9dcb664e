//! A button that drops down a list of choices.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::arrows::move_focus;
use super::icon::{self, icon};

const CHOICES: &str = ".menu-list button";

#[derive(PartialEq)]
pub struct Choice {
    pub title: &'static str,
    pub summary: &'static str,
    pub choose: Callback<()>,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub choices: Vec<Choice>,
}

#[component]
pub fn Menu(props: &Props) -> Html {
    let open = use_state_eq(|| false);
    let button = use_node_ref();
    // An arrow that opens the list also leads into it, once that is drawn.
    let opening_key = use_mut_ref(|| None);
    let pressed = opening_key.clone();
    use_effect_with(*open, move |_| _ = pressed.take().and_then(|event| move_focus(&event, ".menu", CHOICES)));
    let close = {
        let (open, button) = (open.clone(), button.clone());
        Callback::from(move |()| {
            open.set(false);
            let _ = button.cast::<HtmlElement>().map(|button| button.focus());
        })
    };
    let toggle = {
        let open = open.clone();
        move |_| open.set(!*open)
    };
    let onkeydown = {
        let (close, open) = (close.clone(), open.clone());
        move |event: KeyboardEvent| match event.key().as_str() {
            "Escape" => close.emit(()),
            "ArrowDown" | "ArrowUp" if !*open => {
                event.prevent_default();
                *opening_key.borrow_mut() = Some(event);
                open.set(true);
            }
            _ => _ = move_focus(&event, ".menu", CHOICES),
        }
    };
    let onfocusout = {
        let open = open.clone();
        move |event: FocusEvent| {
            // Safari gives no focus to a clicked button, so focus that goes nowhere is left to the backdrop.
            let menu_of = |target: web_sys::EventTarget| target.unchecked_into::<Element>().closest(".menu").ok()?;
            if event.related_target().is_some_and(|next| menu_of(next) != event.target().and_then(menu_of)) {
                open.set(false);
            }
        }
    };
    let item = |choice: &Choice| {
        let (close, choose) = (close.clone(), choice.choose.clone());
        let onclick = move |_| {
            close.emit(());
            choose.emit(());
        };
        html! { <li><button {onclick}><strong>{ choice.title }</strong><span>{ choice.summary }</span></button></li> }
    };
    html! {
        <div class="menu" {onkeydown} {onfocusout}>
            <button ref={button} class="button" aria-expanded={open.to_string()} onclick={toggle}>
                { props.label }{ icon(icon::CHEVRON) }
            </button>
            if *open {
                <div class="menu-backdrop" onclick={close.reform(|_| ())} />
                <ul class="menu-list" aria-label={props.label}>{ for props.choices.iter().map(item) }</ul>
            }
        </div>
    }
}
