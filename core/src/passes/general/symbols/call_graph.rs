//! Which function calls which.

use super::Symbols;
use crate::ir::{Module, Op, OpView};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// The functions that have a body, each with those that it called when this was made.
pub struct CallGraph(IndexMap<Op, IndexSet<Op, FxBuildHasher>, FxBuildHasher>);

fn is_defined_function(op: OpView) -> bool {
    op.is_function() && op.entry(0).is_some()
}

/// The calls within an op to functions that have a body, each with its callee.
pub fn calls_within(module: &Module, symbols: &Symbols, op: Op) -> Vec<(Op, Op)> {
    let callee = |call: OpView| {
        let opcode = Some(call.callee()?);
        symbols.named_by(call).into_iter().find(|&symbol| module.op(symbol).symbol_name() == opcode)
    };
    let calls = module.preorder(op).into_iter().filter_map(|call| Some((call, callee(module.op(call))?)));
    calls.filter(|&(_, callee)| is_defined_function(module.op(callee))).collect()
}

/// The [`CallGraph::components`] of a whole module.
pub fn callees_first(module: &Module) -> Vec<Vec<Op>> {
    CallGraph::of(module, &Symbols::within(module, module.root), module.root).components()
}

impl CallGraph {
    pub fn of(module: &Module, symbols: &Symbols, root: Op) -> Self {
        let functions = module.preorder(root).into_iter().filter(|&op| is_defined_function(module.op(op)));
        let callees =
            |function| calls_within(module, symbols, function).into_iter().map(|(_, callee)| callee).collect();
        Self(functions.map(|function| (function, callees(function))).collect())
    }

    pub fn calls(&self, caller: Op, callee: Op) -> bool {
        self.0.get(&caller).is_some_and(|callees| callees.contains(&callee))
    }

    /// The groups of functions that call each other, callees first, by Tarjan's method.
    pub fn components(&self) -> Vec<Vec<Op>> {
        const DONE: usize = usize::MAX;
        // For each function met, the lowest place in `open` that it is known to reach.
        let mut lowest = vec![None; self.0.len()];
        let (mut open, mut components) = (Vec::new(), Vec::new());
        for start in 0..self.0.len() {
            let mut path = Vec::from_iter(lowest[start].is_none().then_some((start, open.len(), 0)));
            while let Some((node, place, visited)) = path.pop() {
                if lowest[node].is_none() {
                    lowest[node] = Some(place);
                    open.push(node);
                }
                match self.0[node].get_index(visited).and_then(|callee| self.0.get_index_of(callee)) {
                    Some(next) if lowest[next].is_none() => {
                        path.extend([(node, place, visited), (next, open.len(), 0)])
                    }
                    Some(next) => {
                        lowest[node] = lowest[node].min(lowest[next]);
                        path.push((node, place, visited + 1));
                    }
                    None if lowest[node] == Some(place) => {
                        let members = open.split_off(place);
                        members.iter().for_each(|&member| lowest[member] = Some(DONE));
                        let functions = members.into_iter().rev().filter_map(|member| self.0.get_index(member));
                        components.push(functions.map(|(&function, _)| function).collect());
                    }
                    None => {}
                }
            }
        }
        components
    }
}
