//! `tosa.scatter`.

use crate::diagnostic::{Result, ensure};
use crate::dialects::{scf, tosa};
use crate::ir::{Attr, DYNAMIC, Op, Opcode, Type, Value};
use crate::passes::build::{arith, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[rule!(
    lower_scatter,
    [tosa::SCATTER],
    "Loops over the batches and the updates, and copies each update's row to where its index says.",
)
.answers_to("ScatterOpConverter")];

fn lower_scatter(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let [target, indices, updates] = [0, 1, 2].map(|index| view.operand(index));
    target.sizes::<3>().and(indices.sizes::<2>()).and(updates.sizes::<3>())?;
    ensure!(
        indices.element().is_signless_int(),
        "its indices must be signless integers, but are {}",
        indices.element()
    );
    ensure!(
        updates.element() == target.element(),
        "it writes {} into a tensor of {}",
        updates.element(),
        target.element()
    );
    let (row_type, result) = (updates.ty().with_shape(&[DYNAMIC; 3]), view.result(0).ty().clone());
    let [target, indices, updates] = [target.id, indices.id, updates.id];

    let [batches, rows, channels] = [0, 1, 2].map(|axis| tensor::dim_folded(rw, updates, axis));
    let [zero, one] = [0, 1].map(|value| arith::index(rw, value));
    let (sizes, strides) = ([one, one, channels], [one; 3]);
    let scattered = carry_through(rw, [zero, batches, one], target, |rw, batch, target| {
        carry_through(rw, [zero, rows, one], target, |rw, row, target| {
            let index = tensor::extract(rw, indices, &[batch, row]);
            let index = arith::cast(rw, arith::INDEX_CAST, index, &Type::Index);
            let from: [&[Value]; 4] = [&[updates], &[batch, row, zero], &sizes, &strides];
            let update = slice_op(rw, tensor::EXTRACT_SLICE, &from, &row_type);
            let to: [&[Value]; 5] = [&[update], &[target], &[batch, index, zero], &sizes, &strides];
            Ok(slice_op(rw, tensor::INSERT_SLICE, &to, &rw.type_of(target)))
        })
    })?;
    let scattered = tensor::conform(rw, scattered, &result)?;
    rw.replace(op, &[scattered])
}

/// An `scf.for` with these bounds and step, whose body gets the counter and the carried value, and gives the next.
fn carry_through(
    rw: &mut Rewriter,
    range: [Value; 3],
    initial: Value,
    body: impl FnOnce(&mut Rewriter, Value, Value) -> Result<Value>,
) -> Result<Value> {
    let ty = rw.type_of(initial);
    let region = rw.region(&[Type::Index, ty.clone()], |rw, arguments| {
        let next = body(rw, arguments[0], arguments[1])?;
        rw.op(scf::YIELD).operands(&[next]).build();
        Ok(())
    })?;
    Ok(rw.op(scf::FOR).operands(&range).operands(&[initial]).result(&ty).region(region).value())
}

/// A slice op of rank 3 whose offsets, sizes and strides are all operands.
fn slice_op(rw: &mut Rewriter, opcode: Opcode, operands: &[&[Value]], result: &Type) -> Value {
    let op = rw.op(opcode).segments(operands).result(result);
    let lists = ["static_offsets", "static_sizes", "static_strides"];
    lists.into_iter().fold(op, |op, list| op.attr(list, Attr::i64s(&[DYNAMIC; 3]))).value()
}
