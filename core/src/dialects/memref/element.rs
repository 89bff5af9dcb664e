//! How much room an element of a buffer takes, on the 64-bit machine that MLIR assumes without a data layout.

use crate::ir::{Type, element_count};

/// The bits of a number, a complex number or a vector. `None` for any other type.
pub fn element_bits(element: &Type) -> Option<i64> {
    match element {
        // The second part starts where a number of its type is best aligned.
        Type::Complex(part) => {
            let bits = part.width()?;
            Some(i64::from(bits.max(8).checked_next_power_of_two()?) + i64::from(bits))
        }
        // A vector's rows are padded to a power of two, and each of its numbers to whole bytes.
        _ if element.is_vector() => {
            let (&row, outer) = element.shape()?.split_last().unwrap_or((&1, &[]));
            let row = i64::try_from(u64::try_from(row).ok()?.checked_next_power_of_two()?).ok()?;
            element_count(outer)?.checked_mul(row)?.checked_mul(i64::from(element.element().width()?.div_ceil(8)) * 8)
        }
        _ => element.width().map(i64::from),
    }
}
