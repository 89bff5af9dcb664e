//! The LLVM dialect's types, and the sets of types that its rows ask for.
//!
//! Within one of these types, another is written without its `!llvm.`.

use crate::diagnostic::{Result, ensure};
use crate::dialects::rules::types;
use crate::ir::{Attr, Foreign, Signature, Type, TypeRule};
use crate::numeric::FloatKind;
use crate::text::Parser;

const PREFIX: &str = "!llvm.";
const MNEMONICS: [&str; 5] = ["ptr", "array", "struct", "func", "void"];

/// What [`Type::data`] gives for a type of this dialect.
#[derive(Debug)]
pub enum LlvmType {
    /// With its address space.
    Pointer(u32),
    Array {
        length: u64,
        element: Type,
    },
    Struct {
        fields: Vec<Type>,
        is_packed: bool,
    },
    Function(FunctionType),
    Void,
}

#[derive(Debug)]
pub struct FunctionType {
    /// It has no result where the function gives `void`, and otherwise one.
    pub signature: Signature,
    pub is_variadic: bool,
}

fn spelled(spelling: String, data: LlvmType) -> Type {
    Type::Dialect(Foreign::new(spelling, data))
}

fn inner(ty: &Type) -> String {
    match ty {
        Type::Dialect(foreign) if ty.data::<LlvmType>().is_some() => foreign.spelling[PREFIX.len()..].to_owned(),
        _ => ty.to_string(),
    }
}

/// `!llvm.ptr`.
pub fn pointer() -> Type {
    thread_local!(static POINTER: Type = spelled(format!("{PREFIX}ptr"), LlvmType::Pointer(0)));
    POINTER.with(Type::clone)
}

pub fn pointer_in(address_space: u32) -> Type {
    match address_space {
        0 => pointer(),
        _ => spelled(format!("{PREFIX}ptr<{address_space}>"), LlvmType::Pointer(address_space)),
    }
}

fn void() -> Type {
    spelled(format!("{PREFIX}void"), LlvmType::Void)
}

pub fn array(length: u64, element: &Type) -> Type {
    let spelling = format!("{PREFIX}array<{length} x {}>", inner(element));
    spelled(spelling, LlvmType::Array { length, element: element.clone() })
}

pub fn structure(fields: Vec<Type>) -> Type {
    named_structure("", fields, false)
}

/// `name` is as it is written, with the comma after it, or empty.
fn named_structure(name: &str, fields: Vec<Type>, is_packed: bool) -> Type {
    let listed = fields.iter().map(inner).collect::<Vec<_>>().join(", ");
    let spelling = format!("{PREFIX}struct<{name}{}({listed})>", if is_packed { "packed " } else { "" });
    spelled(spelling, LlvmType::Struct { fields, is_packed })
}

/// `!llvm.func<result (inputs)>`, where no result is `void`.
pub fn function_type(inputs: Vec<Type>, result: Option<Type>, is_variadic: bool) -> Type {
    let result = result.filter(|ty| !is_void(ty));
    let listed = inputs.iter().map(inner).chain(is_variadic.then(|| "...".into())).collect::<Vec<_>>().join(", ");
    let spelling = format!("{PREFIX}func<{} ({listed})>", result.as_ref().map_or("void".into(), inner));
    let signature = Signature { inputs, results: result.into_iter().collect() };
    spelled(spelling, LlvmType::Function(FunctionType { signature, is_variadic }))
}

impl FunctionType {
    pub fn of(ty: &Type) -> Option<&Self> {
        match ty.data()? {
            LlvmType::Function(function) => Some(function),
            _ => None,
        }
    }
}

/// `None` for what is no pointer.
pub fn address_space(ty: &Type) -> Option<u32> {
    match ty.data()? {
        LlvmType::Pointer(space) => Some(*space),
        _ => None,
    }
}

pub fn is_pointer(ty: &Type) -> bool {
    address_space(ty).is_some()
}

pub fn is_void(ty: &Type) -> bool {
    matches!(ty.data(), Some(LlvmType::Void))
}

pub fn is_aggregate(ty: &Type) -> bool {
    matches!(ty.data(), Some(LlvmType::Array { .. } | LlvmType::Struct { .. }))
}

/// The type at a position within nested structs and arrays; `None` if there is no such position.
pub fn member<'t>(ty: &'t Type, position: &[i64]) -> Option<&'t Type> {
    position.iter().try_fold(ty, |ty, &index| match ty.data()? {
        LlvmType::Array { length, element } => (u64::try_from(index).ok()? < *length).then_some(element),
        LlvmType::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?),
        _ => None,
    })
}

/// Whether LLVM has this type of float.
pub fn is_float(ty: &Type) -> bool {
    matches!(ty, Type::Float(kind) if *kind == FloatKind::BF16 || *kind == FloatKind::F16 || kind.width() >= 32 && kind.name() != "tf32")
}

/// Whether LLVM IR can spell this type.
pub fn is_compatible(ty: &Type) -> bool {
    match (ty, ty.data()) {
        (_, Some(LlvmType::Array { element, .. })) => is_compatible(element),
        (_, Some(LlvmType::Struct { fields, .. })) => fields.iter().all(is_compatible),
        (_, Some(LlvmType::Function(function))) => {
            function.signature.inputs.iter().chain(&function.signature.results).all(is_compatible)
        }
        (Type::Dialect(foreign), _) => foreign.spelling.starts_with(PREFIX),
        (Type::Shaped(shaped), _) => ty.is_vector() && ty.rank() == Some(1) && is_compatible(&shaped.element),
        _ => ty.is_signless_int() || is_float(ty),
    }
}

/// Whether a value can have this type: it is compatible, and neither `void` nor a function.
pub fn is_first_class(ty: &Type) -> bool {
    has_values(ty) && is_compatible(ty)
}

fn has_values(ty: &Type) -> bool {
    !matches!(ty.data(), Some(LlvmType::Void | LlvmType::Function(_)))
}

/// Whether this is such a scalar, or a vector of them with one axis.
pub fn is_scalar_or_vector(ty: &Type, is_scalar: fn(&Type) -> bool) -> bool {
    is_scalar(if ty.is_vector() && ty.rank() == Some(1) { ty.element() } else { ty })
}

pub const VALUE: TypeRule = types("a type that a value of LLVM can have", is_first_class);
pub const INTEGER: TypeRule = types("a signless integer", Type::is_signless_int);
pub const POINTER: TypeRule = types("!llvm.ptr", is_pointer);
pub const INTEGERS: TypeRule =
    types("a signless integer, or a vector of those", |ty| is_scalar_or_vector(ty, Type::is_signless_int));
pub const FLOATS: TypeRule =
    types("a float that LLVM has, or a vector of those", |ty| is_scalar_or_vector(ty, is_float));
pub const BOOLEANS: TypeRule = types("i1, or a vector of i1", |ty| is_scalar_or_vector(ty, |ty| *ty == Type::I1));
pub const POINTERS: TypeRule = types("!llvm.ptr, or a vector of those", |ty| is_scalar_or_vector(ty, is_pointer));

pub fn read(p: &mut Parser, mnemonic: &str) -> Result<Option<Type>> {
    Ok(Some(match mnemonic {
        "ptr" if p.at("<") => pointer_in(p.within("<", ">", read_address_space)?),
        "ptr" => pointer(),
        "void" => void(),
        "array" => p.within("<", ">", read_array)?,
        "struct" => p.within("<", ">", read_structure)?,
        "func" => p.within("<", ">", read_function)?,
        _ => return Ok(None),
    }))
}

fn read_address_space(p: &mut Parser) -> Result<u32> {
    ensure!(!p.at_type(), "since LLVM 18 a pointer does not say what it points to: write !llvm.ptr");
    let space = p.integer()?;
    ensure!(u32::try_from(space).is_ok(), "an address space must fit in 32 bits without a sign, but is {space}");
    Ok(space as u32)
}

fn read_inner(p: &mut Parser) -> Result<Type> {
    let Some(mnemonic) = MNEMONICS.into_iter().find(|mnemonic| p.eat(mnemonic)) else { return p.ty() };
    p.nested(|p| read(p, mnemonic))?.ok_or_else(|| p.expected("a type"))
}

fn read_member(p: &mut Parser) -> Result<Type> {
    let ty = read_inner(p)?;
    ensure!(has_values(&ty), "no value has the type {ty}, so it cannot be part of another type");
    Ok(ty)
}

fn read_array(p: &mut Parser) -> Result<Type> {
    let length = p.integer()?;
    ensure!(length >= 0, "an array's length cannot be negative");
    p.size_separator()?;
    Ok(array(length as u64, &read_member(p)?))
}

fn read_structure(p: &mut Parser) -> Result<Type> {
    let mut name = String::new();
    if p.at("\"") {
        name = format!("{}, ", Attr::string(&p.string()?));
        ensure!(p.eat(",") && !p.at("opaque"), "Stepdown reads a named struct only where its fields are listed");
    }
    let is_packed = p.eat("packed");
    Ok(named_structure(&name, p.list("(", ")", read_member)?, is_packed))
}

fn read_function(p: &mut Parser) -> Result<Type> {
    let (result, mut is_variadic) = (read_inner(p)?, false);
    ensure!(FunctionType::of(&result).is_none(), "a function cannot give a function, only a pointer to one");
    let inputs = p.list("(", ")", |p| {
        ensure!(!is_variadic, "no argument can follow '...'");
        is_variadic = p.eat("...");
        (!is_variadic).then(|| read_member(p)).transpose()
    })?;
    Ok(function_type(inputs.into_iter().flatten().collect(), Some(result), is_variadic))
}
