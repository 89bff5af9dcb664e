//! Controls that know nothing of Stepdown.

pub mod arrows;
pub mod dialog;
pub mod icon;
pub mod menu;
pub mod placeholder;
pub mod select;
pub mod split;
pub mod switch;
