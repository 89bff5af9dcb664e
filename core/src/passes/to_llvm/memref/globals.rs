//! Turns global buffers into LLVM's globals, which are arrays.

use super::buffer::{BufferType, Extents};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref;
use crate::ir::{Attr, Attrs, Op, Type};
use crate::passes::build::llvm::{self, GepIndex};
use crate::passes::general::visibility;
use crate::passes::to_llvm::convert::fail;
use crate::passes::to_llvm::types::address_space;
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[
    rule!(Converting(lower_global), [memref::GLOBAL], "Defines an LLVM global with one level of array for each axis.")
        .answers_to("GlobalMemrefOpLowering"),
    rule!(Converting(lower_get_global), [memref::GET_GLOBAL], "Describes the memory at the address of the global.")
        .answers_to("GetGlobalMemrefOpLowering"),
];

/// Stands for the allocated pointer of a global, so that freeing one fails in a way that can be recognized.
const NEVER_ALLOCATED: i64 = 0xdead_beef;

fn array_type(ty: &BufferType) -> Result<Type> {
    let shape = ty.packed_shape()?;
    let count = shape.iter().try_rfold(1i64, |count, &size| count.checked_mul(size));
    ensure!(count.is_some(), "{} has more elements than 64 bits can count", ty.memref);
    Ok(shape.iter().rfold(ty.element.clone(), |inner, &size| llvm::array(size.unsigned_abs(), &inner)))
}

fn lower_global(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let ty = BufferType::of(view.read("type", Attr::as_type)?, types)?;
    let (array, mut attrs) = (array_type(&ty)?, Attrs::default());
    for name in ["sym_name", "constant", "alignment"] {
        view.attr(name).into_iter().for_each(|attr| attrs.set(name, attr.clone()));
    }
    attrs.set("global_type", Attr::Type(array.clone()));
    attrs.set("linkage", llvm::LINKAGE.case(if visibility(view) == "public" { "external" } else { "private" }));
    attrs.set("addr_space", Attr::int(address_space(&ty.memref)?, &Type::I32));

    let initializer = match view.attr("initial_value") {
        None => rw.empty_region(),
        Some(Attr::Unit) => rw.region(&[], |rw, _| {
            let undefined = llvm::undef(rw, &array);
            rw.op(llvm::RETURN).operands(&[undefined]).build();
            Ok(())
        })?,
        Some(contents) => {
            match if ty.shape()?.is_empty() { only_element(contents) } else { Ok(contents.clone()) } {
                Ok(value) => attrs.set("value", value),
                // It cannot stay, since the ops that name it are converted.
                Err(reason) => return fail(rw, op, reason),
            }
            rw.empty_region()
        }
    };
    rw.op(llvm::GLOBAL).attrs(&attrs).region(initializer).build();
    rw.replace(op, &[])
}

/// A global without axes is no array, so its value is a plain number, or the two parts of a complex one.
fn only_element(contents: &Attr) -> Result<Attr> {
    let dense = contents.as_dense().ok_or_else(|| reason!("its one element is not written in place as dense<...>"))?;
    Ok(dense.splat_value().unwrap_or_else(|| Attr::array([dense.get(0), dense.get(1)])))
}

fn lower_get_global(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let ty = BufferType::of_result(rw, op, types)?;
    let (name, array) = (rw.view(op).read("name", Attr::as_symbol)?.to_owned(), array_type(&ty)?);
    let extents = Extents::build(rw, &ty, &[])?;
    // Nothing uses the size, but MLIR computes it.
    ty.bytes_of(rw, GepIndex::Dynamic(extents.count));

    let global = llvm::address_of(rw, &name, address_space(&ty.memref)?);
    let first = llvm::gep(rw, global, &array, &vec![GepIndex::Constant(0); ty.shape()?.len() + 1], 0);
    let marker = llvm::index(rw, NEVER_ALLOCATED, &Type::I64);
    let allocated = llvm::cast(rw, llvm::INTTOPTR, marker, &ty.pointer);
    let descriptor = extents.describe(rw, &ty, allocated, first);
    rw.replace(op, &[descriptor])
}
