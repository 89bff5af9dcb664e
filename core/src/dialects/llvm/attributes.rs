//! The LLVM dialect's attributes, and those that several of its ops declare.

use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{defaulted, implied, optional};
use crate::dialects::rules::{I64_ATTR, UNIT_ATTR};
use crate::ir::{Attr, AttrRule, AttrSpec, EnumDef, Foreign, NewOp, OpView, Type};
use crate::text::{Parser, Printer};

pub const ENUMS: &[&EnumDef] = &[&FAST_MATH_FLAGS, &LINKAGE, &CALLING_CONVENTION, &TAIL_CALL];

pub static FAST_MATH_FLAGS: EnumDef = EnumDef {
    name: "llvm.fastmath",
    cases: &["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"],
    flags: Some((", ", Some("fast"))),
};
static OVERFLOW_FLAGS: EnumDef = EnumDef { name: "llvm.overflow", cases: &["nsw", "nuw"], flags: Some((", ", None)) };

/// The bits of `overflowFlags`, which is an `i32`.
pub const NO_SIGNED_WRAP: i32 = 1;
pub const NO_UNSIGNED_WRAP: i32 = 2;

#[rustfmt::skip]
pub static LINKAGE: EnumDef = EnumDef {
    name: "llvm.linkage",
    cases: &[
        "external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal",
        "private", "extern_weak", "common",
    ],
    flags: None,
};
static CALLING_CONVENTION: EnumDef =
    EnumDef { name: "llvm.cconv", cases: &["ccc", "fastcc", "coldcc", "tailcc"], flags: None };
static TAIL_CALL: EnumDef =
    EnumDef { name: "llvm.tailcallkind", cases: &["none", "tail", "musttail", "notail"], flags: None };

pub const FAST_MATH: AttrSpec =
    defaulted("fastmathFlags", AttrRule::Enum(&FAST_MATH_FLAGS), || Attr::Enum(&FAST_MATH_FLAGS, 0));
pub const OVERFLOW: AttrSpec = defaulted("overflowFlags", AttrRule::Mask(&OVERFLOW_FLAGS), || Attr::int(0, &Type::I32));
pub const ALIGNMENT: AttrSpec = optional("alignment", I64_ATTR);
pub const LINKED: AttrSpec = defaulted("linkage", AttrRule::Enum(&LINKAGE), || Attr::Enum(&LINKAGE, 0));
pub const CONVENTION: AttrSpec =
    defaulted("CConv", AttrRule::Enum(&CALLING_CONVENTION), || Attr::Enum(&CALLING_CONVENTION, 0));
pub const TAIL: AttrSpec = defaulted("TailCallKind", AttrRule::Enum(&TAIL_CALL), || Attr::Enum(&TAIL_CALL, 0));
pub const VISIBILITY: AttrSpec =
    defaulted("visibility_", AttrRule::Keyword(&["default", "hidden", "protected"]), first);
pub const UNNAMED_ADDRESS: AttrSpec =
    implied("unnamed_addr", AttrRule::Keyword(&["named_addr", "local_unnamed_addr", "unnamed_addr"]), first);
pub const MEMORY_EFFECTS: AttrSpec = optional(
    "memory_effects",
    AttrRule::Where("#llvm.memory_effects<...>", |attr| attr.data::<MemoryEffects>().is_some()),
);

pub const fn unit(name: &'static str) -> AttrSpec {
    optional(name, UNIT_ATTR)
}

/// The first word of an [`AttrRule::Keyword`].
pub fn first() -> Attr {
    Attr::int(0, &Type::I64)
}

/// `#llvm.zero` and its like: a constant of any type, all of whose parts are alike.
#[derive(Clone, Copy)]
pub enum Filling {
    Zero,
    Undef,
    Poison,
}

impl Filling {
    pub const ALL: [Self; 3] = [Self::Zero, Self::Undef, Self::Poison];

    fn mnemonic(self) -> &'static str {
        match self {
            Self::Zero => "zero",
            Self::Undef => "undef",
            Self::Poison => "poison",
        }
    }

    pub fn attr(self) -> Attr {
        Attr::Dialect(Foreign::new(format!("#llvm.{}", self.mnemonic()), self))
    }

    pub fn of(attr: &Attr) -> Option<Self> {
        attr.data().copied()
    }
}

struct MemoryEffects;

const KINDS_OF_MEMORY: [&str; 6] = ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"];
const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

fn memory_effects(accesses: [&str; 6]) -> Attr {
    let entries: Vec<_> = KINDS_OF_MEMORY.iter().zip(accesses).map(|(kind, how)| format!("{kind} = {how}")).collect();
    Attr::Dialect(Foreign::new(format!("#llvm.memory_effects<{}>", entries.join(", ")), MemoryEffects))
}

/// The `memory_effects` of a function that neither reads nor writes.
pub fn no_memory_effects() -> Attr {
    memory_effects(["none"; 6])
}

pub fn read(p: &mut Parser, mnemonic: &str) -> Result<Option<Attr>> {
    if mnemonic != "memory_effects" {
        return Ok(Filling::ALL.into_iter().find(|filling| filling.mnemonic() == mnemonic).map(Filling::attr));
    }
    let mut accesses = [""; 6];
    p.list("<", ">", |p| {
        let kind = p.one_of(&KINDS_OF_MEMORY)?;
        ensure!(accesses[kind].is_empty(), "'{}' is given twice", KINDS_OF_MEMORY[kind]);
        p.expect("=")?;
        accesses[kind] = ACCESSES[p.one_of(&ACCESSES)?];
        Ok(())
    })?;
    ensure!(!accesses.contains(&""), "memory effects must be given for each of {}", KINDS_OF_MEMORY.join(", "));
    Ok(Some(memory_effects(accesses)))
}

/// Reads each of these attributes, which a custom syntax writes as a bare word unless it has its usual value.
pub fn parse_words(p: &mut Parser, op: &mut NewOp, attributes: &[AttrSpec]) -> Result {
    for attribute in attributes {
        let words = match attribute.rule {
            AttrRule::Enum(def) => def.cases,
            AttrRule::Keyword(words) => words.get(1..).unwrap_or_default(),
            _ => &[],
        };
        let written = words.iter().any(|word| p.at(word)).then(|| p.compact_attr(attribute)).transpose()?;
        written.or_else(|| attribute.fallback()).into_iter().for_each(|attr| op.attrs.set(attribute.name, attr));
    }
    Ok(())
}

pub fn print_words(p: &mut Printer, op: OpView, attributes: &[AttrSpec]) {
    for attribute in attributes {
        let is_unusual = op.attr(attribute.name).is_some_and(|attr| Some(attr) != attribute.fallback().as_ref());
        if is_unusual && let Ok(word) = op.case(attribute.name) {
            p.text(" ").text(word);
        }
    }
}
