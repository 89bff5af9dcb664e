//! A message as the compiler passes it around.
//!
//! Rules decline millions of times, and almost none of those reasons is ever shown. So making one in fixed words costs
//! one small allocation, and all that goes beyond the words, the code and the place is allocated when it is first given.

use super::advice::Advice;
use super::code::Code;
use super::place::{Lines, Span};
use super::plain::{Diagnostic, Fix, Label, Severity};
use super::words::{abridged, closest, counted};
use crate::limits::MARKED_REPEATS;
use std::borrow::Cow;

/// Why a parser, verifier or rule refuses. It is boxed, to keep the happy path's `Result` small.
///
/// A verifier's or rule's reason continues a sentence that has named the op: "its input is unranked".
#[derive(Clone, Debug)]
pub struct Reason(Box<Diagnosis>);

#[derive(Clone, Debug)]
struct Diagnosis {
    message: Cow<'static, str>,
    code: Option<Code>,
    span: Option<Span>,
    details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default)]
struct Details {
    labels: Vec<(Span, String)>,
    repeats: Vec<Span>,
    notes: Vec<String>,
    /// Any one of them is enough.
    advice: Vec<Advice>,
    fixes: Vec<Fix>,
}

pub type Result<T = (), E = Reason> = std::result::Result<T, E>;

/// Making one.
impl Reason {
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(Cow::Owned(message.into()))
    }

    /// Fixed words are not copied.
    pub fn formatted(message: std::fmt::Arguments) -> Self {
        Self::of(message.as_str().map_or_else(|| Cow::Owned(message.to_string()), Cow::Borrowed))
    }

    fn of(message: Cow<'static, str>) -> Self {
        Self(Box::new(Diagnosis { message, code: None, span: None, details: None }))
    }

    fn details(&mut self) -> &mut Details {
        self.0.details.get_or_insert_default()
    }

    /// Places the reason, unless it has a place already: the innermost caller knows best.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Gives it a code, unless it has one already.
    pub fn coded(mut self, code: Code) -> Self {
        self.0.code.get_or_insert(code);
        self
    }

    /// Gives it a code in place of its own, where the circumstances matter more than the cause.
    pub fn recoded(mut self, code: Code) -> Self {
        self.0.code = Some(code);
        self
    }

    /// Puts `lead` before the message.
    pub fn after(mut self, lead: &str) -> Self {
        self.0.message.to_mut().insert_str(0, lead);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.details().notes.push(note.into());
        self
    }

    /// Adds a second place. `text` says what is there: "the first definition".
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.details().labels.push((span, text.into()));
        self
    }

    /// Adds the other places that have the very same mistake.
    pub fn repeated_at(mut self, spans: impl IntoIterator<Item = Span>) -> Self {
        self.details().repeats.extend(spans);
        self
    }
}

/// Advising.
impl Reason {
    /// Gives this advice in place of any so far.
    pub fn advise(mut self, advice: Advice) -> Self {
        self.details().advice = vec![advice];
        self
    }

    /// Adds another way out.
    pub fn or_advise(mut self, advice: Advice) -> Self {
        self.details().advice.push(advice);
        self
    }

    /// Advises in words alone.
    pub fn help(self, words: impl Into<Cow<'static, str>>) -> Self {
        self.advise(Advice::Words(words.into()))
    }

    pub fn or_help(self, words: impl Into<Cow<'static, str>>) -> Self {
        self.or_advise(Advice::Words(words.into()))
    }

    /// Adds a way out that takes a flag on the command line, and a control in the page.
    pub fn or_set(self, by_flag: &'static str, in_page: &'static str) -> Self {
        self.or_advise(Advice::Setting { by_flag, in_page })
    }

    /// Advises a pass, spelled as in a pipeline.
    pub fn run_first(self, pass: impl Into<Cow<'static, str>>) -> Self {
        self.advise(Advice::RunFirst { pass: pass.into(), before: None })
    }

    /// As [`Self::run_first`], in words that name the pass which failed.
    pub fn run_before(self, pass: impl Into<Cow<'static, str>>, failed: &'static str) -> Self {
        self.advise(Advice::RunFirst { pass: pass.into(), before: Some(failed) })
    }

    pub fn rename(self, written: &str, meant: &str) -> Self {
        self.advise(Advice::Rename { written: written.to_owned(), meant: meant.to_owned() })
    }

    /// Advises the one of `known` that is close to what was written, if there is one.
    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(written, known) {
            Some(meant) => self.rename(written, meant),
            None => self,
        }
    }

    /// Takes back the advice that would not work.
    pub fn without_advice(mut self, is_futile: impl Fn(&Advice) -> bool) -> Self {
        self.details().advice.retain(|advice| !is_futile(advice));
        self
    }

    pub fn set_fixes(&mut self, fixes: Vec<Fix>) {
        self.details().fixes = fixes;
    }
}

/// Reading one.
impl Reason {
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn code(&self) -> Option<Code> {
        self.0.code
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn is_placed(&self) -> bool {
        self.0.span.is_some()
    }

    /// Its place, and those at which it is repeated.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.0.span.into_iter().chain(self.0.details.iter().flat_map(|details| details.repeats.iter().copied()))
    }

    pub fn advice(&self) -> &[Advice] {
        self.0.details.as_ref().map_or(&[], |details| &details.advice)
    }

    pub fn report(self, severity: Severity, lines: &Lines) -> Diagnostic {
        let Diagnosis { message, code, span, details } = *self.0;
        let Details { labels, repeats, mut notes, advice, fixes } = *details.unwrap_or_default();
        if !repeats.is_empty() {
            notes.push(format!("the same is written in {}", counted(repeats.len(), "other place")));
        }
        let help_in = |words: fn(&Advice) -> Option<Cow<'_, str>>| {
            let ways_out: Vec<_> = advice.iter().filter_map(words).collect();
            (!ways_out.is_empty()).then(|| abridged(ways_out.join(", or ").replace("?, or ", "? Or ")))
        };
        let help = help_in(Advice::words);
        let label = |(span, text)| Label { place: lines.place(span), text: abridged(text) };
        Diagnostic {
            severity,
            message: abridged(message.into_owned()),
            place: span.map(|span| lines.place(span)),
            notes: notes.into_iter().map(abridged).collect(),
            help_in_page: help_in(Advice::words_in_page).filter(|words| help.as_ref() != Some(words)),
            help,
            code: code.unwrap_or(Code::Other),
            labels: labels.into_iter().map(label).collect(),
            repeats: repeats.into_iter().take(MARKED_REPEATS).map(|span| lines.place(span)).collect(),
            fixes,
        }
    }
}

/// Builds a [`Reason`] from a format string, before which may stand a [`Code`]: `reason!(Shape, "its rank is {rank}")`.
macro_rules! reason {
    ($code:ident, $($format:tt)+) => { $crate::diagnostic::reason!($($format)+).coded($crate::diagnostic::Code::$code) };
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
