//! Chooses what becomes scalar.

use crate::dialects::linalg;
use crate::ir::{Block, Def, Module, Op, OpView, Type, Value, ValueView};
use crate::rewrite::{Edge, Incoming};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Choice {
    pub generics: FxHashSet<Op>,
    /// Arguments of the function's later blocks. Its signature never changes.
    pub arguments: FxHashSet<Value>,
}

pub fn holds_one_scalar(ty: &Type) -> bool {
    ty.is_tensor() && ty.rank() == Some(0)
}

fn is_scalar_generic(op: OpView) -> bool {
    op.is(linalg::GENERIC) && op.operand_types().all(holds_one_scalar)
}

impl Choice {
    pub fn everything(function: OpView) -> Self {
        let module = function.module;
        let later_blocks = module.blocks(function.regions()[0]).iter().skip(1);
        let arguments = later_blocks.flat_map(|&block| module.arguments(block)).copied();
        Self {
            generics: module.preorder(function.id).into_iter().filter(|&op| is_scalar_generic(module.op(op))).collect(),
            arguments: arguments.filter(|&argument| holds_one_scalar(module.type_of(argument))).collect(),
        }
    }

    /// What is connected to the operand of some branch, through the ops that use it or the scalar ops that make it.
    pub fn around_branches(function: OpView) -> Self {
        let module = function.module;
        let incoming = Incoming::of(module, function.regions()[0]);
        let branches = function.children().filter(|op| !op.successors().is_empty());
        let mut waiting: Vec<_> = branches.flat_map(OpView::operands).collect();
        let (mut values, mut users) = (FxHashSet::default(), FxHashSet::default());
        while let Some(value) = waiting.pop() {
            if values.insert(value.id) {
                waiting.extend(receivers(value).into_iter().chain(sources(value, &incoming)));
                waiting.extend(value.users().filter(|user| users.insert(user.id)).flat_map(OpView::results));
            }
        }

        let mut choice = Self::everything(function);
        choice.generics.retain(|&op| module.op(op).results().any(|result| values.contains(&result.id)));
        // An argument stays a tensor if a loop nest that stays makes one of its values.
        let stays = |source: &ValueView| {
            source.defined_by(linalg::GENERIC).is_some_and(|generic| !choice.generics.contains(&generic.id))
        };
        choice.arguments.retain(|&argument| {
            values.contains(&argument) && !sources(module.value(argument), &incoming).iter().any(stays)
        });
        choice
    }
}

/// The arguments to which the value's own block hands it.
fn receivers(value: ValueView<'_>) -> Vec<ValueView<'_>> {
    let module = value.module;
    let branch = value.block().and_then(|block| module.last_op(block));
    let edges = branch.into_iter().flat_map(Edge::all_from);
    let handed = edges.flat_map(|(edge, to)| handed_over(module, edge, to));
    handed.filter(|&(given, _)| given == value.id).map(|(_, argument)| module.value(argument)).collect()
}

/// Each value that a branch gives, with the argument that takes it.
fn handed_over(module: &Module, edge: Edge, to: Block) -> impl Iterator<Item = (Value, Value)> {
    edge.values(module).into_iter().flatten().zip(module.arguments(to).iter().copied())
}

/// The values that one comes from, as far as they could be scalars too.
fn sources<'m>(value: ValueView<'m>, incoming: &Incoming) -> Vec<ValueView<'m>> {
    let module = value.module;
    if let Def::Argument(block, index) = value.def() {
        let given =
            |edge: &Edge| Some(module.op(edge.branch).operand(edge.operand_range(module)?.nth(index as usize)?));
        return incoming.to(block).iter().filter_map(given).collect();
    }
    match value.defining_op() {
        Some(op) if is_scalar_generic(op) => op.slot("inputs").collect(),
        Some(op) if op.result_types().all(|ty| ty.is_int() || ty.is_float()) => op.operands().collect(),
        _ => Vec::new(),
    }
}
