//! Functions, calls, branches and loops, which pass buffers where they passed tensors.

use super::{Lowering, TO_TENSOR, cast, conform, replace, to_buffer, to_tensor, types};
use crate::diagnostic::{Result, reason};
use crate::dialects::func::signature;
use crate::dialects::{arith, cf, func, memref, scf};
use crate::ir::{Attr, Block, Op, Type, Value};
use crate::passes::bufferize::LAYOUTS;
use crate::passes::bufferize::analysis::{BOUNDS, arguments};
use crate::rewrite::{Edge, Rewriter};

impl Lowering<'_> {
    fn buffer_types(&self, rw: &Rewriter, values: &[Value]) -> Result<Vec<Type>> {
        values.iter().map(|&value| self.buffer_type(rw, value)).collect()
    }

    /// Gives the op buffers for operands. From position `first` on, they get the types of the buffers of `targets`.
    fn pass_to(&mut self, rw: &mut Rewriter, op: Op, first: usize, targets: &[Value]) -> Result {
        let types = self.buffer_types(rw, targets)?;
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
        let terminator = rw.view(op);
        let parent = terminator.parent().ok_or_else(|| reason!("it ends no region"))?;
        let (first, targets) = match parent.opcode() {
            scf::WHILE if terminator.is(scf::CONDITION) => (1, arguments(parent, 1).to_vec()),
            scf::WHILE => (0, arguments(parent, 0).to_vec()),
            scf::FOR => (0, arguments(parent, 0).iter().skip(1).copied().collect()),
            _ => (0, parent.result_ids()),
        };
        self.pass_to(rw, op, first, &targets)
    }

    pub(super) fn structured_control(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let view = rw.view(op);
        // Each conversion goes to the top of its block, and MLIR 22 has those of the arguments in order.
        let values: Vec<_> = view.region_arguments().into_iter().rev().chain(view.result_ids()).collect();
        let (first, carried) = if view.is(scf::FOR) { (BOUNDS, 1) } else { (0, 0) };
        let targets: Vec<_> = arguments(view, 0).iter().skip(carried).copied().collect();
        let types = self.buffer_types(rw, &values)?;
        self.pass_to(rw, op, first, &targets)?;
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
            let wanted = if rw.view(end).is(func::RETURN) { results.clone() } else { branch_types(rw, end) };
            rw.working_on(end, "pass_buffers", |rw| {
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
    let branch = rw.view(branch);
    let taken = |(_, block): (Edge, Block)| rw.module().argument_types(block).cloned();
    let condition = branch.is(cf::COND_BR).then_some(Type::I1);
    condition.into_iter().chain(Edge::all_from(branch).flat_map(taken)).collect()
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
pub fn sharpen_results(rw: &mut Rewriter, op: Op) -> Result {
    let function = rw.view(op);
    let returns: Vec<_> = function.children().filter(|op| op.is(func::RETURN)).map(|op| op.id).collect();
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
        if ty != *result && buffers.iter().all(|&buffer| *rw.value(buffer).ty() == ty) {
            returns.iter().zip(buffers).for_each(|(&end, buffer)| rw.set_operand(end, index, buffer));
            *result = ty;
        }
    }
    if declared != *signature(rw.view(op))? {
        rw.set_attr(op, "function_type", Attr::Type(Type::function(declared.inputs, declared.results)));
    }
    Ok(())
}
