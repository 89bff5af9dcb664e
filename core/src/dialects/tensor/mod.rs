//! The tensor dialect: makes, reads, reshapes and cuts tensors, which are values and never change.

mod create;
mod elements;
mod parts;
mod shape;

pub use create::ops::*;
pub use elements::ops::*;
pub use parts::ops::*;
pub use shape::ops::*;

use super::row::{Dialect, dialect};

pub static DIALECT: Dialect = dialect("tensor", &[create::ROWS, elements::ROWS, parts::ROWS, shape::ROWS]);
