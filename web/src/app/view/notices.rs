//! Messages about the page itself, as opposed to the module.

use stepdown_web::document::{Origin, Slot};
use stepdown_web::gallery::Crash;
use stepdown_web::page::navigation::Event;
use stepdown_web::page::notice::Notice;
use stepdown_web::page::recent::Safety;
use stepdown_web::page::{Action, layout};
use yew::prelude::*;

use super::widgets::icon::{self, icon, icon_button};
use crate::address;
use crate::services::Services;
use crate::store::Page;

pub fn banners(page: &Page, services: &Services) -> Html {
    let button = |label: &str, action: fn() -> Action| {
        html! { <button class="button" onclick={services.on(action)}>{ label }</button> }
    };
    let document = &page.document;
    let draft = document.draft().filter(|_| !address::is_embedded());
    let is_unsaved = document.shown().is_some_and(|shown| page.recent.safety(shown) == Safety::Failed);
    html! {
        <div>
            if let Some(notice @ (Notice::Problem(message) | Notice::ChangedMore(message))) = page.notices.shown() {
                <div class="banner problem" role="alert">
                    { icon(icon::WARNING) }
                    <p>{ message }</p>
                    if notice.offers_undo() {
                        { undo_button(services) }
                    }
                    { dismiss_button(services) }
                </div>
            }
            if is_unsaved {
                <div class="banner problem" role="alert">
                    { icon(icon::WARNING) }
                    <p>{ "This text is not saved: the browser’s storage is full or blocked. It may go when you reload or close this tab." }</p>
                    { button("Download the text", || Action::Download) }
                </div>
            }
            if document.newer_elsewhere().is_some() {
                <div class="banner">
                    { icon(icon::CLOCK) }
                    <p>{ "Another tab has a newer text. If you go on here, that one stays under Recent." }</p>
                    { button("Show the newer text", || Event::ShowNewer.into()) }
                </div>
            }
            if let (Slot::Visit { origin, .. }, Some(draft)) = (document.slot(), draft) {
                <div class="banner">
                    { icon(icon::FILE) }
                    <p>{ describe(*origin) }{ " " }{ describe_draft(page.recent.safety(draft)) }</p>
                    { button("Back to my draft", || Event::BackToDraft.into()) }
                    { button("Make this my draft", || Event::MakeDraft.into()) }
                </div>
            }
            if let Some(crash) = page.layout.crash {
                { story(crash, services) }
            }
        </div>
    }
}

fn story(crash: &Crash, services: &Services) -> Html {
    html! {
        <aside class="banner story" aria-label={crash.example.title}>
            <p><b>{ if crash.wrong_on.is_some() { "Why mlir-opt is wrong. " } else { "Why mlir-opt crashed. " } }</b>{ crash.cause }</p>
            <p><b>{ "What is right. " }</b>{ crash.right }</p>
            if let Some(number) = crash.issue {
                <a href={format!("https://github.com/llvm/llvm-project/issues/{number}")} target="_blank" rel="noreferrer">
                    { format!("LLVM issue {number}") }
                </a>
            }
            { icon_button(icon::CROSS, "Close the explanation".into(), services.on(|| layout::Event::CloseCrash)) }
        </aside>
    }
}

pub fn toast(page: &Page, services: &Services) -> Html {
    html! {
        <div role="status">
            if let Some(Notice::Done(message)) = page.notices.shown() {
                <p class="toast">{ icon(icon::CHECK) }{ message }</p>
            }
            if let Some(Notice::Changed(message, _)) = page.notices.shown() {
                <div class="toast with-undo">
                    { icon(icon::CHECK) }
                    <p>{ message }</p>
                    { undo_button(services) }
                    { dismiss_button(services) }
                </div>
            }
        </div>
    }
}

fn undo_button(services: &Services) -> Html {
    html! { <button class="button undo" onclick={services.on(|| Action::Undo)}>{ "Undo" }</button> }
}

fn dismiss_button(services: &Services) -> Html {
    icon_button(icon::CROSS, "Dismiss".into(), services.on(|| Action::Dismiss))
}

fn describe_draft(safety: Safety) -> &'static str {
    match safety {
        Safety::Saved => "Your own draft is safe, and edits here do not change it.",
        Safety::Saving => "Your own draft is still being saved. Edits here do not change it.",
        Safety::Failed => "Your own draft is not saved: go back to it before you reload or close this tab.",
    }
}

fn describe(origin: Origin) -> &'static str {
    match origin {
        Origin::Link => "This came from a link.",
        Origin::Example => "This is an example.",
        Origin::Lesson => "This came from a lesson.",
        Origin::Isolated => "These ops were isolated from another module.",
        Origin::File => "This came from a file.",
        Origin::ReplacedDraft => "This is the draft that you replaced.",
        Origin::Recent => "This is an earlier text.",
    }
}
