//! What to do about a message.
//!
//! A refusal says only what it knows without further work. Finding the places to edit, and trying the edit, is left to
//! the fixes, which few messages get as far as.

use super::place::Span;
use std::borrow::Cow;

/// A stretch of the source, and the text that it is to have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    /// No edit is known.
    Words(Cow<'static, str>),
    /// No edit is known, and the page has a control where the command has a flag.
    Setting { by_flag: &'static str, in_page: &'static str },
    /// Run a pass, spelled as in a pipeline, before the one that failed. The words name that one if it is given.
    RunFirst { pass: Cow<'static, str>, before: Option<&'static str> },
    /// Go past the passes that Stepdown lacks.
    SkipMissing,
    /// Read the source as a compiler's log.
    ReadAsLog,
    /// Write another name, where `written` first stands from each of the message's places on.
    Rename { written: String, meant: String },
    /// An edit, and the words for it.
    Replace { words: String, replacement: Replacement },
    /// An edit that often helps. Nothing is said of it unless a trial run bears it out.
    Guess { words: String, replacement: Replacement },
    /// Give an attribute of the op this value.
    SetAttribute { name: &'static str, value: String },
    /// Give the op's result this type, and the ops that use it what follows from that.
    ResultType(String),
    /// Make the use of a value state the type that the value has, which is this one.
    UseType(String),
    /// Make the function state the type that it returns, which is this one.
    FunctionResult(String),
    /// Write the op as these words say, by ops that TOSA has.
    Recipe(&'static str),
    /// Write the ops at these places as the upgrade has made them.
    AsUpgraded(Vec<Span>),
}

impl Advice {
    pub fn replace(words: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::Replace { words: words.into(), replacement: Replacement { span, text: text.into() } }
    }

    pub fn guess(words: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::Guess { words: words.into(), replacement: Replacement { span, text: text.into() } }
    }

    /// Its part of the `help:` line.
    pub fn words(&self) -> Option<Cow<'_, str>> {
        Some(match self {
            Self::Words(words) => words.as_ref().into(),
            Self::Setting { by_flag, .. } => (*by_flag).into(),
            Self::RunFirst { pass, before: None } => format!("run {pass} first").into(),
            Self::RunFirst { pass, before: Some(failed) } => format!("run {pass} before {failed}").into(),
            Self::SkipMissing => "go past it with --skip-missing-passes".into(),
            Self::ReadAsLog => "read it with --from-log, which makes a stage of each dump".into(),
            Self::Rename { meant, .. } => format!("did you mean '{meant}'?").into(),
            Self::Replace { words, .. } => words.into(),
            Self::Guess { .. } => return None,
            Self::SetAttribute { name, value } => format!("write {name} = {value}").into(),
            Self::ResultType(ty) => format!("write the result's type as {ty}").into(),
            Self::UseType(ty) => format!("write its type here as {ty}").into(),
            Self::FunctionResult(ty) => format!("write the function's result as {ty}").into(),
            Self::Recipe(words) => (*words).into(),
            Self::AsUpgraded(spans) if spans.len() == 1 => "write the op as it was upgraded".into(),
            Self::AsUpgraded(_) => "write these ops as they were upgraded".into(),
        })
    }

    /// The same for the page, which names its own controls and no flag.
    pub fn words_in_page(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Setting { in_page, .. } => Some((*in_page).into()),
            _ => self.words(),
        }
    }
}
