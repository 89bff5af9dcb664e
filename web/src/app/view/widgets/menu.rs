//! A button that drops down a list of choices.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::icon::{self, icon};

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
        let close = close.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                close.emit(());
            }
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
