//! Copies one buffer into another.

use super::buffer::{Buffer, advanced, spill, spill_descriptor};
use super::library::Library;
use crate::diagnostic::Result;
use crate::dialects::memref::{self, layout::has_default_layout};
use crate::ir::{Attr, Op, Value};
use crate::passes::build::llvm;
use crate::passes::to_llvm::descriptor::{Descriptor, Field};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[rule!(
    Converting(lower_copy),
    [memref::COPY],
    "Copies the bytes at once if neither buffer has gaps, and otherwise calls memrefCopy from MLIR's runtime."
)
.answers_to("MemRefCopyOpLowering")];

fn lower_copy(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (source, target) = (Buffer::operand(rw, op, 0, types)?, Buffer::operand(rw, op, 1, types)?);
    if has_no_gaps(&source) && has_no_gaps(&target) {
        copy_bytes(rw, &source, &target)?;
    } else {
        copy_elements(rw, op, &source, &target)?;
    }
    rw.replace(op, &[])
}

/// Whether the type shows that the elements follow each other in row-major order. The offset does not matter.
fn has_no_gaps(buffer: &Buffer) -> bool {
    let memref = &buffer.ty.memref;
    if memref.rank().is_some() && has_default_layout(memref) {
        return true;
    }
    let (Some(shape), Ok(layout)) = (memref.static_shape(), buffer.layout()) else { return false };
    // The strides of leading axes of size 1 are never used.
    let mut axes = shape.iter().zip(&layout.strides).skip_while(|(size, _)| **size == 1).collect::<Vec<_>>();
    axes.reverse();
    let packed =
        axes.into_iter().try_fold(1i64, |next, (&size, &stride)| next.checked_mul(size).filter(|_| stride == next));
    packed.is_some_and(|count| count > 0)
}

fn copy_bytes(rw: &mut Rewriter, source: &Buffer, target: &Buffer) -> Result {
    let mut count = source.ty.constant(rw, 1);
    for axis in 0..source.ty.shape()?.len() {
        let size = source.descriptor.get(rw, Field::Size(axis));
        count = llvm::apply(rw, llvm::MUL, &[count, size]);
    }
    let element_bytes = source.ty.element_bytes(rw);
    let bytes = llvm::apply(rw, llvm::MUL, &[count, element_bytes]);
    let [from, to] = [source, target].map(|buffer| {
        let [aligned, offset] = [Field::Aligned, Field::Offset].map(|field| buffer.descriptor.get(rw, field));
        advanced(rw, aligned, &buffer.ty.element, offset)
    });
    rw.op(llvm::INTR_MEMCPY).operands(&[to, from, bytes]).attr("isVolatile", Attr::bool(false)).build();
    Ok(())
}

/// `memrefCopy` takes the addresses of two unranked descriptors, which stay on the stack only for the call.
fn copy_elements(rw: &mut Rewriter, op: Op, source: &Buffer, target: &Buffer) -> Result {
    let top = rw.op(llvm::INTR_STACKSAVE).result(&llvm::pointer()).value();
    let descriptors = [source, target].map(|buffer| unranked(rw, buffer));
    let one = source.ty.constant(rw, 1);
    let [from, to] = descriptors.map(|descriptor| spill(rw, descriptor, one));
    let element_bytes = source.ty.element_bytes(rw);
    Library::Copy.call(rw, op, &[element_bytes, from, to])?;
    rw.op(llvm::INTR_STACKRESTORE).operands(&[top]).build();
    Ok(())
}

fn unranked(rw: &mut Rewriter, buffer: &Buffer) -> Value {
    let Some(rank) = buffer.ty.memref.rank() else { return buffer.descriptor.0 };
    let rank = llvm::int(rw, rank as i64, &buffer.ty.index);
    let ranked = spill_descriptor(rw, buffer.descriptor);
    let ty = llvm::structure(vec![buffer.ty.index.clone(), llvm::pointer()]);
    Descriptor::pack(rw, None, &ty, &[rank, ranked]).0
}
