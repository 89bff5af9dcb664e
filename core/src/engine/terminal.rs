//! What a command line gives the engine to talk through.

use crate::diagnostic::Diagnostic;

/// Where all that is not the result goes.
pub trait Terminal {
    fn tell(&mut self, diagnostic: &Diagnostic);
    fn write(&mut self, text: &str);
    /// Called often during a long evaluation, with what it is for and the steps that it has taken.
    fn progress(&mut self, work: &str, steps: u64);
    /// A step of that name has just ended.
    fn lap(&mut self, step: &'static str);
}
