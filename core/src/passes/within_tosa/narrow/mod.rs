//! `tosa-narrow-i64-to-i32` and `tosa-narrow-f64-to-f32`: compute in 32 bits what was written in 64.
//!
//! It takes for granted that the values fit. Without `aggressive-rewrite`, each op then gives what it gave, or is refused.

mod constants;
mod safety;

use crate::diagnostic::{Reason, Result};
use crate::dialects::{tosa, verify_op};
use crate::ir::{Attr, Op, OpView, Traits, Type, Value};
use crate::known_faults::UNSIGNED_AS_SIGNED;
use crate::passes::{Pass, PassOption, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rule, Rules, TypeConversion, TypeConverter};

const NARROW_ATTRIBUTES: Rule = Rule::step("narrow_attributes", "Writes an op's constants in the narrower type.");
const NARROW_TYPES: Rule =
    Rule::step("narrow_types", "Gives an op's results the narrower type, with casts where a wide value remains.");
const NARROW_SIGNATURE: Rule =
    Rule::step("narrow_signature", "Gives a function's arguments and results the narrower type.");

pub static INTEGERS: Pass = Pass {
    name: "tosa-narrow-i64-to-i32",
    title: "TosaNarrowI64ToI32Pass",
    doc: "Makes a function of TOSA ops compute in i32 wherever it has 64-bit integers.",
    scope: Scope::Function,
    options: OPTIONS,
    lowers: false,
    rules: &[&[NARROW_ATTRIBUTES, NARROW_TYPES, NARROW_SIGNATURE]],
    run: |rw, function, rules| Narrowing::new(rw, &INTEGERS, Type::I32, &TO_I32).run(rw, function, rules),
};

pub static FLOATS: Pass = Pass {
    name: "tosa-narrow-f64-to-f32",
    title: "TosaNarrowF64ToF32Pass",
    doc: "Makes a function of TOSA ops compute in f32 wherever it has f64.",
    run: |rw, function, rules| Narrowing::new(rw, &FLOATS, Type::F32, &TO_F32).run(rw, function, rules),
    ..INTEGERS
};

const AGGRESSIVE: &str = "aggressive-rewrite";
const BOUNDARIES: &str = "convert-function-boundaries";
const OPTIONS: &[PassOption] = &[
    PassOption::flag(AGGRESSIVE, "Narrow every TOSA op and constant, even where that can change a result."),
    PassOption::flag(BOUNDARIES, "Narrow the function's arguments and results too, rather than cast them."),
];

const TO_I32: TypeConverter = TypeConverter {
    convert: |ty| narrowed(ty, Type::is_int, &Type::I32),
    to_target: cast,
    to_source: cast,
    admit: None,
};
const TO_F32: TypeConverter = TypeConverter { convert: |ty| narrowed(ty, Type::is_float, &Type::F32), ..TO_I32 };

fn narrowed(ty: &Type, is_of_kind: fn(&Type) -> bool, target: &Type) -> Option<Type> {
    let element = if ty.is_tensor() { ty.element() } else { ty };
    (is_of_kind(element) && element.width() == Some(64)).then(|| ty.with_element(target))
}

fn cast(rw: &mut Rewriter, value: Value, ty: &Type) -> Value {
    rw.op(tosa::CAST).operands(&[value]).result(ty).value()
}

struct Narrowing {
    pass: &'static Pass,
    /// The element type that the wide ones become.
    target: Type,
    converter: &'static TypeConverter,
    is_aggressive: bool,
}

impl Narrowing {
    fn new(rw: &Rewriter, pass: &'static Pass, target: Type, converter: &'static TypeConverter) -> Self {
        Self { pass, target, converter, is_aggressive: rw.settings.flag(AGGRESSIVE) }
    }

    /// Whether the op has to be narrowed, or is one that the pass does not let stay.
    fn concerns(&self, op: OpView) -> bool {
        match op {
            _ if op.is_function() || op.is_return() => false,
            _ if !tosa::DIALECT.has(op) => true,
            _ => self.converter.changes_op(op),
        }
    }

    fn run(&self, rw: &mut Rewriter, function: Op, rules: &Rules) -> Result {
        // As in any conversion, an op is folded first, in its wide types, unless that gives a constant which must go.
        let may_stay = |op: OpView| !self.concerns(op) || (op.has(Traits::CONSTANT) && self.constant_fits(op));
        lower(self.pass, rw, function, rules, &|op| if may_stay(op) { Legality::Legal } else { Legality::Tolerated })?;

        let mut ops = rw.module().preorder(function);
        ops.retain(|&op| self.concerns(rw.view(op)));
        for &op in &ops {
            rw.working_on(op, &NARROW_ATTRIBUTES, |rw| self.narrow_attributes(rw, op))
                .map_err(|reason| self.refusal(rw.view(op), reason))?;
        }
        let (converts_boundaries, mut conversion) = (rw.settings.flag(BOUNDARIES), TypeConversion::new(self.converter));
        for &op in &ops {
            rw.working_on(op, &NARROW_TYPES, |rw| {
                self.keep_saturation_at_zero(rw, op);
                self.narrow_types(rw, op, &mut conversion, !converts_boundaries);
                Ok(())
            })?;
        }
        if converts_boundaries {
            rw.working_on(function, &NARROW_SIGNATURE, |rw| {
                conversion.convert_op(rw, function, &|_| false);
                Ok(())
            })?;
        }
        verify_op(rw.view(function)).map_err(|reason| reason.after(&format!("narrowed to {}, ", self.target)))
    }

    fn refusal(&self, op: OpView, reason: Reason) -> Reason {
        reason.after(&format!("'{}' cannot be narrowed by {}: ", op.name(), self.pass.name)).at(op.span())
    }

    /// A cast to `ui64` takes a negative float to 0, which one to `i32` does not.
    fn keep_saturation_at_zero(&self, rw: &mut Rewriter, op: Op) {
        let view = rw.view(op);
        let (input, ty, to) = (view.operand(0).id, view.operand(0).ty().clone(), view.result(0).element());
        let Type::Float(kind) = *ty.element() else { return };
        let loses_sign = view.is(tosa::CAST) && to.is_unsigned_int() && self.converter.changes(to);
        if loses_sign && kind.has_sign() && !rw.reproduce(&UNSIGNED_AS_SIGNED) {
            let [low, high] = [0.0, kind.largest()].map(|bound| Attr::number(bound, ty.element()));
            let clamp = rw.op(tosa::CLAMP).operands(&[input]).attr("min_val", low).attr("max_val", high);
            let clamped = clamp.result(&ty).value();
            rw.set_operand(op, 0, clamped);
        }
    }

    /// Narrows all that the op defines. With `casts`, the function goes on taking and returning wide tensors.
    fn narrow_types(&self, rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion, casts: bool) {
        // Ops come after what they use, so only an argument of the function can still be wide.
        let operands = if casts { rw.view(op).operands().len() } else { 0 };
        for index in 0..operands {
            let wide = rw.view(op).operand(index).id;
            if self.converter.changes(rw.value(wide).ty()) {
                let narrow = conversion.target(rw, wide);
                rw.replace_uses_where(wide, narrow, |user| user.result(0).id != narrow && !user.is_return());
            }
        }
        conversion.convert_op(rw, op, &|user| casts && user.is_return());
    }
}
