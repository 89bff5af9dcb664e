//! Inputs whose elements are known: one scalar for all of them, or a constant that is only rearranged.

use super::nest::{Nest, axes_by_loop, picked_loops, yielded};
use super::{GENERIC, ensure_one_use};
use crate::diagnostic::{ensure, reason};
use crate::dialects::linalg;
use crate::dialects::linalg::STRUCTURED_OPS;
use crate::ir::{Attr, Attrs, Op, Type, ValueMap};
use crate::passes::build::arith;
use crate::passes::permutation::transposed;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const SCALARS: &[Rule] = &[
    rule!(inline_fill, [GENERIC], "Uses the scalar that an input was filled with, rather than read the input.")
        .answers_to("FoldFillWithGenericOp"),
    rule!(inline_splat, [GENERIC], "Replaces an input whose elements are all one constant by that scalar.")
        .answers_to("FoldScalarOrSplatConstant"),
];

pub const TRANSPOSES: &[Rule] =
    &[rule!(transpose_constant, STRUCTURED_OPS, "Reorders the axes of a constant at compile time.")
        .answers_to("FoldConstantTranspose")];

fn inline_fill(rw: &mut Rewriter, op: Op) -> Rewritten {
    let mut fills = Vec::new();
    for input in Nest::on_tensors(rw.view(op))?.inputs {
        if let Some(fill) =
            rw.value(input.value).defined_by(linalg::FILL).filter(|_| rw.value(input.argument).is_used())
        {
            fills.push((input.argument, Nest::of(fill)?));
        }
    }
    ensure!(!fills.is_empty(), "it reads no filled tensor");
    for (argument, fill) in fills {
        // The body of a fill converts its scalar to the element type.
        let mut map = ValueMap::default();
        map.values.extend(fill.inputs.iter().map(|scalar| (scalar.argument, scalar.value)));
        let conversions = rw.module().ops_in(fill.body).filter(|inner| inner.next().is_some());
        for conversion in conversions.map(|inner| inner.id).collect::<Vec<_>>() {
            rw.clone_op(conversion, &mut map);
        }
        for element in yielded(rw, fill.body).into_iter().flat_map(|(_, elements)| elements) {
            rw.replace_all_uses(argument, map.get(element));
        }
    }
    Ok(())
}

fn inline_splat(rw: &mut Rewriter, op: Op) -> Rewritten {
    let no_splat = || reason!("none of its inputs is one constant throughout");
    rw.view(op).operands().find(|operand| operand.is_constant() || operand.ty().is_memref()).ok_or_else(no_splat)?;
    let mut nest = Nest::on_tensors(rw.view(op))?;
    let splat = nest.inputs.iter().enumerate().find_map(|(position, input)| {
        let (value, element) = (rw.value(input.value), rw.value(input.argument).ty());
        let is_number = element.is_float() || element.is_signless_int() || *value.ty() == Type::Index;
        let scalar = value.constant()?.scalar_or_splat().filter(|scalar| scalar.ty().as_ref() == Some(element))?;
        is_number.then_some((position, scalar))
    });
    let (position, scalar) = splat.ok_or_else(no_splat)?;
    let input = nest.inputs.remove(position);
    ensure!(nest.is_bounded(), "its constant input gives a loop its range");
    let scalar = arith::constant(rw, scalar);
    let generic = nest.build(rw, &Attrs::default())?;
    rw.replace_all_uses(input.argument, scalar);
    rw.revisit_body(generic);
    rw.replace(op, &rw.view(generic).result_ids())
}

fn transpose_constant(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let source = view.operand(0);
    let dense = source.constant().and_then(Attr::as_dense).ok_or_else(|| reason!("its input is not a constant"))?;
    source.defining_op().map_or(Ok(()), ensure_one_use)?;
    let (nest, result) = (Nest::on_tensors(view)?, view.result(0).statically_shaped()?);
    let ([input], [init]) = (&nest.inputs[..], &nest.inits[..]) else { return Err(reason!("it has other operands")) };
    let copies =
        view.children().next().is_some_and(|only| only.next().is_none() && only.operand(0).id == input.argument);
    ensure!(copies && (result.element.is_float() || result.element.is_int()), "it does more than copy numbers");

    let order = axes_by_loop(&input.map).zip(axes_by_loop(&init.map).and(picked_loops(&init.map)));
    let (axes, loops) = order.ok_or_else(|| reason!("its maps do more than reorder axes"))?;
    let permutation: Vec<_> = loops.iter().filter_map(|&at| Some(*axes.get(at)? as i64)).collect();
    let dense = transposed(dense, &permutation)?;
    ensure!(*dense.ty() == result.ty, "its result is {}, but the constant would be {}", result.ty, dense.ty());
    let constant = arith::constant(rw, dense.into());
    rw.replace(op, &[constant])
}
