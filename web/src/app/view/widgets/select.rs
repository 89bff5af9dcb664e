//! A drop-down list, whose choices are known by their index.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

pub fn select(label: &'static str, names: &[String], chosen: usize, choose: Callback<usize>) -> Html {
    let index = |event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index();
    let onchange = choose.reform(move |event| usize::try_from(index(event)).unwrap_or(0));
    html! {
        <select aria-label={label} {onchange}>
            for (index, name) in names.iter().enumerate() {
                // An option that the user has once chosen ignores its attribute, so a change makes a new one.
                <option key={2 * index + usize::from(index == chosen)} selected={index == chosen}>{ name }</option>
            }
        </select>
    }
}
