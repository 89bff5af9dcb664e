//! `canonicalize`: every folder, and the rules that bring ops into their simplest form.

pub mod affine;
mod arith;
mod cf;
mod compare;
pub mod linalg;
mod memref;
mod scf;
pub mod tensor;
pub mod tosa;

pub use memref::ownership::DEALLOCS;
pub use memref::views::DIMS as MEMREF_DIMS;
pub use tensor::elements::EXTRACT_OF_INDEX_CAST;
pub use tensor::sizes::DIMS as TENSOR_DIMS;

use crate::diagnostic::{Result, reason};
use crate::ir::{Op, OpView, ValueView};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Greedy, Rewriter, Rules, Simplify, rewrite_greedily};

pub static PASS: Pass = Pass {
    name: "canonicalize",
    title: "Canonicalizer",
    doc: "Folds and simplifies TOSA in full, and what lowered TOSA has of arith, math, tensor, linalg, memref, affine, scf and cf.",
    scope: Scope::Any,
    options: &[
        PassOption::new("disable-patterns", RULE_NAMES, "", "Leaves out these rules, by their names here."),
        PassOption::new(
            "enable-patterns",
            RULE_NAMES,
            "",
            "Uses only these rules, by their names here. Folders always run.",
        ),
        PassOption::new(
            "max-iterations",
            OptionKind::Integer,
            "10",
            "How often to go over all the ops at most; -1 for no bound.",
        ),
        PassOption::new(
            "max-num-rewrites",
            OptionKind::Integer,
            "-1",
            "How many rules may apply in one iteration; -1 for no bound.",
        ),
        PassOption::new(
            "region-simplify",
            OptionKind::OneOf(&["disabled", "normal", "aggressive"]),
            "normal",
            "normal drops dead blocks and block arguments; aggressive also merges equal blocks.",
        ),
        PassOption::flag("test-convergence", "Fails if the last iteration still changed something."),
        PassOption::new("top-down", OptionKind::Flag, "true", "Starts from the first op rather than from the last."),
    ],
    lowers: false,
    rules: &[
        affine::maps::APPLY,
        affine::maps::EXTREMES,
        affine::basis::RULES,
        affine::control::ACCESSES,
        affine::control::CONDITIONALS,
        arith::RULES,
        compare::RULES,
        cf::RULES,
        scf::conditional::RULES,
        scf::loops::RULES,
        scf::parallel::RULES,
        scf::regions::RULES,
        scf::flow::RULES,
        linalg::shapes::RULES,
        linalg::fill::RULES,
        linalg::copies::RULES,
        tensor::casts::RULES,
        tensor::elements::RULES,
        tensor::pad::RULES,
        tensor::placement::RULES,
        tensor::reshapes::RULES,
        tensor::sizes::DIMS,
        tensor::sizes::RULES,
        tensor::slices::RULES,
        memref::boundary::RULES,
        memref::memory::RULES,
        memref::reinterpret::RULES,
        memref::ownership::CLONES,
        memref::ownership::DEALLOCS,
        memref::views::DIMS,
        memref::views::RULES,
        tosa::CLAMPS,
        tosa::LAYOUT,
        tosa::SLICES,
        tosa::WINDOWS,
    ],
    run,
};

const RULE_NAMES: OptionKind = OptionKind::RuleNames;

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let settings = &rw.settings;
    let bound = |name| usize::try_from(settings.integer(name)).unwrap_or(usize::MAX);
    let config = Greedy {
        top_down: settings.flag("top-down"),
        rounds: bound("max-iterations"),
        rules_per_round: bound("max-num-rewrites"),
        simplify: match settings.text("region-simplify") {
            "disabled" => Simplify::Disabled,
            "normal" => Simplify::Normal,
            _ => Simplify::Aggressive,
        },
    };
    let (enabled, disabled) = (settings.list("enable-patterns"), settings.list("disable-patterns"));
    let chosen = (!enabled.is_empty() || !disabled.is_empty()).then(|| {
        Rules::new(
            PASS.all_rules()
                .filter(|rule| (enabled.is_empty() || enabled.contains(&rule.name)) && !disabled.contains(&rule.name)),
        )
    });
    let settled = rewrite_greedily(rw, root, chosen.as_ref().unwrap_or(rules), config)?;
    if !settled && rw.settings.flag("test-convergence") {
        return Err(reason!("canonicalize still found something to change in its last iteration")
            .help("raise max-iterations")
            .at(rw.view(root).span()));
    }
    Ok(())
}

/// Whether one of `ops`, which are those for which `is_among` holds, uses the value.
///
/// It searches the users and the ops in step, since either list can be as long as the function.
fn is_used_among(value: ValueView, is_among: &dyn Fn(OpView) -> bool, ops: &mut dyn Iterator<Item = OpView>) -> bool {
    value.users().zip(ops).any(|(user, op)| is_among(user) || op.operands().any(|operand| operand.id == value.id))
}
