//! How far a right implementation of an op may be from the value that the interpreter gives it.
//!
//! The bounds follow the precision requirements of TOSA 1.0. Integers have none, nor have the float ops that round
//! once, such as `add` and `cast`. A linalg op or a loop has the bound of the TOSA ops that it does the work of.

use super::compare::gap;
use super::heirs::op_at;
use super::magnitudes::Magnitudes;
use super::recording::{Program, Recording, Visit};
use crate::dialects::linalg::Structured;
use crate::dialects::{arith, math, memref, scf, tosa};
use crate::eval::{Site, Tensor};
use crate::ir::{Attr, OpView, Opcode, Type, ValueView};
use crate::numeric::FloatKind;
use std::cell::OnceCell;

const CONVOLUTIONS: [Opcode; 4] = [tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::TRANSPOSE_CONV2D];

/// The functions in a linalg body that no library rounds correctly.
const APPROXIMATED: [Opcode; 8] =
    [math::EXP, math::LOG, math::POWF, math::RSQRT, math::TANH, math::ERF, math::SIN, math::COS];

/// Four products of a pixel and two weights, each weight rounded twice.
const BILINEAR_ROUNDINGS: f64 = 10.0;

/// Which roundings may differ, besides those that the specification leaves open.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    AsSpecified,
    /// The other side is another program, whose arithmetic may be grouped otherwise or kept in a wider type.
    Regrouped,
    /// The other side computes in `f32` what this one has in `f64`.
    Narrowed,
}

/// The bounds for the values of one recording.
pub struct Allowances<'a> {
    pub program: Program<'a>,
    pub recording: &'a Recording,
    rounding: Rounding,
    /// They cost a run, so they wait until a sum needs them.
    magnitudes: OnceCell<Magnitudes>,
}

/// The bound for the elements of one tensor.
pub struct Allowance {
    kind: FloatKind,
    bound: Bound,
}

enum Bound {
    /// Units in the last place, given the right result.
    Ulps(fn(f64) -> f64),
    /// Half of the digits of 1.
    Trigonometric,
    Sum {
        /// How often a result is rounded, counted in its own type.
        roundings: f64,
        /// For each element, the sum of its terms' magnitudes. A run that passes a limit leaves none.
        magnitudes: Option<Tensor>,
        /// A convolution may multiply its padding, and zero times an infinity is NaN.
        may_be_nan: bool,
    },
}

impl<'a> Allowances<'a> {
    pub fn new(program: Program<'a>, recording: &'a Recording, rounding: Rounding) -> Self {
        Self { program, recording, rounding, magnitudes: OnceCell::new() }
    }

    /// Whether [`Self::of`] has something to give. This costs nothing.
    pub fn is_inexact(&self, site: Site) -> bool {
        let (Site::Value(value) | Site::Buffer(_, value)) = site;
        let element = self.program.module.type_of(value).element();
        let is_loose = |op| is_sum(op) || self.function_bound(op).is_some();
        element.is_float() && (self.is_narrowed(element) || op_at(self.program.module, site).is_some_and(is_loose))
    }

    /// `None` if the value must be exact.
    pub fn of(&self, visit @ (site, _): Visit, tensor: &Tensor) -> Option<Allowance> {
        let Type::Float(kind) = tensor.element else { return None };
        let is_narrowed = self.is_narrowed(&tensor.element);
        let kind = if is_narrowed { FloatKind::F32 } else { kind };
        let bound = match op_at(self.program.module, site) {
            Some(op) if is_sum(op) => Some(self.sum_bound(op, visit, kind)),
            op => op.and_then(|op| self.function_bound(op)),
        };
        Some(Allowance { kind, bound: bound.or(is_narrowed.then_some(Bound::Ulps(|_| 0.5)))? })
    }

    fn is_narrowed(&self, element: &Type) -> bool {
        self.rounding == Rounding::Narrowed && *element == Type::F64
    }

    fn function_bound(&self, op: OpView) -> Option<Bound> {
        let holds = |opcodes: &[Opcode]| {
            Structured::of(op).is_some() && op.children().any(|inner| opcodes.contains(&inner.opcode()))
        };
        let is_regrouped = self.rounding == Rounding::Regrouped;
        // The specification's bounds grow with the operand. Here it is worked out from the result.
        Some(Bound::Ulps(match op.opcode() {
            tosa::SIN | tosa::COS => return Some(Bound::Trigonometric),
            tosa::RECIPROCAL => |_| 1.0,
            tosa::RSQRT => |_| 2.0,
            tosa::LOG | tosa::ERF => |_| 5.0,
            tosa::EXP | tosa::POW => |result| 3.0 + 2.0 * exponent_of(result),
            tosa::SIGMOID => |result| 2.0 * (1.0 + exponent_of(result)),
            tosa::TANH => |result| 4.0 * (1.0 + result.abs()),
            tosa::ADD | tosa::SUB | tosa::MUL if is_regrouped => |_| 0.5,
            _ if holds(&APPROXIMATED) => |_| 2.0,
            _ if is_regrouped && holds(&[arith::ADDF, arith::SUBF, arith::MULF, arith::DIVF]) => |_| 0.5,
            _ => return None,
        }))
    }

    fn sum_bound(&self, op: OpView, visit: Visit, kind: FloatKind) -> Bound {
        let all = self.magnitudes.get_or_init(|| Magnitudes::of(self.program, self.recording, &is_sum));
        let size = |operand: usize, axis: usize| all.size(op.operand(operand), axis) as f64;
        let sizes = |operand: usize, axes: std::ops::Range<usize>| axes.map(|axis| size(operand, axis)).product();
        let terms: f64 = match op.opcode() {
            tosa::CONV2D | tosa::TRANSPOSE_CONV2D => sizes(1, 1..4),
            tosa::CONV3D => sizes(1, 1..5),
            tosa::DEPTHWISE_CONV2D => sizes(1, 0..2),
            tosa::MATMUL => size(0, 2),
            tosa::AVG_POOL2D => op.ints("kernel").into_iter().flatten().map(|&size| size as f64).product(),
            tosa::REDUCE_SUM | tosa::REDUCE_PRODUCT => op.int("axis").map_or(1.0, |axis| size(0, axis as usize)),
            tosa::FFT2D | tosa::RFFT2D => 2.0 * sizes(0, 1..3) + 8.0,
            tosa::RESIZE => BILINEAR_ROUNDINGS,
            scf::FOR => summed_loops(op).into_iter().map(|summed| turns(summed, all)).product(),
            _ => Structured::of(op).map_or(1.0, |nest| {
                let summed = nest.loop_sources().into_iter().zip(nest.reductions()).filter(|&(_, sums)| sums);
                summed.filter_map(|(source, _)| source).map(|(operand, axis)| size(operand, axis)).product()
            }),
        };
        // A wider accumulator makes up for half of its further digits. The bias or the division rounds once more.
        let further_digits = match op.read("acc_type", Attr::as_type) {
            Ok(&Type::Float(wide)) if !self.is_narrowed(&Type::Float(wide)) => {
                wide.precision().saturating_sub(kind.precision())
            }
            _ => 0,
        };
        Bound::Sum {
            roundings: (terms / libm::exp2(f64::from(further_digits) / 2.0)).ceil() + 1.0,
            magnitudes: all.of_terms(op, visit),
            may_be_nan: CONVOLUTIONS.contains(&op.opcode()) && op.operands().take(2).any(|it| !all.is_finite(it.id)),
        }
    }
}

/// The size of the `x` whose exponential is as large as the result.
fn exponent_of(result: f64) -> f64 {
    if result == 0.0 { 0.0 } else { libm::log(result.abs()).abs() }
}

/// Whether the op adds or multiplies many floats, in an order of its own choosing.
fn is_sum(op: OpView) -> bool {
    match op.opcode() {
        tosa::MATMUL | tosa::AVG_POOL2D | tosa::REDUCE_SUM | tosa::REDUCE_PRODUCT | tosa::FFT2D | tosa::RFFT2D => true,
        tosa::RESIZE => op.case("mode").is_ok_and(|mode| mode == "BILINEAR"),
        opcode if CONVOLUTIONS.contains(&opcode) => true,
        scf::FOR => !summed_loops(op).is_empty(),
        _ => {
            Structured::of(op).is_some_and(|nest| nest.reductions().contains(&true))
                && op.children().any(|inner| inner.is(arith::ADDF) || inner.is(arith::MULF))
        }
    }
}

/// The loops of a nest whose turns all add to the same element of a buffer.
fn summed_loops(nest: OpView) -> Vec<OpView> {
    let accumulates = |store: &OpView| {
        let is_loaded =
            |term: ValueView| term.defined_by(memref::LOAD).is_some_and(|it| it.operand(0).id == store.operand(1).id);
        store.is(memref::STORE)
            && store.operand(0).defined_by(arith::ADDF).is_some_and(|sum| sum.operands().any(is_loaded))
    };
    let mut within = nest.module.preorder(nest.id).into_iter().map(|op| nest.module.op(op));
    let Some(store) = within.find(accumulates) else { return Vec::new() };
    let moves_it = |around: &OpView| around.region_arguments().iter().any(|it| store.operand_ids().contains(it));
    store.ancestors().filter(|around| around.is(scf::FOR) && !moves_it(around)).collect()
}

/// Of a loop from 0 in steps of 1, up to a constant or to a buffer's size.
fn turns(counted: OpView, all: &Magnitudes) -> f64 {
    let end = counted.operand(1);
    let size = |dim: OpView| Some(all.size(dim.operand(0), dim.operand(1).constant_int()? as usize) as i128);
    end.constant_int().or_else(|| size(end.defined_by(memref::DIM)?)).map_or(1.0, |turns| turns.max(1) as f64)
}

impl Allowance {
    /// The most by which an element that should be `right` may be off. Infinite where the specification asks nothing.
    fn most(&self, index: usize, right: f64) -> f64 {
        self.bound_at(index, right, |roundings| roundings)
    }

    /// What an element is off by at most in practice: the errors of a sum's terms partly cancel.
    pub fn likely(&self, index: usize, right: f64) -> f64 {
        self.bound_at(index, right, |roundings| (1.6 * roundings).sqrt())
    }

    fn bound_at(&self, index: usize, right: f64, errors_of: fn(f64) -> f64) -> f64 {
        let ulp = 2.0 / (1u64 << self.kind.precision()) as f64;
        let size = if right.is_nan() { 0.0 } else { right.abs().min(self.kind.largest()) };
        // A result that is too small to be normal may be flushed to zero.
        self.kind.smallest_normal().max(match &self.bound {
            // The interpreter's own result is rounded too.
            Bound::Ulps(ulps) => (ulps(size) + 1.0) * ulp * size,
            Bound::Trigonometric => ulp.sqrt(),
            Bound::Sum { roundings, magnitudes, .. } => {
                let terms = magnitudes.as_ref().filter(|all| index < all.len()).map_or(size, |all| all.float_at(index));
                let bound = errors_of(*roundings) * ulp * terms.abs().max(size);
                // In some order, the terms overflow.
                if terms.abs() + bound <= self.kind.largest() { bound } else { f64::INFINITY }
            }
        })
    }

    /// `slack` is what the errors of earlier ops add.
    pub fn admits(&self, index: usize, [right, found]: [f64; 2], slack: f64) -> bool {
        // An infinity is within rounding of the largest number.
        let [a, b] = [right, found].map(|it| it.clamp(-self.kind.largest(), self.kind.largest()));
        gap(a, b) <= self.most(index, right) + slack
            || (found.is_nan() && matches!(self.bound, Bound::Sum { may_be_nan: true, .. }))
    }
}
