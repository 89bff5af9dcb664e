//! `convert-math-to-llvm`. The ops for which LLVM has no intrinsic, such as `math.erf`, stay.

use super::elementwise::{
    converted_attrs, counterpart, ensure_native_floats, paired, replace_by, replace_rows, replacement_rows, splat,
};
use crate::diagnostic::{Result, Severity, reason};
use crate::dialects::{OpSet, arith, math};
use crate::ir::{Attr, Attrs, Op, Opcode, Type, Value};
use crate::known_faults::DIGITS_LOST_NEAR_ZERO;
use crate::passes::build::llvm;
use crate::passes::to_llvm::convert::{convert_to_llvm, fail};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rewritten, Rule, Rules, TypeConversion, rule};

pub static PASS: Pass = Pass {
    name: "convert-math-to-llvm",
    title: "ConvertMathToLLVMPass",
    doc: "Turns math ops on scalars and vectors into LLVM's intrinsics, and leaves those that have none.",
    scope: Scope::Any,
    options: &[PassOption::new(
        "approximate-log1p",
        OptionKind::Flag,
        "true",
        "Compute math.log1p by way of log(1 + x). Otherwise it stays.",
    )],
    lowers: true,
    rules: &[RULES],
    run,
};

pub const RULES: &[Rule] = &[
    rule!(
        Converting(convert_to_intrinsic),
        OpSet::These(&paired(&INTRINSICS)),
        "Becomes LLVM's intrinsic of the same meaning, with the same flags."
    ),
    rule!(
        Converting(convert_bit_count),
        [math::ABSI, math::CTLZ, math::CTTZ],
        "Becomes LLVM's intrinsic, in the form that is defined for every integer."
    ),
    rule!(
        Converting(convert_class_test),
        [math::ISFINITE, math::ISNAN],
        "Becomes llvm.intr.is.fpclass with the mask of those floats."
    ),
    rule!(Converting(convert_rsqrt), [math::RSQRT], "Becomes 1 / sqrt(x).").answers_to("RsqrtOpLowering"),
    rule!(
        Converting(convert_expm1),
        [math::EXPM1],
        "Becomes exp(x) - 1, corrected for the digits that this loses near zero."
    )
    .answers_to("ExpM1OpLowering"),
    rule!(
        Converting(convert_log1p),
        [math::LOG1P],
        "Becomes log(1 + x), corrected for the digits that this loses near zero."
    )
    .answers_to("Log1pOpLowering"),
    rule!(Converting(convert_sincos), [math::SINCOS], "Becomes a sine and a cosine."),
];

const INTRINSICS: [(Opcode, Opcode); 27] = [
    (math::ABSF, llvm::INTR_FABS),
    (math::ACOS, llvm::INTR_ACOS),
    (math::ASIN, llvm::INTR_ASIN),
    (math::ATAN, llvm::INTR_ATAN),
    (math::ATAN2, llvm::INTR_ATAN2),
    (math::CEIL, llvm::INTR_CEIL),
    (math::COPYSIGN, llvm::INTR_COPYSIGN),
    (math::COS, llvm::INTR_COS),
    (math::COSH, llvm::INTR_COSH),
    (math::CTPOP, llvm::INTR_CTPOP),
    (math::EXP, llvm::INTR_EXP),
    (math::EXP2, llvm::INTR_EXP2),
    (math::FLOOR, llvm::INTR_FLOOR),
    (math::FMA, llvm::INTR_FMA),
    (math::FPOWI, llvm::INTR_POWI),
    (math::LOG, llvm::INTR_LOG),
    (math::LOG10, llvm::INTR_LOG10),
    (math::LOG2, llvm::INTR_LOG2),
    (math::POWF, llvm::INTR_POW),
    (math::ROUND, llvm::INTR_ROUND),
    (math::ROUNDEVEN, llvm::INTR_ROUNDEVEN),
    (math::SIN, llvm::INTR_SIN),
    (math::SINH, llvm::INTR_SINH),
    (math::SQRT, llvm::INTR_SQRT),
    (math::TAN, llvm::INTR_TAN),
    (math::TANH, llvm::INTR_TANH),
    (math::TRUNC, llvm::INTR_TRUNC),
];

/// In LLVM's mask of classes, the signalling and the quiet NaNs.
const NANS: i32 = 0b00_0000_0011;
/// The normal numbers, the subnormal ones and the zeros, of both signs.
const FINITE: i32 = 0b01_1111_1000;

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let approximates = rw.settings.flag("approximate-log1p");
    let rules = Rules::new(RULES.iter().filter(|rule| approximates || !rule.ops.contains(math::LOG1P)));
    convert_to_llvm(&PASS, rw, root, &rules)
}

fn convert_to_intrinsic(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    ensure_native_floats(view)?;
    if view.is(math::FPOWI) && view.operand(1).ty().is_vector() {
        return fail(rw, op, reason!("LLVM takes one power for all elements, and this has one for each"));
    }
    let (opcode, attrs) = (counterpart(&INTRINSICS, view)?, converted_attrs(view));
    replace_by(rw, op, types, opcode, &attrs)
}

fn convert_bit_count(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (opcode, poison_flag) = match rw.view(op).opcode() {
        math::ABSI => (llvm::INTR_ABS, "is_int_min_poison"),
        math::CTLZ => (llvm::INTR_CTLZ, "is_zero_poison"),
        _ => (llvm::INTR_CTTZ, "is_zero_poison"),
    };
    let mut attrs = Attrs::default();
    attrs.set(poison_flag, Attr::bool(false));
    replace_by(rw, op, types, opcode, &attrs)
}

fn convert_class_test(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    ensure_native_floats(rw.view(op))?;
    let mut attrs = Attrs::default();
    attrs.set("bit", Attr::int(if rw.view(op).is(math::ISNAN) { NANS } else { FINITE }, &Type::I32));
    replace_by(rw, op, types, llvm::INTR_IS_FPCLASS, &attrs)
}

/// Builds a step of a formula, which has the flags of the op that the formula stands for.
type Step<'a> = &'a dyn Fn(&mut Rewriter, Opcode, &[Value]) -> Value;

/// Replaces an op by a formula of its operand and the constant 1.
fn replace_by_formula(
    rw: &mut Rewriter,
    op: Op,
    types: &mut TypeConversion,
    formula: &dyn Fn(&mut Rewriter, Step, Value, Value) -> Value,
) -> Rewritten {
    ensure_native_floats(rw.view(op))?;
    let attrs = converted_attrs(rw.view(op));
    replace_rows(rw, op, types, |rw, operands, ty| {
        let one = splat(rw, Attr::number(1.0, ty.element()), ty);
        formula(
            rw,
            &|rw, opcode, inputs| rw.op(opcode).operands(inputs).attrs(&attrs).result(ty).value(),
            operands[0],
            one,
        )
    })
}

fn convert_rsqrt(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    replace_by_formula(rw, op, types, &|rw, step, x, one| {
        let root = step(rw, llvm::INTR_SQRT, &[x]);
        step(rw, llvm::FDIV, &[one, root])
    })
}

fn convert_expm1(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let is_rough = may_be_rough(rw, op)?;
    replace_by_formula(rw, op, types, &|rw, step, x, one| {
        let power = step(rw, llvm::INTR_EXP, &[x]);
        let rough = step(rw, llvm::FSUB, &[power, one]);
        if is_rough {
            return rough;
        }
        let rounded = llvm::apply(rw, llvm::INTR_LOG, &[power]);
        corrected(rw, rough, [x, rounded], one)
    })
}

fn convert_log1p(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let is_rough = may_be_rough(rw, op)?;
    replace_by_formula(rw, op, types, &|rw, step, x, one| {
        let sum = step(rw, llvm::FADD, &[one, x]);
        let rough = step(rw, llvm::INTR_LOG, &[sum]);
        if is_rough {
            return rough;
        }
        let rounded = llvm::apply(rw, llvm::FSUB, &[sum, one]);
        corrected(rw, rough, [x, rounded], one)
    })
}

/// The flag `afn` asks for no more than an approximation.
fn may_be_rough(rw: &mut Rewriter, op: Op) -> Result<bool> {
    ensure_native_floats(rw.view(op))?;
    Ok(arith::has_flags(rw.view(op), "fastmath", &["afn"]) || rw.reproduce(&DIGITS_LOST_NEAR_ZERO))
}

/// A step through a number near 1 has rounded `x`, and `rough` is the right result for that `rounded` operand. Near
/// zero the function is almost linear, so scaling by `x / rounded` gives the lost digits back, as Kahan showed.
fn corrected(rw: &mut Rewriter, rough: Value, [x, rounded]: [Value; 2], one: Value) -> Value {
    let ratio = llvm::apply(rw, llvm::FDIV, &[x, rounded]);
    let scaled = llvm::apply(rw, llvm::FMUL, &[rough, ratio]);
    let magnitude = llvm::apply(rw, llvm::INTR_FABS, &[x]);
    let is_small = llvm::compare(rw, "olt", magnitude, one);
    let result = llvm::apply(rw, llvm::SELECT, &[is_small, scaled, rough]);
    let ty = rw.type_of(x);
    let zero = splat(rw, Attr::number(0.0, ty.element()), &ty);
    let is_all_lost = llvm::compare(rw, "oeq", rounded, zero);
    llvm::apply(rw, llvm::SELECT, &[is_all_lost, x, result])
}

fn convert_sincos(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    ensure_native_floats(rw.view(op))?;
    let attrs = converted_attrs(rw.view(op));
    let [sine, cosine] = [llvm::INTR_SIN, llvm::INTR_COS].map(|opcode| {
        replacement_rows(rw, op, types, |rw, angle, ty| rw.op(opcode).operands(angle).attrs(&attrs).result(ty).value())
    });
    let remark = reason!(Pass, "this becomes a sine and a cosine, where MLIR 22 has one intrinsic for both");
    rw.tell(Severity::Remark, remark);
    rw.replace(op, &[sine?, cosine?])
}
