//! What the page's views ask of the engine.

#[path = "../common/mod.rs"]
mod common;

mod changes;
mod dumps;
mod fixes;
mod graph;
mod inspector;
mod layers;
mod matching;
mod mistakes;
mod op_reference;
mod outline;
mod pin;
mod recipes;
mod reprint;
mod sheets;
mod traces;
