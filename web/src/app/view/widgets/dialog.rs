//! A modal dialog, which is open for as long as it is drawn.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::icon::{self, icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub class: &'static str,
    pub on_close: Callback<Event>,
    pub children: Html,
}

#[component]
pub fn Dialog(Props { title, class, on_close, children }: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast::<HtmlDialogElement>().map(|it| it.show_modal()));
    // Closed by the browser, which then puts the focus back where it was.
    let closing = dialog.clone();
    let close = Callback::from(move |_| closing.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close));
    html! {
        <dialog ref={dialog} class={classes!("dialog", *class)} aria-label={*title} closedby="any" onclose={on_close}>
            <div class="dialog-title">
                <h2>{ *title }</h2>
                { icon_button(icon::CROSS, "Close".into(), close) }
            </div>
            { children.clone() }
        </dialog>
    }
}
