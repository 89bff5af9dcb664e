//! Reads and writes one element, at `aligned + offset + i[0] * strides[0] + i[1] * strides[1] + ...`.

use super::buffer::{Buffer, advanced};
use super::strides::Strides;
use crate::diagnostic::Result;
use crate::dialects::memref::{self, layout::has_default_layout};
use crate::ir::{Attr, Attrs, DYNAMIC, Op, OpView, Opcode, Type, Value};
use crate::known_faults::NEGATIVE_STRIDE_IS_POISON;
use crate::passes::build::llvm::{self, GepIndex};
use crate::passes::to_llvm::descriptor::Field;
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[
    rule!(Converting(lower_load), [memref::LOAD], "Computes the element's address from the strides, and loads it.")
        .answers_to("LoadOpLowering"),
    rule!(Converting(lower_store), [memref::STORE], "Computes the element's address from the strides, and stores it.")
        .answers_to("StoreOpLowering"),
];

fn lower_load(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (buffer, operands) = (Buffer::operand(rw, op, 0, types)?, types.operands(rw, op));
    let (address, hints) = (element_address(rw, &buffer, &operands[1..])?, hints(rw.view(op)));
    let element = rw.op(llvm::LOAD).operands(&[address]).attrs(&hints).result(&buffer.ty.element).value();
    rw.replace(op, &[element])
}

fn lower_store(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (buffer, operands) = (Buffer::operand(rw, op, 1, types)?, types.operands(rw, op));
    let (address, hints) = (element_address(rw, &buffer, &operands[2..])?, hints(rw.view(op)));
    rw.op(llvm::STORE).operands(&[operands[0], address]).attrs(&hints).build();
    rw.replace(op, &[])
}

fn hints(access: OpView) -> Attrs {
    let mut hints = Attrs::default();
    access.attr("alignment").into_iter().for_each(|alignment| hints.set("alignment", alignment.clone()));
    if access.flag("nontemporal") {
        hints.set("nontemporal", Attr::Unit);
    }
    hints
}

/// An access is within its buffer, so each step may promise LLVM that it does not wrap.
pub fn element_address(rw: &mut Rewriter, buffer: &Buffer, indices: &[Value]) -> Result<Value> {
    let layout = buffer.layout()?;
    let mut first = buffer.descriptor.get(rw, Field::Aligned);
    if layout.offset != 0 {
        let offset = buffer.stated_or_read(rw, layout.offset, Field::Offset);
        first = advanced(rw, first, &buffer.ty.element, offset);
    }

    // The strides of the default layout are products of sizes.
    let has_open_stride = layout.strides.contains(&DYNAMIC) && !has_default_layout(&buffer.ty.memref);
    let runs_backwards = layout.strides.iter().any(|&stride| stride < 0 && stride != DYNAMIC)
        || (has_open_stride && rw.survey(Strides::of).may_be_negative);
    let (overflow, no_wrap) = match runs_backwards && !rw.reproduce(&NEGATIVE_STRIDE_IS_POISON) {
        true => (llvm::NO_SIGNED_WRAP, llvm::INBOUNDS),
        false => (llvm::NO_SIGNED_WRAP | llvm::NO_UNSIGNED_WRAP, llvm::INBOUNDS | llvm::NUW),
    };
    let combine = |rw: &mut Rewriter, opcode: Opcode, a, b| {
        let flags = Attr::int(overflow, &Type::I32);
        rw.op(opcode).operands(&[a, b]).attr("overflowFlags", flags).result(&buffer.ty.index).value()
    };
    let mut position = None;
    for (axis, (&index, &stride)) in indices.iter().zip(&layout.strides).enumerate() {
        let mut step = index;
        if stride != 1 {
            let stride = buffer.stated_or_read(rw, stride, Field::Stride(axis));
            step = combine(rw, llvm::MUL, index, stride);
        }
        position = Some(position.map_or(step, |so_far| combine(rw, llvm::ADD, so_far, step)));
    }
    Ok(position.map_or(first, |at| llvm::gep(rw, first, &buffer.ty.element, &[GepIndex::Dynamic(at)], no_wrap)))
}
