//! Whether TOSA defines an op for its types, and whether the target has the profile and extensions that this takes.

use super::supported_types::{EITHER_PROFILE, Family, INT16, NEW, NOT_STRICT};
use super::target::{BOTH_PROFILES, DRAFT, allowed_by, extended};
use super::{ANY_TYPES, STRICT};
use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::dialects::quant::Storage;
use crate::dialects::tosa::{attributes::TargetEnv, shape_rank};
use crate::ir::{Attr, OpView, Type};

const MARKS: [char; 4] = [EITHER_PROFILE, INT16, NEW, NOT_STRICT];

/// TOSA's element types, and the extension that brings each.
const ELEMENTS: &[(&str, Option<&str>)] = &[
    ("i1", None),
    ("i4", Some("int4")),
    ("i8", None),
    ("i16", None),
    ("i32", None),
    ("i48", Some("int16")),
    ("i64", Some("int64")),
    ("f16", None),
    ("f32", None),
    ("bf16", Some("bf16")),
    ("f8E4M3FN", Some("fp8e4m3")),
    ("f8E5M2", Some("fp8e5m2")),
    ("f4E2M1FN", Some("mxfp")),
    ("f6E2M3FN", Some("mxfp")),
    ("f6E3M2FN", Some("mxfp")),
    ("f8E8M0FNU", Some("mxfp")),
    ("!tosa.mxint8", Some("mxfp")),
];

/// The profiles that an extension builds on. A target needs one of them.
fn profiles_under(extension: &str) -> &'static [&'static str] {
    match extension {
        "int4" | "int16" => &["pro_int"],
        "bf16" | "fp8e4m3" | "fp8e5m2" | "fft" | "mxfp" => &["pro_fp"],
        _ => BOTH_PROFILES,
    }
}

fn stored(element: &Type) -> Type {
    Storage::of(element).map_or_else(|| element.clone(), Storage::ty)
}

pub fn check_elements(op: OpView, strict: bool) -> Result {
    for value in op.operands().chain(op.results()).filter(|value| shape_rank(value.ty()).is_none()) {
        let element = stored(value.element());
        let name = element.to_string();
        let is_tolerated = !strict && op.is("tosa.rescale") && matches!(&*name, "ui8" | "ui16" | "ui32");
        if is_tolerated || ELEMENTS.iter().any(|&(known, _)| known == name) {
            continue;
        }
        let reason = reason!("{} has elements of {element}, a type that no profile or extension has", value.role());
        return Err(match element {
            Type::F64 => reason.help("run tosa-narrow-f64-to-f32 first"),
            _ if element.is_unsigned_int() => reason.help("run tosa-convert-integer-type-to-signless first"),
            _ => reason,
        });
    }
    Ok(())
}

/// The element types that choose an op's combination, each with its position there and what a message calls it.
fn typed_parts(op: OpView, family: &Family) -> Vec<(usize, String, String)> {
    let is_variable = op.is("tosa.variable");
    let attribute = op.attr(if is_variable { "type" } else { "acc_type" }).and_then(Attr::as_type);
    let attribute = attribute.filter(|_| is_variable || op.name().contains("conv") || op.is("tosa.avg_pool2d"));
    let role = if is_variable { "its elements" } else { "its acc_type" };
    let parts = (op.operands().map(|operand| (operand.element(), operand.role())))
        .chain(attribute.map(|ty| (ty, role.to_owned())))
        .chain(op.results().map(|result| (result.element(), result.role())))
        .filter(|(ty, _)| shape_rank(ty).is_none());
    let part = |(variable, (ty, role)): (u8, (&Type, String))| {
        // A sign makes no other combination.
        let name = stored(ty).to_string().trim_start_matches(['s', 'u']).to_owned();
        Some((usize::from(variable.checked_sub(b'a')?), name, role))
    };
    family.variables.bytes().chain(std::iter::repeat(b'a')).zip(parts).filter_map(part).collect()
}

/// Checks that the op's types go together, unless `any_types`, and that `target`, if given, supports them.
pub fn check_combination(op: OpView, target: Option<&TargetEnv>, any_types: bool) -> Result {
    let Some(family) = Family::of(op.name()) else { return Ok(()) };
    let parts = typed_parts(op, family);
    let fits = |combination: &&str| {
        let choices = |position| combination.trim_start_matches(MARKS).split('>').nth(position).unwrap_or_default();
        parts.iter().all(|(position, name, _)| choices(*position).split('|').any(|choice| choice == name))
    };
    let (types, combination): (Vec<_>, _) = match family.combinations.split(' ').find(fits) {
        _ if family.combinations.is_empty() => (Vec::new(), "*"),
        Some(combination) => (parts.iter().map(|(_, name, _)| name.as_str()).collect(), combination),
        None if any_types => return Ok(()),
        None => return Err(unlisted(family, &parts)),
    };
    let Some(target) = target else { return Ok(()) };
    let subject = if types.is_empty() { "it".to_owned() } else { format!("with {}, it", described(&parts)) };
    ensure!(!combination.starts_with(NOT_STRICT), "{subject} passes only without {STRICT}");
    require(&subject, target, &sufficient_target(target, family, combination, &types))
}

/// `target` with what it lacks for an op of `family` whose `types` fit `combination`.
fn sufficient_target(target: &TargetEnv, family: &Family, combination: &str, types: &[&str]) -> TargetEnv {
    let is_neutral = combination.starts_with(EITHER_PROFILE);
    let of_types = ELEMENTS.iter().filter(|(name, _)| !is_neutral && types.contains(name)).filter_map(|entry| entry.1);
    // Within blocks, the 8-bit floats come with mxfp.
    let of_types = of_types.filter(|name| family.extension != Some("mxfp") || *name == "bf16");
    let mut extensions: Vec<_> = of_types.chain(combination.starts_with(INT16).then_some("int16")).collect();
    let own_profiles = match is_neutral || !extensions.is_empty() || family.extension == Some("mxfp") {
        true => BOTH_PROFILES,
        false if types.iter().any(|name| name.starts_with('f')) => &["pro_fp"],
        false => &["pro_int"],
    };
    extensions.extend(family.extension);
    extensions.dedup();
    let mut wider = extended(target, &extensions);
    for choices in extensions.into_iter().map(profiles_under).chain([own_profiles]) {
        if !choices.iter().any(|profile| wider.profiles.contains(profile)) {
            wider.profiles.extend(choices.first());
        }
    }
    if combination.starts_with(NEW) {
        wider.version = DRAFT;
    }
    wider
}

/// Refuses if `needed`, which was grown from `target`, has anything more.
fn require(subject: &str, target: &TargetEnv, needed: &TargetEnv) -> Result {
    let profiles = needed.profiles.iter().skip(target.profiles.len()).map(|name| format!("the profile {name}"));
    let extensions = needed.extensions.iter().skip(target.extensions.len()).map(|name| format!("the extension {name}"));
    let version = (needed.version != target.version).then(|| format!("TOSA {}", needed.version));
    let lacking: Vec<_> = profiles.chain(extensions).chain(version).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    Err(allowed_by(reason!("{subject} needs {}, which the target lacks", lacking.join(" and ")), needed))
}

/// "i8 for its input and i32 for its result": each type variable once, unless its values disagree.
fn described(parts: &[(usize, String, String)]) -> String {
    let mut distinct: Vec<_> = parts.iter().collect();
    distinct.sort_by_key(|(position, ..)| *position);
    distinct.dedup_by_key(|(position, name, _)| (*position, name.clone()));
    distinct.iter().map(|(_, name, role)| format!("{name} for {role}")).collect::<Vec<_>>().join(" and ")
}

fn unlisted(family: &Family, parts: &[(usize, String, String)]) -> Reason {
    let role = |position| parts.iter().find(|part| part.0 == position).map(|part| part.2.as_str());
    let roles: Vec<_> = (0..).map_while(role).collect();
    let listed = family.combinations.replace(MARKS, "").replace(' ', "; ").replace('>', ", ").replace('|', "/");
    reason!("no profile or extension defines it with {}", described(parts))
        .note(format!("for {}, TOSA has {listed}", roles.join(", ")))
        .help(format!("convert with tosa.cast, or give tosa-validate the option {ANY_TYPES}"))
}

pub fn check_constant_operands(op: OpView, target: &TargetEnv) -> Result {
    let constants = match op.name() {
        "tosa.table" => 1..2,
        "tosa.mul" | "tosa.pad" => 2..3,
        "tosa.avg_pool2d" | "tosa.negate" | "tosa.slice_shape" => 1..3,
        "tosa.matmul" => 2..4,
        "tosa.conv2d" | "tosa.conv3d" | "tosa.depthwise_conv2d" | "tosa.transpose_conv2d" => 3..5,
        "tosa.rescale" => 1..5,
        _ => 0..0,
    };
    let Some(computed) = constants.map(|index| op.operand(index)).find(|operand| operand.constant().is_none()) else {
        return Ok(());
    };
    require(&format!("{} is not a constant, so it", computed.role()), target, &extended(target, &["dynamic"]))
}

pub fn check_rounding(op: OpView, target: &TargetEnv) -> Result {
    let (mode, extension) = match op.is("tosa.rescale").then(|| op.case("rounding_mode")).transpose()? {
        Some(mode @ "DOUBLE_ROUND") => (mode, "doubleround"),
        Some(mode @ "INEXACT_ROUND") => (mode, "inexactround"),
        _ => return Ok(()),
    };
    require(&format!("its rounding_mode {mode}"), target, &extended(target, &[extension]))
}
