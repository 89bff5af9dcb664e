//! The ops of the tensor dialect.

use super::{Lowering, copy_into, replace, steps, to_buffer, types};
use crate::diagnostic::{Result, refuse};
use crate::dialects::shaped::shape_of;
use crate::dialects::shaped::window::Window;
use crate::dialects::{Bufferize, affine, memref};
use crate::ir::{AffineExpr, AffineMap, Attr, DYNAMIC, Op, OpView, Opcode, SEGMENT_SIZES, Type, Value, View};
use crate::passes::buffers::bufferize::copies::copy_of;
use crate::passes::buffers::bufferize::interface::how;
use crate::passes::buffers::bufferize::sizes::{dynamic_axes, empty_like, padding};
use crate::passes::build::affine::symbolic_sum;
use crate::passes::build::{Extent, arith, linalg, tensor};
use crate::rewrite::{Point, Rewriter};

impl Lowering<'_> {
    /// Reads an element, a size or the rank.
    pub(super) fn read(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let operands = self.operand_buffers(rw, op)?;
        let (opcode, ty) = (like_on_buffers(rw.view(op))?, rw.view(op).result(0).ty().clone());
        let value = rw.op(opcode).operands(&operands).result(&ty).value();
        replace(rw, op, &[value])
    }

    pub(super) fn store(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let operands = self.operand_buffers(rw, op)?;
        rw.op(memref::STORE).operands(&operands).build();
        replace(rw, op, &operands[rw.view(op).destinations()])
    }

    /// A view that merges axes needs a copy unless the buffer is known to have no gaps between them.
    pub(super) fn view(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let mut operands = self.operand_buffers(rw, op)?;
        let source = rw.type_of(operands[0]);
        if types::viewed(rw.view(op), &source)?.is_none() {
            let tensor = rw.view(op).operand(0).id;
            operands[0] = rw.working_on(op, &steps::COPY_FOR_LAYOUT, |rw| {
                let copy = copy_of(rw, tensor);
                self.reasons.extend(rw.value(copy).defining_op().map(|maker| (maker.id, &steps::COPY_FOR_LAYOUT)));
                Ok(to_buffer(rw, copy, &types::packed(&source)?))
            })?;
        }
        replace_by_view(rw, op, &operands)
    }

    pub(super) fn insert_slice(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let insert = rw.view(op);
        let (part, whole, window) = (insert.operand(0).ranked()?, insert.operand(1).id, Window::of(insert));
        let whole = self.buffer(rw, whole)?;
        let target = subview(rw, whole, &window, &part.shape)?;
        let part = self.buffer(rw, part.id)?;
        copy_into(rw, part, target);
        replace(rw, op, &[whole])
    }

    pub(super) fn concat(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let concat = rw.view(op);
        let (inputs, result) = (concat.operand_ids(), concat.result(0).ranked()?);
        let joined = result.axis(concat.int("dim")?)?;
        let empty = empty_like(rw, result.id);
        let whole = self.buffer(rw, empty)?;
        let sizes = (0..result.rank()).map(|axis| buffer_size(rw, whole, axis)).collect();
        let mut window = Window::contiguous(vec![Extent::Static(0); result.rank()], sizes);
        for input in inputs {
            let part = self.buffer(rw, input)?;
            window.sizes[joined] = buffer_size(rw, part, joined);
            let target = subview(rw, whole, &window, &Extent::split(&window.sizes).0)?;
            copy_into(rw, part, target);
            window.offsets[joined] = symbolic_sum(rw, &[window.offsets[joined], window.sizes[joined]]);
        }
        replace(rw, op, &[whole])
    }

    pub(super) fn pad(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let (source, result) = (rw.view(op).operand(0).id, rw.view(op).result(0).id);
        let [low, high] = padding(rw, op);
        // MLIR 22 computes each dynamic size twice, and leaves this first sum unused.
        for axis in dynamic_axes(rw, result) {
            let terms = [tensor::dim(rw, source, axis), low[axis].value(rw), high[axis].value(rw)];
            let total = AffineExpr::Symbol(0).plus(&AffineExpr::Symbol(1)).plus(&AffineExpr::Symbol(2));
            let map = AffineMap { dims: 0, symbols: terms.len(), results: vec![total] };
            rw.op(affine::APPLY).operands(&terms).attr("map", Attr::from(map)).result(&Type::Index).build();
        }
        let filled = computed_elements(rw, op)?;
        let window = Window::contiguous(low, tensor::sizes(rw, source));
        let padded = tensor::insert_slice_op(rw, source, filled, &window).value();
        rw.replace(op, &[padded])
    }

    pub(super) fn generate(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let filled = computed_elements(rw, op)?;
        rw.replace(op, &[filled])
    }

    pub(super) fn elements(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let (elements, result) = (rw.view(op).operand_ids(), rw.view(op).result(0).ranked()?);
        let buffer = super::allocate(rw, &types::packed(&result.ty)?, &[]);
        let longest = result.shape.iter().copied().max().filter(|_| !elements.is_empty()).unwrap_or(0);
        let numbers: Vec<_> = (0..longest).map(|number| arith::index(rw, number)).collect();
        for (mut position, element) in elements.into_iter().enumerate() {
            let mut indices = Vec::new();
            for &size in result.shape.iter().rev() {
                indices.insert(0, numbers[position % size as usize]);
                position /= size as usize;
            }
            rw.op(memref::STORE).operands(&[element, buffer]).operands(&indices).build();
        }
        replace(rw, op, &[buffer])
    }
}

fn like_on_buffers(op: OpView) -> Result<Opcode> {
    match how(op) {
        Bufferize::Measure(like) | Bufferize::View(like) => Ok(like),
        Bufferize::Load => Ok(memref::LOAD),
        _ => refuse!("no one op does the same on buffers"),
    }
}

fn replace_by_view(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Result {
    let (old, source) = (rw.view(op), rw.type_of(operands[0]));
    let ty = types::viewed(old, &source)?.map_or_else(|| types::packed(old.result(0).ty()), Ok)?;
    let opcode = like_on_buffers(old)?;
    if old.view_kind() == Some(View::Cast) && ty == source {
        return replace(rw, op, operands);
    }
    let mut attrs = old.attrs().clone();
    old.attrs().iter().filter(|(name, _)| is_extra(old, name)).for_each(|(name, _)| drop(attrs.remove(name)));
    let view = rw.op(opcode).operands(operands).attrs(&attrs).result(&ty).value();
    replace(rw, op, &[view])
}

/// Whether an attribute is none of those that the op's row declares.
fn is_extra(op: OpView, name: &str) -> bool {
    name != SEGMENT_SIZES && op.kind().spec().is_none_or(|spec| spec.attribute(name).is_none())
}

fn subview(rw: &mut Rewriter, whole: Value, window: &Window, part: &[i64]) -> Result<Value> {
    let [offsets, sizes, strides] = [&window.offsets, &window.sizes, &window.strides].map(|list| Extent::split(list).0);
    let ty = types::subview(rw.value(whole).ty(), [&offsets, &sizes, &strides], part)?;
    Ok(tensor::windowed(rw, memref::SUBVIEW, &[whole], window).result(&ty).value())
}

fn buffer_size(rw: &mut Rewriter, buffer: Value, axis: usize) -> Extent {
    match shape_of(rw.value(buffer)).get(axis) {
        Some(&size) if size != DYNAMIC => Extent::Static(size),
        _ => {
            let axis = arith::index(rw, axis as i64);
            Extent::Dynamic(rw.op(memref::DIM).operands(&[buffer, axis]).result(&Type::Index).folded())
        }
    }
}

/// A new tensor like the op's result, which a `linalg.map` fills by the op's region, or else with its first operand.
fn computed_elements(rw: &mut Rewriter, op: Op) -> Result<Value> {
    let old = rw.view(op);
    let (result, block, scalar) = (old.result(0).ranked()?, old.entry(0), old.operand(0).id);
    let empty = empty_like(rw, result.id);
    let region = rw.empty_region();
    let body = rw.append_block(region, std::slice::from_ref(&result.element));
    let end = Point { block: body, before: None };
    rw.at(end, |rw| {
        let element = block.map_or(vec![scalar], |block| {
            let indices: Vec<_> = (0..result.rank()).map(|axis| linalg::index(rw, axis)).collect();
            rw.splice_block(block, &indices, end);
            rw.take_terminator(body)
        });
        rw.op(linalg::YIELD).operands(&element).build();
    });
    Ok(rw.op(linalg::MAP).operands(&[empty]).result(&result.ty).region(region).value())
}
