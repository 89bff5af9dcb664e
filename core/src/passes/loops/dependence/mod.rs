//! The dependence analysis, on which tiling, parallelizing and fusion rest: may two accesses touch one element, and when?
//!
//! A [`Touch`] is one access, traced through the views of its buffer. A [`Meeting`] of two is a [`System`] of linear
//! constraints on integers, whose solutions are the pairs of iterations in which both touch one element. A pass adds the
//! order that it would break, and asks for a witness. Every `Err` here says why something is beyond the analysis.

mod addresses;
mod counters;
mod flatten;
mod linear;
mod meeting;
mod memory;
mod pairs;
mod sharing;
mod system;
mod touch;
mod witness;

pub use counters::{Counter, counters_around, is_defined_within};
pub use linear::Linear;
pub use meeting::{Meeting, Side, Sight, carried, may_seem_carried};
pub use memory::{Memory, Root};
pub use pairs::{accumulator, conflicts};
pub use sharing::Sharing;
pub use system::System;
pub use touch::{Touch, touches};
