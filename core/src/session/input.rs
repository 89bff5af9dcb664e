//! From the user's text to a module that is ready to verify.

use crate::diagnostic::{Reason, Result, Severity, Span, reason};
use crate::dialects::{self, GRAMMAR, tosa};
use crate::import::bytes::undecoded;
use crate::ir::Module;
use crate::pipeline::Invocation;
use crate::text::{self, ParseOptions, Parsed};
use crate::upgrade::{self, OTHER_VERSIONS};
use std::ops::Range;

/// The text to read, and the name that printed locations give it.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The stretches between the lines that have the marker of `--split-input-file`.
    pub fn parts(&self, invocation: &Invocation) -> Vec<Range<usize>> {
        let (text, mut parts, mut start) = (&self.text, Vec::new(), 0);
        for (offset, _) in invocation.split_marker.iter().flat_map(|marker| text.match_indices(marker)) {
            if offset >= start {
                parts.push(start..offset);
                start = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
            }
        }
        parts.push(start..text.len());
        parts
    }
}

/// A source as it is once upgraded and before it is verified, and what there is to say about reading it.
pub(super) struct Input {
    pub module: Module,
    pub messages: Vec<(Severity, Reason)>,
    pub upgraded: bool,
}

pub(super) fn parse_options(invocation: &Invocation) -> ParseOptions {
    ParseOptions {
        allow_unregistered: invocation.allow_unregistered || !invocation.as_mlir_22,
        other_versions: (!invocation.as_mlir_22).then_some(OTHER_VERSIONS),
        ..ParseOptions::default()
    }
}

pub(super) fn read(source: &str, part: Range<usize>, invocation: &Invocation) -> Result<Input> {
    read_with(source, part, parse_options(invocation))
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
    let upgraded = !changes.is_empty();
    let remarks = changes.into_iter().map(|change| (Severity::Remark, change));
    let messages = remarks.chain(warnings.into_iter().map(|warning| (Severity::Warning, warning))).collect();
    Ok(Input { module, messages, upgraded })
}

/// Adds a help to an error in the input that only `--as-mlir-22` causes, by keeping the upgrade from running.
pub(super) fn point_to_upgrade(error: Reason, source: &str, part: Range<usize>, invocation: &Invocation) -> Reason {
    let options = ParseOptions { other_versions: Some(OTHER_VERSIONS), ..parse_options(invocation) };
    let input = invocation.as_mlir_22.then(|| read_with(source, part, options).ok()).flatten();
    match input.filter(|input| input.upgraded).map(|input| dialects::verify(&input.module)) {
        Some(Ok(())) => error.help("another version of LLVM wrote this; without --as-mlir-22, the upgrade reads it"),
        _ => error,
    }
}
