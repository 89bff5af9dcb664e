//! How values pass into and out of a function in the LLVM dialect.
//!
//! A memref goes in as the fields of its descriptor, and comes out as the descriptor. With *bare pointers* it is one
//! pointer both ways, and its type has to tell the rest. Several results come out as one struct.

use crate::diagnostic::Result;
use crate::ir::{Attr, Attrs, OpView, Type, Value};
use crate::passes::PassOption;
use crate::passes::build::llvm;
use crate::passes::to_llvm::descriptor::{Descriptor, Field, static_layout};
use crate::passes::to_llvm::types::pointer_type;
use crate::rewrite::{ArgumentForm, Rewriter, TypeConversion};

pub const BARE_POINTERS: PassOption = PassOption::flag(
    "use-bare-ptr-memref-call-conv",
    "Passes a memref as one pointer. A function stays as it is unless its memrefs' sizes and layouts are all known.",
);

/// The attribute of a function that takes more arguments than it lists.
pub const VARIADIC: &str = "func.varargs";

#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    Descriptors,
    BarePointers,
}

impl Convention {
    /// A function may ask for bare pointers by itself.
    pub fn of(rw: &Rewriter, function: Option<OpView>) -> Self {
        let asks = function.is_some_and(|function| function.attr("llvm.bareptr").is_some());
        if asks || (rw.settings.has(BARE_POINTERS.name) && rw.settings.flag(BARE_POINTERS.name)) {
            Self::BarePointers
        } else {
            Self::Descriptors
        }
    }

    /// What a function takes in place of an argument of that type.
    pub fn argument(self, types: &TypeConversion, ty: &Type) -> Result<ArgumentForm> {
        let converted = types.try_converted(ty)?;
        Ok(match self {
            _ if !ty.is_memref() => ArgumentForm::One(converted),
            Self::BarePointers => ArgumentForm::Spread(vec![self.result(types, ty)?], around_pointer),
            Self::Descriptors => ArgumentForm::Spread(Field::types(ty.rank(), &converted), |rw, parts, memref, ty| {
                Ok(Descriptor::pack(rw, memref.rank(), ty, parts).0)
            }),
        })
    }

    /// What a call passes for a converted value that had that type.
    pub fn pass(self, rw: &mut Rewriter, value: Value, ty: &Type) -> Vec<Value> {
        match self {
            _ if !ty.is_memref() => vec![value],
            Self::BarePointers => vec![Descriptor(value).get(rw, Field::Aligned)],
            Self::Descriptors => Descriptor(value).unpack(rw, ty.rank()),
        }
    }

    fn result(self, types: &TypeConversion, ty: &Type) -> Result<Type> {
        let converted = types.try_converted(ty)?;
        if self == Self::Descriptors || !ty.is_memref() {
            return Ok(converted);
        }
        static_layout(ty).map_err(|reason| reason.after("a bare pointer is not enough: "))?;
        pointer_type(ty)
    }

    /// The one type that a function gives in place of these results, if there are any.
    pub fn packed_results(self, types: &TypeConversion, results: &[Type]) -> Result<Option<Type>> {
        let mut converted = results.iter().map(|ty| self.result(types, ty)).collect::<Result<Vec<_>>>()?;
        Ok(if converted.len() > 1 { Some(llvm::structure(converted)) } else { converted.pop() })
    }
}

/// The descriptor, of the type `ty`, for a memref that came as a bare pointer.
pub fn around_pointer(rw: &mut Rewriter, pointer: &[Value], memref: &Type, ty: &Type) -> Result<Value> {
    let pointer = pointer.first().copied().unwrap_or(Value::MISSING);
    Ok(Descriptor::of_static(rw, memref, ty, [pointer; 2], &Field::Offset.ty(ty))?.0)
}

/// The attributes that a function passes on both to its `llvm.func` and to its wrapper.
pub fn inherited_attrs(function: OpView) -> Attrs {
    let mut attrs = function.attrs().clone();
    for name in ["no_inline", VARIADIC, "llvm.linkage", "llvm.readnone"] {
        attrs.remove(name);
    }
    if function.read("sym_visibility", Attr::as_str).is_ok_and(|visibility| visibility == "public") {
        attrs.remove("sym_visibility");
    }
    attrs
}

/// Fits `arg_attrs` and `res_attrs` to the new arguments and result. What has become several, or a part, loses its own.
pub fn fit_signature_attrs(attrs: &mut Attrs, arguments: &[ArgumentForm], results: usize) {
    let none = Attr::Dict(Attrs::default());
    if let Some(Attr::Array(old)) = attrs.remove("arg_attrs") {
        let new = arguments.iter().zip(&*old).flat_map(|(form, own)| match form.types().len() {
            1 => vec![own.clone()],
            parts => vec![none.clone(); parts],
        });
        let new: Vec<_> = new.collect();
        if old.len() == arguments.len() && new.iter().any(|own| *own != none) {
            attrs.set("arg_attrs", Attr::array(new));
        }
    }
    if results != 1 {
        attrs.remove("res_attrs");
    }
}
