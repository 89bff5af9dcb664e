//! The models together, as a user drives them, with the answers coming late or out of turn.

mod browser;
mod logs;
mod opening;
mod running;
mod selecting;
mod tools;
