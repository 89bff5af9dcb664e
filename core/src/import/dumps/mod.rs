//! Reads what `--mlir-print-ir-after-all` and its kin print, for any MLIR compiler.
//!
//! Nothing here parses IR, so a log of any dialect has stages, and a large one is indexed in a moment. `heading` finds
//! the dumps, `layout` their extents and the symbols in them, and `messages` what was said between them. `columns`
//! gathers the dumps of one pass, `state` puts each in its place in the module, and `timeline` names the stages.

mod columns;
mod heading;
mod layout;
mod messages;
mod state;
mod timeline;
mod tree;
mod wording;

pub(crate) use heading::first_heading;
pub use heading::is_log;
pub(crate) use timeline::{Ir, LoggedStage, stages_in};
pub use tree::{is_dump_file, log_of_tree};
pub(crate) use wording::text_of;

/// The flag that has the source read as a log.
pub const FLAG: &str = "--from-log";
