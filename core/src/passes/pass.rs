//! What declares a pass.

use crate::diagnostic::Result;
use crate::ir::{Op, Opcode};
use crate::rewrite::{Rewriter, Rule, Rules};

pub struct Pass {
    pub name: &'static str,
    /// What `mlir-opt` calls the pass in the headings of its IR dumps.
    pub title: &'static str,
    /// One sentence on what the pass does.
    pub doc: &'static str,
    pub scope: Scope,
    /// In alphabetical order.
    pub options: &'static [PassOption],
    /// Whether its rules take ops out of their dialect, so that it is the pass to suggest for them.
    pub lowers: bool,
    /// The rules, in one list for each family of ops, and the steps that the pass takes by itself.
    pub rules: &'static [&'static [Rule]],
    /// Runs on one op of the pass's scope.
    pub run: fn(&mut Rewriter, Op, &Rules) -> Result,
}

impl Pass {
    /// Whether this is a pass to suggest for getting rid of that op.
    pub fn lowers_op(&self, opcode: Opcode) -> bool {
        self.lowers && self.all_rules().any(|rule| rule.ops.contains(opcode))
    }

    pub fn all_rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules.iter().copied().flatten()
    }
}

/// The passes that work on one level of IR, or lead out of it.
pub struct Level {
    pub title: &'static str,
    /// The IR in a word, over a group of passes. `None` for the passes that work on any.
    pub word: Option<&'static str>,
    pub passes: &'static [&'static Pass],
}

/// The ops that a pass can run on.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Any,
    Module,
    /// `func.func`. Given as a flag, `mlir-opt` nests it there by itself.
    Function,
    /// Any op that is like a function. `mlir-opt` does not nest it, since it cannot tell which op is meant.
    FunctionLike,
}

pub struct PassOption {
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: OptionKind,
    pub default: &'static str,
}

#[derive(Clone, Copy)]
pub enum OptionKind {
    Flag,
    /// With an empty default, it has no value unless one is given.
    Integer,
    /// A finite number that may have a fraction.
    Number,
    /// Integers, with commas between.
    Integers,
    OneOf(&'static [&'static str]),
    /// Any of these words, with commas between.
    ListOf(&'static [&'static str]),
    /// Names of the pass's own rules, with commas between.
    RuleNames,
}

impl PassOption {
    pub const fn new(name: &'static str, kind: OptionKind, default: &'static str, doc: &'static str) -> Self {
        Self { name, doc, kind, default }
    }

    /// A switch that is off unless given.
    pub const fn flag(name: &'static str, doc: &'static str) -> Self {
        Self { name, doc, kind: OptionKind::Flag, default: "false" }
    }
}
