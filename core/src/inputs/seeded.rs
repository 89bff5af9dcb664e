//! Seeded tensors. Only integer arithmetic and correctly rounded operations are used, so every platform agrees.

use super::Values;
use super::roles::Role;
use crate::diagnostic::{Result, reason};
use crate::dialects::quant::Storage;
use crate::eval::{Tensor, storage_type};
use crate::ir::Type;
use crate::limits;
use crate::numeric::{Float, FloatKind};
use rustc_hash::FxHashSet;

/// SplitMix64. It is written out because a library's generator may change between releases.
#[derive(Clone, Copy)]
pub struct Stream(u64);

impl Stream {
    /// Each name has its own stream, so that one tensor's values do not depend on the other tensors.
    pub fn new(seed: u32, name: &str) -> Self {
        name.bytes().fold(Self(seed.into()), |mut stream, byte| Self(stream.next() ^ u64::from(byte)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, count: u64) -> u64 {
        self.next() % count
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 40) as f64 / f64::from(1 << 24)
    }
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Argument(Values),
    Elided,
}

/// The number of elements, if a run could hold them.
pub fn affordable(shape: &[usize]) -> Result<usize> {
    let count = shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size.max(1)));
    let most = limits::RUN_ELEMENTS;
    match count.filter(|&count| count <= most) {
        Some(_) => Ok(shape.iter().product()),
        None => Err(reason!(Limit, "sizes {shape:?} pass the limit of {most} elements in memory at once")),
    }
}

/// The least and the greatest value of an integer or quantized type of at most 64 bits.
pub fn bounds(element: &Type) -> (i128, i128) {
    let width = element.width().unwrap_or(64).clamp(1, 64);
    match Storage::of(element) {
        Some(storage) => (storage.min.into(), storage.max.into()),
        None if element.is_unsigned_int() || *element == Type::I1 => (0, (1 << width) - 1),
        None => (-(1 << (width - 1)), (1 << (width - 1)) - 1),
    }
}

pub fn rounded(kind: FloatKind, value: f64) -> f64 {
    if kind == FloatKind::F32 { f64::from(value as f32) } else { Float::new(kind, value).value() }
}

pub fn tensor(mut stream: Stream, element: &Type, shape: Vec<usize>, role: Role, purpose: Purpose) -> Result<Tensor> {
    let count = affordable(&shape)?;
    let at_edges = matches!(purpose, Purpose::Argument(Values::Edge));
    if let Type::Float(kind) = *element {
        let (largest, tiny, infinity) = (kind.largest(), kind.smallest_normal(), f64::INFINITY);
        let edges = [0.0, -0.0, 1.0, -1.0, tiny, largest, -largest, infinity, -infinity, f64::NAN];
        let (low, high) = float_range(role, purpose);
        let mut draw = || match at_edges && role != Role::Zero {
            true => rounded(kind, edges[stream.below(edges.len() as u64) as usize]),
            false => rounded(kind, low + (high - low) * stream.fraction()),
        };
        return Tensor::generated(element.clone(), shape, |_| Ok(draw().to_bits()));
    }
    let ((least, greatest), stored) = (bounds(element), storage_type(element));
    let within = |value: i128| value.min(greatest).max(least);
    let (low, high) = match role {
        Role::Zero => (0, 0),
        Role::Below(size) | Role::Distinct { below: size, .. } => (0, i128::from(size) - 1),
        // Together a scale near 2^-10. The multiplier is small, since the same elided constant may also be a bias.
        Role::RescaleShift => (24, 25),
        Role::RescaleMultiplier => (1 << 14, (1 << 15) - 1),
        Role::Positive => (1, if at_edges { greatest } else { 127 }),
        _ if at_edges || greatest - least < 256 => (least, greatest),
        _ if *element == Type::Index => (0, 1),
        _ => (-128, 127),
    };
    let (low, high) = (within(low), within(high).max(within(low)));
    let edges = [low, low + 1, -1, 0, 1, high - 1, high].map(|edge| edge.clamp(low, high));
    let mut draw = || match at_edges {
        true => stored.wrap(edges[stream.below(edges.len() as u64) as usize]) as i64,
        false => (low + i128::from(stream.below((high - low + 1) as u64))) as i64,
    };
    let Role::Distinct { row, .. } = role else {
        return Tensor::generated(element.clone(), shape, |_| Ok(draw() as u64));
    };
    let length = usize::try_from(row).ok().or(shape.last().copied()).unwrap_or(1).max(1);
    // The axis that they index may be dynamic, but it is at least as long as a row.
    let (high, mut row) = (within(high.max(length as i128 - 1)) as i64, Vec::new());
    Tensor::generated(element.clone(), shape, |index| {
        if index.is_multiple_of(length) {
            row = (0..length.min(count - index)).map(|_| draw()).collect();
            make_distinct(&mut row, high);
        }
        Ok(row[index % length] as u64)
    })
}

/// Gives each repeated index the least one up to `high` that the row lacks. A row without repeats stays as it is.
fn make_distinct(row: &mut [i64], high: i64) {
    let (drawn, mut seen): (FxHashSet<_>, _) = (row.iter().copied().collect(), FxHashSet::default());
    let free = (0..=high).filter(|index| !drawn.contains(index));
    row.iter_mut().filter(|index| !seen.insert(**index)).zip(free).for_each(|(repeated, free)| *repeated = free);
}

fn float_range(role: Role, purpose: Purpose) -> (f64, f64) {
    match (role, purpose) {
        (Role::Zero, _) => (0.0, 0.0),
        (Role::Below(size) | Role::Distinct { below: size, .. }, _) => (0.0, (size - 1) as f64),
        // A sum of that many products then varies as much as one input does.
        (Role::Weights(summed), Purpose::Elided) => {
            let bound = (3.0 / summed as f64).sqrt();
            (-bound, bound)
        }
        // Any other constant may be a variance or a scale.
        (_, Purpose::Elided) => (0.5, 1.0),
        (Role::Positive, _) => (0.125, 2.0),
        _ => (-2.0, 2.0),
    }
}
