//! Functions, calls, branches and loops, which pass buffers where they passed tensors.

use super::{Lowering, TO_TENSOR, cast, conform, replace, steps, to_buffer, to_tensor, types};
use crate::diagnostic::{Result, reason};
use crate::dialects::func::signature;
use crate::dialects::{arith, memref};
use crate::ir::{Attr, Op, Sender, Type, Value};
use crate::passes::buffers::bufferize::options::LAYOUTS;

use crate::rewrite::{Edge, Rewriter};

impl Lowering<'_> {
    fn buffer_types(&self, rw: &Rewriter, values: &[Value]) -> Result<Vec<Type>> {
        values.iter().map(|&value| self.buffer_type(rw, value)).collect()
    }

    /// Gives the op buffers for operands. Those that it hands on as a sender of `owner` get their receivers' types.
    fn pass_on(&mut self, rw: &mut Rewriter, op: Op, owner: Op) -> Result {
        let (first, owner) = (rw.view(op).forwarded().start, rw.view(owner));
        let is_sender = |&sender: &Sender| owner.sender(sender).is_some_and(|sender| sender.id == op);
        let flow = owner.flows().iter().find(|flow| flow.senders.iter().any(is_sender));
        let targets =
            flow.and_then(|flow| flow.receivers.first()).map_or_else(Vec::new, |&receiver| owner.received(receiver));
        let types = self.buffer_types(rw, &targets)?;
        let mut buffers = self.operand_buffers(rw, op)?;
        for (buffer, ty) in buffers.iter_mut().skip(first).zip(&types) {
            *buffer = conform(rw, *buffer, ty)?;
        }
        rw.set_operands(op, &buffers);
        Ok(())
    }

    pub(super) fn select(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let ty = self.buffer_type(rw, rw.view(op).result(0).id)?;
        let mut operands = self.operand_buffers(rw, op)?;
        operands.iter_mut().skip(1).for_each(|buffer| *buffer = cast(rw, *buffer, &ty));
        let chosen = rw.op(arith::SELECT).operands(&operands).result(&ty).value();
        replace(rw, op, &[chosen])
    }

    pub(super) fn hand_on(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let parent = rw.view(op).parent().ok_or_else(|| reason!("it ends no region"))?;
        self.pass_on(rw, op, parent.id)
    }

    pub(super) fn structured_control(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let view = rw.view(op);
        // Each conversion goes to the top of its block, and MLIR 22 has those of the arguments in order.
        let values: Vec<_> = view.region_arguments().into_iter().rev().chain(view.result_ids()).collect();

        let types = self.buffer_types(rw, &values)?;
        self.pass_on(rw, op, op)?;
        retype(rw, &values, types);
        Ok(())
    }

    pub(super) fn call(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let callee = *self.calls.callees.get(&op).ok_or_else(|| reason!("it calls no function of this module"))?;
        let (inputs, results) = (signature(rw.view(callee))?.inputs.clone(), rw.view(op).result_ids());
        let mut operands = Vec::new();
        for (operand, input) in rw.view(op).operand_ids().into_iter().zip(&inputs) {
            let (buffer, ty) = (self.buffer(rw, operand)?, types::at_boundary(rw, input)?);
            operands.push(conform(rw, buffer, &ty)?);
        }
        rw.set_operands(op, &operands);
        let types = self.buffer_types(rw, &results)?;
        retype(rw, &results, types);
        Ok(())
    }

    pub(super) fn function(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let function = rw.view(op);
        let convert = |types: &[Type]| types.iter().map(|ty| types::at_boundary(rw, ty)).collect::<Result<Vec<_>>>();
        let (inputs, results) = (convert(&signature(function)?.inputs)?, convert(&signature(function)?.results)?);
        let (values, blocks) = (function.region_arguments(), rw.module().blocks(function.regions()[0]).to_vec());
        let types = self.buffer_types(rw, &values)?;
        retype(rw, &values, types);

        let ends: Vec<_> = blocks.iter().filter_map(|&block| rw.module().last_op(block)).map(|end| end.id).collect();
        for end in ends {
            let wanted = if rw.view(end).is_return() { results.clone() } else { branch_types(rw, end) };
            rw.working_on(end, &steps::PASS_BUFFERS, |rw| {
                for (index, ty) in wanted.iter().enumerate() {
                    let operand = rw.view(end).operand(index);
                    if operand.ty().is_tensor() {
                        let buffer = to_buffer(rw, operand.id, ty);
                        rw.set_operand(end, index, buffer);
                    }
                }
                Ok(())
            })?;
        }
        rw.set_attr(op, "function_type", Attr::Type(Type::function(inputs, results)));
        Ok(())
    }
}

/// For each operand of a branch, the type that it must have.
fn branch_types(rw: &Rewriter, branch: Op) -> Vec<Type> {
    let (module, branch) = (rw.module(), rw.view(branch));
    let mut types: Vec<_> = branch.operand_types().cloned().collect();
    for (edge, block) in Edge::all_from(branch) {
        let handed_on = edge.operand_range(module).into_iter().flatten();
        handed_on.zip(module.argument_types(block)).for_each(|(position, ty)| types[position] = ty.clone());
    }
    types
}

/// Makes buffers of those values that are tensors. Their users keep seeing tensors.
fn retype(rw: &mut Rewriter, values: &[Value], types: Vec<Type>) {
    for (&value, ty) in values.iter().zip(types) {
        let old = rw.type_of(value);
        if old.is_tensor() {
            rw.set_type(value, ty);
            let tensor = rw.at(rw.point_after(value), |rw| to_tensor(rw, value, &old));
            rw.replace_uses_where(value, tensor, |user| !user.is(TO_TENSOR));
        }
    }
}

/// Lets a function give its buffers with the layouts that they are known to have, rather than cast to open ones.
pub fn sharpen_results(rw: &mut Rewriter, op: Op, may_change: &[bool]) -> Result {
    let function = rw.view(op);
    let returns: Vec<_> = function.children().filter(|op| op.is_return()).map(|op| op.id).collect();
    if rw.settings.text(LAYOUTS) != "infer-layout-map" || returns.is_empty() {
        return Ok(());
    }
    let mut declared = signature(function)?.clone();
    for (index, result) in declared.results.iter_mut().enumerate() {
        let uncast = |&end: &Op| {
            let given = rw.view(end).operand(index);
            given.defined_by(memref::CAST).map_or(given, |cast| cast.operand(0)).id
        };
        let buffers: Vec<_> = returns.iter().map(uncast).collect();
        let ty = rw.type_of(buffers[0]);
        if may_change.get(index) == Some(&true)
            && ty != *result
            && buffers.iter().all(|&buffer| *rw.value(buffer).ty() == ty)
        {
            returns.iter().zip(buffers).for_each(|(&end, buffer)| rw.set_operand(end, index, buffer));
            *result = ty;
        }
    }
    if declared != *signature(rw.view(op))? {
        rw.set_attr(op, "function_type", Attr::Type(Type::function(declared.inputs, declared.results)));
    }
    Ok(())
}
