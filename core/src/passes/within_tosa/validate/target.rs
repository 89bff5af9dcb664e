//! The target that a module is validated for, and `tosa-attach-target`, which names it.

use crate::diagnostic::{Reason, Result, reason};
use crate::dialects::tosa::attributes::{EXTENSIONS, LEVELS, PROFILES, TargetEnv, VERSIONS};
use crate::ir::{EnumDef, Op, OpView};
use crate::passes::OptionKind::{ListOf, OneOf};
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};

const ATTRIBUTE: &str = "tosa.target_env";
pub(super) const DRAFT: &str = "1.1.draft";
pub(super) const BOTH_PROFILES: &[&str] = &["pro_int", "pro_fp"];
const DRAFT_EXTENSIONS: &[&str] = &["mxfp", "int64", "shape"];

pub static ATTACH_TARGET: Pass = Pass {
    name: "tosa-attach-target",
    title: "TosaAttachTarget",
    doc: "Writes on the module what the machine that runs it supports, for tosa-validate to check.",
    scope: Scope::Module,
    options: &[
        PassOption::new("extensions", ListOf(EXTENSIONS.cases), "", "The optional ops and types that it has."),
        PassOption::new("level", OneOf(LEVELS.cases), "8k", "The limits on ranks, sizes and kernels; none lifts them."),
        PassOption::new("profiles", ListOf(PROFILES.cases), "", "Whether it computes with integers, floats or both."),
        PassOption::new("specification_version", OneOf(VERSIONS.cases), "1.0", "The version of TOSA that it follows."),
    ],
    lowers: false,
    rules: &[&[WRITE_TARGET]],
    run: attach,
};

const WRITE_TARGET: Rule = Rule::step("write_target", "Writes the target on the module, as its tosa.target_env.");

fn attach(rw: &mut Rewriter, module: Op, _: &Rules) -> Result {
    let cases = |option, def: &EnumDef| -> Vec<&'static str> {
        let case = |word| def.cases.iter().copied().find(|&case| case == word);
        rw.settings.list(option).into_iter().filter_map(case).collect()
    };
    let target = TargetEnv {
        version: cases("specification_version", &VERSIONS).pop().unwrap_or_default(),
        level: cases("level", &LEVELS).pop().unwrap_or_default(),
        profiles: cases("profiles", &PROFILES),
        extensions: cases("extensions", &EXTENSIONS),
    };
    rw.working_on(module, &WRITE_TARGET, |rw| {
        rw.set_attr(module, ATTRIBUTE, target.into());
        Ok(())
    })
}

/// The target on the module or on the nearest one around it, or else the default.
pub(super) fn of(module: OpView) -> Result<TargetEnv> {
    let attached = [module].into_iter().chain(module.ancestors()).find_map(|op| op.attr(ATTRIBUTE)?.data());
    let default = || TargetEnv { version: "1.0", level: "8k", profiles: BOTH_PROFILES.to_vec(), extensions: vec![] };
    let target = attached.cloned().unwrap_or_else(default);
    let too_new = target.extensions.iter().find(|name| target.version != DRAFT && DRAFT_EXTENSIONS.contains(name));
    let reason = if let Some(name) = too_new {
        let reason = reason!("the target has the extension {name}, which is not part of TOSA 1.0");
        allowed_by(reason, &TargetEnv { version: DRAFT, ..target })
    } else if target.profiles.contains(&"none") || target.extensions.contains(&"none") {
        reason!("the target lists 'none' as a profile or extension").help("leave that list empty instead")
    } else {
        return Ok(target);
    };
    Err(reason.at(module.span()))
}

/// The target with these extensions too, and the version that has them.
pub(super) fn extended(target: &TargetEnv, extensions: &[&'static str]) -> TargetEnv {
    let mut wider = target.clone();
    wider.extensions.extend(extensions.iter().filter(|name| !target.extensions.contains(name)));
    if extensions.iter().any(|name| DRAFT_EXTENSIONS.contains(name)) {
        wider.version = DRAFT;
    }
    wider
}

/// Adds the help that spells out a target under which `reason` would not arise.
pub(super) fn allowed_by(reason: Reason, target: &TargetEnv) -> Reason {
    let values = [target.extensions.join(","), target.level.into(), target.profiles.join(","), target.version.into()];
    let given = ATTACH_TARGET.options.iter().zip(values).filter(|(option, value)| option.default != value);
    let options: Vec<_> = given.map(|(option, value)| format!("{}={value}", option.name)).collect();
    reason.run_before(format!("{}{{{}}}", ATTACH_TARGET.name, options.join(" ")), "tosa-validate")
}
