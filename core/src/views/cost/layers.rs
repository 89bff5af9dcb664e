//! Traces the ops of a stage to the layers of the input.
//!
//! An op that a pass makes or copies keeps the place in the source of the op that it came from, also when it is fused
//! into another. Between another program's dumps, the inferred matches lead back instead.

use super::elided::{Merged, UNKNOWN_BYTES};
use super::figures::Figures;
use super::products::{self, Products};
use crate::diagnostic::Span;
use crate::dialects::linalg::Structured;
use crate::ir::{Marks, Module, Op, OpView, Traits};
use crate::stages::descent::{Descent, reach};
use crate::stages::{Part, Stages};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

pub struct Layers<'s> {
    stages: &'s Stages,
    part: &'s Part,
    stage: usize,
    pub input_stage: usize,
    /// `None` if it is not needed, or too many dumps away.
    input: Option<&'s Module>,
    /// The op of the input that starts at each offset, if the passes were Stepdown's own.
    at_offset: Option<FxHashMap<u32, Op>>,
    multiply_adds: Products,
    pub merged: Merged,
}

impl<'s> Layers<'s> {
    /// Without `by_layer`, no other dump is read.
    pub fn of(stages: &'s Stages, part: &'s Part, stage: usize, by_layer: bool) -> Self {
        let is_own_work = !part.is_log && part.shares_handles(0, stage);
        let first = (is_own_work || by_layer && reach(stages, part, stage).start == 0)
            .then(|| (0..=stage).find_map(|stage| Some((stage, part.module(stage)?.as_ref()))));
        let (input_stage, input) = first.flatten().map_or((0, None), |(stage, module)| (stage, Some(module)));
        let (multiply_adds, merged) = Default::default();
        let mut layers = Self { stages, part, stage, input_stage, input, at_offset: None, multiply_adds, merged };
        if let Some(input) = input.filter(|_| is_own_work && stage > 0) {
            layers.multiply_adds = products::multiply_adds(input, &|_| None);
            if let Some(module) = part.module(stage) {
                layers.merged = Merged::between(input, module);
            }
            let mut at_offset = FxHashMap::default();
            // Upgrading an op, or filling in a named op's body, gives several ops one place.
            for op in input.postorder(input.root).into_iter().map(|op| input.op(op)) {
                let known = at_offset.entry(op.span().start).or_insert(op.id);
                if op.span() != Span::default() && !layers.multiply_adds.ops.contains(*known) {
                    *known = op.id;
                }
            }
            layers.at_offset = Some(at_offset);
        }
        layers
    }

    pub fn is_from_product(&self, op: OpView) -> Option<bool> {
        let source = *self.at_offset.as_ref()?.get(&op.span().start)?;
        (!self.multiply_adds.undecided.contains(source)).then(|| self.multiply_adds.ops.contains(source))
    }

    fn source_of(&self, op: OpView) -> Option<Op> {
        if let Some(at_offset) = &self.at_offset {
            return at_offset.get(&op.span().start).copied().filter(|_| op.span() != Span::default());
        }
        let mut passes =
            (self.input_stage + 1..=self.stage).rev().filter_map(|it| Descent::of(self.stages, self.part, it));
        passes.try_fold(op.id, |op, descent| descent.source_of(op))
    }

    /// The sum of the entries for each layer that has any, in the input's order. The rest comes last.
    pub fn sum(&self, module: &Module, entries: &[(Op, Figures)]) -> Vec<(Option<OpView<'s>>, Figures)> {
        let (ops, layer_of) =
            self.input.map(|input| (input.preorder(input.root), layer_of_each(input))).unwrap_or_default();
        let (mut sums, mut rest) = (vec![Figures::ZERO; layer_of.len()], Figures::ZERO);
        let traced = entries.iter().map(|&(op, it)| (self.input.and_then(|_| self.source_of(module.op(op))), it));
        // A layer whose weights were merged into another's has no entry for them.
        let merged = self.merged.in_input.iter().map(|&constant| (Some(constant), UNKNOWN_BYTES));
        for (source, figures) in traced.chain(merged) {
            let layer = source.and_then(|source| *layer_of.get(source.index())?);
            let sum = layer.map_or(&mut rest, |layer| &mut sums[layer.index()]);
            *sum = sum.plus(figures);
        }
        let layers = ops.into_iter().map(|op| (self.input.map(|input| input.op(op)), sums[op.index()]));
        layers.chain([(None, rest)]).filter(|(_, figures)| *figures != Figures::ZERO).collect()
    }
}

/// By op, the one that it counts for: itself, the nest that it is part of, or the first user of what it only provides.
fn layer_of_each(input: &Module) -> Vec<Option<Op>> {
    let (ops, mut providers) = (input.preorder(input.root), Marks::default());
    let (mut layer_of, mut first_user) = (vec![None; input.ops_created()], vec![None; input.ops_created()]);
    for op in ops.iter().skip(1).map(|&op| input.op(op)) {
        let is_in_nest = |parent: &OpView| {
            parent.counters() > 0
                || Structured::of(*parent).is_some()
                || layer_of[parent.id.index()].is_some_and(|it| it != parent.id)
        };
        layer_of[op.id.index()] = op.parent().filter(is_in_nest).map_or(Some(op.id), |it| layer_of[it.id.index()]);
        let only_moves = op.operands().len() == 0 || op.has(Traits::MOVES_ELEMENTS) || op.view_kind().is_some();
        let mut makers = op.operands().map(|operand| operand.defining_op());
        for maker in makers.clone().flatten().filter(|_| !op.has(Traits::TERMINATOR)) {
            first_user[maker.id.index()].get_or_insert(op.id);
        }
        if only_moves
            && op.regions().is_empty()
            && makers.all(|maker| maker.is_some_and(|it| providers.contains(it.id)))
        {
            providers.insert(op.id);
        }
    }
    for &op in ops.iter().rev().filter(|&&op| providers.contains(op)) {
        if let Some(user) = first_user[op.index()] {
            layer_of[op.index()] = layer_of[user.index()];
        }
    }
    layer_of
}

/// Of its result, or else of what it writes.
pub fn shape(op: OpView) -> String {
    let shown = op.destination_of(0).map_or(op.result(0), |position| op.operand(position)).ty();
    let text = shown.to_string();
    let within = text.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
    within.filter(|_| shown.shaped().is_some()).unwrap_or("").to_owned()
}
