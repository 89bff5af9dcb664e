//! One point of a loop nest, and the element of each operand that is read or written there.
//!
//! The nest is that of a linalg op, or is spelled out as affine loops.

mod nest;
mod plane;
mod point;
mod structured;

pub use point::{Access, Cell, Indexing, Loop};

use super::listing::{Pick, Viewer};
use crate::dialects::linalg::Structured;
use crate::ir::OpView;
use nest::Nest;

/// The op itself, or the linalg op whose body it is in.
fn structured_at(op: OpView) -> Option<Structured> {
    std::iter::once(op).chain(op.ancestors()).find_map(Structured::of)
}

pub(super) fn has_indexing(op: OpView) -> bool {
    structured_at(op).is_some() || Nest::around(op).is_some()
}

/// `point` has a turn for each loop, which is brought within its range. `None` unless the line belongs to a nest.
pub(crate) fn indexing(viewer: Viewer, Pick { stage, line }: Pick, point: &[i64]) -> Option<Indexing> {
    let op = viewer.op(stage, viewer.listing(stage)?.op_at(line)?)?;
    match structured_at(op) {
        Some(structured) => Some(structured::indexing(viewer, structured, point)),
        None => Some(Nest::around(op)?.indexing(viewer, point)),
    }
}
