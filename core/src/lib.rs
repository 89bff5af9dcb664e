//! Reads, verifies and lowers MLIR's TOSA dialect, pass by pass.

mod assist;
mod limits;

/// What the page and `stepdown-opt` need beyond the public API. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::assist::permalink;

    pub mod limits {
        pub use crate::limits::*;
    }
}
