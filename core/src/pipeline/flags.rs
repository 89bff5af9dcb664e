//! The table of flags: `mlir-opt`'s general ones that Stepdown has, and its own. The help and the manual are made from it.

use super::invocation::{Invocation, ResultFile};
use super::options::boolean;
use super::settings::Expecting;
use super::{presets, shell};
use crate::diagnostic::{Result, reason};

pub struct Flag {
    pub name: &'static str,
    pub doc: &'static str,
    pub(super) action: Action,
}

pub(super) enum Action {
    Switch(fn(&mut Invocation, bool)),
    /// What the value is called in the help, and what to do with it.
    Value(&'static str, fn(&mut Invocation, &str) -> Result),
    /// A value that can only follow `=`.
    OptionalValue(&'static str, fn(&mut Invocation, Option<&str>) -> Result),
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

fn count(text: &str) -> Result<u64> {
    text.parse().map_err(|_| reason!("'{text}' is not a count"))
}

fn lines(text: &str) -> Result<[u32; 2]> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    match [first, last].map(|line| line.trim().parse().ok().filter(|&line| line > 0)) {
        [Some(first), Some(last)] if first <= last => Ok([first, last]),
        [Some(first), Some(last)] => {
            Err(reason!("the lines '{text}' end before they start").help(format!("write --isolate={last}:{first}")))
        }
        _ => Err(reason!("'{text}' is no line, and no range of lines")
            .help("write --isolate=12 or --isolate=12:15, where the first line is 1")),
    }
}

/// In older versions of MLIR the flag is a switch.
fn expecting(word: &str) -> Result<Option<Expecting>> {
    match (word, boolean(word)) {
        ("only-expected", _) => Ok(Some(Expecting::OnlyExpected)),
        ("all", _) | (_, Some(true)) => Ok(Some(Expecting::All)),
        (_, Some(false)) => Ok(None),
        (_, None) => Err(reason!("--verify-diagnostics can be 'all' or 'only-expected', and not '{word}'")),
    }
}

pub static FLAGS: &[Flag] = &[
    valued("o", "FILE", "Write the result to FILE. A failed run leaves it as it was.", |i, file| {
        store(&mut i.command.output, file.into())
    }),
    valued("pass-pipeline", "PIPELINE", "Run these passes, in place of passes given as flags.", |i, text| {
        i.typed.replaced.extend(i.typed.last_call.pipeline.replace(shell::as_typed(text)));
        Ok(())
    }),
    valued("preset", "NAME", "Run the passes of a preset: to-linalg, out-of-tosa, to-loops or to-llvm.", presets::add),
    valued(
        "from-report",
        "FILE",
        "Take the module and the flags from a bug report, a test file or a crash reproducer.",
        |i, file| store(&mut i.command.from_report, file.into()),
    ),
    Flag {
        name: "from-log",
        doc: "Take the stages from a --mlir-print-ir-after-all log, or from a --mlir-print-ir-tree-dir folder.",
        action: Action::OptionalValue("PATH", |i, path| {
            i.settings.from_log = true;
            i.command.inputs.extend(path.filter(|path| !path.is_empty()).map(str::to_owned));
            Ok(())
        }),
    },
    switch(
        "list-stages",
        "With --from-log, print each stage's number, status and pass in place of the IR.",
        |i, on| i.command.list_stages = on,
    ),
    valued("stage", "N", "With --from-log, take this stage for the last.", |i, n| {
        store(&mut i.command.stage, usize::try_from(count(n)?).unwrap_or(usize::MAX))
    }),
    valued("from-link", "URL", "Run the module and the pipeline in a permalink. Nothing is fetched.", |i, url| {
        store(&mut i.command.from_link, url.into())
    }),
    valued("link", "BASE", "Print a permalink to the page at the address BASE, in place of running.", |i, base| {
        store(&mut i.command.link, base.into())
    }),
    switch("as-mlir-22", "Do just what mlir-opt 22 does, its refusals and known wrong results included.", |i, on| {
        i.settings.as_mlir_22 = on
    }),
    switch("skip-missing-passes", "Go past each pass or option that Stepdown lacks, and say so.", |i, on| {
        i.settings.skip_missing = on
    }),
    switch(
        "reduce",
        "Shrink the module and the pipeline while they fail in the same way, and print what is left.",
        |i, on| i.command.reduce = on,
    ),
    valued(
        "test",
        "COMMAND",
        "With --reduce, keep what makes COMMAND crash. It gets the module as the file '%s', or on standard input.",
        |i, command| store(&mut i.command.test, command.into()),
    ),
    switch("allow-unregistered-dialect", "Let unknown dialects pass through under --as-mlir-22 too.", |i, on| {
        i.settings.allow_unregistered = on
    }),
    Flag {
        name: "split-input-file",
        doc: "Treat the parts between '// -----' lines, or between MARKERs, as separate inputs.",
        action: Action::OptionalValue("MARKER", |i, marker| {
            store(&mut i.settings.split_marker, marker.filter(|marker| !marker.is_empty()).unwrap_or("// -----").into())
        }),
    },
    Flag {
        name: "verify-diagnostics",
        doc: "Succeed if the messages are those that comments such as 'expected-error' name, by line and severity.",
        action: Action::OptionalValue("only-expected", |i, word| {
            i.settings.expecting = expecting(word.unwrap_or(""))?;
            Ok(())
        }),
    },
    switch(
        "verify-each",
        "Verify after every pass, which is the default; with =false, only after the last.",
        |i, on| i.settings.verify_only_last = !on,
    ),
    switch("mlir-print-op-generic", "Print every op in the generic form.", |i, on| i.settings.printing.generic = on),
    switch("mlir-print-debuginfo", "Print locations.", |i, on| i.settings.printing.locations = on),
    switch("mlir-print-local-scope", "Print maps and locations in place, without aliases or resources.", |i, on| {
        i.settings.printing.local_scope = on
    }),
    valued(
        "mlir-elide-elementsattrs-if-larger",
        "N",
        "Leave out the elements of constants that have more than N.",
        |i, n| store(&mut i.settings.printing.elide_elements_over, count(n)?),
    ),
    valued("mlir-elide-resource-strings-if-larger", "N", "Leave out resources longer than N characters.", |i, n| {
        store(&mut i.settings.printing.elide_resources_over, count(n)?)
    }),
    valued(
        "mlir-print-elementsattrs-with-hex-if-larger",
        "N",
        "Print constants of more than N elements in hex, or none for -1. The default is 100.",
        |i, n| store(&mut i.settings.printing.hex_elements_over, if n == "-1" { u64::MAX } else { count(n)? }),
    ),
    switch("mlir-print-assume-verified", "Has no effect: Stepdown prints only IR that it has verified.", |_, _| {}),
    switch("mlir-to-llvmir", "Print the result, which must be in the LLVM dialect, as LLVM IR.", |i, on| {
        i.settings.printing.llvm_ir = on
    }),
    valued("mlir-print-ir-before", "PASSES", "Print the IR to standard error before these passes.", |i, names| {
        i.command.dumps.before.add(names)
    }),
    valued("mlir-print-ir-after", "PASSES", "Print the IR to standard error after these passes.", |i, names| {
        i.command.dumps.after.add(names)
    }),
    switch("mlir-print-ir-before-all", "Print the IR to standard error before every pass.", |i, on| {
        i.command.dumps.before.all = on
    }),
    switch("mlir-print-ir-after-all", "Print the IR to standard error after every pass.", |i, on| {
        i.command.dumps.after.all = on
    }),
    switch("mlir-print-ir-after-change", "After a pass, print only the ops that it changed.", |i, on| {
        i.command.dumps.only_changed = on
    }),
    switch(
        "mlir-print-ir-module-scope",
        "Around a pass, print the whole module for each op that it runs on.",
        |i, on| i.command.dumps.whole_module = on,
    ),
    switch(
        "run",
        "Run the entry function after the passes, and print its output and results in place of the IR.",
        |i, on| i.command.run = on,
    ),
    switch("check", "Run every stage on the same inputs, and fail if one differs or cannot run.", |i, on| {
        i.command.check = on
    }),
    switch("cost", "Print each stage's multiply-adds, constants and memory in place of the IR.", |i, on| {
        i.command.cost = on
    }),
    switch("json", "Print one JSON document, with every stage, message, verdict and result.", |i, on| {
        i.command.json = on
    }),
    valued(
        "isolate",
        "LINE[:LINE]",
        "Take only the ops on these lines of the input, as a module of their own with their constants.",
        |i, text| store(&mut i.command.isolate, lines(text)?),
    ),
    valued("against", "FILE", "Add the module in FILE as a last stage, for --check to compare.", |i, file| {
        let earlier = i.command.against.replace(file.into());
        earlier.map_or(Ok(()), |earlier| {
            Err(reason!("--against takes one file, but both '{earlier}' and '{file}' are given"))
        })
    }),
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
    valued(
        "expect",
        "INDEX=FILE.npy",
        "Run the last stage, and fail if this result differs from the file.",
        |i, text| ResultFile::add(&mut i.command.expected, "expect", text),
    ),
    valued("save", "INDEX=FILE.npy", "Run the last stage, and write this result to the file.", |i, text| {
        ResultFile::add(&mut i.command.saved, "save", text)
    }),
    switch("mlir-timing", "Report how long each step took.", |i, on| i.command.timing = on),
    switch("dump-pass-pipeline", "Print the pipeline, with every option, before it runs.", |i, on| {
        i.command.dump_pipeline = on
    }),
    switch("mlir-disable-threading", "Has no effect: Stepdown uses one thread.", |_, _| {}),
    switch("help", "Print this help.", |i, on| i.command.help = on),
    switch("version", "Print the version.", |i, on| i.command.version = on),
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
