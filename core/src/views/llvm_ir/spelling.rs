//! How LLVM IR spells types, names, strings and the words that qualify an op.

use crate::diagnostic::{Result, refuse};
use crate::dialects::llvm::{self, LlvmType};
use crate::ir::{Attr, OpView, Type};
use crate::numeric::FloatKind;
use std::fmt::Write;

pub fn ty(of: &Type) -> Result<String> {
    Ok(match (of, of.data()) {
        (_, Some(LlvmType::Void)) => "void".into(),
        (_, Some(LlvmType::Pointer(0))) => "ptr".into(),
        (_, Some(LlvmType::Pointer(space))) => format!("ptr addrspace({space})"),
        (_, Some(LlvmType::Array { length, element })) => format!("[{length} x {}]", ty(element)?),
        (_, Some(LlvmType::Struct { fields, is_packed })) => structure(&types(fields)?, *is_packed),
        (_, Some(LlvmType::Function(function))) => {
            let inputs = types(&function.signature.inputs)?;
            format!("{} ({})", result(&function.signature.results)?, parameters(inputs, function.is_variadic))
        }
        (Type::Int(int), _) if of.is_signless_int() && int.width > 0 => format!("i{}", int.width),
        (Type::Float(FloatKind::F16), _) => "half".into(),
        (Type::Float(FloatKind::BF16), _) => "bfloat".into(),
        (Type::Float(FloatKind::F32), _) => "float".into(),
        (Type::Float(FloatKind::F64), _) => "double".into(),
        (Type::Float(FloatKind::F80), _) => "x86_fp80".into(),
        (Type::Float(FloatKind::F128), _) => "fp128".into(),
        (Type::Shaped(shaped), _) if of.is_vector() => match (of.shape(), shaped.scalable_axes.is_empty()) {
            (Some([lanes]), true) => format!("<{lanes} x {}>", ty(&shaped.element)?),
            (Some([lanes]), false) => format!("<vscale x {lanes} x {}>", ty(&shaped.element)?),
            _ => refuse!("a vector there has one axis, unlike {of}"),
        },
        _ => refuse!("there is no such type there as {of}"),
    })
}

pub fn types<'t>(of: impl IntoIterator<Item = &'t Type>) -> Result<Vec<String>> {
    of.into_iter().map(ty).collect()
}

/// The type of the only result, or `void`.
pub fn result<'t>(results: impl IntoIterator<Item = &'t Type>) -> Result<String> {
    results.into_iter().next().map_or(Ok("void".into()), ty)
}

pub fn parameters(mut listed: Vec<String>, is_variadic: bool) -> String {
    listed.extend(is_variadic.then(|| "...".into()));
    listed.join(", ")
}

/// The brackets of a struct, around its fields' types or values.
pub fn structure(fields: &[String], is_packed: bool) -> String {
    let (open, close) = if is_packed { ("<", ">") } else { ("", "") };
    format!("{open}{{ {} }}{close}", fields.join(", "))
}

pub fn string(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

pub fn symbol(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-$._".contains(c);
    match name.chars().all(is_plain) && name.starts_with(|first: char| !first.is_ascii_digit()) {
        true => format!("@{name}"),
        false => format!("@{}", string(name.as_bytes())),
    }
}

/// The word of each of these attributes that is not at its default, with a space after it.
pub fn words(op: OpView, attributes: &[&str]) -> Result<String> {
    let is_unusual = |name: &&&str| {
        let usual = op.kind().spec().and_then(|spec| spec.attribute(name)?.fallback());
        op.attr(name).is_some_and(|attr| Some(attr) != usual.as_ref())
    };
    attributes.iter().filter(is_unusual).map(|name| Ok(format!("{} ", op.case(name)?))).collect()
}

/// Such as ` nsw` and ` fast`: what the op promises about its operands.
pub fn flags(op: OpView) -> String {
    let has = |name, bits: i32| op.attr(name).and_then(Attr::as_i64).is_some_and(|it| it as i32 & bits == bits);
    let is_in_bounds = has("noWrapFlags", llvm::INBOUNDS);
    let promises = [
        ("inbounds", is_in_bounds),
        ("nusw", !is_in_bounds && has("noWrapFlags", llvm::NUSW)),
        ("nuw", has("overflowFlags", llvm::NO_UNSIGNED_WRAP) || has("noWrapFlags", llvm::NUW)),
        ("nsw", has("overflowFlags", llvm::NO_SIGNED_WRAP)),
        ("exact", op.attr("isExact").is_some()),
        ("disjoint", op.attr("isDisjoint").is_some()),
        ("nneg", op.attr("nonNeg").is_some()),
        ("volatile", op.attr("volatile_").is_some()),
    ];
    let mut words: Vec<_> = promises.into_iter().filter_map(|(word, is_made)| is_made.then_some(word)).collect();
    // LLVM allows these only where floats are compared or given.
    let has_floats = op.is(llvm::FCMP) || op.result(0).element().is_float();
    if let Some(&Attr::Enum(def, mask)) = op.attr("fastmathFlags").filter(|_| has_floats) {
        words.extend(def.cases.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, word)| word));
    }
    words.into_iter().flat_map(|word| [" ", word]).collect()
}

pub fn alignment(op: OpView) -> Result<String> {
    match op.attr("alignment").and_then(Attr::as_i64) {
        None | Some(0) => Ok(String::new()),
        Some(bytes @ 1..=0x1_0000_0000) if bytes.count_ones() == 1 => Ok(format!(", align {bytes}")),
        Some(bytes) => refuse!("an alignment there is a power of two up to 2^32, unlike {bytes}"),
    }
}

/// What a function or a call says of one argument or of its result, with a space before each word. Mere hints are left
/// out; what changes how a value is passed is kept.
pub fn passing(op: OpView, list: &str, position: usize) -> Result<String> {
    let Some(Attr::Dict(attrs)) = op.attr(list).and_then(|attr| attr.as_array()?.get(position)) else {
        return Ok(String::new());
    };
    let word = |(name, attr): (&str, &Attr)| {
        Ok(match (name.strip_prefix("llvm."), attr) {
            (Some(word @ ("signext" | "zeroext" | "inreg" | "noalias" | "nest")), _) => format!(" {word}"),
            (Some(word @ ("byval" | "byref" | "sret" | "inalloca")), Attr::Type(of)) => format!(" {word}({})", ty(of)?),
            _ => String::new(),
        })
    };
    attrs.iter().map(word).collect()
}
