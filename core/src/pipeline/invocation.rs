//! All that a command line says, sorted by who needs it. Passes are only collected here: scheduling checks them.

use super::settings::Settings;
use crate::diagnostic::{Result, reason};
use crate::inputs::Inputs;
use crate::passes::PASSES;

#[derive(Default)]
pub struct Invocation {
    pub command: Command,
    pub settings: Settings,
    /// What `--run` and `--check` run the program on.
    pub run_on: Inputs,
    pub(super) typed: Typed,
}

/// What only `stepdown-opt` acts on: its files, its mode, and what it tells on the way.
#[derive(Default)]
pub struct Command {
    pub inputs: Vec<String>,
    pub output: Option<String>,
    pub from_report: Option<String>,
    pub from_link: Option<String>,
    /// The stage of a log to take for its last.
    pub stage: Option<usize>,
    pub list_stages: bool,
    /// The address of the page to print a link to.
    pub link: Option<String>,
    pub reduce: bool,
    /// The outside command whose crash a reduction keeps.
    pub test: Option<String>,
    pub run: bool,
    pub check: bool,
    pub cost: bool,
    pub json: bool,
    /// The first and the last line of the ops to keep of the input.
    pub isolate: Option<[u32; 2]>,
    /// The file whose module is to be the last stage.
    pub against: Option<String>,
    pub expected: Vec<ResultFile>,
    pub saved: Vec<ResultFile>,
    pub dumps: Dumps,
    pub timing: bool,
    pub dump_pipeline: bool,
    pub help: bool,
    pub version: bool,
}

impl Command {
    /// Whether the last stage is to be run.
    pub fn executes(&self) -> bool {
        self.run || self.names_result_files()
    }

    /// Whether all the stages are told of, in place of printing the last.
    pub fn summarises(&self) -> bool {
        self.cost || self.json
    }

    pub fn names_result_files(&self) -> bool {
        !self.expected.is_empty() || !self.saved.is_empty()
    }
}

/// A result of the run, and the `.npy` file that it is held against or written to.
pub struct ResultFile {
    pub result: usize,
    pub name: String,
    /// The core reads no files: whoever expects one fills in its bytes.
    pub bytes: Vec<u8>,
}

impl ResultFile {
    /// Adds `INDEX=FILE.npy`, the value of that flag, to a list.
    pub(super) fn add(list: &mut Vec<Self>, flag: &str, text: &str) -> Result {
        let parts = text.split_once('=').and_then(|(index, name)| Some((index.trim().parse().ok()?, name)));
        let (result, name) = parts.filter(|(_, name)| !name.is_empty()).ok_or_else(|| {
            reason!("'{text}' is not a result's index and a file").help(format!("write --{flag}=0=y.npy"))
        })?;
        if name.to_ascii_lowercase().ends_with(".npz") {
            return Err(reason!("{name} names an archive, but --{flag} takes one array").help("name a .npy file"));
        }
        list.push(Self { result, name: name.to_owned(), bytes: Vec::new() });
        Ok(())
    }
}

/// The passes and the flags as they were written.
#[derive(Clone, Default)]
pub(super) struct Typed {
    /// The calls whose result is piped into the last one.
    pub earlier_calls: Vec<Passes>,
    pub last_call: Passes,
    /// Each `--pass-pipeline` that a later one of the same call has replaced.
    pub replaced: Vec<String>,
    /// The other programs that stand between two calls.
    pub filters: Vec<String>,
    /// The flags that are no passes and name no files.
    pub own_flags: Vec<String>,
    /// The flags that were left out because they only serve a harness.
    pub dropped: Vec<String>,
    /// The flags for printing that Stepdown lacks.
    pub ignored: Vec<String>,
}

/// The passes of one call of `mlir-opt`, which takes them in a pipeline or as flags.
#[derive(Clone, Default)]
pub(super) struct Passes {
    pub pipeline: Option<String>,
    /// Whether `pipeline` came without `--pass-pipeline`, so that it need not have MLIR's outer nest.
    pub is_bare: bool,
    /// Each pass that was given as a flag, with its options.
    pub flags: Vec<(String, String)>,
}

impl Invocation {
    /// The passes of each call that has any, in the order in which they run.
    pub(super) fn calls(&self) -> impl Iterator<Item = &Passes> {
        let calls = self.typed.earlier_calls.iter().chain([&self.typed.last_call]);
        calls.filter(|call| call.pipeline.is_some() || !call.flags.is_empty())
    }

    /// A copy of what makes the pipeline, without the files and the mode.
    pub(crate) fn pipeline_only(&self) -> Self {
        Self { settings: self.settings.clone(), typed: self.typed.clone(), ..Self::default() }
    }

    /// Whether the text was only passes, with no flag or command around them.
    pub(super) fn is_bare(&self) -> bool {
        self.typed.last_call.is_bare
    }
}

/// When and how to print the IR between passes.
#[derive(Default)]
pub struct Dumps {
    pub before: Selection,
    pub after: Selection,
    /// Whether to leave out, after a pass, each op that it did not change.
    pub only_changed: bool,
    /// Whether to print the whole module in place of the op that the pass runs on.
    pub whole_module: bool,
}

/// The passes at which to print the IR.
#[derive(Default)]
pub struct Selection {
    pub(super) all: bool,
    names: Vec<String>,
}

impl Selection {
    pub fn has(&self, pass: &str) -> bool {
        self.all || self.names.iter().any(|name| name == pass)
    }

    pub(super) fn add(&mut self, names: &str) -> Result {
        for name in names.split(',') {
            if !PASSES.iter().any(|pass| pass.name == name) {
                return Err(reason!("Stepdown has no pass '{name}'").suggest(name, PASSES.iter().map(|pass| pass.name)));
            }
            self.names.push(name.to_owned());
        }
        Ok(())
    }
}
