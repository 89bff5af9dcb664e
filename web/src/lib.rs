//! All of the page and its worker that needs no browser, so that plain `cargo test` reaches it.
//!
//! [`page`] has the page's state, and [`connection`] the worker's life. Neither does anything itself: each takes an event
//! and gives effects, which the `app` binary carries out.

pub mod catalog;
pub mod connection;
pub mod document;
pub mod gallery;
pub mod highlight;
pub mod location;
pub mod page;
pub mod protocol;
pub mod splice;
