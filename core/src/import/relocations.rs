//! The ops whose `loc(...)` takes their messages off their line, since `mlir-opt` tells of an op at its location.

use super::lexer;
use crate::diagnostic::{Reason, Span};
use crate::dialects::GRAMMAR;
use crate::ir::Location;
use crate::pipeline::Settings;
use crate::text::{self, ParseOptions, Parsed};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The places of such ops in one part of a source.
#[derive(Default)]
pub(super) struct Relocations {
    /// Their location names no file.
    pub unknown: FxHashSet<Span>,
    pub in_other_file: FxHashSet<Span>,
}

impl Relocations {
    /// Parses the part as MLIR 22 does, since a stage with errors has no module.
    pub fn of(source: &str, part: Range<usize>, settings: &Settings) -> Self {
        let mut found = Self::default();
        if !lexer::code(&source[part.clone()]).any(|token| token.text == "loc") {
            return found;
        }
        let options = ParseOptions { allow_unregistered: settings.allow_unregistered, ..ParseOptions::default() };
        let Parsed { mut module, errors, .. } = text::parse(source, part, &GRAMMAR, options);
        // The parser tells of the text, whatever location follows.
        let unread = FxHashSet::from_iter(errors.into_found().iter().filter_map(Reason::span));
        for loc in module.iter_mut().flat_map(|module| module.locs_mut()) {
            if let Some(written) = loc.written.as_ref().filter(|_| !unread.contains(&loc.span)) {
                let places = if names_file(written) { &mut found.in_other_file } else { &mut found.unknown };
                places.insert(loc.span);
            }
        }
        found
    }
}

fn names_file(location: &Location) -> bool {
    match location {
        Location::Unknown => false,
        Location::File(..) => true,
        Location::Named(_, inner) => names_file(inner),
        Location::CallSite(callee, caller) => names_file(callee) || names_file(caller),
        Location::Fused(_, parts) => parts.iter().any(|part| names_file(part)),
    }
}
