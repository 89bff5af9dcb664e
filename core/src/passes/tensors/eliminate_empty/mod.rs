//! `eliminate-empty-tensors`: lets a value be computed in the place to which it is later copied.
//!
//! ```text
//! %e = tensor.empty()                         %e = tensor.extract_slice %t[4] [2] [1]
//! %f = linalg.fill outs(%e)              =>   %f = linalg.fill outs(%e)
//! tensor.insert_slice %f into %t[4] [2] [1]   tensor.insert_slice %f into %t[4] [2] [1]
//! ```
//!
//! An empty tensor's elements are undefined, so any tensor of its sizes may stand for it. Bufferization then finds the
//! copy's two sides in one buffer.

mod early_write;
mod placing;

use crate::diagnostic::Result;
use crate::dialects::bufferization::{MATERIALIZE_IN_DESTINATION, TO_TENSOR};
use crate::dialects::shaped::window::Window;
use crate::ir::{Attr, Op, OpView, Value, View};
use crate::known_faults::BUFFER_WRITTEN_EARLY;
use crate::passes::buffers::bufferize::{Operand, WholeBuffers, whole_buffers};
use crate::passes::build::{linalg, tensor};
use crate::passes::places::Places;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use rustc_hash::FxHashSet;

pub static PASS: Pass = Pass {
    name: "eliminate-empty-tensors",
    title: "EmptyTensorEliminationPass",
    doc: "Replaces an empty tensor by the place to which what is computed in it is copied, which saves a buffer.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[&[COMPUTE_IN_DESTINATION, placing::MOVE_DESTINATION_UP]],
    run,
};

const COMPUTE_IN_DESTINATION: Rule = Rule::step(
    "compute_in_destination",
    "Starts from the place to which its result is later copied, rather than from an empty tensor.",
);

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let mut sources = whole_buffers(rw.module(), root)?;
    let mut places = Places::default();
    for copy in rw.module().postorder(root) {
        if !copies_into_destination(rw.view(copy)) {
            continue;
        }
        // One use of each empty tensor is replaced. Among several, MLIR 22 picks by chance; this takes the first that works.
        let mut replaced = FxHashSet::default();
        for start in empty_starts(rw, &sources, copy) {
            let empty = rw.view(start.op).operand(start.index).id;
            let replace = |rw: &mut Rewriter| start_from_destination(rw, start, copy, &mut places, &mut sources);
            if !replaced.contains(&empty) && rw.working_on(start.op, &COMPUTE_IN_DESTINATION, replace)? {
                replaced.insert(empty);
            }
        }
    }
    Ok(())
}

/// Whether the op copies its first operand, a tensor, into its second or into a window of that.
fn copies_into_destination(op: OpView) -> bool {
    matches!(op.opcode(), tensor::INSERT_SLICE | linalg::COPY | MATERIALIZE_IN_DESTINATION)
        && op.operand(0).ty().is_tensor()
        && op.operand(0).element() == op.operand(1).element()
}

/// The uses of empty tensors in whose whole buffer the copy's source would be computed.
fn empty_starts(rw: &Rewriter, sources: &WholeBuffers, copy: Op) -> Vec<Operand> {
    let value_of = |operand: Operand| rw.view(operand.op).operand(operand.index);
    let source = Operand { op: copy, index: 0 };
    let (mut pending, mut seen, mut starts) = (vec![source], FxHashSet::default(), Vec::new());
    while let Some(operand) = pending.pop() {
        let value = value_of(operand);
        starts.extend(value.defined_by(tensor::EMPTY).map(|_| operand));
        if !seen.insert(value.id) {
            continue;
        }
        let is_cast = value.defining_op().and_then(OpView::view_kind) == Some(View::Cast);
        let earlier = sources.get(&value.id).into_iter().flatten().copied();
        pending.extend(earlier.filter(|&earlier| is_cast || value_of(earlier).ty() == value.ty()));
    }
    starts
}

/// Says whether it did: the destination may not be had before the op that uses the empty tensor.
fn start_from_destination(
    rw: &mut Rewriter,
    start: Operand,
    copy: Op,
    places: &mut Places,
    sources: &mut WholeBuffers,
) -> Result<bool> {
    let (empty, view) = (rw.view(start.op).operand(start.index), rw.view(copy));
    let (Some(maker), ty) = (empty.defining_op().map(|maker| maker.id), empty.ty().clone()) else { return Ok(false) };
    let (empty, is_buffer) = (empty.id, view.operand(1).ty().is_memref());
    let needed: Vec<_> = view.operands().skip(2).chain([view.operand(1)]).map(|value| value.id).collect();
    // Two tensors may not stand for one buffer, and 'restrict' promises that there is none yet.
    if is_buffer && !view.flag("restrict") {
        return Ok(false);
    }
    let Some(place) = places.with_values(rw, &needed, maker, start.op)? else { return Ok(false) };
    if is_buffer && early_write::may_show(rw.module(), places, place, copy) && !rw.reproduce(&BUFFER_WRITTEN_EARLY) {
        return Ok(false);
    }
    let mut destination = rw.at(rw.point_before(place), |rw| destination_of(rw, copy));
    if destination == empty {
        return Ok(false);
    }
    if *rw.value(destination).ty() != ty {
        // Casts through '?' may join two types that contradict each other.
        if !rw.value(destination).ty().shape_agrees(&ty) {
            return Ok(false);
        }
        let point = rw.point_after(destination);
        let cast = rw.at(point, |rw| rw.op(tensor::CAST).operands(&[destination]).result(&ty).build());
        destination = rw.view(cast).result(0).id;
        sources.insert(destination, vec![Operand { op: cast, index: 0 }]);
    }
    rw.set_operand(start.op, start.index, destination);
    Ok(true)
}

/// The tensor that the copy overwrites.
fn destination_of(rw: &mut Rewriter, copy: Op) -> Value {
    let view = rw.view(copy);
    let (source, whole) = (view.operand(0).ty().clone(), view.operand(1));
    if view.is(tensor::INSERT_SLICE) {
        return tensor::extract_slice(rw, whole.id, &Window::of(view), &source);
    }
    if whole.ty().is_tensor() {
        return whole.id;
    }
    let ty = whole.ty().shape().map_or(source.clone(), |shape| source.with_shape(shape));
    let (buffer, mut attrs) = (whole.id, view.attrs().clone());
    attrs.remove("restrict");
    rw.set_attrs(copy, attrs);
    rw.op(TO_TENSOR).operands(&[buffer]).attr("restrict", Attr::Unit).attr("writable", Attr::Unit).result(&ty).value()
}
