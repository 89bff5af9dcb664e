//! `tosa-narrow-i64-to-i32` and `tosa-narrow-f64-to-f32`: compute in 32 bits what was written in 64.

mod constants;
mod safety;

use super::{Pass, PassOption, Scope, lower};
use crate::diagnostic::{Reason, Result};
use crate::dialects::{tosa, verify_op};
use crate::ir::{Attr, Op, OpView, Traits, Type, Value};
use crate::rewrite::{Legality, Rewriter, Rules};

pub static INTEGERS: Pass = Pass {
    name: "tosa-narrow-i64-to-i32",
    title: "TosaNarrowI64ToI32Pass",
    doc: "Makes a function of TOSA ops compute in i32 wherever it has 64-bit integers.",
    scope: Scope::Function,
    options: OPTIONS,
    lowers: false,
    rules: &[],
    run: |rw, function, rules| Narrowing::new(rw, &INTEGERS, Type::I32).run(rw, function, rules),
};

pub static FLOATS: Pass = Pass {
    name: "tosa-narrow-f64-to-f32",
    title: "TosaNarrowF64ToF32Pass",
    doc: "Makes a function of TOSA ops compute in f32 wherever it has f64.",
    run: |rw, function, rules| Narrowing::new(rw, &FLOATS, Type::F32).run(rw, function, rules),
    ..INTEGERS
};

const AGGRESSIVE: &str = "aggressive-rewrite";
const BOUNDARIES: &str = "convert-function-boundaries";
const OPTIONS: &[PassOption] = &[
    PassOption::flag(AGGRESSIVE, "Narrow every TOSA op and constant, even where that can change a result."),
    PassOption::flag(BOUNDARIES, "Narrow the function's arguments and results too, rather than cast them."),
];

struct Narrowing {
    pass: &'static Pass,
    /// The element type that the wide ones become.
    target: Type,
    is_aggressive: bool,
}

impl Narrowing {
    fn new(rw: &Rewriter, pass: &'static Pass, target: Type) -> Self {
        Self { pass, target, is_aggressive: rw.settings.flag(AGGRESSIVE) }
    }

    /// `None` for a type that stays as it is.
    fn narrowed(&self, ty: &Type) -> Option<Type> {
        let element = if ty.is_tensor() { ty.element() } else { ty };
        let is_wide = if self.target.is_int() { element.is_int() } else { element.is_float() };
        (is_wide && element.width() == Some(64)).then(|| ty.with_element(&self.target))
    }

    fn narrow(&self, ty: &Type) -> Type {
        self.narrowed(ty).unwrap_or_else(|| ty.clone())
    }

    /// Whether the op has to be narrowed, or is one that the pass does not let stay.
    fn concerns(&self, op: OpView) -> bool {
        match op {
            _ if op.is_function() || op.is_return() => false,
            _ if !tosa::DIALECT.has(op) => true,
            _ => op.operand_types().chain(op.result_types()).any(|ty| self.narrowed(ty).is_some()),
        }
    }

    fn run(&self, rw: &mut Rewriter, function: Op, rules: &Rules) -> Result {
        // As in any conversion, an op is folded first, in its wide types, unless that gives a constant which must go.
        let may_stay = |op: OpView| !self.concerns(op) || (op.has(Traits::CONSTANT) && self.constant_fits(op));
        lower(self.pass, rw, function, rules, &|op| if may_stay(op) { Legality::Legal } else { Legality::Tolerated })?;

        let mut ops = rw.module().preorder(function);
        ops.retain(|&op| self.concerns(rw.view(op)));
        for &op in &ops {
            rw.working_on(op, "narrow_attributes", |rw| self.narrow_attributes(rw, op))
                .map_err(|reason| self.refusal(rw.view(op), reason))?;
        }
        let converts_boundaries = rw.settings.flag(BOUNDARIES);
        for &op in &ops {
            rw.working_on(op, "narrow_types", |rw| {
                self.narrow_types(rw, op, !converts_boundaries);
                Ok(())
            })?;
        }
        if converts_boundaries {
            rw.working_on(function, "narrow_signature", |rw| self.narrow_signature(rw, function))?;
        }
        verify_op(rw.view(function)).map_err(|reason| reason.after(&format!("narrowed to {}, ", self.target)))
    }

    fn refusal(&self, op: OpView, reason: Reason) -> Reason {
        reason.after(&format!("'{}' cannot be narrowed by {}: ", op.name(), self.pass.name)).at(op.span())
    }

    /// Narrows all that the op defines. With `casts`, the function goes on taking and returning wide tensors.
    fn narrow_types(&self, rw: &mut Rewriter, op: Op, casts: bool) {
        let cast = |rw: &mut Rewriter, value: Value, ty: &Type| {
            rw.at(rw.point_after(value), |rw| rw.op(tosa::CAST).operands(&[value]).result(ty).value())
        };
        // Ops come after what they use, so only an argument of the function can still be wide.
        let operands = if casts { rw.view(op).operands().len() } else { 0 };
        for index in 0..operands {
            let operand = rw.view(op).operand(index).id;
            if let Some(ty) = self.narrowed(&rw.type_of(operand)) {
                let narrow = cast(rw, operand, &ty);
                let made = rw.value(narrow).defining_op().map(|op| op.id);
                rw.replace_uses_where(operand, narrow, |user| Some(user.id) != made && !user.is_return());
            }
        }
        for value in [rw.view(op).region_arguments(), rw.view(op).result_ids()].concat() {
            let wide = rw.type_of(value);
            let Some(ty) = self.narrowed(&wide) else { continue };
            rw.set_type(value, ty);
            if casts && rw.value(value).users().any(|user| user.is_return()) {
                let widened = cast(rw, value, &wide);
                rw.replace_uses_where(value, widened, |user| user.is_return());
            }
        }
    }

    fn narrow_signature(&self, rw: &mut Rewriter, function: Op) -> Result {
        let signature = rw.view(function).read("function_type", |attr| attr.as_type()?.signature())?;
        let all = |types: &[Type]| types.iter().map(|ty| self.narrow(ty)).collect();
        let narrowed = Type::function(all(&signature.inputs), all(&signature.results));
        if narrowed.signature() != Some(signature) {
            rw.set_attr(function, "function_type", Attr::Type(narrowed));
        }
        self.narrow_types(rw, function, false);
        Ok(())
    }
}
