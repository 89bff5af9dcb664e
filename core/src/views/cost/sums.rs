//! Finds the products that are added to a running sum: one that a loop carries, or that is loaded and stored back.
//!
//! A sum is followed back through casts and through *choices*, which are what a guard is at any level: the result of a
//! conditional or of a select, or an argument of the block in which branches join.

use super::edges::{carried_by_branches, handed_to_blocks};
use crate::dialects::affine::{self, Access, Parallel};
use crate::dialects::linalg::Structured;
use crate::dialects::{arith, llvm, math, memref, scf, tensor};
use crate::eval::meaning;
use crate::ir::{Def, Marks, Module, Op, OpView, Traits, Type, Value, ValueView};
use crate::limits::COST_STEPS;
use rustc_hash::FxHashSet;

pub struct Sums {
    elements: Marks<Value>,
    /// The arguments of the blocks that a branch goes back to.
    carried: Marks<Value>,
    /// The sums that were found to run.
    running: Marks<Value>,
    /// The multiplications in those.
    products: Marks<Op>,
    steps_left: usize,
}

/// A value on the way back from a sum.
#[derive(Clone, Copy)]
struct Term<'m> {
    value: ValueView<'m>,
    /// Whether an addition lies on that way. Choosing between a product and the sum so far adds nothing up.
    is_added: bool,
    /// Whether it is one side of a choice. That may be anything, such as a zero for padding or a bias to start from.
    is_chosen: bool,
}

impl Sums {
    pub fn among(module: &Module, ops: &[Op]) -> Self {
        let (elements, carried) = (elements(module, ops), carried_by_branches(module, ops));
        let (running, products) = Default::default();
        let mut sums = Self { elements, carried, running, products, steps_left: COST_STEPS + 4 * ops.len() };
        ops.iter().for_each(|&op| sums.add_sums_ending_in(module.op(op)));
        sums
    }

    /// Whether a running sum has that multiplication; `None` if the search ended too early to tell.
    pub fn has(&self, op: OpView) -> Option<bool> {
        let is_found = self.products.contains(op.id);
        (is_found || self.steps_left > 0).then_some(is_found)
    }

    pub fn multiplies_elements(&self, op: OpView) -> bool {
        match meaning(op) {
            arith::MULF | math::FMA => true,
            arith::MULI => {
                op.result(0).ty().shaped().is_some()
                    || *op.result(0).ty() != Type::Index && self.elements.contains(op.result(0).id)
            }
            _ => false,
        }
    }

    /// Looks at each sum that `end` stores, or hands to the next turn of a loop.
    fn add_sums_ending_in(&mut self, end: OpView) {
        if matches!(end.opcode(), memref::STORE | affine::STORE | llvm::STORE | tensor::INSERT) {
            let is_sum_so_far = |term: ValueView| term.defining_op().is_some_and(|load| is_same_place(load, end));
            return self.add_sum(end.operand(0), Some(&is_sum_so_far));
        }
        for (sum, argument) in handed_to_blocks(end) {
            if self.carried.contains(argument) {
                self.add_sum(end.module.value(sum), Some(&|term| term.id == argument));
            }
        }
        let ends_region = end.has(Traits::TERMINATOR) && end.successors().is_empty();
        let Some(parent) = end.parent().filter(|_| ends_region) else { return };
        let repeats = parent.is_loop() || Structured::of(parent).is_some_and(|nest| nest.reductions().contains(&true));
        let Some(arguments) = end.block().filter(|_| repeats).map(|block| end.module.arguments(block)) else { return };
        for (position, sum) in end.operands().enumerate() {
            if parent.is_parallel_loop() {
                if adds_up(parent, end, position) {
                    self.add_sum(sum, None);
                }
            } else if let Some(&carried) = arguments.iter().rev().nth(end.operands().len() - 1 - position) {
                self.add_sum(sum, Some(&|term| term.id == carried));
            }
        }
    }

    /// Takes the products among a sum's terms, provided that its only other term is the sum so far.
    fn add_sum(&mut self, sum: ValueView, is_sum_so_far: Option<&dyn Fn(ValueView) -> bool>) {
        let mut terms = vec![Term { value: sum, is_added: is_sum_so_far.is_none(), is_chosen: false }];
        let (mut products, mut is_running) = (Vec::new(), is_sum_so_far.is_none());
        let mut seen: [FxHashSet<Value>; 2] = Default::default();
        while let Some(term @ Term { value, is_added, is_chosen }) = terms.pop() {
            let Some(steps_left) = self.steps_left.checked_sub(1) else { return };
            self.steps_left = steps_left;
            // An unrolled loop stores a sum, and goes on with it.
            if is_sum_so_far.is_some_and(|is_it| is_it(value)) || self.running.contains(value.id) {
                is_running |= is_added;
                continue;
            }
            if !seen[usize::from(is_added)].insert(value.id) {
                continue;
            }
            let added = |value| Term { value, is_added: true, is_chosen: false };
            match value.defining_op().map(|op| (op, meaning(op))) {
                Some((op, arith::ADDF | arith::ADDI)) => terms.extend(op.operands().map(added)),
                Some((op, arith::EXTF | arith::EXTSI | arith::EXTUI | arith::TRUNCF | arith::TRUNCI)) => {
                    terms.push(Term { value: op.operand(0), ..term });
                }
                // A sum of squares is a norm or a variance.
                Some((op, opcode)) if self.multiplies_elements(op) && op.operand(0).id != op.operand(1).id => {
                    products.extend((is_added || opcode == math::FMA).then_some(op.id));
                    terms.extend(op.operands().skip(2).map(added));
                }
                _ => {
                    let sides = if self.carried.contains(value.id) { Vec::new() } else { sides_of_choice(value) };
                    if sides.is_empty() && !is_chosen {
                        return;
                    }
                    terms.extend(sides.into_iter().map(|value| Term { value, is_added, is_chosen: true }));
                }
            }
        }
        if is_running && !products.is_empty() {
            self.running.insert(sum.id);
            products.into_iter().for_each(|product| _ = self.products.insert(product));
        }
    }
}

/// The values that a choice may be. None for any other value.
fn sides_of_choice(value: ValueView) -> Vec<ValueView> {
    let module = value.module;
    match (value.def(), value.defining_op()) {
        (_, Some(op)) if meaning(op) == arith::SELECT => vec![op.operand(1), op.operand(2)],
        (_, Some(op)) if op.is_conditional() => {
            value.senders().into_iter().map(|(end, position)| module.op(end).operand(position)).collect()
        }
        (Def::Argument(block, _), _) => {
            let handed = module.branches_to(block).flat_map(handed_to_blocks);
            handed.filter(|&(_, argument)| argument == value.id).map(|(side, _)| module.value(side)).collect()
        }
        _ => Vec::new(),
    }
}

/// The integers that come from the elements of a tensor or a buffer, and so are no indices or sizes.
fn elements(module: &Module, ops: &[Op]) -> Marks<Value> {
    let (mut elements, mut pending) = (Marks::default(), Vec::new());
    let integer_result = |op: OpView| op.result(0).element().is_int().then(|| op.result(0).id);
    for op in ops.iter().map(|&op| module.op(op)) {
        if op.has(Traits::SCALAR_BODY) || Structured::of(op).is_some() {
            pending.extend(op.region_arguments());
        }
        pending.extend(integer_result(op).filter(|_| is_load(op)));
    }
    while let Some(element) = pending.pop() {
        if !elements.insert(element) {
            continue;
        }
        for user in module.value(element).users() {
            pending.extend(integer_result(user));
            let mut handed = handed_to_blocks(user);
            let ends_region = user.has(Traits::TERMINATOR) && user.successors().is_empty();
            if let Some(conditional) = user.parent().filter(|parent| ends_region && parent.is_conditional()) {
                handed.extend(user.operand_ids().into_iter().zip(conditional.result_ids()));
            }
            pending.extend(handed.into_iter().filter(|&(given, _)| given == element).map(|(_, receiver)| receiver));
        }
    }
    elements
}

fn is_load(op: OpView) -> bool {
    matches!(op.opcode(), memref::LOAD | affine::LOAD | llvm::LOAD | tensor::EXTRACT)
}

/// Whether a parallel loop adds up what its turns give at that position.
fn adds_up(parallel: OpView, end: OpView, position: usize) -> bool {
    if end.is(scf::REDUCE) {
        let combiner = end.entry(position).and_then(|block| end.module.ops_in(block).next());
        return combiner.is_some_and(|op| matches!(op.opcode(), arith::ADDF | arith::ADDI));
    }
    let reduction = Parallel::of(parallel).and_then(|it| it.reductions.get(position)?.combiner());
    matches!(reduction, Some(arith::ADDF | arith::ADDI))
}

fn is_same_place(load: OpView, store: OpView) -> bool {
    is_load(load)
        && Access::of(load).map(|it| it.indices.results) == Access::of(store).map(|it| it.indices.results)
        && load.operands().len() + 1 == store.operands().len()
        && load.operands().zip(store.operands().skip(1)).all(|(a, b)| is_same(a, b, &mut 256))
}

/// Whether two values are computed alike, as an address is that was lowered once for a load and once for a store.
fn is_same(a: ValueView, b: ValueView, patience: &mut u32) -> bool {
    let (Some(ours), Some(theirs), Some(rest), true) =
        (a.defining_op(), b.defining_op(), patience.checked_sub(1), a.id != b.id)
    else {
        return a.id == b.id;
    };
    *patience = rest;
    ours.kind() == theirs.kind()
        && ours.has(Traits::PURE)
        && ours.regions().is_empty()
        && (ours.results().len(), ours.operands().len()) == (1, theirs.operands().len())
        && ours.attrs() == theirs.attrs()
        && ours.operands().zip(theirs.operands()).all(|(a, b)| is_same(a, b, patience))
}
