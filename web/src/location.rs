//! What an entry of the tab's history stands for: a permalink, a lesson, the op reference, or a stored text.
//!
//! Beside its address, an entry names the slot that it shows, unless that is the draft. It holds no text: browsers ignore a
//! page that rewrites its history often.

use stepdown_core::engine::link::{self, LinkError, State};

use crate::document::{Origin, Slot};

/// Before a lesson's name in the address. Other people's pages hold it, so it never changes.
const LESSON: &str = "lesson/";
/// Before the name of a teacher's own lesson. No built-in lesson has a dot in its name.
const OWN: &str = "own.";
/// The op reference, which may be followed by a slash and an op.
const REFERENCE: &str = "ops";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    /// What follows `#` in the address bar.
    pub fragment: Option<String>,
    /// The entry's `history.state`.
    pub state: Option<String>,
}

impl Location {
    pub fn of(slot: &Slot) -> Self {
        Self {
            fragment: if let Slot::Lesson { name, .. } = slot { Some(format!("{LESSON}{name}")) } else { None },
            state: serde_json::to_string(slot).ok().filter(|_| *slot != Slot::Draft),
        }
    }

    pub fn slot(&self) -> Option<Slot> {
        serde_json::from_str(self.state.as_ref()?).ok()
    }

    /// The visit that release 0.1.0 left in the entry.
    pub fn released_visit(&self) -> Option<(Origin, State)> {
        serde_json::from_str(self.state.as_ref()?).ok()
    }

    /// The lesson's name. A teacher's own is named after its text, so that no link reaches what is stored for another.
    pub fn lesson(&self) -> Option<String> {
        let Some(packed) = self.packed_lesson() else { return self.after_lesson().map(str::to_owned) };
        // FNV-1a. Students' edits are stored under this name, and the standard library's hash may change.
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Some(format!("{OWN}{:016x}", packed.bytes().fold(0xcbf2_9ce4_8422_2325, step)))
    }

    /// A teacher's own lesson, as its link holds it: a version, a dot and the text. ts/course/reader.ts reads that.
    pub fn packed_lesson(&self) -> Option<&str> {
        self.after_lesson().filter(|rest| rest.starts_with('v') && rest.contains('.'))
    }

    fn after_lesson(&self) -> Option<&str> {
        self.fragment.as_ref()?.strip_prefix(LESSON)
    }

    /// The op to show in the op reference; empty for `#ops` alone.
    pub fn reference(&self) -> Option<&str> {
        let rest = self.fragment.as_ref()?.strip_prefix(REFERENCE)?;
        rest.strip_prefix('/').or(rest.is_empty().then_some(""))
    }

    /// Any other fragment is taken for a permalink.
    pub fn permalink(&self) -> Option<Result<State, LinkError>> {
        self.fragment
            .as_deref()
            .filter(|_| self.after_lesson().is_none() && self.reference().is_none())
            .map(link::decode)
    }
}

pub fn is_own_lesson(name: &str) -> bool {
    name.starts_with(OWN)
}

/// The fragment that opens the op reference at `op`.
pub fn reference_fragment(op: &str) -> String {
    if op.is_empty() { REFERENCE.to_owned() } else { format!("{REFERENCE}/{op}") }
}
