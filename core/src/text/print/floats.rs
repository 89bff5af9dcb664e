//! Spells floats as MLIR does: six digits if they give the value back, else all that the type needs, else hex.

use crate::numeric::{Float, FloatKind};

pub fn float_text(float: Float) -> String {
    let value = float.value();
    if !value.is_finite() {
        return hex(float);
    }
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value == 0.0 {
        return format!("{sign}0.000000e+00");
    }
    let exact = Decimal::of(value.abs());
    let (digits, exponent) = exact.shortened(6);
    let short = format!("{sign}{}.{:0<6}e{exponent:+03}", &digits[..1], &digits[1..]);
    let gives_it_back = match float.kind.width() {
        65.. => exact.digits.trim_end_matches('0') == digits,
        32 => short.parse() == Ok(value as f32),
        _ => short.parse().is_ok_and(|read| Float::new(float.kind, read) == float),
    };
    if gives_it_back {
        return short;
    }
    let precision = 2 + float.kind.precision() as usize * 59 / 196;
    let (digits, exponent) = exact.shortened(precision);
    let whole = exponent + 1;
    match whole - digits.len() as i32 {
        // That would be an integer, which reads back as one.
        0..=3 if whole <= precision as i32 && float.kind.width() <= 64 => hex(float),
        ..0 if exponent >= 0 => format!("{sign}{}.{}", &digits[..whole as usize], &digits[whole as usize..]),
        ..0 if exponent >= -3 => format!("{sign}0.{}{digits}", "0".repeat(-whole as usize)),
        _ => format!("{sign}{}.{:0<1}E{exponent:+}", &digits[..1], &digits[1..]),
    }
}

fn hex(float: Float) -> String {
    let (sign, fraction) = (u128::from(float.bits() >> 63), u128::from(float.bits() << 12 >> 12));
    let bits = match float.kind {
        FloatKind::F80 => sign << 79 | 0xFFFF << 63 | fraction << 11,
        FloatKind::F128 => sign << 127 | 0x7FFF << 112 | fraction << 60,
        _ => float.bits().into(),
    };
    format!("0x{bits:X}")
}

/// A positive float in decimal. Every float is an integer over a power of ten, and the size of that integer decides
/// how MLIR shortens it.
struct Decimal {
    /// The leading digits, more than any type needs.
    digits: String,
    /// The power of ten of the first digit.
    exponent: i32,
    integer_digits: i32,
    integer_bits: i32,
}

impl Decimal {
    fn of(value: f64) -> Self {
        let text = format!("{value:.56e}");
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let exponent = exponent.parse().unwrap_or(0);
        let top_bit = libm::ilogb(value);
        let significand = libm::scalbn(value, 52 - top_bit) as u64;
        let binary_places = (52 - top_bit - significand.trailing_zeros() as i32).max(0);
        let odd = (significand >> significand.trailing_zeros()) as f64;
        let integer_bits = match binary_places {
            0 => top_bit + 1,
            _ => (libm::log2(odd) + f64::from(binary_places) * libm::log2(5.0)) as i32 + 1,
        };
        Self { digits: digits.replace('.', ""), exponent, integer_digits: exponent + 1 + binary_places, integer_bits }
    }

    /// At most `precision` digits without trailing zeros, and the exponent. MLIR first cuts digits by an estimate from
    /// the bit count, and rounds half up only what that leaves, so 0.7f32 comes out as 0.699999 and not as 0.7.
    fn shortened(&self, precision: usize) -> (String, i32) {
        let bits_needed = (precision as i32 * 196 + 58) / 59;
        let kept = self.integer_digits - (self.integer_bits - bits_needed).max(0) * 59 / 196;
        let kept = &self.digits[..(kept.max(1) as usize).min(self.digits.len())];
        let digits = &kept[..precision.min(kept.len())];
        if kept.as_bytes().get(precision).is_none_or(|&next| next < b'5') {
            return (digits.trim_end_matches('0').to_owned(), self.exponent);
        }
        let mut digits = digits.trim_end_matches('9').to_owned();
        match digits.pop() {
            Some(last) => (format!("{digits}{}", char::from(last as u8 + 1)), self.exponent),
            None => ("1".to_owned(), self.exponent + 1),
        }
    }
}
