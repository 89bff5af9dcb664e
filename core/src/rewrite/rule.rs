//! A rule: one named function that rewrites one op, or says why it will not.

use crate::diagnostic::Result;
use crate::dialects::{OpSet, kind};
use crate::ir::{Op, OpKind, OpView};
use rustc_hash::FxHashMap;

/// `Err` declines, with the reason that the user is shown if no other rule applies.
pub type Rewritten = Result;

/// A rule first matches, through `rw.view(op)`, and then rewrites. It may still decline after creating ops, which are
/// then taken back, but not after it has replaced, erased or changed one that was there before.
pub struct Rule {
    pub name: &'static str,
    /// One sentence on what the rule does.
    pub doc: &'static str,
    /// The ops that it is tried on.
    pub ops: OpSet,
    pub apply: fn(&mut super::Rewriter, Op) -> Rewritten,
}

/// `rule!(function, [tosa::ABS], "What it does.")`. The rule is named after its function.
macro_rules! rule {
    ($apply:ident, [$($op:expr),* $(,)?], $doc:expr $(,)?) => {
        rule!($apply, $crate::dialects::OpSet::These(&[$($op),*]), $doc)
    };
    ($apply:ident, $ops:expr, $doc:expr $(,)?) => {
        $crate::rewrite::Rule { name: stringify!($apply), doc: $doc, ops: $ops, apply: $apply }
    };
}

pub(crate) use rule;

/// A pass's rules by op, each op's in the order in which they are tried.
pub struct Rules(FxHashMap<OpKind, Vec<&'static Rule>>);

impl Rules {
    pub fn new(rules: impl IntoIterator<Item = &'static Rule>) -> Self {
        let mut by_op = FxHashMap::<_, Vec<_>>::default();
        for rule in rules {
            rule.ops.opcodes().into_iter().for_each(|opcode| by_op.entry(kind(opcode)).or_default().push(rule));
        }
        Self(by_op)
    }

    pub fn for_op(&self, op: OpView) -> &[&'static Rule] {
        self.0.get(op.kind()).map_or(&[], Vec::as_slice)
    }
}
