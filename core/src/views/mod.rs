//! What there is to see of some stages: their text, what changed between two, what became of an op, their data flow.
//!
//! A view is a pure function of the stages, and gives plain data in which an op is named by its stage and line. None runs
//! a pass. Where a stage has no log or no module, a view shows what it can without.

pub mod cost;
pub mod diff;
pub mod excerpt;
mod extents;
pub mod graph;
pub mod indexing;
pub mod layers;
pub(crate) mod left_over;
mod levels;
mod likeness;
pub mod listing;
pub(crate) mod llvm_ir;
pub mod recent;
pub mod report;
pub mod rules;
pub mod sheet;
pub mod trace;
pub mod values;
