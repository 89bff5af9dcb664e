//! `convert-arith-to-llvm`. An op on tensors, or on floats that LLVM lacks, stays.

use super::elementwise::{
    converted_attrs, counterpart, ensure_native_floats, fast_math, paired, replace_by, replace_rows, resize, splat,
};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{OpSet, arith};
use crate::ir::{Attr, Attrs, Op, OpView, Opcode, Type};
use crate::passes::build::llvm;
use crate::passes::to_llvm::arith_expand::divisions;
use crate::passes::to_llvm::convert::{INDEX_BITWIDTH, convert_to_llvm, fail};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub static PASS: Pass = Pass {
    name: "convert-arith-to-llvm",
    title: "ArithToLLVMConversionPass",
    doc: "Turns arith ops on scalars and vectors into LLVM's instructions.",
    scope: Scope::Any,
    options: &[INDEX_BITWIDTH],
    lowers: true,
    rules: &[RULES],
    run: |rw, root, rules| convert_to_llvm(&PASS, rw, root, rules),
};

pub const RULES: &[Rule] = &[
    rule!(Converting(convert_constant), [arith::CONSTANT], "Becomes an llvm.mlir.constant of the same value.")
        .answers_to("ConstantOpLowering"),
    rule!(
        Converting(convert_arithmetic),
        OpSet::These(&paired(&ARITHMETIC)),
        "Becomes LLVM's op of the same meaning, with the same flags."
    ),
    rule!(
        Converting(convert_comparison),
        [arith::CMPI, arith::CMPF],
        "Becomes llvm.icmp or llvm.fcmp with the same predicate."
    ),
    rule!(Converting(convert_select), [arith::SELECT], "Becomes llvm.select.").answers_to("SelectOpLowering"),
    rule!(
        Converting(convert_float_cast),
        OpSet::These(&paired(&FLOAT_CASTS)),
        "Becomes LLVM's cast of the same meaning."
    ),
    rule!(
        Converting(convert_bitcast),
        [arith::BITCAST],
        "Becomes llvm.bitcast, or nothing if LLVM has one type for both sides."
    ),
    rule!(
        Converting(convert_index_cast),
        [arith::INDEX_CAST, arith::INDEX_CASTUI],
        "Widens or narrows the integer, or becomes nothing if an index has its width."
    ),
    rule!(
        Converting(convert_rounding_division),
        [arith::CEILDIVSI, arith::CEILDIVUI, arith::FLOORDIVSI],
        "Divides towards zero and corrects by one, as arith-expand does."
    ),
    rule!(
        Converting(convert_extended_sum),
        [arith::ADDUI_EXTENDED],
        "Becomes llvm.intr.uadd.with.overflow, and takes the sum and the carry out of its struct."
    )
    .answers_to("AddUIExtendedOpLowering"),
    rule!(
        Converting(convert_extended_product),
        [arith::MULSI_EXTENDED, arith::MULUI_EXTENDED],
        "Multiplies in twice the width, and cuts the product in two."
    ),
];

const ARITHMETIC: [(Opcode, Opcode); 30] = [
    (arith::ADDI, llvm::ADD),
    (arith::SUBI, llvm::SUB),
    (arith::MULI, llvm::MUL),
    (arith::DIVSI, llvm::SDIV),
    (arith::DIVUI, llvm::UDIV),
    (arith::REMSI, llvm::SREM),
    (arith::REMUI, llvm::UREM),
    (arith::ANDI, llvm::AND),
    (arith::ORI, llvm::OR),
    (arith::XORI, llvm::XOR),
    (arith::SHLI, llvm::SHL),
    (arith::SHRSI, llvm::ASHR),
    (arith::SHRUI, llvm::LSHR),
    (arith::MAXSI, llvm::INTR_SMAX),
    (arith::MAXUI, llvm::INTR_UMAX),
    (arith::MINSI, llvm::INTR_SMIN),
    (arith::MINUI, llvm::INTR_UMIN),
    (arith::EXTSI, llvm::SEXT),
    (arith::EXTUI, llvm::ZEXT),
    (arith::TRUNCI, llvm::TRUNC),
    (arith::NEGF, llvm::FNEG),
    (arith::ADDF, llvm::FADD),
    (arith::SUBF, llvm::FSUB),
    (arith::MULF, llvm::FMUL),
    (arith::DIVF, llvm::FDIV),
    (arith::REMF, llvm::FREM),
    (arith::MAXIMUMF, llvm::INTR_MAXIMUM),
    (arith::MINIMUMF, llvm::INTR_MINIMUM),
    (arith::MAXNUMF, llvm::INTR_MAXNUM),
    (arith::MINNUMF, llvm::INTR_MINNUM),
];

const FLOAT_CASTS: [(Opcode, Opcode); 6] = [
    (arith::EXTF, llvm::FPEXT),
    (arith::TRUNCF, llvm::FPTRUNC),
    (arith::SITOFP, llvm::SITOFP),
    (arith::UITOFP, llvm::UITOFP),
    (arith::FPTOSI, llvm::FPTOSI),
    (arith::FPTOUI, llvm::FPTOUI),
];

fn convert_constant(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (ty, attrs) = (types.try_converted(rw.view(op).result(0).ty())?, rw.view(op).attrs().clone());
    let constant = rw.op(llvm::CONSTANT).attrs(&attrs).result(&ty).value();
    rw.replace(op, &[constant])
}

fn convert_arithmetic(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    ensure_native_floats(view)?;
    let (opcode, attrs) = (counterpart(&ARITHMETIC, view)?, converted_attrs(view));
    replace_by(rw, op, types, opcode, &attrs)
}

fn convert_comparison(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (view, mut attrs) = (rw.view(op), Attrs::default());
    ensure_native_floats(view)?;
    // Both dialects number their predicates alike.
    attrs.set("predicate", view.read("predicate", Some)?.clone());
    if view.is(arith::CMPI) {
        return replace_by(rw, op, types, llvm::ICMP, &attrs);
    }
    attrs.set("fastmathFlags", fast_math(view));
    replace_by(rw, op, types, llvm::FCMP, &attrs)
}

fn convert_select(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let (ty, attrs) = (types.try_converted(view.result(0).ty())?, view.attrs().clone());
    if view.operand(0).ty().is_vector() {
        return replace_by(rw, op, types, llvm::SELECT, &attrs);
    }
    let operands = types.operands(rw, op);
    let chosen = rw.op(llvm::SELECT).operands(&operands).attrs(&attrs).result(&ty).value();
    rw.replace(op, &[chosen])
}

fn convert_float_cast(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    match ensure_native_floats(view) {
        // MLIR 22 fails at these two, where it leaves the others.
        Err(reason) if matches!(view.opcode(), arith::SITOFP | arith::UITOFP) => return fail(rw, op, reason),
        outcome => outcome?,
    }
    if view.attr("roundingmode").is_some() {
        let lacking = reason!("its rounding mode needs LLVM's constrained fptrunc, which Stepdown lacks");
        return fail(rw, op, lacking.help("leave out the mode, to round to the nearest"));
    }
    // LLVM's casts have no flags, so MLIR keeps arith's as an attribute without meaning.
    let (opcode, attrs) = (counterpart(&FLOAT_CASTS, view)?, view.attrs().clone());
    replace_by(rw, op, types, opcode, &attrs)
}

/// Whether a cast has nothing left to do once its types are converted.
fn is_identity(cast: OpView, types: &TypeConversion) -> Result<bool> {
    Ok(types.try_converted(cast.operand(0).element())? == types.try_converted(cast.result(0).element())?)
}

fn replace_by_operand(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let operand = types.operands(rw, op);
    rw.replace(op, &operand)
}

fn convert_bitcast(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    // A buffer's descriptor does not say what its elements are.
    if is_identity(view, types)? || view.result(0).ty().is_memref() {
        return replace_by_operand(rw, op, types);
    }
    let attrs = view.attrs().clone();
    replace_by(rw, op, types, llvm::BITCAST, &attrs)
}

fn convert_index_cast(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    if is_identity(view, types)? {
        return replace_by_operand(rw, op, types);
    }
    if view.result(0).ty().is_memref() {
        return fail(rw, op, reason!("the elements of a buffer cannot change their width where they lie"));
    }
    let widen = if view.is(arith::INDEX_CAST) { llvm::SEXT } else { llvm::ZEXT };
    replace_rows(rw, op, types, |rw, operands, ty| resize(rw, widen, operands[0], ty))
}

/// The driver converts the arith ops that this makes.
fn convert_rounding_division(rw: &mut Rewriter, op: Op, _: &mut TypeConversion) -> Rewritten {
    match rw.view(op).opcode() {
        arith::CEILDIVSI => divisions::expand_signed_ceiling(rw, op),
        arith::CEILDIVUI => divisions::expand_unsigned_ceiling(rw, op),
        _ => divisions::expand_signed_floor(rw, op),
    }
}

/// The converted type of the operands of an op with two results.
fn one_row(op: OpView, types: &TypeConversion) -> Result<Type> {
    let ty = op.operand(0).ty();
    ensure!(ty.rank().is_none_or(|rank| rank <= 1), "MLIR converts it only for vectors of one axis, unlike {ty}");
    types.try_converted(ty)
}

fn convert_extended_sum(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let ty = one_row(rw.view(op), types)?;
    let (operands, pair) = (types.operands(rw, op), llvm::structure(vec![ty.clone(), ty.with_element(&Type::I1)]));
    let both = rw.op(llvm::INTR_UADD_WITH_OVERFLOW).operands(&operands).result(&pair).value();
    let parts = [0, 1].map(|field| llvm::extract_value(rw, both, &[field]));
    rw.replace(op, &parts)
}

fn convert_extended_product(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let ty = one_row(rw.view(op), types)?;
    let widen = if rw.view(op).is(arith::MULSI_EXTENDED) { llvm::SEXT } else { llvm::ZEXT };
    let width = ty.element().width().ok_or_else(|| reason!("{ty} has no width"))?;
    let wide = ty.with_element(&Type::int(2 * width));

    let factors: Vec<_> = types.operands(rw, op).iter().map(|&factor| llvm::cast(rw, widen, factor, &wide)).collect();
    let product = llvm::apply(rw, llvm::MUL, &factors);
    let low = llvm::cast(rw, llvm::TRUNC, product, &ty);
    let shift = splat(rw, Attr::int(width, wide.element()), &wide);
    let shifted = llvm::apply(rw, llvm::LSHR, &[product, shift]);
    let high = llvm::cast(rw, llvm::TRUNC, shifted, &ty);
    rw.replace(op, &[low, high])
}
