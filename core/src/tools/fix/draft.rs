//! The user's text as far as it can be read, with where it spells what.
//!
//! It is read as leniently as can be, whatever the run's settings, since those decide only in the trial.

use crate::diagnostic::{Result, Span};
use crate::dialects::{GRAMMAR, kind, tosa};
use crate::ir::{Module, NewOp, Op, OpView};
use crate::text::{self, OtherVersions, ParseOptions, Parsed, Parser, Spellings};
use crate::upgrade::{self, OTHER_VERSIONS};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Draft<'s> {
    pub source: &'s str,
    /// Each op has the operands that its text gives it.
    pub written: Module,
    /// A value of `written` has the same handle here.
    pub upgraded: Module,
    pub spellings: Spellings,
    ops: FxHashMap<Span, Op>,
}

impl<'s> Draft<'s> {
    pub fn read(source: &'s str, part: Range<usize>) -> Option<Self> {
        let other_versions = Some(OtherVersions { had_op: is_readable, read_op });
        let options = ParseOptions { allow_unregistered: true, keep_spellings: true, other_versions };
        let Parsed { module, mut errors, mut damaged, spellings, respelled, .. } =
            text::parse(source, part, &GRAMMAR, options);
        let written = module?;
        let mut upgraded = written.clone();
        upgrade::upgrade(&mut upgraded, respelled, &mut damaged, &mut errors);
        // An op that a custom syntax implies has the place of the op around it, which comes first.
        let ops = written.preorder(written.root).into_iter().rev().map(|op| (written.op(op).span(), op)).collect();
        Some(Self { source, written, upgraded, spellings: spellings?, ops })
    }

    /// The op whose name stands there, as it is written.
    pub fn op_at(&self, name: Span) -> Option<OpView<'_>> {
        self.ops.get(&name).map(|&op| self.written.op(op))
    }
}

/// An op that is written with no dialect is given that of its function.
pub fn recipe_for(name: &str) -> Option<&'static upgrade::Recipe> {
    upgrade::recipe_for(name.strip_prefix("func.").unwrap_or(name))
}

fn is_readable(name: &str) -> bool {
    (OTHER_VERSIONS.had_op)(name) || recipe_for(name).is_some()
}

/// An op that TOSA lacks is taken to have the syntax of those that it has.
fn read_op(p: &mut Parser, op: &mut NewOp) -> Result {
    if recipe_for(op.kind.name()).is_none() {
        return (OTHER_VERSIONS.read_op)(p, op);
    }
    let written = op.kind.clone();
    let outcome = p.custom_form_as(op, kind(tosa::IDENTITY));
    op.kind = written;
    outcome
}
