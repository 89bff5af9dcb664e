//! Gives values and blocks the names that MLIR gives them.

use crate::ir::{Block, Module, Name, Op, OpView, Region, Table, Value};
use crate::text::Grammar;
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Clone, Copy, Default)]
pub(super) enum Label {
    #[default]
    Unknown,
    Number(u32),
    Argument(u32),
    /// An index into [`Names::words`].
    Word(u32),
}

/// Results share a label up to the next one that has its own: `%0:2` defines `%0#0` and `%0#1`.
#[derive(Clone, Copy, Default)]
pub(super) struct ValueName {
    pub label: Label,
    pub position: u32,
    pub group_size: u32,
}

/// A region counts on from where its parent's region ended, so sibling regions use the same names.
#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

#[derive(Default)]
pub(super) struct Names {
    pub values: Table<Value, ValueName>,
    /// The position of each in its region.
    pub blocks: Table<Block, u32>,
    pub words: Vec<Rc<str>>,
}

struct Naming<'a> {
    module: &'a Module,
    grammar: &'a Grammar,
    /// The generic form takes no hints from ops, and never uses a number twice.
    generic: bool,
    names: Names,
    next: Counters,
    taken: FxHashSet<Rc<str>>,
    /// `taken` in order, so that leaving a region can free its words.
    history: Vec<Rc<str>>,
    /// The word that is being tried. It is kept to spare allocating.
    candidate: String,
}

impl Names {
    pub(super) fn of(module: &Module, op: Op, grammar: &Grammar, generic: bool) -> Self {
        let (names, next, taken, history, candidate) = Default::default();
        let mut naming = Naming { module, grammar, generic, names, next, taken, history, candidate };
        naming.results(module.op(op));
        naming.regions_within(&[op]);
        naming.names
    }

    pub(super) fn add_word(&mut self, word: Rc<str>) -> Label {
        self.words.push(word);
        Label::Word(self.words.len() as u32 - 1)
    }
}

impl Naming<'_> {
    fn regions_within(&mut self, ops: &[Op]) {
        let (counters, words) = (self.next, self.history.len());
        // The order shows only in the generic form, whose numbers run from the last region to the first.
        for owner in ops.iter().rev().map(|&op| self.module.op(op)) {
            for &region in owner.regions().iter().rev() {
                self.region(owner, region);
                if !self.generic {
                    self.next = counters;
                }
                self.history.drain(words..).for_each(|word| _ = self.taken.remove(&word));
            }
        }
    }

    fn region(&mut self, owner: OpView, region: Region) {
        let namer = self.grammar.syntax(owner.kind()).and_then(|syntax| syntax.argument_name).filter(|_| !self.generic);
        let mut with_regions = Vec::new();
        for (index, &block) in self.module.blocks(region).iter().enumerate() {
            self.names.blocks.set(block, index as u32);
            for (position, &argument) in self.module.arguments(block).iter().enumerate() {
                let label = match namer.filter(|_| index == 0).and_then(|namer| namer(owner, position)) {
                    None if index == 0 => Label::Argument(post_increment(&mut self.next.argument)),
                    hint => self.label(hint),
                };
                self.names.values.set(argument, ValueName { label, position: 0, group_size: 1 });
            }
            for op in self.module.ops_in(block) {
                self.results(op);
                with_regions.extend((!op.regions().is_empty()).then_some(op.id));
            }
        }
        self.regions_within(&with_regions);
    }

    fn results(&mut self, op: OpView) {
        let namer = self.grammar.syntax(op.kind()).and_then(|syntax| syntax.result_name).filter(|_| !self.generic);
        let hint = |index| namer.and_then(|namer| namer(op, index));
        let (count, mut start) = (op.results().len(), 0);
        while start < count {
            let end = (start + 1..count).find(|&index| hint(index).is_some()).unwrap_or(count);
            let label = self.label(hint(start));
            for index in start..end {
                let (position, group_size) = ((index - start) as u32, (end - start) as u32);
                self.names.values.set(op.result(index).id, ValueName { label, position, group_size });
            }
            start = end;
        }
    }

    fn label(&mut self, hint: Option<Name>) -> Label {
        let Some(hint) = hint else { return Label::Number(post_increment(&mut self.next.value)) };
        hint.as_ref().clone_into(&mut self.candidate);
        while self.taken.contains(self.candidate.as_str()) {
            self.candidate.truncate(hint.len());
            self.candidate.push('_');
            self.candidate.push_str(itoa::Buffer::new().format(post_increment(&mut self.next.conflict)));
        }
        let word: Rc<str> = self.candidate.as_str().into();
        self.taken.insert(word.clone());
        self.history.push(word.clone());
        self.names.add_word(word)
    }
}

fn post_increment(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}
