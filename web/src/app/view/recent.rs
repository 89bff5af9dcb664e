//! Recent: the list of earlier texts, and its button.

use js_sys::Date;
use stepdown_web::document::{Change, Entry, Origin, Reason, Slot};
use stepdown_web::page::recent::{Event, Safety};
use stepdown_web::page::{Action, navigation};
use yew::prelude::*;

use super::widgets::dialog::Dialog;
use super::widgets::icon::{self, icon};
use super::words::counted;
use crate::address;
use crate::services::Services;
use crate::store::Page;

const BIN: &str = "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9M6.7 7v4M9.3 7v4";
/// More than a row has room for.
const PIPELINE_CHARACTERS: usize = 200;

pub fn button(page: &Page, services: &Services) -> Html {
    let is_saving = page.document.shown().is_some_and(|shown| page.recent.safety(shown) == Safety::Saving);
    let onclick = services.on(|| Action::Recent(Event::Show(true)));
    html! {
        if !address::is_embedded() {
            <span class="saving" aria-live="polite">{ is_saving.then_some("Saving…") }</span>
            <button class="recent-button" aria-haspopup="dialog" {onclick}>{ icon(icon::CLOCK) }{ "Recent" }</button>
        }
    }
}

pub fn dialog(page: &Page, services: &Services) -> Html {
    if !page.recent.is_open {
        return Html::default();
    }
    let entries = page.document.history.recent();
    html! {
        <Dialog title="Recent" class="recent" on_close={services.on(|| Action::Recent(Event::Show(false)))}>
            if entries.is_empty() {
                <p>{ "Nothing yet. What you write is listed here, and so is each text that gets replaced." }</p>
            } else {
                <p>{ "Your texts in this browser, newest first. Each opens beside your draft." }</p>
                <ul aria-label="Earlier texts">{ for entries.into_iter().map(|entry| row(entry, page, services)) }</ul>
            }
        </Dialog>
    }
}

fn row(entry: &Entry, page: &Page, services: &Services) -> Html {
    let is_same = |other: Option<&Entry>| other.is_some_and(|other| other.fingerprint == entry.fingerprint);
    let (is_shown, is_draft) = (is_same(page.document.shown()), is_same(page.document.draft()));
    let (opened, fingerprint) = (entry.clone(), entry.fingerprint.clone());
    let open = services.on(move || match is_shown {
        true => Action::Recent(Event::Show(false)),
        false => Action::Navigation(navigation::Event::OpenRecent(Box::new(opened.clone()))),
    });
    let delete = services.on(move || Action::Recent(Event::Delete(fingerprint.clone())));
    let is_asking = page.recent.deleting.as_ref() == Some(&entry.fingerprint);
    let what = if is_draft { "Your draft".to_owned() } else { describe(entry) };
    html! {
        <li key={entry.id.clone()}>
            <button class="recent-text" onclick={open}>
                <span>
                    <strong>{ &entry.title }</strong>
                    if is_shown {
                        <em>{ "In the editor" }</em>
                    }
                    if page.recent.safety(entry) == Safety::Failed {
                        <em class="unsaved">{ "Not saved" }</em>
                    }
                </span>
                <small>{ format!("{what} · {} · {}", age(entry.saved), size(entry.bytes).replace(' ', "\u{a0}")) }</small>
                <code>{ entry.settings.pipeline.chars().take(PIPELINE_CHARACTERS).collect::<String>() }</code>
            </button>
            if !is_shown && !is_draft {
                // One button for both steps, so that it keeps the keyboard's focus.
                <button class={if is_asking { "button" } else { "icon-button" }} title="Delete" onclick={delete}>
                    { if is_asking { html! { "Delete for good" } } else { icon(BIN) } }
                </button>
            }
        </li>
    }
}

fn describe(entry: &Entry) -> String {
    let words = match (entry.reason, &entry.slot) {
        (Reason::Before(change), _) => match change {
            Change::Reduce => "Before Reduce",
            Change::Continue => "Before Continue from here",
            Change::Format => "Before Format",
            Change::Fix => "Before a fix",
            Change::Upgrade => "Before the upgrade",
            Change::Paste => "Before a paste",
            Change::Overwrite => "Before it was overwritten",
            Change::Undo => "Before Undo",
            Change::Pipeline => "Before the pipeline changed",
            Change::NewDraft => "The draft that you replaced",
            Change::Restart => "Before the lesson’s text was restored",
        },
        (_, Slot::Aside) => "All that you pasted",
        (_, Slot::Draft) => "Another draft",
        (_, Slot::Lesson { name, .. }) if stepdown_web::location::is_own_lesson(name) => "From a teacher’s lesson",
        (_, Slot::Lesson { name, .. }) => return format!("From the lesson “{name}”"),
        (_, Slot::Visit { origin, .. }) => match origin {
            Origin::Link => "From a link",
            Origin::Example => "From an example",
            Origin::Isolated => "From isolated ops",
            Origin::File => "From a file",
            Origin::Lesson => "From a lesson",
            Origin::ReplacedDraft | Origin::Recent => "From an earlier text",
        },
    };
    words.to_owned()
}

fn age(saved: u64) -> String {
    let minutes = ((Date::now() as u64).saturating_sub(saved) / 60_000) as usize;
    let hours = minutes / 60;
    match (minutes, hours) {
        (0, _) => "just now".to_owned(),
        (_, 0) => format!("{} ago", counted(minutes, "minute", "minutes")),
        (_, ..24) => format!("{} ago", counted(hours, "hour", "hours")),
        _ => format!("{} ago", counted(hours / 24, "day", "days")),
    }
}

fn size(bytes: usize) -> String {
    match bytes {
        ..1_000 => counted(bytes, "byte", "bytes"),
        1_000..1_000_000 => format!("{} kB", bytes / 1_000),
        _ => format!("{} MB", bytes / 1_000_000),
    }
}
