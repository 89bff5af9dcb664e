//! Describes a buffer's memory under the sizes that another buffer holds.

use super::access::element_address;
use super::blocks;
use super::buffer::{Buffer, BufferType, advanced, after_pointers};
use crate::diagnostic::{Result, ensure};
use crate::dialects::builtin::UNREALIZED_CONVERSION_CAST;
use crate::dialects::memref::{self, layout::Strided, layout::has_default_layout};
use crate::ir::{DYNAMIC, Op, Region, Type, Value};
use crate::known_faults::{RESHAPE_IS_LEFT, RESHAPE_MISREADS_SIZES};
use crate::passes::build::llvm::{self, GepIndex};
use crate::passes::to_llvm::convert::{fail, is_convert_to_llvm};
use crate::passes::to_llvm::descriptor::{Descriptor, Field};
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[rule!(
    Converting(lower_reshape),
    [memref::RESHAPE],
    "Builds a descriptor with the given sizes and row-major strides, in a loop if the rank is not known."
)
.answers_to("MemRefReshapeOpLowering")];

fn lower_reshape(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (source, shape) = (Buffer::operand(rw, op, 0, types)?, Buffer::operand(rw, op, 1, types)?);
    let ty = BufferType::of_result(rw, op, types)?;
    let reads_sizes = ty.memref.shape().is_some_and(|sizes| sizes.contains(&DYNAMIC));
    if reads_sizes && *shape.ty.memref.element() != ty.index && is_convert_to_llvm(rw) {
        ensure!(!rw.reproduce(&RESHAPE_IS_LEFT), "MLIR 22 leaves it, since its sizes would need a cast");
    }
    let descriptor = match ty.memref.rank() {
        Some(_) => ranked(rw, &source, &shape, &ty)?,
        None => match blocks::ensure_room(rw.view(op)) {
            Ok(region) => unranked(rw, region, [&source, &shape], &ty)?,
            Err(reason) => return fail(rw, op, reason),
        },
    };
    rw.replace(op, &[descriptor.0])
}

fn ranked(rw: &mut Rewriter, source: &Buffer, shape: &Buffer, ty: &BufferType) -> Result<Descriptor> {
    let strides = Strided::of_type(&ty.memref)?.strides;
    let mut view = source.start_view(rw, &ty.descriptor);
    view.set_constant(rw, Field::Offset, 0, &ty.index);
    let mut elements_so_far = None;
    for (axis, (&size, &stride)) in ty.shape()?.iter().zip(&strides).enumerate().rev() {
        let stride = elements_so_far.filter(|_| stride == DYNAMIC).unwrap_or_else(|| ty.constant(rw, stride));
        let size = if size == DYNAMIC { size_of_axis(rw, shape, axis)? } else { ty.constant(rw, size) };
        view.set(rw, Field::Size(axis), size);
        view.set(rw, Field::Stride(axis), stride);
        elements_so_far = Some(llvm::apply(rw, llvm::MUL, &[stride, size]));
    }
    Ok(view)
}

fn size_of_axis(rw: &mut Rewriter, shape: &Buffer, axis: usize) -> Result<Value> {
    let axis = shape.ty.constant(rw, axis as i64);
    let address = element_address(rw, shape, &[axis])?;
    let (size, index) = (llvm::load(rw, address, &shape.ty.element), &shape.ty.index);
    let cast = |rw: &mut Rewriter, value, to: &Type| llvm::cast(rw, UNREALIZED_CONVERSION_CAST, value, to);
    Ok(match shape.ty.memref.element() {
        // MLIR leaves this pair for reconcile-unrealized-casts.
        Type::Index if !is_convert_to_llvm(rw) => {
            let as_written = cast(rw, size, &Type::Index);
            cast(rw, as_written, index)
        }
        other
            if ![index, &Type::Index].contains(&other)
                && !is_convert_to_llvm(rw)
                && rw.reproduce(&RESHAPE_MISREADS_SIZES) =>
        {
            cast(rw, size, index)
        }
        _ => as_index(rw, size, index),
    })
}

fn as_index(rw: &mut Rewriter, size: Value, index: &Type) -> Value {
    match rw.value(size).ty().width().cmp(&index.width()) {
        std::cmp::Ordering::Less => llvm::cast(rw, llvm::SEXT, size, index),
        std::cmp::Ordering::Equal => size,
        std::cmp::Ordering::Greater => llvm::cast(rw, llvm::TRUNC, size, index),
    }
}

/// The ranked descriptor is built on the stack, since its size depends on the rank.
fn unranked(rw: &mut Rewriter, region: Region, [source, shape]: [&Buffer; 2], ty: &BufferType) -> Result<Descriptor> {
    let rank = shape.descriptor.get(rw, Field::Size(0));
    let mut view = Descriptor::poison(rw, &ty.descriptor);
    view.set(rw, Field::Rank, rank);
    let bytes = view.ranked_bytes(rw, &ty.index);
    let ranked = llvm::alloca(rw, bytes, &Type::I8, None);
    view.set(rw, Field::Ranked, ranked);

    let head = source.head(rw);
    let (allocated, aligned, offset) = (head.allocated(rw), head.aligned(rw), head.offset(rw, &ty.index));
    llvm::store(rw, allocated, ranked);
    for (position, field) in [(1, aligned), (2, offset)] {
        let address = after_pointers(rw, ranked, &ty.pointer, position);
        llvm::store(rw, field, address);
    }
    let up_to_sizes = llvm::structure(vec![ty.pointer.clone(), ty.pointer.clone(), ty.index.clone(), ty.index.clone()]);
    let sizes = llvm::gep(rw, ranked, &up_to_sizes, &[GepIndex::Constant(0), GepIndex::Constant(3)], 0);
    let strides = advanced(rw, sizes, &ty.index, rank);
    fill_axes(rw, region, shape, rank, [sizes, strides])?;
    Ok(view)
}

/// Builds a loop from the last axis to the first, which writes each one's size and stride to those two arrays.
fn fill_axes(rw: &mut Rewriter, region: Region, shape: &Buffer, rank: Value, arrays: [Value; 2]) -> Result {
    let index = &shape.ty.index;
    let is_plain_array = shape.ty.element == *index && has_default_layout(&shape.ty.memref);
    let plain_array =
        (is_plain_array || rw.reproduce(&RESHAPE_MISREADS_SIZES)).then(|| shape.descriptor.get(rw, Field::Aligned));
    let one = shape.ty.constant(rw, 1);
    let last_axis = llvm::apply(rw, llvm::SUB, &[rank, one]);

    let test = rw.append_block(region, &[index.clone(), index.clone()]);
    let [body, rest] = [(); 2].map(|()| rw.append_block(region, &[]));
    let [axis, stride] = [0, 1].map(|position| rw.module().arguments(test)[position]);
    let enter = blocks::jump(rw, test, &[last_axis, one]);
    rw.cut_after(enter, rest, &[]);
    rw.at(Point { block: test, before: None }, |rw| {
        let zero = shape.ty.constant(rw, 0);
        let goes_on = llvm::compare(rw, "sge", axis, zero);
        rw.op(llvm::COND_BR).segments(&[&[goes_on], &[], &[]]).successors(&[body, rest]).build()
    });
    rw.at(Point { block: body, before: None }, |rw| {
        let (address, element) = match plain_array {
            Some(first) => (advanced(rw, first, &shape.ty.element, axis), index),
            None => (element_address(rw, shape, &[axis])?, &shape.ty.element),
        };
        let size = llvm::load(rw, address, element);
        let size = as_index(rw, size, index);
        for (array, number) in arrays.into_iter().zip([size, stride]) {
            let address = advanced(rw, array, index, axis);
            llvm::store(rw, number, address);
        }
        let next_stride = llvm::apply(rw, llvm::MUL, &[stride, size]);
        let next_axis = llvm::apply(rw, llvm::SUB, &[axis, one]);
        blocks::end_with_jump(rw, body, test, &[next_axis, next_stride]);
        Ok(())
    })
}
