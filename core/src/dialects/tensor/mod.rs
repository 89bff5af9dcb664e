//! The tensor dialect: makes, reads, reshapes and cuts tensors, which are values and never change.

mod create;
mod elements;
mod parts;
mod shape;

use super::row::{Dialect, dialect};

pub static DIALECT: Dialect = dialect("tensor", &[create::ROWS, elements::ROWS, parts::ROWS, shape::ROWS]);
