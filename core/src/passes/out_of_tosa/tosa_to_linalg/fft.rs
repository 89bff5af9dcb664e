//! The two-dimensional Fourier transforms, each as the plain sum that defines it.

use super::numeric;
use crate::diagnostic::{Result, ensure};
use crate::dialects::{index, math, tosa};
use crate::ir::{AffineMap, Op, Ranked, Type, Value};
use crate::passes::build::arith::{self, apply, cast};
use crate::passes::build::linalg::{self, Operands};
use crate::passes::build::{Extent, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(lower_fft2d, [tosa::FFT2D], "Sums every complex input, turned by its angle, into every output.")
        .answers_to("FFT2dConverter"),
    rule!(
        lower_rfft2d,
        [tosa::RFFT2D],
        "Sums every real input, turned by its angle, into the half of the outputs that is not redundant."
    )
    .answers_to("RFFT2dConverter"),
];

/// The operands, which must be images of floats.
fn images(rw: &Rewriter, op: Op) -> Result<Vec<Ranked>> {
    let view = rw.view(op);
    for value in view.operands().chain(view.results()) {
        let element = numeric(value)?.element;
        ensure!(element.is_float(), "{} must have float elements, but has {element}", value.role());
        value.sizes::<3>()?;
    }
    view.operands().map(numeric).collect()
}

fn lower_fft2d(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (inputs, inverse) = (images(rw, op)?, rw.view(op).flag("inverse"));
    let sizes = tensor::sizes(rw, inputs[0].id);
    transform(rw, op, &inputs, &sizes, inverse, |rw, x, [cos, sin]| {
        let products = [[x[0], cos], [x[1], sin]].map(|factors| apply(rw, arith::MULF, &factors));
        let real = apply(rw, arith::ADDF, &products);
        let products = [[x[1], cos], [x[0], sin]].map(|factors| apply(rw, arith::MULF, &factors));
        let imaginary = apply(rw, arith::SUBF, &products);
        vec![apply(rw, arith::ADDF, &[x[2], real]), apply(rw, arith::ADDF, &[x[3], imaginary])]
    })
}

fn lower_rfft2d(rw: &mut Rewriter, op: Op) -> Rewritten {
    let inputs = images(rw, op)?;
    let mut sizes = tensor::sizes(rw, inputs[0].id);
    let [one, two] = [1, 2].map(|number| arith::index(rw, number));
    let width = sizes[2].value(rw);
    let half = arith::apply_folded(rw, arith::DIVUI, &[width, two]);
    let kept = arith::apply_folded(rw, arith::ADDI, &[half, one]);
    sizes[2] = Extent::of(rw, kept);
    transform(rw, op, &inputs, &sizes, false, |rw, x, turn| {
        let [real, imaginary] = turn.map(|part| apply(rw, arith::MULF, &[x[0], part]));
        vec![apply(rw, arith::ADDF, &[x[1], real]), apply(rw, arith::SUBF, &[x[2], imaginary])]
    })
}

/// Loops over the batch, the output's row and column, and the input's. `accumulate` gets the elements, and the cosine
/// and sine of their angle.
fn transform(
    rw: &mut Rewriter,
    op: Op,
    inputs: &[Ranked],
    sizes: &[Extent],
    inverse: bool,
    accumulate: fn(&mut Rewriter, &[Value], [Value; 2]) -> Vec<Value>,
) -> Rewritten {
    let element = &inputs[0].element;
    let mut zeros = || {
        let empty = tensor::empty_sized(rw, sizes, element);
        let zero = arith::number(rw, 0.0, element);
        linalg::fill(rw, zero, empty)
    };
    let inits = [zeros()?, zeros()?];
    let to_float = |rw: &mut Rewriter, index| {
        let integer =
            cast(rw, arith::INDEX_CASTUI, index, &Type::int(if element.width() > Some(32) { 64 } else { 32 }));
        cast(rw, arith::UITOFP, integer, element)
    };
    let periods = [1, 2].map(|axis| tensor::dim_folded(rw, inputs[0].id, axis));
    let full_turn = arith::number(rw, std::f64::consts::TAU, element);
    let float_periods = periods.map(|period| to_float(rw, period));

    let mut maps = vec![AffineMap::picking(5, [0, 3, 4]); inputs.len()];
    maps.resize(inputs.len() + 2, AffineMap::picking(5, 0..3));
    let inputs: Vec<_> = inputs.iter().map(|input| input.id).collect();
    let results = linalg::generic(rw, Operands { inputs: &inputs, inits: &inits }, maps, &[3, 4], |rw, x| {
        let [out_y, out_x, in_y, in_x] = [1, 2, 3, 4].map(|axis| linalg::index(rw, axis));
        let products = [[in_y, out_y], [in_x, out_x]].map(|factors| apply(rw, index::MUL, &factors));
        // Whole turns are dropped while the numbers are still exact.
        let steps = [0, 1]
            .map(|axis| apply(rw, index::REMU, &[products[axis], periods[axis]]))
            .map(|steps| to_float(rw, steps));
        let turns = [0, 1].map(|axis| apply(rw, arith::DIVF, &[steps[axis], float_periods[axis]]));
        let turns = apply(rw, arith::ADDF, &turns);
        let mut angle = apply(rw, arith::MULF, &[full_turn, turns]);
        if inverse {
            let minus_one = arith::number(rw, -1.0, element);
            angle = apply(rw, arith::MULF, &[angle, minus_one]);
        }
        let turn = [math::COS, math::SIN].map(|opcode| apply(rw, opcode, &[angle]));
        Ok(accumulate(rw, x, turn))
    })?;
    let declared: Vec<_> = rw.view(op).result_types().cloned().collect();
    let results = results.into_iter().zip(&declared).map(|(result, ty)| super::as_declared(rw, result, ty));
    let results = results.collect::<Result<Vec<_>>>()?;
    rw.replace(op, &results)
}
