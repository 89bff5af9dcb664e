//! `#map`, `#set`, `#loc` and `#distinct`: attributes that are written once, outside the module, and named within.

use super::Writer;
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
}

impl Aliases {
    /// Numbers the aliases in the order of their definitions, and says whether that changed any name.
    pub(super) fn renumber(&mut self) -> bool {
        self.known.sort_by(|_, a, _, b| (a.depth, a.prefix).cmp(&(b.depth, b.prefix)));
        self.distinct.clear();
        let (mut counts, mut changed) = ([0; 4], false);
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
}

impl Writer<'_> {
    /// Writes the alias of `attr`, if it is of a kind that has one.
    pub(super) fn alias(&mut self, attr: &Attr) -> bool {
        let prefix = match attr {
            Attr::Distinct(_, inner) if **inner != Attr::Unit => 0,
            Attr::Location(_) => 1,
            Attr::Map(_) => 2,
            Attr::Set(_) => 3,
            _ => return false,
        };
        let Some(aliases) = &mut self.aliases else { return false };
        let (index, look_inside) = match aliases.known.get_full_mut(attr) {
            Some((index, _, alias)) => (index, !aliases.deferring && std::mem::take(&mut alias.deferred)),
            None => {
                let alias = Alias { prefix, number: aliases.counts[prefix], depth: 1, deferred: aliases.deferring };
                aliases.counts[prefix] += 1;
                (aliases.known.insert_full(attr.clone(), alias).0, true)
            }
        };
        let outer_depth = std::mem::take(&mut aliases.inner_depth);
        if look_inside {
            self.aside(|w| w.attr_in_place(attr));
        }
        let Some(aliases) = &mut self.aliases else { return false };
        let alias = &mut aliases.known[index];
        alias.depth = alias.depth.max(aliases.inner_depth + 1);
        aliases.inner_depth = outer_depth.max(alias.depth);
        let number = alias.number;
        self.text(PREFIXES[prefix]);
        if number > 0 {
            self.number(number);
        }
        true
    }

    pub(super) fn alias_definitions(&mut self, deferred: bool) -> &mut Self {
        let Some(aliases) = &mut self.aliases else { return self };
        aliases.deferring = true;
        let wanted = aliases.known.iter().filter(|(_, alias)| alias.deferred == deferred);
        for attr in wanted.map(|(attr, _)| attr.clone()).collect::<Vec<_>>() {
            self.attr(&attr).text(" = ").attr_in_place(&attr).text("\n");
        }
        self
    }
}
