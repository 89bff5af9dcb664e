//! A message as users get it.
//!
//! This is public and serialized. A field that the first release lacked has a default, so that its JSON still reads. No
//! field is skipped when empty, since the page's protocol does not name its fields.

use super::code::Code;
use super::place::{Place, Position};
use serde::{Deserialize, Serialize};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    /// The run stops at this stage.
    Error,
    /// The run goes on, but the input is probably not what was meant.
    Warning,
    /// Stepdown did something that `mlir-opt` would not have done.
    Remark,
}

/// The word that a message starts with.
pub fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
    }
}

/// A message for the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What happened, and why.
    pub message: String,
    /// Where in the user's source, whichever stage the message comes from. A message about the pipeline has none.
    pub place: Option<Place>,
    /// Facts that support the message.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// What kind of message it is.
    #[serde(default = "unsorted")]
    pub code: Code,
    /// Other places that bear on it.
    #[serde(default)]
    pub labels: Vec<Label>,
    /// Where else the very same mistake is written.
    #[serde(default)]
    pub repeats: Vec<Place>,
    /// Empty until the engine has been asked to look for them.
    #[doc(hidden)]
    #[serde(default)]
    pub fixes: Vec<Fix>,
    /// What the page says in place of a `help` that names a flag.
    #[doc(hidden)]
    #[serde(default)]
    pub help_in_page: Option<String>,
}

fn unsorted() -> Code {
    Code::Other
}

/// A second place of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// Where in the user's source.
    pub place: Place,
    /// What is there, such as "the first definition".
    pub text: String,
}

/// A change after which the message no longer comes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// What it does, as a button would say it.
    pub title: String,
    pub edit: Edit,
    /// If it edits the pipeline: the new one as the arguments of a program.
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// The whole new text of the pipeline.
    Pipeline(String),
    /// In the order of the source, and without overlaps. All count in the text as it is before any of them.
    Source(Vec<Change>),
}

/// A stretch of the source, and the text that it is to have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub start: Position,
    pub end: Position,
    pub text: String,
}
