//! Which buffers of a function may be the same memory, by what the whole module does.
//!
//! ```text
//! call @f(%a, %a)       // within @f, the two arguments may meet
//! %r = call @g(%a)      // %r meets %a if @g may return its argument, and a global if @g may return that
//! ```
//!
//! What lies outside the module cannot be seen. Its callers are trusted to pass separate buffers, and its functions to
//! return one of their arguments or new memory.

use super::memory::{Memory, Root};
use crate::dialects::{bufferization, find_callee};
use crate::ir::{Def, Effects, Module, Op, OpView, Value, ValueView};
use crate::passes::buffers::aliases::{is_allocated, reached_from, sources, viewed};
use crate::passes::general::callees_first;
use crate::sorting::Sorting;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Sharing {
    /// For each result of a function, the roots that it has within that function.
    returned: SecondaryMap<Op, Vec<Vec<Root>>>,
    /// The roots of the results of calls, so that a chain of calls is followed only once.
    of_results: SecondaryMap<Value, Vec<Root>>,
    /// For a function's argument, the earlier arguments and the globals that some call passes for it too.
    also_passed: SecondaryMap<Value, Vec<Root>>,
    loads_buffers: bool,
}

impl Sharing {
    pub fn of(module: &Module) -> Self {
        let ops = |within: Op| module.preorder(within).into_iter().map(|op| module.op(op));
        let is_load = |op: OpView| op.effects() == Effects::READS && op.result(0).ty().is_memref();
        let mut sharing = Self { loads_buffers: ops(module.root).any(is_load), ..Self::default() };
        let groups = callees_first(module);
        let calls_in = |group: &[Op]| -> Vec<_> {
            group.iter().flat_map(|&function| ops(function)).filter_map(|op| Some((op, defined_callee(op)?))).collect()
        };
        let (mut called, mut fetched) = (FxHashSet::default(), FxHashSet::default());
        for group in &groups {
            // Functions that call each other are gone over until nothing more is learnt.
            while group.iter().filter(|&&function| sharing.learn_returned(module.op(function))).count() > 0 {}
            for (call, callee) in calls_in(group) {
                for result in call.results().filter(|result| result.ty().is_memref()) {
                    sharing.of_results[result.id] = sharing.local_roots(result);
                }
                if called.insert(callee.id) {
                    let roots = ops(callee.id).map(|op| Root::of(op.result(0)));
                    fetched.extend(roots.filter_map(|root| if let Root::Global(op) = root { Some(op) } else { None }));
                }
            }
        }
        for calls in groups.iter().rev().map(|group| calls_in(group)) {
            while calls.iter().filter(|&&(call, callee)| sharing.learn_passed(call, callee, &fetched)).count() > 0 {}
        }
        sharing
    }

    pub fn memory(&self, buffer: ValueView) -> Memory {
        let mut roots = self.local_roots(buffer);
        let is_passed_twice = self.add_passed(&mut roots);
        let is_kept_close = |root: &Root| matches!(root, &Root::Value(it) if is_only_accessed(buffer.module.value(it)));
        if self.loads_buffers && !roots.iter().all(is_kept_close) {
            roots.push(Root::Held);
        }
        Memory { base: viewed(buffer).id, roots, is_passed_twice }
    }

    /// Where following a buffer backwards ends, within its function and through the calls that it makes.
    fn local_roots(&self, buffer: ValueView) -> Vec<Root> {
        let mut roots = Vec::new();
        reached_from(vec![buffer.id], &mut |value| self.step_back(buffer.module.value(value), &mut roots));
        roots.order();
        roots.dedup();
        roots
    }

    /// Gives the values that may become this one, and notes the roots that it has besides theirs.
    fn step_back(&self, value: ValueView, roots: &mut Vec<Root>) -> Vec<Value> {
        let maker = value.defining_op();
        if let Some(callee) = maker.and_then(defined_callee) {
            return self.step_through(callee, value, roots);
        }
        let from = sources(value);
        if from.as_ref().is_none_or(Vec::is_empty) || is_allocated(value) {
            roots.push(Root::of(value));
        }
        from.unwrap_or_else(|| match maker {
            Some(op) if op.is(bufferization::TO_BUFFER) => op.operand_ids(),
            Some(op) if !is_allocated(value) => {
                op.operands().filter(|it| it.ty().is_memref()).map(|it| it.id).collect()
            }
            _ => Vec::new(),
        })
    }

    /// As [`Self::step_back`], from the result of a call.
    fn step_through(&self, callee: OpView, result: ValueView, roots: &mut Vec<Root>) -> Vec<Value> {
        let (module, mut operands) = (callee.module, Vec::new());
        let (Def::Result(call, position), []) = (result.def(), &self.of_results[result.id][..]) else {
            roots.extend(&self.of_results[result.id]);
            return operands;
        };
        let (call, returned) = (module.op(call), &self.returned[callee.id]);
        for root in returned.get(position as usize).into_iter().flatten() {
            let &Root::Value(inner) = root else {
                roots.push(*root);
                continue;
            };
            match module.value(inner).def() {
                Def::Argument(block, at) if callee.entry(0) == Some(block) => {
                    operands.push(call.operand(at as usize).id)
                }
                // The callee's own memory goes by the first result that may be it.
                _ => {
                    let first = returned.iter().position(|other| other.contains(root));
                    roots.extend(first.map(|first| Root::Value(call.result(first).id)));
                }
            }
        }
        operands
    }

    /// Says whether there was anything to add.
    fn add_passed(&self, roots: &mut Vec<Root>) -> bool {
        let own = roots.len();
        for at in 0..own {
            if let Root::Value(argument) = roots[at] {
                roots.extend(&self.also_passed[argument]);
            }
        }
        let has_more = roots.len() > own;
        roots.order();
        roots.dedup();
        has_more
    }

    /// Says whether it has learnt something new.
    fn learn_returned(&mut self, function: OpView) -> bool {
        let mut is_new = false;
        for returning in function.children().filter(|op| op.is_return()) {
            self.returned[function.id].resize(returning.operands().len(), Vec::new());
            for (position, buffer) in returning.operands().enumerate().filter(|(_, it)| it.ty().is_memref()) {
                for root in self.local_roots(buffer) {
                    is_new |= add(&mut self.returned[function.id][position], root);
                }
            }
        }
        is_new
    }

    /// Likewise. Of the globals, only those matter that some called function has `fetched` by name.
    fn learn_passed(&mut self, call: OpView, callee: OpView, fetched: &FxHashSet<Op>) -> bool {
        let arguments = callee.entry(0).map_or(&[][..], |entry| call.module.arguments(entry));
        let (mut takers, mut is_new) = (FxHashMap::<Root, Vec<usize>>::default(), false);
        for (position, (buffer, &argument)) in call.operands().zip(arguments).enumerate() {
            let mut roots = if buffer.ty().is_memref() { self.local_roots(buffer) } else { continue };
            self.add_passed(&mut roots);
            // Nothing writes a constant.
            roots.retain(|root| !matches!(root, &Root::Global(op) if call.module.op(op).flag("constant")));
            for root in roots {
                let takers = takers.entry(root).or_default();
                if let Some(&first) = takers.first() {
                    is_new |= add(&mut self.also_passed[argument], Root::Value(arguments[first]));
                }
                takers.push(position);
                if matches!(root, Root::Global(op) if fetched.contains(&op)) {
                    is_new |= add(&mut self.also_passed[argument], root);
                }
            }
        }
        is_new
    }
}

fn add(roots: &mut Vec<Root>, root: Root) -> bool {
    let is_new = !roots.contains(&root);
    roots.extend(is_new.then_some(root));
    is_new
}

/// The function that the op calls, if it has a body.
fn defined_callee(op: OpView) -> Option<OpView> {
    find_callee(op).filter(|callee| callee.entry(0).is_some())
}

/// Whether it is an allocation that is only read, written and freed, so that no other buffer can come to hold it.
fn is_only_accessed(buffer: ValueView) -> bool {
    let accesses = |user: OpView| {
        [Effects::READS, Effects::WRITES, Effects::FREES].contains(&user.effects())
            && user.operand_types().filter(|ty| ty.is_memref()).count() == 1
    };
    is_allocated(buffer) && buffer.users().all(accesses)
}
