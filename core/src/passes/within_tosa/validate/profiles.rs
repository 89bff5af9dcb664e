//! Whether TOSA defines an op for its types, and whether the target has the profile and extensions that this takes.

use super::supported_types::{Combination, Exception, Family};
use super::target::{BOTH_PROFILES, DRAFT, allowed_by, extended};
use super::{ANY_TYPES, STRICT};
use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::dialects::quant::Storage;
use crate::dialects::tosa;
use crate::dialects::tosa::{attributes::TargetEnv, shape_rank};
use crate::ir::{Attr, AttrSpec, OpView, Type, ValueView};
use crate::sorting::Sorting;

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

pub fn check_elements(op: OpView, strict: bool) -> Result {
    for value in op.operands().chain(op.results()).filter(|value| shape_rank(value.ty()).is_none()) {
        let element = value.element();
        let name = element.to_string();
        let is_tolerated = !strict && op.is(tosa::RESCALE) && matches!(&*name, "ui8" | "ui16" | "ui32");
        if is_tolerated || ELEMENTS.iter().any(|&(known, _)| known == name) {
            continue;
        }
        let reason = reason!("{} has elements of {element}, a type that no profile or extension has", value.role());
        return Err(match *element {
            Type::F64 => reason.run_first("tosa-narrow-f64-to-f32"),
            _ if element.is_unsigned_int() => reason.run_first("tosa-convert-integer-type-to-signless"),
            _ if Storage::of(element).is_some() => reason
                .help("write the integer type that it is stored as: TOSA keeps scales and zero points in operands"),
            _ => reason,
        });
    }
    Ok(())
}

/// An element type that helps to choose an op's combination.
struct Part {
    column: usize,
    name: String,
    role: String,
}

fn typed_parts(op: OpView, family: &Family) -> Vec<Part> {
    let Some(spec) = op.kind().spec() else { return Vec::new() };
    let operands = spec.operands.iter().flat_map(|slot| op.slot(slot.name).map(|operand| (slot.name, operand)));
    let results = spec.results.iter().map(|slot| slot.name).zip(op.results());
    let of_value = |(name, value): (&'static str, ValueView)| (name, value.element().clone(), value.role());
    let of_attribute = |attribute: &AttrSpec| {
        Some((
            attribute.name,
            op.attr(attribute.name).and_then(Attr::as_type)?.clone(),
            format!("its {}", attribute.name),
        ))
    };
    let typed =
        operands.map(of_value).chain(spec.attributes.iter().filter_map(of_attribute)).chain(results.map(of_value));
    let part = |(slot, element, role): (&str, Type, String)| {
        // A sign makes no other combination.
        let name = element.to_string().trim_start_matches('u').to_owned();
        Some(Part { column: family.column_of(slot)?, name, role })
    };
    let mut parts: Vec<_> = typed.filter(|(_, element, _)| shape_rank(element).is_none()).filter_map(part).collect();
    parts.order_by_key(|part| part.column);
    parts.dedup_by(|a, b| a.column == b.column && a.name == b.name);
    parts
}

/// The family's combinations that agree with all of `parts`.
fn fitting(family: &Family, parts: &[Part]) -> impl Iterator<Item = &'static Combination> {
    let is_consistent = parts.is_sorted_by(|a, b| a.column < b.column);
    family.combinations.iter().filter(move |combination| {
        is_consistent && parts.iter().all(|part| combination.allows(part.column, &part.name))
    })
}

/// Checks that the op's types go together, unless `any_types`, and that `target`, if given, supports them.
pub fn check_combination(op: OpView, target: Option<&TargetEnv>, any_types: bool) -> Result {
    let Some(family) = Family::of(op.opcode()) else { return Ok(()) };
    let parts = if family.combinations.iter().all(|combination| combination.types.is_empty()) {
        Vec::new()
    } else {
        typed_parts(op, family)
    };
    let Some(combination) = fitting(family, &parts).next() else {
        return match (target, family.extension) {
            _ if !any_types => Err(unlisted(family, &parts)),
            // The draft's own ops need their profile whatever their types.
            (Some(target), Some(extension @ ("mxfp" | "shape"))) => {
                require("it", target, &with_one_of(target.clone(), profiles_under(extension)))
            }
            _ => Ok(()),
        };
    };
    let Some(target) = target else { return Ok(()) };
    let subject = if parts.is_empty() { "it".to_owned() } else { format!("with {}, it", described(&parts)) };
    ensure!(combination.exception != Some(Exception::NotStrict), "{subject} passes only without {STRICT}");
    let types: Vec<_> = parts.iter().map(|part| part.name.as_str()).collect();
    require(&subject, target, &sufficient_target(target, family, combination, &types))
}

/// `target` with what it lacks for an op of `family` whose `types` fit `combination`.
fn sufficient_target(target: &TargetEnv, family: &Family, combination: &Combination, types: &[&str]) -> TargetEnv {
    let is_neutral = combination.exception == Some(Exception::EitherProfile) || types.is_empty();
    let of_types = ELEMENTS.iter().filter(|(name, _)| !is_neutral && types.contains(name)).filter_map(|entry| entry.1);
    // Within blocks, the 8-bit floats come with mxfp.
    let of_types = of_types.filter(|name| family.extension != Some("mxfp") || *name == "bf16");
    let mut extensions: Vec<_> =
        of_types.chain((combination.exception == Some(Exception::Int16)).then_some("int16")).collect();
    let own_profiles = match is_neutral || !extensions.is_empty() || family.extension == Some("mxfp") {
        true => BOTH_PROFILES,
        false if types.iter().any(|name| name.starts_with('f')) => &["pro_fp"],
        false => &["pro_int"],
    };
    extensions.extend(family.extension);
    extensions.dedup();
    let profiles = extensions.iter().copied().map(profiles_under).chain([own_profiles]);
    let mut wider = profiles.fold(extended(target, &extensions), with_one_of);
    if combination.exception == Some(Exception::Draft) {
        wider.version = DRAFT;
    }
    wider
}

fn with_one_of(mut target: TargetEnv, profiles: &[&'static str]) -> TargetEnv {
    if !profiles.iter().any(|profile| target.profiles.contains(profile)) {
        target.profiles.extend(profiles.first());
    }
    target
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
    Err(allowed_by(reason!("{subject} needs {}, which the target lacks", in_words(&lacking)), needed))
}

/// "a, b and c".
fn in_words(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

fn described(parts: &[Part]) -> String {
    in_words(&parts.iter().map(|part| format!("{} for {}", part.name, part.role)).collect::<Vec<_>>())
}

/// Names the first type that does not go with those before it, and the types that would.
fn unlisted(family: &Family, parts: &[Part]) -> Reason {
    let fit = (1..=parts.len()).take_while(|&count| fitting(family, &parts[..count]).next().is_some()).count();
    let (before, rest) = parts.split_at(fit);
    let note = rest.first().map(|misfit| {
        if let Some(twin) = before.iter().find(|part| part.column == misfit.column) {
            return format!("{} must have the same elements as {}", misfit.role, twin.role);
        }
        let is_listed =
            |name: &&str| fitting(family, before).any(|combination| combination.allows(misfit.column, name));
        let listed: Vec<_> = ELEMENTS.iter().map(|&(name, _)| name).filter(is_listed).collect();
        let given = if before.is_empty() { String::new() } else { format!("with {}, ", described(before)) };
        format!("{given}{} can have {}", misfit.role, listed.join(", "))
    });
    let reason = reason!("no profile or extension defines it with {}", described(parts))
        .help(format!("convert with tosa.cast, or give tosa-validate the option {ANY_TYPES}"));
    note.into_iter().fold(reason, Reason::note)
}

pub fn check_constant_operands(op: OpView, target: &TargetEnv) -> Result {
    let constants = match op.opcode() {
        tosa::TABLE => 1..2,
        tosa::MUL | tosa::PAD => 2..3,
        tosa::AVG_POOL2D | tosa::NEGATE | tosa::SLICE_SHAPE => 1..3,
        tosa::MATMUL => 2..4,
        tosa::CONV2D | tosa::CONV3D | tosa::DEPTHWISE_CONV2D | tosa::TRANSPOSE_CONV2D => 3..5,
        tosa::RESCALE => 1..5,
        _ => 0..0,
    };
    let Some(computed) = constants.map(|index| op.operand(index)).find(|operand| operand.constant().is_none()) else {
        return Ok(());
    };
    require(&format!("{} is not a constant, so it", computed.role()), target, &extended(target, &["dynamic"]))
}

pub fn check_rounding(op: OpView, target: &TargetEnv) -> Result {
    let (mode, extension) = match op.is(tosa::RESCALE).then(|| op.case("rounding_mode")).transpose()? {
        Some(mode @ "DOUBLE_ROUND") => (mode, "doubleround"),
        Some(mode @ "INEXACT_ROUND") => (mode, "inexactround"),
        _ => return Ok(()),
    };
    require(&format!("its rounding_mode {mode}"), target, &extended(target, &[extension]))
}
