//! Lowers the ops that only read a descriptor, or make another for the same memory.

use super::buffer::{Buffer, BufferType, advanced, spill, spill_descriptor};
use crate::dialects::memref;
use crate::dialects::shaped::window::Window;
use crate::ir::{Op, Value};
use crate::passes::build::Extent;
use crate::passes::build::llvm::{self, GepIndex};
use crate::passes::to_llvm::descriptor::{Descriptor, Field};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[
    rule!(Converting(lower_dim), [memref::DIM], "Takes the size from the type, or else from the descriptor.")
        .answers_to("DimOpLowering"),
    rule!(Converting(lower_rank), [memref::RANK], "Takes the rank from the type, or else from the descriptor.")
        .answers_to("RankOpLowering"),
    rule!(
        Converting(lower_cast),
        [memref::CAST],
        "Keeps the descriptor, which goes onto the stack to become unranked, and is loaded to become ranked."
    )
    .answers_to("MemRefCastOpLowering"),
    rule!(
        Converting(lower_reinterpret_cast),
        [memref::REINTERPRET_CAST],
        "Builds a descriptor from the source's pointers and the given offset, sizes and strides."
    )
    .answers_to("MemRefReinterpretCastOpLowering"),
    rule!(Converting(lower_strided_metadata), [memref::EXTRACT_STRIDED_METADATA], "Takes the descriptor apart.")
        .answers_to("ExtractStridedMetadataOpLowering"),
    rule!(
        Converting(lower_aligned_pointer),
        [memref::EXTRACT_ALIGNED_POINTER_AS_INDEX],
        "Gives the descriptor's aligned pointer as an integer."
    )
    .answers_to("ConvertExtractAlignedPointerAsIndex"),
];

fn lower_dim(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (buffer, axis) = (Buffer::operand(rw, op, 0, types)?, rw.view(op).operand(1));
    let known_axis = axis.constant_int().and_then(|axis| usize::try_from(axis).ok());
    let axis = axis.id;
    let axis = types.target(rw, axis);
    let size = match buffer.ty.memref.shape() {
        None => size_of_unranked(rw, &buffer, axis),
        Some(shape) => match known_axis.and_then(|axis| Some((axis, *shape.get(axis)?))) {
            Some((axis, stated)) => buffer.stated_or_read(rw, stated, Field::Size(axis)),
            None => size_of_any_axis(rw, &buffer, axis),
        },
    };
    rw.replace(op, &[size])
}

/// Only an array in memory can be indexed by a value.
fn size_of_any_axis(rw: &mut Rewriter, buffer: &Buffer, axis: Value) -> Value {
    let one = buffer.ty.constant(rw, 1);
    let sizes = buffer.descriptor.get(rw, Field::Sizes);
    let (array, address) = (rw.type_of(sizes), spill(rw, sizes, one));
    let address = llvm::gep(rw, address, &array, &[GepIndex::Constant(0), GepIndex::Dynamic(axis)], 0);
    llvm::load(rw, address, &buffer.ty.index)
}

/// Whatever the rank, the sizes come right after the offset.
fn size_of_unranked(rw: &mut Rewriter, buffer: &Buffer, axis: Value) -> Value {
    let (index, ranked) = (&buffer.ty.index, buffer.descriptor.get(rw, Field::Ranked));
    let head = llvm::structure(vec![llvm::pointer(), llvm::pointer(), index.clone()]);
    let offset = llvm::gep(rw, ranked, &head, &[GepIndex::Constant(0), GepIndex::Constant(2)], 0);
    // MLIR gives this pointer the address space of the elements.
    if rw.value(offset).ty() != &buffer.ty.pointer {
        rw.set_type(offset, buffer.ty.pointer.clone());
    }
    let one = buffer.ty.constant(rw, 1);
    let past_offset = llvm::apply(rw, llvm::ADD, &[one, axis]);
    let address = advanced(rw, offset, index, past_offset);
    llvm::load(rw, address, index)
}

fn lower_rank(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let buffer = Buffer::operand(rw, op, 0, types)?;
    let rank = match buffer.ty.memref.rank() {
        Some(rank) => buffer.ty.constant(rw, rank as i64),
        None => buffer.descriptor.get(rw, Field::Rank),
    };
    rw.replace(op, &[rank])
}

fn lower_cast(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (source, ty) = (Buffer::operand(rw, op, 0, types)?, BufferType::of_result(rw, op, types)?);
    let descriptor = match (source.ty.memref.rank(), ty.memref.rank()) {
        (Some(rank), None) => {
            let ranked = spill_descriptor(rw, source.descriptor);
            let rank = ty.constant(rw, rank as i64);
            Descriptor::pack(rw, None, &ty.descriptor, &[rank, ranked]).0
        }
        (None, Some(_)) => {
            let ranked = source.descriptor.get(rw, Field::Ranked);
            llvm::load(rw, ranked, &ty.descriptor)
        }
        _ => source.descriptor.0,
    };
    rw.replace(op, &[descriptor])
}

fn lower_reinterpret_cast(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (source, ty) = (Buffer::operand(rw, op, 0, types)?, BufferType::of_result(rw, op, types)?);
    let Window { offsets, sizes, strides } = Window::of(rw.view(op));
    let of_axes = sizes.into_iter().zip(strides).enumerate();
    let of_axes = of_axes.flat_map(|(axis, (size, stride))| [(Field::Size(axis), size), (Field::Stride(axis), stride)]);
    let mut view = source.start_view(rw, &ty.descriptor);
    for (field, extent) in offsets.into_iter().map(|offset| (Field::Offset, offset)).chain(of_axes) {
        let value = match extent {
            Extent::Static(number) => ty.constant(rw, number),
            Extent::Dynamic(value) => types.target(rw, value),
        };
        view.set(rw, field, value);
    }
    rw.replace(op, &[view.0])
}

fn lower_strided_metadata(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (source, base) = (Buffer::operand(rw, op, 0, types)?, BufferType::of_result(rw, op, types)?);
    let pointers = [Field::Allocated, Field::Aligned].map(|field| source.descriptor.get(rw, field));
    let base = Descriptor::of_static(rw, &base.memref, &base.descriptor, pointers, &base.index)?;
    let numbers = Field::all(source.ty.memref.rank()).into_iter().skip(pointers.len());
    let results: Vec<_> = [base.0].into_iter().chain(numbers.map(|field| source.descriptor.get(rw, field))).collect();
    rw.replace(op, &results)
}

fn lower_aligned_pointer(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let buffer = Buffer::operand(rw, op, 0, types)?;
    let aligned = buffer.head(rw).aligned(rw);
    let address = llvm::cast(rw, llvm::PTRTOINT, aligned, &buffer.ty.index);
    rw.replace(op, &[address])
}
