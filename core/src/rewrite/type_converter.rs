//! What declares a change of types: what each type becomes, and how a value gets from the one to the other.

use super::Rewriter;
use crate::diagnostic::Result;
use crate::dialects::builtin::UNREALIZED_CONVERSION_CAST as CAST;
use crate::dialects::func::signature;
use crate::ir::{OpView, Type, Value};

/// Builds what gives a value as one of that type.
pub type Materialize = fn(&mut Rewriter, Value, &Type) -> Value;

/// Builds a value from the arguments that it has become. It is given the value's old type, and then its converted one.
pub type Pack = fn(&mut Rewriter, &[Value], &Type, &Type) -> Result<Value>;

/// What an argument of a block becomes.
pub enum ArgumentForm {
    One(Type),
    /// Arguments of these types, from which its converted form has to be built.
    Spread(Vec<Type>, Pack),
}

impl ArgumentForm {
    pub fn types(&self) -> &[Type] {
        match self {
            Self::One(ty) => std::slice::from_ref(ty),
            Self::Spread(types, _) => types,
        }
    }
}

pub struct TypeConverter {
    /// `None` for a type that stays as it is.
    pub convert: fn(&Type) -> Option<Type>,
    pub to_target: Materialize,
    pub to_source: Materialize,
    /// Refuses a type that is not converted, and cannot stay. With this, an op's operands are all checked and cast, in
    /// their order, before a rule that converts is tried on it.
    pub admit: Option<fn(&Type) -> Result>,
}

impl TypeConverter {
    pub const KEEP: Self = Self::new(|_| None);

    /// Casts both ways with `builtin.unrealized_conversion_cast`.
    pub const fn new(convert: fn(&Type) -> Option<Type>) -> Self {
        Self { convert, to_target: unrealized_cast, to_source: unrealized_cast, admit: None }
    }

    pub fn converted(&self, ty: &Type) -> Type {
        (self.convert)(ty).unwrap_or_else(|| ty.clone())
    }

    pub fn changes(&self, ty: &Type) -> bool {
        (self.convert)(ty).is_some()
    }

    /// Whether the type of an operand or of a result would change.
    pub fn changes_op(&self, op: OpView) -> bool {
        op.operand_types().chain(op.result_types()).any(|ty| self.changes(ty))
    }

    /// The type that a function would get, if that is another than it has.
    pub fn converted_signature(&self, function: OpView) -> Option<Type> {
        let old = function.is_function().then(|| signature(function).ok())??;
        let all = |types: &[Type]| types.iter().map(|ty| self.converted(ty)).collect();
        let changes = old.inputs.iter().chain(&old.results).any(|ty| self.changes(ty));
        changes.then(|| Type::function(all(&old.inputs), all(&old.results)))
    }
}

fn unrealized_cast(rw: &mut Rewriter, value: Value, ty: &Type) -> Value {
    rw.op(CAST).operands(&[value]).result(ty).value()
}
