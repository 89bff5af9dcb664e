//! Ops that make a tensor out of scalars, or out of nothing.

use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::row::{Folded, many, one, op, rows};
use crate::dialects::rules::{ANY, RANKED_TENSOR, indices, parent_among, types};
use crate::dialects::shaped::{ensure_dynamic_sizes, shape_of};
use crate::dialects::{Bufferize, tensor};
use crate::ir::{Attr, Control, Dense, OpView, Traits, Type, TypeRule, element_count};

const STATIC_TENSOR: TypeRule =
    types("a tensor whose sizes are all static", |ty| ty.is_tensor() && ty.static_shape().is_some());

rows![
    EMPTY = op("tensor.empty")
        .doc("Gives a tensor that has sizes but no defined elements, for another op to write into.")
        .operands(&[indices("dynamicSizes")])
        .results(&[one("result", RANKED_TENSOR)])
        .is(Traits::PURE)
        .template("($dynamicSizes)$attrs : $type(result)")
        .verify(|op| ensure_dynamic_sizes(op, "dynamicSizes"))
        .bufferize(Bufferize::Empty),
    SPLAT = op("tensor.splat")
        .doc("Gives a tensor in which every element is the same scalar.")
        .operands(&[one("input", ANY).element_of("aggregate"), indices("dynamicSizes")])
        .results(&[one("aggregate", RANKED_TENSOR)])
        .is(Traits::PURE)
        .template(" $input{{[$dynamicSizes]}}$attrs : $type(aggregate)")
        .result_name(|_, _| Some("splat".into()))
        .verify(|op| ensure_dynamic_sizes(op, "dynamicSizes"))
        .fold(|op, _| fold_scalars(op, 1))
        .bufferize(Bufferize::Generate),
    FROM_ELEMENTS = op("tensor.from_elements")
        .doc("Gives the tensor whose elements are the operands, in row-major order.")
        .operands(&[many("elements", ANY).element_of("result")])
        .results(&[one("result", STATIC_TENSOR)])
        .is(Traits::PURE)
        .template(" $elements$attrs : $type(result)")
        .result_name(|_, _| Some("from_elements".into()))
        .verify(verify_from_elements)
        .fold(|op, _| fold_scalars(op, op.operands().len()))
        .bufferize(Bufferize::FromElements),
    GENERATE = op("tensor.generate")
        .doc("Gives a tensor whose region computes each element from its indices.")
        .operands(&[indices("dynamicExtents")])
        .results(&[one("result", RANKED_TENSOR)])
        .regions(&["body"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .template(" $dynamicExtents $body$attrs : $type(result)")
        .result_name(|_, _| Some("generated".into()))
        .verify(|op| ensure_dynamic_sizes(op, "dynamicExtents").and_then(|()| ensure_yields(op)))
        .verify_regions(verify_element_region)
        .is(Traits::SCALAR_BODY)
        .bufferize(Bufferize::Generate),
    YIELD = op("tensor.yield")
        .doc("Ends the region of a tensor.generate or a tensor.pad, and gives the element.")
        .operands(&[one("value", ANY)])
        .is(Traits::PURE.union(Traits::TERMINATOR))
        .template(" $value$attrs : $type(value)")
        .verify(|op| parent_among(op, &[tensor::GENERATE, tensor::PAD]).map(drop))
        .control(Control::Yield)
        .bufferize(Bufferize::Never),
];

fn verify_from_elements(op: OpView) -> Result {
    let (given, result) = (op.operands().len(), op.result(0));
    ensure!(
        element_count(shape_of(result)) == Some(given as i64),
        "it has {}, but needs one for each element of {}",
        counted(given, "operand"),
        result.ty()
    );
    Ok(())
}

/// Checks that the op's region has a block, and that something ends it.
pub fn ensure_yields(op: OpView) -> Result {
    let last = op.module.last_op(op.body(0)?);
    ensure!(last.is_some_and(|last| last.has(Traits::TERMINATOR)), "its region must end with tensor.yield");
    Ok(())
}

/// Checks a region that takes the indices of an element of the result, and yields that element.
pub fn verify_element_region(op: OpView) -> Result {
    let (body, result) = (op.body(0)?, op.result(0));
    let rank = shape_of(result).len();
    ensure!(
        op.module.argument_types(body).eq(std::iter::repeat_n(&Type::Index, rank)),
        "its block must take {} of type index, one for each axis of its result",
        counted(rank, "argument")
    );
    let last = op.module.last_op(body).filter(|last| last.is(tensor::YIELD));
    ensure!(
        last.is_some_and(|last| last.operand(0).ty() == result.element()),
        "its region must end with a tensor.yield of {}, the element type of its result",
        result.element()
    );
    Ok(())
}

/// The constant that the first `count` operands make: all its elements, or one that is repeated.
fn fold_scalars(op: OpView, count: usize) -> Option<Folded> {
    let ty = op.result(0).ty();
    ty.static_shape().and(ty.element().width())?;
    let scalars = op.operands().take(count).map(|scalar| scalar.constant()?.scalar_or_splat());
    let scalars: Vec<Attr> = scalars.collect::<Option<_>>()?;
    Some(Folded::Constant(Dense::new(ty.clone(), scalars).into()))
}
