//! The line that tells how a long run is getting on. Only a terminal gets it, and other output overwrites it.

use crate::terminal;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

/// How long the terminal is silent before the line is shown, or shown anew.
const PAUSE: Duration = Duration::from_millis(500);

pub struct Progress {
    is_wanted: bool,
    last_output: Instant,
    /// The characters that the line has now.
    width: usize,
}

impl Progress {
    pub fn start() -> Self {
        Self { is_wanted: std::io::stderr().is_terminal(), last_output: Instant::now(), width: 0 }
    }

    pub fn show(&mut self, work: &str, steps: u64) {
        if self.is_wanted && self.last_output.elapsed() >= PAUSE {
            self.clear();
            let line = format!("{work}: {} million steps", steps / 1_000_000);
            self.width = line.chars().count();
            terminal::write(&line);
        }
    }

    pub fn clear(&mut self) {
        self.last_output = Instant::now();
        if self.width > 0 {
            terminal::write(&format!("\r{}\r", " ".repeat(std::mem::take(&mut self.width))));
        }
    }
}
