//! A reshape merges axes and then splits them.

use super::ensure_result_fits;
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::shaped::dynamic_count;
use crate::dialects::tosa;
use crate::ir::{DYNAMIC, Op, Ranked, Type, element_count};
use crate::passes::build::tensor;
use crate::passes::signs::signless;
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[rule!(
    Converting(lower_reshape),
    [tosa::RESHAPE],
    "Collapses the input to the axes that both shapes can be cut into, then expands those to the new shape."
)
.answers_to("ReshapeConverter")];

fn lower_reshape(rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let input = view.operand(0).ranked()?;
    let to = target_shape(&input, &view.operand(1).constant_ints()?)?;
    ensure_result_fits(view.result(0), &input.ty.with_shape(&to))?;
    let result = signless(view.result(0).ty());
    let ty = signless(&input.ty);

    // Only axes that are known to have size 1 can be collapsed into none.
    let from = if to.is_empty() { vec![1; input.rank()] } else { input.shape };
    let common = common_shape(&from, &to);
    let value = conversion.target(rw, input.id);
    let value = tensor::cast(rw, value, &ty.with_shape(&from));
    let collapsed = Type::tensor(&common, ty.element());
    let value = tensor::collapse_shape_op(rw, value, &groups(&from, &common), &collapsed).folded();
    let value = tensor::expand_shape_op(rw, value, &groups(&to, &common), &ty.with_shape(&to)).folded();
    let value = tensor::cast(rw, value, &result);
    rw.replace(op, &[value])
}

/// The shape to expand to. It is static for a static input, and otherwise has one dynamic size unless it has none at all.
fn target_shape(input: &Ranked, wanted: &[i64]) -> Result<Vec<i64>> {
    let mut shape: Vec<_> = wanted.iter().map(|&size| if size < 0 { DYNAMIC } else { size }).collect();
    ensure!(dynamic_count(&shape) < 2, "its shape {wanted:?} leaves more than one size open");
    let count = |sizes: &[i64]| {
        let known: Vec<_> = sizes.iter().copied().filter(|&size| size != DYNAMIC).collect();
        element_count(&known).ok_or_else(|| reason!("it has more elements than an index can count"))
    };
    let (has, takes) = (count(&input.shape)?, count(&shape)?);
    let open = shape.iter().position(|&size| size == DYNAMIC);
    let is_static = !input.shape.contains(&DYNAMIC);
    if let Some(size) = shape.get_mut(open.unwrap_or(0)).filter(|_| open.is_some() || !is_static) {
        *size = if is_static { has.checked_div(takes).unwrap_or(0) } else { DYNAMIC };
    }
    ensure!(
        shape.contains(&DYNAMIC) || count(&shape)? == has,
        "the elements of {} do not exactly fill the shape {wanted:?}",
        input.ty
    );
    Ok(shape)
}

/// The finest shape that both shapes, which have equally many elements, collapse to.
fn common_shape(a: &[i64], b: &[i64]) -> Vec<i64> {
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    match element_count(a) {
        None => return vec![DYNAMIC],
        Some(0) => return vec![0],
        Some(_) => {}
    }
    let (mut a, mut b, mut common) = (a.iter().copied(), b.iter().copied(), Vec::new());
    while let (Some(mut ours), Some(mut theirs)) = (a.next(), b.next()) {
        while ours != theirs {
            let (smaller, rest) = if ours < theirs { (&mut ours, &mut a) } else { (&mut theirs, &mut b) };
            let Some(size) = rest.next() else { return common };
            *smaller *= size;
        }
        common.push(ours);
    }
    common
}

/// For each axis of `collapsed`, the axes of `shape` that make it. A spare axis of size 1 joins the group before it.
fn groups(shape: &[i64], collapsed: &[i64]) -> Vec<Vec<usize>> {
    let mut axes = shape.iter().copied().enumerate().peekable();
    let group = |(index, &size): (usize, &i64)| {
        let next = collapsed.get(index + 1);
        let (mut group, mut product) = (Vec::new(), 1i64);
        while let Some((axis, factor)) = axes.next_if(|&(_, factor)| {
            next.is_none() || group.is_empty() || product < size || (factor == 1 && next != Some(&1))
        }) {
            group.push(axis);
            product = product.saturating_mul(factor);
        }
        group
    };
    collapsed.iter().enumerate().map(group).collect()
}
