//! The entries of all tabs: which one a slot shows, which ones Recent lists, and which ones make way for newer ones.
//!
//! The newest draft and the newest edit of each lesson's scene never make way, nor does a second file that an entry
//! needs. Untouched examples and changes of the
//! pipeline are counted apart, so that no amount of browsing or of trying passes pushes out a text that the user wrote.

use std::cmp::Reverse;

use super::entry::{Change, Entry, Reason, Slot};

pub const KEPT_TEXTS: usize = 100;
pub const KEPT_PIPELINES: usize = 10;
pub const KEPT_UNTOUCHED: usize = 20;
/// Four of the largest sources that the page takes.
pub const KEPT_BYTES: u64 = 1 << 30;

/// Newest first.
#[derive(Clone, Default)]
pub struct History(Vec<Entry>);

impl History {
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| Reverse(entry.saved));
        Self(entries)
    }

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.id == id)
    }

    /// Adds an entry, in place of an older one with its id.
    pub fn record(&mut self, entry: Entry) {
        if self.get(&entry.id).is_none_or(|known| known.saved < entry.saved) {
            self.0.retain(|known| known.id != entry.id);
            self.0.insert(self.0.partition_point(|known| known.saved > entry.saved), entry);
        }
    }

    pub fn forget(&mut self, ids: &[String]) {
        self.0.retain(|entry| !ids.contains(&entry.id));
    }

    pub fn has_source(&self, source: &str) -> bool {
        self.0.iter().any(|entry| entry.source == source)
    }

    pub fn last_saved(&self) -> Option<u64> {
        self.0.first().map(|entry| entry.saved)
    }

    pub fn newest(&self, slot: &Slot) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.slot == *slot)
    }

    /// What a slot shows in a tab: what that tab last wrote there, or else what any did.
    pub fn shown_in(&self, slot: &Slot, tab: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.slot == *slot && entry.tab == tab).or_else(|| self.newest(slot))
    }

    /// Each text that is worth going back to, once.
    pub fn recent(&self) -> Vec<&Entry> {
        let mut listed: Vec<&Entry> = Vec::new();
        for entry in self.0.iter().filter(|entry| entry.reason != Reason::Opened && !entry.is_blank()) {
            if listed.iter().all(|newer| newer.fingerprint != entry.fingerprint) {
                listed.push(entry);
            }
        }
        listed
    }

    pub fn copies_of(&self, fingerprint: &str) -> Vec<String> {
        self.0.iter().filter(|entry| entry.fingerprint == fingerprint).map(|entry| entry.id.clone()).collect()
    }

    /// The ids of the entries that are past the limits.
    pub fn surplus(&self) -> Vec<String> {
        let (mut texts, mut pipelines, mut untouched) = (KEPT_TEXTS, KEPT_PIPELINES, KEPT_UNTOUCHED);
        let (mut sources, mut bytes) = (Vec::new(), 0);
        let mut surplus = Vec::new();
        let is_second_file = |entry: &Entry| self.0.iter().any(|it| it.second_source.as_ref() == Some(&entry.source));
        for entry in &self.0 {
            let room = match entry.reason {
                Reason::Opened => &mut untouched,
                Reason::Before(Change::Pipeline) => &mut pipelines,
                Reason::Edited | Reason::Pasted | Reason::Before(_) => &mut texts,
            };
            let added_bytes = if sources.contains(&&entry.source) { 0 } else { entry.bytes as u64 };
            if self.is_lasting(entry) || is_second_file(entry) || (*room > 0 && bytes + added_bytes <= KEPT_BYTES) {
                *room = room.saturating_sub(1);
                bytes += added_bytes;
                sources.push(&entry.source);
            } else {
                surplus.push(entry.id.clone());
            }
        }
        surplus
    }

    fn is_lasting(&self, entry: &Entry) -> bool {
        matches!(entry.slot, Slot::Draft | Slot::Lesson { .. })
            && self.newest(&entry.slot).is_some_and(|newest| newest.id == entry.id)
    }
}
