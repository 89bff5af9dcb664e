//! Makes the chosen values scalars. `tensor.extract` and `tensor.from_elements` join them to what stays a tensor.

use super::choice::{Choice, holds_one_scalar};
use crate::diagnostic::Result;
use crate::ir::{Op, Type, Value};
use crate::passes::build::tensor;
use crate::rewrite::{Edge, Rewriter, in_dominance_order};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub fn convert(rw: &mut Rewriter, function: Op, choice: &Choice) -> Result {
    let mut ops = Vec::new();
    in_dominance_order(rw.view(function), &mut ops);
    let mut scalars = Scalars::default();
    rw.working_on(function, "detensorize_arguments", |rw| {
        scalars.retype_arguments(rw, function, choice);
        Ok(())
    })?;
    for op in ops {
        if choice.generics.contains(&op) {
            rw.working_on(op, "inline_generic", |rw| scalars.inline(rw, op))?;
        } else if !rw.view(op).successors().is_empty() {
            rw.working_on(op, "detensorize_branch", |rw| {
                scalars.pass_scalars(rw, op, choice);
                Ok(())
            })?;
        }
    }
    // Where both kinds of op follow one definition, MLIR has those that make tensors first.
    for ((scalar, _), wrapper) in scalars.wrappers {
        rw.working_on(wrapper, "place_tensor", |rw| {
            if rw.point_after(scalar).is_some_and(|point| point.before != Some(wrapper)) {
                rw.at(rw.point_after(scalar), |rw| rw.move_here(wrapper));
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Each value is converted once, right after its definition.
#[derive(Default)]
struct Scalars {
    by_tensor: FxHashMap<Value, Value>,
    wrappers: IndexMap<(Value, Type), Op, FxBuildHasher>,
}

impl Scalars {
    fn element_of(&mut self, rw: &mut Rewriter, tensor: Value) -> Value {
        let extract = || rw.at(rw.point_after(tensor), |rw| tensor::extract(rw, tensor, &[]));
        *self.by_tensor.entry(tensor).or_insert_with(extract)
    }

    fn tensor_of(&mut self, rw: &mut Rewriter, scalar: Value, ty: &Type) -> Value {
        let source = rw.value(scalar).defined_by(tensor::EXTRACT).map(|extract| extract.operand(0));
        if let Some(source) =
            source.filter(|source| source.ty() == ty && self.by_tensor.get(&source.id) == Some(&scalar))
        {
            return source.id;
        }
        let wrap = |rw: &mut Rewriter| rw.op(tensor::FROM_ELEMENTS).operands(&[scalar]).result(ty).build();
        let wrapper = self.wrappers.entry((scalar, ty.clone())).or_insert_with(|| rw.at(rw.point_after(scalar), wrap));
        let tensor = rw.view(*wrapper).result(0).id;
        self.by_tensor.insert(tensor, scalar);
        tensor
    }

    fn retype_arguments(&mut self, rw: &mut Rewriter, function: Op, choice: &Choice) {
        let module = rw.module();
        let arguments = module.blocks(rw.view(function).regions()[0]).iter().flat_map(|&block| module.arguments(block));
        for argument in arguments.copied().filter(|argument| choice.arguments.contains(argument)).collect::<Vec<_>>() {
            let (ty, uses) = (rw.type_of(argument), rw.module().uses(argument).collect::<Vec<_>>());
            rw.set_type(argument, ty.element().clone());
            let tensor = self.tensor_of(rw, argument, &ty);
            uses.into_iter().for_each(|used| rw.redirect(used, tensor));
        }
    }

    /// A `linalg.generic` without loops runs its body once.
    fn inline(&mut self, rw: &mut Rewriter, generic: Op) -> Result {
        let body = rw.view(generic).body(0)?;
        for (operand, argument) in rw.view(generic).operand_ids().into_iter().zip(rw.module().arguments(body).to_vec())
        {
            let element = self.element_of(rw, operand);
            rw.replace_all_uses(argument, element);
        }
        let mut ops: Vec<_> = rw.module().ops_in(body).map(|op| op.id).collect();
        let yielded = ops.pop().map_or_else(Vec::new, |last| rw.view(last).operand_ids());
        ops.into_iter().for_each(|op| rw.move_here(op));
        let types: Vec<_> = rw.view(generic).result_types().cloned().collect();
        let results: Vec<_> =
            yielded.into_iter().zip(&types).map(|(scalar, ty)| self.tensor_of(rw, scalar, ty)).collect();
        rw.replace(generic, &results)
    }

    fn pass_scalars(&mut self, rw: &mut Rewriter, branch: Op, choice: &Choice) {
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
                let element = self.element_of(rw, operand.id);
                if chosen {
                    rw.set_operand(branch, position, element);
                }
            }
        }
    }
}
