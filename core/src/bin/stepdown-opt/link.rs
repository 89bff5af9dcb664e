//! `--link` and `--from-link`. A link holds all that it stands for, so neither uses the network.

use stepdown_core::engine::check::{Given, Inputs};
use stepdown_core::engine::command::{Command, Invocation, Reason, Source};
use stepdown_core::engine::link::{self, SecondFile, State, Switches};

/// The address of the page at `base`, with this source and invocation.
pub fn link(base: &str, source: &Source, against: Option<&Source>, invocation: &Invocation) -> Result<String, Reason> {
    if names_file(&invocation.run_on) {
        return Err(Reason::new("a link cannot hold a .npy file").help("give the values as --input=INDEX=VALUES"));
    }
    let state = State {
        source: source.text.clone(),
        pipeline: invocation.for_link(),
        options: Switches { as_mlir_22: invocation.settings.as_mlir_22 },
        inputs: invocation.run_on.clone(),
        // The folders on the way to it are not the reader's business.
        against: against.map(|file| SecondFile {
            name: file.name.rsplit(std::path::is_separator).next().unwrap_or(&file.name).to_owned(),
            source: file.text.clone(),
        }),
        ..State::default()
    };
    let address = link::address(base.split('#').next().unwrap_or_default(), &state).map_err(|error| {
        Reason::new(error.to_string())
            .help("send the file, or link to the output of 'stepdown-opt FILE --mlir-elide-elementsattrs-if-larger=16'")
    })?;
    Ok(address + "\n")
}

/// The module, any second file and the flags in a link, or in the link on standard input for `-`.
pub fn open(link: &str) -> Result<(Source, Option<Source>, Invocation), Reason> {
    let link = if link == "-" { crate::input::read(&[])?.text } else { link.to_owned() };
    let fragment = link.split_once('#').map_or(link.as_str(), |(_, fragment)| fragment);
    let state = link::decode(fragment.trim()).map_err(|error| Reason::new(error.to_string()))?;
    let mut invocation = Invocation::from_text(&state.pipeline).map_err(|error| error.after("in the link, "))?;
    let Command { output, from_report, from_link, link, help, version, .. } = &invocation.command;
    let leaves_the_run = [output, from_report, from_link, link].iter().any(|flag| flag.is_some()) || *help || *version;
    if leaves_the_run || names_file(&invocation.run_on) || names_file(&state.inputs) {
        return Err(Reason::new("the link names a file or does something other than run passes, which no link may")
            .help("open it in the page to see its pipeline"));
    }
    invocation.settings.as_mlir_22 |= state.options.as_mlir_22;
    invocation.run_on = state.inputs;
    let against = state.against.map(|file| Source::new(file.name.replace(char::is_control, " "), file.source));
    Ok((Source::new("<link>".to_owned(), state.source), against, invocation))
}

fn names_file(inputs: &Inputs) -> bool {
    inputs.given.values().any(|given| matches!(given, Given::Npy { .. }))
}
