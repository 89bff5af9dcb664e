//! A labelled on-off switch.

use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn switch(label: &'static str, explanation: &'static str, checked: bool, set: Callback<bool>) -> Html {
    let onchange = set.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="switch" title={explanation}><input type="checkbox" {checked} {onchange} />{ label }</label> }
}
