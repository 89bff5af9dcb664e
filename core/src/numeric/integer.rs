//! Two's-complement integers of any width, held in an `i128`. Widths past 128 bits behave as 128.

/// The low `width` bits of `value`, read as signed.
pub fn wrap_signed(value: i128, width: u32) -> i128 {
    match width {
        0 => 0,
        128.. => value,
        _ => (value << (128 - width)) >> (128 - width),
    }
}

/// The low `width` bits of `value`, read as unsigned.
pub fn wrap_unsigned(value: i128, width: u32) -> u128 {
    value as u128 & max_unsigned(width)
}

pub fn max_unsigned(width: u32) -> u128 {
    u128::MAX.checked_shr(128u32.saturating_sub(width)).unwrap_or(0)
}

pub fn max_signed(width: u32) -> i128 {
    (max_unsigned(width) >> 1) as i128
}

pub fn min_signed(width: u32) -> i128 {
    wrap_signed(!max_signed(width), width)
}
