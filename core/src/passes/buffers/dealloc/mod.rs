//! The passes that free buffers.
//!
//! `ownership` ends each block with one `bufferization.dealloc` of all that the block may own. `simplify` settles what
//! it can of that without running the program, and `lower` writes the rest as comparisons of addresses.

mod helper;
pub mod lifetimes;
pub mod lower;
pub mod ownership;
pub mod realloc;
pub mod simplify;
pub mod to_memref;
mod views;

use crate::dialects::{func, memref, scf};
use crate::ir::OpView;
use crate::passes::build::arith;
use crate::rewrite::Legality;

/// For an op that a lowering here has no rule for: those of the dialects that it builds stay, and others may fold.
fn legality_of_others(op: OpView) -> Legality {
    let is_built = [&arith::DIALECT, &memref::DIALECT, &scf::DIALECT, &func::DIALECT].iter().any(|it| it.has(op));
    if is_built { Legality::Legal } else { Legality::Tolerated }
}
