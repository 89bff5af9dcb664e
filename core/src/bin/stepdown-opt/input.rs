//! Reads the input.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use stepdown_core::Severity;
use stepdown_core::engine::bytes::text_of;
use stepdown_core::engine::check::Given;
use stepdown_core::engine::command::{Document, Invocation, Reason, Source};
use stepdown_core::engine::limits;
use stepdown_core::engine::logs;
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
        Some(path) if Path::new(path).is_dir() => {
            return Err(Reason::new(format!("cannot read {name}: it is a folder"))
                .note("only --from-log reads a folder, as --mlir-print-ir-tree-dir writes it"));
        }
        Some(path) => read_to_limit(&name, File::open(path))?,
        None => read_to_limit(&name, Ok(std::io::stdin()))?,
    };
    let text = text_of(&name, bytes)?;
    Ok(Source::new(name, text))
}

/// A log, or a folder of dumps as one.
pub fn read_log(inputs: &[String]) -> Result<Source, Reason> {
    let name = match inputs {
        [only] if Path::new(only).is_dir() => only.clone(),
        _ => return read(inputs),
    };
    let (mut files, mut bytes) = (Vec::new(), 0);
    let mut folders = vec![PathBuf::from(&name)];
    while let Some(folder) = folders.pop() {
        let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        for entry in entries.map_err(|error| Reason::new(format!("cannot read {}: {error}", folder.display())))? {
            let path = entry.path().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if logs::is_dump_file(&path) {
                let text = text_of(&path, read_bytes(&path, File::open(entry.path()))?)?;
                bytes += text.len() + 1;
                files.push((path, text));
            }
            if bytes > limits::SOURCE_BYTES {
                return Err(Reason::new(format!(
                    "{name} is larger than the limit of {} MiB",
                    limits::SOURCE_BYTES >> 20
                )));
            }
        }
    }
    let text = logs::log_of_tree(files).ok_or_else(|| {
        Reason::new(format!("{name} has no dump, which is a file such as 0_cse.mlir"))
            .help("run the compiler with --mlir-print-ir-after-all beside --mlir-print-ir-tree-dir")
    })?;
    Ok(Source::new(name, text))
}

/// The module of a report, on the lines that it has there, and the flags of the report's command.
pub fn read_report(inputs: &[String], document: &mut Document) -> Result<(Source, Vec<String>), Reason> {
    let Source { name, text, .. } = read(inputs)?;
    let pasted = Pasted::read(&text).unwrap_or(Pasted { module: text, ..Pasted::default() });
    let taken = pasted
        .pipeline()
        .map_or("the report has no mlir-opt command".to_owned(), |flags| format!("the report runs {flags}"));
    crate::terminal::tell_reason(Severity::Remark, Reason::new(taken), document);
    if let Some(lines) = pasted.left_out() {
        let other = format!("the report has more IR, which is not run: {lines}");
        crate::terminal::tell_reason(Severity::Remark, Reason::new(other), document);
    }
    Ok((Source::new(name, "\n".repeat(pasted.lines_above) + &pasted.module), pasted.flags))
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
