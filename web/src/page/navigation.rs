//! Which text the page shows: the draft, a visit beside it, or a lesson's scene, as the address and the user say.
//!
//! Opening a text takes up to two waits: for the history, which other tabs may have changed, and for the text's source.
//! Until the second ends, the old text stays on screen and its edits are saved, but they leave the address alone. Asking for
//! another text meanwhile cancels the first.

use stepdown_core::engine::link::State;

use super::effect::{AddressEffect, CourseEffect, CourseReply, Effects, StorageEffect};
use super::notice::{Notice, Undo};
use super::recent;
use super::ticket::{Pending, Ticket};
use crate::catalog;
use crate::document::{Document, Entry, History, Origin, Slot, Storage};
use crate::location::Location;

/// The scene that a lesson opens with; the same as `MAIN` in ts/course/lesson.ts.
const FIRST_SCENE: &str = "main";
const UNREADABLE: &str = "That text could not be read from the browser’s storage. Recent lists the texts that it has.";

pub enum Event {
    /// The page has loaded, or the user followed a link, or went back or forward.
    Navigated,
    BackToDraft,
    MakeDraft,
    /// Shows what another tab has put in this slot.
    ShowNewer,
    OpenRecent(Box<Entry>),
    HistoryRead {
        ticket: Ticket,
        history: History,
        released_draft: Option<String>,
        location: Location,
    },
    /// `None` if the entry's text could not be read.
    TextRead(Ticket, Option<Box<State>>),
}

/// What the rest of the page must follow.
pub(super) enum Outcome {
    /// The address names this op of the reference, or none. `then` is what came of its text.
    Located {
        reference: Option<String>,
        then: Option<Box<Outcome>>,
    },
    /// The document has another text. `is_first` if it had none.
    Opened {
        notice: Option<Notice>,
        is_first: bool,
    },
    /// The document has another scene of the same lesson.
    SceneOpened,
    Tell(Notice),
}

/// Why a stored text is read.
enum Purpose {
    /// The address names the slot. It may hold a link too.
    Slot(Slot, Option<State>),
    /// To tell whether this link is the user's own draft.
    Link(State),
    Draft(Option<Notice>),
    Newer,
    Recent,
    Scene {
        slot: Slot,
        original: State,
        reply: CourseReply,
    },
}

enum Wait {
    History,
    Text(Box<(Entry, Purpose)>),
}

#[derive(Default)]
pub struct Navigation {
    /// An embed stores nothing, and leaves its address alone.
    pub is_embedded: bool,
    /// False until the first text is on screen.
    pub has_opened: bool,
    opening: Pending<Wait>,
}

/// The navigation, with the document that it opens texts in.
pub(super) struct Navigator<'a, S> {
    navigation: &'a mut Navigation,
    document: &'a mut Document<S>,
    effects: &'a mut Effects,
}

impl Navigation {
    pub(super) fn new(is_embedded: bool) -> Self {
        Self { is_embedded, ..Self::default() }
    }

    /// Whether the text on screen is the one that the address stands for.
    pub fn has_arrived(&self) -> bool {
        self.has_opened && self.opening.current().is_none()
    }

    pub(super) fn of<'a, S>(&'a mut self, document: &'a mut Document<S>, effects: &'a mut Effects) -> Navigator<'a, S> {
        Navigator { navigation: self, document, effects }
    }
}

impl<S: Storage> Navigator<'_, S> {
    pub fn update(&mut self, event: Event) -> Option<Outcome> {
        match event {
            Event::Navigated => {
                self.effects.push(StorageEffect::ReadHistory(self.navigation.opening.start(Wait::History)));
                None
            }
            Event::BackToDraft => {
                self.effects.push(AddressEffect::PushEntry);
                self.open_draft(None)
            }
            Event::MakeDraft => self.make_draft().map(Outcome::Tell),
            Event::ShowNewer => self.read(self.document.newer_elsewhere().cloned(), Purpose::Newer),
            Event::OpenRecent(entry) => self.read(Some(*entry), Purpose::Recent),
            Event::HistoryRead { ticket, history, released_draft, location } => {
                self.navigation.opening.finish(ticket)?;
                self.take_history(history, released_draft);
                let then = self.open_location(&location).map(Box::new);
                Some(Outcome::Located { reference: location.reference().map(str::to_owned), then })
            }
            Event::TextRead(ticket, state) => {
                let Wait::Text(wait) = self.navigation.opening.finish(ticket)? else { return None };
                let (entry, purpose) = *wait;
                self.open_text(state.map(|state| (entry, *state)), purpose)
            }
        }
    }

    /// Stores the text, and takes any link, now out of date, from the address bar.
    pub fn save(&mut self) {
        self.document.save();
        self.point_at_slot();
    }

    pub fn point_at_slot(&mut self) {
        if self.navigation.opening.current().is_none() && !self.navigation.is_embedded {
            self.effects.push(AddressEffect::PointAt(self.document.slot().clone()));
        }
    }

    /// Puts the op reference in the address bar, or takes it out. A link's text is stored first, since the link goes.
    pub fn point_at_reference(&mut self, op: Option<&str>, was_open: bool) {
        if matches!(self.document.slot(), Slot::Visit { .. }) {
            self.document.save_untouched();
        }
        if op.is_none() || !was_open {
            self.point_at_slot();
        }
        if let Some(op) = op {
            self.effects.push(AddressEffect::PointAtReference(op.to_owned()));
        }
    }

    pub fn visit_example(&mut self, state: State) -> Outcome {
        // Back is to give the lesson, and not the op reference over it.
        if self.document.lesson().is_some() {
            self.point_at_slot();
        }
        self.visit(Origin::Example, state, None)
    }

    pub fn visit_isolated(&mut self, state: State) -> Outcome {
        self.visit(Origin::Isolated, state, None)
    }

    /// Makes what is edited next a visit, so that a file's text does not replace the draft.
    pub fn visit_file(&mut self) {
        self.navigation.opening.cancel();
        self.effects.push(AddressEffect::PushEntry);
        self.document.move_to(self.document.new_visit(Origin::File));
    }

    /// Shows a scene of the lesson as the user left it. The reply says whether that differs from its `original`.
    pub fn enter_scene(&mut self, scene: String, original: State, reply: CourseReply) -> Option<Outcome> {
        let is_leaving = self.navigation.opening.current().is_some();
        let Some(name) = self.document.lesson().filter(|_| !is_leaving) else {
            self.effects.push(CourseEffect::Reply(reply, None));
            return None;
        };
        let slot = Slot::Lesson { name: name.to_owned(), scene };
        if *self.document.slot() == slot && self.document.shown().is_some() {
            self.effects.push(reply_if_edited(reply, &self.document.state, &original));
            return None;
        }
        self.read(self.entry_of(&slot), Purpose::Scene { slot, original, reply })
    }

    pub fn open_draft(&mut self, notice: Option<Notice>) -> Option<Outcome> {
        match self.entry_of(&Slot::Draft) {
            Some(draft) => self.read(Some(draft), Purpose::Draft(notice)),
            None => Some(self.show(Slot::Draft, catalog::first_visit(), None, notice)),
        }
    }

    fn make_draft(&mut self) -> Option<Notice> {
        let replaced = self.document.make_draft();
        if let Some(replaced) = &replaced {
            // The old draft takes the visit's place in the tab's history.
            self.effects.push(AddressEffect::PointAt(replaced.entry.slot.clone()));
            self.effects.push(AddressEffect::PushEntry);
        }
        self.point_at_slot();
        let message = "This is now your draft. The old one is under Recent.";
        Some(Notice::Changed(message.into(), Undo::Draft(Box::new(replaced?))))
    }

    fn take_history(&mut self, mut history: History, released_draft: Option<String>) {
        // It may have been edited while the history was read.
        if let Some(shown) = self.document.shown().filter(|shown| history.get(&shown.id).is_some()) {
            history.record(shown.clone());
        }
        self.document.history = history;
        if let Some(json) = released_draft {
            recent::import_released_draft(json, self.document, self.effects);
        }
    }

    fn open_location(&mut self, location: &Location) -> Option<Outcome> {
        if let Some((origin, state)) = location.released_visit() {
            let opened = self.show(self.document.new_visit(origin), state, None, None);
            self.save();
            return Some(opened);
        }
        let first_scene = |name| Slot::Lesson { name, scene: FIRST_SCENE.to_owned() };
        match (location.slot().or_else(|| location.lesson().map(first_scene)), location.permalink()) {
            (Some(slot), link) => self.read(self.entry_of(&slot), Purpose::Slot(slot, link.and_then(Result::ok))),
            (None, Some(Ok(link))) => {
                let draft = self.document.draft().filter(|draft| draft.bytes == link.source.len()).cloned();
                self.read(draft, Purpose::Link(link))
            }
            (None, Some(Err(error))) => self.open_draft(Some(Notice::bad_link(error))),
            (None, None) => self.open_draft(None),
        }
    }

    /// Waits for the entry's text, if there is an entry.
    fn read(&mut self, entry: Option<Entry>, purpose: Purpose) -> Option<Outcome> {
        self.navigation.opening.cancel();
        let Some(entry) = entry else { return self.open_text(None, purpose) };
        let ticket = self.navigation.opening.start(Wait::Text(Box::new((entry.clone(), purpose))));
        self.effects.push(StorageEffect::ReadText(ticket, Box::new(entry)));
        None
    }

    /// `stored` is nothing if there was no entry, or it could not be read.
    fn open_text(&mut self, stored: Option<(Entry, State)>, purpose: Purpose) -> Option<Outcome> {
        Some(match (purpose, stored) {
            (Purpose::Slot(slot, _), Some((entry, state))) => self.show(slot, state, Some(entry), None),
            // The course fills an empty scene.
            (Purpose::Slot(slot @ Slot::Lesson { .. }, _), None) => self.show(slot, State::default(), None, None),
            (Purpose::Slot(slot, Some(link)), None) => self.show(slot, link, None, None),
            (Purpose::Slot(_, None), None) => return self.open_draft(Some(unreadable())),
            (Purpose::Link(link), draft) => {
                let is_own = |(entry, draft)| (State { view: link.view.clone(), ..draft } == link).then_some(entry);
                let own = draft.and_then(is_own);
                let slot = if own.is_some() { Slot::Draft } else { self.document.new_visit(Origin::Link) };
                self.show(slot, link, own, None)
            }
            (Purpose::Draft(notice), Some((entry, state))) => self.show(Slot::Draft, state, Some(entry), notice),
            (Purpose::Draft(_), None) => self.show(Slot::Draft, catalog::first_visit(), None, Some(unreadable())),
            (Purpose::Newer, Some((entry, state))) => {
                let opened = self.show(entry.slot.clone(), state, Some(entry), None);
                // So that a reload of this tab shows it too.
                self.save();
                opened
            }
            (Purpose::Recent, Some((entry, state))) => self.visit(Origin::Recent, state, Some(entry)),
            (Purpose::Newer | Purpose::Recent, None) => Outcome::Tell(unreadable()),
            (Purpose::Scene { slot, original, reply }, stored) => {
                let (entry, state) = stored.unzip();
                self.effects.push(reply_if_edited(reply, state.as_ref().unwrap_or(&original), &original));
                self.document.open(slot, state.unwrap_or(original), entry);
                self.point_at_slot();
                Outcome::SceneOpened
            }
        })
    }

    /// Opens a text beside the draft, in a new entry of the tab's history.
    fn visit(&mut self, origin: Origin, state: State, stored: Option<Entry>) -> Outcome {
        self.effects.push(AddressEffect::PushEntry);
        let opened = self.show(self.document.new_visit(origin), state, stored, None);
        self.document.save_untouched();
        self.point_at_slot();
        opened
    }

    fn show(&mut self, slot: Slot, state: State, stored: Option<Entry>, notice: Option<Notice>) -> Outcome {
        self.navigation.opening.cancel();
        self.document.open(slot, state, stored);
        Outcome::Opened { notice, is_first: !std::mem::replace(&mut self.navigation.has_opened, true) }
    }

    fn entry_of(&self, slot: &Slot) -> Option<Entry> {
        self.document.history.shown_in(slot, &self.document.storage.tab()).cloned()
    }
}

pub(super) fn reply_if_edited(reply: CourseReply, scene: &State, original: &State) -> CourseEffect {
    let is_edited =
        (&scene.source, &scene.pipeline, &scene.options) != (&original.source, &original.pipeline, &original.options);
    CourseEffect::Reply(reply, is_edited.then(String::new))
}

fn unreadable() -> Notice {
    Notice::Problem(UNREADABLE.into())
}
