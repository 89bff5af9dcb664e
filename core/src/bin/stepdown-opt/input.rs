//! Reads the input.

use std::fs::File;
use std::io::Read;
use stepdown_core::Severity;
use stepdown_core::engine::bytes::text_of;
use stepdown_core::engine::check::Given;
use stepdown_core::engine::command::{Invocation, Reason, Source};
use stepdown_core::engine::limits;
use stepdown_core::engine::pasted::Pasted;

pub fn read(inputs: &[String]) -> Result<Source, Reason> {
    let path = match inputs {
        [] => None,
        [only] => Some(only.as_str()).filter(|path| *path != "-"),
        [first, second, ..] => {
            return Err(Reason::new(format!("there is one input, but both '{first}' and '{second}' are given")));
        }
    };
    let name = path.unwrap_or("<stdin>").to_owned();
    let bytes = match path {
        Some(path) => read_to_limit(&name, File::open(path))?,
        None => read_to_limit(&name, Ok(std::io::stdin()))?,
    };
    let text = text_of(&name, bytes)?;
    Ok(Source { name, text })
}

/// The module of a report, on the lines that it has there, and the flags of the report's command.
pub fn read_report(inputs: &[String]) -> Result<(Source, Vec<String>), Reason> {
    let Source { name, text } = read(inputs)?;
    let pasted = Pasted::read(&text).unwrap_or(Pasted { module: text, ..Pasted::default() });
    let taken = pasted
        .pipeline()
        .map_or("the report has no mlir-opt command".to_owned(), |flags| format!("the report runs {flags}"));
    crate::terminal::tell_reason(Severity::Remark, Reason::new(taken));
    if let Some(lines) = pasted.left_out() {
        let other = format!("the report has more IR, which is not run: {lines}");
        crate::terminal::tell_reason(Severity::Remark, Reason::new(other));
    }
    Ok((Source { name, text: "\n".repeat(pasted.lines_above) + &pasted.module }, pasted.flags))
}

/// Fills in the bytes of the `.npy` files that the flags name.
pub fn read_arrays(invocation: &mut Invocation) -> Result<(), Reason> {
    for file in &mut invocation.command.expected {
        file.bytes = read_bytes(&file.name, File::open(&file.name))?;
    }
    for given in invocation.run_on.given.values_mut() {
        if let Given::Npy { name, bytes } = given {
            *bytes = read_bytes(name, File::open(&name))?;
        }
    }
    Ok(())
}

/// Stops one byte past the limit.
fn read_to_limit(name: &str, reader: std::io::Result<impl Read>) -> Result<Vec<u8>, Reason> {
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| reader.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Reason::new(format!("cannot read {name}: {error}")))?;
    Ok(bytes)
}

fn read_bytes(name: &str, reader: std::io::Result<impl Read>) -> Result<Vec<u8>, Reason> {
    let bytes = read_to_limit(name, reader)?;
    if bytes.len() > limits::SOURCE_BYTES {
        return Err(Reason::new(format!("{name} is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)));
    }
    Ok(bytes)
}
