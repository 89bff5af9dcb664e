//! How far a right implementation of an op may be from the value that the interpreter gives it.
//!
//! The bounds follow the precision requirements of TOSA 1.0; docs/check.md lists them, and says where and why they
//! depart from it. Integers have none. A linalg op or a loop that sums has the bound of a dot product.

use super::compare::gap;
use super::heirs::op_at;
use super::magnitudes::Magnitudes;
use super::recording::{Program, Recording, Visit};
use crate::dialects::linalg::Structured;
use crate::dialects::{affine, arith, memref, scf, tosa};
use crate::eval::{APPROXIMATED, Site, Tensor};
use crate::ir::{Attr, OpView, Opcode, Type, ValueView};
use crate::numeric::FloatKind;
use std::cell::OnceCell;
use std::f64::consts::PI;

const CONVOLUTIONS: [Opcode; 4] = [tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::TRANSPOSE_CONV2D];

/// A lowered Fourier transform rounds its angles, which reach two turns. The few terms of a small one do not cover that.
const ANGLE_ROUNDINGS: f64 = 8.0;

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
    /// Units in the last place of the result.
    Ulps(f64),
    /// In epsilons, given the size of the result.
    Epsilons(fn(f64, FloatKind) -> f64),
    /// In units of the fraction's middle digit, given the size of the angle.
    Trigonometric {
        of_angle: fn(f64) -> f64,
        angles: Option<Tensor>,
    },
    Bilinear {
        largest_pixel: f64,
    },
    Sum(Sum),
}

struct Sum {
    /// How often a result is rounded, counted in its own type.
    roundings: f64,
    /// For each element, the sum of its terms' magnitudes. A run that passes a limit leaves none.
    magnitudes: Option<Tensor>,
    /// The least that one rounding is allowed.
    least_error: f64,
    /// A convolution may multiply its padding, and zero times an infinity is NaN.
    may_be_nan: bool,
    /// Whether a term that is NaN is one that no implementation may skip.
    keeps_nan: bool,
}

/// For a result that is rounded once, from operands that were rounded too.
const ONE_ROUNDING: Bound = Bound::Epsilons(|size, _| 0.5 * size);

impl<'a> Allowances<'a> {
    pub fn new(program: Program<'a>, recording: &'a Recording, rounding: Rounding) -> Self {
        Self { program, recording, rounding, magnitudes: OnceCell::new() }
    }

    /// Whether [`Self::of`] has something to give. This costs nothing.
    pub fn is_inexact(&self, site: Site) -> bool {
        let element = self.program.module.type_of(site.value()).element();
        let is_loose = |op| is_sum(op) || is_bilinear(op) || self.function_bound(op, None).is_some();
        element.is_float() && (self.is_narrowed(element) || op_at(self.program.module, site).is_some_and(is_loose))
    }

    /// `None` if the value must be exact.
    pub fn of(&self, visit @ (site, _): Visit, tensor: &Tensor) -> Option<Allowance> {
        let Type::Float(kind) = tensor.element else { return None };
        let is_narrowed = self.is_narrowed(&tensor.element);
        let kind = if is_narrowed { FloatKind::F32 } else { kind };
        let bound = match op_at(self.program.module, site) {
            Some(op) if is_sum(op) => Some(self.sum_bound(op, visit, kind)),
            // Of a constant image, which is not recorded, the result's pixels stand for the operand's.
            Some(op) if is_bilinear(op) => {
                Some(Bound::Bilinear { largest_pixel: largest_finite(self.operand(op, visit).unwrap_or(tensor)) })
            }
            op => op.and_then(|op| self.function_bound(op, Some(visit))),
        };
        Some(Allowance { kind, bound: bound.or(is_narrowed.then_some(ONE_ROUNDING))? })
    }

    fn is_narrowed(&self, element: &Type) -> bool {
        self.rounding == Rounding::Narrowed && *element == Type::F64
    }

    /// The first operand that `op` had on that visit, if it was recorded.
    fn operand(&self, op: OpView, (site, time): Visit) -> Option<&Tensor> {
        let operand = Site::Value(op.operand(0).id);
        match self.recording.count(operand) {
            1 => self.recording.passed_on((operand, 0)),
            count => self.recording.passed_on((operand, time)).filter(|_| count == self.recording.count(site)),
        }
    }

    fn function_bound(&self, op: OpView, visit: Option<Visit>) -> Option<Bound> {
        let holds = |opcodes: &[Opcode]| {
            Structured::of(op).is_some() && op.children().any(|inner| opcodes.contains(&inner.opcode()))
        };
        let is_regrouped = self.rounding == Rounding::Regrouped;
        let angles = || visit.and_then(|visit| self.operand(op, visit)).cloned();
        Some(match op.opcode() {
            tosa::RECIPROCAL => Bound::Ulps(1.0),
            tosa::RSQRT => Bound::Ulps(2.0),
            tosa::ERF => Bound::Ulps(5.0),
            tosa::LOG => Bound::Epsilons(|size, _| (5.0 * size).max(0.5)),
            tosa::EXP => Bound::Epsilons(|size, kind| exp_error(libm::log(size), kind) * size),
            tosa::POW => Bound::Epsilons(|size, _| 2.0 * (1.0 + libm::log(size).abs()) * size),
            tosa::SIGMOID => Bound::Epsilons(|size, kind| {
                let operand = libm::log(size / below_one(size, kind));
                2.0 * (1.0 + operand.abs()) * size
            }),
            tosa::TANH => Bound::Epsilons(|size, kind| {
                let operand = libm::log((1.0 + size) / below_one(size, kind)) / 2.0;
                (4.0 * exp_error(operand, kind) * size).max(0.5)
            }),
            tosa::SIN => Bound::Trigonometric { of_angle: |angle| 2.0 * angle, angles: angles() },
            tosa::COS => Bound::Trigonometric { of_angle: |angle| 1.0 + angle, angles: angles() },
            tosa::ADD | tosa::SUB | tosa::MUL if is_regrouped => ONE_ROUNDING,
            // It may round towards zero.
            tosa::CAST if is_regrouped && drops_digits(op) => Bound::Ulps(1.0),
            _ if holds(&APPROXIMATED) => Bound::Epsilons(|size, _| 2.0 * size),
            _ if is_regrouped && holds(&[arith::ADDF, arith::SUBF, arith::MULF, arith::DIVF]) => ONE_ROUNDING,
            _ => return None,
        })
    }

    fn sum_bound(&self, op: OpView, visit: Visit, kind: FloatKind) -> Bound {
        let all = self.magnitudes.get_or_init(|| Magnitudes::of(self.program, self.recording, &is_sum));
        let size = |operand: usize, axis: usize| all.size(op.operand(operand), axis) as f64;
        let sizes =
            |operand: usize, axes: std::ops::Range<usize>| axes.map(|axis| size(operand, axis)).product::<f64>();
        let terms: f64 = match op.opcode() {
            tosa::CONV2D | tosa::TRANSPOSE_CONV2D => sizes(1, 1..4),
            tosa::CONV3D => sizes(1, 1..5),
            tosa::DEPTHWISE_CONV2D => sizes(1, 0..2),
            tosa::MATMUL => size(0, 2),
            tosa::AVG_POOL2D => op.ints("kernel").into_iter().flatten().map(|&size| size as f64).product(),
            tosa::REDUCE_SUM | tosa::REDUCE_PRODUCT => op.int("axis").map_or(1.0, |axis| size(0, axis as usize)),
            tosa::FFT2D => 2.0 * sizes(0, 1..3) + ANGLE_ROUNDINGS,
            tosa::RFFT2D => sizes(0, 1..3) + ANGLE_ROUNDINGS,
            scf::FOR | affine::FOR => summed_loops(op).into_iter().map(|summed| turns(summed, all)).product(),
            _ => Structured::of(op).map_or(1.0, |nest| {
                let summed = nest.loop_sources().into_iter().zip(nest.reductions()).filter(|&(_, sums)| sums);
                summed.filter_map(|(source, _)| source).map(|(operand, axis)| size(operand, axis)).product()
            }),
        };
        // A wider accumulator makes up for half of its further digits.
        let further_digits = match op.read("acc_type", Attr::as_type) {
            Ok(&Type::Float(wide)) if !self.is_narrowed(&Type::Float(wide)) => {
                wide.precision().saturating_sub(kind.precision())
            }
            _ => 0,
        };
        let (roundings, least_error) = match op.opcode() {
            // The errors of a product compound, by half an epsilon for each factor. So do the interpreter's.
            tosa::REDUCE_PRODUCT => {
                let compounded = libm::expm1(terms * libm::log1p(kind.epsilon() / 2.0));
                (2.0 * compounded / kind.epsilon(), kind.epsilon() * kind.smallest_normal())
            }
            // The bias, the division or the interpreter rounds once more.
            _ => ((terms / libm::exp2(f64::from(further_digits) / 2.0)).ceil() + 1.0, 2.0 * kind.smallest_normal()),
        };
        let (is_convolution, is_finite) = (CONVOLUTIONS.contains(&op.opcode()), |at| all.is_finite(op.operand(at).id));
        Bound::Sum(Sum {
            roundings,
            magnitudes: all.of_terms(op, visit),
            least_error,
            may_be_nan: is_convolution && !(is_finite(0) && is_finite(1)),
            keeps_nan: matches!(op.opcode(), tosa::MATMUL | tosa::AVG_POOL2D | tosa::REDUCE_SUM)
                || (is_convolution && is_finite(1)),
        })
    }
}

/// Relative to the result, in epsilons.
fn exp_error(operand: f64, kind: FloatKind) -> f64 {
    2.0 * operand.abs() + if kind.width() < 32 { 1.0 } else { 3.0 }
}

/// A result that has been rounded to 1 counts as the farthest one that is.
fn below_one(size: f64, kind: FloatKind) -> f64 {
    (1.0 - size).max(kind.epsilon() / 4.0)
}

fn largest_finite(tensor: &Tensor) -> f64 {
    (0..tensor.len()).map(|index| tensor.float_at(index).abs()).filter(|size| size.is_finite()).fold(0.0, f64::max)
}

fn drops_digits(cast: OpView) -> bool {
    matches!((cast.operand(0).element(), cast.result(0).element()), (Type::Float(from), Type::Float(to)) if !from.fits_in(*to))
}

fn is_bilinear(op: OpView) -> bool {
    op.is(tosa::RESIZE) && op.case("mode").is_ok_and(|mode| mode == "BILINEAR")
}

/// Whether the op adds or multiplies many floats, in an order of its own choosing.
fn is_sum(op: OpView) -> bool {
    match op.opcode() {
        tosa::MATMUL | tosa::AVG_POOL2D | tosa::REDUCE_SUM | tosa::REDUCE_PRODUCT | tosa::FFT2D | tosa::RFFT2D => true,
        opcode if CONVOLUTIONS.contains(&opcode) => true,
        scf::FOR | affine::FOR => !summed_loops(op).is_empty(),
        _ => {
            Structured::of(op).is_some_and(|nest| nest.reductions().contains(&true))
                && op.children().any(|inner| inner.is(arith::ADDF) || inner.is(arith::MULF))
        }
    }
}

/// The loops of a nest whose turns all add to the same element of a buffer.
fn summed_loops(nest: OpView) -> Vec<OpView> {
    let accumulates = |store: &OpView| {
        let reads_it = |load: OpView| {
            matches!(load.opcode(), memref::LOAD | affine::LOAD) && load.operand(0).id == store.operand(1).id
        };
        let is_loaded = |term: ValueView| term.defining_op().is_some_and(reads_it);
        matches!(store.opcode(), memref::STORE | affine::STORE)
            && store.operand(0).defined_by(arith::ADDF).is_some_and(|sum| sum.operands().any(is_loaded))
    };
    let mut within = nest.module.preorder(nest.id).into_iter().map(|op| nest.module.op(op));
    let Some(store) = within.find(accumulates) else { return Vec::new() };
    // A loop over tiles moves the element by the bounds of a loop within it.
    let mut moving = store.operand_ids();
    let stays = |around: &OpView| {
        let moves_it = around.region_arguments().iter().any(|counter| moving.contains(counter));
        moving.extend(around.operand_ids().into_iter().filter(|_| moves_it));
        !moves_it
    };
    store.ancestors().filter(|around| matches!(around.opcode(), scf::FOR | affine::FOR)).filter(stays).collect()
}

/// Of a loop from 0 in steps of 1, up to a constant or to a buffer's size. A loop within a tile counts as one turn,
/// since the loop over the tiles counts as if it took steps of 1.
fn turns(counted: OpView, all: &Magnitudes) -> f64 {
    let size = |dim: OpView| Some(all.size(dim.operand(0), dim.operand(1).constant_int()? as usize) as i128);
    let number = |end: ValueView| end.constant_int().or_else(|| size(end.defined_by(memref::DIM)?));
    let end = match affine::Loop::of(counted) {
        Some(affine::Loop { upper, .. }) => {
            upper.as_number().map(i128::from).or_else(|| number(counted.slot("upperBoundOperands").next()?))
        }
        None => number(counted.operand(1)),
    };
    end.map_or(1.0, |turns| turns.max(1) as f64)
}

impl Allowance {
    /// The most by which an element that should be `right` may be off. Infinite where the specification asks nothing.
    fn most(&self, index: usize, right: f64) -> f64 {
        self.bound_at(index, right, |sum, error| sum.roundings * error.max(sum.least_error))
    }

    /// What an element is off by at most in practice: the errors of a sum's terms partly cancel. This is twice the
    /// standard deviation that the specification allows a sum, as two implementations are compared.
    pub fn likely(&self, index: usize, right: f64) -> f64 {
        // In practice `log(1)`, `tanh(0)` and `sin(0)` are exact.
        if right == 0.0 && matches!(self.bound, Bound::Epsilons(_) | Bound::Trigonometric { .. }) {
            return 0.0;
        }
        let bound = self.bound_at(index, right, |sum, error| (1.6 * sum.roundings).sqrt() * error);
        if self.may_flush(right.abs()) { bound.max(self.kind.smallest_normal()) } else { bound }
    }

    /// The 8-bit floats must keep their subnormal numbers.
    fn may_flush(&self, size: f64) -> bool {
        size < self.kind.smallest_normal() && self.kind.width() > 8
    }

    /// `of_sum` gets the error of one rounding.
    fn bound_at(&self, index: usize, right: f64, of_sum: fn(&Sum, f64) -> f64) -> f64 {
        let (kind, epsilon) = (self.kind, self.kind.epsilon());
        let size = right.abs().max(kind.smallest_normal()).min(kind.largest());
        let element =
            |of: &Option<Tensor>| of.as_ref().filter(|it| index < it.len()).map(|it| it.float_at(index).abs());
        // The interpreter's own result is rounded too, so the functions get one unit more.
        match &self.bound {
            Bound::Ulps(ulps) => (ulps + 1.0) * libm::scalbn(epsilon, libm::ilogb(size)),
            Bound::Epsilons(error) => (error(size, kind) + size) * epsilon,
            Bound::Trigonometric { of_angle, angles } => {
                let angle = element(angles).filter(|angle| angle.is_finite()).unwrap_or(PI);
                (of_angle(angle) / f64::from(1u32 << ((kind.precision() - 1) / 2))).max(PI * kind.smallest_normal())
                    + size * epsilon
            }
            // A pixel whose weight is zero may be left out, even if it is not finite.
            Bound::Bilinear { .. } if !right.is_finite() => f64::INFINITY,
            Bound::Bilinear { largest_pixel } => largest_pixel * (20.0 * epsilon).max(0.006) + size * epsilon,
            Bound::Sum(sum) => {
                let terms = element(&sum.magnitudes).unwrap_or(size);
                let bound = of_sum(sum, epsilon * terms.max(size));
                let must_be_nan = sum.keeps_nan && terms.is_nan() && right.is_nan();
                // Otherwise the terms overflow in some order.
                if must_be_nan || terms + bound <= kind.largest() { bound } else { f64::INFINITY }
            }
        }
    }

    /// `slack` is what the errors of earlier ops add.
    pub fn admits(&self, index: usize, [right, found]: [f64; 2], slack: f64) -> bool {
        // An infinity is within rounding of the largest number.
        let [a, b] = [right, found].map(|it| it.clamp(-self.kind.largest(), self.kind.largest()));
        let most = self.most(index, right) + slack;
        gap(a, b) <= most
            || (found == 0.0 && self.may_flush(right.abs() - most))
            || (found.is_nan() && matches!(self.bound, Bound::Sum(Sum { may_be_nan: true, .. })))
    }
}

#[cfg(test)]
mod tests {
    use super::super::trial::{Seeds, record};
    use super::*;
    use crate::inputs::{Feed, Inputs};
    use crate::pipeline::Pipeline;
    use crate::stages::Run;

    const F32: f64 = f32::EPSILON as f64;
    const F16: f64 = 1.0 / 1024.0;
    const F16_NORMAL: f64 = 1.0 / 16384.0;

    /// The first element of an op's last result.
    struct Case {
        right: f64,
        allowance: Option<Allowance>,
    }

    impl Case {
        /// `body` ends with the op. Its arguments are `%a0` and so on, each with a shape and its elements.
        fn new(rounding: Rounding, arguments: &[(&str, &str)], body: &str) -> Self {
            let (mut inputs, mut declared) = (Inputs::default(), Vec::new());
            for (index, (shape, elements)) in arguments.iter().enumerate() {
                inputs.give(&format!("{index}={elements}")).unwrap();
                declared.push(format!("%a{index}: tensor<{shape}>"));
            }
            let source = format!("func.func @main({}) {{\n{body}\nreturn\n}}", declared.join(", "));
            let run = Run::finished(&source, Pipeline::parse("builtin.module(cse)", false).unwrap());
            let module = run.stages.parts[0].module(0).expect(&source);
            let feed = Feed::new(module, &inputs).unwrap();
            let program = Program { module, feed: &feed, progress: &|_| {} };
            let recording = record(program, &Seeds::default());
            assert!(recording.ending.is_ok(), "{source}");
            let visit = *recording.order.last().unwrap();
            let tensor = recording.computed(visit).unwrap();
            Self {
                right: tensor.float_at(0),
                allowance: Allowances::new(program, &recording, rounding).of(visit, tensor),
            }
        }

        fn of(arguments: &[(&str, &str)], body: &str) -> Self {
            Self::new(Rounding::AsSpecified, arguments, body)
        }

        fn unary(name: &str, element: &str, operand: &str) -> Self {
            let shape = format!("1x{element}");
            Self::of(&[(&shape, operand)], &format!("%r = tosa.{name} %a0 : (tensor<{shape}>) -> tensor<{shape}>"))
        }

        fn reduced(name: &str, element: &str, terms: &str) -> Self {
            let shape = format!("{}x{element}", terms.split(',').count());
            let op = format!("%r = tosa.{name} %a0 {{axis = 0 : i32}} : (tensor<{shape}>) -> tensor<1x{element}>");
            Self::of(&[(&shape, terms)], &op)
        }

        fn admits(&self, found: f64) -> bool {
            self.allowance.as_ref().unwrap().admits(0, [self.right, found], 0.0)
        }

        #[track_caller]
        fn has_bound(&self, bound: f64) {
            for off in [bound, -bound] {
                assert!(self.admits(self.right + 0.995 * off), "just inside is refused");
                assert!(!self.admits(self.right + 1.005 * off), "just outside is admitted");
            }
        }

        /// With the interpreter's own rounding on top.
        #[track_caller]
        fn has_relative_bound(&self, epsilons: f64, epsilon: f64) {
            self.has_bound((epsilons + 1.0) * epsilon * self.right.abs());
        }
    }

    #[test]
    fn an_ulp_is_that_of_the_power_of_two_below() {
        Case::unary("reciprocal", "f32", "0.3").has_bound((1.0 + 1.0) * 2.0 * F32);
        Case::unary("rsqrt", "f32", "0.3").has_bound((2.0 + 1.0) * F32);
        Case::unary("erf", "f16", "1").has_bound((5.0 + 1.0) * 0.5 * F16);
    }

    #[test]
    fn exp_and_pow_loosen_with_the_exponent() {
        Case::unary("exp", "f32", "-4").has_relative_bound(3.0 + 8.0, F32);
        Case::unary("exp", "f16", "4").has_relative_bound(1.0 + 8.0, F16);
        let pow = "%r = tosa.pow %a0, %a1 : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>";
        Case::of(&[("1xf32", "3"), ("1xf32", "5")], pow).has_relative_bound(2.0 * (1.0 + 5.0 * libm::log(3.0)), F32);
    }

    #[test]
    fn sigmoid_and_tanh_loosen_with_the_operand() {
        Case::unary("sigmoid", "f32", "3").has_relative_bound(8.0, F32);
        Case::unary("sigmoid", "f32", "-3").has_relative_bound(8.0, F32);
        Case::unary("tanh", "f32", "-2").has_relative_bound(4.0 * (3.0 + 4.0), F32);
        Case::unary("tanh", "f16", "0.5").has_relative_bound(4.0 * (1.0 + 1.0), F16);
        // Every operand from ln(4096) on gives 1.
        Case::unary("sigmoid", "f16", "100").has_relative_bound(2.0 * (1.0 + libm::log(4096.0)), F16);
    }

    #[test]
    fn log_and_tanh_have_an_absolute_bound_near_zero() {
        Case::unary("log", "f32", "10").has_relative_bound(5.0, F32);
        Case::unary("log", "f32", "1").has_bound(0.5 * F32);
        Case::unary("tanh", "f32", "0.0001").has_bound(0.5 * F32);
    }

    #[test]
    fn sin_and_cos_loosen_with_the_angle() {
        Case::unary("sin", "f32", "-10").has_bound(20.0 / 2048.0);
        Case::unary("sin", "f32", "0.001").has_bound(0.002 / 2048.0);
        Case::unary("sin", "f16", "0").has_bound(PI * F16_NORMAL);
        Case::unary("cos", "f32", "10").has_bound(11.0 / 2048.0);
    }

    #[test]
    fn every_approximated_function_has_a_bound_in_a_linalg_body() {
        for function in ["exp", "tan", "cosh", "log2", "expm1", "log1p"] {
            let body = format!(
                "%r = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]}}
                   outs(%a0 : tensor<1xf32>) {{
                 ^bb0(%x: f32):
                   %y = math.{function} %x : f32
                   linalg.yield %y : f32
                 }} -> tensor<1xf32>"
            );
            Case::of(&[("1xf32", "0.3")], &body).has_relative_bound(2.0, F32);
        }
    }

    #[test]
    fn one_rounding_is_exact_except_in_another_program() {
        let add = "%r = tosa.add %a0, %a0 : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>";
        let cast = |to| format!("%r = tosa.cast %a0 : (tensor<1xf32>) -> tensor<1x{to}>");
        let regrouped = |op: &str| Case::new(Rounding::Regrouped, &[("1xf32", "1.5")], op);
        assert!([add, &cast("f16")].iter().all(|op| Case::of(&[("1xf32", "1.5")], op).allowance.is_none()));
        assert!(regrouped(&cast("f64")).allowance.is_none());
        regrouped(add).has_relative_bound(0.5, F32);
        regrouped(&cast("f16")).has_bound((1.0 + 1.0) * F16);
    }

    #[test]
    fn a_subnormal_result_may_be_zero_and_nothing_else() {
        let subnormal = Case::unary("reciprocal", "f16", "32768");
        subnormal.has_bound((1.0 + 1.0) * F16 * F16_NORMAL);
        assert!(subnormal.admits(0.0));
        assert!(!Case::unary("reciprocal", "f16", "16000").admits(0.0));
        let cast = "%r = tosa.cast %a0 : (tensor<1xf32>) -> tensor<1xf8E4M3FN>";
        assert!(!Case::new(Rounding::Regrouped, &[("1xf32", "0.012")], cast).admits(0.0));
    }

    #[test]
    fn a_sum_is_bounded_by_its_terms() {
        Case::reduced("reduce_sum", "f32", "1,-2,3,-4").has_bound(5.0 * 10.0 * F32);
        Case::reduced("reduce_sum", "f16", "0.001,0.002").has_bound(2.0 * 3.0 * F16_NORMAL);
        assert!(Case::reduced("reduce_sum", "f16", "60000,-60000,1").admits(f64::INFINITY));
        assert!(!Case::reduced("reduce_sum", "f32", "1,nan").admits(1.0));
    }

    #[test]
    fn a_product_compounds_its_errors() {
        let case = Case::reduced("reduce_product", "bf16", &["1"; 100].join(","));
        case.has_bound(2.0 * (libm::pow(1.0 + 1.0 / 256.0, 100.0) - 1.0));
    }

    #[test]
    fn a_wider_accumulator_tightens_a_dot_product() {
        let zero = "%z = \"tosa.const\"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>";
        let (image, one, pixel) = ("tensor<1x2x2x1xf16>", "tensor<1xf16>", "tensor<1x1x1x1xf16>");
        let arguments = [("1x2x2x1xf16", "1,-2,3,-4"), ("1xf16", "2")];
        for (accumulator, roundings) in [("f16", 5.0), ("f32", 2.0)] {
            let window = format!("acc_type = {accumulator}, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>");
            let convolution = format!(
                "{zero}\n%r = tosa.conv2d %a0, %a0, %a1, %z, %z {{{window}, dilation = array<i64: 1, 1>}} \
                 : ({image}, {image}, {one}, {one}, {one}) -> {pixel}"
            );
            Case::of(&arguments, &convolution).has_bound(roundings * 32.0 * F16);
            let pool = format!(
                "{zero}\n%r = tosa.avg_pool2d %a0, %z, %z {{{window}, kernel = array<i64: 2, 2>}} \
                 : ({image}, {one}, {one}) -> {pixel}"
            );
            Case::of(&arguments, &pool).has_bound(roundings * 2.5 * F16);
        }
    }

    #[test]
    fn a_fourier_transform_sums_its_plane() {
        let (plane, ty) = (("1x2x2xf32", "1,-2,3,-4"), "tensor<1x2x2xf32>");
        let real = format!("%r, %i = tosa.rfft2d %a0 : ({ty}) -> ({ty}, {ty})");
        Case::of(&[plane], &real).has_bound((4.0 + 8.0 + 1.0) * 10.0 * F32);
        let complex = format!("%r, %i = tosa.fft2d %a0, %a0 {{inverse = false}} : ({ty}, {ty}) -> ({ty}, {ty})");
        Case::of(&[plane], &complex).has_bound((8.0 + 8.0 + 1.0) * 20.0 * F32);
    }

    #[test]
    fn a_resize_is_bounded_by_the_largest_pixel() {
        for (element, share) in [("f32", 0.006), ("f16", 20.0 * F16)] {
            let resize = format!(
                "%s = tosa.const_shape {{values = dense<[1, 1, 2, 1]> : tensor<4xindex>}} : () -> !tosa.shape<4>
                 %z = tosa.const_shape {{values = dense<0> : tensor<2xindex>}} : () -> !tosa.shape<2>
                 %r = tosa.resize %a0, %s, %z, %z {{mode = BILINEAR}} : (tensor<1x1x2x1x{element}>, \
                 !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x3x1x{element}>"
            );
            Case::of(&[(&format!("1x1x2x1x{element}"), "1,-100")], &resize).has_bound(100.0 * share);
        }
    }
}
