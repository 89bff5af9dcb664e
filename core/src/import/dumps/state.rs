//! The module at one point of a log: the latest dump of all of it, and the dumps of its functions since.

use super::layout::{Body, Key, Unit, units};
use super::wording::Wording;
use crate::diagnostic::{Reason, reason};
use crate::import::lexer;
use crate::limits::LOG_NESTING;
use crate::text::{Patchwork, Piece};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;

/// Where an op of the module stands.
struct Slot {
    /// Its first text, which a later dump replaces.
    first: Piece,
    depth: usize,
}

pub struct State<'s> {
    source: &'s str,
    wording: Wording<'s>,
    /// `None` until the log has shown the whole module.
    frame: Option<Body<'s>>,
    resources: Range<usize>,
    /// Nested modules can each have an op of one key. Nothing says which of those a dump is of.
    slots: FxHashMap<Key<'s>, Vec<Slot>>,
    /// The latest dump that has no place, and why. After one, the module is unknown.
    unplaced: Option<(Piece, Reason)>,
    /// By the start of what is replaced.
    replaced: BTreeMap<usize, (Range<usize>, Piece)>,
    /// The ops that have no place in the frame.
    added: IndexMap<Key<'s>, Piece, FxBuildHasher>,
}

impl<'s> State<'s> {
    pub fn empty(source: &'s str) -> Self {
        let (frame, resources, slots, unplaced, replaced, added) = Default::default();
        Self { source, wording: Wording::new(source), frame, resources, slots, unplaced, replaced, added }
    }

    pub fn of_module(source: &'s str, module: &Body<'s>) -> Self {
        let mut state =
            Self { frame: Some(module.clone()), resources: module.resources.clone(), ..Self::empty(source) };
        state.find_slots(&module.piece, 0, None);
        state
    }

    /// For a log whose first module is only one of several within its last, which then tells what is nested.
    pub fn around(source: &'s str, first: &Body<'s>, last: &Body<'s>) -> Option<Self> {
        let nested = (first.key != last.key).then(|| units(source, &last.piece.op))?;
        let has_several = nested.iter().filter(|unit| unit.key.is_module()).count() > 1;
        (has_several && nested.iter().any(|unit| unit.key == first.key)).then(|| {
            let why = reason!(Other, "the log starts within a nested module, and has not shown the others");
            Self { unplaced: Some((first.piece.clone(), why)), ..Self::of_module(source, last) }
        })
    }

    /// For a log that starts with functions. A later module lends their order, their resources and the symbols that they name.
    pub fn of_functions(
        source: &'s str,
        dumps: impl Iterator<Item = (Key<'s>, Piece)>,
        later: Option<&Body<'s>>,
    ) -> Self {
        let mut state = Self::empty(source);
        for (key, piece) in dumps {
            state.added.entry(key).or_insert(piece);
        }
        let Some(later) = later.filter(|later| !later.is_cut_off) else { return state };
        let (all, mut seen) = (units(source, &later.piece.op), FxHashSet::default());
        let mut namesakes = all.iter().filter(|unit| !seen.insert(unit.key));
        state.unplaced = namesakes.find_map(|unit| Some(has_namesakes(unit.key, state.added.get(&unit.key)?)));
        let outer: Vec<_> = all.into_iter().filter(|unit| unit.depth == 1).collect();
        let mut lent: FxHashMap<_, _> = outer.iter().filter_map(|unit| Some((unit.key.symbol?, unit))).collect();
        state.added.keys().filter_map(|key| key.symbol).for_each(|symbol| _ = lent.remove(symbol));
        let mut next = 0;
        while let Some((_, piece)) = state.added.get_index(next) {
            for unit in symbols_in(&source[piece.op.clone()]).filter_map(|symbol| lent.remove(symbol)) {
                state.added.insert(unit.key, later.piece.with_op(unit.range.clone()));
            }
            next += 1;
        }
        let places: FxHashMap<_, _> = outer.iter().map(|unit| (unit.key, unit.range.start)).collect();
        state.added.sort_by_key(|key, _| places.get(key).copied().unwrap_or(usize::MAX));
        Self { resources: later.resources.clone(), ..state }
    }

    /// The ops within a dump take the place of their namesakes within the text that it replaces, and of no others.
    fn find_slots(&mut self, within: &Piece, outer_depth: usize, old: Option<&Piece>) {
        let mut seen = FxHashSet::default();
        for Unit { key, range, depth } in units(self.source, &within.op) {
            let mut slots = self.slots.remove(&key).unwrap_or_default();
            if let Some(old) = old.filter(|_| seen.insert(key)) {
                slots.retain(|slot| !self.holds(old, slot));
            }
            slots.push(Slot { first: within.with_op(range), depth: outer_depth + depth });
            self.slots.insert(key, slots);
        }
    }

    fn holds(&self, outer: &Piece, slot: &Slot) -> bool {
        outer.op.contains(&slot.first.op.start) || self.replaced_in(outer).any(|(_, inner)| self.holds(inner, slot))
    }

    fn replaced_in(&self, outer: &Piece) -> impl Iterator<Item = &(Range<usize>, Piece)> {
        let within = self.replaced.range(outer.op.clone()).filter(|(start, _)| **start > outer.op.start);
        within.map(|(_, replacement)| replacement)
    }

    fn slots_of(&self, key: Key<'s>) -> &[Slot] {
        self.slots.get(&key).map_or(&[], Vec::as_slice)
    }

    pub fn why_unknown(&self) -> Option<Reason> {
        let (dump, why) = self.unplaced.as_ref()?;
        let why = why.clone().after("this stage is only its pass's dumps, as text: ");
        let advice = "print with --mlir-print-ir-module-scope --mlir-disable-threading";
        Some(why.at((dump.op.start..dump.op.end).into()).help(advice))
    }

    pub fn has_frame(&self) -> bool {
        self.frame.is_some()
    }

    pub fn depth_of(&self, key: Key<'s>) -> usize {
        self.slots_of(key).first().map_or(1, |slot| slot.depth)
    }

    /// Whether a dump is of the top module, and not of an op within it.
    pub fn is_whole(&self, body: &Body<'s>) -> bool {
        let is_named_as_top = self.frame.as_ref().is_some_and(|frame| frame.key == body.key);
        let holds_its_namesake = || units(self.source, &body.piece.op).iter().any(|unit| unit.key == body.key);
        body.key.is_module() && (!self.slots.contains_key(&body.key) || (is_named_as_top && holds_its_namesake()))
    }

    /// Puts the dump of an op in that op's place, and says whether it differs from what was there.
    pub fn put(&mut self, key: Key<'s>, new: &Piece) -> bool {
        if self.slots_of(key).len() > 1 {
            return self.put_among_namesakes(key, new);
        }
        let depth = self.depth_of(key);
        let old = match self.slots_of(key).first().map(|slot| slot.first.clone()) {
            Some(first) => {
                let earlier = self.replaced.insert(first.op.start, (first.op.clone(), new.clone()));
                Some(earlier.map_or(first, |(_, earlier)| earlier))
            }
            None => self.added.insert(key, new.clone()),
        };
        if depth < LOG_NESTING {
            self.find_slots(new, depth, old.as_ref());
        }
        old.is_none_or(|old| !self.is_alike(&old, new))
    }

    /// A dump that is like one of them changes nothing, so it needs no place.
    fn put_among_namesakes(&mut self, key: Key<'s>, new: &Piece) -> bool {
        let latest = |slot: &Slot| self.replaced.get(&slot.first.op.start).map_or(&slot.first, |(_, it)| it).clone();
        let unplaced = self.unplaced.iter().map(|(piece, _)| piece.clone());
        let known = Vec::from_iter(unplaced.chain(self.slots_of(key).iter().map(latest)));
        let has_changed = !known.iter().any(|old| self.is_alike(old, new));
        if has_changed {
            self.unplaced = Some(has_namesakes(key, new));
        }
        has_changed
    }

    fn is_alike(&mut self, old: &Piece, new: &Piece) -> bool {
        let within = Vec::from_iter(self.replaced_in(old).cloned());
        self.wording.are_alike([(old, &within), (new, &[])])
    }

    /// Whether the module is that one.
    pub fn is(&mut self, module: &Body<'s>) -> bool {
        if self.unplaced.is_some() || self.source[self.resources.clone()] != self.source[module.resources.clone()] {
            return false;
        }
        match self.frame.clone() {
            Some(frame) => self.added.is_empty() && self.is_alike(&frame.piece, &module.piece),
            None => {
                let is_bare = self.source[module.piece.op.clone()].lines().next().is_some_and(|it| !it.contains('='));
                let outer = units(self.source, &module.piece.op).into_iter().filter(|unit| unit.depth == 1);
                is_bare && outer.count() == self.added.len() && self.is_part_of(module)
            }
        }
    }

    /// Whether that module has all that is known of one which was never shown whole.
    pub fn is_part_of(&mut self, module: &Body<'s>) -> bool {
        let ours = if self.frame.is_none() && self.unplaced.is_none() { self.added.clone() } else { return false };
        let theirs: FxHashMap<_, _> =
            units(self.source, &module.piece.op).into_iter().map(|it| (it.key, it.range)).collect();
        let is_there = |(key, ours): (Key<'s>, Piece)| {
            theirs.get(&key).is_some_and(|range| self.is_alike(&ours, &module.piece.with_op(range.clone())))
        };
        ours.into_iter().all(is_there)
    }

    pub fn patchwork(&self) -> Patchwork {
        Patchwork {
            frame: self.frame.as_ref().map(|frame| frame.piece.clone()).unwrap_or_default(),
            replaced: self.replaced.values().cloned().collect(),
            added: self.added.values().cloned().collect(),
            resources: self.resources.clone(),
        }
    }
}

fn has_namesakes(key: Key, dump: &Piece) -> (Piece, Reason) {
    let ops = key.symbol.map_or("such ops".to_owned(), |symbol| format!("ops named @{symbol}"));
    (dump.clone(), reason!(Other, "the module has several {ops}, and the log does not say which this is"))
}

fn symbols_in(text: &str) -> impl Iterator<Item = &str> {
    let name_after = |at: usize| Some(lexer::tokens(&text[at + 1..]).next()?.text.trim_matches('"'));
    memchr::memchr_iter(b'@', text.as_bytes()).filter_map(name_after)
}
