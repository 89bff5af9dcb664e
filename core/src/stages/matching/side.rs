//! One of two modules that are being matched: its ops in order, each with hashes of what it says.

use crate::ir::{Location, Module, Op, OpView, Type};
use crate::sorting::Sorting;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

pub fn hash_all<T: Hash>(values: impl IntoIterator<Item = T>) -> u64 {
    values.into_iter().fold(1, |sum, value| hash((sum, value)))
}

/// The same for a tensor and for the buffer that holds it.
pub fn hash_of_shapes<'t>(types: impl Iterator<Item = &'t Type>) -> u64 {
    hash_all(types.map(|ty| (ty.shape(), ty.element())))
}

/// How much two ops have in common, the most first.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Their wording, and that of all ops within them.
    Whole,
    /// Their name, attributes and types.
    Wording,
    /// As `Whole`, but that one may work on buffers and the other on tensors.
    Shapes,
    Name,
}

#[derive(Clone, Default)]
pub struct Facts {
    /// In [`Side::ops`].
    pub position: usize,
    /// The innermost symbol around the op, or the op itself, that both modules have.
    pub scope: u64,
    pub location: Option<u64>,
    /// The wording of all ops within it.
    pub body: u64,
    /// By [`Likeness`].
    likenesses: [u64; 4],
}

pub struct Side<'m> {
    /// Scope by scope, in an order that both sides share, and within a scope in the order of the text.
    pub ops: Vec<OpView<'m>>,
    pub facts: SecondaryMap<Op, Facts>,
    /// The op of the other side that each is paired with.
    pub partners: SecondaryMap<Op, Option<OpView<'m>>>,
}

impl<'m> Side<'m> {
    pub fn both(before: &'m Module, after: &'m Module) -> [Self; 2] {
        let [mut before, mut after] = [before, after].map(Self::of);
        let symbols = [&before, &after].map(|side| side.all(|facts| Some(facts.scope)));
        before.arrange(&symbols[1]);
        after.arrange(&symbols[0]);

        // A location that is new tells nothing: the modules may come from two files.
        let known = before.all(|facts| facts.location);
        for facts in after.facts.values_mut() {
            facts.location = facts.location.filter(|location| known.contains(location));
        }
        [before, after]
    }

    fn of(module: &'m Module) -> Self {
        let ops: Vec<_> = module.preorder(module.root).into_iter().map(|op| module.op(op)).collect();
        let mut facts = SecondaryMap::<Op, Facts>::new();
        for &op in ops.iter().rev() {
            let body = hash_all(op.children().map(|child| facts[child.id].likenesses[Likeness::Whole as usize]));
            let types = (hash_all(op.operand_types()), hash_all(op.result_types()));
            let wording = hash((op.name(), op.attrs(), types));
            let shapes = hash((op.name(), op.attrs(), hash_of_shapes(op.operand_types()), body));
            // An op with no operands is all in its attributes and its type.
            let loosened = |loose| if op.operands().len() == 0 && op.regions().is_empty() { wording } else { loose };
            let likenesses = [hash((wording, body)), wording, loosened(shapes), loosened(hash(op.name()))];
            facts[op.id] = Facts { body, likenesses, ..Facts::default() };
        }
        let mut locations = FxHashMap::default();
        for &op in &ops {
            let outer = op.parent().map(|parent| facts[parent.id].scope);
            facts[op.id].scope = outer.map_or(0, |outer| op.symbol_name().map_or(outer, |name| hash((1, outer, name))));
            let written = op.loc().written.as_ref().filter(|written| ***written != Location::Unknown);
            facts[op.id].location = written.map(|it| *locations.entry(Rc::as_ptr(it)).or_insert_with(|| hash(it)));
        }
        Self { ops, facts, partners: SecondaryMap::new() }
    }

    fn all(&self, fact: impl Fn(&Facts) -> Option<u64>) -> FxHashSet<u64> {
        self.ops.iter().filter_map(|op| fact(&self.facts[op.id])).collect()
    }

    /// A symbol that the other side lacks is no scope, since it may have been renamed.
    fn arrange(&mut self, others: &FxHashSet<u64>) {
        for op in &self.ops {
            if let Some(parent) = op.parent().filter(|_| !others.contains(&self.facts[op.id].scope)) {
                self.facts[op.id].scope = self.facts[parent.id].scope;
            }
        }
        self.ops.order_by_key(|op| self.facts[op.id].scope);
        for (position, op) in self.ops.iter().enumerate() {
            self.facts[op.id].position = position;
        }
    }

    pub fn likeness(&self, op: OpView, likeness: Likeness) -> u64 {
        self.facts[op.id].likenesses[likeness as usize]
    }

    pub fn is_free(&self, op: OpView) -> bool {
        self.partners[op.id].is_none()
    }

    /// The ops that have no partner yet.
    pub fn free(&self) -> impl Iterator<Item = OpView<'m>> {
        self.ops.iter().copied().filter(|&op| self.is_free(op))
    }
}
