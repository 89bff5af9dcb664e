//! The size of a tile along each loop: as given, or such that what a tile touches might fit the cache.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::affine::{Access, Loop};
use crate::dialects::memref::layout::layout;
use crate::dialects::shaped::shape_of;
use crate::ir::{DYNAMIC, Module, Op, Type, Value, element_count};
use crate::passes::loops::dependence::{Meeting, Side, Touch};
use crate::passes::loops::turns::Turns;
use crate::rewrite::Settings;
use rustc_hash::FxHashMap;

pub const CACHE_SIZE: &str = "cache-size";
pub const TILE_SIZE: &str = "tile-size";
pub const TILE_SIZES: &str = "tile-sizes";

/// The size where nothing decides it.
const USUAL: i64 = 4;

pub enum Sizes {
    Same(i64),
    Listed(Vec<i64>),
    ForCache { bytes: u64 },
}

impl Sizes {
    pub fn of(settings: &Settings) -> Result<Self> {
        let natural =
            |name| u64::try_from(settings.integer(name)).map_err(|_| reason!("the option {name} cannot be negative"));
        let listed: Vec<i64> = settings.list(TILE_SIZES).into_iter().filter_map(|size| size.parse().ok()).collect();
        Ok(match (natural(TILE_SIZE)?, natural(CACHE_SIZE)?) {
            (1.., _) => Self::Same(settings.integer(TILE_SIZE)),
            _ if !listed.is_empty() => {
                ensure!(listed.iter().all(|&size| size > 0), "each entry of the option {TILE_SIZES} must be positive");
                Self::Listed(listed)
            }
            (_, 0) => Self::Same(1),
            (_, kibibytes) => Self::ForCache { bytes: kibibytes.saturating_mul(1024) },
        })
    }

    /// One for each loop.
    pub fn for_band(&self, module: &Module, band: &[Loop]) -> Vec<i64> {
        match self {
            Self::Same(size) => vec![*size; band.len()],
            Self::Listed(sizes) => sizes.iter().copied().chain(std::iter::repeat(USUAL)).take(band.len()).collect(),
            Self::ForCache { bytes } => {
                let touched = band.first().and_then(|root| footprint(module, root.op));
                let sizes = touched.map(|touched| shared_out(touched.div_ceil(*bytes), band.len()));
                let sizes = sizes.unwrap_or_else(|| vec![USUAL; band.len()]);
                band.iter().zip(sizes).map(|(counted, size)| dividing_turns(module, counted, size)).collect()
            }
        }
    }
}

/// So many sizes, all but the last equal, whose product is about `excess`. As in MLIR, the factor by which the nest
/// exceeds the cache becomes the number of iterations in a tile, and not the number of tiles.
fn shared_out(excess: u64, loops: usize) -> Vec<i64> {
    let each = ((excess as f64).powf(1.0 / loops as f64) as u64).max(1);
    let last = (1..loops).fold(excess, |rest, _| rest / each).max(1);
    (1..=loops).map(|position| if position < loops { each } else { last }.min(u32::MAX.into()) as i64).collect()
}

/// The greatest size up to this one that leaves at least two tiles, and none cut short.
fn dividing_turns(module: &Module, counted: &Loop, size: i64) -> i64 {
    let Some(turns @ 1..) = Turns::of(module, counted).ok().and_then(|turns| turns.known()) else { return size };
    let most = size.min(turns / 2);
    // Divisors come in pairs, so that no search goes past the square root.
    let small = (1..=most.min(turns.isqrt())).filter(|divisor| turns % divisor == 0);
    small.flat_map(|divisor| [divisor, turns / divisor]).filter(|&divisor| divisor <= most).max().unwrap_or(1)
}

/// The subscripts along one axis of a buffer: the least and the greatest as far as they are known, and how many.
#[derive(Clone, Copy)]
struct Stretch {
    ends: [Option<i64>; 2],
    length: i64,
}

/// The bytes of the smallest box in each buffer that holds all that the nest loads and stores there.
fn footprint(module: &Module, root: Op) -> Option<u64> {
    let mut boxes = FxHashMap::<Value, Vec<Stretch>>::default();
    for op in module.preorder(root).into_iter().map(|op| module.op(op)).filter(|&op| Access::of(op).is_some()) {
        let touch = Touch::of(op)?;
        let mut own = stretches(module, &touch, root)?;
        for (own, known) in own.iter_mut().zip(boxes.get(&touch.buffer).into_iter().flatten()) {
            let ([a, b], [c, d]) = (own.ends, known.ends);
            let ends = [a.min(c), b.zip(d).map(|(b, d)| b.max(d))];
            *own = Stretch { ends, length: length_between(ends).unwrap_or(own.length.max(known.length)) };
        }
        boxes.insert(touch.buffer, own);
    }
    boxes.into_iter().try_fold(0_u64, |sum, (buffer, stretches)| {
        let lengths: Vec<_> = stretches.iter().map(|stretch| stretch.length).collect();
        let buffer = module.value(buffer);
        // MLIR counts nothing for a buffer with a layout.
        let elements = if layout(buffer).is_some() { 0 } else { element_count(&lengths)? };
        sum.checked_add(u64::try_from(elements.checked_mul(bytes_of(buffer.element())?)?).ok()?)
    })
}

fn length_between([least, most]: [Option<i64>; 2]) -> Option<i64> {
    Some(most?.checked_sub(least?)?.checked_add(1)?.max(0))
}

fn stretches(module: &Module, touch: &Touch, root: Op) -> Option<Vec<Stretch>> {
    let mut two = Meeting::of_any_two(touch, root, module).ok()?;
    let [firsts, seconds] = [Side::First, Side::Second].map(|side| two.values(side, touch.indices()?).ok());
    let axes = firsts?.into_iter().zip(seconds?).zip(shape_of(module.value(touch.buffer)));
    axes.map(|((first, second), &size)| {
        let [least, most] = two.range(&first);
        let last = (size != DYNAMIC).then(|| size - 1);
        let ends = [least.max(Some(0)), most.into_iter().chain(last).min()];
        // A subscript that starts at a symbol still has a length.
        let spread = two.range(&(second - first))[1].and_then(|most| most.checked_add(1));
        Some(Stretch { ends, length: length_between(ends).into_iter().chain(spread).min()?.max(0) })
    })
    .collect()
}

fn bytes_of(element: &Type) -> Option<i64> {
    let numbers = if element.is_vector() { element_count(element.shape()?)? } else { 1 };
    let bits = element.element().width().filter(|_| *element != Type::Index)?;
    Some(numbers.checked_mul(bits.into())?.checked_add(7)? / 8)
}
