//! Recent, the list of earlier texts, and what the page knows of how safe each of them is.
//!
//! The list itself is the document's history. The store and other tabs keep it up to date through [`News`].

use serde::Deserialize;

use super::effect::{Effects, StorageEffect};
use super::notice::Notice;
use crate::document::{Document, Entry, Storage};

pub enum Event {
    Show(bool),
    /// Deletes the text with this fingerprint. Nothing brings it back, so it must be asked for twice.
    Delete(String),
    Heard(News),
    /// The JSON where release 0.1.0 keeps the draft. A tab of it that is still open may write there at any time.
    ReleasedDraft(String),
}

/// The same as `News` in ts/store/store.ts.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    /// The entries that would not all outlast the page, by id.
    Unsaved(Vec<(String, Safety)>),
    /// Another tab has stored this.
    Stored(Box<Entry>),
    /// Another tab has deleted these entries.
    Deleted(Vec<String>),
    /// An entry could not be written, since this source is gone.
    SourceGone(String),
    /// A page was left before its large text was stored.
    Interrupted,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Safety {
    Saved,
    Saving,
    Failed,
}

#[derive(Default)]
pub struct Recent {
    pub is_open: bool,
    /// The fingerprint of the text whose deletion waits to be confirmed.
    pub deleting: Option<String>,
    unsaved: Vec<(String, Safety)>,
}

impl Recent {
    pub fn safety(&self, entry: &Entry) -> Safety {
        self.unsaved.iter().find(|(id, _)| *id == entry.id).map_or(Safety::Saved, |(_, safety)| *safety)
    }

    pub(super) fn update(
        &mut self,
        event: Event,
        document: &mut Document<impl Storage>,
        effects: &mut Effects,
    ) -> Option<Notice> {
        match event {
            Event::Show(shown) => {
                (self.is_open, self.deleting) = (shown, None);
                effects.push(StorageEffect::ReadReleasedDraft);
            }
            Event::Delete(fingerprint) if self.deleting.as_ref() == Some(&fingerprint) => document.delete(&fingerprint),
            Event::Delete(fingerprint) => self.deleting = Some(fingerprint),
            Event::ReleasedDraft(json) => import_released_draft(json, document, effects),
            Event::Heard(News::Unsaved(unsaved)) => self.unsaved = unsaved,
            Event::Heard(News::Stored(entry)) => document.history.record(*entry),
            Event::Heard(News::Deleted(ids)) => document.history.forget(&ids),
            Event::Heard(News::SourceGone(source)) => document.replace_source(&source),
            Event::Heard(News::Interrupted) => {
                let message = "The last changes to a large text were not saved. Recent lists the texts that were.";
                return Some(Notice::Problem(message.into()));
            }
        }
        None
    }
}

pub(super) fn import_released_draft(json: String, document: &mut Document<impl Storage>, effects: &mut Effects) {
    if let Some(id) = document.import_released_draft(&json) {
        effects.push(StorageEffect::RemoveReleasedDraft { id, json });
    }
}
