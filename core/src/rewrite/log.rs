//! The log of one pass: every change with its rule, in order.
//!
//! Views read it once the pass is over. While the pass runs, drivers learn from it what a rule has done, and the
//! rewriter finds there what to take back when a rule declines.

use super::{Apply, Rule};
use crate::diagnostic::Reason;
use crate::dialects::OpSet;
use crate::ir::{Op, Value};
use cranelift_entity::EntityRef;
use smallvec::SmallVec;

/// One entry of the log: what happened to an op, and which rule did it.
#[derive(Clone, Debug)]
pub struct Event {
    pub op: Op,
    pub rule: &'static Rule,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// Made while rewriting that op.
    CreatedFrom(Op),
    ReplacedBy(SmallVec<[Value; 4]>),
    /// Erased, since that op now does its work among other work.
    FusedInto(Op),
    Modified,
    Erased,
    Declined(Reason),
}

/// How much of the log is wanted once the pass is over.
#[derive(Clone, Copy, PartialEq)]
pub enum LogDetail {
    /// Refusals too, which outnumber changes many times.
    Everything,
    /// Only enough for [`super::Finished::has_changed`].
    Least,
}

/// Who reads the log as it is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    Nobody,
    /// It gets [`Notice`]s too.
    GreedyDriver,
    /// An op that is replaced or erased is only logged as such. The driver removes it when the conversion ends.
    ConversionDriver,
}

/// What the greedy driver wants to know, and a view does not.
pub(super) enum Notice {
    /// The op is new, has changed, or has lost one of its last users.
    WorthALook(Op),
    /// These ops count as new, even where they are waiting already.
    Renewed(Vec<Op>),
}

pub(super) struct Log {
    pub events: Vec<Event>,
    pub detail: LogDetail,
    pub reader: Reader,
    /// Those that the driver has not taken yet.
    pub notices: Vec<Notice>,
    /// The rule at work, and the op that it works on, whose location new ops take.
    pub cause: (&'static Rule, Op),
    /// The ops from this index on were made by the pass.
    pub first_new_op: usize,
    /// The lowest index of an op that the rule at work has changed in a way that cannot be taken back.
    pub oldest_changed: usize,
    /// The first rule that declined after such a change, with its op.
    pub unfinished: Option<(&'static Rule, Op)>,
}

/// The cause while no rule is at work, when nothing may change.
const NO_RULE: Rule = Rule::new("pass", OpSet::These(&[]), "Changes the op.", Apply::Step);

impl Log {
    pub fn new(root: Op, first_new_op: usize, detail: LogDetail) -> Self {
        let (events, notices) = Default::default();
        Self {
            events,
            detail,
            reader: Reader::Nobody,
            notices,
            cause: (&NO_RULE, root),
            first_new_op,
            oldest_changed: usize::MAX,
            unfinished: None,
        }
    }

    pub fn record(&mut self, op: Op, change: Change) {
        debug_assert!(self.cause.0.name != NO_RULE.name, "a pass changes an op outside of every rule and step");
        match change {
            Change::CreatedFrom(_) => self.notify(op),
            Change::Modified => {
                self.notify(op);
                self.note_change(op);
            }
            Change::ReplacedBy(_) | Change::Erased if self.reader == Reader::ConversionDriver => {}
            Change::ReplacedBy(_) | Change::Erased | Change::FusedInto(_) => self.note_change(op),
            Change::Declined(_) => {}
        }
        self.events.push(Event { op, rule: self.cause.0, change });
    }

    pub fn notify(&mut self, op: Op) {
        if self.reader == Reader::GreedyDriver {
            self.notices.push(Notice::WorthALook(op));
        }
    }

    /// For every change to an op that exists, or to its regions, whether or not it is an event.
    pub fn note_change(&mut self, op: Op) {
        self.oldest_changed = self.oldest_changed.min(op.index());
    }

    pub fn position(&self) -> usize {
        self.events.len()
    }

    pub fn since(&self, position: usize) -> impl Iterator<Item = &Event> {
        self.events.iter().skip(position)
    }

    pub fn created_since(&self, position: usize) -> impl Iterator<Item = Op> {
        self.since(position).filter(|event| matches!(event.change, Change::CreatedFrom(_))).map(|event| event.op)
    }

    /// For a driver between two ops, when nothing that it has done since that position can be taken back.
    pub fn trim(&mut self, position: usize) {
        if self.detail == LogDetail::Least && self.events.len() > position + 1 {
            self.events.truncate(position + 1);
        }
    }
}
