//! Reorders axes as `tosa.transpose` does: axis `i` of the result is axis `perms[i]` of the input.

use crate::diagnostic::{Result, ensure};
use crate::ir::Dense;

pub fn permuted(by_axis: &[i64], perms: &[i64]) -> Result<Vec<i64>> {
    let moved: Vec<_> = perms.iter().filter_map(|&axis| by_axis.get(usize::try_from(axis).ok()?).copied()).collect();
    let rank = by_axis.len();
    ensure!(perms.len() == rank && moved.len() == rank, "{perms:?} is no order of {rank} axes");
    Ok(moved)
}

pub fn is_identity(perms: &[i64]) -> bool {
    perms.iter().zip(0..).all(|(&from, to)| from == to)
}

pub fn transposed(dense: &Dense, perms: &[i64]) -> Result<Dense> {
    let shape = dense.ty().shape().unwrap_or(&[]);
    let sizes = permuted(shape, perms)?;
    let ty = dense.ty().with_shape(&sizes);
    if dense.is_splat() {
        return Ok(dense.retyped(ty));
    }
    // All the elements are in memory, so no product of sizes overflows.
    let width = Dense::element_size(ty.element());
    let strides: Vec<i64> = (1..=shape.len()).map(|next| shape[next..].iter().product()).collect();
    let strides = permuted(&strides, perms)?;
    let mut bytes = Vec::with_capacity(dense.bytes().len());
    for index in 0..dense.count() as i64 {
        let axes = sizes.iter().zip(&strides).rev();
        let (_, from) =
            axes.fold((index, 0), |(rest, from), (size, stride)| (rest / size, from + rest % size * stride));
        bytes.extend_from_slice(dense.bytes().chunks_exact(width).nth(from as usize).unwrap_or(&[]));
    }
    Ok(Dense::from_bytes(ty, bytes))
}
