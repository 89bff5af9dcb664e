//! Makes the chosen values scalars. `tensor.extract` and `tensor.from_elements` join them to what stays a tensor.

use super::choice::{Choice, holds_one_scalar};
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::passes::build::tensor;
use crate::rewrite::{Edge, Rewriter, Rule, TypeConversion, TypeConverter, in_dominance_order};

const DETENSORIZE_ARGUMENTS: Rule =
    Rule::step("detensorize_arguments", "Turns the rank-0 tensors that blocks take into scalars.");
const INLINE_GENERIC: Rule =
    Rule::step("inline_generic", "Replaces a linalg.generic on rank-0 tensors by its scalar body.");
const DETENSORIZE_BRANCH: Rule =
    Rule::step("detensorize_branch", "Passes scalars where a branch passed rank-0 tensors.");
const PLACE_TENSOR: Rule = Rule::step("place_tensor", "Wraps a scalar in a tensor right after its definition.");

pub const STEPS: &[Rule] = &[DETENSORIZE_ARGUMENTS, INLINE_GENERIC, DETENSORIZE_BRANCH, PLACE_TENSOR];

const TO_SCALARS: TypeConverter = TypeConverter {
    convert: |ty| holds_one_scalar(ty).then(|| ty.element().clone()),
    to_target: |rw, tensor, _| tensor::extract(rw, tensor, &[]),
    to_source: |rw, scalar, ty| rw.op(tensor::FROM_ELEMENTS).operands(&[scalar]).result(ty).value(),
    admit: None,
};

pub fn convert(rw: &mut Rewriter, function: Op, choice: &Choice) -> Result {
    let mut ops = Vec::new();
    in_dominance_order(rw.view(function), &mut ops);
    let mut scalars = TypeConversion::new(&TO_SCALARS);
    rw.working_on(function, &DETENSORIZE_ARGUMENTS, |rw| {
        for block in rw.module().blocks(rw.view(function).regions()[0]).to_vec() {
            scalars.convert_block(rw, block, |argument| choice.arguments.contains(&argument), &|_| true);
        }
        Ok(())
    })?;
    for op in ops {
        if choice.generics.contains(&op) {
            rw.working_on(op, &INLINE_GENERIC, |rw| inline(&mut scalars, rw, op))?;
        } else if !rw.view(op).successors().is_empty() {
            rw.working_on(op, &DETENSORIZE_BRANCH, |rw| {
                pass_scalars(&mut scalars, rw, op, choice);
                Ok(())
            })?;
        }
    }
    // Where both kinds of op follow one definition, MLIR has those that make tensors first.
    for (scalar, cast) in scalars.casts() {
        let Some(wrapper) = rw.value(cast).defined_by(tensor::FROM_ELEMENTS).map(|wrapper| wrapper.id) else {
            continue;
        };
        rw.working_on(wrapper, &PLACE_TENSOR, |rw| {
            if rw.point_after(scalar).is_some_and(|point| point.before != Some(wrapper)) {
                rw.at(rw.point_after(scalar), |rw| rw.move_here(wrapper));
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// A `linalg.generic` without loops runs its body once.
fn inline(scalars: &mut TypeConversion, rw: &mut Rewriter, generic: Op) -> Result {
    let body = rw.view(generic).body(0)?;
    for (operand, argument) in rw.view(generic).operand_ids().into_iter().zip(rw.module().arguments(body).to_vec()) {
        let element = scalars.target(rw, operand);
        rw.replace_all_uses(argument, element);
    }
    let mut ops: Vec<_> = rw.module().ops_in(body).map(|op| op.id).collect();
    let yielded = ops.pop().map_or_else(Vec::new, |last| rw.view(last).operand_ids());
    ops.into_iter().for_each(|op| rw.move_here(op));
    let types: Vec<_> = rw.view(generic).result_types().cloned().collect();
    let results: Vec<_> = yielded.into_iter().zip(&types).map(|(scalar, ty)| scalars.source(rw, scalar, ty)).collect();
    rw.replace(generic, &results)
}

fn pass_scalars(scalars: &mut TypeConversion, rw: &mut Rewriter, branch: Op, choice: &Choice) {
    let module = rw.module();
    let handed = |(edge, to): (Edge, _)| edge.operand_range(module).unwrap_or_default().zip(module.arguments(to));
    let all = Edge::all_from(rw.view(branch)).flat_map(handed);
    let all: Vec<_> = all.map(|(position, argument)| (position, choice.arguments.contains(argument))).collect();
    if !all.iter().any(|&(_, chosen)| chosen) {
        return;
    }
    for (position, chosen) in all {
        // MLIR also reads the operands that stay tensors, which shows in the order of the reads.
        let operand = rw.view(branch).operand(position);
        if holds_one_scalar(operand.ty()) {
            let element = scalars.target(rw, operand.id);
            if chosen {
                rw.set_operand(branch, position, element);
            }
        }
    }
}
