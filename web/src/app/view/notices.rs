//! Messages about the page itself, as opposed to the module.

use yew::prelude::*;

use super::widgets::icon::{self, icon, icon_button};
use crate::gallery::Crash;
use crate::notice::Notice;
use crate::page::{Action, Page};
use crate::workspace::Origin;

pub fn banners(page: &Page) -> Html {
    let button = |label: &str, action: fn() -> Action| {
        html! { <button class="button" onclick={page.services.on(action)}>{ label }</button> }
    };
    html! {
        <div>
            if let Some(Notice::Problem(message)) = &page.notice {
                <div class="banner problem" role="alert">
                    { icon(icon::WARNING) }
                    <p>{ message }</p>
                    { icon_button(icon::CROSS, "Dismiss".into(), page.services.on(|| Action::Dismiss)) }
                </div>
            }
            if page.workspace.unsaved {
                <div class="banner problem" role="alert">
                    { icon(icon::WARNING) }
                    <p>{ "This text is not saved: the browser’s storage is too small for it, or blocked." }</p>
                </div>
            }
            if let Some(origin) = page.workspace.away_from_draft() {
                <div class="banner">
                    { icon(icon::FILE) }
                    <p>{ describe(origin) }{ " Your own draft is safe, and edits here do not change it." }</p>
                    { button("Back to my draft", || Action::BackToDraft) }
                    { button("Make this my draft", || Action::KeepAsDraft) }
                </div>
            }
            if let Some(crash) = page.crash {
                { story(crash, page) }
            }
        </div>
    }
}

fn story(crash: &Crash, page: &Page) -> Html {
    html! {
        <aside class="banner story" aria-label={crash.example.title}>
            <p><b>{ if crash.wrong_on.is_some() { "Why mlir-opt is wrong. " } else { "Why mlir-opt crashed. " } }</b>{ crash.cause }</p>
            <p><b>{ "What is right. " }</b>{ crash.right }</p>
            if let Some(number) = crash.issue {
                <a href={format!("https://github.com/llvm/llvm-project/issues/{number}")} target="_blank" rel="noreferrer">
                    { format!("LLVM issue {number}") }
                </a>
            }
            { icon_button(icon::CROSS, "Close the explanation".into(), page.services.on(|| Action::CloseCrash)) }
        </aside>
    }
}

pub fn toast(page: &Page) -> Html {
    html! {
        <div role="status">
            if let Some(Notice::Done(message)) = &page.notice {
                <p class="toast">{ icon(icon::CHECK) }{ message }</p>
            }
        </div>
    }
}

fn describe(origin: Origin) -> &'static str {
    match origin {
        Origin::Link => "This came from a link.",
        Origin::Example => "This is an example.",
        Origin::Lesson => "This came from a lesson.",
        Origin::File => "This came from a file.",
        Origin::ReplacedDraft => "This is the draft that you replaced.",
    }
}
