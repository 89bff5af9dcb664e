//! Takes the module and the command out of whatever was pasted: an issue, its notification mail, a CI log, a test file or
//! a crash reproducer.
//!
//! No line of IR is dropped in silence. A file is kept whole, mistakes and all, and where a module is cut out of prose,
//! the other lines that look like IR are named.

mod commands;
mod markup;
mod module;
mod variables;

use super::log;
use crate::pipeline::field_text;
use std::ops::Range;

/// A notice names this many of the stretches that were left out.
const NAMED_STRETCHES: usize = 4;

#[derive(Debug, Default, PartialEq)]
pub struct Pasted {
    pub module: String,
    /// How many lines of the report stand above the module.
    pub lines_above: usize,
    /// `mlir-opt`'s flags, as `--name` or `--name=value`, with `|` between calls. Empty where the report has no command.
    pub flags: Vec<String>,
    /// The lines, counted from 0, of the report's other IR.
    pub other_ir: Vec<Range<usize>>,
}

impl Pasted {
    /// `None` if there is no module in the text, or nothing but a module.
    pub fn read(text: &str) -> Option<Self> {
        let undecorated = log::undecorated(text);
        let text = undecorated.as_deref().unwrap_or(text);
        let plain = markup::plain(text);
        let lines: Vec<_> = plain.lines().collect();
        let blocks = module::blocks(&lines);
        let flags = commands::flags(&lines);

        let first_code = lines.iter().position(|line| !module::is_filler(line))?;
        let starts_as_ir = blocks.first().is_some_and(|block| block.lines.start == first_code);
        let is_test = lines
            .iter()
            .enumerate()
            .any(|(number, line)| commands::directive(line, "RUN:").is_some() && (starts_as_ir || number < first_code));
        let code_lines = |lines: &[&str]| lines.iter().filter(|line| !module::is_filler(line)).count();
        let ir_lines: usize = blocks.iter().map(|block| code_lines(&lines[block.lines.clone()])).sum();
        // A log's marks show that a text is more than a module, even where it has no command.
        let has_log = blocks.iter().any(|block| block.is_quoted);
        let is_file = is_test || ir_lines == code_lines(&lines) || (starts_as_ir && flags.is_empty() && !has_log);
        if is_file && !markup::is_marked_up(text) {
            let is_more = !flags.is_empty() || undecorated.is_some();
            return is_more.then(|| Self { module: text.to_owned(), flags, ..Self::default() });
        }

        let chosen = module::likeliest(&blocks)?.lines.clone();
        // The line that a log shows under a message only repeats one of the module's.
        let others =
            blocks.into_iter().filter(|block| block.lines != chosen && !(block.is_quoted && block.lines.len() == 1));
        let other_ir = others.map(|block| block.lines).collect();
        Some(Self { lines_above: chosen.start, module: lines[chosen].join("\n") + "\n", flags, other_ir })
    }

    /// The text for the pipeline field, if the report has a command.
    pub fn pipeline(&self) -> Option<String> {
        (!self.flags.is_empty()).then(|| field_text(&self.flags))
    }

    /// The lines of IR that are not in the module, as in "lines 3, 10 to 14".
    pub fn left_out(&self) -> Option<String> {
        let stretch = |lines: &Range<usize>| match lines.len() {
            1 => lines.end.to_string(),
            _ => format!("{} to {}", lines.start + 1, lines.end),
        };
        let noun = if self.other_ir.first()?.len() == 1 && self.other_ir.len() == 1 { "line" } else { "lines" };
        let named: Vec<_> = self.other_ir.iter().take(NAMED_STRETCHES).map(stretch).collect();
        let more = if self.other_ir.len() > NAMED_STRETCHES { " and more" } else { "" };
        Some(format!("{noun} {}{more}", named.join(", ")))
    }
}
