//! A pass's options, each with the control for its kind.

use stepdown_core::engine::outline::{Control, OptionInfo, Setting};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::rows::{Edit, Row};

pub fn options(row: &Row, known: &[OptionInfo], edit: &Callback<Edit>) -> Html {
    let id = row.id;
    let setter = |name: &str| {
        let name = name.to_owned();
        edit.reform(move |value| Edit::Set(id, name.clone(), value))
    };
    let is_unknown = |setting: &&Setting| known.iter().all(|option| option.name != setting.name);
    let unknown = |Setting { name, .. }: &Setting| {
        html! {
            <div class="builder-option">
                <code>{ name }</code>
                <div>
                    <button class="builder-link" onclick={setter(name).reform(|_| None)}>{ format!("Remove {name}") }</button>
                </div>
                <p>{ "Stepdown lists no such option for this pass." }</p>
            </div>
        }
    };
    html! {
        <div class="builder-options">
            { for row.entry.settings.iter().filter(is_unknown).map(unknown) }
            { for known.iter().map(|known| option(known, row.entry.value(&known.name), setter(&known.name))) }
        </div>
    }
}

fn option(option: &OptionInfo, given: Option<&str>, set: Callback<Option<String>>) -> Html {
    let OptionInfo { name, doc, default, control, choices } = option;
    let value = given.unwrap_or(default);
    // One pass shows its options at a time, so this is unique.
    let sentence = format!("about-{name}");
    let choose = {
        let default = default.clone();
        set.reform(move |value: String| (value != default).then_some(value))
    };
    let control = match control {
        Control::Switch => {
            let onchange = choose.reform(|event: Event| input(&event).checked().to_string());
            html! {
                <label class="switch">
                    <input type="checkbox" aria-label={name.clone()} checked={value == "true"} {onchange} />
                </label>
            }
        }
        Control::Integer | Control::Number | Control::Integers => {
            // As it is typed. To leave out what cannot be in a number would make another number of it.
            let oninput = set.reform(|event: InputEvent| Some(input(&event).value()).filter(|typed| !typed.is_empty()));
            let value = given.unwrap_or("").to_owned();
            html! { <input size="11" aria-label={name.clone()} placeholder={default.clone()} {value} {oninput} /> }
        }
        Control::OneChoice => {
            let radio = |choice: &String| tick("radio", name, choice, choice == value, choice.clone(), &choose);
            choices.iter().map(radio).collect()
        }
        Control::ManyChoices => {
            let chosen: Vec<_> = value.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
            let checkbox = |choice: &String| {
                let checked = chosen.contains(&choice.as_str());
                let others = chosen.iter().copied().filter(|word| word != choice);
                let toggled: Vec<_> = others.chain((!checked).then_some(choice.as_str())).collect();
                tick("checkbox", name, choice, checked, toggled.join(","), &choose)
            };
            let boxes = html! { <div class="builder-choices">{ for choices.iter().map(checkbox) }</div> };
            let summary = format!("{} of {} chosen", chosen.len(), choices.len());
            html! { <details><summary>{ summary }</summary>{ boxes }</details> }
        }
    };
    html! {
        <div class="builder-option" role="group" aria-label={name.clone()} aria-describedby={sentence.clone()}>
            <code>{ name }</code>
            <div>{ control }</div>
            <p id={sentence}>{ doc }{ " Default: " }{ or_none(default) }{ "." }</p>
        </div>
    }
}

/// A radio button or a checkbox, which gives the option the value `then`.
fn tick(
    kind: &'static str,
    option: &str,
    choice: &str,
    checked: bool,
    then: String,
    choose: &Callback<String>,
) -> Html {
    let onchange = choose.reform(move |_| then.clone());
    html! { <label><input type={kind} name={option.to_owned()} {checked} {onchange} />{ or_none(choice) }</label> }
}

fn or_none(value: &str) -> &str {
    if value.is_empty() { "none" } else { value }
}

fn input(event: &Event) -> HtmlInputElement {
    event.target_unchecked_into()
}
