//! TOSA's attributes, and the sets of attributes that its rows ask for.

use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{defaulted, implied, required};
use crate::dialects::rules::{BOOL_ATTR, I32_ATTR};
use crate::ir::{Attr, AttrRule, AttrSpec, EnumDef, Foreign, Type};
use crate::sorting::Sorting;
use crate::text::Parser;

const fn cases(name: &'static str, cases: &'static [&'static str]) -> EnumDef {
    EnumDef { name, cases, flags: None }
}

pub static NAN_MODES: EnumDef = cases("tosa.nan_mode", &["PROPAGATE", "IGNORE"]);
pub static RESIZE_MODES: EnumDef = cases("tosa.resize_mode", &["NEAREST_NEIGHBOR", "BILINEAR"]);
pub static ROUNDING_MODES: EnumDef = cases("tosa.rounding_mode", &["SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"]);
pub static BLOCK_SIZES: EnumDef = cases("tosa.block_size", &["BLOCK_SIZE_32"]);
pub static VERSIONS: EnumDef = cases("tosa.specification_version", &["1.0", "1.1.draft"]);
pub static LEVELS: EnumDef = cases("tosa.level", &["none", "8k"]);
pub static PROFILES: EnumDef = cases("tosa.prof", &["none", "pro_int", "pro_fp"]);
#[rustfmt::skip]
pub static EXTENSIONS: EnumDef = cases("tosa.ext", &[
    "none", "int16", "int4", "bf16", "fp8e4m3", "fp8e5m2", "fft", "variable", "controlflow", "doubleround",
    "inexactround", "dynamic", "mxfp", "int64", "shape",
]);

pub(super) const ENUMS: &[&EnumDef] =
    &[&NAN_MODES, &RESIZE_MODES, &ROUNDING_MODES, &BLOCK_SIZES, &VERSIONS, &LEVELS, &PROFILES, &EXTENSIONS];

pub(super) const AXIS: AttrSpec = required("axis", I32_ATTR);
pub(super) const NAN_MODE: AttrSpec = defaulted("nan_mode", AttrRule::Enum(&NAN_MODES), || NAN_MODES.case("PROPAGATE"));
pub(super) const BLOCK_SIZE: AttrSpec = required("block_size", AttrRule::Enum(&BLOCK_SIZES));
pub(super) const LOCAL_BOUND: AttrSpec = implied("local_bound", BOOL_ATTR, || Attr::bool(false));
pub(super) const ACC_TYPE: AttrSpec = required(
    "acc_type",
    AttrRule::Where("one of the types i32, i48, f16 and f32", |attr| {
        attr.as_type().is_some_and(|ty| [Type::I32, super::types::I48, super::types::F16, Type::F32].contains(ty))
    }),
);

fn is_array_of<const N: usize>(attr: &Attr) -> bool {
    matches!(attr, Attr::DenseArray(Type::I64, values) if values.len() == N)
}

pub(super) const TWO_I64S: AttrRule = AttrRule::Where("an array<i64: ...> of 2 entries", is_array_of::<2>);
pub(super) const THREE_I64S: AttrRule = AttrRule::Where("an array<i64: ...> of 3 entries", is_array_of::<3>);
pub(super) const FOUR_I64S: AttrRule = AttrRule::Where("an array<i64: ...> of 4 entries", is_array_of::<4>);
pub(super) const SIX_I64S: AttrRule = AttrRule::Where("an array<i64: ...> of 6 entries", is_array_of::<6>);
pub(super) const INDEX_ELEMENTS: AttrRule = AttrRule::Where("a dense<...> tensor of index", |attr| {
    attr.as_dense().is_some_and(|dense| *dense.ty().element() == Type::Index)
});

/// `#tosa.target_env`: what the machine that runs a module supports. Each word is a case of its enum above.
#[derive(Clone, Debug)]
pub struct TargetEnv {
    pub version: &'static str,
    pub level: &'static str,
    pub profiles: Vec<&'static str>,
    pub extensions: Vec<&'static str>,
}

impl From<TargetEnv> for Attr {
    fn from(env: TargetEnv) -> Self {
        let level = if env.level == "none" { "none".to_owned() } else { format!("\"{}\"", env.level) };
        let spelling = format!(
            "#tosa.target_env<specification_version = \"{}\", level = {level}, profiles = [{}], extensions = [{}]>",
            env.version,
            env.profiles.join(", "),
            env.extensions.join(", ")
        );
        Self::Dialect(Foreign::new(spelling, env))
    }
}

/// The named zero points of a `#tosa.conv_quant` or its like, which ops carried before these became operands.
pub type ZeroPoints = Vec<(&'static str, i64)>;

pub(super) fn read(p: &mut Parser, mnemonic: &str) -> Result<Option<Attr>> {
    let names: &[&str] = match mnemonic {
        "target_env" => return p.within("<", ">", read_target_env).map(|env| Some(env.into())),
        "unary_quant" => &["input_zp", "output_zp"],
        "conv_quant" => &["input_zp", "weight_zp"],
        "matmul_quant" => &["a_zp", "b_zp"],
        "pad_quant" => &["input_zp"],
        _ => return Ok(None),
    };
    let mut entries = p.list("<", ">", |p| {
        let position = p.one_of(names)?;
        p.expect("=")?;
        Ok((position, p.integer()?))
    })?;
    entries.order();
    let is_complete = entries.iter().map(|&(position, _)| position).eq(0..names.len());
    ensure!(is_complete, "#tosa.{mnemonic} must give {}, once each", names.join(" and "));
    let zero_points: ZeroPoints = names.iter().zip(entries).map(|(&name, (_, value))| (name, value)).collect();
    let texts: Vec<_> = zero_points.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    Ok(Some(Attr::Dialect(Foreign::new(format!("#tosa.{mnemonic}<{}>", texts.join(", ")), zero_points))))
}

fn read_target_env(p: &mut Parser) -> Result<TargetEnv> {
    let lead = |p: &mut Parser, tokens: &[&str]| tokens.iter().try_for_each(|token| p.expect(token));
    let case = |p: &mut Parser, def: &'static EnumDef| Ok(p.enum_value(def)?.as_case().unwrap_or_default());
    lead(p, &["specification_version", "="])?;
    let version = case(p, &VERSIONS)?;
    lead(p, &[",", "level", "="])?;
    let level = case(p, &LEVELS)?;
    lead(p, &[",", "profiles", "="])?;
    let profiles = p.list("[", "]", |p| case(p, &PROFILES))?;
    lead(p, &[",", "extensions", "="])?;
    let extensions = p.list("[", "]", |p| case(p, &EXTENSIONS))?;
    Ok(TargetEnv { version, level, profiles, extensions })
}
