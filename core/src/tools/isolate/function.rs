//! Moves ops into a new function, with the constants that they use.

use super::choose::nothing;
use crate::diagnostic::{Result, reason};
use crate::dialects::tosa::shape_rank;
use crate::dialects::{func, kind, linalg, llvm, tosa};
use crate::ir::{Attr, Block, Loc, Marks, Module, NewOp, Op, OpView, Opcode, Traits, Type, Value, ValueView};

/// Gives the function, which has no name yet, and the one that held the ops, which is left broken.
pub fn gather(module: &mut Module, chosen: &[Op]) -> Result<(Op, Op)> {
    let first = module.op(*chosen.first().ok_or_else(nothing)?);
    let outermost =
        std::iter::once(first).chain(first.ancestors()).take_while(|op| !op.has(Traits::SYMBOL_TABLE)).last();
    let (home, loc) = (outermost.map_or(first.id, |op| op.id), first.loc().clone());
    let Cut { brought, blocks, arguments, results } = Cut::of(module, chosen)?;

    let mut function =
        NewOp::new(kind(if module.op(home).is(llvm::FUNC) { llvm::FUNC } else { func::FUNC }), loc.clone());
    let (is_llvm, body) = (function.kind.opcode() == llvm::FUNC, module.create_region());
    let new_blocks: Vec<_> = blocks.iter().map(|_| module.create_block()).collect();
    let (&entry, &exit) = new_blocks.first().zip(new_blocks.last()).ok_or_else(nothing)?;
    new_blocks.iter().for_each(|&block| module.append_block(body, block));
    function.regions.push(body);
    let function = module.create_op(function);
    module.op(home).block().into_iter().for_each(|table| module.insert(function, table, Some(home)));

    brought.iter().for_each(|&op| move_to(module, op, entry));
    for ((old, ops), &new) in blocks.iter().zip(&new_blocks) {
        if new != entry {
            let arguments = module.arguments(*old).to_vec();
            module.set_arguments(new, &arguments);
            module.set_arguments(*old, &[]);
        }
        for &op in ops {
            move_to(module, op, new);
            let moved = |target: &Block| blocks.iter().position(|(old, _)| old == target).map(|at| new_blocks[at]);
            module.set_successors(op, &module.op(op).successors().iter().filter_map(moved).collect::<Vec<_>>());
        }
    }
    for &value in &arguments {
        let argument = module.add_argument(entry, module.type_of(value).clone(), loc.clone());
        module.replace_all_uses(value, argument);
    }
    let results = if is_llvm { packed(module, exit, &loc, results) } else { results };
    append(module, exit, &loc, if is_llvm { llvm::RETURN } else { func::RETURN }, results.clone(), None);

    let types = |values: &[Value]| values.iter().map(|&value| module.type_of(value).clone()).collect::<Vec<_>>();
    let ty = match is_llvm {
        true => llvm::function_type(types(&arguments), types(&results).pop(), false),
        false => Type::function(types(&arguments), types(&results)),
    };
    set_attr(module, function, "function_type", Attr::Type(ty));
    Ok((function, home))
}

/// What goes into the function, and what crosses its edge.
struct Cut {
    /// The ops from elsewhere that give constants, each after those that it uses.
    brought: Vec<Op>,
    /// The ops to move, by block. Each block but the last has its branch too.
    blocks: Vec<(Block, Vec<Op>)>,
    arguments: Vec<Value>,
    results: Vec<Value>,
}

impl Cut {
    fn of(module: &Module, chosen: &[Op]) -> Result<Self> {
        let (fixed, mut inside, mut defined) = (fixed_ops(module), Marks::default(), Marks::default());
        let is_branch = |op: Op| !module.op(op).successors().is_empty();
        let computes = chosen.iter().any(|&op| !fixed.contains(op));
        // Among ops that compute, a constant is there only if they use it, or if it is a result of the function.
        let is_returned = |op: Op| module.op(op).results().any(|result| result.users().any(|user| user.is_return()));
        let is_spare = |op: Op| computes && fixed.contains(op) && !is_returned(op);
        let ends = [chosen.first(), chosen.last()].map(|op| module.op(*op?).block());
        let chosen: Vec<_> = chosen.iter().copied().filter(|&op| !(is_branch(op) || is_spare(op))).collect();
        let ([Some(first), Some(last)], false) = (ends, chosen.is_empty()) else { return Err(nothing()) };
        let blocks = by_block(module, first, last, &chosen)?;
        let ops: Vec<_> = blocks.iter().flat_map(|(_, ops)| ops).flat_map(|&op| module.preorder(op)).collect();
        let later_arguments = blocks.iter().skip(1).flat_map(|(block, _)| module.arguments(*block));
        later_arguments.clone().for_each(|&argument| _ = defined.insert(argument));
        for op in ops.iter().map(|&op| module.op(op)) {
            inside.insert(op.id);
            op.result_ids().into_iter().chain(op.region_arguments()).for_each(|value| _ = defined.insert(value));
        }

        let (mut brought, mut arguments) = (Vec::new(), Vec::new());
        // Each value to provide, and whether the operands of its op have been.
        let mut pending: Vec<_> =
            ops.iter().flat_map(|&op| module.op(op).operand_ids()).map(|it| (it, false)).collect();
        pending.reverse();
        while let Some((value, is_ready)) = pending.pop() {
            // No argument may be one of TOSA's shapes.
            match module.value(value).defining_op().filter(|op| fixed.contains(op.id) || is_shape(op.result(0))) {
                Some(op) if is_ready => brought.extend(inside.insert(op.id).then_some(op.id)),
                _ if !defined.insert(value) => {}
                Some(op) => {
                    pending.push((value, true));
                    pending.extend(op.operands().rev().map(|operand| (operand.id, false)));
                }
                None => arguments.push(value),
            }
        }

        let is_wanted = |value: &ValueView| {
            let is_dead_end = value.defining_op().is_some_and(|op| op.results().all(|result| !result.is_used()));
            is_dead_end || value.users().any(|user| !inside.contains(user.id))
        };
        let carried = later_arguments.map(|&argument| module.value(argument));
        let given = carried.chain(chosen.iter().flat_map(|&op| module.op(op).results()));
        let results = given.filter(|value| is_wanted(value) && !is_shape(*value)).map(|value| value.id);
        let results = results.collect();
        Ok(Self { brought, blocks, arguments, results })
    }
}

/// The ops that give constants, or only rearrange or convert them.
fn fixed_ops(module: &Module) -> Marks<Op> {
    let mut fixed = Marks::default();
    for op in module.preorder(module.root).into_iter().map(|op| module.op(op)) {
        let result = op.result(0).ty();
        let only_arranges = op.operands().len() == 0 && op.regions().is_empty()
            || op.has(Traits::MOVES_ELEMENTS)
            || op.view_kind().is_some()
            || result.shaped().is_none() && op.regions().is_empty()
            || matches!(op.opcode(), tosa::CAST | linalg::FILL | linalg::TRANSPOSE | linalg::BROADCAST);
        let is_of_constants = op.operands().all(|it| it.defining_op().is_some_and(|maker| fixed.contains(maker.id)));
        if op.results().len() > 0 && only_arranges && is_of_constants && op.is_pure() {
            fixed.insert(op.id);
        }
    }
    fixed
}

/// The blocks from the first to the last, each with its ops, if control stays among them.
fn by_block(module: &Module, first: Block, last: Block, chosen: &[Op]) -> Result<Vec<(Block, Vec<Op>)>> {
    let all = module.region_of(first).map_or(&[][..], |region| module.blocks(region));
    let among: Vec<_> =
        all.iter().copied().skip_while(|&it| it != first).take_while(|&it| it != last).chain([last]).collect();
    let (mut chosen, mut blocks) = (chosen.iter().copied().peekable(), Vec::new());
    for &block in &among {
        let mut ops: Vec<_> =
            std::iter::from_fn(|| chosen.next_if(|&op| module.op(op).block() == Some(block))).collect();
        if let Some(branch) = module.last_op(block).filter(|_| block != last) {
            if branch.is_return() || !branch.successors().iter().all(|target| among[1..].contains(target)) {
                return Err(
                    reason!("a branch leaves these ops: choose whole loops, or ops of one block").at(branch.span())
                );
            }
            ops.push(branch.id);
        }
        blocks.push((block, ops));
    }
    Ok(blocks)
}

fn is_shape(value: ValueView) -> bool {
    shape_rank(value.ty()).is_some()
}

fn move_to(module: &mut Module, op: Op, block: Block) {
    module.detach(op);
    module.insert(op, block, None);
}

pub fn set_attr(module: &mut Module, op: Op, name: &'static str, attr: Attr) {
    let mut attrs = module.op(op).attrs().clone();
    attrs.set(name, attr);
    module.set_attrs(op, attrs);
}

fn append<'m>(
    module: &'m mut Module,
    block: Block,
    loc: &Loc,
    opcode: Opcode,
    operands: Vec<Value>,
    result: Option<&Type>,
) -> OpView<'m> {
    let results = result.into_iter().cloned().collect();
    let op = module.create_op(NewOp { operands, results, ..NewOp::new(kind(opcode), loc.clone()) });
    module.insert(op, block, None);
    module.op(op)
}

/// A function of the LLVM dialect returns several values in one struct.
fn packed(module: &mut Module, block: Block, loc: &Loc, values: Vec<Value>) -> Vec<Value> {
    if values.len() <= 1 {
        return values;
    }
    let ty = llvm::structure(values.iter().map(|&value| module.type_of(value).clone()).collect());
    let mut whole = append(module, block, loc, llvm::POISON, Vec::new(), Some(&ty)).result(0).id;
    for (position, value) in (0..).zip(values) {
        let insert = append(module, block, loc, llvm::INSERTVALUE, vec![whole, value], Some(&ty)).id;
        set_attr(module, insert, "position", Attr::DenseArray(Type::I64, [position].into()));
        whole = module.op(insert).result(0).id;
    }
    vec![whole]
}
