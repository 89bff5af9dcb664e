//! One stage of one part of a source.

use super::dump::LazyDump;
use super::matching::Matching;
use super::origins::Origins;
use crate::diagnostic::{Reason, Severity};
use crate::ir::Module;
use crate::rewrite::Event;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) const INPUT: &str = "input";

pub struct Stage {
    /// The pass that gave it, or `input`.
    pub name: String,
    /// The pass's options that are not at their default.
    pub options: String,
    pub status: Status,
    pub messages: Vec<(Severity, Reason)>,
    pub content: Content,
    /// What the pass did to which op. With a log, an op's handle means the same op here as in the stage before.
    pub log: Option<Vec<Event>>,
    origins: OnceCell<Origins>,
    /// What stands in for a log, once a view has asked.
    pub(super) matching: OnceCell<Option<Matching>>,
    ops_by_dialect: OnceCell<Vec<(String, u32)>>,
}

pub enum Content {
    /// Valid IR. A pass that changes nothing shares the module of the stage before.
    Module(Rc<Module>),
    /// A module in a log, which may prove to be only text. Stages share one as they do a module.
    Dump(Rc<LazyDump>),
    /// The pass has not run or has failed, or its IR was not kept.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Pending,
    Changed,
    Unchanged,
    Failed,
    /// It failed for some parts of a split input, and has the IR of the others.
    PartlyFailed,
    NotRun,
    /// Stepdown lacks the pass and went past it. The stage has the IR of the one before.
    Skipped,
}

impl Stage {
    pub(super) fn pending(name: String, options: String) -> Self {
        let (messages, origins, ops_by_dialect) = Default::default();
        let (status, content) = (Status::Pending, Content::Nothing);
        Self { name, options, status, messages, content, log: None, origins, matching: OnceCell::new(), ops_by_dialect }
    }

    /// A dump is read for it, unless it is in memory.
    pub fn module(&self) -> Option<&Rc<Module>> {
        match &self.content {
            Content::Module(module) => Some(module),
            Content::Dump(dump) => dump.module(),
            Content::Nothing => None,
        }
    }

    pub fn dump(&self) -> Option<&LazyDump> {
        if let Content::Dump(dump) = &self.content { Some(dump) } else { None }
    }

    /// Whether no pass between the two changed anything. It reads no dump.
    pub fn shares_ir_with(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Module(ours), Content::Module(theirs)) => Rc::ptr_eq(ours, theirs),
            (Content::Dump(ours), Content::Dump(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    /// With why its dump stays text, if that is known yet and is news at this stage.
    pub fn all_messages(&self) -> impl Iterator<Item = &(Severity, Reason)> {
        let dump = self.dump().filter(|_| self.status != Status::Unchanged || self.name == INPUT);
        self.messages.iter().chain(dump.and_then(LazyDump::refusal))
    }

    /// Whether it has a module or text. Asking reads nothing.
    pub fn has_ir(&self) -> bool {
        !matches!(self.content, Content::Nothing)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Reason> {
        self.messages.iter().filter(|(severity, _)| *severity == Severity::Error).map(|(_, error)| error)
    }

    /// `None` without a log.
    pub fn origins(&self) -> Option<&Origins> {
        let log = self.log.as_ref()?;
        Some(self.origins.get_or_init(|| Origins::of(log, self.module().map(Rc::as_ref))))
    }

    /// How many ops of each dialect the module has, in alphabetical order. None for a dump that has never been read.
    pub fn ops_by_dialect(&self) -> &[(String, u32)] {
        if self.dump().is_some_and(|dump| dump.bytes_held().is_none()) {
            return self.ops_by_dialect.get().map_or(&[], Vec::as_slice);
        }
        let Some(module) = self.module() else { return &[] };
        self.ops_by_dialect.get_or_init(|| {
            let mut counts = BTreeMap::<&str, u32>::new();
            for op in module.preorder(module.root).into_iter().skip(1) {
                *counts.entry(module.op(op).kind().dialect()).or_default() += 1;
            }
            counts.into_iter().map(|(dialect, count)| (dialect.to_owned(), count)).collect()
        })
    }
}
