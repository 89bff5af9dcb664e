//! Messages: the [`Reason`] that the compiler passes around, and the [`Diagnostic`] that users get.

use crate::limits::MESSAGE_BYTES;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    /// The run stops here.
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

/// A stretch of one line of the source. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The column after the last.
    pub end_column: u32,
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
}

/// A change that removes an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// What it does, as a button would say it.
    pub title: String,
    pub edit: Edit,
    /// The place of the error that it removes.
    pub error: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// The whole new text of the pipeline.
    Pipeline(String),
    /// Places in the source, in order, and the text that each is to have.
    Source(Vec<Place>, String),
}

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Why a parser, verifier or rule refuses. It is boxed, to keep the happy path's `Result` small.
///
/// A verifier's or rule's reason continues a sentence that has named the op: "its input is unranked".
#[derive(Clone, Debug)]
pub struct Reason(Box<Diagnosis>);

#[derive(Clone, Debug)]
struct Diagnosis {
    message: Cow<'static, str>,
    span: Option<Span>,
    notes: Vec<String>,
    help: Option<String>,
}

pub type Result<T = (), E = Reason> = std::result::Result<T, E>;

impl Reason {
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(Cow::Owned(message.into()))
    }

    /// Rules decline far more often than they apply, mostly in fixed words, which are then not copied.
    pub fn formatted(message: std::fmt::Arguments) -> Self {
        Self::of(message.as_str().map_or_else(|| Cow::Owned(message.to_string()), Cow::Borrowed))
    }

    fn of(message: Cow<'static, str>) -> Self {
        Self(Box::new(Diagnosis { message, span: None, notes: Vec::new(), help: None }))
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Places the reason, unless it has a place already: the innermost caller knows best.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn is_placed(&self) -> bool {
        self.0.span.is_some()
    }

    /// Puts `lead` before the message.
    pub fn after(mut self, lead: &str) -> Self {
        self.0.message.to_mut().insert_str(0, lead);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a did-you-mean, if one of `known` is close to what was written.
    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(written, known) {
            Some(name) => self.help(format!("did you mean '{name}'?")),
            None => self,
        }
    }

    pub fn report(self, severity: Severity, lines: &Lines) -> Diagnostic {
        let Diagnosis { message, span, notes, help } = *self.0;
        let (message, notes) = (abridged(message.into_owned()), notes.into_iter().map(abridged).collect());
        let help = help.map(abridged);
        Diagnostic { severity, message, place: span.map(|span| lines.place(span)), notes, help }
    }
}

/// The text without its middle, if it is too long to read. Through aliases, a short source can name a type of 100 MB.
pub fn abridged(text: String) -> String {
    if text.len() <= MESSAGE_BYTES {
        return text;
    }
    let [head, tail] = [MESSAGE_BYTES / 2, text.len() - MESSAGE_BYTES / 2].map(|at| text.floor_char_boundary(at));
    format!("{}…{}", &text[..head], &text[tail..])
}

/// Builds a [`Reason`] from a format string.
macro_rules! reason {
    ($($format:tt)+) => { $crate::diagnostic::Reason::formatted(format_args!($($format)+)) };
}

/// Returns a [`Reason`].
macro_rules! refuse {
    ($($format:tt)+) => { return Err($crate::diagnostic::reason!($($format)+)) };
}

/// Returns a [`Reason`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($format:tt)+) => {
        match $condition {
            true => {}
            false => $crate::diagnostic::refuse!($($format)+),
        }
    };
}

pub(crate) use {ensure, reason, refuse};

/// The name among `known` that `written` is most likely a typo of.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = (written.len() / 4).clamp(1, 4);
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(written.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(written, name), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// "1 operand", "2 operands".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Turns byte offsets in a source into lines and columns.
pub struct Lines<'s> {
    source: &'s str,
    starts: std::cell::OnceCell<Vec<usize>>,
}

impl<'s> Lines<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { source, starts: std::cell::OnceCell::new() }
    }

    pub fn place(&self, span: Span) -> Place {
        let starts = self.starts.get_or_init(|| {
            std::iter::once(0).chain(self.source.match_indices('\n').map(|(offset, _)| offset + 1)).collect()
        });
        let start = self.source.floor_char_boundary(span.start as usize);
        let end = self.source.floor_char_boundary(span.end as usize).max(start);
        let line = starts.partition_point(|&offset| offset <= start);
        let column = self.source[starts[line - 1]..start].trim_start_matches('\u{feff}').chars().count() + 1;
        let width = self.source[start..end].lines().next().map_or(0, |text| text.chars().count());
        Place { line: line as u32, column: column as u32, end_column: (column + width.max(1)) as u32 }
    }
}
