//! Pipelines: read from flags or text, scheduled, and run one pass at a time.

mod command;
mod flags;
mod older_options;
mod options;
pub mod outline;
mod portable;
mod run;
mod schedule;
mod shell;
mod steps;
mod syntax;

pub use command::{STACK_TRACE, calls_in, chained, field_text, tool_in};
pub use flags::{FLAGS, Invocation, Selection};
pub use run::{Verify, anchors, run_pass};
pub use schedule::{NAMED_PIPELINE, Schedule, Scheduled, TOSA_TO_LINALG_PIPELINE};
pub use steps::{Step, spell};
