//! `tosa-layerwise-constant-fold`: the folds that go through every element of a constant.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa::{Combiner, REDUCTIONS, read_as_signed};
use crate::ir::{Attr, Dense, Op, OpView, Type, ValueView};
use crate::numeric::{Float, wrap_signed};
use crate::passes::build::tosa;
use crate::passes::general::canonicalize::tosa::{CLAMPS, LAYOUT, SLICES, WINDOWS};
use crate::passes::permutation::transposed;
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rule, rewrite_greedily, rule};

pub static PASS: Pass = Pass {
    name: "tosa-layerwise-constant-fold",
    title: "TosaLayerwiseConstantFoldPass",
    doc: "Computes transposes, reciprocals and integer reductions of constants, and canonicalizes TOSA ops.",
    scope: Scope::Function,
    options: &[PassOption::flag(AGGRESSIVE, "Also reduces a constant that other ops use.")],
    lowers: false,
    rules: &[RULES, CLAMPS, LAYOUT, SLICES, WINDOWS],
    run: |rw, root, rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop),
};

const AGGRESSIVE: &str = "aggressive-reduce-constant";

const RULES: &[Rule] = &[
    rule!(invert_constant, [tosa::RECIPROCAL], "Computes the reciprocals of a constant that nothing else uses.")
        .answers_to("TosaFoldConstantReciprocal"),
    rule!(transpose_constant, [tosa::TRANSPOSE], "Reorders the elements of a constant that nothing else uses.")
        .answers_to("TosaFoldConstantTranspose"),
    rule!(reduce_constant, REDUCTIONS, "Computes a reduction of a constant of integers.")
        .answers_to("ReduceConstantOptimization"),
];

fn invert_constant(rw: &mut Rewriter, op: Op) -> Rewritten {
    let input = rw.view(op).operand(0);
    let dense = tosa_constant(input)?;
    ensure_unshared(input)?;
    let invert = |element: Attr| {
        let divisor = element.as_float().filter(|float| float.kind.width() <= 64)?;
        Some(Attr::Float(Float::new(divisor.kind, 1.0).combine(divisor, |a, b| a / b)))
    };
    // A splat is the folder's.
    let inverted = dense.elements().filter(|_| !dense.is_splat()).and_then(|all| all.map(invert).collect());
    let inverted: Vec<_> = inverted.ok_or_else(|| reason!("its input is no list of floats"))?;
    replace_by_constant(rw, op, Dense::new(dense.ty().clone(), inverted))
}

fn transpose_constant(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let input = view.operand(0);
    ensure_unshared(input)?;
    let dense = input.constant().and_then(|values| values.as_dense().cloned().or_else(|| resource(view, values)));
    let dense = dense.ok_or_else(|| reason!("its input is not a constant whose elements are known"))?;
    replace_by_constant(rw, op, transposed(&dense, view.ints("perms")?)?)
}

/// The elements behind a `dense_resource`, if they were not elided and MLIR 22 reads their type.
fn resource(op: OpView, values: &Attr) -> Option<Dense> {
    let Attr::Resource(name, ty) = values else { return None };
    let element = ty.element();
    let is_read = *element == Type::F32 || (element.is_int() && matches!(element.width(), Some(8 | 16 | 32 | 64)));
    let bytes = op.module.resource(name).filter(|_| is_read)?;
    let dense = Dense::from_bytes(ty.clone(), bytes.to_vec());
    (dense.count().checked_mul(Dense::element_size(element) as u64) == Some(bytes.len() as u64)).then_some(dense)
}

fn reduce_constant(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let dense = tosa_constant(view.operand(0))?;
    if !rw.settings.flag(AGGRESSIVE) {
        ensure_unshared(view.operand(0)).map_err(|reason| reason.help(format!("set {AGGRESSIVE}")))?;
    }
    let input = view.operand(0).statically_shaped()?;
    ensure!(input.element.is_int(), "its elements are {}, and only integers are reduced", input.element);
    let axis = input.axis(view.int("axis")?)?;
    let combine: fn(i128, i128) -> i128 = match Combiner::of(view.opcode())? {
        Combiner::All => |a, b| a & b,
        Combiner::Any => |a, b| a | b,
        Combiner::Max => i128::max,
        Combiner::Min => i128::min,
        Combiner::Product => i128::wrapping_mul,
        Combiner::Sum => i128::wrapping_add,
    };
    let width = input.element.width().unwrap_or(0);
    let right = reduced(dense, &input.shape, axis, &combine);
    let as_signed = reduced(dense, &input.shape, axis, &|a, b| combine(wrap_signed(a, width), wrap_signed(b, width)));
    let is_wrong = as_signed != right && rw.reproduce(read_as_signed(&input.element));
    replace_by_constant(rw, op, if is_wrong { as_signed } else { right })
}

fn reduced(dense: &Dense, shape: &[i64], axis: usize, combine: &dyn Fn(i128, i128) -> i128) -> Dense {
    let mut sizes = shape.to_vec();
    let length = std::mem::replace(&mut sizes[axis], 1);
    let at = |index: i64| dense.get(index as usize).as_int().unwrap_or(0);
    let (ty, element) = (dense.ty().with_shape(&sizes), dense.ty().element());
    if dense.is_splat() {
        // Doubling takes a step for each bit of the length, however long the axis is.
        let total = (0..length.max(1).ilog2()).rev().fold(at(0), |half, bit| match length >> bit & 1 {
            0 => combine(half, half),
            _ => combine(combine(half, half), at(0)),
        });
        return Dense::splat(ty, Attr::int(total, element));
    }
    let stride: i64 = shape[axis + 1..].iter().product();
    let total = |index| {
        let first = index / stride * stride * length + index % stride;
        Attr::int((1..length).map(|step| at(first + step * stride)).fold(at(first), combine), element)
    };
    Dense::new(ty, (0..sizes.iter().product::<i64>()).map(total))
}

fn tosa_constant(input: ValueView<'_>) -> Result<&Dense> {
    let dense = input.defined_by(tosa::CONST).and(input.constant()).and_then(Attr::as_dense);
    dense.ok_or_else(|| reason!("its input is not a tosa.const whose elements are written in place"))
}

fn ensure_unshared(input: ValueView) -> Result {
    ensure!(input.has_one_use(), "its input has other uses, so folding would store a second constant");
    Ok(())
}

fn replace_by_constant(rw: &mut Rewriter, op: Op, dense: Dense) -> Rewritten {
    let ty = rw.view(op).result(0).ty().clone();
    ensure!(*dense.ty() == ty, "its result is {ty}, but the constant would be {}", dense.ty());
    let constant = tosa::constant(rw, dense, &ty);
    rw.replace(op, &[constant])
}
