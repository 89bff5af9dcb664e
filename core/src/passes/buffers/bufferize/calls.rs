//! Which function each call names, and an order in which callees come before their callers.

use super::interface::has_tensors;
use crate::dialects::func::signature;
use crate::ir::{Module, Op, OpView, Traits};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Calls {
    pub callees: FxHashMap<Op, Op>,
    /// Every function. Those that lead to a recursion come last.
    pub order: Vec<Op>,
    /// How many functions of `order` come after all that they call.
    pub ordered: usize,
}

/// The module in which the op's symbols are looked up.
pub fn symbol_table(op: OpView) -> Option<Op> {
    op.ancestors().find(|op| op.has(Traits::SYMBOL_TABLE)).map(|table| table.id)
}

impl Calls {
    pub fn within(module: &Module, root: Op) -> Self {
        let mut functions = module.preorder(root);
        // A function of the LLVM dialect has no tensors at its boundary.
        functions.retain(|&op| signature(module.op(op)).is_ok() && module.op(op).is_function());
        let named: FxHashMap<_, _> =
            functions.iter().map(|&op| ((symbol_table(module.op(op)), module.op(op).symbol_name()), op)).collect();

        let mut callees = FxHashMap::default();
        let mut callers = FxHashMap::<Op, Vec<Op>>::default();
        let mut waiting = FxHashMap::default();
        for &function in &functions {
            let mut called = FxHashSet::default();
            for call in module.preorder(function).into_iter().map(|op| module.op(op)).filter(|op| op.is_call()) {
                let name = call.callee();
                let Some(&callee) = named.get(&(symbol_table(call), name)) else { continue };
                callees.insert(call.id, callee);
                if has_tensors(call) && called.insert(callee) {
                    callers.entry(callee).or_default().push(function);
                }
            }
            waiting.insert(function, called.len());
        }

        let mut ready: Vec<_> = functions.iter().copied().filter(|op| waiting.get(op) == Some(&0)).collect();
        let mut order = Vec::new();
        while let Some(function) = ready.pop() {
            order.push(function);
            for caller in callers.remove(&function).unwrap_or_default() {
                let count = waiting.entry(caller).or_insert(1);
                *count -= 1;
                ready.extend((*count == 0).then_some(caller));
            }
        }
        let ordered = order.len();
        order.extend(functions.into_iter().filter(|op| waiting.get(op) != Some(&0)));
        Self { callees, order, ordered }
    }
}
