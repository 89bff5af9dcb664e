//! Everything that the page's models can ask of the browser and the worker.
//!
//! The effects of an action are carried out in order, before the next action. One that needs the source, or all that a link
//! holds, reads it from the document then: it is too large to copy into an effect.

use std::rc::Rc;

use stepdown_core::Place;
use stepdown_core::engine::fix;
use stepdown_core::engine::isolate::Chosen;
use stepdown_core::engine::outline::Field;
use stepdown_core::engine::trace::{Pick, Target, Trace};

use super::stages::Stages;
use super::ticket::Ticket;
use crate::catalog::Example;
use crate::document::{Entry, Slot};
use crate::gallery::Crash;
use crate::protocol::Job;

pub enum Effect {
    Worker(WorkerEffect),
    Editor(EditorEffect),
    Address(AddressEffect),
    Storage(StorageEffect),
    Course(CourseEffect),
    Share(ShareEffect),
    /// In milliseconds, in place of any earlier start of the same timer.
    StartTimer(Timer, u32),
    StopTimer(Timer),
    FetchExample(&'static Example, Option<&'static Crash>),
    /// Reads the file or the folder that has just been chosen. The app holds it, and later its text.
    ReadFile(Ticket),
    DownloadSource,
    /// Has the browser store the site for use offline.
    KeepSiteOffline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    TypingPause,
    Hold,
    Slow,
    Notice,
}

pub enum WorkerEffect {
    Run(Job),
    SupplySource,
    Stop,
    Trace(Ticket, Target),
    /// Asks for one slice of trials.
    Reduce {
        ticket: Ticket,
        afresh: bool,
    },
    Reprint(Reprinting),
    Isolate(Ticket, Chosen),
    FetchUpgraded,
}

/// The ways in which the worker can print a new input.
#[derive(Clone, Copy)]
pub enum Reprinting {
    Format,
    ContinueFrom(usize),
}

/// Each `pipeline` is what it was and what it has become, so that the editor's undo takes it back with the text.
pub enum EditorEffect {
    /// Shows the document's source, with an undo history of its own.
    Open,
    ReplaceAll {
        module: String,
        pipeline: [Field; 2],
    },
    /// The same, with the text of the file that has just been read.
    ReplaceAllByFile {
        pipeline: [Field; 2],
    },
    Replace(Vec<fix::Change>),
    RecordPipeline([Field; 2]),
    Undo,
    /// Underlines the diagnostics of these stages, and no others.
    Underline(Option<Rc<Stages>>),
    /// Lights up the lines that this op goes back to, and no others.
    Light(Option<Rc<Trace>>),
    Reveal(Place),
    Find,
}

pub enum AddressEffect {
    /// Starts a new entry of the tab's history, so that Back returns to the current one.
    PushEntry,
    /// Has the current entry stand for a slot, in place of any link.
    PointAt(Slot),
    PointAtReference(String),
}

pub enum StorageEffect {
    /// Reads the history, and then the tab's location.
    ReadHistory(Ticket),
    ReadText(Ticket, Box<Entry>),
    ReadReleasedDraft,
    /// Deletes the draft of release 0.1.0 once the entry `id` is stored, unless it is no longer this `json`.
    RemoveReleasedDraft {
        id: String,
        json: String,
    },
    SaveWrap(bool),
}

/// Gives the course's script the answer to one of its requests.
pub type CourseReply = Box<dyn FnOnce(Option<String>)>;

pub enum CourseEffect {
    ShowList,
    OpenLesson(String),
    /// Reads a teacher's own lesson, and goes to its address.
    OpenFile {
        name: String,
        text: String,
    },
    CloseLesson,
    Reply(CourseReply, Option<String>),
    /// Selects the op at a path, and replies with an empty text if there is one.
    SelectOp(String, CourseReply),
    /// Replies with the feedback, which is empty for a right answer.
    Judge {
        submission: String,
        selected: Option<Pick>,
        reply: CourseReply,
    },
}

pub enum ShareEffect {
    /// Puts the permalink in the address bar and on the clipboard.
    Link,
    Export {
        format: Format,
        has_run_finished: bool,
    },
    Shorten(Ticket, Shortening),
    CopyShorterLink(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Issue,
    Command,
    LitTest,
    Embed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortening {
    DropWeights,
    Reduce,
}

#[derive(Default)]
pub struct Effects(pub Vec<Effect>);

impl Effects {
    pub fn push(&mut self, effect: impl Into<Effect>) {
        self.0.push(effect.into());
    }
}

/// Writes `From` for the variants of an enum that each wrap one type.
macro_rules! wrap {
    ($outer:ident: $($variant:ident($inner:ty)),* $(,)?) => {
        $(impl From<$inner> for $outer {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        })*
    };
}
pub(super) use wrap;

wrap! {
    Effect: Worker(WorkerEffect), Editor(EditorEffect), Address(AddressEffect), Storage(StorageEffect),
    Course(CourseEffect), Share(ShareEffect),
}
