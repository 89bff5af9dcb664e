//! From the user's text to a module that is ready to verify.

use crate::diagnostic::{Reason, Result, Severity};
use crate::dialects::GRAMMAR;
use crate::ir::Module;
use crate::pipeline::Invocation;
use crate::text::{self, ParseOptions};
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

/// A source as it is before it is verified, and what there is to say about reading it.
pub(super) struct Input {
    pub module: Module,
    pub messages: Vec<(Severity, Reason)>,
}

pub(super) fn parse_options(invocation: &Invocation) -> ParseOptions {
    ParseOptions {
        allow_unregistered: invocation.allow_unregistered || !invocation.as_mlir_22,
        ..ParseOptions::default()
    }
}

pub(super) fn read(source: &str, part: Range<usize>, invocation: &Invocation) -> Result<Input> {
    let parsed = text::parse(source, part, &GRAMMAR, parse_options(invocation))?;
    Ok(Input {
        module: parsed.module,
        messages: parsed.warnings.into_iter().map(|warning| (Severity::Warning, warning)).collect(),
    })
}
