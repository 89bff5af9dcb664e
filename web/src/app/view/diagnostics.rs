//! Errors, warnings and remarks.

use stepdown_core::{Diagnostic, Severity};
use yew::prelude::*;

use super::Services;
use crate::page::Action;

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
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "remark",
    };
    let line = |label: &'static str, text: &str| html! { <p class={label}><b>{ label }{ ": " }</b>{ text }</p> };
    // The button is there for the keyboard; its click bubbles to the item.
    let onclick = diagnostic.place.map(|place| services.on(move || Action::Reveal(place)));
    html! {
        <li class={classes!("diagnostic", severity)} {onclick}>
            if let Some(place) = &diagnostic.place {
                <button class="place" title="Show in the input">
                    { format!("line {}:{}", place.line, place.column) }
                </button>
            }
            { line(severity, &diagnostic.message) }
            { for diagnostic.notes.iter().map(|note| line("note", note)) }
            { for diagnostic.help.iter().map(|help| line("help", help)) }
        </li>
    }
}
