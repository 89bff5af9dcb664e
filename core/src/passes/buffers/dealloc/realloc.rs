//! `expand-realloc`: spells out `memref.realloc`, so that the passes that free buffers see an ordinary allocation.

use super::helper::free;
use super::legality_of_others;
use super::views::{start_of, with_unit_strides};
use crate::diagnostic::Result;
use crate::dialects::memref;
use crate::dialects::shaped::shape_of;
use crate::ir::{DYNAMIC, Op, Type};
use crate::passes::build::ownership::either;
use crate::passes::build::{Extent, arith};
use crate::passes::{OptionKind, Pass, PassOption, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rewritten, Rule, Rules, rule};

pub static PASS: Pass = Pass {
    name: "expand-realloc",
    title: "ExpandReallocPass",
    doc: "Lowers memref.realloc to a conditional that allocates and copies if the buffer grows.",
    scope: Scope::Any,
    options: &[PassOption::new("emit-deallocs", OptionKind::Flag, "true", "Frees the old buffer after the copy.")],
    lowers: true,
    rules: &[RULES],
    run,
};

const RULES: &[Rule] = &[rule!(
    expand_realloc,
    [memref::REALLOC],
    "Copies a buffer that grows into a new one, and views the start of one that does not."
)
.answers_to("ExpandReallocOpPattern")];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    lower(&PASS, rw, root, rules, &|op| if op.is(memref::REALLOC) { Legality::Illegal } else { legality_of_others(op) })
}

fn expand_realloc(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (old, ty, alignment) =
        (view.operand(0).ranked()?, view.result(0).ty().clone(), view.attr("alignment").cloned());
    let new_size = Extent::join(shape_of(view.result(0)), view.slot("dynamicResultSize"))[0];
    let old_size = match old.shape[0] {
        DYNAMIC => {
            let axis = arith::index(rw, 0);
            Extent::Dynamic(rw.op(memref::DIM).operands(&[old.id, axis]).result(&Type::Index).value())
        }
        size => Extent::Static(size),
    };
    // The copy, although it never runs, would be invalid: the old elements do not fit the new buffer.
    if let (Extent::Static(from), Extent::Static(to)) = (old_size, new_size)
        && from > to
    {
        let start = start_of(rw, memref::REINTERPRET_CAST, old.id, &[new_size], &ty);
        return rw.replace(op, &[start]);
    }
    let [from, to] = [old_size, new_size].map(|size| size.value(rw));
    let grows = arith::compare(rw, "ult", from, to);
    let moved = |rw: &mut Rewriter| {
        let new = rw.op(memref::ALLOC).segments(&[&Extent::split(&[new_size]).1, &[]]).result(&ty);
        let new = alignment.into_iter().fold(new, |new, bytes| new.attr("alignment", bytes)).value();
        let start = start_of(rw, memref::SUBVIEW, new, &[old_size], &with_unit_strides(&old.ty));
        rw.op(memref::COPY).operands(&[old.id, start]).build();
        if rw.settings.flag("emit-deallocs") {
            free(rw, old.id);
        }
        new
    };
    let resized = either(rw, grows, &ty, moved, |rw| start_of(rw, memref::REINTERPRET_CAST, old.id, &[new_size], &ty))?;
    rw.replace(op, &[resized])
}
