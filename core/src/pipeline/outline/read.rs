//! From the field's text to its outline.

use super::typed::Typed;
use super::{Field, Outline, switched_off};
use crate::diagnostic::Result;
use crate::pipeline::Pipeline;

/// Fails only if the passes cannot be told apart.
pub(crate) fn read(field: Field, as_mlir_22: bool) -> Result<Outline> {
    let mut typed = Typed::of(&field.text)?;
    typed.invocation.settings.as_mlir_22 |= as_mlir_22;
    let error = Pipeline::of(&typed.invocation).err().map(|reason| reason.message().to_owned());
    Ok(Outline { entries: switched_off::merge(typed.entries, &field.switched_off), field, error })
}
