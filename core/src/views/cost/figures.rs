//! The numbers that make up a cost.

use serde::{Deserialize, Serialize};

/// `None` is unknown. So is a figure that does not fit in 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub multiply_adds: Option<u64>,
    pub constant_bytes: Option<u64>,
    pub allocations: Option<u64>,
    pub allocated_bytes: Option<u64>,
    pub peak_bytes: Option<u64>,
}

impl Figures {
    pub const ZERO: Self = Self::of([Some(0); 5]);

    /// In the order of [`Self::all`].
    pub const NAMES: [&str; 5] = ["Multiply-adds", "Constant bytes", "Allocations", "Allocated bytes", "Peak bytes"];

    const fn of([multiply_adds, constant_bytes, allocations, allocated_bytes, peak_bytes]: [Option<u64>; 5]) -> Self {
        Self { multiply_adds, constant_bytes, allocations, allocated_bytes, peak_bytes }
    }

    pub fn all(&self) -> [Option<u64>; 5] {
        [self.multiply_adds, self.constant_bytes, self.allocations, self.allocated_bytes, self.peak_bytes]
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let mut sums = self.all();
        for (sum, more) in sums.iter_mut().zip(other.all()) {
            *sum = sum.zip(more).and_then(|(sum, more)| sum.checked_add(more));
        }
        Self::of(sums)
    }

    pub(super) fn times(self, count: Option<u64>) -> Self {
        let mut products = self.all();
        products.iter_mut().for_each(|figure| *figure = product(*figure, count));
        Self::of(products)
    }
}

/// Any number of times nothing is nothing.
pub(super) fn product(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    if a == Some(0) || b == Some(0) { Some(0) } else { a?.checked_mul(b?) }
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
