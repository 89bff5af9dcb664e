//! One text as it is stored: a source that never changes, the edits made to it since, and the pipeline.
//!
//! An entry is small however large its text, so it can be written at every keystroke, and keeping a text copies nothing.
//! Entries are stored as JSON. No field may be renamed or change its meaning, and a new one needs a default.

use serde::{Deserialize, Serialize};
use stepdown_core::engine::link::{SecondFile, State};

/// A function's name is looked for this far into a text.
const TITLE_SEARCH_BYTES: usize = 16 << 10;
const TITLE_CHARACTERS: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub slot: Slot,
    /// The tab that wrote it.
    pub tab: String,
    /// In milliseconds since 1970. Later than that of any entry that its tab knew of, whatever the clock says.
    pub saved: u64,
    pub reason: Reason,
    /// The id of the source that `patches` apply to.
    pub source: String,
    pub patches: Vec<Patch>,
    /// All but the source, and the text of a second file.
    pub settings: State,
    /// The id of the source that is that text. An entry of its own holds it in the store.
    #[serde(default)]
    pub second_source: Option<String>,
    /// Empty for a blank text.
    pub title: String,
    pub bytes: usize,
    /// Entries that share it have the same text and pipeline.
    pub fingerprint: String,
}

/// What a text is to the user. A slot shows its newest entry, and the older ones are its history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slot {
    Draft,
    /// A text opened beside the draft. It belongs to one entry of a tab's history.
    Visit {
        id: String,
        origin: Origin,
    },
    Lesson {
        name: String,
        scene: String,
    },
    /// A text that was never in the editor.
    Aside,
}

/// Where a visit came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Link,
    Example,
    File,
    Lesson,
    Isolated,
    ReplacedDraft,
    Recent,
}

/// Why an entry was stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    Edited,
    /// Only so that a reload and the Back button find it: the user has not touched it.
    Opened,
    /// It is all of a pasted report, of which the editor took a part.
    Pasted,
    Before(Change),
}

/// What took a text's place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Reduce,
    Continue,
    Format,
    Fix,
    Upgrade,
    Paste,
    Overwrite,
    Undo,
    Pipeline,
    NewDraft,
    Restart,
}

/// `text` takes the place of the bytes `from..to`.
#[derive(Clone, Debug, Hash, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub from: usize,
    pub to: usize,
    pub text: String,
}

impl Patch {
    /// Takes in `next`, if that changes only what this patch wrote. So a run of typing is one patch.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        let is_within = self.from <= next.from && next.to <= self.from + self.text.len();
        if is_within {
            self.text.replace_range(next.from - self.from..next.to - self.from, &next.text);
        }
        is_within
    }
}

impl Entry {
    /// The whole state, given the text of its source. `None` if the two do not fit, as in damaged storage.
    pub fn restore(&self, mut source: String) -> Option<State> {
        for Patch { from, to, text } in &self.patches {
            source.get(*from..*to)?;
            source.replace_range(*from..*to, text);
        }
        (source.len() == self.bytes).then(|| State { source, ..self.settings.clone() })
    }

    pub fn is_blank(&self) -> bool {
        self.title.is_empty()
    }
}

/// A restored state with the text of its second file, or without that file if the text could not be read.
pub fn with_second_source(state: State, text: Option<String>) -> State {
    State { against: state.against.zip(text).map(|(file, source)| SecondFile { source, ..file }), ..state }
}

/// The name of the text's first function, or else its first line.
pub(super) fn title_of(source: &str) -> String {
    let source = source.trim_start();
    let start = &source[..source.floor_char_boundary(TITLE_SEARCH_BYTES)];
    let function = start.split_once("func.func").and_then(|(_, rest)| {
        let line = rest.lines().next()?;
        line[line.find('@')?..].split('(').next()
    });
    function.or(start.lines().next()).into_iter().flat_map(str::chars).take(TITLE_CHARACTERS).collect()
}
