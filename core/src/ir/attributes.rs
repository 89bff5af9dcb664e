//! Attributes: the constant data on ops. Cloning is O(1).

use super::{AffineMap, Dense, Foreign, IntegerSet, Location, Type};
use crate::numeric::Float;
use std::any::Any;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub type Name = Cow<'static, str>;

/// Quicker than `==`: equal names are mostly the very same literal, and others differ within their first bytes.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.as_ptr() == b.as_ptr() || a.bytes().zip(b.bytes()).all(|(a, b)| a == b))
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    Unit,
    /// Always as [`Type::wrap`] gives it; [`Attr::int`] sees to that.
    Int(i128, Type),
    Float(Float),
    /// Bytes, since escapes can spell anything. The type is `none` unless one was written.
    String(Rc<[u8]>, Type),
    Type(Type),
    Array(Rc<[Attr]>),
    Dict(Attrs),
    /// `array<i64: 1, 2>`: the element type, and the integers or the floats' bits.
    DenseArray(Type, Rc<[i64]>),
    Dense(Rc<Dense>),
    /// `dense_resource<name>`. The module holds the data, if it was not elided.
    Resource(Rc<str>, Type),
    /// A constant that no pass reads, kept as text: sparse or string elements, and numbers wider than we compute with.
    Verbatim(Rc<str>, Type),
    /// `@outer::@inner`.
    Symbol(Rc<[String]>),
    Map(Rc<AffineMap>),
    Set(Rc<IntegerSet>),
    /// A memref's strides and offset.
    Strided(Rc<[i64]>, i64),
    Location(Rc<Location>),
    Distinct(u64, Rc<Attr>),
    /// The index of a case, or for flags a mask of cases.
    Enum(&'static EnumDef, u32),
    Dialect(Rc<Foreign>),
}

/// An attribute that is written `#dialect.mnemonic<case>`.
#[derive(Debug)]
pub struct EnumDef {
    /// `dialect.mnemonic`.
    pub name: &'static str,
    pub cases: &'static [&'static str],
    /// Present for a set of flags: what is written between two, and the name for all of them if there is one.
    /// The empty set is `none`.
    pub flags: Option<(&'static str, Option<&'static str>)>,
}

impl PartialEq for EnumDef {
    fn eq(&self, other: &Self) -> bool {
        is_same_name(self.name, other.name)
    }
}

impl Eq for EnumDef {}

impl Hash for EnumDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.len().hash(state);
    }
}

impl EnumDef {
    /// The index of a case, or the mask of a flag.
    pub fn value_of(&self, case: &str) -> Option<u32> {
        let index = self.cases.iter().position(|known| *known == case).map(|index| index as u32);
        match self.flags {
            None => index,
            Some(_) if case == "none" => Some(0),
            Some((_, all)) if all == Some(case) => Some((1 << self.cases.len()) - 1),
            Some(_) => index.map(|index| 1 << index),
        }
    }

    /// The attribute for a case that the caller knows to exist.
    pub fn case(&'static self, case: &str) -> Attr {
        debug_assert!(self.value_of(case).is_some(), "{} has no case {case}", self.name);
        Attr::Enum(self, self.value_of(case).unwrap_or(0))
    }
}

impl Attr {
    pub fn int(value: impl Into<i128>, ty: &Type) -> Self {
        Self::Int(ty.wrap(value.into()), ty.clone())
    }

    pub fn bool(value: bool) -> Self {
        Self::Int(value.into(), Type::I1)
    }

    /// `value` as a scalar of a float or integer type, rounded or cut to fit.
    pub fn number(value: f64, ty: &Type) -> Self {
        match ty {
            Type::Float(kind) => Self::Float(Float::new(*kind, value)),
            _ => Self::int(value as i128, ty),
        }
    }

    pub fn string(text: &str) -> Self {
        Self::String(text.as_bytes().into(), Type::None)
    }

    pub fn symbol(name: &str) -> Self {
        Self::Symbol([name.to_owned()].into())
    }

    pub fn array(items: impl IntoIterator<Item = Attr>) -> Self {
        Self::Array(items.into_iter().collect())
    }

    /// `array<i64: ...>`.
    pub fn i64s(values: &[i64]) -> Self {
        Self::DenseArray(Type::I64, values.into())
    }

    /// `array<i32: ...>`.
    pub fn i32s(values: &[i64]) -> Self {
        Self::DenseArray(Type::I32, values.into())
    }

    /// The type of an attribute that has one, which is what a constant may hold.
    pub fn ty(&self) -> Option<Type> {
        match self {
            Self::Int(_, ty) | Self::String(_, ty) | Self::Resource(_, ty) | Self::Verbatim(_, ty) => Some(ty.clone()),
            Self::Float(float) => Some(Type::Float(float.kind)),
            Self::Dense(dense) => Some(dense.ty().clone()),
            _ => None,
        }
    }

    pub fn is_elements(&self) -> bool {
        matches!(self, Self::Dense(_) | Self::Resource(..) | Self::Verbatim(_, Type::Shaped(_)))
    }

    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int(value, _) => Some(*value),
            _ => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_int()?.try_into().ok()
    }

    pub fn as_float(&self) -> Option<Float> {
        match self {
            Self::Float(float) => Some(*float),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(bytes, _) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<&Type> {
        match self {
            Self::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The integers of an `array<...>`.
    pub fn as_ints(&self) -> Option<&[i64]> {
        match self {
            Self::DenseArray(Type::Int(_), values) => Some(values),
            _ => None,
        }
    }

    pub fn as_dense(&self) -> Option<&Dense> {
        match self {
            Self::Dense(dense) => Some(dense),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&AffineMap> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The name in a symbol reference of one part.
    pub fn as_symbol(&self) -> Option<&str> {
        match self {
            Self::Symbol(path) if path.len() == 1 => Some(&path[0]),
            _ => None,
        }
    }

    /// The case of an enum that is not a set of flags.
    pub fn as_case(&self) -> Option<&'static str> {
        match self {
            Self::Enum(def, index) if def.flags.is_none() => def.cases.get(*index as usize).copied(),
            _ => None,
        }
    }

    /// The dialect's own reading of this attribute, if it is a `T`.
    pub fn data<T: Any>(&self) -> Option<&T> {
        match self {
            Self::Dialect(foreign) => foreign.data.downcast_ref(),
            _ => None,
        }
    }

    /// An integer or a float itself, or the one that a splat repeats.
    pub fn scalar_or_splat(&self) -> Option<Attr> {
        match self {
            Self::Int(..) | Self::Float(_) => Some(self.clone()),
            Self::Dense(dense) => dense.splat_value(),
            _ => None,
        }
    }
}

impl From<Dense> for Attr {
    fn from(dense: Dense) -> Self {
        Self::Dense(Rc::new(dense))
    }
}

impl From<AffineMap> for Attr {
    fn from(map: AffineMap) -> Self {
        Self::Map(Rc::new(map))
    }
}

/// Named attributes, sorted by name. Copies share their entries until one is changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(Option<Rc<Vec<(Name, Attr)>>>);

impl Attrs {
    pub fn entries(&self) -> &[(Name, Attr)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Attr)> {
        self.entries().iter().map(|(name, attr)| (&**name, attr))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.entries().binary_search_by(|(known, _)| (**known).cmp(name))
    }

    pub fn get(&self, name: &str) -> Option<&Attr> {
        // Most names differ in length, so among a few a scan beats a search.
        match self.entries() {
            few if few.len() <= 8 => few.iter().find(|(known, _)| is_same_name(known, name)).map(|(_, attr)| attr),
            many => self.position(name).ok().map(|index| &many[index].1),
        }
    }

    pub fn set(&mut self, name: impl Into<Name>, attr: Attr) {
        let name = name.into();
        let position = self.position(&name);
        let entries = Rc::make_mut(self.0.get_or_insert_with(|| Rc::new(Vec::with_capacity(1))));
        match position {
            Ok(index) => entries[index].1 = attr,
            Err(index) => entries.insert(index, (name, attr)),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Attr> {
        let index = self.position(name).ok()?;
        let entries = Rc::make_mut(self.0.as_mut()?);
        let (_, attr) = entries.remove(index);
        if entries.is_empty() {
            self.0 = None;
        }
        Some(attr)
    }

    /// Sets every entry of `other`.
    pub fn extend(&mut self, other: &Attrs) {
        if self.is_empty() {
            *self = other.clone();
        } else {
            other.entries().iter().for_each(|(name, attr)| self.set(name.clone(), attr.clone()));
        }
    }
}
