//! The models together, as a user drives them, with the answers coming late or out of turn.

mod browser;
mod opening;
mod running;
mod tools;
