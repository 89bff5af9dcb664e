//! What the integer ops of arith and math compute, by the op's name. `None` stands for a result that is undefined.

use super::{Float, FloatKind, max_signed, max_unsigned, min_signed, wrap_signed, wrap_unsigned};

/// Bits without a sign, which each op reads in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    bits: u128,
    pub width: u32,
}

impl Int {
    /// The low `width` bits of `value`.
    pub fn new(value: i128, width: u32) -> Self {
        Self { bits: wrap_unsigned(value, width), width }
    }

    pub fn signed(self) -> i128 {
        wrap_signed(self.bits as i128, self.width)
    }

    /// The value as a distance to shift by.
    fn distance(self) -> Option<u32> {
        (self.bits < self.width.min(128).into()).then_some(self.bits as u32)
    }

    /// The signed quotient, rounded toward zero, and the sign of what that rounding dropped.
    fn divide(self, divisor: Self) -> Option<(i128, i128)> {
        let (a, b) = (self.signed(), divisor.signed());
        let quotient = a.checked_div(b).filter(|_| a != min_signed(self.width) || b != -1)?;
        Some((quotient, (a % b).signum() * b.signum()))
    }

    /// The nearest float.
    pub fn to_float(self, signed: bool, kind: FloatKind) -> Float {
        let is_negative = signed && self.signed() < 0;
        let mut magnitude = if is_negative { self.signed().unsigned_abs() } else { self.bits };
        if kind.precision() < f64::MANTISSA_DIGITS {
            // Rounding twice is harmless if the first time keeps a trace of what it drops.
            let dropped = max_unsigned((128 - magnitude.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS));
            if magnitude & dropped != 0 {
                magnitude = magnitude & !dropped | (dropped + 1);
            }
        }
        Float::new(kind, if is_negative { -(magnitude as f64) } else { magnitude as f64 })
    }

    /// The float rounded toward zero, if that fits.
    pub fn from_float(float: Float, signed: bool, width: u32) -> Option<Self> {
        let whole = float.value().trunc();
        let end = libm::scalbn(1.0, width.min(128) as i32 - i32::from(signed));
        let fits = whole < end && whole >= if signed { -end } else { 0.0 };
        fits.then(|| Self::new(if signed { whole as i128 } else { whole as u128 as i128 }, width))
    }
}

/// The caller cuts the result to its width.
pub fn integer_unary(name: &str) -> Option<fn(Int) -> i128> {
    Some(match name {
        "math.absi" => |a| a.signed().wrapping_abs(),
        "math.ctlz" => |a| i128::from(a.width) - i128::from(128 - a.bits.leading_zeros()),
        "math.cttz" => |a| a.bits.trailing_zeros().min(a.width).into(),
        "math.ctpop" => |a| a.bits.count_ones().into(),
        "arith.extsi" | "arith.trunci" | "arith.index_cast" | "index.casts" => Int::signed,
        "arith.extui" | "arith.index_castui" | "index.castu" => |a| a.bits as i128,
        _ => return None,
    })
}

pub type IntegerBinary = fn(Int, Int) -> Option<i128>;

/// The first result of an op. The caller cuts it to its width.
pub fn integer_binary(name: &str) -> Option<IntegerBinary> {
    Some(match name {
        "arith.addi" | "arith.addui_extended" | "index.add" => |a, b| Some(a.signed().wrapping_add(b.signed())),
        "arith.subi" | "index.sub" => |a, b| Some(a.signed().wrapping_sub(b.signed())),
        "arith.muli" | "arith.mulsi_extended" | "arith.mului_extended" | "index.mul" => {
            |a, b| Some(a.signed().wrapping_mul(b.signed()))
        }
        "arith.divsi" => |a, b| a.divide(b).map(|(quotient, _)| quotient),
        "arith.ceildivsi" => |a, b| a.divide(b).map(|(quotient, dropped)| quotient + dropped.max(0)),
        "arith.floordivsi" => |a, b| a.divide(b).map(|(quotient, dropped)| quotient + dropped.min(0)),
        "arith.divui" => |a, b| Some(a.bits.checked_div(b.bits)? as i128),
        "arith.ceildivui" => |a, b| (b.bits != 0).then(|| a.bits.div_ceil(b.bits) as i128),
        "arith.remsi" => |a, b| (b.bits != 0).then(|| a.signed().wrapping_rem(b.signed())),
        "arith.remui" | "index.remu" => |a, b| Some(a.bits.checked_rem(b.bits)? as i128),
        "arith.andi" => |a, b| Some(a.signed() & b.signed()),
        "arith.ori" => |a, b| Some(a.signed() | b.signed()),
        "arith.xori" => |a, b| Some(a.signed() ^ b.signed()),
        "arith.shli" => |a, b| Some(a.signed() << b.distance()?),
        "arith.shrsi" => |a, b| Some(a.signed() >> b.distance()?),
        "arith.shrui" => |a, b| Some((a.bits >> b.distance()?) as i128),
        "arith.maxsi" => |a, b| Some(a.signed().max(b.signed())),
        "arith.minsi" => |a, b| Some(a.signed().min(b.signed())),
        "arith.maxui" => |a, b| Some(a.bits.max(b.bits) as i128),
        "arith.minui" => |a, b| Some(a.bits.min(b.bits) as i128),
        "math.ipowi" => power,
        _ => return None,
    })
}

/// The second result of an op that has two: the carry, or the high half of the product.
pub fn integer_excess(name: &str) -> Option<IntegerBinary> {
    Some(match name {
        "arith.addui_extended" => |a, b| Some((a.bits > max_unsigned(a.width) - b.bits).into()),
        "arith.mului_extended" => |a, b| Some(high_half(a, b) as i128),
        "arith.mulsi_extended" => |a, b| {
            // A negative factor, read as unsigned, is 2^width too large.
            let surplus = |of: Int, other: Int| if of.bits > max_signed(of.width) as u128 { other.bits } else { 0 };
            Some(high_half(a, b).wrapping_sub(surplus(a, b)).wrapping_sub(surplus(b, a)) as i128)
        },
        _ => return None,
    })
}

fn high_half(a: Int, b: Int) -> u128 {
    let (low, high) = a.bits.carrying_mul(b.bits, 0);
    high.unbounded_shl(128u32.saturating_sub(a.width)) | low.unbounded_shr(a.width)
}

fn power(base: Int, exponent: Int) -> Option<i128> {
    let (base, exponent) = (base.signed(), exponent.signed());
    match base {
        0 if exponent < 0 => None,
        ..=-2 | 2.. if exponent < 0 => Some(0),
        _ => Some((0..128 - exponent.leading_zeros()).rev().fold(1, |power: i128, bit| {
            power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 })
        })),
    }
}

/// `value * multiplier / 2^shift`, rounded as TOSA's `apply_scale_32` and `apply_scale_16` do; `None` unless the shift
/// is from 0 to 63. The caller checks their other preconditions, which a lowered `tosa.mul` does not meet.
pub fn apply_scale(value: i64, multiplier: i64, shift: i64, double_round: bool) -> Option<i128> {
    let half = (0..64).contains(&shift).then(|| (1 << shift) >> 1)?;
    let second = match double_round && shift > 31 {
        true if value < 0 => -(1 << 30),
        true => 1 << 30,
        false => 0,
    };
    // TOSA computes this in 64 bits.
    let rounded = i64::try_from(i128::from(value) * i128::from(multiplier) + half + second).ok()?;
    Some((rounded >> shift).into())
}

/// A predicate of `arith.cmpi`.
pub fn compare_integers(predicate: &str, a: Int, b: Int) -> bool {
    let order = if predicate.starts_with('u') { a.bits.cmp(&b.bits) } else { a.signed().cmp(&b.signed()) };
    super::holds(predicate.trim_start_matches(['s', 'u']), order)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_halves_of_every_narrow_product_make_the_whole() {
        for (a, b) in (-16..16).flat_map(|a| (-16..16).map(move |b| (Int::new(a, 5), Int::new(b, 5)))) {
            let high = |name| Int::new(integer_excess(name).unwrap()(a, b).unwrap(), 5);
            assert_eq!(high("arith.mulsi_extended").signed(), (a.signed() * b.signed()) >> 5);
            assert_eq!(high("arith.mului_extended").bits, (a.bits * b.bits) >> 5);
        }
    }

    #[test]
    fn a_wide_integer_is_rounded_to_a_float_only_once() {
        let just_past_a_tie = (1 << 62) + (1 << 38) + 1;
        let float = Int::new(just_past_a_tie, 64).to_float(true, FloatKind::F32);
        assert_eq!(float.value(), f64::from(just_past_a_tie as f32));
    }
}
