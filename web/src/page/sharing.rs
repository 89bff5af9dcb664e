//! Handing a run to someone else, and the offer of a shorter link.
//!
//! Nothing here changes the user's text. An offer is about one run, and goes when the next starts.

use super::effect::{Effects, Format, ShareEffect, Shortening};
use super::run::{Activity, Run};
use super::ticket::{Pending, Ticket};

/// Some chat programs take no longer message.
const SHORT_LINK_BYTES: usize = 2_000;

pub enum Event {
    Share,
    /// The length of the link that was shared; `None` if the module fits in none.
    Linked(Option<usize>),
    Copy(Format),
    Shorten(Shortening),
    /// The shorter link, or why there is none.
    Shortened(Ticket, Result<String, String>),
    CopyShorter(String),
    Close,
}

/// Where the offer of a shorter link stands.
#[derive(Debug, PartialEq)]
pub enum Offer {
    /// With the link's length, if there could be one.
    Open(Option<usize>),
    Trying,
    Ready(Shortening, String),
    Refused(String),
}

#[derive(Default)]
pub struct Sharing {
    pub offer: Option<Offer>,
    attempt: Pending<Shortening>,
}

impl Sharing {
    pub(super) fn update(&mut self, event: Event, run: &Run, effects: &mut Effects) {
        match event {
            Event::Share => effects.push(ShareEffect::Link),
            Event::Linked(length) => {
                self.withdraw_offer();
                // Both ways to a shorter link run the passes again.
                let is_log = run.stages.as_ref().is_some_and(|stages| stages.report.is_log);
                self.offer =
                    (!is_log && length.is_none_or(|length| length > SHORT_LINK_BYTES)).then_some(Offer::Open(length));
            }
            Event::Copy(format) => {
                effects.push(ShareEffect::Export { format, has_run_finished: run.activity == Activity::Finished });
            }
            Event::Shorten(way) => {
                self.offer = Some(Offer::Trying);
                effects.push(ShareEffect::Shorten(self.attempt.start(way), way));
            }
            Event::Shortened(ticket, link) => {
                if let Some(way) = self.attempt.finish(ticket) {
                    self.offer = Some(link.map_or_else(Offer::Refused, |link| Offer::Ready(way, link)));
                }
            }
            Event::CopyShorter(link) => effects.push(ShareEffect::CopyShorterLink(link)),
            Event::Close => self.withdraw_offer(),
        }
    }

    pub(super) fn withdraw_offer(&mut self) {
        self.offer = None;
        self.attempt.cancel();
    }
}
