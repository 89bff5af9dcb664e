//! A rule: one named function that rewrites one op, or says why it will not.
//!
//! A rule first matches, through `rw.view(op)`, and then rewrites. It may still decline after creating ops, which are
//! then taken back. If it declines after it has changed what was there before, the pass ends in an internal error.
//!
//! A step that a pass takes by itself is declared as a rule too, so that every entry of the log has a sentence.

use super::{Rewriter, TypeConversion};
use crate::diagnostic::{Reason, Result, refuse};
use crate::dialects::{OpSet, kind, rows};
use crate::ir::{Op, OpKind, OpView};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// `Err` declines, with the reason that the user is shown if no other rule applies.
pub type Rewritten = Result;

/// A rule's function together with what it remembers from one op to the next.
pub type Stateful = Box<dyn FnMut(&mut Rewriter, Op) -> Rewritten>;

pub struct Rule {
    pub name: &'static str,
    /// One sentence on what the rule does.
    pub doc: &'static str,
    /// The ops that a driver tries it on.
    pub ops: OpSet,
    /// The name of MLIR's pattern that does the same.
    pub mlir_pattern: Option<&'static str>,
    pub apply: Apply,
}

#[derive(Clone, Copy)]
pub enum Apply {
    Plain(fn(&mut Rewriter, Op) -> Rewritten),
    /// For the conversion driver. It takes its operands from the conversion, and may give results of converted types.
    Converting(fn(&mut Rewriter, Op, &mut TypeConversion) -> Rewritten),
    /// Called once for each run of the pass, so that the state is that run's own.
    WithState(fn() -> Stateful),
    /// No driver applies it: its pass does, through [`Rewriter::working_on`].
    Step,
}

impl Rule {
    pub const fn new(name: &'static str, ops: OpSet, doc: &'static str, apply: Apply) -> Self {
        Self { name, doc, ops, mlir_pattern: None, apply }
    }

    pub const fn step(name: &'static str, doc: &'static str) -> Self {
        Self::new(name, OpSet::These(&[]), doc, Apply::Step)
    }

    pub const fn answers_to(self, mlir_pattern: &'static str) -> Self {
        Self { mlir_pattern: Some(mlir_pattern), ..self }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// `rule!(function, [tosa::ABS], "What it does.")`. The rule is named after its function, which may be written
/// `Converting(function)` or `WithState(function)`: see [`Apply`]. The ops may be any [`OpSet`].
macro_rules! rule {
    ($function:ident, $($rest:tt)*) => {
        rule!(Plain($function), $($rest)*)
    };
    ($form:ident($function:ident), [$($op:expr),* $(,)?], $doc:expr $(,)?) => {
        rule!($form($function), $crate::dialects::OpSet::These(&[$($op),*]), $doc)
    };
    ($form:ident($function:ident), $ops:expr, $doc:expr $(,)?) => {
        $crate::rewrite::Rule::new(stringify!($function), $ops, $doc, $crate::rewrite::Apply::$form($function))
    };
}
pub(crate) use rule;

/// A pass's rules by op, each op's in the order in which they are tried.
pub struct Rules {
    by_row: Vec<Vec<Ready>>,
    /// For the few ops that we name although they have no row.
    rowless: Vec<(OpKind, Vec<Ready>)>,
}

/// A rule as one run of a pass has it.
#[derive(Clone)]
struct Ready {
    rule: &'static Rule,
    stateful: Option<Rc<RefCell<Stateful>>>,
}

impl Rules {
    pub fn new(rules: impl IntoIterator<Item = &'static Rule>) -> Self {
        let mut all = Self { by_row: vec![Vec::new(); rows().len()], rowless: Vec::new() };
        for rule in rules {
            let stateful =
                if let Apply::WithState(start) = rule.apply { Some(Rc::new(RefCell::new(start()))) } else { None };
            let ready = Ready { rule, stateful };
            rule.ops.opcodes().into_iter().for_each(|opcode| all.add(kind(opcode), ready.clone()));
        }
        all
    }

    fn add(&mut self, kind: OpKind, ready: Ready) {
        match (kind.row(), self.rowless.iter_mut().find(|(known, _)| *known == kind)) {
            (Some(row), _) => self.by_row[row].push(ready),
            (None, Some((_, rules))) => rules.push(ready),
            (None, None) => self.rowless.push((kind, vec![ready])),
        }
    }

    fn of(&self, kind: &OpKind) -> &[Ready] {
        match kind.row() {
            Some(row) => &self.by_row[row],
            None => self.rowless.iter().find(|(known, _)| known == kind).map_or(&[], |(_, rules)| rules),
        }
    }

    /// Whether there is a rule for the op.
    pub fn cover(&self, op: OpView) -> bool {
        !self.of(op.kind()).is_empty()
    }

    /// Whether there is a rule for any op of that dialect.
    pub fn cover_dialect(&self, dialect: &str) -> bool {
        let covered = rows().iter().zip(&self.by_row).filter(|(_, rules)| !rules.is_empty());
        let mut kinds = covered.map(|(row, _)| kind(row.spec.opcode)).chain(self.rowless.iter().map(|it| it.0.clone()));
        kinds.any(|kind| kind.dialect() == dialect)
    }

    /// Tries the op's rules until one applies and `accept` has no objection to what it did. Gives the last one's reason
    /// if none does, and no reason if the op has no rule.
    pub(super) fn apply(
        &self,
        rw: &mut Rewriter,
        op: Op,
        conversion: &mut TypeConversion,
        accept: impl Fn(&Rewriter, &TypeConversion) -> Result,
    ) -> Result<(), Option<Reason>> {
        let mut declined = None;
        for ready in self.of(rw.view(op).kind()) {
            match rw.attempt(ready.rule, op, |rw| ready.apply(rw, op, conversion).and_then(|()| accept(rw, conversion)))
            {
                Ok(()) => return Ok(()),
                Err(reason) => declined = Some(reason),
            }
        }
        Err(declined)
    }
}

impl Ready {
    fn apply(&self, rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
        match (self.rule.apply, &self.stateful) {
            (Apply::Plain(apply), _) => apply(rw, op),
            (Apply::Converting(apply), _) => conversion.prepare(rw, op).and_then(|()| apply(rw, op, conversion)),
            (Apply::WithState(_), Some(apply)) => apply.borrow_mut()(rw, op),
            (Apply::WithState(_) | Apply::Step, _) => refuse!("no driver applies this rule"),
        }
    }
}
