//! `mlir-opt`'s flags, from a command line or from the page's pipeline field.

use super::command::{NOT_TAKEN, PIPE, calls_in, chained};
use super::options::boolean;
use super::shell::{self, Token, quoted};
use crate::diagnostic::{Result, reason, refuse};
use crate::inputs::Inputs;
use crate::passes::PASSES;

/// The passes at which to print the IR.
#[derive(Default)]
pub struct Selection {
    all: bool,
    names: Vec<String>,
}

impl Selection {
    pub fn has(&self, pass: &str) -> bool {
        self.all || self.names.iter().any(|name| name == pass)
    }

    fn add(&mut self, names: &str) -> Result {
        for name in names.split(',') {
            if !PASSES.iter().any(|pass| pass.name == name) {
                return Err(reason!("Stepdown has no pass '{name}'").suggest(name, PASSES.iter().map(|pass| pass.name)));
            }
            self.names.push(name.to_owned());
        }
        Ok(())
    }
}

/// The passes of one call of `mlir-opt`, which takes them in a pipeline or as flags.
#[derive(Default)]
pub(super) struct Passes {
    pub pipeline: Option<String>,
    /// Whether `pipeline` came without `--pass-pipeline`, so that it need not have MLIR's outer nest.
    pub is_bare: bool,
    /// Each pass that was given as a flag, with its options.
    pub flags: Vec<(String, String)>,
}

/// All that a command line says. Passes are only collected here: the schedule checks them.
#[derive(Default)]
pub struct Invocation {
    pub inputs: Vec<String>,
    pub output: Option<String>,
    /// The calls whose result is piped into the last one.
    earlier_calls: Vec<Passes>,
    last_call: Passes,
    /// Each `--pass-pipeline` that a later one of the same call has replaced.
    pub(super) replaced: Vec<String>,
    /// The other programs that stand between two calls.
    pub(super) filters: Vec<String>,
    /// The other flags, as they would be typed.
    pub(super) own_flags: Vec<String>,
    /// The flags that were left out because they only serve a harness.
    pub(super) dropped: Vec<String>,
    pub from_report: Option<String>,
    pub from_link: Option<String>,
    /// The address of the page to print a link to.
    pub link: Option<String>,
    pub reduce: bool,
    /// The outside command whose crash a reduction keeps.
    pub test: Option<String>,
    pub as_mlir_22: bool,
    pub allow_unregistered: bool,
    pub verify_only_last: bool,
    /// The text that divides the input into parts, if it is to be split.
    pub split_marker: Option<String>,
    pub generic: bool,
    pub locations: bool,
    pub local_scope: bool,
    pub elide_elements_over: Option<u64>,
    pub elide_resources_over: Option<u64>,
    pub print_before: Selection,
    pub print_after: Selection,
    pub run: bool,
    pub check: bool,
    /// What `--run` and `--check` run the program on.
    pub run_on: Inputs,
    pub timing: bool,
    pub dump_pipeline: bool,
    pub help: bool,
    pub version: bool,
}

pub struct Flag {
    pub name: &'static str,
    pub doc: &'static str,
    action: Action,
}

enum Action {
    Switch(fn(&mut Invocation, bool)),
    /// What the value is called in the help, and what to do with it.
    Value(&'static str, fn(&mut Invocation, &str) -> Result),
    /// A value that can only follow `=`.
    OptionalValue(&'static str, fn(&mut Invocation, Option<&str>)),
}

const fn switch(name: &'static str, doc: &'static str, set: fn(&mut Invocation, bool)) -> Flag {
    Flag { name, doc, action: Action::Switch(set) }
}

const fn valued(
    name: &'static str,
    value: &'static str,
    doc: &'static str,
    set: fn(&mut Invocation, &str) -> Result,
) -> Flag {
    Flag { name, doc, action: Action::Value(value, set) }
}

fn store<T>(place: &mut Option<T>, value: T) -> Result {
    *place = Some(value);
    Ok(())
}

/// Flags of `mlir-opt` that serve a test harness or a debugger, and have no bearing on the IR. Each stands
/// also for the flags whose names start with it.
const FOR_HARNESSES: [&str; 10] = [
    "verify-diagnostics",
    "verify-roundtrip",
    "run-reproducer",
    "debug",
    "mlir-debug",
    "mlir-pass-pipeline",
    "mlir-print-op-on-diagnostic",
    "mlir-print-stacktrace-on-diagnostic",
    "mlir-print-ir-after-failure",
    "mlir-pass-statistics",
];

fn count(text: &str) -> Result<u64> {
    text.parse().map_err(|_| reason!("'{text}' is not a count"))
}

pub static FLAGS: &[Flag] = &[
    valued("o", "FILE", "Write the result to FILE. A failed run leaves it as it was.", |i, file| {
        store(&mut i.output, file.into())
    }),
    valued("pass-pipeline", "PIPELINE", "Run these passes, in place of passes given as flags.", |i, text| {
        i.replaced.extend(i.last_call.pipeline.replace(shell::as_typed(text)));
        Ok(())
    }),
    valued(
        "from-report",
        "FILE",
        "Take the module and the flags from a bug report, a test file or a crash reproducer.",
        |i, file| store(&mut i.from_report, file.into()),
    ),
    valued("from-link", "URL", "Run the module and the pipeline in a permalink. Nothing is fetched.", |i, url| {
        store(&mut i.from_link, url.into())
    }),
    valued("link", "BASE", "Print a permalink to the page at the address BASE, in place of running.", |i, base| {
        store(&mut i.link, base.into())
    }),
    switch("as-mlir-22", "Do just what mlir-opt 22 does, its refusals and known wrong results included.", |i, on| {
        i.as_mlir_22 = on
    }),
    switch(
        "reduce",
        "Shrink the module and the pipeline while they fail in the same way, and print what is left.",
        |i, on| i.reduce = on,
    ),
    valued(
        "test",
        "COMMAND",
        "With --reduce, keep what makes COMMAND crash. It gets the module as the file '%s', or on standard input.",
        |i, command| store(&mut i.test, command.into()),
    ),
    switch("allow-unregistered-dialect", "Let unknown dialects pass through under --as-mlir-22 too.", |i, on| {
        i.allow_unregistered = on
    }),
    Flag {
        name: "split-input-file",
        doc: "Treat the parts between '// -----' lines, or between MARKERs, as separate inputs.",
        action: Action::OptionalValue("MARKER", |i, marker| {
            i.split_marker = Some(marker.filter(|marker| !marker.is_empty()).unwrap_or("// -----").into())
        }),
    },
    switch(
        "verify-each",
        "Verify after every pass, which is the default; with =false, only after the last.",
        |i, on| i.verify_only_last = !on,
    ),
    switch("mlir-print-op-generic", "Print every op in the generic form.", |i, on| i.generic = on),
    switch("mlir-print-debuginfo", "Print locations.", |i, on| i.locations = on),
    switch("mlir-print-local-scope", "Print maps and locations in place, without aliases or resources.", |i, on| {
        i.local_scope = on
    }),
    valued(
        "mlir-elide-elementsattrs-if-larger",
        "N",
        "Leave out the elements of constants that have more than N.",
        |i, n| store(&mut i.elide_elements_over, count(n)?),
    ),
    valued("mlir-elide-resource-strings-if-larger", "N", "Leave out resources longer than N characters.", |i, n| {
        store(&mut i.elide_resources_over, count(n)?)
    }),
    valued("mlir-print-ir-before", "PASSES", "Print the IR to standard error before these passes.", |i, names| {
        i.print_before.add(names)
    }),
    valued("mlir-print-ir-after", "PASSES", "Print the IR to standard error after these passes.", |i, names| {
        i.print_after.add(names)
    }),
    switch("mlir-print-ir-before-all", "Print the IR to standard error before every pass.", |i, on| {
        i.print_before.all = on
    }),
    switch("mlir-print-ir-after-all", "Print the IR to standard error after every pass.", |i, on| {
        i.print_after.all = on
    }),
    switch(
        "run",
        "Run the entry function after the passes, and print its output and results in place of the IR.",
        |i, on| i.run = on,
    ),
    switch("check", "Run every stage on the same inputs, and fail if one differs or cannot run.", |i, on| i.check = on),
    valued("seed", "N", "Seed the inputs and elided weights of a run. The default is 0.", |i, n| i.run_on.set_seed(n)),
    valued("inputs", "random|edge", "Run on random values, or on zeros, extremes, infinities and NaN.", |i, word| {
        i.run_on.set_values(word)
    }),
    valued(
        "input",
        "INDEX=VALUES",
        "Give an argument, counted from 0, these values or those of a FILE.npy.",
        |i, text| i.run_on.give(text),
    ),
    valued(
        "dynamic-size",
        "N,...",
        "Give the arguments' dynamic axes these sizes; the last repeats. The default is 2.",
        |i, sizes| i.run_on.set_dynamic_sizes(sizes),
    ),
    switch("mlir-timing", "Report how long each step took.", |i, on| i.timing = on),
    switch("dump-pass-pipeline", "Print the pipeline, with every option, before it runs.", |i, on| {
        i.dump_pipeline = on
    }),
    switch("mlir-disable-threading", "Has no effect: Stepdown uses one thread.", |_, _| {}),
    switch("help", "Print this help.", |i, on| i.help = on),
    switch("version", "Print the version.", |i, on| i.version = on),
];

impl Flag {
    /// How the help writes the flag.
    pub fn usage(&self) -> String {
        match self.action {
            Action::Value(value, _) if self.name.len() == 1 => format!("-{} {value}", self.name),
            Action::Value(value, _) => format!("--{}={value}", self.name),
            Action::OptionalValue(value, _) => format!("--{}[={value}]", self.name),
            Action::Switch(_) => format!("--{}", self.name),
        }
    }
}

impl Invocation {
    /// Flags take one dash or two. A flag that is not ours is taken for a pass.
    pub fn from_words(words: impl IntoIterator<Item = String>) -> Result<Self> {
        Self::default().with_words(words)
    }

    /// The passes of each call that has any, in the order in which they run.
    pub(super) fn calls(&self) -> impl Iterator<Item = &Passes> {
        let calls = self.earlier_calls.iter().chain([&self.last_call]);
        calls.filter(|call| call.pipeline.is_some() || !call.flags.is_empty())
    }

    /// Whether the text was only passes, with no flag or command around them.
    pub(super) fn is_bare(&self) -> bool {
        self.last_call.is_bare
    }

    /// A link's or a report's flags, and then the user's. Their passes run after these, whichever spelling each side
    /// has, except that one `--pass-pipeline` replaces another, as on any command line.
    pub fn followed_by(self, words: Vec<String>) -> Result<Self> {
        let replaces =
            self.last_call.pipeline.is_some() && Self::from_words(words.clone())?.last_call.pipeline.is_some();
        self.with_words((!replaces).then(|| PIPE.to_owned()).into_iter().chain(words))
    }

    /// As if these words followed on the command line. After [`PIPE`], passes belong to another call.
    fn with_words(self, words: impl IntoIterator<Item = String>) -> Result<Self> {
        let (mut invocation, mut words) = (self, words.into_iter());
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches(|c| c == '-' || shell::is_typeset_dash(c));
            if word == "--" {
                invocation.inputs.extend(words.by_ref());
            } else if let Some(filter) = word.strip_prefix(PIPE) {
                invocation.earlier_calls.push(std::mem::take(&mut invocation.last_call));
                invocation.filters.extend((!filter.is_empty()).then(|| filter.to_owned()));
            } else if flag == word || flag.is_empty() {
                invocation.inputs.push(word);
            } else {
                let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
                invocation.take_flag(&shell::as_typed(name), value, &mut words)?;
            }
        }
        Ok(invocation)
    }

    fn take_flag(&mut self, name: &str, value: Option<&str>, words: &mut dyn Iterator<Item = String>) -> Result {
        let name = match name {
            "p" => "pass-pipeline",
            "h" => "help",
            _ => name,
        };
        let action = FLAGS.iter().find(|flag| flag.name == name).map(|flag| &flag.action);
        let following = if matches!((action, value), (Some(Action::Value(..)), None)) { words.next() } else { None };
        let value = value.or(following.as_deref());
        if action.is_some() && name != "pass-pipeline" && !NOT_TAKEN.contains(&name) {
            self.own_flags.push(value.map_or(format!("--{name}"), |value| format!("--{name}={}", quoted(value))));
        }
        match action {
            None if FOR_HARNESSES.iter().any(|start| name.starts_with(start)) => self.dropped.push(format!("--{name}")),
            None => self.last_call.flags.push((name.to_owned(), shell::as_typed(value.unwrap_or("")))),
            Some(Action::OptionalValue(_, set)) => set(self, value),
            Some(Action::Switch(set)) => {
                set(self, boolean(value.unwrap_or("")).ok_or_else(|| reason!("--{name} can only be true or false"))?)
            }
            Some(Action::Value(wanted, set)) => {
                set(self, value.ok_or_else(|| reason!("--{name} needs a value: {wanted}"))?)?;
            }
        }
        Ok(())
    }

    /// The text for the pipeline field that has these flags, but other passes.
    pub fn with_pipeline(&self, pipeline: &str) -> String {
        if self.own_flags.is_empty() { pipeline.to_owned() } else { self.flags_with_pipeline(pipeline) }
    }

    /// These flags with other passes, as a shell takes them.
    pub fn flags_with_pipeline(&self, pipeline: &str) -> String {
        [&self.own_flags[..], &[format!("--pass-pipeline={}", quoted(pipeline))]].concat().join(" ")
    }

    /// A pipeline as people write one: flags, a whole command, `builtin.module(...)`, or names with commas.
    pub fn from_text(text: &str) -> Result<Self> {
        let text = shell::on_one_line(text);
        if !text.trim_start().starts_with('-') {
            let words = chained(calls_in(&text));
            if !words.is_empty() {
                return Self::from_words(words);
            }
            let last_call = Passes { pipeline: Some(text), is_bare: true, flags: Vec::new() };
            return Ok(Self { last_call, ..Self::default() });
        }
        if shell::tokens(&text).contains(&Token::Pipe) {
            return Self::from_words(chained(calls_in(&format!("mlir-opt {text}"))));
        }
        let Some(words) = shlex::split(&text) else { refuse!("a quote in the pipeline is never closed") };
        let invocation = Self::from_words(words)?;
        match invocation.inputs.first() {
            Some(word) => Err(reason!("'{word}' stands among flags, but is not one")
                .help("start each pass with '--', and put quotes around options that have spaces")),
            None if invocation.test.is_some() => {
                refuse!("--test runs a program, which only stepdown-opt does, and only from its own command line")
            }
            None if invocation.reduce => {
                Err(reason!("--reduce is no part of a pipeline").help("on the page, press Reduce"))
            }
            None => Ok(invocation),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Action, FLAGS};
    use crate::pipeline::command::WITH_VALUE;

    #[test]
    fn the_reader_of_commands_knows_each_flag_that_takes_a_value() {
        for flag in FLAGS {
            assert_eq!(matches!(flag.action, Action::Value(..)), WITH_VALUE.contains(&flag.name), "{}", flag.name);
        }
    }
}
