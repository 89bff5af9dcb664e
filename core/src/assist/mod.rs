//! Help around a run that is not compiling.

pub mod permalink;
pub mod retype;
