//! The part of an op's row that is plain data: what it takes, gives and promises.

use super::attributes::is_same_name;
use super::{Attr, Attrs, EnumDef, Interfaces, Opcode, Type};
use std::ops::Range;
use std::rc::Rc;

/// The attribute that says how the operands divide, where more than one slot has a free length.
pub const SEGMENT_SIZES: &str = "operandSegmentSizes";

/// The name under which an op that we do not know keeps its `<{...}>`. No attribute in a source can have it.
pub const PROPERTIES: &str = "";

#[derive(Debug)]
pub struct OpSpec {
    pub opcode: Opcode,
    /// One sentence on what the op does.
    pub doc: &'static str,
    pub operands: &'static [Slot],
    /// How many of those have a free length.
    pub free_slots: usize,
    pub results: &'static [Slot],
    pub attributes: &'static [AttrSpec],
    pub regions: &'static [&'static str],
    pub successors: &'static [&'static str],
    pub traits: Traits,
    pub interfaces: Interfaces,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// Ends a block.
        const TERMINATOR = 1;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 1;
        /// Its result is its first declared attribute, or follows from its type if the op stores none.
        const CONSTANT = 1 << 2;
        /// Has no effect beyond its results and those of the ops in its regions.
        const PURE = 1 << 3;
        /// As `PURE`, provided that no operand is a memref.
        const PURE_ON_TENSORS = 1 << 4;
        /// Computes each element from the elements at the same place in its operands.
        const ELEMENTWISE = 1 << 5;
        const COMMUTATIVE = 1 << 6;
        /// Its block names its ops by `sym_name`.
        const SYMBOL_TABLE = 1 << 7;
        /// Its blocks need no terminator, and a value may be used above its definition.
        const GRAPH = 1 << 8;
        /// Each region has at most one block.
        const SINGLE_BLOCK = 1 << 9;
        /// As `ELEMENTWISE`, and what it does to each element is what the same op does to scalars.
        const SCALARIZABLE = 1 << 10 | 1 << 5;
        /// Each element of its result is an element of an operand, unchanged.
        const MOVES_ELEMENTS = 1 << 11;
        /// Sums over a window, in its `acc_type`. A linalg op says that by its loops instead.
        const ACCUMULATES = 1 << 12;
        /// Its region computes one element, rather than a part of the program.
        const SCALAR_BODY = 1 << 13;
        /// Stays valid, with the same results, when an operand's type comes to state more sizes.
        const TAKES_ANY_SHAPE = 1 << 14;
        /// It has its one declared region once for each operand.
        const REGION_PER_OPERAND = 1 << 15;
        /// Its verifier reads more than [`super::Touched`] accounts for, such as a symbol or its operands' operands. So it
        /// runs after every pass.
        const LOOKS_FAR = 1 << 16;
    }
}

/// A set of types, and how to name it after "must be".
#[derive(Clone, Copy, Debug)]
pub struct TypeRule {
    pub wants: &'static str,
    pub accepts: fn(&Type) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Many,
}

/// How a slot's type follows from something else. The verifier checks it, and a template uses it for the types that
/// the syntax leaves out.
#[derive(Clone, Copy, Debug)]
pub enum Tie {
    Free,
    /// The type of the named operand, result or attribute, put through the function.
    To(&'static str, fn(&Type) -> Type),
    Fixed(fn() -> Type),
}

/// A named operand or result, or a run of them.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub name: &'static str,
    pub rule: TypeRule,
    pub count: Count,
    pub tie: Tie,
}

impl Slot {
    pub const fn same_as(self, other: &'static str) -> Self {
        self.derived_from(other, Type::clone)
    }

    pub const fn element_of(self, other: &'static str) -> Self {
        self.derived_from(other, |ty| ty.element().clone())
    }

    pub const fn derived_from(self, other: &'static str, derive: fn(&Type) -> Type) -> Self {
        Self { tie: Tie::To(other, derive), ..self }
    }

    pub const fn always(self, ty: fn() -> Type) -> Self {
        Self { tie: Tie::Fixed(ty), ..self }
    }
}

/// A set of attributes, and how to name it after "must be".
#[derive(Clone, Copy, Debug)]
pub enum AttrRule {
    Where(&'static str, fn(&Attr) -> bool),
    /// The dialect's enum attribute, which a custom syntax writes as a bare word.
    Enum(&'static EnumDef),
    /// An `i64` that indexes these words, which a custom syntax writes instead.
    Keyword(&'static [&'static str]),
    /// An `i32` with a bit for each of these flags, which a custom syntax writes by name.
    Mask(&'static EnumDef),
}

impl AttrRule {
    pub fn accepts(&self, attr: &Attr) -> bool {
        match (self, attr) {
            (Self::Where(_, accepts), _) => accepts(attr),
            (Self::Enum(wanted), Attr::Enum(found, _)) => wanted == found,
            (Self::Keyword(words), Attr::Int(index, ty)) => {
                *ty == Type::I64 && (0..words.len() as i128).contains(index)
            }
            (Self::Mask(def), Attr::Int(mask, Type::I32)) => (0..1 << def.cases.len()).contains(mask),
            _ => false,
        }
    }

    pub fn wants(&self) -> String {
        match self {
            Self::Where(wants, _) => (*wants).to_owned(),
            Self::Enum(def) => format!("#{}<...> with one of {}", def.name, def.cases.join(", ")),
            Self::Keyword(words) => format!("an i64 from 0 that stands for one of {}", words.join(", ")),
            Self::Mask(def) => format!("an i32 with a bit for each of {}", def.cases.join(", ")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Presence {
    Required,
    Optional,
    /// Where it is not written it has this value, which the generic form shows. Ops do not store that value.
    Default(fn() -> Attr),
    /// Where it is not written it has this value, but it stays absent. A custom syntax leaves that value out.
    Implied(fn() -> Attr),
}

#[derive(Clone, Copy, Debug)]
pub struct AttrSpec {
    pub name: &'static str,
    pub rule: AttrRule,
    pub presence: Presence,
}

impl AttrSpec {
    pub fn fallback(&self) -> Option<Attr> {
        match self.presence {
            Presence::Default(value) | Presence::Implied(value) => Some(value()),
            Presence::Required | Presence::Optional => None,
        }
    }
}

impl OpSpec {
    pub const fn name(&self) -> &'static str {
        self.opcode.name()
    }

    pub fn attribute(&self, name: &str) -> Option<&'static AttrSpec> {
        self.attributes.iter().find(|attribute| is_same_name(attribute.name, name))
    }

    pub fn has_segments(&self) -> bool {
        self.free_slots > 1
    }

    /// Whether the generic form puts this attribute in `<{...}>`.
    pub fn is_inherent(&self, name: &str) -> bool {
        self.attribute(name).is_some() || (name == SEGMENT_SIZES && self.has_segments())
    }

    /// Which of `total` operands are in the slot at `index`.
    pub fn operand_range(&self, index: usize, total: usize, attrs: &Attrs) -> Range<usize> {
        if !self.has_segments() {
            return range_of(self.operands, index, total);
        }
        let mut sizes = attrs.get(SEGMENT_SIZES).and_then(Attr::as_ints).unwrap_or(&[]).iter();
        let add = |sum: usize, size: &i64| sum.saturating_add(*size as usize).min(total);
        let start = sizes.by_ref().take(index).fold(0, add);
        start..sizes.take(1).fold(start, add)
    }

    pub fn result_range(&self, index: usize, total: usize) -> Range<usize> {
        range_of(self.results, index, total)
    }
}

/// The one slot of free length takes what the others leave.
fn range_of(slots: &[Slot], index: usize, total: usize) -> Range<usize> {
    if total == slots.len() {
        return index..index + 1;
    }
    let spare = total.saturating_sub(slots.iter().filter(|slot| slot.count == Count::One).count());
    let sum = |count: usize| {
        let lengths = slots.iter().take(count).map(|slot| if slot.count == Count::One { 1 } else { spare });
        lengths.sum::<usize>().min(total)
    };
    sum(index)..sum(index + 1)
}

#[derive(Clone, Debug)]
pub enum OpKind {
    /// The spec, and the number of its row in the tables of the floors above.
    Known(&'static OpSpec, u16),
    /// An op without a row: of another dialect, or of another version of TOSA.
    Unknown(Rc<String>),
}

impl PartialEq for OpKind {
    fn eq(&self, other: &Self) -> bool {
        self.row() == other.row() && (self.row().is_some() || self.name() == other.name())
    }
}

impl Eq for OpKind {}

impl std::hash::Hash for OpKind {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Self::Known(_, row) => row.hash(state),
            Self::Unknown(name) => name.hash(state),
        }
    }
}

impl OpKind {
    pub fn name(&self) -> &str {
        match self {
            Self::Known(spec, _) => spec.name(),
            Self::Unknown(name) => name,
        }
    }

    pub fn opcode(&self) -> Opcode {
        self.spec().map_or(Opcode::UNKNOWN, |spec| spec.opcode)
    }

    pub fn spec(&self) -> Option<&'static OpSpec> {
        match self {
            Self::Known(spec, _) => Some(spec),
            Self::Unknown(_) => None,
        }
    }

    pub fn row(&self) -> Option<usize> {
        match self {
            Self::Known(_, row) => Some((*row).into()),
            Self::Unknown(_) => None,
        }
    }

    pub fn dialect(&self) -> &str {
        let name = self.name();
        &name[..name.bytes().position(|byte| byte == b'.').unwrap_or(0)]
    }

    pub fn has(&self, traits: Traits) -> bool {
        self.spec().is_some_and(|spec| spec.traits.contains(traits))
    }
}
