//! The type that a tensor's buffer has or will have. All that is open is its layout.

use super::Lowering;
use crate::diagnostic::{Result, reason};
use crate::dialects::Bufferize;
use crate::dialects::func::signature;
use crate::dialects::memref::layout::Strided;
use crate::dialects::shaped::reassociation::groups;
use crate::dialects::shaped::window::{self, kept_axes};
use crate::ir::{Attr, Block, Container, DYNAMIC, Def, OpView, Receiver, Shaped, Type, Value, ValueView, View};
use crate::limits;
use crate::passes::buffers::bufferize::interface::{how, how_within};
use crate::passes::buffers::bufferize::options::{BOUNDARIES, LAYOUTS, UNKNOWN_LAYOUTS};

use crate::rewrite::{Edge, Rewriter};

fn layout(ty: &Type) -> Option<&Attr> {
    ty.shaped()?.layout.as_ref()
}

fn laid_out(like: &Type, layout: Option<Attr>) -> Type {
    let shape = like.shape().map(<[i64]>::to_vec);
    let layout = layout.filter(|_| shape.is_some());
    Shaped { layout, ..Shaped::new(Container::MemRef, shape, like.element().clone()) }.into()
}

/// The buffer whose elements lie in row-major order without gaps.
pub fn packed(like: &Type) -> Result<Type> {
    let element = like.element();
    if matches!(element, Type::Dialect(_)) {
        return Err(reason!("a buffer cannot hold elements of type {element}").help("use the type that stores them"));
    }
    Ok(laid_out(like, None))
}

/// The buffer whose strides and offset are known only at run time.
pub fn open(like: &Type) -> Result<Type> {
    let strides = vec![DYNAMIC; like.rank().unwrap_or(0)];
    Ok(laid_out(&packed(like)?, Some(Attr::Strided(strides.into(), DYNAMIC))))
}

/// The buffer of a tensor about which nothing is known.
fn unknown(rw: &Rewriter, like: &Type) -> Result<Type> {
    if rw.settings.text(UNKNOWN_LAYOUTS) == "identity-layout-map" { packed(like) } else { open(like) }
}

/// What a function takes or gives in place of a value of that type.
pub fn at_boundary(rw: &Rewriter, ty: &Type) -> Result<Type> {
    match rw.settings.text(LAYOUTS) {
        _ if !ty.is_tensor() => Ok(ty.clone()),
        "identity-layout-map" => packed(ty),
        _ => open(ty),
    }
}

/// Whether every buffer of type `from` has the layout that `to` states.
pub fn always_fits(from: &Type, to: &Type) -> bool {
    let (Ok(ours), Ok(theirs)) = (Strided::of_type(from), Strided::of_type(to)) else { return true };
    let mut pairs = ours.strides.iter().zip(&theirs.strides).chain([(&ours.offset, &theirs.offset)]);
    pairs.all(|(&ours, &theirs)| ours == theirs || theirs == DYNAMIC)
}

/// The view of a buffer that a window picks, without the axes of size 1 that `part` lacks.
pub fn subview(whole: &Type, [offsets, sizes, strides]: [&[i64]; 3], part: &[i64]) -> Result<Type> {
    let picked = Strided::of_type(whole)?.window(offsets, strides);
    let kept = kept_axes(sizes, part.len(), |axis, kept| sizes[axis] == part[kept]).unwrap_or_default();
    let strides = kept.into_iter().filter_map(|axis| picked.strides.get(axis).copied()).collect();
    Ok(laid_out(&whole.with_shape(part), Some(Strided { strides, offset: picked.offset }.attribute())))
}

fn is_contiguous(ty: &Type) -> bool {
    layout(ty).is_none_or(|layout| *layout == Attr::Strided([1].into(), 0))
}

/// The result of a view op on a buffer of type `source`; `None` if the op needs a buffer without gaps instead.
pub fn viewed(op: OpView, source: &Type) -> Result<Option<Type>> {
    let result = op.result(0).ty();
    let (from, to) = (source.shape().unwrap_or(&[]), result.shape().unwrap_or(&[]));
    let with = |layout: Strided| laid_out(result, Some(layout.attribute()));
    Ok(match op.view_kind().ok_or_else(|| reason!("it is no view"))? {
        View::Cast if source.rank().is_none() => Some(open(result)?),
        View::Cast => Some(laid_out(result, layout(source).cloned())),
        View::Base | View::Reinterpret => None,
        View::Window => Some(subview(source, window::numbers(op), to)?),
        View::Reshape => layout(source).is_none().then(|| laid_out(result, None)),
        View::Expand | View::Collapse if is_contiguous(source) => Some(packed(result)?),
        View::Expand => Some(with(Strided::of_type(source)?.expanded(to, &groups(op)))),
        View::Collapse => {
            let (strided, groups) = (Strided::of_type(source)?, groups(op));
            let is_stated =
                |axis: usize| ![strided.strides[axis - 1], strided.strides[axis], from[axis]].contains(&DYNAMIC);
            let is_sure =
                groups.iter().all(|group| group.clone().skip(1).all(|axis| from[axis - 1] == 1 || is_stated(axis)));
            strided.collapsed(from, &groups).ok().filter(|_| is_sure).map(with)
        }
    })
}

/// The operand whose very buffer a result has.
fn written_operand(result: ValueView<'_>) -> Option<ValueView<'_>> {
    let Def::Result(op, position) = result.def() else { return None };
    let op = result.module.op(op);
    Some(op.operand(op.destination_of(position as usize)?))
}

impl Lowering<'_> {
    pub(super) fn buffer_type(&self, rw: &Rewriter, value: Value) -> Result<Type> {
        Search { lowering: self, rw, path: Vec::new(), steps: 0 }.type_of(rw.value(value))
    }
}

struct Search<'a> {
    lowering: &'a Lowering<'a>,
    rw: &'a Rewriter,
    /// The values whose types wait for the present one.
    path: Vec<Value>,
    steps: usize,
}

impl Search<'_> {
    fn type_of(&mut self, value: ValueView) -> Result<Type> {
        let chain = std::iter::successors(Some(value), |&value| written_operand(value));
        let value = chain.take(limits::LAYOUT_STEPS).last().unwrap_or(value);
        if !value.ty().is_tensor() {
            return Ok(value.ty().clone());
        }
        self.steps += 1;
        if self.path.len() > limits::LAYOUT_DEPTH
            || self.steps > limits::LAYOUT_STEPS
            || written_operand(value).is_some()
        {
            return open(value.ty());
        }
        self.path.push(value.id);
        let ty = match value.def() {
            Def::Result(op, position) => self.of_result(value.module.op(op), position as usize),
            Def::Argument(block, position) => self.of_argument(value, block, position as usize),
            Def::Pending => open(value.ty()),
        };
        self.path.pop();
        ty
    }

    /// The type that all these values have, or else the open one.
    fn common(&mut self, like: &Type, values: &[ValueView]) -> Result<Type> {
        let types = values.iter().map(|&value| self.type_of(value)).collect::<Result<Vec<_>>>()?;
        match types.split_first() {
            Some((first, rest)) if rest.iter().all(|other| other == first) => Ok(first.clone()),
            _ => open(like),
        }
    }

    fn of_result(&mut self, op: OpView, position: usize) -> Result<Type> {
        let ty = op.result(position).ty();
        match how_within(op, self.rw.settings.flag(BOUNDARIES)) {
            Bufferize::ToTensor => Ok(op.operand(0).ty().clone()),
            Bufferize::View(_) if op.view_kind() == Some(View::Reshape) => packed(ty),
            Bufferize::View(_) => viewed(op, &self.type_of(op.operand(0))?)?.map_or_else(|| packed(ty), Ok),
            Bufferize::Select => self.common(ty, &[op.operand(1), op.operand(2)]),
            Bufferize::Conditional | Bufferize::While => self.common(ty, &incoming(op.result(position))),
            Bufferize::For => {
                let carried = op.received(Receiver::Arguments(0)).get(position).copied();
                self.type_of(op.module.value(carried.ok_or_else(|| reason!("its body takes too few values"))?))
            }
            Bufferize::Call => {
                let callee = self.lowering.calls.callees.get(&op.id).map(|&callee| op.module.op(callee));
                let declared = callee.and_then(|callee| signature(callee).ok()?.results.get(position));
                at_boundary(self.rw, declared.unwrap_or(ty))
            }
            Bufferize::Pad | Bufferize::Allocate => packed(ty),
            // As in MLIR 22, nothing is assumed of a buffer that an op further on has yet to make.
            _ => unknown(self.rw, ty),
        }
    }

    fn of_argument(&mut self, value: ValueView, block: Block, position: usize) -> Result<Type> {
        let (module, ty) = (value.module, value.ty());
        let Some(owner) = module.block_owner(block).map(|owner| module.op(owner)) else { return open(ty) };
        let is_first = owner.entry(0) == Some(block);
        let mut incoming = match owner {
            _ if !owner.flows().is_empty() && how(owner) != Bufferize::Never => incoming(value),
            _ if !self.rw.settings.flag(BOUNDARIES) || !owner.is_function() => return unknown(self.rw, ty),
            _ if is_first => return at_boundary(self.rw, ty),
            _ => {
                let blocks = owner.regions().iter().flat_map(|&region| module.blocks(region));
                let edges = blocks.filter_map(|&from| module.last_op(from)).flat_map(Edge::all_from);
                let given = |(edge, _): (Edge, Block)| Some(module.value(*edge.values(module)?.get(position)?));
                edges.filter(|&(_, to)| to == block).filter_map(given).collect()
            }
        };
        // Round a loop, an argument depends on itself. It is then taken to have the type with which it enters.
        if self.path.iter().filter(|&&waiting| waiting == value.id).count() > 1 {
            incoming.truncate(1);
        }
        self.common(ty, &incoming)
    }
}

/// The values that may become a result or an argument of a conditional or a loop.
fn incoming(value: ValueView<'_>) -> Vec<ValueView<'_>> {
    value.senders().into_iter().map(|(op, index)| value.module.op(op).operand(index)).collect()
}
