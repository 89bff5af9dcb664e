//! Ops that only move elements: they vanish, or merge with each other.

use super::shapes::structured;
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::OpSet;
use crate::ir::{Attr, Def, Op, Opcode, Value, ValueView};
use crate::passes::build::{linalg, tensor};
use crate::passes::general::canonicalize::tensor::{like, producer, replace_through_casts};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use crate::sorting::Sorting;

const BROADCAST: Opcode = linalg::BROADCAST;
const TRANSPOSE: Opcode = linalg::TRANSPOSE;

pub const ERASE_IDENTITY_GENERIC: Rule =
    rule!(erase_identity, [linalg::GENERIC], "Replaces an op that yields its operands as they are by them.")
        .answers_to("EraseIdentityLinalgOp");

pub const RULES: &[Rule] = &[
    Rule { ops: OpSet::These(&[linalg::GENERIC, BROADCAST]), ..ERASE_IDENTITY_GENERIC },
    rule!(erase_self_copy, [linalg::COPY], "Erases a copy of something onto itself."),
    rule!(merge_broadcasts, [BROADCAST], "Makes one broadcast of two.").answers_to("FoldBroadcasts"),
    rule!(merge_transposes, [TRANSPOSE], "Makes one transpose of two.").answers_to("FoldTransposeWithTranspose"),
    rule!(transpose_before_broadcast, [TRANSPOSE], "Transposes the smaller tensor, and then broadcasts it.")
        .answers_to("SwapTransposeWithBroadcast"),
];

fn erase_identity(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let body = view.body(0)?;
    let only = view.children().next().filter(|first| first.next().is_none());
    let yielded = only.ok_or_else(|| reason!("its body computes something"))?;
    ensure!(structured(view)?.maps().windows(2).all(|pair| pair[0] == pair[1]), "its maps differ");
    let operand = |value: ValueView| match value.def() {
        Def::Argument(block, index) if block == body => Ok(view.operand(index as usize).id),
        _ => Err(reason!("it yields a value from outside")),
    };
    let operands = yielded.operands().map(operand).collect::<Result<Vec<_>>>()?;
    if view.results().len() == 0 {
        return erase_self_copy(rw, op);
    }
    replace_through_casts(rw, op, &operands)
}

fn erase_self_copy(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let input = view.operand(0).id;
    ensure!(
        view.operand_ids() == [input; 2] && structured(view)?.inputs().len() == 1,
        "it does not write to its input"
    );
    let results = vec![input; view.results().len()];
    rw.replace(op, &results)
}

/// Replaces the op by one like `model`, with that list as its attribute `name`, that moves `input` into the op's init.
fn replace_by_move(rw: &mut Rewriter, op: Op, model: Op, input: Value, name: &'static str, list: &[i64]) -> Rewritten {
    let init = rw.view(op).operand(1).ranked()?;
    ensure!(init.ty.is_tensor(), "it writes to a memref");
    let moved = like(rw, model).operands(&[input, init.id]).attr(name, Attr::i64s(list)).result(&init.ty).value();
    replace_through_casts(rw, op, &[moved])
}

fn merge_broadcasts(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (earlier, mut added) = (producer(view.operand(0), BROADCAST)?, view.ints("dimensions")?.to_vec());
    let kept: Vec<_> = (0..view.operand(1).ranked()?.rank() as i64).filter(|axis| !added.contains(axis)).collect();
    added.extend(earlier.ints("dimensions")?.iter().filter_map(|&axis| kept.get(axis as usize)));
    added.order();
    replace_by_move(rw, op, op, earlier.operand(0).id, "dimensions", &added)
}

fn merge_transposes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let earlier = producer(view.operand(0), TRANSPOSE)?;
    let first = earlier.ints("permutation")?;
    let both: Vec<_> = view.ints("permutation")?.iter().filter_map(|&axis| first.get(axis as usize).copied()).collect();
    replace_by_move(rw, op, op, earlier.operand(0).id, "permutation", &both)
}

fn transpose_before_broadcast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let broadcast = producer(view.operand(0), BROADCAST)?;
    ensure!(view.operand(0).has_one_use(), "the broadcast has other users");
    let (added, permutation) = (broadcast.ints("dimensions")?, view.ints("permutation")?);
    let moved = added.iter().filter_map(|axis| permutation.iter().position(|from| from == axis));
    let moved: Vec<_> = moved.map(|axis| axis as i64).collect();
    let in_input = |&axis: &i64| axis - added.iter().filter(|&&new| new < axis).count() as i64;
    let smaller: Vec<_> = permutation.iter().filter(|axis| !added.contains(axis)).map(in_input).collect();
    let (broadcast, input) = (broadcast.id, broadcast.operand(0).ranked()?);

    let sizes = tensor::sizes(rw, input.id);
    let sizes: Vec<_> = smaller.iter().filter_map(|&axis| sizes.get(axis as usize).copied()).collect();
    let init = tensor::empty_sized(rw, &sizes, &input.element);
    let transposed = linalg::transpose(rw, input.id, init, &smaller)?;
    replace_by_move(rw, op, broadcast, transposed, "dimensions", &moved)
}
