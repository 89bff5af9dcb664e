//! Messages, as data.
//!
//! The compiler passes a [`Reason`] around: it points at bytes of the source, and has its [`Advice`] as typed values.
//! Users get a [`Diagnostic`], which has lines and columns, and a `help` that is worded from that advice. Prose is only
//! ever made from the data. Whoever needs to know what kind of message one is asks for its [`Code`].
//!
//! Advice is what the place of a refusal believes will help. A [`Fix`] is advice that a trial run has borne out.

mod advice;
mod code;
mod errors;
mod line_index;
mod place;
mod plain;
mod reason;
mod words;

pub use advice::{Advice, Replacement};
pub use code::Code;
pub use errors::Errors;
pub(crate) use line_index::LineIndex;
pub use place::{Lines, Place, Position, Span, start_of_second};
pub use plain::{Change, Diagnostic, Edit, Fix, Label, Severity, severity_word};
pub use reason::{Reason, Result};
pub(crate) use reason::{ensure, reason, refuse};
pub use words::{abridged, closest, counted, typo_distance};
