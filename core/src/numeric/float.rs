//! MLIR's float formats, driven by one table of their layouts.

/// A float type. Values of the two that are wider than `f64` are held with the precision of `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E3M4,
    F8E4M3,
    F8E4M3FN,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E5M2,
    F8E5M2FNUZ,
    F8E8M0FNU,
    BF16,
    F16,
    TF32,
    F32,
    F64,
    F80,
    F128,
}

/// Which bit patterns are not finite numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// The highest exponent holds the infinities and NaNs.
    Ieee,
    NanIsAllOnes,
    NanIsNegativeZero,
    None,
}

struct Layout {
    kind: FloatKind,
    name: &'static str,
    width: u32,
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

const fn layout(kind: FloatKind, name: &'static str, bits: [u32; 3], bias: i32, specials: Specials) -> Layout {
    Layout { kind, name, width: bits[0], exponent_bits: bits[1], fraction_bits: bits[2], bias, specials }
}

/// In the order of [`FloatKind`].
static LAYOUTS: [Layout; 18] = [
    layout(FloatKind::F4E2M1FN, "f4E2M1FN", [4, 2, 1], 1, Specials::None),
    layout(FloatKind::F6E2M3FN, "f6E2M3FN", [6, 2, 3], 1, Specials::None),
    layout(FloatKind::F6E3M2FN, "f6E3M2FN", [6, 3, 2], 3, Specials::None),
    layout(FloatKind::F8E3M4, "f8E3M4", [8, 3, 4], 3, Specials::Ieee),
    layout(FloatKind::F8E4M3, "f8E4M3", [8, 4, 3], 7, Specials::Ieee),
    layout(FloatKind::F8E4M3FN, "f8E4M3FN", [8, 4, 3], 7, Specials::NanIsAllOnes),
    layout(FloatKind::F8E4M3FNUZ, "f8E4M3FNUZ", [8, 4, 3], 8, Specials::NanIsNegativeZero),
    layout(FloatKind::F8E4M3B11FNUZ, "f8E4M3B11FNUZ", [8, 4, 3], 11, Specials::NanIsNegativeZero),
    layout(FloatKind::F8E5M2, "f8E5M2", [8, 5, 2], 15, Specials::Ieee),
    layout(FloatKind::F8E5M2FNUZ, "f8E5M2FNUZ", [8, 5, 2], 16, Specials::NanIsNegativeZero),
    layout(FloatKind::F8E8M0FNU, "f8E8M0FNU", [8, 8, 0], 127, Specials::NanIsAllOnes),
    layout(FloatKind::BF16, "bf16", [16, 8, 7], 127, Specials::Ieee),
    layout(FloatKind::F16, "f16", [16, 5, 10], 15, Specials::Ieee),
    layout(FloatKind::TF32, "tf32", [19, 8, 10], 127, Specials::Ieee),
    layout(FloatKind::F32, "f32", [32, 8, 23], 127, Specials::Ieee),
    layout(FloatKind::F64, "f64", [64, 11, 52], 1023, Specials::Ieee),
    layout(FloatKind::F80, "f80", [80, 11, 52], 1023, Specials::Ieee),
    layout(FloatKind::F128, "f128", [128, 11, 52], 1023, Specials::Ieee),
];

/// For the exponents of normal numbers. A run on narrow floats needs several for each element.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

impl Layout {
    fn sign_bit(&self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn top_exponent(&self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    fn largest(&self) -> u64 {
        match self.specials {
            Specials::Ieee => self.top_exponent() - 1,
            Specials::NanIsAllOnes => self.sign_bit() - 2,
            Specials::NanIsNegativeZero | Specials::None => self.sign_bit() - 1,
        }
    }

    fn nan(&self) -> u64 {
        match self.specials {
            Specials::Ieee => self.top_exponent() | 1 << (self.fraction_bits - 1),
            Specials::NanIsAllOnes | Specials::None => self.sign_bit() - 1,
            Specials::NanIsNegativeZero => self.sign_bit(),
        }
    }

    /// The bits of a non-negative number, rounded to nearest with ties to even.
    fn round(&self, magnitude: f64) -> u64 {
        let too_large = if self.specials == Specials::Ieee { self.top_exponent() } else { self.nan() };
        // No format that is rounded to has a wider range than `f32`.
        let written_exponent = (magnitude.to_bits() >> 52) as i32 - 1023;
        if written_exponent > f32::MAX_EXP {
            return too_large;
        }
        // A format without a fraction has no zero and no subnormals either.
        let lowest_exponent = i32::from(self.fraction_bits > 0) - self.bias;
        let exponent = written_exponent.max(lowest_exponent);
        let significand = (magnitude * power_of_two(self.fraction_bits as i32 - exponent)).round_ties_even() as u64;
        let bits = ((((exponent + self.bias) as u64) << self.fraction_bits) + significand)
            .saturating_sub(1 << self.fraction_bits);
        if bits > self.largest() { too_large } else { bits }
    }
}

impl FloatKind {
    fn layout(self) -> &'static Layout {
        &LAYOUTS[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        LAYOUTS.iter().rev().find(|layout| layout.name == name).map(|layout| layout.kind)
    }

    pub fn name(self) -> &'static str {
        self.layout().name
    }

    pub fn width(self) -> u32 {
        self.layout().width
    }

    /// Bits of the significand, the implied one included.
    pub fn precision(self) -> u32 {
        match self {
            Self::F80 => 64,
            Self::F128 => 113,
            _ => self.layout().fraction_bits + 1,
        }
    }

    /// The largest finite value.
    pub fn largest(self) -> f64 {
        Float::from_bits(self, self.layout().largest()).value()
    }

    /// The lowest finite value, which is positive in the one type without a sign.
    pub fn lowest(self) -> f64 {
        if self.has_sign() { -self.largest() } else { self.smallest_normal() }
    }

    /// The type without a sign has no zero either.
    pub fn has_sign(self) -> bool {
        self != Self::F8E8M0FNU
    }

    pub fn has_infinity(self) -> bool {
        self.layout().specials == Specials::Ieee
    }

    /// Whether every whole number from 0 to `end` is a value of this type, and so is one half.
    pub fn counts_to(self, end: i64) -> bool {
        self.has_sign() && end as f64 <= self.largest().min(libm::scalbn(1.0, self.precision() as i32))
    }

    /// The distance from 1 to the next number.
    pub fn epsilon(self) -> f64 {
        libm::scalbn(2.0, -(self.precision() as i32))
    }

    pub fn smallest_normal(self) -> f64 {
        libm::scalbn(1.0, i32::from(self.layout().fraction_bits > 0) - self.layout().bias)
    }

    /// The nearest value of this type, with ties to even.
    pub fn round(self, value: f64) -> f64 {
        match self {
            Self::F32 => (value as f32).into(),
            _ => Float::new(self, value).value(),
        }
    }

    /// As [`Self::round`], in a mode of `arith.truncf`: to even, down, up, toward zero, or with ties away from zero.
    pub fn round_in_mode(self, value: f64, mode: i64) -> f64 {
        let nearest = self.round(value);
        if mode == 0 || nearest == value || !value.is_finite() {
            return nearest;
        }
        let (magnitude, nearest) = (value.abs(), Float::new(self, value.abs()));
        let inner = nearest.bits.saturating_sub((nearest.value() > magnitude).into()).min(self.layout().largest());
        let below = Float::from_bits(self, inner).value();
        let above = if below == self.largest() { f64::INFINITY } else { Float::from_bits(self, inner + 1).value() };
        let goes_outward = match mode {
            1 => value < 0.0,
            2 => value > 0.0,
            3 => false,
            _ => nearest.value() > magnitude || above - magnitude == magnitude - below,
        };
        self.round(if goes_outward { above } else { below }.copysign(value))
    }

    /// Whether the range and the precision of `wider` are no less than those of this type.
    pub fn fits_in(self, wider: Self) -> bool {
        self.precision() <= wider.precision()
            && self.largest() <= wider.largest()
            && self.smallest_normal() >= wider.smallest_normal()
    }
}

/// A value of a float type. Equality is that of the bits: a NaN equals itself, and the two zeros differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub kind: FloatKind,
    bits: u64,
}

impl Float {
    /// Rounds `value` to the nearest value of `kind`.
    pub fn new(kind: FloatKind, value: f64) -> Self {
        let layout = kind.layout();
        let bits = match kind {
            FloatKind::F64 | FloatKind::F80 | FloatKind::F128 => value.to_bits(),
            FloatKind::F32 if !value.is_nan() => (value as f32).to_bits().into(),
            _ => {
                let magnitude = if value.is_nan() { layout.nan() } else { layout.round(value.abs()) };
                let unsigned =
                    kind == FloatKind::F8E8M0FNU || (magnitude == 0 && layout.specials == Specials::NanIsNegativeZero);
                if value.is_sign_negative() && !unsigned { magnitude | layout.sign_bit() } else { magnitude }
            }
        };
        Self { kind, bits }
    }

    pub fn from_bits(kind: FloatKind, bits: u64) -> Self {
        Self { kind, bits: bits & u64::MAX >> 64u32.saturating_sub(kind.width()) }
    }

    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The same bits, but for the sign. A NaN keeps its payload.
    pub fn with_sign_of(self, sign: f64) -> Self {
        let layout = self.kind.layout();
        let is_fixed = layout.specials == Specials::NanIsNegativeZero && self.bits & !layout.sign_bit() == 0;
        let flips = !is_fixed && self.value().is_sign_negative() != sign.is_sign_negative();
        Self::from_bits(self.kind, if flips { self.bits ^ layout.sign_bit() } else { self.bits })
    }

    /// A NaN as arithmetic passes it on: quiet, with its payload.
    pub fn quieted(self) -> Self {
        Self { bits: self.bits | self.kind.layout().nan(), ..self }
    }

    /// The same number in another type, or the same quiet NaN, if that type has it.
    pub fn exactly_as(self, kind: FloatKind) -> Option<Self> {
        let converted = Self::new(kind, self.value());
        (Self::new(self.kind, converted.value()) == self).then_some(converted)
    }

    /// The exact value.
    pub fn value(self) -> f64 {
        let layout = self.kind.layout();
        if layout.width >= 64 {
            return f64::from_bits(self.bits);
        }
        let magnitude = self.bits & (layout.sign_bit() - 1);
        let sign = if magnitude == self.bits { 1.0 } else { -1.0 };
        if magnitude > layout.largest() || (layout.specials == Specials::NanIsNegativeZero && self.bits == layout.nan())
        {
            let infinite = layout.specials == Specials::Ieee && magnitude == layout.top_exponent();
            return if infinite { f64::INFINITY } else { f64::NAN }.copysign(sign);
        }
        let exponent = (magnitude >> layout.fraction_bits) as i32;
        let fraction = magnitude & ((1 << layout.fraction_bits) - 1);
        let subnormal = exponent == 0 && layout.fraction_bits > 0;
        let (significand, exponent) =
            if subnormal { (fraction, 1) } else { (fraction | 1 << layout.fraction_bits, exponent) };
        sign * significand as f64 * power_of_two(exponent - layout.bias - layout.fraction_bits as i32)
    }
}

/// Arithmetic that gives the same bits on every machine, NaNs included.
impl Float {
    /// The nearest value of `kind`. A NaN becomes quiet, and keeps as much of its payload as fits.
    pub fn convert(self, kind: FloatKind) -> Self {
        let (from, to) = (self.kind.layout(), kind.layout());
        let mut converted = Self::new(kind, self.value());
        if self.value().is_nan() && to.specials == Specials::Ieee {
            let payload = self.bits.checked_shl(64 - from.fraction_bits).unwrap_or(0);
            converted.bits |= payload >> (64 - to.fraction_bits);
        }
        converted
    }

    /// Adds, subtracts, multiplies or divides. The first NaN among the operands is passed on, and a new one is positive.
    pub fn combine(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        if let Some(nan) = [self, other].into_iter().find(|operand| operand.value().is_nan()) {
            return nan.quieted();
        }
        let result = operation(self.value(), other.value());
        Self::new(self.kind, if result.is_nan() { f64::NAN } else { result })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_of_every_narrow_format_survives_a_trip_through_f64() {
        for layout in LAYOUTS.iter().filter(|layout| layout.width <= 16) {
            assert_eq!(layout.kind.name(), layout.name);
            for bits in 0..1 << layout.width {
                let float = Float::from_bits(layout.kind, bits);
                assert!(float.value().is_nan() || Float::new(layout.kind, float.value()) == float, "{float:?}");
            }
        }
    }

    #[test]
    fn rounds_ties_to_even_and_overflows_as_the_format_says() {
        assert_eq!(Float::new(FloatKind::F16, 2049.0).value(), 2048.0);
        assert_eq!(Float::new(FloatKind::F16, 2051.0).value(), 2052.0);
        assert_eq!(Float::new(FloatKind::F16, 65520.0).value(), f64::INFINITY);
        assert_eq!(FloatKind::F8E4M3FN.largest(), 448.0);
        assert!(Float::new(FloatKind::F8E4M3FN, 1000.0).value().is_nan());
        assert_eq!(Float::new(FloatKind::F4E2M1FN, 100.0).value(), 6.0);
    }

    #[test]
    fn rounds_in_each_mode_of_truncf() {
        let in_each_mode = |value| [0, 1, 2, 3, 4].map(|mode| FloatKind::F16.round_in_mode(value, mode));
        assert_eq!(in_each_mode(2049.0), [2048.0, 2048.0, 2050.0, 2048.0, 2050.0]);
        assert_eq!(in_each_mode(-2051.5), [-2052.0, -2052.0, -2050.0, -2050.0, -2052.0]);
        assert_eq!(in_each_mode(1e9), [f64::INFINITY, 65504.0, f64::INFINITY, 65504.0, f64::INFINITY]);
    }
}
