//! Calls of the functions that LLVM itself knows.

use super::names::Names;
use super::spelling::{self, flags};
use super::writer::Writer;
use crate::diagnostic::Result;
use crate::dialects::llvm;
use crate::ir::{Attr, OpView, Type};

/// Attributes of the ops that are last arguments of the functions.
const IMMEDIATES: [&str; 4] = ["is_int_min_poison", "is_zero_poison", "isVolatile", "bit"];

pub fn call(writer: &mut Writer, op: OpView, name: &str, names: &Names) -> Result<String> {
    let overloads: Vec<_> = match op.opcode() {
        llvm::INTR_MEMCPY | llvm::INTR_POWI => op.operand_types().collect(),
        _ => op.operand_types().chain(op.result_types()).take(1).collect(),
    };
    let callee =
        format!("@llvm.{name}{}", overloads.into_iter().map(|ty| format!(".{}", suffix(ty))).collect::<String>());
    let mut arguments: Vec<_> =
        op.operands().map(|it| Ok((it.ty(), names.value(it)?.to_owned()))).collect::<Result<_>>()?;
    for immediate in IMMEDIATES.iter().filter_map(|name| op.attr(name)) {
        match immediate {
            Attr::Int(value, ty) if *ty == Type::I1 => arguments.push((ty, (*value != 0).to_string())),
            Attr::Int(value, ty) => arguments.push((ty, value.to_string())),
            _ => {}
        }
    }
    let (result, types) = (spelling::result(op.result_types())?, spelling::types(arguments.iter().map(|&(ty, _)| ty))?);
    writer.intrinsics.insert(format!("{result} {callee}({})", types.join(", ")));
    let arguments: Vec<_> = types.iter().zip(arguments).map(|(ty, (_, value))| format!("{ty} {value}")).collect();
    Ok(format!("call{} {result} {callee}({})", flags(op), arguments.join(", ")))
}

/// How an intrinsic's name says which type it is for: `f32`, `v4i8`, `p0`.
fn suffix(ty: &Type) -> String {
    match (llvm::address_space(ty), ty.shaped(), ty.shape()) {
        (Some(space), ..) => format!("p{space}"),
        (_, Some(vector), Some([lanes])) => {
            format!("{}v{lanes}{}", if vector.scalable_axes.is_empty() { "" } else { "nx" }, suffix(&vector.element))
        }
        _ => ty.to_string(),
    }
}
