//! The ways to hand a run to someone else. None of them changes the user's text.

use stepdown_core::engine::export::Export;
use stepdown_core::engine::link::{State, View};
use stepdown_core::engine::reduce::Reducing;
use stepdown_core::engine::request;

use super::{Action, Activity, Page};
use crate::address::{self, Address};
use crate::browser;
use crate::engine::Engine;
use crate::notice::Notice;

/// Some chat programs take no longer message.
const SHORT_LINK_BYTES: usize = 2_000;
/// Chat programs and issue trackers cut links that are much longer.
const LONG_LINK_BYTES: usize = 8_000;
/// The longest issue that GitHub takes.
const ISSUE_CHARACTERS: usize = 65_536;

pub enum Event {
    Copy(Format),
    Shorten(Way),
    /// One attempt's link, or why there is none.
    Shortened(u32, Way, Result<String, String>),
    CopyShorter(String),
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Issue,
    Command,
    LitTest,
    Embed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    DropWeights,
    Reduce,
}

/// Where the offer of a shorter link stands.
pub enum Offer {
    /// With the link's length, if there could be one.
    Open(Option<usize>),
    Trying,
    Ready(Way, String),
    Refused(String),
}

#[derive(Default)]
pub struct Sharing {
    pub offer: Option<Offer>,
    /// Tells the answer to an abandoned attempt from that to the next.
    attempt: u32,
}

impl Page {
    pub fn share_link(&mut self) {
        let link = address::point_at_link(&self.document.state);
        let length = link.as_ref().ok().map(String::len);
        self.sharing.offer = length.is_none_or(|length| length > SHORT_LINK_BYTES).then_some(Offer::Open(length));
        self.tell(async {
            match link {
                Ok(link) => copy_link(&link).await,
                Err(reason) => Notice::Problem(reason),
            }
        });
    }

    pub fn share(&mut self, event: Event) {
        match event {
            Event::Copy(format) => self.copy_as(format),
            Event::Shorten(way) => {
                self.sharing = Sharing { offer: Some(Offer::Trying), attempt: self.sharing.attempt.wrapping_add(1) };
                let (engine, attempt) = (self.services.engine.clone(), self.sharing.attempt);
                let state = self.document.state.clone();
                self.services.later(async move {
                    let link = shorter_link(&engine, way, state).await;
                    Action::Sharing(Event::Shortened(attempt, way, link))
                });
            }
            Event::Shortened(attempt, way, link) => {
                if attempt == self.sharing.attempt && matches!(self.sharing.offer, Some(Offer::Trying)) {
                    self.sharing.offer = Some(link.map_or_else(Offer::Refused, |link| Offer::Ready(way, link)));
                }
            }
            Event::CopyShorter(link) => self.tell(async move { deliver("The shorter link", "link.txt", &link).await }),
            Event::Close => self.sharing.offer = None,
        }
    }

    fn copy_as(&self, format: Format) {
        let link = |address| address::link_to(&self.document.state, address);
        let (what, file, export) = match format {
            Format::Issue => ("The issue", "issue.md", Export::Issue { link: link(Address::Page).ok() }),
            Format::Command => ("The command", "command.sh", Export::Command),
            Format::LitTest => ("The test", "test.mlir", Export::LitTest),
            Format::Embed => return self.tell(copy_frame(link(Address::Embed))),
        };
        let (engine, finished) = (self.services.engine.clone(), self.activity == Activity::Finished);
        self.tell(async move {
            let text = if finished { ask(&engine, export).await } else { Err("the passes have not finished".into()) };
            match text {
                Ok(text) if format == Format::Issue && text.chars().count() > ISSUE_CHARACTERS => {
                    deliver("The issue, which is longer than GitHub takes,", file, &text).await
                }
                Ok(text) => deliver(what, file, &text).await,
                Err(reason) => Notice::Problem(format!("{what} was not made: {reason}.")),
            }
        });
    }

    fn tell(&self, notice: impl Future<Output = Notice> + 'static) {
        self.services.later(async { Action::Notify(notice.await) });
    }
}

async fn ask(engine: &Engine, export: Export) -> Result<String, String> {
    engine.answer(request::Export { wanted: export }).await.unwrap_or_else(|| Err(interrupted()))
}

fn interrupted() -> String {
    "the compiler was interrupted".to_owned()
}

async fn shorter_link(engine: &Engine, way: Way, mut state: State) -> Result<String, String> {
    match way {
        Way::DropWeights => {
            state.source = ask(engine, Export::WithoutWeights).await?;
            // The rest of a view names lines, which have moved.
            state.view = View { stage: state.view.stage, ..View::default() };
        }
        Way::Reduce => {
            let mut afresh = true;
            let reduced = loop {
                match engine.answer(request::Reduce { afresh }).await.ok_or_else(interrupted)? {
                    Reducing::UnderWay(_) => afresh = false,
                    Reducing::Finished(reduced) => break reduced,
                    Reducing::Refused(reason) => return Err(reason),
                }
            };
            let pipeline = reduced.pipeline.clone();
            let source = ask(engine, Export::Confirmed(reduced)).await?;
            state = State { source, pipeline, options: state.options, ..State::default() };
        }
    }
    address::link_to(&state, Address::Page).map_err(|_| "it would still be more than browsers open".to_owned())
}

async fn copy_link(link: &str) -> Notice {
    let outcome = if browser::copy(link).await { "Link copied." } else { "The link is in the address bar." };
    Notice::Done(if link.len() > LONG_LINK_BYTES {
        format!("{outcome} It is {} KiB long, and some sites will cut it short.", link.len() >> 10)
    } else {
        format!("{outcome} It holds the module itself: nothing was uploaded.")
    })
}

async fn copy_frame(link: Result<String, String>) -> Notice {
    let source = match link {
        Ok(link) => link.replace('&', "&amp;").replace('"', "&quot;"),
        Err(reason) => return Notice::Problem(reason),
    };
    let attributes = r#"title="Stepdown" width="100%" height="480" loading="lazy" allow="clipboard-write""#;
    deliver("The <iframe>", "embed.html", &format!(r#"<iframe src="{source}" {attributes}></iframe>"#)).await
}

/// To the clipboard, or as a file where the browser withholds that.
async fn deliver(what: &str, file: &str, text: &str) -> Notice {
    if browser::copy(text).await {
        Notice::Done(format!("{what} is on the clipboard."))
    } else if browser::download(file, text).is_ok() {
        Notice::Done(format!("{what} was downloaded as {file}, since the browser withholds the clipboard."))
    } else {
        Notice::Problem(format!("{what} could be neither copied nor downloaded."))
    }
}
