//! Drops the sign from integer types, since the dialects below TOSA keep it in their ops instead.

use crate::ir::Type;
use crate::rewrite::TypeConverter;

/// Turns tensors of `ui8` or `si8` into tensors of `i8`, and so for every width.
pub const SIGNLESS: TypeConverter = TypeConverter::new(|ty| without_sign(ty).filter(|_| ty.is_tensor()));

/// A scalar or a container whose integers have no sign.
pub fn signless(ty: &Type) -> Type {
    without_sign(ty).unwrap_or_else(|| ty.clone())
}

fn without_sign(ty: &Type) -> Option<Type> {
    match ty.element() {
        Type::Int(int) if !ty.element().is_signless_int() => Some(ty.with_element(&Type::int(int.width))),
        _ => None,
    }
}
