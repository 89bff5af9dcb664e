//! What the user is working on, and where it is kept.
//!
//! The draft lives in local storage. A link or an example opened beside it is a *visit*, which lives in its entry of
//! the tab's history. So a visit and its edits survive a reload and come back with the Back button, and never touch the
//! draft. An embed has no draft, and keeps nothing.

use gloo::utils::history;
use serde::{Deserialize, Serialize};
use stepdown_core::internal::permalink::{LinkError, State};
use wasm_bindgen::JsValue;

use crate::address::{self, Address};
use crate::{browser, catalog};

/// Another format gets another key, so that an older page never overwrites what it cannot read.
const DRAFT_KEY: &str = "stepdown.draft.v1";

/// Browsers store less than this, so a longer source is not worth copying on every keystroke.
const SAVED_SOURCE_BYTES: usize = 10 << 20;

/// Where a visit came from.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Link,
    Example,
    File,
    Lesson,
    ReplacedDraft,
}

pub struct Workspace {
    pub state: State,
    /// `None` for the draft itself.
    visit: Option<Origin>,
    /// The lesson that the visit belongs to, which never becomes the draft.
    pub lesson: Option<String>,
    /// While there is no draft to protect, editing a visit makes it the draft.
    has_draft: bool,
    /// Whether the browser refused to keep the last edit.
    pub unsaved: bool,
}

impl Workspace {
    /// What the current history entry stands for. A link that cannot be read gives the draft, and the reason.
    pub fn load() -> (Self, Option<LinkError>) {
        if let Some(name) = address::lesson() {
            // The course fills an empty state.
            let state = stored_visit().map(|(_, state)| state).unwrap_or_default();
            return (Self { state, visit: None, lesson: Some(name), has_draft: false, unsaved: false }, None);
        }
        if let Some((origin, state)) = stored_visit() {
            return (Self::beside_draft(state, origin), None);
        }
        match address::permalink() {
            Some(Ok(state)) => (Self::beside_draft(state, Origin::Link), None),
            Some(Err(error)) => (Self::draft(), Some(error)),
            None => (Self::draft(), None),
        }
    }

    /// Puts the op reference in the address bar, or takes it out. The text on screen is stored first, since its link goes.
    pub fn point_at_reference(&mut self, op: Option<&str>) {
        if let Some(origin) = self.visit {
            store_visit(origin, &self.state);
        }
        match (op, &self.lesson) {
            (Some(op), _) => address::point_at_reference(op),
            (None, Some(name)) => address::point_at_lesson(name),
            (None, None) => _ = address::set(&address::bare()),
        }
    }

    /// Where the text came from, if there is a draft to go back to.
    pub fn away_from_draft(&self) -> Option<Origin> {
        self.visit.filter(|_| self.has_draft)
    }

    pub fn open_example(&mut self, state: State) {
        push_entry();
        store_visit(Origin::Example, &state);
        *self = Self::beside_draft(state, Origin::Example);
    }

    /// Makes what is edited next a visit, so that a file's text does not replace the draft.
    pub fn visit_file(&mut self) {
        push_entry();
        self.has_draft = stored_draft().is_some_and(|draft| is_worth_keeping(&draft));
        self.visit = Some(Origin::File);
        self.lesson = None;
    }

    /// Shows the draft in place of a lesson that cannot be opened.
    pub fn give_up_lesson(&mut self) {
        *self = Self::draft();
    }

    pub fn back_to_draft(&mut self) {
        push_entry();
        *self = Self::draft();
    }

    /// Makes the visit the draft. The old draft takes its place in the history.
    pub fn keep_as_draft(&mut self) {
        let replaced = Self::draft().state;
        if store_draft(&self.state).is_none() {
            self.unsaved = true;
            return;
        }
        store_visit(Origin::ReplacedDraft, &replaced);
        push_entry();
        self.visit = None;
    }

    /// Stores the state, and takes any link, now out of date, from the address bar.
    pub fn save(&mut self) {
        if address::is_embedded() {
            return;
        }
        if let Some(name) = &self.lesson {
            let fits = self.state.source.len() <= SAVED_SOURCE_BYTES;
            self.unsaved = !fits || store_visit(Origin::Lesson, &self.state).is_none();
            address::point_at_lesson(name);
            return;
        }
        // Another tab may have started one.
        self.has_draft = self.has_draft || stored_draft().is_some_and(|draft| is_worth_keeping(&draft));
        self.visit = self.away_from_draft();
        let stored = match self.visit {
            _ if self.state.source.len() > SAVED_SOURCE_BYTES => None,
            Some(origin) => store_visit(origin, &self.state),
            None => store_draft(&self.state),
        };
        self.unsaved = stored.is_none();
        let has_link = address::fragment().is_some();
        if self.visit.is_none() && (has_link || history().state().is_ok_and(|visit| !visit.is_null())) {
            let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&address::bare()));
        }
    }

    /// Puts the permalink in the address bar and returns it, or says why there is none.
    pub fn share(&self) -> Result<String, String> {
        let url = address::link_to(&self.state, Address::Page)?;
        address::set(&url).ok_or_else(|| address::too_long(&url))?;
        Ok(url)
    }

    fn draft() -> Self {
        let state = stored_draft().unwrap_or_else(catalog::first_visit);
        Self { state, visit: None, lesson: None, has_draft: false, unsaved: false }
    }

    fn beside_draft(state: State, origin: Origin) -> Self {
        let draft = stored_draft().filter(is_worth_keeping);
        let has_draft = draft.is_some();
        let is_draft = draft.is_some_and(|draft| State { view: state.view.clone(), ..draft } == state);
        Self { state, visit: (!is_draft).then_some(origin), lesson: None, has_draft, unsaved: false }
    }
}

fn draft_storage() -> Option<web_sys::Storage> {
    browser::storage().filter(|_| !address::is_embedded())
}

fn is_worth_keeping(draft: &State) -> bool {
    !draft.source.trim_start().is_empty()
}

/// Starts a new history entry, so that Back returns to the current one.
fn push_entry() {
    let _ = history().push_state_with_url(&JsValue::NULL, "", Some(&address::bare()));
}

fn stored_draft() -> Option<State> {
    serde_json::from_str(&draft_storage()?.get_item(DRAFT_KEY).ok()??).ok()
}

fn store_draft(state: &State) -> Option<()> {
    draft_storage()?.set_item(DRAFT_KEY, &serde_json::to_string(state).ok()?).ok()
}

fn stored_visit() -> Option<(Origin, State)> {
    serde_json::from_str(&history().state().ok()?.as_string()?).ok()
}

fn store_visit(origin: Origin, state: &State) -> Option<()> {
    let visit = serde_json::to_string(&(origin, state)).ok()?;
    history().replace_state_with_url(&visit.into(), "", Some(&address::bare())).ok()
}
