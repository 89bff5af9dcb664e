//! Counts the bytes of all tensors that exist on this thread, whoever holds them: a run, its inputs, or Check.
//!
//! Whatever is as large as a tensor holds a [`Charge`], and a run asks for room before it allocates.

use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::limits::{RUN_BYTES, RUN_ELEMENTS};
use std::cell::Cell;
use std::fmt::Debug;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
}

/// Counts so many bytes as taken for as long as it exists.
#[derive(Debug)]
pub struct Charge(usize);

impl Charge {
    pub fn new(bytes: usize) -> Self {
        LIVE_BYTES.set(LIVE_BYTES.get() + bytes);
        Self(bytes)
    }

    /// For a list of `count` values that an op needs while it works, if there is room for one.
    pub fn for_list<T>(count: usize) -> Result<Self> {
        let bytes = count.saturating_mul(size_of::<T>());
        ensure_room(bytes).map(|()| Self::new(bytes))
    }

    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get() - self.0);
    }
}

pub fn ensure_room(bytes: usize) -> Result {
    ensure!(
        LIVE_BYTES.get().saturating_add(bytes) <= RUN_BYTES,
        Limit,
        "the tensors in memory would pass the limit of {RUN_BYTES} bytes"
    );
    Ok(())
}

/// The number of elements of a tensor of this shape, if one tensor may have so many.
pub fn checked_count(shape: &[usize]) -> Result<usize> {
    // The other sizes of an empty tensor are bounded too, so that no stride can overflow.
    let count = shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size.max(1)));
    let count = count.filter(|&count| count <= RUN_ELEMENTS).ok_or_else(|| too_large(shape))?;
    Ok(if shape.contains(&0) { 0 } else { count })
}

pub fn too_large(shape: &[impl Debug]) -> Reason {
    reason!(Limit, "sizes {shape:?} would pass the limit of {RUN_ELEMENTS} elements in one tensor")
}
