//! A list of stages: the IR of one source at several points of a compilation, with what was said at each.
//!
//! A [`Run`] makes one from a pipeline, and [`Stages::of_log`] from modules that another program printed. Everything above this
//! floor reads only the list, so it may count on little: a stage can have a module, only text, or nothing, and it has a
//! log only where Stepdown ran the pass.

mod against;
mod beside;
pub mod descent;
mod dump;
pub mod folding;
mod list;
mod log;
pub mod matching;
pub mod origins;
mod print;
mod run;
mod stage;

pub use list::{Part, Stages};
pub use print::{BETWEEN_PARTS, Constants, Printer};
pub use run::{Keep, Run};
#[cfg(test)]
pub use stage::Content;
pub use stage::{Stage, Status};
