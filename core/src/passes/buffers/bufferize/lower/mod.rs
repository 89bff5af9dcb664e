//! Turns each op on tensors into ops on buffers.
//!
//! Ops change one at a time, inner ones first. Where a changed op meets an unchanged one, a `bufferization.to_tensor`
//! or `to_buffer` stands between them, and at the end such pairs cancel.

mod constants;
mod control;
mod globals;
mod steps;
mod tensor;
mod types;

pub use steps::STEPS;

use super::calls::Calls;
use super::copies::Reasons;
use super::interface::{has_tensors, how_within, refusal};
use super::options::BOUNDARIES;
use super::sizes::dynamic_axes;
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::func::signature;
use crate::dialects::shaped::{dynamic_count, shape_of};
use crate::dialects::{Bufferize, bufferization, memref, verify_op};
use crate::ir::{Op, OpView, Opcode, Type, Value};
use crate::passes::build::arith;
use crate::rewrite::{Rewriter, Rule};
use constants::{Constants, alignment};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

const TO_TENSOR: Opcode = bufferization::TO_TENSOR;
const TO_BUFFER: Opcode = bufferization::TO_BUFFER;

struct Lowering<'a> {
    calls: &'a Calls,
    reasons: Reasons,
    constants: Constants,
}

pub fn module(rw: &mut Rewriter, root: Op, calls: &Calls, reasons: Reasons) -> Result {
    let mut lowering = Lowering { calls, reasons, constants: Constants::default() };
    if rw.settings.flag(BOUNDARIES) {
        let called: FxHashSet<Op> = calls.callees.values().copied().collect();
        for (position, &function) in calls.order.iter().enumerate() {
            // A call takes a new type only for what was a tensor.
            let is_free = |result: &Type| result.is_tensor() || !called.contains(&function);
            let may_change: Vec<_> = signature(rw.view(function))?.results.iter().map(is_free).collect();
            lowering.all_within(rw, function)?;
            if position < calls.ordered {
                rw.working_on(function, &steps::BUFFERIZE_FUNCTION, |rw| {
                    control::sharpen_results(rw, function, &may_change)
                })?;
            }
        }
    }
    lowering.all_within(rw, root)
}

impl Lowering<'_> {
    fn all_within(&mut self, rw: &mut Rewriter, root: Op) -> Result {
        let mut pending = VecDeque::from(rw.module().postorder(root));
        while let Some(op) = pending.pop_front() {
            let Some((rule, step)) = self.step_for(rw, op) else { continue };
            let created = rw.module().ops_created();
            let rule = self.reasons.get(&op).copied().unwrap_or(rule);
            rw.working_on(op, rule, |rw| step(self, rw, op)).map_err(|reason| refusal(rw.view(op), reason))?;
            for new in (created..rw.module().ops_created()).map(|new| Op::from_u32(new as u32)) {
                ensure_valid_on_buffers(rw.view(new)).map_err(|reason| refusal(rw.view(op), reason))?;
                pending.push_back(new);
            }
            rw.check_growth()?;
        }
        cancel_pairs(rw, root)
    }

    fn step_for(&self, rw: &Rewriter, op: Op) -> Option<(&'static Rule, Step<Self>)> {
        let op = rw.view(op);
        if op.block().is_none() || !has_tensors(op) {
            return None;
        }
        Some(match how_within(op, rw.settings.flag(BOUNDARIES)) {
            Bufferize::Allocate if op.slot("copy").len() > 0 => (&steps::COPY_TO_NEW_BUFFER, Self::copy),
            Bufferize::Empty | Bufferize::Allocate => (&steps::ALLOCATE, Self::empty),
            Bufferize::Materialize => (&steps::COPY_INTO_DESTINATION, Self::materialize),
            Bufferize::Measure(_) | Bufferize::Load => (&steps::ACCESS_BUFFER, Self::read),
            Bufferize::Store => (&steps::ACCESS_BUFFER, Self::store),
            Bufferize::View(_) => (&steps::VIEW_BUFFER, Self::view),
            Bufferize::InsertSlice => (&steps::COPY_INTO_SLICE, Self::insert_slice),
            Bufferize::Concat => (&steps::CONCAT_BUFFERS, Self::concat),
            Bufferize::Pad => (&steps::PAD_BUFFER, Self::pad),
            Bufferize::FromElements => (&steps::FILL_NEW_BUFFER, Self::elements),
            Bufferize::Generate => (&steps::FILL_NEW_BUFFER, Self::generate),
            Bufferize::Constant => (&steps::CONSTANT_TO_GLOBAL, Self::constant),
            Bufferize::Global => (&steps::BUFFERIZE_GLOBAL, Self::global),
            Bufferize::GlobalLoad | Bufferize::GlobalStore => (&steps::BUFFERIZE_GLOBAL, Self::global_access),
            Bufferize::Select => (&steps::PASS_BUFFERS, Self::select),
            Bufferize::Conditional | Bufferize::For | Bufferize::While => {
                (&steps::PASS_BUFFERS, Self::structured_control)
            }
            Bufferize::Yield => (&steps::PASS_BUFFERS, Self::hand_on),
            Bufferize::Call => (&steps::PASS_BUFFERS, Self::call),
            Bufferize::Function => (&steps::BUFFERIZE_FUNCTION, Self::function),
            Bufferize::LoopNest => (&steps::WRITE_IN_PLACE, Self::loop_nest),
            // A function sees to its own returns and branches.
            Bufferize::Never | Bufferize::Return | Bufferize::Branch | Bufferize::ToTensor | Bufferize::ToBuffer => {
                return None;
            }
        })
    }

    /// The buffer of a tensor. Any other value stands for itself.
    fn buffer(&mut self, rw: &mut Rewriter, value: Value) -> Result<Value> {
        if !rw.value(value).ty().is_tensor() {
            return Ok(value);
        }
        if let Some(wrapper) = rw.value(value).defined_by(TO_TENSOR) {
            return Ok(wrapper.operand(0).id);
        }
        let ty = self.buffer_type(rw, value)?;
        Ok(rw.at(rw.point_after(value), |rw| to_buffer(rw, value, &ty)))
    }

    fn operand_buffers(&mut self, rw: &mut Rewriter, op: Op) -> Result<Vec<Value>> {
        rw.view(op).operand_ids().into_iter().map(|operand| self.buffer(rw, operand)).collect()
    }

    fn empty(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let empty = rw.view(op);
        if !empty.result(0).is_used() {
            rw.erase(op);
            return Ok(());
        }
        let ty = types::packed(empty.result(0).ty())?;
        let sizes: Vec<_> =
            empty.operands().take(dynamic_count(shape_of(empty.result(0)))).map(|size| size.id).collect();
        let buffer = allocate(rw, &ty, &sizes);
        replace(rw, op, &[buffer])
    }

    fn copy(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        if !rw.view(op).result(0).is_used() {
            rw.erase(op);
            return Ok(());
        }
        let source = self.buffer(rw, rw.view(op).operand(0).id)?;
        let copy = copy_as(rw, source, &types::packed(&rw.type_of(source))?);
        replace(rw, op, &[copy])
    }

    fn materialize(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let target = self.buffer(rw, rw.view(op).operand(1).id)?;
        let source = self.buffer(rw, rw.view(op).operand(0).id)?;
        copy_into(rw, source, target);
        replace(rw, op, &[target])
    }

    /// A linalg op on buffers has no results: it writes to its inits.
    fn loop_nest(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        ensure!(!rw.view(op).operand_types().any(Type::is_memref), "it mixes tensors with buffers");
        let buffers = self.operand_buffers(rw, op)?;
        let old = rw.view(op);
        let (opcode, attrs, inits) = (old.opcode(), old.attrs().clone(), old.results().len());
        let body = rw.move_region(old.regions()[0]);
        rw.op(opcode).operands(&buffers).attrs(&attrs).region(body).build();
        replace(rw, op, &buffers[buffers.len() - inits..])
    }
}

type Step<L> = fn(&mut L, &mut Rewriter, Op) -> Result;

/// The verifiers of ops on tensors let through some sizes and types that those of their likes on buffers refuse.
fn ensure_valid_on_buffers(new: OpView) -> Result {
    if new.block().is_none() || !new.regions().is_empty() || !new.operand_types().any(Type::is_memref) {
        return Ok(());
    }
    verify_op(new).map_err(|invalid| reason!("on buffers, {}", invalid.message()))
}

fn to_buffer(rw: &mut Rewriter, tensor: Value, ty: &Type) -> Value {
    rw.op(TO_BUFFER).operands(&[tensor]).result(ty).value()
}

fn to_tensor(rw: &mut Rewriter, buffer: Value, ty: &Type) -> Value {
    rw.op(TO_TENSOR).operands(&[buffer]).result(ty).value()
}

/// Replaces an op by these values, which are buffers where its results are tensors.
fn replace(rw: &mut Rewriter, op: Op, values: &[Value]) -> Result {
    let types: Vec<_> = rw.view(op).result_types().cloned().collect();
    let wrap = |(&value, ty): (&Value, &Type)| if ty.is_tensor() { to_tensor(rw, value, ty) } else { value };
    // MLIR 22 prints the last result's conversion first.
    let mut values: Vec<_> = values.iter().zip(&types).rev().map(wrap).collect();
    values.reverse();
    rw.replace(op, &values)
}

fn allocate(rw: &mut Rewriter, ty: &Type, sizes: &[Value]) -> Value {
    let alignment = alignment(rw);
    rw.op(memref::ALLOC).segments(&[sizes, &[]]).attrs(&alignment).result(ty).value()
}

fn copy_into(rw: &mut Rewriter, source: Value, target: Value) {
    rw.op(memref::COPY).operands(&[source, target]).build();
}

/// A new buffer of that type with the elements of `source`.
fn copy_as(rw: &mut Rewriter, source: Value, ty: &Type) -> Value {
    let axes = dynamic_axes(rw, source);
    let size = |axis| {
        let axis = arith::index(rw, axis as i64);
        rw.op(memref::DIM).operands(&[source, axis]).result(&Type::Index).value()
    };
    let sizes: Vec<_> = axes.into_iter().map(size).collect();
    let target = allocate(rw, ty, &sizes);
    copy_into(rw, source, target);
    target
}

fn cast(rw: &mut Rewriter, buffer: Value, ty: &Type) -> Value {
    if rw.value(buffer).ty() == ty { buffer } else { rw.op(memref::CAST).operands(&[buffer]).result(ty).value() }
}

/// The buffer as one of type `ty`: through a cast if it is sure to have that layout, and otherwise through a copy.
fn conform(rw: &mut Rewriter, buffer: Value, ty: &Type) -> Result<Value> {
    if types::always_fits(rw.value(buffer).ty(), ty) {
        return Ok(cast(rw, buffer, ty));
    }
    ensure!(types::packed(ty)? == *ty, "a {} cannot be passed as a {ty}", rw.value(buffer).ty());
    Ok(copy_as(rw, buffer, ty))
}

fn cancel_pairs(rw: &mut Rewriter, root: Op) -> Result {
    let ops = rw.module().postorder(root);
    for &op in &ops {
        let view = rw.view(op);
        let Some(wrapper) = view.operand(0).defined_by(TO_TENSOR).filter(|_| view.is(TO_BUFFER)) else { continue };
        let (buffer, ty) = (wrapper.operand(0).id, view.result(0).ty().clone());
        let rule = if types::always_fits(wrapper.operand(0).ty(), &ty) {
            &steps::CANCEL_CONVERSIONS
        } else {
            &steps::COPY_FOR_LAYOUT
        };
        let cancelled = rw.working_on(op, rule, |rw| {
            let buffer = conform(rw, buffer, &ty)?;
            rw.replace(op, &[buffer])
        });
        cancelled.map_err(|reason| refusal(rw.view(op), reason))?;
    }
    for op in ops {
        if rw.view(op).is(TO_TENSOR) && !rw.view(op).result(0).is_used() {
            rw.working_on(op, &steps::CANCEL_CONVERSIONS, |rw| {
                rw.erase(op);
                Ok(())
            })?;
        }
    }
    Ok(())
}
