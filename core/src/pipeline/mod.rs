//! Pipelines: read from flags or text, scheduled into a typed value, and run one pass at a time.
//!
//! Text is parsed once. An [`Invocation`] is what was written, and a [`Pipeline`] what it comes to. Whatever wants other
//! passes changes a pipeline's steps, and text is made from those only to show it.

mod command;
mod conflicts;
mod flags;
mod flatten;
mod handover;
mod invocation;
mod lacking;
mod named;
mod older_options;
mod older_passes;
mod options;
pub mod outline;
mod portable;
pub mod presets;
mod read;
mod removed;
mod respelling;
mod run;
mod schedule;
mod settings;
pub mod shell;
mod spelling;
mod steps;
mod syntax;

pub use command::{Call, STACK_TRACE, calls_in, chained, field_text, tool_in};
pub use flags::FLAGS;
pub use invocation::{Command, Dumps, Invocation};
pub use named::NAMED_PIPELINES;
pub use portable::for_mlir_opt;
pub use run::{Verify, anchors, run_pass};
pub use settings::{Expecting, Printing, Settings};
pub use steps::{Pipeline, Scheduled, Step};
