//! `#map`, `#set`, `#loc` and `#distinct`: attributes that are written once, outside the module, and named within.

use crate::ir::Attr;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// In alphabetical order, which is that of their definitions.
const PREFIXES: [&str; 4] = ["#distinct", "#loc", "#map", "#set"];

struct Alias {
    prefix: usize,
    number: usize,
    /// One more than that of the deepest alias within it, so that sorting by it puts definitions before uses.
    depth: usize,
    /// Only ops' own locations use it, so that it is defined after the module.
    deferred: bool,
}

#[derive(Default)]
pub struct Aliases {
    known: IndexMap<Attr, Alias, FxBuildHasher>,
    counts: [usize; 4],
    distinct: IndexSet<u64, FxBuildHasher>,
    /// The greatest depth met within the alias that is being looked into.
    inner_depth: usize,
    /// Whether what is being written is an op's own location.
    pub(super) deferring: bool,
    /// Whether what is being written only uses the aliases that other places bring about.
    pub(super) borrowing: bool,
    /// What was written in place for want of an alias, which a later use may yet give it.
    missed: Vec<Attr>,
}

impl Aliases {
    /// Numbers the aliases in the order of their definitions, and says whether that changed any name.
    pub(super) fn renumber(&mut self) -> bool {
        self.known.sort_by(|_, a, _, b| (a.depth, a.prefix).cmp(&(b.depth, b.prefix)));
        self.distinct.clear();
        let (mut counts, mut changed) = ([0; 4], self.missed.iter().any(|attr| self.known.contains_key(attr)));
        for (attr, alias) in &mut self.known {
            changed |= std::mem::replace(&mut alias.number, counts[alias.prefix]) != alias.number;
            counts[alias.prefix] += 1;
            if let Attr::Distinct(id, _) = attr {
                self.distinct.insert(*id);
            }
        }
        changed
    }

    pub(super) fn distinct_number(&mut self, id: u64) -> u64 {
        self.distinct.insert_full(id).0 as u64
    }

    /// Notes a use of `attr`, if it is of a kind that has an alias. [`Self::leave`] must follow.
    pub(super) fn enter(&mut self, attr: &Attr) -> Option<Visit> {
        let prefix = match attr {
            Attr::Distinct(_, inner) if **inner != Attr::Unit => 0,
            Attr::Location(_) => 1,
            Attr::Map(_) => 2,
            Attr::Set(_) => 3,
            _ => return None,
        };
        let (index, must_look_inside) = match self.known.get_full_mut(attr) {
            Some((index, _, alias)) => (index, !self.deferring && std::mem::take(&mut alias.deferred)),
            None if self.borrowing => {
                self.missed.push(attr.clone());
                return None;
            }
            None => {
                let alias = Alias { prefix, number: self.counts[prefix], depth: 1, deferred: self.deferring };
                self.counts[prefix] += 1;
                (self.known.insert_full(attr.clone(), alias).0, true)
            }
        };
        Some(Visit { index, outer_depth: std::mem::take(&mut self.inner_depth), must_look_inside })
    }

    /// The prefix and the number of the alias.
    pub(super) fn leave(&mut self, visit: Visit) -> (&'static str, usize) {
        let alias = &mut self.known[visit.index];
        alias.depth = alias.depth.max(self.inner_depth + 1);
        self.inner_depth = visit.outer_depth.max(alias.depth);
        (PREFIXES[alias.prefix], alias.number)
    }

    /// Those that are defined after the module, or those before it.
    pub(super) fn to_define(&self, deferred: bool) -> Vec<Attr> {
        self.known.iter().filter(|(_, alias)| alias.deferred == deferred).map(|(attr, _)| attr.clone()).collect()
    }
}

/// One use of an alias.
pub(super) struct Visit {
    index: usize,
    outer_depth: usize,
    /// Whether the aliases within it have yet to be met.
    pub must_look_inside: bool,
}
