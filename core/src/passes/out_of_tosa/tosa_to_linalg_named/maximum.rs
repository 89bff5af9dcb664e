//! Max pooling.

use super::window::{Window, ensure_kept, kernel};
use super::{filled, numeric};
use crate::diagnostic::{Result, ensure};
use crate::dialects::linalg::Named;
use crate::dialects::tosa;
use crate::ir::{Attr, Attrs, Container, Op, Opcode, Type, Value, ValueView};
use crate::known_faults::{FINITE_EXTREME, POOL_OF_NANS, TRUE_AS_MINUS_ONE};
use crate::numeric::min_signed;
use crate::passes::build::linalg::{self, Operands};
use crate::passes::build::{arith, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[rule!(
    Converting(lower_max_pool),
    [tosa::MAX_POOL2D],
    "Pads the input and fills the output with a value that never wins, and takes each window's maximum in linalg."
)
.answers_to("MaxPool2dConverter")];

const POOLING: Opcode = linalg::POOLING_NHWC_MAX;

fn lower_max_pool(rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let unsigned = view.result(0).element().is_unsigned_int();
    let read = if unsigned { ValueView::ranked } else { numeric };
    let (input, result) = (read(view.operand(0))?, read(view.result(0))?);
    let (window, kernel) = (Window::of(view)?, kernel(view)?);
    let skips_nans = result.element.is_float() && view.case("nan_mode")? == "IGNORE";
    [0, 3].into_iter().try_for_each(|axis| ensure_kept(&input, &result, axis))?;

    let unsigned = unsigned || (result.element == Type::I1 && !rw.reproduce(&TRUE_AS_MINUS_ONE));
    let (element, start) = match result.element {
        Type::Float(kind) => {
            ensure!(
                matches!(kind.name(), "f16" | "bf16" | "f32"),
                "the pass pools f16, bf16 and f32, but not {}",
                kind.name()
            );
            let (fault, right) =
                if skips_nans { (&POOL_OF_NANS, f64::NAN) } else { (&FINITE_EXTREME, f64::NEG_INFINITY) };
            let start = if rw.reproduce(fault) { -kind.largest() } else { right };
            (result.element.clone(), Attr::number(start, &result.element))
        }
        ref integer => {
            let width = integer.width().unwrap_or(0);
            ensure!(width <= 128, "its elements have {width} bits, and Stepdown computes with at most 128");
            (Type::int(width), Attr::int(if unsigned { 0 } else { min_signed(width) }, &Type::int(width)))
        }
    };
    let image = conversion.target(rw, input.id);
    ensure!(
        *rw.value(image).element() == element,
        "its input holds {}, but its result holds {}",
        input.element,
        result.element
    );
    let size = |axis: usize| {
        let size = tensor::dim(rw, image, axis);
        let Some(nth) = axis.checked_sub(1).filter(|nth| *nth < 2) else { return size };
        let kernel = arith::index(rw, kernel[nth]);
        window.0[nth].places(rw, size, kernel)
    };
    let dynamic: Vec<_> = result.dynamic_axes().map(size).collect();
    let padded = window.padded(rw, image, start.clone())?;
    let starts_from_nan = start.as_float().is_some_and(|start| start.value().is_nan());
    let init = filled(rw, start, &result.ty.with_element(&element), &dynamic)?;
    let inputs = [padded, tensor::empty(rw, &Type::tensor(&kernel, &element), &[])];

    let attrs = window.attrs(Container::Vector);
    let pooled = if skips_nans {
        pool_without_nans(rw, Operands { inputs: &inputs, inits: &[init] }, &attrs, starts_from_nan)?
    } else {
        linalg::named(rw, if unsigned { linalg::POOLING_NHWC_MAX_UNSIGNED } else { POOLING }, &inputs, init, &attrs)?
    };
    rw.replace(op, &[pooled])
}

/// The named op lets a NaN win, so this is a `linalg.generic` with its loops and another body.
fn pool_without_nans(rw: &mut Rewriter, operands: Operands, attrs: &Attrs, starts_from_nan: bool) -> Result<Value> {
    let maps = Named::called(POOLING).map_or_else(Vec::new, |pooling| pooling.maps(attrs));
    let results = linalg::generic(rw, operands, maps, &[4, 5], |rw, scalars| {
        let (element, best) = (scalars[0], scalars[2]);
        if starts_from_nan {
            return Ok(vec![arith::apply(rw, arith::MAXNUMF, &[best, element])]);
        }
        let larger = arith::apply(rw, arith::MAXIMUMF, &[best, element]);
        let is_nan = arith::compare(rw, "uno", element, element);
        Ok(vec![arith::select(rw, is_nan, best, larger)])
    })?;
    linalg::checked(rw, results[0])
}
