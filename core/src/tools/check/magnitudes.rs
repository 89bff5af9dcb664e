//! The sum of the magnitudes of each sum's terms, which bounds its rounding error.
//!
//! One run finds them all: every value is replaced by the magnitudes of its recorded elements, so each op computes its
//! result from the magnitudes of the operands that it had.

use super::heirs::op_at;
use super::recording::{Program, Recording, Visit};
use crate::dialects::{self, memref, tosa};
use crate::eval::{Site, Tensor};
use crate::ir::{DYNAMIC, Module, NewOp, OpView, Type, Value, ValueView};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Magnitudes {
    sums: FxHashMap<Visit, Tensor>,
    shapes: FxHashMap<Value, Vec<usize>>,
    not_finite: FxHashSet<Value>,
}

impl Magnitudes {
    pub fn of(program: Program, recording: &Recording, is_sum: &dyn Fn(OpView) -> bool) -> Self {
        let (mut found, exposed) = (Self::default(), with_globals_shown(program));
        let module = exposed.as_ref().unwrap_or(program.module);
        // A run that fails has still given the sums before that.
        _ = Program { module, ..program }.steered(|visit @ (site, _), shown| {
            found.shapes.entry(site.value()).or_insert_with(|| shown.shape.clone());
            let recorded = recording.passed_on(visit);
            if recorded.is_some() && op_at(module, site).is_some_and(is_sum) {
                found.sums.insert(visit, shown.clone());
            }
            let tensor = recorded.unwrap_or(shown);
            if !tensor.is_float() || tensor.is_empty() || tensor.undefined_at(0) {
                return recorded.cloned();
            }
            let sizes: Vec<_> = (0..tensor.len()).map(|index| tensor.float_at(index).abs()).collect();
            found.not_finite.extend(sizes.iter().any(|size| !size.is_finite()).then_some(site.value()));
            Some(Tensor::from_floats(tensor.element.clone(), tensor.shape.clone(), sizes))
        });
        found
    }

    /// For each element of what `op` computed on that visit.
    pub fn of_terms(&self, op: OpView, visit @ (_, time): Visit) -> Option<Tensor> {
        let own = self.sums.get(&visit)?;
        if !op.is(tosa::FFT2D) && !op.is(tosa::RFFT2D) {
            return Some(own.clone());
        }
        // Every frequency sums the whole plane, and the first one does so without signs.
        let parts: Vec<_> = op.results().filter_map(|part| self.sums.get(&(Site::Value(part.id), time))).collect();
        let plane: usize = own.shape.iter().skip(1).product();
        let whole = |index: usize| parts.iter().map(|part| part.float_at(index / plane * plane).abs()).sum();
        Some(Tensor::from_floats(Type::F64, own.shape.clone(), (0..own.len()).map(whole).collect()))
    }

    /// The size that an axis had in the run, or 1 if the run did not show it.
    pub fn size(&self, value: ValueView, axis: usize) -> usize {
        let stated = value.ty().shape().and_then(|shape| shape.get(axis)).filter(|&&size| size != DYNAMIC);
        let shown = || self.shapes.get(&value.id)?.get(axis).copied();
        stated.map(|&size| size as usize).or_else(shown).unwrap_or(1)
    }

    pub fn is_finite(&self, value: Value) -> bool {
        !self.not_finite.contains(&value)
    }
}

/// A run shows a buffer only after an op has written it. So in this copy each global and each memref argument is first
/// copied onto itself. `None` if there are none.
fn with_globals_shown(program: Program) -> Option<Module> {
    let (module, ops) = (program.module, program.ops());
    let globals = ops.iter().filter(|op| op.is(memref::GET_GLOBAL)).map(|op| (op.result(0), op.next()));
    let arguments = ops.iter().filter(|op| op.is_function()).flat_map(|function| {
        function.region_arguments().into_iter().map(|argument| (module.value(argument), function.children().next()))
    });
    let has_floats = |buffer: ValueView| buffer.ty().is_memref() && buffer.element().is_float();
    let buffers: Vec<_> = globals.chain(arguments).filter(|&(buffer, _)| has_floats(buffer)).collect();
    let mut copy = (!buffers.is_empty()).then(|| module.clone())?;
    for global in module.declarations().iter().map(|&op| module.op(op)).filter(|op| op.is(memref::GLOBAL)) {
        let mut attrs = global.attrs().clone();
        attrs.remove("constant");
        copy.set_attrs(global.id, attrs);
    }
    for (buffer, next) in buffers {
        let (next, block) = (next?, buffer.block()?);
        let blank = NewOp::new(dialects::kind(memref::COPY), next.loc().clone());
        let onto_itself = copy.create_op(NewOp { operands: vec![buffer.id; 2], ..blank });
        copy.insert(onto_itself, block, Some(next.id));
    }
    Some(copy)
}
