//! Goes through a program as a run would, but with only its sizes, counters and buffers. `loops.rs` and `branches.rs`
//! have its steps for control flow.
//!
//! Where the way on depends on an element or an argument, the ops on all the ways are *doubted*: each figure to which
//! one of them would add becomes unknown, and the other figures stay exact.

use super::bytes;
use super::figures::{Figures, product};
use super::known::{Known, Memory};
use super::ledger::{Cause, Ledger};
use super::number::Number;
use super::products::{self, Products};
use super::values::Values;
use super::work::Work;
use crate::dialects::linalg::Structured;
use crate::dialects::{llvm, memref};
use crate::eval::entries;
use crate::ir::{Block, Marks, Module, Op, OpView, Traits};
use crate::limits::{COST_STEPS, RUN_DEPTH};

const UNKNOWN_MEMORY: Figures = Figures { allocations: None, allocated_bytes: None, ..Figures::ZERO };

pub struct Walk<'m> {
    pub module: &'m Module,
    pub values: Values,
    pub ledger: Ledger,
    /// For each walk through a loop's body, how many turns it can stand for.
    pub alike: Vec<u64>,
    pub steps_left: usize,
    /// Of calls, regions and counters within each other.
    pub depth: usize,
    multiply_adds: Products,
    doubted_functions: Marks<Op>,
}

impl<'m> Walk<'m> {
    /// Calls each function once that Check would run, unless another calls it.
    pub fn through(module: &'m Module, multiply_adds: Products) -> Ledger {
        let (values, steps_left) = (Values::new(module), COST_STEPS + 4 * module.ops_created());
        let (ledger, alike, depth, doubted_functions) = Default::default();
        let mut walk = Self { module, values, ledger, alike, steps_left, depth, multiply_adds, doubted_functions };
        walk.ledger.enter_constants(module);
        module.op(module.root).entry(0).into_iter().for_each(|body| _ = walk.block(body));
        for function in outermost(module).into_iter().map(|function| module.op(function)) {
            let types = function.entry(0).into_iter().flat_map(|entry| module.argument_types(entry));
            let given = types.map(|ty| match ty.is_memref() || llvm::is_pointer(ty) {
                true => Memory::Other.into(),
                false => Known::Nothing,
            });
            let start = walk.ledger.mark();
            walk.region(function, 0, given.collect());
            walk.ledger.free_all(start);
        }
        walk.ledger
    }

    /// The number in the present turn. The turns in which it is another get walks of their own.
    pub fn rely_on(&mut self, number: Option<Number>) -> Option<i64> {
        let number = number?.held();
        for trend in &number.trends {
            self.alike[trend.turn] = self.alike[trend.turn].min(trend.turns);
        }
        Some(number.value)
    }

    fn count(&mut self, number: Option<Number>) -> Option<u64> {
        u64::try_from(self.rely_on(number)?).ok()
    }

    /// Goes through all but the terminator, and gives that.
    pub fn block(&mut self, block: Block) -> Option<OpView<'m>> {
        for op in self.module.ops_in(block) {
            self.steps_left = self.steps_left.saturating_sub(1);
            if op.has(Traits::TERMINATOR) || !op.successors().is_empty() {
                return Some(op);
            }
            self.op(op);
        }
        None
    }

    /// Gives the operands of the op that ends the region.
    pub fn region(&mut self, op: OpView<'m>, index: usize, arguments: Vec<Known>) -> Vec<Known> {
        let Some(entry) = op.entry(index) else { return Vec::new() };
        if self.depth >= RUN_DEPTH || self.steps_left == 0 {
            self.doubt(op, Cause::Limit);
            return Vec::new();
        }
        self.values.set_all(self.module.arguments(entry), arguments);
        self.depth += 1;
        let end = match self.module.successors(entry).is_empty() {
            true => self.block(entry),
            false => self.follow_branches(op.regions()[index]),
        };
        self.depth -= 1;
        end.map_or_else(Vec::new, |end| self.values.all(&end.operand_ids()))
    }

    fn op(&mut self, op: OpView<'m>) {
        if op.has(Traits::ISOLATED) && op.symbol_name().is_some() || op.has(Traits::SYMBOL_TABLE) {
            return;
        }
        let (work, first) = (Work::of(op), self.values.get(op.operand(0).id).memory());
        let results = match work {
            Work::Allocates | Work::Reallocates => vec![self.allocate(op)],
            Work::AllocatesBytes(from) => {
                let mut bytes = Some(1);
                for factor in op.operands().skip(from) {
                    bytes = product(bytes, self.count(self.values.number(factor.id)));
                }
                vec![self.ledger.allocate(op.id, bytes).into()]
            }
            Work::Frees => Vec::new(),
            Work::FreesOwned => self.free_owned(op).unwrap_or_else(|| self.doubt(op, Cause::Control)),
            Work::Calls(function) => self.region(function, 0, self.values.all(&op.operand_ids())),
            Work::Opaque => self.doubt(op, Cause::Opaque),
            Work::MakesTensor | Work::Other => self.compute(op),
        };
        match work {
            Work::Frees | Work::Reallocates => self.ledger.free(op.id, first),
            Work::MakesTensor => self.ledger.enter(op.id, UNKNOWN_MEMORY, Cause::Tensors),
            _ => {}
        }
        self.values.set_all(&op.result_ids(), results);
        if self.multiply_adds.undecided.contains(op.id) {
            self.ledger.enter(op.id, Figures { multiply_adds: None, ..Figures::ZERO }, Cause::Limit);
        } else if self.multiply_adds.ops.contains(op.id) {
            let multiply_adds = self.count(products::count(op, &self.values));
            self.ledger.enter(op.id, Figures { multiply_adds, ..Figures::ZERO }, Cause::Size);
        }
    }

    fn compute(&mut self, op: OpView<'m>) -> Vec<Known> {
        if let Some(nest) = Structured::of(op) {
            self.structured(nest);
            // A result has its destination's sizes, but no longer its element.
            let overwritten = |known: Known| if known.number().is_some() { Memory::Unknown.into() } else { known };
            return self.values.all(&op.operand_ids()[op.destinations()]).into_iter().map(overwritten).collect();
        }
        if op.is(memref::EXTRACT_STRIDED_METADATA) {
            let source = op.operand(0);
            let sizes = (0..source.ty().rank().unwrap_or(0)).map(|axis| self.values.size(source, axis).into());
            return [self.values.get(source.id).memory().into(), Known::Nothing].into_iter().chain(sizes).collect();
        }
        match op.regions().is_empty() {
            true => vec![self.values.result(op)],
            false => self.control(op).unwrap_or_else(|| self.doubt(op, Cause::Control)),
        }
    }

    fn structured(&mut self, nest: Structured<'m>) {
        let start = self.ledger.mark();
        self.region(nest.op, 0, Vec::new());
        if self.ledger.has_grown_since(start) {
            let mut points = Some(1);
            for source in nest.loop_sources() {
                let size = source.and_then(|(operand, axis)| self.values.size(nest.op.operand(operand), axis));
                points = product(points, self.count(size));
            }
            self.ledger.repeat(nest.op.id, start, points, Cause::Size);
        }
    }

    fn allocate(&mut self, op: OpView) -> Known {
        let (result, sized) = (op.result(0), self.values.shaped(op, Memory::Unknown));
        self.values.set(result.id, sized);
        let bytes = product(self.count(self.values.elements(result)), bytes::of_element(result.element()));
        let memory = self.ledger.allocate(op.id, bytes);
        self.values.shaped(op, memory)
    }

    /// `bufferization.dealloc`, which gives for each buffer that it retains whether that is owned.
    fn free_owned(&mut self, op: OpView) -> Option<Vec<Known>> {
        let retained: Vec<_> = op.slot("retained").map(|buffer| self.values.get(buffer.id).memory()).collect();
        let mut results = vec![Known::Number(0.into()); retained.len()];
        for (buffer, condition) in op.slot("memrefs").zip(op.slot("conditions")) {
            if self.rely_on(self.values.number(condition.id))? == 0 {
                continue;
            }
            let (memory, mut is_retained) = (self.values.get(buffer.id).memory(), false);
            for (other, result) in retained.iter().zip(&mut results) {
                if memory.is(*other)? {
                    (is_retained, *result) = (true, Known::Number(1.into()));
                }
            }
            if !is_retained {
                self.ledger.free(op.id, memory);
            }
        }
        Some(results)
    }

    /// Takes it that the op, and all that it holds or calls, runs any number of times. Gives what is known of its
    /// results, which is nothing.
    pub fn doubt(&mut self, op: OpView<'m>, cause: Cause) -> Vec<Known> {
        let mut pending = vec![op];
        while let Some(outer) = pending.pop() {
            // A function has the same doubts each time, but for what it frees.
            if outer.is_function() && !self.doubted_functions.insert(outer.id) {
                self.ledger.free(outer.id, Memory::Unknown);
                continue;
            }
            for op in self.module.preorder(outer.id).into_iter().map(|op| self.module.op(op)) {
                self.steps_left = self.steps_left.saturating_sub(1);
                self.values.set_all(&op.result_ids(), Vec::new());
                let work = Work::of(op);
                match work {
                    Work::Allocates | Work::Reallocates | Work::AllocatesBytes(_) => {
                        self.ledger.enter(op.id, UNKNOWN_MEMORY, cause);
                    }
                    Work::Frees | Work::FreesOwned => self.ledger.free(op.id, Memory::Unknown),
                    Work::Calls(function) => pending.push(function),
                    Work::MakesTensor => self.ledger.enter(op.id, UNKNOWN_MEMORY, Cause::Tensors),
                    Work::Opaque => {
                        self.ledger.enter(op.id, Figures { multiply_adds: None, ..UNKNOWN_MEMORY }, Cause::Opaque);
                    }
                    Work::Other => {}
                }
                if self.multiply_adds.ops.contains(op.id) {
                    self.ledger.enter(op.id, Figures { multiply_adds: None, ..Figures::ZERO }, cause);
                }
            }
        }
        Vec::new()
    }
}

/// The entry functions that no other of them calls, directly or not.
fn outermost(module: &Module) -> Vec<Op> {
    let (entries, mut called, mut searched) = (entries(module), Marks::default(), Marks::default());
    let mut pending = if entries.len() > 1 { entries.clone() } else { Vec::new() };
    while let Some(function) = pending.pop() {
        for op in if searched.insert(function) { module.preorder(function) } else { Vec::new() } {
            if let Work::Calls(callee) = Work::of(module.op(op))
                && callee.id != function
            {
                called.insert(callee.id);
                pending.push(callee.id);
            }
        }
    }
    let uncalled: Vec<_> = entries.iter().copied().filter(|&function| !called.contains(function)).collect();
    if uncalled.is_empty() { entries } else { uncalled }
}
