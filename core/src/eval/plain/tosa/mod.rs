//! The TOSA ops, as the specification defines them. Sizes come from the operands, and a broken precondition is an error.
//!
//! Each file is one chapter's ops. Floats are computed in `f64` and rounded to their type after each operation.

mod call;
mod control;
mod conversion;
mod convolution;
mod dispatch;
mod elementwise;
mod fourier;
mod indexing;
mod layout;
mod number;
mod pooling;
mod reduction;
mod resize;
mod shapes;
mod window;

pub use call::{Call, around};
pub use dispatch::run_tosa;
pub use number::{Format, Number, range, scale};
pub use window::Window;
