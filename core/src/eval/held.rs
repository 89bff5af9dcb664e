//! What an SSA value holds while a program runs.

use super::Tensor;
use crate::diagnostic::{Result, ensure};
use crate::ir::{DYNAMIC, Type};

pub type Held = Tensor;

/// Refuses sizes that contradict the type.
pub fn ensure_fits(shape: &[usize], ty: &Type, role: impl FnOnce() -> String) -> Result {
    let Some(stated) = ty.shape() else { return Ok(()) };
    let agrees = |(&stated, &size): (&i64, &usize)| stated == DYNAMIC || stated == size as i64;
    let fits = stated.len() == shape.len() && stated.iter().zip(shape).all(agrees);
    ensure!(fits, "{} has the sizes {shape:?}, which contradict its type {ty}", role());
    Ok(())
}
