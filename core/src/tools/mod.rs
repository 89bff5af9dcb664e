//! What can be done with some stages: Check, Reduce, fixes, exports, the course, and the reference.
//!
//! Unlike a view, a tool may run passes or programs. It takes stages, or the run that made them, and adds no method to
//! another's type.

pub mod check;
pub mod course;
pub mod execute;
pub mod export;
pub mod fix;
pub mod isolate;
pub mod pin;
pub mod reduce;
pub mod reference;
pub mod reprint;
pub mod verify_diagnostics;
