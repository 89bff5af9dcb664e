//! The parts of the page and its worker that need no browser.

pub mod document;
pub mod highlight;
pub mod protocol;
pub mod splice;
