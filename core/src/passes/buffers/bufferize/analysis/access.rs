//! What each op would do with the buffers of its operands, if it worked in place.

use crate::dialects::Bufferize::{self, *};
use crate::dialects::bufferization::gives_empty_tensor;
use crate::dialects::shaped::window::{self, Window};
use crate::dialects::shaped::{Extent, shape_of};
use crate::ir::{self, Attr, Def, Module, Op, OpView, Sender, Value, ValueView};
use crate::known_faults::{Fault, STORE_LOSES_TENSOR, WRITE_TO_RETURNED_CONSTANT};
use crate::passes::buffers::bufferize::calls::Calls;
use crate::passes::buffers::bufferize::interface::how_within;
use crate::rewrite::Edge;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand {
    pub op: Op,
    pub index: usize,
}

/// How the buffer of a result relates to that of an operand.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Same,
    /// It is the whole of this buffer, or the whole of another.
    OneOf,
    MayOverlap,
}

/// What a function does with one of its arguments.
#[derive(Default)]
pub struct Summary {
    pub reads: bool,
    pub writes: bool,
    pub results: Vec<(usize, Relation)>,
}

pub struct Accesses<'m> {
    pub module: &'m Module,
    pub calls: &'m Calls,
    pub boundaries: bool,
    /// The faults of MLIR 22 that this analysis repeats.
    pub faults: &'m [&'static Fault],
    pub summaries: FxHashMap<(Op, usize), Summary>,
    /// The results, by function and position, that may lie in a constant or a global.
    pub read_only_results: FxHashSet<(Op, usize)>,
    /// For a value that is known to have the very buffer of an earlier one, the first such value.
    pub same_as: FxHashMap<Value, Value>,
    /// For the results of conditionals, what `is_definition` found. Each asks it of all the conditionals within.
    written_within: RefCell<FxHashMap<Value, bool>>,
}

pub fn tensor_operands(op: OpView<'_>) -> impl Iterator<Item = Operand> {
    (0..op.operands().len())
        .filter(move |&at| op.operand(at).ty().is_tensor())
        .map(move |index| Operand { op: op.id, index })
}

/// The arguments of one of the op's regions.
pub fn arguments(op: OpView<'_>, region: usize) -> &[Value] {
    op.entry(region).map_or(&[], |block| op.module.arguments(block))
}

/// The operand with which one of the op's regions hands on its value of that position.
pub fn yielded(op: OpView, region: usize, position: usize) -> Option<Operand> {
    let last = op.sender(Sender::End(region))?;
    Some(Operand { op: last.id, index: last.forwarded().nth(position)? })
}

impl<'m> Accesses<'m> {
    pub fn new(module: &'m Module, calls: &'m Calls, boundaries: bool, faults: &'m [&'static Fault]) -> Self {
        let (summaries, read_only_results, same_as, written_within) = Default::default();
        Self { module, calls, boundaries, faults, summaries, read_only_results, same_as, written_within }
    }

    pub fn value(&self, operand: Operand) -> ValueView<'m> {
        self.module.op(operand.op).operand(operand.index)
    }

    pub fn uses(&self, value: Value) -> impl Iterator<Item = Operand> {
        self.module.uses(value).map(|used| self.module.user(used)).map(|(op, index)| Operand { op, index })
    }

    /// Whether the op keeps its tensors, so that it may do anything with their buffers.
    pub fn is_opaque(&self, op: OpView) -> bool {
        self.how(op) == Never
    }

    fn how(&self, op: OpView) -> Bufferize {
        how_within(op, self.boundaries)
    }

    fn summary(&self, operand: Operand) -> Option<&Summary> {
        self.summaries.get(&(*self.calls.callees.get(&operand.op)?, operand.index))
    }

    pub fn reads(&self, operand: Operand) -> bool {
        let (op, index) = (self.module.op(operand.op), operand.index);
        let argument = |position| arguments(op, 0).get(position).copied();
        match self.how(op) {
            Measure(_) | Select | Branch => false,
            View(_) => match op.view_kind() {
                Some(ir::View::Cast | ir::View::Expand | ir::View::Window) => false,
                Some(ir::View::Reshape) => index == 1,
                // Merging axes may take a copy.
                Some(ir::View::Collapse | ir::View::Base | ir::View::Reinterpret) | None => true,
            },
            Materialize => index == 0,
            InsertSlice => !op.destinations().contains(&index) || !overwrites_all(op),
            GlobalStore => !self.faults.contains(&&STORE_LOSES_TENSOR),
            Call => self.summary(operand).is_none_or(|summary| summary.reads),
            For => {
                may_not_run(op)
                    || argument(index + op.counters() - op.forwarded().start)
                        .is_some_and(|carried| self.is_read(carried))
            }
            LoopNest => argument(index).is_some_and(|element| self.module.value(element).is_used()),
            Never | Empty | Allocate | Load | Store | Concat | Pad | FromElements | Generate | Constant | Global
            | GlobalLoad | Function | Return | Conditional | While | Yield | ToTensor | ToBuffer => true,
        }
    }

    pub fn writes(&self, operand: Operand) -> bool {
        let op = self.module.op(operand.op);
        match self.how(op) {
            Never | For | While => true,
            Store | InsertSlice | Materialize | LoopNest => op.destinations().contains(&operand.index),
            GlobalStore => self.faults.contains(&&STORE_LOSES_TENSOR),
            ToBuffer => !op.flag("read_only"),
            Call => self.summary(operand).is_none_or(|summary| summary.writes),
            Empty | Allocate | Measure(_) | Load | View(_) | Concat | Pad | FromElements | Generate | Constant
            | Global | GlobalLoad | Select | Function | Return | Branch | Conditional | Yield | ToTensor => false,
        }
    }

    /// The values that would share the operand's buffer.
    pub fn aliases(&self, operand: Operand) -> Vec<(Value, Relation)> {
        let (op, index) = (self.module.op(operand.op), operand.index);
        let result = |position, relation| vec![(op.result(position).id, relation)];
        let any_result = || op.results().map(|result| (result.id, Relation::MayOverlap)).collect();
        let mut aliases = match self.how(op) {
            Never => any_result(),
            View(_) if index > 0 => Vec::new(),
            View(_) if op.view_kind() == Some(ir::View::Window) => result(0, Relation::MayOverlap),
            View(_) => result(0, Relation::Same),
            Store | InsertSlice | Materialize | LoopNest => op
                .destinations()
                .position(|at| at == index)
                .map_or_else(Vec::new, |position| result(position, Relation::Same)),
            Select => result(0, Relation::OneOf),
            Yield => {
                let conditional = op.parent().filter(|parent| parent.is_conditional());
                Vec::from_iter(conditional.map(|parent| (parent.result(index).id, Relation::OneOf)))
            }
            For | While => {
                let position = index - op.forwarded().start;
                let is_alike = op.result(position).ty() == op.operand(index).ty();
                if is_alike { result(position, self.loop_relation(op, position)) } else { Vec::new() }
            }
            Branch => Vec::from_iter(Edge::all_from(op).find_map(|(edge, block)| {
                let position = edge.operand_range(self.module)?.position(|at| at == index)?;
                Some((*self.module.arguments(block).get(position)?, Relation::OneOf))
            })),
            Call => self.summary(operand).map_or_else(any_result, |summary| {
                summary.results.iter().map(|&(position, relation)| (op.result(position).id, relation)).collect()
            }),
            Empty | Allocate | Measure(_) | Load | Concat | Pad | FromElements | Generate | Constant | Global
            | GlobalLoad | GlobalStore | Function | Return | Conditional | ToTensor | ToBuffer => Vec::new(),
        };
        aliases.retain(|&(value, _)| self.module.type_of(value).is_tensor());
        aliases
    }

    /// The operands whose buffer a result would share.
    pub fn sources(&self, value: Value) -> Vec<(Operand, Relation)> {
        let Some(op) = self.module.value(value).defining_op() else { return Vec::new() };
        if self.how(op) == Conditional {
            let senders = self.module.value(value).senders().into_iter();
            return senders.map(|(op, index)| (Operand { op, index }, Relation::OneOf)).collect();
        }
        let source = |operand| Some((operand, self.aliases(operand).into_iter().find(|alias| alias.0 == value)?.1));
        tensor_operands(op).filter_map(source).collect()
    }

    pub fn first_with_buffer(&self, value: Value) -> Value {
        self.same_as.get(&value).copied().unwrap_or(value)
    }

    pub fn are_same(&self, a: Value, b: Value) -> bool {
        self.first_with_buffer(a) == self.first_with_buffer(b)
    }

    /// Whether a region of a loop hands on, at that position, the very buffer that it was given there.
    pub fn hands_back(&self, op: OpView, region: usize, position: usize) -> bool {
        let given = arguments(op, region).get(position + op.counters());
        given.zip(yielded(op, region, position)).is_some_and(|(&given, last)| self.are_same(given, self.value(last).id))
    }

    pub fn loop_relation(&self, op: OpView, position: usize) -> Relation {
        let keeps = (0..op.regions().len()).all(|region| self.hands_back(op, region, position));
        if keeps { Relation::Same } else { Relation::MayOverlap }
    }

    /// Whether a call gives this value, and it may lie in a constant or a global.
    pub fn is_returned_read_only(&self, value: ValueView) -> bool {
        let Def::Result(call, position) = value.def() else { return false };
        let callee = self.calls.callees.get(&call).filter(|_| !self.faults.contains(&&WRITE_TO_RETURNED_CONSTANT));
        callee.is_some_and(|&callee| self.read_only_results.contains(&(callee, position as usize)))
    }

    pub fn is_writable(&self, value: ValueView) -> bool {
        match value.def() {
            Def::Result(op, _) => match self.how(self.module.op(op)) {
                _ if self.is_returned_read_only(value) => false,
                ToTensor => self.module.op(op).flag("writable"),
                how => !matches!(how, Never | Constant | GlobalLoad),
            },
            Def::Argument(block, position) => self.module.block_owner(block).is_some_and(|owner| {
                let owner = self.module.op(owner);
                let all = owner.attr("arg_attrs").and_then(Attr::as_array).filter(|_| owner.entry(0) == Some(block));
                let marked = match all.and_then(|all| all.get(position as usize)) {
                    Some(Attr::Dict(attrs)) => attrs.get("bufferization.writable").and_then(Attr::as_int),
                    _ => None,
                };
                !self.is_opaque(owner) && marked != Some(0)
            }),
            Def::Pending => false,
        }
    }

    /// Whether anything reads the value's elements, be it through views.
    pub fn is_read(&self, value: Value) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            for operand in self.uses(value) {
                if self.reads(operand) {
                    return true;
                }
                if !self.writes(operand) {
                    pending.extend(
                        self.aliases(operand).into_iter().map(|alias| alias.0).filter(|&alias| seen.insert(alias)),
                    );
                }
            }
        }
        false
    }

    pub fn is_read_through(&self, operand: Operand) -> bool {
        self.aliases(operand).into_iter().any(|(alias, _)| self.is_read(alias))
    }

    /// Walks up from a value through the buffers that it would share. Gives the values at which `stop` holds, and
    /// whether every path ended at one.
    pub fn trace(&self, start: Value, stop: &dyn Fn(ValueView) -> bool) -> (Vec<Value>, bool) {
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        let (mut found, mut is_complete) = (Vec::new(), true);
        while let Some(value) = pending.pop() {
            if stop(self.module.value(value)) {
                found.push(value);
                continue;
            }
            let sources = self.sources(value);
            is_complete &= !sources.is_empty();
            pending
                .extend(sources.into_iter().map(|(source, _)| self.value(source).id).filter(|&next| seen.insert(next)));
        }
        (found, is_complete)
    }

    /// The values whose making wrote the elements of this one. There are none if its elements are undefined.
    pub fn definitions(&self, value: Value) -> Vec<Value> {
        self.trace(value, &|value| self.is_definition(value)).0
    }

    fn is_definition(&self, value: ValueView) -> bool {
        let Some(op) = value.defining_op() else { return true };
        let sources = self.sources(value.id);
        if self.how(op) == Conditional {
            if let Some(&known) = self.written_within.borrow().get(&value.id) {
                return known;
            }
            let is_within = |value: ValueView| {
                value.defining_op().is_some_and(|maker| maker.ancestors().any(|around| around.id == op.id))
            };
            let is_written = sources.into_iter().any(|(source, _)| {
                let (ends, _) =
                    self.trace(self.value(source).id, &|value| !is_within(value) || self.is_definition(value));
                ends.into_iter().any(|end| is_within(self.module.value(end)))
            });
            self.written_within.borrow_mut().insert(value.id, is_written);
            return is_written;
        }
        !gives_empty_tensor(op) && (sources.is_empty() || sources.into_iter().any(|(source, _)| self.writes(source)))
    }
}

fn overwrites_all(insert: OpView) -> bool {
    let sizes = shape_of(insert.result(0)).iter().map(|&size| Extent::Static(size));
    window::is_leading(insert) && sizes.eq(Window::of(insert).sizes)
}

fn may_not_run(for_op: OpView) -> bool {
    for_op.operand(0).constant_int().zip(for_op.operand(1).constant_int()).is_none_or(|(lower, upper)| upper <= lower)
}
