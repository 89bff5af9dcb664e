//! The element types, with their edge values. Floats are decoded here, apart from the code that is being tested.

use fastrand::Rng;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub struct Element {
    pub name: &'static str,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Int { width: u32, unsigned: bool },
    Float(Format),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Ieee,
    NanIsAllOnes,
    NanIsMinusZero,
    None,
}

const fn signed(name: &'static str, width: u32) -> Element {
    Element { name, kind: Kind::Int { width, unsigned: false } }
}

const fn unsigned(name: &'static str, width: u32) -> Element {
    Element { name, kind: Kind::Int { width, unsigned: true } }
}

const fn float(name: &'static str, [exponent_bits, fraction_bits]: [u32; 2], bias: i32, specials: Specials) -> Element {
    Element { name, kind: Kind::Float(Format { exponent_bits, fraction_bits, bias, specials }) }
}

/// Every kind of element that the verifier takes and a run computes with. `i4` and `i48` stand for all odd widths.
pub const ELEMENTS: &[Element] = &[
    unsigned("i1", 1),
    unsigned("ui1", 1),
    signed("i4", 4),
    unsigned("ui4", 4),
    signed("i8", 8),
    unsigned("ui8", 8),
    signed("i16", 16),
    unsigned("ui16", 16),
    signed("i32", 32),
    unsigned("ui32", 32),
    signed("i48", 48),
    unsigned("ui48", 48),
    signed("i64", 64),
    unsigned("ui64", 64),
    signed("!quant.uniform<i8:f32, 0.5:1>", 8),
    unsigned("!quant.uniform<u8:f32, 0.5:128>", 8),
    float("f4E2M1FN", [2, 1], 1, Specials::None),
    float("f6E2M3FN", [2, 3], 1, Specials::None),
    float("f6E3M2FN", [3, 2], 3, Specials::None),
    float("f8E3M4", [3, 4], 3, Specials::Ieee),
    float("f8E4M3", [4, 3], 7, Specials::Ieee),
    float("f8E4M3FN", [4, 3], 7, Specials::NanIsAllOnes),
    float("f8E4M3FNUZ", [4, 3], 8, Specials::NanIsMinusZero),
    float("f8E4M3B11FNUZ", [4, 3], 11, Specials::NanIsMinusZero),
    float("f8E5M2", [5, 2], 15, Specials::Ieee),
    float("f8E5M2FNUZ", [5, 2], 16, Specials::NanIsMinusZero),
    float("f8E8M0FNU", [8, 0], 127, Specials::NanIsAllOnes),
    float("bf16", [8, 7], 127, Specials::Ieee),
    float("f16", [5, 10], 15, Specials::Ieee),
    float("tf32", [8, 10], 127, Specials::Ieee),
    float("f32", [8, 23], 127, Specials::Ieee),
    float("f64", [11, 52], 1023, Specials::Ieee),
];

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Element {
    /// Those of the names, which have spaces between them.
    pub fn named(names: &str) -> impl Iterator<Item = Self> {
        ELEMENTS.iter().copied().filter(move |element| names.split(' ').any(|name| name == element.name))
    }

    /// The type in which constants, bounds and zero points of this one are written.
    pub fn stored(self) -> Self {
        match self.kind {
            Kind::Int { unsigned: true, .. } if self.name.starts_with('!') => unsigned("ui8", 8),
            _ if self.name.starts_with('!') => signed("i8", 8),
            _ => self,
        }
    }

    pub fn format(self) -> Option<Format> {
        match self.kind {
            Kind::Float(format) => Some(format),
            Kind::Int { .. } => None,
        }
    }

    pub fn zero(self) -> String {
        if self.format().is_some() { "0x0" } else { "0" }.to_owned()
    }

    pub fn one(self) -> String {
        self.format().map_or("1".to_owned(), |format| hex(format.power_of_two(0)))
    }

    /// Literals at which lowerings go wrong: the ends of this type and of the others, zeros, ties and NaN.
    pub fn edges(self) -> Vec<String> {
        match self.kind {
            Kind::Int { width, unsigned } => {
                let top = 1i128 << (width - 1);
                let range = if unsigned { 0..2 * top } else { -top..top };
                let own = [0, 1, -1, 2, -2, 3, (width - 1).into(), top - 1, top, top + 1, -top, 1 - top, 2 * top - 1];
                let others = [100, 200, -129, 256, 1 << 15, (1 << 24) + 1, 1 << 31, top + (top >> 24) + 1];
                own.iter().chain(&others).filter(|number| range.contains(number)).map(i128::to_string).collect()
            }
            Kind::Float(format) => {
                let (one, sign) = (format.power_of_two(0), format.sign());
                let half_step = (1 << format.fraction_bits) >> 1;
                let own = [0, 1, one, one + half_step, format.largest_bits(), format.largest_bits() + 1, sign - 1];
                let exponents = [-1, 7, 8, 15, 31, 32, 63, 64].into_iter().filter(|&exponent| exponent <= format.bias);
                let magnitudes = own.into_iter().chain(exponents.map(|exponent| format.power_of_two(exponent)));
                let magnitudes: Vec<_> = magnitudes.filter(|&bits| bits < sign).collect();
                let negated = magnitudes.iter().take(10).map(|bits| bits | sign).filter(|_| format.fraction_bits > 0);
                magnitudes.iter().copied().chain(negated).map(hex).collect()
            }
        }
    }

    /// A literal of moderate size, so that sums neither overflow nor drown their terms.
    pub fn ordinary(self, random: &mut Rng) -> String {
        match self.kind {
            Kind::Int { width, unsigned } => {
                let top = 1i64 << (width - 1).min(7);
                if unsigned { random.i64(0..2 * top) } else { random.i64(-top..top) }.to_string()
            }
            Kind::Float(format) => {
                let sign = if format.fraction_bits > 0 && random.bool() { format.sign() } else { 0 };
                hex(sign | random.u64(format.power_of_two(-1)..format.power_of_two(2)))
            }
        }
    }
}

fn hex(bits: u64) -> String {
    format!("0x{bits:X}")
}

impl Format {
    fn sign(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn power_of_two(self, exponent: i32) -> u64 {
        ((self.bias + exponent) as u64) << self.fraction_bits
    }

    fn largest_bits(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.fraction_bits) - 1,
            Specials::NanIsAllOnes => self.sign() - 2,
            Specials::NanIsMinusZero | Specials::None => self.sign() - 1,
        }
    }

    pub fn largest(self) -> f64 {
        self.decode(self.largest_bits())
    }

    pub fn smallest_normal(self) -> f64 {
        2f64.powi(1 - self.bias)
    }

    /// The distance from 1 to the next float.
    pub fn epsilon(self) -> f64 {
        2f64.powi(-(self.fraction_bits as i32))
    }

    /// A literal as we write it, or as `--run` prints it.
    pub fn read(self, literal: &str) -> Option<f64> {
        match literal.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| self.decode(bits)),
            None => literal.parse().ok(),
        }
    }

    fn decode(self, bits: u64) -> f64 {
        let (magnitude, unit) = (bits & (self.sign() - 1), 1 << self.fraction_bits);
        let size = match (magnitude >> self.fraction_bits, magnitude % unit) {
            _ if self.specials == Specials::Ieee && magnitude == self.largest_bits() + 1 => f64::INFINITY,
            _ if magnitude > self.largest_bits() => f64::NAN,
            _ if self.specials == Specials::NanIsMinusZero && bits == self.sign() => f64::NAN,
            (0, fraction) if self.fraction_bits > 0 => fraction as f64 * self.epsilon() * self.smallest_normal(),
            (exponent, fraction) => (1.0 + fraction as f64 * self.epsilon()) * 2f64.powi(exponent as i32 - self.bias),
        };
        if magnitude == bits { size } else { -size }
    }
}
