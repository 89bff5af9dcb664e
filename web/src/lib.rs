//! The parts of the page and its worker that need no browser.

pub mod changes;
pub mod document;
pub mod highlight;
pub mod lines;
pub mod protocol;
pub mod splice;
