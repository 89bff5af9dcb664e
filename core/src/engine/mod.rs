//! The one door to the core for the page's worker and for `stepdown-opt`.
//!
//! An [`Engine`] holds one source with its stages, and answers questions about them: each of its methods calls one view or
//! one tool. A [`request`] is such a question as data, with its own kind of answer. [`command`] is the way through for a
//! command line, which keeps no stages and tells of each as it passes. The other modules here are the plain data of the
//! answers.

pub mod command;
mod cost_tables;
mod document;
mod dumps;
mod facade;
mod log_job;
pub mod request;
mod terminal;

pub use crate::diagnostic::severity_word;
pub use crate::import::{bytes, dumps as logs, lexer, link, report as pasted};
pub use crate::pipeline::{outline, presets};
pub use crate::tools::pin::Pin;
pub use crate::tools::{check, course, export, fix, reduce, reference, reprint};
pub use crate::views::{diff, excerpt, graph, indexing, layers, report, rules, sheet, trace, values};
pub use crate::{tools::isolate, views::cost};
pub use facade::{Engine, Host};

pub mod limits {
    pub use crate::limits::*;
}
