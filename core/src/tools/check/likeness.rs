//! Whether two tensors hold the same value, whatever shape, order of axes and rounding each was given.
//!
//! Likeness is generous, and accuses nobody: it only says which value of one run stands for which of another.

use crate::eval::{Tensor, storage_type};
use crate::inputs::converted;
use crate::ir::Type;
use rustc_hash::FxHashSet;

/// With more axes than this, only the given order is tried.
const PERMUTED_AXES: usize = 6;

/// Two tensors may be alike by chance, unless they have this many distinct elements, or one with this many binary digits.
const DISTINCTIVE_ELEMENTS: usize = 4;
const DISTINCTIVE_DIGITS: u32 = 14;

/// A tensor, with what is quick to compare of it and stays the same when its elements are moved about.
pub struct Summary {
    pub tensor: Tensor,
    /// Of floats, the sum of the finite magnitudes. Of integers, a sum of hashes.
    pub weight: f64,
    /// How far a float may be off, relative to its size and the mean size.
    tolerance: f64,
}

impl Summary {
    /// `None` if the tensor has no elements, or some that are undefined.
    pub fn of(tensor: &Tensor) -> Option<Self> {
        let indices = 0..tensor.len();
        if tensor.is_empty() || indices.clone().any(|index| tensor.undefined_at(index)) {
            return None;
        }
        let (weight, tolerance) = match tensor.element {
            // Two thirds of the digits must agree.
            Type::Float(kind) => (
                indices.map(|index| tensor.float_at(index).abs()).filter(|size| size.is_finite()).sum(),
                libm::exp2(1.0 - f64::from(kind.precision() - 1) * 2.0 / 3.0),
            ),
            _ => {
                let mask = mask_of(tensor);
                let hashes = indices.map(|index| scrambled(tensor.int_at(index) as u64 & mask));
                ((hashes.fold(0, u64::wrapping_add) >> 11) as f64, 0.0)
            }
        };
        Some(Self { tensor: tensor.clone(), weight, tolerance })
    }

    /// Only tensors of one class can be alike.
    pub fn class(&self) -> (usize, bool, u32) {
        let width = if self.tensor.is_float() { 0 } else { mask_of(&self.tensor).count_ones() };
        (self.tensor.len(), self.tensor.is_float(), width)
    }

    /// Whether the other may have the same elements in some order.
    pub fn weighs_as(&self, other: &Self) -> bool {
        self.weight == other.weight || (self.weight - other.weight).abs() <= 2.0 * self.tolerance * self.weight
    }

    /// Whether the other has the same elements in some order. Floats may weigh the same by chance, so they are sorted.
    pub fn is_rearranged(&self, other: &Self) -> bool {
        let sorted = |summary: &Self| {
            let mut floats: Vec<_> = (0..summary.tensor.len()).map(|index| summary.tensor.float_at(index)).collect();
            floats.sort_by(f64::total_cmp);
            let tensor = Tensor::from_floats(summary.tensor.element.clone(), vec![floats.len()], floats);
            Self { tensor, ..*summary }
        };
        self.weighs_as(other) && (!self.tensor.is_float() || sorted(self).is_like(&sorted(other)))
    }

    /// Whether a reshape of one, or a reshape of a transpose of it, gives the other.
    pub fn is_like(&self, other: &Self) -> bool {
        if self.class() != other.class() || !self.weighs_as(other) {
            return false;
        }
        let (tolerance, mean) = (self.tolerance.max(other.tolerance), self.weight / self.tensor.len() as f64);
        let mask = mask_of(&self.tensor);
        let follows = |one: &Tensor, flat: &Tensor| {
            let agree = |(position, index)| match one.is_float() {
                true => {
                    let (a, b) = (one.float_at(index), flat.float_at(position));
                    let is_near = a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance * a.abs().max(mean);
                    a == b || is_near || (a.is_nan() && b.is_nan())
                }
                false => (one.int_at(index) ^ flat.int_at(position)) as u64 & mask == 0,
            };
            orders(one).iter().any(|order| (0..one.len()).map(|at| (at, index_in(order, at))).all(agree))
        };
        self.tensor.is_stored_as(&other.tensor)
            || follows(&self.tensor, &other.tensor)
            || follows(&other.tensor, &self.tensor)
    }

    /// Whether a like tensor is unlikely to come about by chance.
    pub fn is_distinctive(&self) -> bool {
        let (tensor, mut seen) = (&self.tensor, FxHashSet::default());
        (0..tensor.len()).any(|index| {
            let (bits, digits) = match (tensor.float_at(index), tensor.int_at(index)) {
                (_, int) if !tensor.is_float() => (int as u64, u64::BITS - int.unsigned_abs().leading_zeros()),
                (float, _) if !float.is_finite() => return false,
                (float, _) => (float.to_bits(), f64::MANTISSA_DIGITS.saturating_sub(float.to_bits().trailing_zeros())),
            };
            seen.insert(bits);
            seen.len() >= DISTINCTIVE_ELEMENTS || digits >= DISTINCTIVE_DIGITS
        })
    }
}

/// The elements of `tensor` with the type and the shape of `model`, which has as many. If the two have the same sizes
/// in another order, the axes are put in the model's.
pub fn arranged_like(tensor: &Tensor, model: &Tensor) -> Tensor {
    let sizes = |order: &[Axis]| order.iter().map(|axis| axis.size).collect::<Vec<_>>();
    let (wanted, flat) = (sizes(&axes(model)), axes(tensor));
    let order = orders(tensor).into_iter().find(|order| sizes(order) == wanted).unwrap_or(flat);
    let bits = |position| match index_in(&order, position) {
        index if tensor.is_float() => tensor.float_at(index).to_bits(),
        index => tensor.int_at(index) as u64,
    };
    converted(Tensor::from_bits(tensor.element.clone(), model.shape.clone(), tensor.len(), bits), &model.element)
}

#[derive(Clone, Copy)]
struct Axis {
    size: usize,
    stride: usize,
}

/// Without those of size 1.
fn axes(tensor: &Tensor) -> Vec<Axis> {
    let mut stride = tensor.len();
    let axis = |&size: &usize| {
        stride /= size;
        Axis { size, stride }
    };
    tensor.shape.iter().filter(|&&size| size > 1).map(axis).collect()
}

/// Each order of the axes, with the tensor's own first.
fn orders(tensor: &Tensor) -> Vec<Vec<Axis>> {
    let own = axes(tensor);
    if own.len() > PERMUTED_AXES {
        return vec![own];
    }
    own.into_iter().fold(vec![Vec::new()], |orders, axis| {
        let with_axis = |order: &Vec<Axis>, at: usize| [&order[..at], &[axis], &order[at..]].concat();
        orders.iter().flat_map(|order| (0..=order.len()).rev().map(move |at| with_axis(order, at))).collect()
    })
}

/// The row-major index of the element that comes at `position` when the axes are gone through in this order.
fn index_in(order: &[Axis], position: usize) -> usize {
    order
        .iter()
        .rfold((0, position), |(index, rest), axis| (index + rest % axis.size * axis.stride, rest / axis.size))
        .0
}

/// An integer keeps these bits when it loses its sign, or is narrowed from 64 bits.
fn mask_of(tensor: &Tensor) -> u64 {
    (1 << storage_type(&tensor.element).width().map_or(32, |width| width.min(32))) - 1
}

fn scrambled(bits: u64) -> u64 {
    let spread = bits.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (spread ^ (spread >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}
