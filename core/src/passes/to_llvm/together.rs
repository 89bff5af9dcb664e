//! The passes that apply the rules of several conversions at once, so that no casts are left between them.

use super::convert::{FILTER, convert_to_llvm_where};
use super::{cf, func, memref, openmp, scalars, vector};
use crate::diagnostic::{Result, ensure};
use crate::dialects::{self, Dialect, builtin};
use crate::ir::{Op, OpView};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Legality, Rewriter, Rule, Rules};

pub static PASS: Pass = Pass {
    name: "convert-to-llvm",
    title: "ConvertToLLVMPass",
    doc: "Converts arith, cf, func, index, math, memref, ub, vector.print and OpenMP's types to the LLVM dialect, all at once.",
    scope: Scope::Any,
    options: &[
        PassOption::new(
            ROLLBACK,
            OptionKind::Flag,
            "true",
            "Takes back the work of a rule that declines. It must stay on.",
        ),
        PassOption::flag(DYNAMIC, "Lets attributes on ops set up the conversion. It must stay off."),
        PassOption::new(FILTER, OptionKind::ListOf(&DIALECTS), "", "Converts only the ops of these dialects."),
    ],
    lowers: true,
    rules: &rules_of::<{ count_families(ALL) + 1 }>(ALL),
    run: convert_all,
};

pub static OPENMP_PASS: Pass = Pass {
    name: "convert-openmp-to-llvm",
    title: "ConvertOpenMPToLLVMPass",
    doc: "Converts arith, cf, func and memref to the LLVM dialect, all at once, and gives OpenMP's ops LLVM's types. \
        It leaves divisions that round up or down.",
    scope: Scope::Module,
    options: &[],
    lowers: true,
    rules: &rules_of::<{ count_families(AROUND_OPENMP) + 1 }>(AROUND_OPENMP),
    run: convert_around_openmp,
};

const ROLLBACK: &str = "allow-pattern-rollback";
const DYNAMIC: &str = "dynamic";

const ALL: &[&Pass] = &[
    &scalars::arith::PASS,
    &cf::PASS,
    &func::PASS,
    &scalars::index::PASS,
    &scalars::math::PASS,
    &memref::PASS,
    &scalars::ub::PASS,
    &vector::PASS,
];

/// Those that the passes of [`ALL`] convert, in the same order, and OpenMP.
const DIALECTS: [&str; ALL.len() + 1] = [
    name(&dialects::arith::DIALECT),
    name(&dialects::cf::DIALECT),
    name(&dialects::func::DIALECT),
    name(&dialects::index::DIALECT),
    name(&dialects::math::DIALECT),
    name(&dialects::memref::DIALECT),
    name(&dialects::ub::DIALECT),
    name(&dialects::vector::DIALECT),
    name(&dialects::omp::DIALECT),
];

const AROUND_OPENMP: &[&Pass] = &[&scalars::arith::PASS, &cf::PASS, &func::PASS, &memref::PASS];

fn convert_all(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    ensure!(rw.settings.flag(ROLLBACK), "Stepdown's {} cannot switch {ROLLBACK} off", PASS.name);
    ensure!(!rw.settings.flag(DYNAMIC), "Stepdown's {} cannot switch {DYNAMIC} on", PASS.name);
    let filter = rw.settings.list(FILTER);
    let families = ALL.iter().map(|pass| pass.rules).chain([&[openmp::RULES][..]]);
    let chosen = families.zip(DIALECTS).filter(|(_, dialect)| filter.is_empty() || filter.contains(dialect));
    let rules = Rules::new(chosen.flat_map(|(rules, _)| rules.iter().copied().flatten()));
    // MLIR converts these too, and Stepdown has no rows for them.
    let lacking: &[&str] = if filter.is_empty() { &["complex", "gpu"] } else { &[] };
    func::ensure_convertible(rw, root)?;
    // Unlike the other conversions, this one folds the casts that it finds.
    convert_to_llvm_where(&PASS, rw, root, &rules, |op| refusing(lacking, op))
}

fn convert_around_openmp(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let rules = Rules::new(OPENMP_PASS.all_rules().filter(|rule| !rule.ops.contains(dialects::arith::CEILDIVSI)));
    func::ensure_convertible(rw, root)?;
    convert_to_llvm_where(&OPENMP_PASS, rw, root, &rules, |op| match op.is(builtin::UNREALIZED_CONVERSION_CAST) {
        true => Legality::Legal,
        false => refusing(&[], op),
    })
}

fn refusing(dialects: &[&str], op: OpView) -> Legality {
    let is_lacking = op.kind().spec().is_none() && dialects.contains(&op.kind().dialect());
    match is_lacking {
        true => Legality::Illegal,
        false if openmp::is_converted(op) => Legality::Legal,
        false => Legality::Tolerated,
    }
}

const fn name(dialect: &Dialect) -> &'static str {
    dialect.syntax.name
}

const fn count_families(passes: &[&Pass]) -> usize {
    match passes {
        [] => 0,
        [first, rest @ ..] => first.rules.len() + count_families(rest),
    }
}

/// The `N` families of rules that the passes have between them, and last that of OpenMP.
const fn rules_of<const N: usize>(mut passes: &[&Pass]) -> [&'static [Rule]; N] {
    let (mut all, mut filled): ([&[Rule]; N], _) = ([openmp::RULES; N], 0);
    while let [pass, rest @ ..] = passes {
        all.split_at_mut(filled).1.split_at_mut(pass.rules.len()).0.copy_from_slice(pass.rules);
        (passes, filled) = (rest, filled + pass.rules.len());
    }
    all
}
