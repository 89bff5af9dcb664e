//! Finds what a command line, as it stands in a bug report or a test, asks of `mlir-opt`.
//!
//! The answer is a list of words: each flag as `--name` or `--name=value`, and [`PIPE`] where one call hands its result
//! to the next. No word of it names a file or a program to run.
//!
//! The page's main thread links this file, so it must not reach the tables of flags and passes.

use super::shell::{self, Token, quoted};
use crate::inputs::names_array_file;

/// The word between two calls. With a name after it, it stands for another program between them.
pub const PIPE: &str = "|";

/// Flags that name files, run programs or take the place of the run. A report's command must be able to do none of that.
pub(super) const NOT_TAKEN: &[&str] = &[
    "o",
    "h",
    "help",
    "version",
    "from-report",
    "from-link",
    "link",
    "reduce",
    "test",
    "expect",
    "save",
    "against",
    "stage",
    "list-stages",
    "cost",
    "json",
    "isolate",
];

/// Flags whose value may be the next word.
pub(super) const WITH_VALUE: &[&str] = &[
    "o",
    "p",
    "pass-pipeline",
    "preset",
    "from-report",
    "from-link",
    "link",
    "test",
    "mlir-elide-elementsattrs-if-larger",
    "mlir-elide-resource-strings-if-larger",
    "mlir-print-elementsattrs-with-hex-if-larger",
    "mlir-print-ir-tree-dir",
    "mlir-pass-pipeline-crash-reproducer",
    "mlir-generate-reproducer",
    "mlir-print-ir-before",
    "mlir-print-ir-after",
    "stage",
    "against",
    "isolate",
    "seed",
    "inputs",
    "input",
    "dynamic-size",
    "expect",
    "save",
];

/// Flags that only choose the form in which a call hands its result on.
const FORM_OF_OUTPUT: [&str; 4] =
    ["mlir-print-op-generic", "mlir-print-debuginfo", "mlir-print-local-scope", "emit-bytecode"];

/// What LLVM's stack trace puts before the arguments.
pub const STACK_TRACE: &str = "Program arguments";

/// One program of a command line.
#[derive(Default)]
pub struct Call {
    program: String,
    flags: Vec<String>,
    files: Vec<String>,
    /// The file that its result goes to.
    output: Option<String>,
    reads_pipe: bool,
}

/// `mlir-opt`, `build/bin/mlir-opt-19`, `iree-opt.exe`, `${MLIR_OPT}`.
fn is_tool(word: &str) -> bool {
    let name = word.trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches(".exe");
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
    let is_variable = word.contains(['$', '%']) && (name.ends_with("_OPT") || name.ends_with("_opt"));
    !word.starts_with('-') && (name.ends_with("-opt") || is_variable)
}

/// Where the first `opt` tool is named.
pub fn tool_in(line: &str) -> Option<usize> {
    let is_gap = |c: char| c.is_whitespace() || c == '`' || c == '|';
    let mut offset = 0;
    for piece in line.split_inclusive(is_gap) {
        if is_tool(piece.trim_end_matches(is_gap)) {
            return Some(offset);
        }
        offset += piece.len();
    }
    None
}

/// The programs of a line, from its first `opt` tool on.
pub fn calls_in(line: &str) -> Vec<Call> {
    let line = shell::as_typed(line);
    let Some((before, command)) = tool_in(&line).map(|start| line.split_at(start)) else { return Vec::new() };
    let is_inline_code = before.matches('`').count() % 2 == 1;
    let command = match command.split_once('`') {
        Some((code, _)) if is_inline_code && code.contains(' ') => code,
        _ => command,
    };
    let (mut calls, mut call) = (Vec::new(), Call::default());
    let mut tokens = shell::tokens(command).into_iter().peekable();
    while let Some(token) = tokens.next() {
        let mut operand = || match tokens.next_if(|next| matches!(next, Token::Word(word) if !is_flag(word))) {
            Some(Token::Word(word)) => Some(word),
            _ => None,
        };
        match token {
            Token::Pipe | Token::Then => {
                let next = Call { reads_pipe: token == Token::Pipe, ..Call::default() };
                calls.push(std::mem::replace(&mut call, next));
            }
            Token::Into => call.output = operand().or(call.output),
            Token::Word(word) if is_flag(&word) => call.add_flag(&word, operand),
            // What comes before a tool, such as `not` or `time`, only runs it.
            Token::Word(word) if call.program.is_empty() || (is_tool(&word) && call.only_launches()) => {
                call.program = word;
            }
            // The line break between two commands has been lost.
            Token::Word(program) if program == call.program => {
                calls.push(std::mem::replace(&mut call, Call { program, ..Call::default() }));
            }
            Token::Word(word) => call.add_word(word, before.contains(STACK_TRACE)),
        }
    }
    calls.push(call);
    calls.retain(|call| !call.program.is_empty());
    calls
}

/// A dash that was saved in another encoding arrives as U+FFFD. That flag is then refused by name, and not passed over.
fn is_flag(word: &str) -> bool {
    word.starts_with(['-', char::REPLACEMENT_CHARACTER])
        && word.trim_start_matches(['-', char::REPLACEMENT_CHARACTER]).starts_with(char::is_alphabetic)
}

fn name_of(flag: &str) -> &str {
    let flag = flag.trim_start_matches('-');
    flag.split_once('=').map_or(flag, |(name, _)| name)
}

impl Call {
    fn only_launches(&self) -> bool {
        !is_tool(&self.program) && self.program != "tee" && self.flags.is_empty()
    }

    fn add_flag(&mut self, word: &str, mut operand: impl FnMut() -> Option<String>) {
        let flag = word.trim_start_matches('-').trim_end_matches([',', '.', ':']);
        let (name, value) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value.to_owned())),
            // With an empty value, a flag that lacks its own cannot take the next flag for it.
            None => (flag, WITH_VALUE.contains(&flag).then(|| operand().unwrap_or_default())),
        };
        match (name, value) {
            ("o", file) => self.output = file.filter(|file| file != "-"),
            ("p", Some(value)) => self.flags.push(format!("--pass-pipeline={value}")),
            (_, Some(value)) => self.flags.push(format!("--{name}={value}")),
            (_, None) => self.flags.push(format!("--{name}")),
        }
    }

    /// A stack trace lists the arguments without their quotes, so a pass's options fall apart.
    fn add_word(&mut self, word: String, in_stack_trace: bool) {
        let is_switch = in_stack_trace && word.contains('-') && !word.contains(['.', '/']) && word != "-";
        match self.flags.last_mut() {
            Some(last) if last.contains('=') && (word.contains('=') || is_switch) => *last += &format!(" {word}"),
            _ => self.files.push(word),
        }
    }

    fn taken_flags(&self) -> impl Iterator<Item = &String> {
        self.flags.iter().filter(|flag| !NOT_TAKEN.contains(&name_of(flag)) && !names_array_file(flag))
    }

    /// Whether it has plain words and no file, as a title does: "mlir-opt crashes with --cse".
    pub fn is_prose(&self) -> bool {
        let is_plain = |word: &String| {
            let word = word.trim_end_matches(['.', ',', ':', '!', '?']);
            !word.is_empty() && word.chars().all(char::is_alphabetic)
        };
        let is_file = |word: &String| word.contains(['/', '%']) || word.contains(".mlir") || word == "-";
        self.files.iter().any(is_plain) && !self.files.iter().any(is_file)
    }

    /// Whether it is an `opt` tool with a flag that bears on a run.
    pub fn has_flags(&self) -> bool {
        is_tool(&self.program) && self.taken_flags().next().is_some()
    }
}

/// The words of the first call that has flags, and of each that goes on with its result, from a pipe or from a file.
pub fn chained(calls: impl IntoIterator<Item = Call>) -> Vec<String> {
    let mut calls = calls.into_iter().skip_while(|call| !call.has_flags());
    let mut chain = Vec::from_iter(calls.next());
    let mut follows_directly = true;
    for call in calls {
        let output = chain.last().and_then(|last| last.output.as_ref());
        let reads_file = is_tool(&call.program) && output.is_some_and(|file| call.files.contains(file));
        follows_directly = reads_file || (follows_directly && call.reads_pipe);
        if follows_directly {
            chain.push(call);
        } else if output.is_none() || call.output.as_ref() == output {
            break;
        }
    }
    while chain.pop_if(|last| !is_tool(&last.program)).is_some() {}

    let mut words = Vec::new();
    for (index, call) in chain.iter().enumerate() {
        if is_tool(&call.program) {
            let is_kept = |flag: &&String| index + 1 == chain.len() || !FORM_OF_OUTPUT.contains(&name_of(flag));
            let flags: Vec<_> = call.taken_flags().filter(is_kept).cloned().collect();
            words.extend((!words.is_empty() && !flags.is_empty()).then(|| PIPE.to_owned()));
            words.extend(flags);
        } else if !matches!(call.program.as_str(), "tee" | "cat") && !words.is_empty() {
            words.push(format!("{PIPE}{}", call.program));
        }
    }
    words
}

/// The words as one would type them into the pipeline field; a lone `--pass-pipeline` as just its value.
pub fn field_text(words: &[String]) -> String {
    if let [only] = words
        && let Some(pipeline) = only.strip_prefix("--pass-pipeline=")
    {
        return pipeline.to_owned();
    }
    let typed = |word: &String| match (word.strip_prefix(PIPE), word.split_once('=')) {
        (Some(""), _) => format!("{PIPE} mlir-opt"),
        (Some(program), _) => format!("{PIPE} {}", quoted(program)),
        (None, Some((name, value))) => format!("{name}={}", quoted(value)),
        (None, None) => word.clone(),
    };
    words.iter().map(typed).collect::<Vec<_>>().join(" ")
}
