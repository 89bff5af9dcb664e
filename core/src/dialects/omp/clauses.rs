//! The clauses that choose one of a few words, and the refusal of those that Stepdown lacks.

use crate::diagnostic::{Reason, Result, reason};
use crate::ir::{Attr, Foreign, NewOp, OpView};
use crate::text::Parser;

/// A word that an op keeps as `#omp<mnemonic word>`.
pub struct Choice {
    pub attribute: &'static str,
    mnemonic: &'static str,
    words: &'static [&'static str],
}

pub const BINDING: Choice =
    Choice { attribute: "proc_bind_kind", mnemonic: "procbindkind", words: &["primary", "master", "close", "spread"] };

pub const SCHEDULE: Choice = Choice {
    attribute: "schedule_kind",
    mnemonic: "schedulekind",
    words: &["static", "dynamic", "guided", "auto", "runtime"],
};

impl Choice {
    fn word_in<'a>(&self, attr: &'a Attr) -> Option<&'a str> {
        let Attr::Dialect(foreign) = attr else { return None };
        let word = foreign.spelling.strip_prefix("#omp<")?.strip_prefix(self.mnemonic)?.strip_suffix('>')?.trim();
        self.words.contains(&word).then_some(word)
    }

    pub fn accepts(&self, attr: &Attr) -> bool {
        self.word_in(attr).is_some()
    }

    pub fn of<'m>(&self, op: OpView<'m>) -> Option<&'m str> {
        self.word_in(op.attr(self.attribute)?)
    }

    pub fn parse(&self, p: &mut Parser, op: &mut NewOp) -> Result<&'static str> {
        let word = self.words[p.one_of(self.words)?];
        op.attrs.set(self.attribute, Attr::Dialect(Foreign::new(format!("#omp<{} {word}>", self.mnemonic), ())));
        Ok(word)
    }
}

/// Each clause that Stepdown lacks, with the operands and attributes that stand for it in the generic form.
pub const LACKING: &[(&str, &[&str])] = &[
    ("allocate", &["allocate_vars", "allocator_vars"]),
    ("linear", &["linear_vars", "linear_step_vars"]),
    ("order", &["order", "order_mod"]),
    ("ordered", &["ordered"]),
    ("private", &["private_vars", "private_syms"]),
    ("reduction", &["reduction_vars", "reduction_syms"]),
    (SCHEDULE_MODIFIER, &["schedule_mod", "schedule_simd"]),
    ("tiles", &["tile_sizes"]),
];

pub const SCHEDULE_MODIFIER: &str = "schedule(kind, modifier)";

pub fn lacking(clause: &str) -> Reason {
    reason!("Stepdown does not have OpenMP's clause '{clause}'")
}
