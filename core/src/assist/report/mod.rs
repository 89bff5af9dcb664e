//! Takes the module and the command out of whatever was pasted: an issue, its notification mail, a test file, or a
//! crash reproducer.

mod markup;
mod module;

use crate::pipeline::{command_in, field_text};

#[derive(Debug, PartialEq)]
pub struct Pasted {
    pub module: String,
    /// How many lines of the report stand above the module.
    pub lines_above: usize,
    /// `mlir-opt`'s flags, as `--name` or `--name=value`. Empty where the report has no command.
    pub flags: Vec<String>,
}

impl Pasted {
    /// `None` if there is no module in the text, or nothing but a module.
    pub fn read(text: &str) -> Option<Self> {
        let plain = markup::plain(text);
        let lines: Vec<_> = plain.lines().collect();
        let blocks = module::blocks(&lines);
        let flags = reproducer_flags(&lines).or_else(|| command_flags(&lines)).unwrap_or_default();

        // A file keeps all its text: its comments, and the parts that are wrong on purpose.
        let starts_as_ir =
            lines.iter().find(|line| !module::is_filler(line)).is_some_and(|line| module::starts_item(line));
        let is_test = lines.iter().any(|line| line.trim_start().starts_with("// RUN:"));
        let in_blocks = |number: usize| blocks.iter().any(|block| block.contains(&number));
        let all_ir = || lines.iter().enumerate().all(|(number, line)| module::is_filler(line) || in_blocks(number));
        if !markup::is_marked_up(text) && starts_as_ir && (flags.is_empty() || is_test || all_ir()) {
            return (!flags.is_empty()).then(|| Self { module: text.to_owned(), lines_above: 0, flags });
        }
        let has_tosa =
            |block: &&std::ops::Range<usize>| lines[(*block).clone()].iter().any(|line| line.contains("tosa."));
        let block = blocks.iter().find(has_tosa).or(blocks.first())?.clone();
        Some(Self { lines_above: block.start, module: lines[block].join("\n") + "\n", flags })
    }

    /// The text for the pipeline field, if the report has a command.
    pub fn pipeline(&self) -> Option<String> {
        (!self.flags.is_empty()).then(|| field_text(&self.flags))
    }
}

/// A crash reproducer has its pipeline in the trailer, or before LLVM 15 in a comment.
fn reproducer_flags(lines: &[&str]) -> Option<Vec<String>> {
    let trailer = lines.iter().skip_while(|line| !line.contains("mlir_reproducer:"));
    let in_trailer = trailer.filter_map(|line| line.split_once("pipeline: \"")?.1.split('"').next()).next();
    let in_comment = || {
        command_in(&format!("mlir-opt {}", lines.first()?.strip_prefix("// configuration:")?)).map(|(_, flags)| flags)
    };
    in_trailer.map(|pipeline| vec![format!("--pass-pipeline={}", pipeline.replace("\\22", "\""))]).or_else(in_comment)
}

/// The flags of the first command that was given as one, or else of the first that a stack trace or a sentence mentions.
fn command_flags(lines: &[&str]) -> Option<Vec<String>> {
    let continued = lines.split_inclusive(|line| !line.trim_end().ends_with('\\'));
    let joined = continued.map(|lines| {
        lines.iter().map(|line| line.trim_start().trim_start_matches("// RUN:")).collect::<Vec<_>>().join(" ")
    });
    let rank = |before: &str| match before.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ':') {
        lead if lead.contains("Program arguments") => 1,
        lead if !lead.contains(' ') || lead.ends_with(':') || before.contains('$') => 0,
        _ => 2,
    };
    joined
        .filter_map(|line| command_in(&line).map(|(before, flags)| (rank(before), flags)))
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, flags)| flags)
}
