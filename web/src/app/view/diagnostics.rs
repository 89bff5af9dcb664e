//! Errors, warnings and remarks.

use stepdown_core::engine::fix::Fix;
use stepdown_core::engine::severity_word;
use stepdown_core::{Diagnostic, Label, Severity};
use stepdown_web::page::Action;
use yew::prelude::*;

use crate::services::Services;

/// Past this many, a list only counts the rest.
const SHOWN: usize = 50;

/// Errors come first, so that no number of warnings hides one.
pub fn list(diagnostics: &[Diagnostic], services: &Services) -> Html {
    if diagnostics.is_empty() {
        return Html::default();
    }
    let (errors, others): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|found| found.severity == Severity::Error);
    html! {
        <ul class="diagnostics" tabindex="0" aria-label="Diagnostics">
            { for errors.into_iter().chain(others).take(SHOWN).map(|diagnostic| item(diagnostic, services)) }
            if diagnostics.len() > SHOWN {
                <li class="diagnostic remark">{ format!("and {} more", diagnostics.len() - SHOWN) }</li>
            }
        </ul>
    }
}

fn item(diagnostic: &Diagnostic, services: &Services) -> Html {
    let severity = severity_word(diagnostic.severity);
    let line = |label: &'static str, text: &str| html! { <p class={label}><b>{ label }{ ": " }</b>{ text }</p> };
    // The button is there for the keyboard; its click bubbles to the item.
    let onclick = diagnostic
        .place
        .filter(|place| !place.is_in_second_file)
        .map(|place| services.on(move || Action::Reveal(place)));
    html! {
        <li class={classes!("diagnostic", severity)} {onclick}>
            if let Some(place) = diagnostic.place.filter(|place| place.is_in_second_file) {
                <span class="place">{ format!("line {}:{} of the second file", place.line, place.column) }</span>
            } else if let Some(place) = &diagnostic.place {
                <button class="place" title="Show in the input">
                    { format!("line {}:{}", place.line, place.column) }
                </button>
            }
            <code class="kind" title="The code of this kind of message">{ diagnostic.code.name() }</code>
            { line(severity, &diagnostic.message) }
            { for diagnostic.labels.iter().map(|label| label_line(label, services)) }
            { for diagnostic.notes.iter().map(|note| line("note", note)) }
            { diagnostic.help_in_page.as_ref().or(diagnostic.help.as_ref()).map(|help| line("help", help)) }
            { for diagnostic.fixes.iter().map(|fix| fix_button(fix, services)) }
        </li>
    }
}

fn label_line(label: &Label, services: &Services) -> Html {
    let place = label.place;
    if place.is_in_second_file {
        let text = format!("line {}:{} has {}", place.line, place.column, label.text);
        return html! { <p class="note"><b>{ "note: " }</b>{ text }</p> };
    }
    let onclick = services.act.reform(move |event: MouseEvent| {
        event.stop_propagation();
        Action::Reveal(place)
    });
    html! {
        <p class="note">
            <b>{ "note: " }</b>
            <button class="other-place" title="Show in the input" {onclick}>
                { format!("line {}:{}", place.line, place.column) }
            </button>
            { format!(" has {}", label.text) }
        </p>
    }
}

fn fix_button(fix: &Fix, services: &Services) -> Html {
    let edit = fix.edit.clone();
    let onclick = services.act.reform(move |event: MouseEvent| {
        event.stop_propagation();
        Action::ApplyFix(edit.clone())
    });
    html! {
        <button class="button fix" title="With this change, the message no longer comes" {onclick}><b>{ "Fix: " }</b>{ &fix.title }</button>
    }
}
