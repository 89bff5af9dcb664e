//! Reductions along one axis, and `tosa.argmax`.

use super::scalar::{ignores_nan, ordering};
use super::{dims, replace_with_cast, signless_numeric};
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::dialects::tosa::{Combiner, REDUCTIONS};
use crate::ir::{AffineMap, Attr, Attrs, Op, Ranked, Type, Value};
use crate::known_faults::{FINITE_EXTREME, FLOAT_OUT_OF_RANGE, NUMBER_AMONG_NANS};
use crate::numeric::{Float, FloatKind, max_signed, min_signed};
use crate::passes::build::arith::{self, apply, compare, select};
use crate::passes::build::linalg::{self, Operands};
use crate::passes::build::tensor;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(
        lower_reduction,
        REDUCTIONS,
        "Reduces into a filled tensor without the axis, then puts the axis back with size 1."
    )
    .answers_to("ReduceConverter"),
    rule!(
        lower_argmax,
        [tosa::ARGMAX],
        "Carries the best value so far and its position along the axis, and keeps the position."
    )
    .answers_to("ArgMaxConverter"),
];

impl Combiner {
    fn combine(self, rw: &mut Rewriter, element: &Type, x: &[Value]) -> Value {
        let [on_floats, on_integers] = match self {
            Self::All => [arith::ANDI; 2],
            Self::Any => [arith::ORI; 2],
            Self::Max => [arith::MAXIMUMF, ordering(rw, element, [arith::MAXSI, arith::MAXUI])],
            Self::Min => [arith::MINIMUMF, ordering(rw, element, [arith::MINSI, arith::MINUI])],
            Self::Product => [arith::MULF, arith::MULI],
            Self::Sum => [arith::ADDF, arith::ADDI],
        };
        apply(rw, if element.is_float() { on_floats } else { on_integers }, x)
    }

    /// The value that changes nothing when it is combined with another.
    fn identity(self, rw: &mut Rewriter, element: &Type) -> Attr {
        let width = element.width().unwrap_or(0);
        match (self, element) {
            (Self::Any | Self::Sum, _) => Attr::number(0.0, element),
            (Self::All | Self::Product, _) => Attr::number(1.0, element),
            (Self::Max, Type::Float(kind)) if !kind.has_sign() && !rw.reproduce(&FLOAT_OUT_OF_RANGE) => {
                Attr::number(kind.lowest(), element)
            }
            (_, Type::Float(kind)) => {
                let furthest =
                    if kind.has_infinity() && !rw.reproduce(&FINITE_EXTREME) { f64::INFINITY } else { kind.largest() };
                Attr::number(if self == Self::Max { -furthest } else { furthest }, element)
            }
            (Self::Max, _) => Attr::int(ordering(rw, element, [min_signed(width), 0]), element),
            (Self::Min, _) => Attr::int(ordering(rw, element, [max_signed(width), 1]), element),
        }
    }
}

/// The shape that is left when an axis is reduced away.
struct Remainder {
    shape: Vec<i64>,
    dynamic: Vec<Value>,
}

impl Remainder {
    fn of(rw: &mut Rewriter, input: &Ranked, axis: usize) -> Self {
        let mut shape = input.shape.clone();
        shape.remove(axis);
        Self { shape, dynamic: dims(rw, input.id, input.dynamic_axes().filter(|&other| other != axis)) }
    }

    fn empty(&self, rw: &mut Rewriter, element: &Type) -> Value {
        tensor::empty(rw, &Type::tensor(&self.shape, element), &self.dynamic)
    }

    /// The empty tensor, and then the constant.
    fn starting_from(&self, rw: &mut Rewriter, value: Attr) -> Result<Value> {
        let empty = self.empty(rw, &value.ty().unwrap_or(Type::None));
        let value = arith::constant(rw, value);
        linalg::fill(rw, value, empty)
    }

    /// The constant, and then the empty tensor.
    fn filled_with(&self, rw: &mut Rewriter, value: Attr) -> Result<Value> {
        let value = arith::constant(rw, value);
        let empty = self.empty(rw, &rw.type_of(value));
        linalg::fill(rw, value, empty)
    }
}

fn lower_reduction(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let input = signless_numeric(view.operand(0))?;
    signless_numeric(view.result(0))?;
    let (axis, combiner) = (input.axis(view.int("axis")?)?, Combiner::of(view.opcode())?);
    let is_logical = matches!(combiner, Combiner::All | Combiner::Any);
    ensure!(!is_logical || input.element == Type::I1, "its input must have i1 elements, but has {}", input.element);

    let remainder = Remainder::of(rw, &input, axis);
    let reduced = match input.element {
        Type::Float(FloatKind::BF16) if combiner == Combiner::Sum => sum_in_f32(rw, &input, axis, &remainder)?,
        Type::Float(_) if ignores_nan(rw, op) => reduce_ignoring_nan(rw, &input, axis, &remainder, combiner)?,
        _ => {
            let identity = combiner.identity(rw, &input.element);
            let operands = Operands { inputs: &[input.id], inits: &[remainder.starting_from(rw, identity)?] };
            linalg::reduce(rw, operands, axis, |rw, x| Ok(vec![combiner.combine(rw, &input.element, x)]))?[0]
        }
    };

    // The new axis joins the group of the axis after it, or of the last one.
    let kept = input.rank() - 1;
    let mut groups: Vec<_> = (0..kept).map(|other| vec![if other > axis { other + 1 } else { other }]).collect();
    if let Some(group) = groups.get_mut(axis.min(kept.saturating_sub(1))) {
        group.push(group[0] + 1);
    }
    let mut shape = input.shape;
    shape[axis] = 1;
    let restored = tensor::expand_shape(rw, reduced, &groups, &Type::tensor(&shape, &input.element));
    replace_with_cast(rw, op, restored)
}

/// bf16 has so few digits that a long sum in it would stop growing.
fn sum_in_f32(rw: &mut Rewriter, input: &Ranked, axis: usize, remainder: &Remainder) -> Result<Value> {
    let operands =
        Operands { inputs: &[input.id], inits: &[remainder.starting_from(rw, Attr::number(0.0, &Type::F32))?] };
    let sums = linalg::reduce(rw, operands, axis, |rw, x| {
        let widened = arith::cast(rw, arith::EXTF, x[0], &Type::F32);
        Ok(vec![apply(rw, arith::ADDF, &[widened, x[1]])])
    })?;
    let (init, maps) = (remainder.empty(rw, &input.element), vec![AffineMap::identity(remainder.shape.len())]);
    linalg::elementwise(rw, &sums, maps, init, |rw, x| Ok(arith::cast(rw, arith::TRUNCF, x[0], &input.element)))
}

/// Skips NaNs, and notes where there was nothing else, since the result is NaN there.
fn reduce_ignoring_nan(
    rw: &mut Rewriter,
    input: &Ranked,
    axis: usize,
    remainder: &Remainder,
    combiner: Combiner,
) -> Result<Value> {
    let identity = combiner.identity(rw, &input.element);
    let inits = [remainder.starting_from(rw, identity)?, remainder.filled_with(rw, Attr::bool(true))?];
    let reduced = linalg::reduce(rw, Operands { inputs: &[input.id; 2], inits: &inits }, axis, |rw, x| {
        let combined = combiner.combine(rw, &input.element, &[x[0], x[2]]);
        let is_nan = compare(rw, "uno", x[0], x[0]);
        Ok(vec![select(rw, is_nan, x[2], combined), apply(rw, arith::ANDI, &[x[3], is_nan])])
    })?;
    let nans = remainder.filled_with(rw, Attr::number(f64::NAN, &input.element))?;
    let init = remainder.empty(rw, &input.element);
    linalg::named(rw, linalg::SELECT, &[reduced[1], nans, reduced[0]], init, &Attrs::default())
}

fn lower_argmax(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (input, result) = (signless_numeric(view.operand(0))?, signless_numeric(view.result(0))?);
    let axis = input.axis(view.int("axis")?)?;
    ensure!(result.element.is_int(), "its result must have integer elements, but has {}", result.element);

    let remainder = Remainder::of(rw, &input, axis);
    let skips_nans = input.element.is_float() && ignores_nan(rw, op);
    let has_nan = matches!(input.element, Type::Float(kind) if Float::new(kind, f64::NAN).value().is_nan());
    let starts_from_nan = skips_nans && has_nan && !rw.reproduce(&NUMBER_AMONG_NANS);
    let start = if starts_from_nan {
        Attr::number(f64::NAN, &input.element)
    } else {
        Combiner::Max.identity(rw, &input.element)
    };
    let inits = [remainder.starting_from(rw, Attr::int(0, &result.element))?, remainder.starting_from(rw, start)?];
    let others = AffineMap::picking(input.rank(), (0..input.rank()).filter(|&other| other != axis));
    let maps = vec![AffineMap::identity(input.rank()), others.clone(), others];
    let found = linalg::generic(rw, Operands { inputs: &[input.id], inits: &inits }, maps, &[axis], |rw, x| {
        let (value, best_position, best) = (x[0], x[1], x[2]);
        let position = linalg::index(rw, axis);
        let position = arith::cast(rw, arith::INDEX_CAST, position, &result.element);
        let is_better = if input.element.is_int() {
            let greater = ordering(rw, &input.element, ["sgt", "ugt"]);
            compare(rw, greater, value, best)
        } else if skips_nans && !starts_from_nan {
            compare(rw, "ogt", value, best)
        } else {
            // Either a NaN never wins, or the first one wins and stays.
            let must_be_number = if skips_nans { value } else { best };
            let conditions = [compare(rw, "ugt", value, best), compare(rw, "ord", must_be_number, must_be_number)];
            apply(rw, arith::ANDI, &conditions)
        };
        let best = select(rw, is_better, value, best);
        Ok(vec![select(rw, is_better, position, best_position), best])
    })?;
    replace_with_cast(rw, op, found[0])
}
