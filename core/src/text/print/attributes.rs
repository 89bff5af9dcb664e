//! Writes attributes and locations.

use super::floats::float_text;
use super::writer::Writer;
use crate::ir::{Attr, EnumDef, Location, Type};
use crate::numeric::{Float, FloatKind};
use std::rc::Rc;

impl Writer<'_> {
    /// Writes the alias of `attr`, if it is of a kind that has one.
    fn alias(&mut self, attr: &Attr) -> bool {
        let Some(visit) = self.aliases.as_mut().and_then(|aliases| aliases.enter(attr)) else { return false };
        if visit.must_look_inside {
            self.aside(|w| w.attr_in_place(attr));
        }
        let Some((prefix, number)) = self.aliases.as_mut().map(|aliases| aliases.leave(visit)) else { return false };
        self.text(prefix);
        if number > 0 {
            self.number(number);
        }
        true
    }

    pub(super) fn alias_definitions(&mut self, deferred: bool) -> &mut Self {
        let Some(aliases) = &mut self.aliases else { return self };
        aliases.deferring = true;
        for attr in aliases.to_define(deferred) {
            self.attr(&attr).text(" = ").attr_in_place(&attr).text("\n");
        }
        self
    }

    pub fn attr(&mut self, attr: &Attr) -> &mut Self {
        if self.alias(attr) { self } else { self.attr_in_place(attr) }
    }

    /// In a list, a number leaves out the type that it would be read with anyway.
    pub fn attr_in_list(&mut self, attr: &Attr) -> &mut Self {
        match attr {
            Attr::Int(_, Type::I64) => self.scalar(attr),
            Attr::Float(float) if float.kind == FloatKind::F64 && !float_text(*float).starts_with("0x") => {
                self.scalar(attr)
            }
            _ => self.attr(attr),
        }
    }

    /// An integer or a float, without its type.
    pub fn scalar(&mut self, scalar: &Attr) -> &mut Self {
        match scalar {
            Attr::Int(value, Type::I1) => self.text(if *value == 0 { "false" } else { "true" }),
            Attr::Int(value, ty) if ty.is_unsigned_int() => self.display(*value as u128),
            Attr::Int(value, _) => match i64::try_from(*value) {
                Ok(small) => self.number(small),
                Err(_) => self.display(value),
            },
            Attr::Float(float) => self.text(&float_text(*float)),
            other => self.attr(other),
        }
    }

    pub(super) fn attr_in_place(&mut self, attr: &Attr) -> &mut Self {
        match attr {
            Attr::Unit => self.text("unit"),
            Attr::Int(_, Type::I1) => self.scalar(attr),
            Attr::Int(_, ty) => self.scalar(attr).text(" : ").ty(ty),
            Attr::Float(float) => self.scalar(attr).text(" : ").text(float.kind.name()),
            Attr::String(bytes, Type::None) => self.string(bytes),
            Attr::String(bytes, ty) => self.string(bytes).text(" : ").ty(ty),
            Attr::Type(ty) => self.ty(ty),
            Attr::Array(items) => self.text("[").each(items.iter(), Self::attr_in_list).text("]"),
            Attr::Dict(attrs) => self.dictionary(attrs.iter()),
            Attr::DenseArray(ty, values) => self.dense_array(ty, values),
            Attr::Dense(dense) => self.dense(dense).text(" : ").ty(dense.ty()),
            Attr::Resource(name, ty) => self.resource(name).text(" : ").ty(ty),
            Attr::Verbatim(text, ty) => self.text(text).text(" : ").ty(ty),
            Attr::Symbol(path) => path
                .iter()
                .enumerate()
                .fold(self, |w, (index, name)| w.text(if index == 0 { "@" } else { "::@" }).name(name)),
            Attr::Map(map) => self.text("affine_map<").affine_map(map).text(">"),
            Attr::Set(set) => self.text("affine_set<").integer_set(set).text(">"),
            Attr::Strided(strides, offset) => {
                self.text("strided<[").each(strides.iter().copied(), Self::size).text("]");
                if *offset != 0 {
                    self.text(", offset: ").size(*offset);
                }
                self.text(">")
            }
            Attr::Location(location) => self.text("loc(").location_in_place(location).text(")"),
            Attr::Distinct(id, inner) => {
                let id = self.aliases.as_mut().map_or(*id, |aliases| aliases.distinct_number(*id));
                self.text("distinct[").display(id).text("]<");
                if **inner != Attr::Unit {
                    self.attr(inner);
                }
                self.text(">")
            }
            Attr::Enum(def, value) => self.text("#").text(def.name).text("<").enum_value(def, *value).text(">"),
            Attr::Dialect(foreign) => self.text(&foreign.spelling),
        }
    }

    pub fn dictionary<'e>(&mut self, entries: impl IntoIterator<Item = (&'e str, &'e Attr)>) -> &mut Self {
        self.text("{").each(entries, |w, (name, attr)| match attr {
            Attr::Unit => w.name(name),
            _ => w.name(name).text(" = ").attr(attr),
        });
        self.text("}")
    }

    fn dense_array(&mut self, ty: &Type, values: &[i64]) -> &mut Self {
        self.text("array<").ty(ty).text(if values.is_empty() { "" } else { ": " });
        self.each(values, |w, &value| match ty {
            Type::Float(kind) => w.text(&float_text(Float::from_bits(*kind, value as u64))),
            _ => w.scalar(&Attr::int(value, ty)),
        });
        self.text(">")
    }

    pub fn enum_value(&mut self, def: &EnumDef, value: u32) -> &mut Self {
        match def.flags {
            None => self.text(def.cases.get(value as usize).unwrap_or(&"")),
            Some(_) if value == 0 => self.text("none"),
            Some((_, Some(all))) if def.value_of(all) == Some(value) => self.text(all),
            Some((separator, _)) => {
                let set = def.cases.iter().enumerate().filter(|(bit, _)| value >> bit & 1 == 1);
                self.text(&set.map(|(_, case)| *case).collect::<Vec<_>>().join(separator))
            }
        }
    }

    fn location(&mut self, location: &Rc<Location>) -> &mut Self {
        if self.alias(&Attr::Location(location.clone())) { self } else { self.location_in_place(location) }
    }

    pub(super) fn location_in_place(&mut self, location: &Location) -> &mut Self {
        match location {
            Location::Unknown => self.text("unknown"),
            Location::File(file, start, end) => {
                self.string(file).display(format_args!(":{}:{}", start[0], start[1]));
                match (start == end, start[0] == end[0]) {
                    (true, _) => self,
                    (_, true) => self.display(format_args!(" to :{}", end[1])),
                    _ => self.display(format_args!(" to {}:{}", end[0], end[1])),
                }
            }
            Location::Named(name, inner) if **inner == Location::Unknown => self.string(name),
            Location::Named(name, inner) => self.string(name).text("(").location(inner).text(")"),
            Location::CallSite(callee, caller) => {
                self.text("callsite(").location(callee).text(" at ").location(caller).text(")")
            }
            Location::Fused(metadata, parts) => {
                self.text("fused");
                if let Some(metadata) = metadata {
                    self.text("<").attr(metadata).text(">");
                }
                self.text("[").each(parts, Self::location).text("]")
            }
        }
    }
}
