//! A message about the page itself, as opposed to the module.

use stepdown_core::internal::permalink::LinkError;

/// Ends the notice of whatever replaces the user's text.
pub const UNDO: &str = "Undo brings back what was here.";

pub enum Notice {
    /// Shown for a moment.
    Done(String),
    /// Shown until it is dismissed.
    Problem(String),
}

impl Notice {
    pub fn bad_link(error: LinkError) -> Self {
        Self::Problem(format!("{error} Your own text is unchanged."))
    }
}
