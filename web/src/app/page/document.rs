//! Which text the page shows: the draft, a visit beside it, or a lesson's scene, as the address and the user say.
//!
//! Opening a text takes two waits: for the history, which other tabs may have changed, and for the text's source. Until
//! the second ends, the old text stays on screen and its edits are saved, but they leave the address alone.

use stepdown_core::engine::link::State;
use stepdown_web::document::{Entry, History, Origin, ReplacedDraft, Slot, Storage};
use wasm_bindgen_futures::spawn_local;

use super::{Action, Page};
use crate::notice::{Notice, Undo};
use crate::store::{News, Safety};
use crate::{address, browser, catalog};

/// Where release 0.1.0 keeps the draft. A tab of it that is still open may write there at any time.
const RELEASED_DRAFT_KEY: &str = "stepdown.draft.v1";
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
    ShowRecent(bool),
    OpenRecent(Box<Entry>),
    /// Deletes the text with this fingerprint from the history. Nothing brings it back, so it must be asked for twice.
    Delete(String),
    Download,
    Store(News),
    /// A wait has ended, and this is the rest of the work.
    Resume(Box<dyn FnOnce(&mut Page)>),
}

#[derive(Default)]
pub struct Keeping {
    /// False until the first text is on screen.
    pub has_opened: bool,
    pub shows_recent: bool,
    /// The fingerprint of the text whose deletion waits to be confirmed.
    pub deleting: Option<String>,
    unsaved: Vec<(String, Safety)>,
    /// Tells the text that is being opened from one that was asked for before it.
    attempt: u32,
    is_opening: bool,
}

impl Keeping {
    pub fn safety(&self, entry: &Entry) -> Safety {
        self.unsaved.iter().find(|(id, _)| *id == entry.id).map_or(Safety::Saved, |(_, safety)| *safety)
    }
}

impl Page {
    pub fn document(&mut self, event: Event) {
        match event {
            Event::Navigated => {
                let store = self.document.storage.clone();
                self.open_after(async move { store.history().await }, |page, history| {
                    page.take_history(history);
                    page.open_address();
                });
            }
            Event::BackToDraft => {
                address::push_entry();
                self.open_draft(None);
            }
            Event::MakeDraft => self.make_draft(),
            Event::ShowNewer => {
                let newer = self.document.newer_elsewhere().cloned();
                self.read(newer, |page, read| {
                    let Some((entry, state)) = read else { return page.report_unreadable() };
                    page.show(entry.slot.clone(), state, Some(entry), None);
                    // So that a reload of this tab shows it too.
                    page.save();
                });
            }
            Event::ShowRecent(shown) => {
                (self.keeping.shows_recent, self.keeping.deleting) = (shown, None);
                self.import_released_draft();
            }
            Event::OpenRecent(entry) => {
                self.keeping.shows_recent = false;
                self.read(Some(*entry), |page, read| match read {
                    Some((entry, state)) => page.visit(Origin::Recent, state, Some(entry)),
                    None => page.report_unreadable(),
                });
            }
            Event::Delete(fingerprint) if self.keeping.deleting.as_ref() == Some(&fingerprint) => {
                self.document.delete(&fingerprint);
            }
            Event::Delete(fingerprint) => self.keeping.deleting = Some(fingerprint),
            Event::Download => {
                if browser::download("input.mlir", &self.document.state.source).is_err() {
                    self.notify(Some(Notice::Problem("The text could not be downloaded. Copy it instead.".into())));
                }
            }
            Event::Store(news) => self.hear_store(news),
            Event::Resume(rest) => rest(self),
        }
    }

    /// Stores the text, and takes any link, now out of date, from the address bar.
    pub(super) fn save(&mut self) {
        self.document.save();
        self.point_at_slot();
    }

    pub(super) fn visit_example(&mut self, state: State) {
        // Back is to give the lesson, and not the op reference over it.
        if self.document.lesson().is_some() {
            self.point_at_slot();
        }
        self.visit(Origin::Example, state, None);
    }

    /// Makes what is edited next a visit, so that a file's text does not replace the draft.
    pub(super) fn visit_file(&mut self) {
        self.stop_opening();
        address::push_entry();
        self.document.move_to(self.document.new_visit(Origin::File));
        self.follow_lesson();
    }

    /// Shows a scene of the lesson as the user left it. `done` learns whether that differs from its `original`.
    pub(super) fn enter_scene(&mut self, scene: String, original: State, done: impl FnOnce(bool) + 'static) {
        // The user is on the way to another text.
        let Some(name) = self.document.lesson().filter(|_| !self.keeping.is_opening) else { return done(false) };
        let slot = Slot::Lesson { name: name.to_owned(), scene };
        let differs = |state: &State, from: &State| {
            (&state.source, &state.pipeline, &state.options) != (&from.source, &from.pipeline, &from.options)
        };
        if *self.document.slot() == slot && self.document.shown().is_some() {
            return done(differs(&self.document.state, &original));
        }
        self.read(self.entry_of(&slot), move |page, read| {
            let (entry, state) = read.unzip();
            let is_edited = state.as_ref().is_some_and(|state| differs(state, &original));
            page.document.open(slot, state.unwrap_or(original), entry);
            page.point_at_slot();
            page.show_state(None);
            done(is_edited);
        });
    }

    /// Shows the draft in place of a lesson that cannot be opened.
    pub(super) fn give_up_lesson(&mut self, problem: Notice) {
        self.open_draft(Some(problem));
    }

    /// Puts the op reference in the address bar, or takes it out. A link's text is stored first, since the link goes.
    pub(super) fn point_at_reference(&mut self, op: Option<&str>) {
        if matches!(self.document.slot(), Slot::Visit { .. }) {
            self.document.save_untouched();
        }
        if op.is_none() || self.reference.is_none() {
            self.point_at_slot();
        }
        if let Some(op) = op {
            address::point_at_reference(op);
        }
    }

    pub(super) fn restore_draft(&mut self, replaced: ReplacedDraft) {
        self.document.restore_draft(replaced);
        self.point_at_slot();
    }

    fn make_draft(&mut self) {
        if let Some(replaced) = self.document.make_draft() {
            // The old draft takes the visit's place in the tab's history.
            address::point_at(&replaced.entry.slot);
            address::push_entry();
            let message = "This is now your draft. The old one is under Recent.";
            self.notify(Some(Notice::Changed(message.into(), Undo::Draft(Box::new(replaced)))));
        }
        self.point_at_slot();
    }

    /// Opens what the current entry of the tab's history stands for.
    fn open_address(&mut self) {
        let first_scene = |name| Slot::Lesson { name, scene: FIRST_SCENE.to_owned() };
        if let Some((origin, state)) = address::released_visit() {
            self.show(self.document.new_visit(origin), state, None, None);
            return self.save();
        }
        match (address::slot().or_else(|| address::lesson().map(first_scene)), address::permalink()) {
            (Some(slot), link) => self.read(self.entry_of(&slot), |page, read| match (read, link) {
                (Some((entry, state)), _) => page.show(slot, state, Some(entry), None),
                // The course fills an empty scene.
                (None, _) if matches!(slot, Slot::Lesson { .. }) => page.show(slot, State::default(), None, None),
                (None, Some(Ok(state))) => page.show(slot, state, None, None),
                (None, _) => page.open_draft(Some(Notice::Problem(UNREADABLE.into()))),
            }),
            (None, Some(Ok(state))) => self.open_link(state),
            (None, Some(Err(error))) => self.open_draft(Some(Notice::bad_link(error))),
            (None, None) => self.open_draft(None),
        }
    }

    /// The user's own link is the draft. Any other is a visit.
    fn open_link(&mut self, link: State) {
        let draft = self.document.draft().filter(|draft| draft.bytes == link.source.len()).cloned();
        self.read(draft, |page, read| {
            let own =
                read.and_then(|(entry, draft)| (State { view: link.view.clone(), ..draft } == link).then_some(entry));
            let slot = if own.is_some() { Slot::Draft } else { page.document.new_visit(Origin::Link) };
            page.show(slot, link, own, None);
        });
    }

    fn open_draft(&mut self, notice: Option<Notice>) {
        let draft = self.entry_of(&Slot::Draft);
        let unreadable = draft.as_ref().map(|_| Notice::Problem(UNREADABLE.into()));
        self.read(draft, |page, read| match read {
            Some((entry, state)) => page.show(Slot::Draft, state, Some(entry), notice),
            None => page.show(Slot::Draft, catalog::first_visit(), None, unreadable.or(notice)),
        });
    }

    /// Opens a text beside the draft, in a new entry of the tab's history.
    fn visit(&mut self, origin: Origin, state: State, stored: Option<Entry>) {
        address::push_entry();
        self.show(self.document.new_visit(origin), state, stored, None);
        self.document.save_untouched();
        self.point_at_slot();
    }

    fn show(&mut self, slot: Slot, state: State, stored: Option<Entry>, notice: Option<Notice>) {
        self.stop_opening();
        self.document.open(slot, state, stored);
        // The store may have had something to say as it opened.
        let is_first = !std::mem::replace(&mut self.keeping.has_opened, true);
        let notice = notice.or(self.notice.take_if(|_| is_first));
        self.show_document(notice);
    }

    fn entry_of(&self, slot: &Slot) -> Option<Entry> {
        self.document.history.shown_in(slot, &self.document.storage.tab()).cloned()
    }

    /// Gives `then` the entry with its text; nothing if there is no entry, or it cannot be read.
    fn read(&mut self, entry: Option<Entry>, then: impl FnOnce(&mut Self, Option<(Entry, State)>) + 'static) {
        let store = self.document.storage.clone();
        let reading = async move {
            let entry = entry?;
            store.restore(&entry).await.map(|state| (entry, state))
        };
        self.open_after(reading, then);
    }

    /// Goes on with `then` after the wait, unless another text has been asked for meanwhile.
    fn open_after<T: 'static>(
        &mut self,
        wait: impl Future<Output = T> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.stop_opening();
        self.keeping.is_opening = true;
        let attempt = self.keeping.attempt;
        self.services.later(async move {
            let result = wait.await;
            Action::Document(Event::Resume(Box::new(move |page| {
                if page.keeping.attempt == attempt {
                    page.keeping.is_opening = false;
                    then(page, result);
                }
            })))
        });
    }

    fn stop_opening(&mut self) {
        self.keeping.attempt = self.keeping.attempt.wrapping_add(1);
        self.keeping.is_opening = false;
    }

    fn point_at_slot(&self) {
        self.point_at(self.document.slot());
    }

    pub(super) fn point_at(&self, slot: &Slot) {
        if !self.keeping.is_opening && !address::is_embedded() {
            address::point_at(slot);
        }
    }

    fn take_history(&mut self, mut history: History) {
        // It may have been edited while the history was read.
        if let Some(shown) = self.document.shown().filter(|shown| history.get(&shown.id).is_some()) {
            history.record(shown.clone());
        }
        self.document.history = history;
        self.import_released_draft();
    }

    /// The old key goes only once its text is in the database, and only if nothing has written to it since.
    fn import_released_draft(&mut self) {
        if address::is_embedded() {
            return;
        }
        let read = || browser::storage()?.get_item(RELEASED_DRAFT_KEY).ok()?;
        let Some(json) = read() else { return };
        let Some(id) = self.document.import_released_draft(&json) else { return };
        let store = self.document.storage.clone();
        spawn_local(async move {
            if store.is_stored(&id).await && read() == Some(json) {
                let _ = browser::storage().map(|storage| storage.remove_item(RELEASED_DRAFT_KEY));
            }
        });
    }

    fn hear_store(&mut self, news: News) {
        match news {
            News::Unsaved(unsaved) => self.keeping.unsaved = unsaved,
            News::Stored(entry) => self.document.history.record(*entry),
            News::Deleted(ids) => self.document.history.forget(&ids),
            News::SourceGone(source) => self.document.replace_source(&source),
            News::Interrupted => {
                let message = "The last changes to a large text were not saved. Recent lists the texts that were.";
                self.notify(Some(Notice::Problem(message.into())));
            }
        }
    }

    fn report_unreadable(&mut self) {
        self.notify(Some(Notice::Problem(UNREADABLE.into())));
    }
}
