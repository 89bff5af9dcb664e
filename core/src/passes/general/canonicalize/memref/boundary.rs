//! Where tensors meet buffers: ops look through `to_buffer` and `to_tensor`.

use crate::diagnostic::ensure;
use crate::dialects::memref::layout::Strided;
use crate::dialects::shaped::shape_of;
use crate::dialects::{bufferization, memref};
use crate::ir::{DYNAMIC, Effects, Op, Opcode, Type};
use crate::passes::build::{arith, tensor};
use crate::passes::general::canonicalize::tensor::{like, producer, replace_through_casts};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

const TO_BUFFER: Opcode = bufferization::TO_BUFFER;
const TO_TENSOR: Opcode = bufferization::TO_TENSOR;

pub const RULES: &[Rule] = &[
    rule!(
        dim_across_boundary,
        [memref::DIM, tensor::DIM],
        "Measures the tensor or buffer that its source is made from."
    ),
    rule!(load_from_tensor, [memref::LOAD], "Reads the element from the tensor that the buffer holds.")
        .answers_to("LoadOfToBuffer"),
    rule!(buffer_before_cast, [TO_BUFFER], "Takes the buffer of the tensor before a cast, and casts that.")
        .answers_to("ToBufferOfCast"),
    rule!(
        buffer_of_tensor,
        [TO_BUFFER],
        "Takes the buffer that the tensor was made from, cast or copied to its layout."
    )
    .answers_to("ToBufferToTensorFolding"),
];

fn dim_across_boundary(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (crossing, dim) = if view.is(memref::DIM) { (TO_BUFFER, tensor::DIM) } else { (TO_TENSOR, memref::DIM) };
    let operands = [producer(view.operand(0), crossing)?.operand(0).id, view.operand(1).id];
    let size = rw.op(dim).operands(&operands).result(&Type::Index).value();
    rw.replace(op, &[size])
}

fn load_from_tensor(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (buffer, operands) = (rw.view(op).operand(0), rw.view(op).operand_ids());
    let made = producer(buffer, TO_BUFFER)?;
    let is_unchanged =
        made.flag("read_only") || buffer.users().all(|user| user.effects() == Effects::READS || user.is(memref::DIM));
    ensure!(is_unchanged, "its buffer may be written to");
    let element = tensor::extract(rw, made.operand(0).id, &operands[1..]);
    rw.replace(op, &[element])
}

fn buffer_before_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let source = producer(view.operand(0), tensor::CAST)?.operand(0);
    source.ranked()?;
    let (source, ty) = (source.id, view.result(0).ty().with_shape(shape_of(source)));
    let buffer = like(rw, op).operands(&[source]).result(&ty).value();
    replace_through_casts(rw, op, &[buffer])
}

fn buffer_of_tensor(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, result) = (producer(view.operand(0), TO_TENSOR)?.operand(0), view.result(0));
    let (from, to) = (Strided::of(source)?, Strided::of(result)?);
    let mut pairs = from.strides.iter().zip(&to.strides).chain([(&from.offset, &to.offset)]);
    let (source, ty, shape) = (source.id, result.ty().clone(), shape_of(result).to_vec());
    if pairs.all(|(&from, &to)| from == to || to == DYNAMIC) {
        return replace_through_casts(rw, op, &[source]);
    }
    let mut sizes = Vec::new();
    for axis in (0..shape.len()).filter(|&axis| shape[axis] == DYNAMIC) {
        let axis = arith::index(rw, axis as i64);
        sizes.push(rw.op(memref::DIM).operands(&[source, axis]).result(&Type::Index).value());
    }
    let copy = rw.op(memref::ALLOC).segments(&[&sizes, &[]]).result(&ty).value();
    rw.op(memref::COPY).operands(&[source, copy]).build();
    replace_through_casts(rw, op, &[copy])
}
