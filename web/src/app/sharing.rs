//! Carries out the effects of sharing: makes links and exports, and hands them to the clipboard or as a file.

use stepdown_core::engine::export::Export;
use stepdown_core::engine::link::{State, View};
use stepdown_core::engine::reduce::Reducing;
use stepdown_core::engine::request;
use stepdown_web::page::effect::{Format, ShareEffect, Shortening};
use stepdown_web::page::notice::Notice;
use stepdown_web::page::sharing::Event;

use crate::address::{self, Address};
use crate::browser;
use crate::clipboard::Copying;
use crate::services::Services;
use crate::worker::WorkerHandle;

/// Chat programs and issue trackers cut links that are much longer.
const LONG_LINK_BYTES: usize = 8_000;
/// The longest issue that GitHub takes.
const ISSUE_CHARACTERS: usize = 65_536;

pub fn carry_out(effect: ShareEffect, state: &State, services: &Services) {
    match effect {
        ShareEffect::Link => {
            let copying = Copying::start();
            let link = address::point_at_link(state);
            services.send(Event::Linked(link.as_ref().ok().map(String::len)));
            match link {
                Ok(link) => services.later(async move { copy_link(copying, &link).await }),
                Err(reason) => services.send(Notice::Problem(reason)),
            }
        }
        ShareEffect::Export { format, has_run_finished } => copy_as(format, has_run_finished, state, services),
        ShareEffect::Shorten(ticket, way) => {
            let (worker, state) = (services.worker.clone(), state.clone());
            services.later(async move { Event::Shortened(ticket, shorter_link(&worker, way, state).await) });
        }
        ShareEffect::CopyShorterLink(link) => {
            let copying = Copying::start();
            services.later(async move { deliver(copying, "The shorter link", "link.txt", &link).await });
        }
    }
}

fn copy_as(format: Format, has_run_finished: bool, state: &State, services: &Services) {
    let copying = Copying::start();
    let link = |address| address::link_to(state, address);
    let (what, file, export) = match format {
        Format::Issue => ("The issue", "issue.md", Export::Issue { link: link(Address::Page).ok() }),
        Format::Command => ("The command", "command.sh", Export::Command),
        Format::LitTest => ("The test", "test.mlir", Export::LitTest),
        Format::Embed => return services.later(copy_frame(copying, link(Address::Embed))),
    };
    let worker = services.worker.clone();
    services.later(async move {
        let text =
            if has_run_finished { ask(&worker, export).await } else { Err("the passes have not finished".into()) };
        match text {
            Ok(text) if format == Format::Issue && text.chars().count() > ISSUE_CHARACTERS => {
                deliver(copying, "The issue, which is longer than GitHub takes,", file, &text).await
            }
            Ok(text) => deliver(copying, what, file, &text).await,
            Err(reason) => Notice::Problem(format!("{what} was not made: {reason}.")),
        }
    });
}

async fn ask(worker: &WorkerHandle, export: Export) -> Result<String, String> {
    worker.answer(request::Export { wanted: export }).await.unwrap_or_else(|| Err(interrupted()))
}

fn interrupted() -> String {
    "the compiler was interrupted".to_owned()
}

async fn shorter_link(worker: &WorkerHandle, way: Shortening, mut state: State) -> Result<String, String> {
    match way {
        Shortening::DropWeights if state.against.is_some() => {
            return Err("the second file would keep its weights, so remove it first".to_owned());
        }
        Shortening::DropWeights => {
            state.source = ask(worker, Export::WithoutWeights).await?;
            // The rest of a view names lines, which have moved.
            state.view = View { stage: state.view.stage, ..View::default() };
        }
        Shortening::Reduce => {
            let mut afresh = true;
            let reduced = loop {
                match worker.answer(request::Reduce { afresh }).await.ok_or_else(interrupted)? {
                    Reducing::UnderWay(_) => afresh = false,
                    Reducing::Finished(reduced) => break reduced,
                    Reducing::Refused(reason) => return Err(reason),
                }
            };
            let pipeline = reduced.pipeline.clone();
            let source = ask(worker, Export::Confirmed(reduced)).await?;
            state = State { source, pipeline, options: state.options, ..State::default() };
        }
    }
    address::link_to(&state, Address::Page).map_err(|_| "it would still be too long for some browsers".to_owned())
}

async fn copy_link(copying: Copying, link: &str) -> Notice {
    let outcome = if copying.finish(link).await { "Link copied." } else { "The link is in the address bar." };
    Notice::Done(if link.len() > LONG_LINK_BYTES {
        format!("{outcome} It is {} KiB long, and some sites will cut it short.", link.len() >> 10)
    } else {
        format!("{outcome} It holds the module itself: nothing was uploaded.")
    })
}

async fn copy_frame(copying: Copying, link: Result<String, String>) -> Notice {
    let source = match link {
        Ok(link) => link.replace('&', "&amp;").replace('"', "&quot;"),
        Err(reason) => return Notice::Problem(reason),
    };
    let attributes = r#"title="Stepdown" width="100%" height="480" loading="lazy" allow="clipboard-write""#;
    deliver(copying, "The <iframe>", "embed.html", &format!(r#"<iframe src="{source}" {attributes}></iframe>"#)).await
}

/// To the clipboard, or as a file where the browser withholds that.
async fn deliver(copying: Copying, what: &str, file: &str, text: &str) -> Notice {
    if copying.finish(text).await {
        Notice::Done(format!("{what} is on the clipboard."))
    } else if browser::download(file, text).is_ok() {
        Notice::Done(format!("{what} was downloaded as {file}, since the browser withholds the clipboard."))
    } else {
        Notice::Problem(format!("{what} could be neither copied nor downloaded."))
    }
}
