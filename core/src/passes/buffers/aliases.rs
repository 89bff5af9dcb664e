//! Which buffers may be the same memory: through views, selects, branches, loops and calls, within one function.
//!
//! [`Aliases`] follows a buffer forwards, to all that may come to view it. [`Origins`] follows it backwards.

use crate::dialects::{arith, memref};
use crate::ir::{Block, Control, Def, Effects, OpView, Value, ValueView};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// For each buffer within an op, the values that it may become in one step.
pub struct Aliases(FxHashMap<Value, Vec<Value>>);

impl Aliases {
    pub fn within(root: OpView) -> Self {
        let mut steps = FxHashMap::<_, Vec<_>>::default();
        for op in root.module.preorder(root.id).into_iter().map(|op| root.module.op(op)) {
            let arguments = op.region_arguments().into_iter().map(|argument| root.module.value(argument));
            for buffer in op.results().chain(arguments).filter(|value| value.ty().is_memref()) {
                sources(buffer).into_iter().flatten().for_each(|from| steps.entry(from).or_default().push(buffer.id));
            }
        }
        Self(steps)
    }

    /// The buffer itself, and then every value that may view its memory because it was made from it.
    pub fn of(&self, buffer: Value) -> Vec<Value> {
        reached_from(vec![buffer], &mut |value| self.0.get(&value).cloned().unwrap_or_default())
    }
}

/// The values to start from, and all that any number of steps lead to.
pub fn reached_from(starts: Vec<Value>, steps: &mut dyn FnMut(Value) -> Vec<Value>) -> Vec<Value> {
    let mut reached = IndexSet::<_, FxBuildHasher>::from_iter(starts);
    let mut done = 0;
    while let Some(&value) = reached.get_index(done) {
        reached.extend(steps(value));
        done += 1;
    }
    reached.into_iter().collect()
}

/// The buffers that may become this one in one step. `None` where nothing hands it on, as for an allocation.
pub fn sources(buffer: ValueView) -> Option<Vec<Value>> {
    let module = buffer.module;
    let buffers = |op: OpView| op.operands().filter(|value| value.ty().is_memref()).map(|value| value.id).collect();
    let sent = || Some(buffer.senders().into_iter().map(|(op, at)| module.op(op).operand(at).id).collect());
    let runs_regions = |op: OpView| matches!(op.control(), Some(Control::Regions(_)));
    match buffer.def() {
        Def::Result(op, _) => match module.op(op) {
            op if op.view_kind().is_some() => Some(vec![op.operand(0).id]),
            op if op.is(arith::SELECT) || may_give_operand(op) => Some(buffers(op)),
            op if runs_regions(op) => sent(),
            _ => None,
        },
        Def::Argument(block, position) if module.blocks(module.region_of(block)?).first() != Some(&block) => {
            let passed = module.branches_to(block).flat_map(|branch| passed_to(branch, block));
            passed.map(|arguments| arguments.get(position as usize).copied()).collect()
        }
        Def::Argument(block, _) if runs_regions(module.op(module.block_owner(block)?)) => sent(),
        Def::Argument(..) | Def::Pending => None,
    }
}

/// Whether the op may give one of its operands, or memory of its own.
fn may_give_operand(op: OpView) -> bool {
    op.is_call() || op.is(memref::REALLOC)
}

/// What a branch passes to each of its successors. The lists are empty if its row does not say.
pub fn branch_arguments(branch: OpView) -> Vec<Vec<Value>> {
    (0..branch.successors().len()).map(|successor| branch.passed_to(successor)).collect()
}

fn passed_to(branch: OpView, block: Block) -> impl Iterator<Item = Vec<Value>> {
    let edges = branch.successors().iter().zip(branch_arguments(branch));
    edges.filter(move |&(&to, _)| to == block).map(|(_, arguments)| arguments)
}

/// The buffer under all the views that lead to this one.
pub fn viewed(buffer: ValueView) -> ValueView {
    let under = std::iter::successors(Some(buffer), |view| {
        view.defining_op().filter(|op| op.view_kind().is_some()).map(|op| op.operand(0))
    });
    // Where control never gets, views may form a circle.
    under.take(buffer.module.ops_created() + 1).last().unwrap_or(buffer)
}

/// Whether the op that gives this buffer allocates it, on the heap or on the stack.
pub fn is_allocated(buffer: ValueView) -> bool {
    let allocates = |op: OpView| op.effects().contains(Effects::ALLOCATES) && !op.effects().is_all();
    buffer.ty().is_memref() && buffer.defining_op().is_some_and(allocates)
}

/// Whether the op says that it frees its first operand. One that may do anything, such as a call, does not.
pub fn frees(op: OpView) -> bool {
    op.effects().contains(Effects::FREES) && !op.effects().is_all()
}

/// How much is known of the memory that a buffer starts from, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provenance {
    Allocation,
    /// An argument of the function, which may be another argument's memory but no allocation's.
    Argument,
    /// Such as a global, or the result of a call.
    Unknown,
}

/// Where the memory of a buffer may come from.
pub struct Origins {
    /// See [`viewed`].
    pub base: Value,
    /// The values at which following it backwards ends. Of a buffer that may be any memory, only some.
    pub roots: Vec<Value>,
    /// That of the root of which the least is known.
    pub provenance: Provenance,
}

impl Origins {
    pub fn of(buffer: ValueView) -> Self {
        let (module, base) = (buffer.module, viewed(buffer).id);
        let (mut roots, mut least_known) = (Vec::new(), None);
        reached_from(vec![base], &mut |value| {
            let sources = sources(module.value(value));
            let is_root = sources.is_none() || module.value(value).defining_op().is_some_and(may_give_operand);
            if is_root {
                roots.push(value);
                least_known = least_known.max(Some(provenance(module.value(value))));
            }
            let may_be_anything = roots.len() > 1 && least_known == Some(Provenance::Unknown);
            sources.filter(|_| !may_be_anything).unwrap_or_default()
        });
        Self { base, roots, provenance: least_known.unwrap_or(Provenance::Unknown) }
    }

    /// A value that two buffers have in common if they are sure to be the same allocation.
    pub fn identity(&self) -> Value {
        match self.roots[..] {
            [only] => only,
            _ => self.base,
        }
    }

    /// Whether the two may be the same allocation.
    pub fn may_meet(&self, other: &Self) -> bool {
        self.provenance.may_meet(other.provenance) || self.roots.iter().any(|root| other.roots.contains(root))
    }
}

impl Provenance {
    /// Whether buffers of these kinds may be the same allocation even though they have no root in common.
    pub fn may_meet(self, other: Self) -> bool {
        self.min(other) != Self::Allocation || self.max(other) == Self::Unknown
    }
}

fn provenance(root: ValueView) -> Provenance {
    let is_of_function = |block| root.module.block_owner(block).is_some_and(|op| root.module.op(op).is_function());
    match root.def() {
        Def::Argument(block, _) if is_of_function(block) => Provenance::Argument,
        _ if is_allocated(root) => Provenance::Allocation,
        _ => Provenance::Unknown,
    }
}
