//! What the page's views ask of a session.

#[path = "../common/mod.rs"]
mod common;

mod changes;
mod fixes;
mod graph;
mod op_reference;
mod outline;
mod reprint;
mod traces;
