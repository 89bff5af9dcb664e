//! Finds the ops that do the multiply-adds of convolutions and matrix products.
//!
//! In the input those are TOSA's own ops, and each product of elements that is added to a running sum. Passes can hide
//! that form, or give it to an elementwise product that they fuse with a reduction. So in a later stage a
//! multiplication counts if the op that it was made from did.

use super::number::Number;
use super::values::Values;
use crate::dialects::affine::{self, Access, Parallel};
use crate::dialects::linalg::Structured;
use crate::dialects::{arith, llvm, math, memref, scf, tensor, tosa};
use crate::eval::meaning;
use crate::ir::{Marks, Module, Op, OpView, Traits, Type, Value, ValueView};

/// `is_from_product` is `None` for an op whose origin is not known.
pub fn multiply_adds(module: &Module, is_from_product: &dyn Fn(OpView) -> Option<bool>) -> Marks<Op> {
    let ops = module.preorder(module.root);
    let mut finder = Finder { elements: elements(module, &ops), summed: Marks::default(), seen: Marks::default() };
    ops.iter().for_each(|&op| finder.add_sums_ending_in(module.op(op)));
    let mut found = Marks::default();
    for op in ops.into_iter().map(|op| module.op(op)) {
        let multiplies = op.is(tosa::MUL) || finder.multiplies_elements(op);
        if is_whole_product(op) || multiplies && is_from_product(op).unwrap_or(finder.summed.contains(op.id)) {
            found.insert(op.id);
        }
    }
    found
}

fn is_whole_product(op: OpView) -> bool {
    op.has(Traits::ACCUMULATES) && op.slot("weight").len() > 0
        || matches!(op.opcode(), tosa::MATMUL | tosa::MATMUL_T_BLOCK_SCALED)
}

/// How many one of the [`multiply_adds`] does each time that it runs. Those with padding count.
pub fn count(op: OpView, values: &Values) -> Option<Number> {
    let (input, weight, result) = (op.operand(0), op.operand(1), op.result(0));
    // A size that the result's type leaves open may be an operand's.
    let size = |axis, other: ValueView, its_axis| values.size(result, axis).or_else(|| values.size(other, its_axis));
    let places = match op.opcode() {
        tosa::MATMUL | tosa::MATMUL_T_BLOCK_SCALED => {
            let (b, width) = if op.is(tosa::MATMUL) { (weight, 2) } else { (op.operand(2), 1) };
            let outputs = size(0, input, 0)?.times(&size(1, input, 1)?)?.times(&size(2, b, width)?)?;
            return outputs.times(&values.size(input, 2).or_else(|| values.size(b, 3 - width))?);
        }
        tosa::TRANSPOSE_CONV2D => values.volume(input, 0..3)?,
        _ if is_whole_product(op) => size(0, input, 0)?.times(&values.volume(result, 1..weight.ty().rank()? - 1)?)?,
        _ => return values.elements(result),
    };
    places.times(&values.elements(weight)?)
}

/// The integers that come from the elements of a tensor or a buffer, and so are no indices or sizes.
fn elements(module: &Module, ops: &[Op]) -> Marks<Value> {
    let mut elements = Marks::default();
    for op in ops.iter().map(|&op| module.op(op)) {
        if op.has(Traits::SCALAR_BODY) || Structured::of(op).is_some() {
            op.region_arguments().into_iter().for_each(|argument| _ = elements.insert(argument));
        }
        let reads = matches!(op.opcode(), memref::LOAD | affine::LOAD | llvm::LOAD | tensor::EXTRACT);
        let result = op.result(0);
        if result.element().is_int() && (reads || op.operands().any(|operand| elements.contains(operand.id))) {
            elements.insert(result.id);
        }
    }
    elements
}

struct Finder {
    elements: Marks<Value>,
    /// The multiplications and the additions that are part of a running sum.
    summed: Marks<Op>,
    /// Those that have been looked through.
    seen: Marks<Op>,
}

impl Finder {
    fn multiplies_elements(&self, op: OpView) -> bool {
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
        let Some(parent) = end.parent().filter(|_| end.has(Traits::TERMINATOR)) else { return };
        let reduces = Structured::of(parent).is_some_and(|nest| nest.reductions().contains(&true));
        let carrier = match end.successors() {
            [] if reduces || parent.is_loop() => end.block(),
            // Only a loop's head can be given a sum of its own argument.
            &[head] => Some(head),
            _ => None,
        };
        let Some(arguments) = carrier.map(|block| end.module.arguments(block)) else { return };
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
        let (mut terms, mut parts, mut is_running) = (vec![sum], Vec::new(), is_sum_so_far.is_none());
        while let Some(term) = terms.pop() {
            let maker = term.defining_op();
            // An unrolled loop stores a sum, and goes on with it.
            if is_sum_so_far.is_some_and(|is_it| is_it(term)) || maker.is_some_and(|op| self.summed.contains(op.id)) {
                is_running = true;
                continue;
            }
            let Some(op) = maker.filter(|op| self.seen.insert(op.id)) else { return };
            match meaning(op) {
                arith::ADDF | arith::ADDI => terms.extend(op.operands()),
                arith::EXTF | arith::EXTSI | arith::EXTUI | arith::TRUNCF | arith::TRUNCI => terms.push(op.operand(0)),
                // A turn that is left out hands on the sum so far.
                scf::IF | affine::IF => {
                    let Some(position) = op.results().position(|result| result.id == term.id) else { return };
                    let ends = (0..op.regions().len()).filter_map(|region| op.module.last_op(op.entry(region)?));
                    terms.extend(ends.map(|end| end.operand(position)));
                }
                // A sum of squares is a norm or a variance.
                _ if self.multiplies_elements(op) && op.operand(0).id != op.operand(1).id => {
                    terms.extend(op.operands().skip(2));
                }
                _ => return,
            }
            parts.push(op.id);
        }
        parts.into_iter().filter(|_| is_running).for_each(|part| _ = self.summed.insert(part));
    }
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
    matches!(load.opcode(), memref::LOAD | affine::LOAD | llvm::LOAD | tensor::EXTRACT)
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
