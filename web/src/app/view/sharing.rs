//! Share, the menu beside it, and the offer of a shorter link.

use stepdown_web::page::effect::{Format, Shortening};
use stepdown_web::page::run::Activity;
use stepdown_web::page::sharing::{Event, Offer};
use stepdown_web::page::{Action, layout};
use yew::prelude::*;

use super::widgets::icon::{self, icon, icon_button, spinner};
use super::widgets::menu::{Choice, Menu};
use crate::services::Services;
use crate::store::Page;

const FORMATS: [(Format, &str, &str); 4] = [
    (Format::Issue, "Copy as a GitHub issue", "The module, command, outcome and link, in Markdown"),
    (Format::Command, "Copy as an mlir-opt command", "To paste into a shell, with the module in it"),
    (Format::LitTest, "Copy as a lit test", "With its RUN line, and what mlir-opt 22 gives"),
    (Format::Embed, "Copy as an embed", "An <iframe> for a blog or a course"),
];

pub fn buttons(page: &Page, services: &Services) -> Html {
    // The others hold a command, and a log has none.
    let formats = FORMATS.into_iter().filter(|(format, ..)| *format == Format::Embed || !page.shows_log());
    let choices = formats.map(|(format, title, summary)| Choice {
        title,
        summary,
        choose: services.on(move || Action::Sharing(Event::Copy(format))),
    });
    let print = Choice {
        title: "Print a hand-out",
        summary: "The stages that you choose, whole or with Focus",
        choose: services.on(|| layout::Event::ShowHandout(true)),
    };
    html! {
        <div class="header-group sending">
            <Menu label="Export" choices={Vec::from_iter(choices.chain([print]))} />
            <button class="button primary" onclick={services.on(|| Event::Share)}>
                { icon(icon::LINK) }{ "Share" }
            </button>
        </div>
    }
}

pub fn banner(page: &Page, services: &Services) -> Html {
    let Some(offer) = &page.sharing.offer else { return Html::default() };
    let message = match offer {
        Offer::Open(Some(length)) => {
            format!("The link has {length} characters. Make a shorter one? Your text stays as it is.")
        }
        Offer::Open(None) => "A smaller module may fit in a link. Your text stays as it is.".to_owned(),
        Offer::Trying => "Making a shorter link, and running the passes on it".to_owned(),
        Offer::Ready(Shortening::DropWeights, link) => {
            format!("Without the weights, the link has {} characters. Every pass has the same outcome.", link.len())
        }
        Offer::Ready(Shortening::Reduce, link) => {
            format!("Reduced, the link has {} characters. It fails in the same place with the same error.", link.len())
        }
        Offer::Refused(reason) => format!("No shorter link was made: {reason}."),
    };
    let trying = matches!(offer, Offer::Trying);
    let disabled = trying || page.run.activity != Activity::Finished || page.reduce.is_under_way();
    let attempt = |label: &str, way: Shortening| {
        let onclick = services.on(move || Action::Sharing(Event::Shorten(way)));
        match offer {
            Offer::Ready(made, link) if *made == way => {
                let link = link.clone();
                let onclick = services.on(move || Action::Sharing(Event::CopyShorter(link.clone())));
                html! { <button class="button primary" {onclick}>{ "Copy the shorter link" }</button> }
            }
            // Not `disabled`, which would drop the keyboard's focus.
            _ => html! {
                <button class="button" aria-disabled={disabled.to_string()} onclick={(!disabled).then_some(onclick)}>
                    { label }
                </button>
            },
        }
    };
    html! {
        <div class="banner shorter" role="group" aria-label="A shorter link">
            { if trying { spinner() } else { icon(icon::LINK) } }
            <p aria-live="polite">{ message }</p>
            { attempt("Drop the weights", Shortening::DropWeights) }
            if page.run.stages.as_ref().is_some_and(|stages| stages.failed().is_some()) {
                { attempt("Keep only what fails", Shortening::Reduce) }
            }
            { icon_button(icon::CROSS, "Close the offer".into(), services.on(|| Action::Sharing(Event::Close))) }
        </div>
    }
}
