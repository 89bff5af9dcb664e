//! A matrix product that rounds as loops do: each product and each sum by itself, from the first term to the last.

use ndarray::{ArrayView2, LinalgScalar};

/// The columns whose sums stay in the processor's registers.
const COLUMNS: usize = 32;
/// The rows of `b` whose part in those columns stays in its cache.
const TERMS: usize = 128;

/// `c += a * b`, where `a` and `c` lie row by row. No size is 0.
pub fn add_products<N: LinalgScalar>(a: &[N], b: &ArrayView2<N>, c: &mut [N]) {
    let ((depth, columns), mut panel) = (b.dim(), Vec::new());
    for column in (0..columns).step_by(COLUMNS) {
        let width = COLUMNS.min(columns - column);
        for first in (0..depth).step_by(TERMS) {
            panel.clear();
            panel.resize(TERMS.min(depth - first), [N::zero(); COLUMNS]);
            for (row, term) in panel.iter_mut().zip(first..) {
                row[..width].iter_mut().zip(column..).for_each(|(factor, column)| *factor = b[[term, column]]);
            }
            for (factors, sums) in a.chunks(depth).zip(c.chunks_mut(columns)) {
                add_to_row(&factors[first..], &panel, &mut sums[column..][..width]);
            }
        }
    }
}

fn add_to_row<N: LinalgScalar>(factors: &[N], panel: &[[N; COLUMNS]], row: &mut [N]) {
    let mut sums = [N::zero(); COLUMNS];
    sums[..row.len()].copy_from_slice(row);
    for (&factor, others) in factors.iter().zip(panel) {
        for (sum, &other) in sums.iter_mut().zip(others) {
            *sum = *sum + factor * other;
        }
    }
    row.copy_from_slice(&sums[..row.len()]);
}
