//! The one owner of the user's text: what is in the editor, and the history of what was.
//!
//! Three rules keep a text from being lost:
//! - A page writes only to entries that it started itself. So tabs need no locks, and none overwrites another's work.
//! - Whatever replaces the text first closes its entry ([`Document::keep`]), which then never changes again.
//! - Every edit is handed to the [`Storage`] at once, as a patch to a source that was stored before.
//!
//! The source in [`Document::state`] may change only through [`Document::edit`], or the patches would not fit it.

mod entry;
mod history;
#[cfg(test)]
pub(crate) mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};

use stepdown_core::engine::link::{SecondFile, State};

use crate::splice::Splice;
pub use entry::{Change, Entry, Origin, Patch, Reason, Slot, with_second_source};
pub use history::History;

/// Past either of these the source is stored anew, so that an entry stays quick to write and to restore.
const PATCHES: usize = 200;
const PATCH_BYTES: usize = 32 << 10;
/// A longer text is not read through at each keystroke to tell whether another entry has the same.
const FINGERPRINTED_BYTES: usize = 256 << 10;
/// Deleting less than this is typing, even where it is most of the text.
const OVERWRITTEN_BYTES: usize = 16;

/// What the document needs of the browser.
pub trait Storage {
    /// Names this tab, across its reloads.
    fn tab(&self) -> String;
    /// In milliseconds since 1970.
    fn now(&self) -> u64;
    /// An id that no tab has had.
    fn new_id(&self) -> String;
    /// Stores an entry, with the text of its source if that is new. Only if that succeeds, deletes the `surplus`.
    fn write(&self, entry: &Entry, source: Option<&str>, surplus: Vec<String>);
    fn delete(&self, ids: Vec<String>);
}

pub struct Document<S> {
    pub state: State,
    pub history: History,
    pub storage: S,
    slot: Slot,
    /// The entry that the text was last read from or written to.
    shown: Option<Entry>,
    /// Whether this page started `shown`, and goes on writing to it.
    is_writing: bool,
    /// The text as a stored source and the patches since. `None` if its source has yet to be stored.
    patched: Option<(String, Vec<Patch>)>,
    /// The id of the stored source that is the second file's text, once it has been stored.
    second_source: Option<String>,
}

/// What [`Document::make_draft`] changed.
#[derive(Clone)]
pub struct ReplacedDraft {
    /// The old draft, as a visit.
    pub entry: Entry,
    /// Where the new one was before.
    visit: Slot,
}

impl<S: Storage> Document<S> {
    pub fn new(storage: S) -> Self {
        let (state, history) = (State::default(), History::default());
        Self {
            state,
            history,
            storage,
            slot: Slot::Draft,
            shown: None,
            is_writing: false,
            patched: None,
            second_source: None,
        }
    }

    pub fn slot(&self) -> &Slot {
        &self.slot
    }

    pub fn shown(&self) -> Option<&Entry> {
        self.shown.as_ref()
    }

    pub fn lesson(&self) -> Option<&str> {
        if let Slot::Lesson { name, .. } = &self.slot { Some(name) } else { None }
    }

    /// This tab's draft, unless it is blank.
    pub fn draft(&self) -> Option<&Entry> {
        self.history.shown_in(&Slot::Draft, &self.storage.tab()).filter(|draft| !draft.is_blank())
    }

    /// Another text that another tab has put in this slot since.
    pub fn newer_elsewhere(&self) -> Option<&Entry> {
        let is_news = |newest: &&Entry| {
            self.shown
                .as_ref()
                .is_none_or(|shown| shown.saved < newest.saved && shown.fingerprint != newest.fingerprint)
        };
        self.history.newest(&self.slot).filter(is_news)
    }

    pub fn new_visit(&self, origin: Origin) -> Slot {
        Slot::Visit { id: self.storage.new_id(), origin }
    }

    /// Shows another text. `stored` is the entry that it was restored from, if any.
    pub fn open(&mut self, slot: Slot, mut state: State, stored: Option<Entry>) {
        self.patched = stored.as_ref().map(|entry| (entry.source.clone(), entry.patches.clone()));
        self.second_source =
            stored.as_ref().filter(|_| state.against.is_some()).and_then(|it| it.second_source.clone());
        // The editor has only this line end, and its splices must fit.
        if state.source.contains('\r') {
            state.source = state.source.replace("\r\n", "\n").replace('\r', "\n");
            self.patched = None;
        }
        (self.slot, self.state, self.shown, self.is_writing) = (slot, state, stored, false);
    }

    /// Sets the second file, for the next save to store.
    pub fn set_second_file(&mut self, file: Option<SecondFile>) {
        (self.state.against, self.second_source) = (file, None);
    }

    /// Has the next edit go to another slot, and leaves this one as it is.
    pub fn move_to(&mut self, slot: Slot) {
        (self.slot, self.is_writing) = (slot, false);
    }

    /// Stores a visit that nothing else would bring back, without listing it as the user's work.
    pub fn save_untouched(&mut self) {
        if self.shown.as_ref().is_none_or(|shown| shown.slot != self.slot) {
            self.write(Reason::Opened);
            self.is_writing = false;
        }
    }

    /// Stores the text after a change. While there is no draft to protect, a visit becomes the draft.
    pub fn save(&mut self) {
        if matches!(self.slot, Slot::Visit { .. }) && self.draft().is_none() {
            self.move_to(Slot::Draft);
        }
        self.write(Reason::Edited);
    }

    /// Puts the text in the history, before `change` replaces it. The next save starts another entry.
    pub fn keep(&mut self, change: Change) {
        if !self.state.source.trim_start().is_empty() {
            self.write(Reason::Before(change));
            self.is_writing = false;
        }
    }

    /// Keeps the text if `splice` would remove most of it, and says whether it did. The sample of a first visit is not kept.
    pub fn keep_if_overwritten(&mut self, splice: &Splice, change: Change) -> bool {
        let is_sample = self.slot == Slot::Draft && self.shown.is_none();
        let removed = splice.to - splice.from;
        let overwrites = !is_sample && removed >= OVERWRITTEN_BYTES && removed > splice.units / 2;
        if overwrites {
            self.keep(change);
        }
        overwrites
    }

    /// Applies an edit, for the next save to store.
    pub fn edit(&mut self, splice: Splice) {
        let range = splice.bytes_in(&self.state.source);
        if range.len() == self.state.source.len() {
            (self.state.source, self.patched) = (splice.text, None);
            return;
        }
        self.state.source.replace_range(range.clone(), &splice.text);
        let patch = Patch { from: range.start, to: range.end, text: splice.text };
        let Some((_, patches)) = &mut self.patched else { return };
        if !patches.last_mut().is_some_and(|last| last.absorb(&patch)) {
            patches.push(patch);
        }
        // An entry is counted by its own size, so it must not hold on to a much larger source.
        let has_shrunk = range.len() > self.state.source.len();
        if has_shrunk || patches.len() > PATCHES || patches.iter().map(|it| it.text.len()).sum::<usize>() > PATCH_BYTES
        {
            self.patched = None;
        }
    }

    /// Stores the text whole, if it rested on this source, which another tab deleted before this one knew.
    pub fn replace_source(&mut self, deleted: &str) {
        if self.patched.take_if(|(source, _)| source == deleted).is_some() {
            self.write(Reason::Edited);
        }
    }

    /// Stores a text other than the one in the editor.
    pub fn keep_pasted(&mut self, source: String) {
        let entry = self.entry_for(self.storage.new_id(), Slot::Aside, Reason::Pasted, &State::default(), &source);
        self.store(entry, Some(&source));
    }

    /// Takes in the JSON of `stepdown.draft.v1` as the newest draft, unless it is known. Gives its entry's id.
    pub fn import_released_draft(&mut self, json: &str) -> Option<String> {
        // Named by its content, so that tabs which start together agree.
        let id = format!("released-{}", hash(json));
        if self.history.get(&id).is_none() {
            let mut settings: State = serde_json::from_str(json).ok()?;
            let source = std::mem::take(&mut settings.source);
            let entry = self.entry_for(id.clone(), Slot::Draft, Reason::Edited, &settings, &source);
            self.store(Entry { tab: String::new(), ..entry }, Some(&source));
        }
        Some(id)
    }

    /// Makes the text the draft. Gives the one that it replaced, if there was one.
    pub fn make_draft(&mut self) -> Option<ReplacedDraft> {
        let replaced = self.draft().cloned().map(|draft| ReplacedDraft {
            entry: self.copy(draft, self.new_visit(Origin::ReplacedDraft), Reason::Before(Change::NewDraft)),
            visit: self.slot.clone(),
        });
        self.move_to(Slot::Draft);
        self.save();
        replaced
    }

    /// Takes back [`Self::make_draft`].
    pub fn restore_draft(&mut self, replaced: ReplacedDraft) {
        self.copy(replaced.entry, Slot::Draft, Reason::Edited);
        self.move_to(replaced.visit);
        self.save();
    }

    /// Deletes every entry with this fingerprint.
    pub fn delete(&mut self, fingerprint: &str) {
        let ids = self.history.copies_of(fingerprint);
        self.history.forget(&ids);
        self.storage.delete(ids);
    }

    fn write(&mut self, reason: Reason) {
        let id = match &self.shown {
            Some(shown) if self.is_writing => shown.id.clone(),
            _ => self.storage.new_id(),
        };
        // Another tab may have deleted the last entry with this source, and so the source.
        self.patched.take_if(|(source, _)| !self.history.has_source(source));
        // Taken out for the moment, so that cloning the state does not copy it.
        let text = std::mem::take(&mut self.state.source);
        let second_text = self.state.against.as_mut().map(|file| std::mem::take(&mut file.source));
        let second_source = second_text.as_ref().map(|text| self.store_second(text));
        let mut entry = Entry { second_source, ..self.entry_for(id, self.slot.clone(), reason, &self.state, &text) };
        self.state.against.iter_mut().zip(second_text).for_each(|(file, text)| file.source = text);
        let is_new_source = self.patched.is_none();
        (entry.source, entry.patches) = self.patched.get_or_insert((entry.source, Vec::new())).clone();
        if text.len() > FINGERPRINTED_BYTES {
            entry.fingerprint = hash((&entry.source, &entry.patches, &entry.settings.pipeline));
        }
        (self.shown, self.is_writing) = (Some(entry.clone()), true);
        self.store(entry, is_new_source.then_some(&text));
        self.state.source = text;
    }

    /// Stores the second file's text unless that is done, and gives the id of its source.
    fn store_second(&mut self, text: &str) -> String {
        if let Some(stored) = self.second_source.clone().filter(|source| self.history.has_source(source)) {
            return stored;
        }
        let entry = self.entry_for(self.storage.new_id(), Slot::Aside, Reason::Opened, &State::default(), text);
        let source = self.second_source.insert(entry.source.clone()).clone();
        self.store(entry, Some(text));
        source
    }

    /// An entry whose source is `text`, and is not stored yet.
    fn entry_for(&self, id: String, slot: Slot, reason: Reason, settings: &State, text: &str) -> Entry {
        let source = self.storage.new_id();
        let fingerprint =
            if text.len() > FINGERPRINTED_BYTES { hash(&source) } else { hash((text, &settings.pipeline)) };
        Entry {
            id,
            slot,
            tab: self.storage.tab(),
            saved: self.next_time(),
            reason,
            source,
            patches: Vec::new(),
            settings: settings.clone(),
            second_source: None,
            title: entry::title_of(text),
            bytes: text.len(),
            fingerprint,
        }
    }

    fn copy(&mut self, entry: Entry, slot: Slot, reason: Reason) -> Entry {
        let (id, tab) = (self.storage.new_id(), self.storage.tab());
        let copy = Entry { id, tab, saved: self.next_time(), slot, reason, ..entry };
        self.store(copy.clone(), None);
        copy
    }

    fn store(&mut self, entry: Entry, source: Option<&str>) {
        let adds_to_history = source.is_some() || self.history.get(&entry.id).is_none();
        self.history.record(entry.clone());
        let surplus = if adds_to_history { self.history.surplus() } else { Vec::new() };
        self.history.forget(&surplus);
        self.storage.write(&entry, source, surplus);
    }

    fn next_time(&self) -> u64 {
        let now = self.storage.now();
        self.history.last_saved().map_or(now, |last| now.max(last + 1))
    }
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
