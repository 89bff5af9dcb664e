//! What a run asks of its caller, and tells it on the way.

use super::leaning::Leaning;
use super::site::Site;
use super::tensor::Tensor;
use crate::diagnostic::Result;
use crate::ir::{OpView, Type};

/// Watches a run, and supplies what the program leaves out.
pub trait Observer {
    /// Whether to call [`Self::show`], which costs copies of buffers.
    fn is_watching(&self) -> bool;

    /// The elements at a site outside the bodies of linalg ops, whenever the run passes it. A tensor of the same
    /// shape and element type that is returned takes the place of a tensor value, or is written into a [`Site::Buffer`].
    fn show(&mut self, site: Site, tensor: &Tensor) -> Option<Tensor>;

    /// Called about every million steps, with the steps so far.
    fn progress(&mut self, _steps: u64) {}

    /// How many steps the run may take.
    fn step_limit(&self) -> u64 {
        crate::limits::RUN_STEPS
    }

    /// Whether even a linalg op must add its terms in the order of its loops, which is slower.
    fn sums_in_order(&self) -> bool {
        false
    }

    /// How to round where there is a choice, if not as usual.
    fn leaning(&self) -> Option<Leaning> {
        None
    }

    /// The elements of a constant whose resource has no data.
    fn elided(&mut self, op: OpView, ty: &Type) -> Result<Tensor>;
}
