//! What a run leaves behind. Its results are defined throughout; globals and arguments may have undefined elements.

use super::tensor::Tensor;
use crate::diagnostic::{Result, reason};
use crate::ir::Op;
use crate::limits::RUN_PRINTED_BYTES;
use std::fmt::{self, Write};

/// What a run gave.
pub struct Evaluation {
    pub results: Vec<Tensor>,
    /// What `printMemref*` and `vector.print` wrote.
    pub printed: String,
    /// What each variable and global holds at the end, if it has a value. Constant memrefs are left out.
    pub globals: Vec<(String, Tensor)>,
    /// The memref arguments that the run wrote, by position.
    pub written_arguments: Vec<(usize, Tensor)>,
    /// The positions of those that it freed.
    pub freed_arguments: Vec<usize>,
    /// The ops with an allocation that was neither freed nor returned.
    pub leaks: Vec<Op>,
}

/// What was printed, and then a line for each result.
impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_open = !(self.printed.is_empty() || self.printed.ends_with('\n') || self.results.is_empty());
        write!(f, "{}{}", self.printed, if is_open { "\n" } else { "" })?;
        self.results.iter().try_for_each(|result| writeln!(f, "{result}"))
    }
}

impl Evaluation {
    /// As it is displayed, unless that passes the limit on what a run prints.
    pub fn text(&self) -> Result<String> {
        let elements: usize = self.results.iter().map(Tensor::len).sum();
        let mut text = Bounded(String::new());
        if elements > RUN_PRINTED_BYTES / "0, ".len() || write!(text, "{self}").is_err() {
            return Err(reason!(Limit, "the results would pass the limit of {RUN_PRINTED_BYTES} printed bytes")
                .help("write a result to a file with --save=INDEX=FILE.npy, in place of --run"));
        }
        Ok(text.0)
    }
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > RUN_PRINTED_BYTES { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}
