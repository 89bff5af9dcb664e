//! From the user's text to a module: parsed, upgraded from other versions of TOSA, and verified.

use crate::diagnostic::{Reason, Result, Severity, Span, reason};
use crate::dialects::{self, GRAMMAR, tosa};
use crate::import::bytes::undecoded;
use crate::ir::Module;
use crate::pipeline::Settings;
use crate::text::{self, ParseOptions, Parsed};
use crate::upgrade::{self, OTHER_VERSIONS};
use std::ops::Range;

/// A source as it is once upgraded and before it is verified.
pub struct Input {
    pub module: Module,
    pub remarks: Remarks,
}

/// What there is to say about reading a source, short of an error.
#[derive(Default)]
pub struct Remarks {
    pub messages: Vec<(Severity, Reason)>,
    pub was_upgraded: bool,
}

pub fn parse_options(settings: &Settings) -> ParseOptions {
    ParseOptions {
        allow_unregistered: settings.allow_unregistered || !settings.as_mlir_22,
        other_versions: (!settings.as_mlir_22).then_some(OTHER_VERSIONS),
        ..ParseOptions::default()
    }
}

pub fn read(source: &str, part: Range<usize>, settings: &Settings) -> Result<Input> {
    read_with(source, part, parse_options(settings))
}

fn read_with(source: &str, part: Range<usize>, options: ParseOptions) -> Result<Input> {
    let lost = undecoded(&source[part.clone()])
        .map(|lost| Span { start: (part.start + lost.start) as u32, end: (part.start + lost.end) as u32 });
    let not_text =
        |span| reason!("this stands for a byte that is not UTF-8 text").at(span).help("save the file as UTF-8");
    let Parsed { mut module, mut warnings, respelled, .. } =
        text::parse(source, part, &GRAMMAR, options).map_err(|error| match lost.zip(error.span()) {
            Some((lost, failed)) if (failed.start..=failed.end).contains(&lost.start) => not_text(lost),
            _ => error,
        })?;
    // Within a string it can be read, but it is not what was written.
    warnings.extend(lost.map(not_text));
    let changes = if options.other_versions.is_some() { upgrade::upgrade(&mut module, respelled)? } else { Vec::new() };
    warnings.extend(module.preorder(module.root).into_iter().filter_map(|op| tosa::zero_divisor(module.op(op))));
    let was_upgraded = !changes.is_empty();
    let remarks = changes.into_iter().map(|change| (Severity::Remark, change));
    let messages = remarks.chain(warnings.into_iter().map(|warning| (Severity::Warning, warning))).collect();
    Ok(Input { module, remarks: Remarks { messages, was_upgraded } })
}

/// Reads, upgrades and verifies one part of a source.
pub fn read_valid(source: &str, part: Range<usize>, settings: &Settings) -> (Result<Module>, Remarks) {
    let (module, remarks) = match read(source, part.clone(), settings) {
        Ok(Input { module, remarks }) => (dialects::verify(&module).map(|()| module), remarks),
        Err(error) => (Err(error), Remarks::default()),
    };
    (module.map_err(|error| point_to_upgrade(error, source, part, settings)), remarks)
}

/// Adds a help to an error in the input that only `--as-mlir-22` causes, by keeping the upgrade from running.
fn point_to_upgrade(error: Reason, source: &str, part: Range<usize>, settings: &Settings) -> Reason {
    let options = ParseOptions { other_versions: Some(OTHER_VERSIONS), ..parse_options(settings) };
    let input = settings.as_mlir_22.then(|| read_with(source, part, options).ok()).flatten();
    match input.filter(|input| input.remarks.was_upgraded).map(|input| dialects::verify(&input.module)) {
        Some(Ok(())) => error.help("another version of LLVM wrote this; without --as-mlir-22, the upgrade reads it"),
        _ => error,
    }
}
