//! Reads attributes.

use super::Parser;
use super::cursor::Number;
use super::habits::meant_type;
use crate::diagnostic::{Advice, Result, Span, ensure, reason, refuse};
use crate::ir::{Attr, Attrs, DYNAMIC, EnumDef, Foreign, Sign, Type};
use crate::limits;
use crate::numeric::{self, Float};
use crate::text::DialectSyntax;
use std::rc::Rc;

/// A number with its sign, before its type is known.
#[derive(Clone, Copy)]
pub(super) struct Literal<'s> {
    negative: bool,
    number: Number<'s>,
    /// The offset after its last digit.
    end: usize,
}

impl Literal<'_> {
    pub(super) fn typed(self, ty: &Type) -> Result<Attr> {
        let sign = if self.negative { "-" } else { "" };
        match (self.number, ty) {
            (Number::Float(digits), Type::Float(kind)) => {
                let magnitude: f64 = digits.parse().map_err(|_| reason!("'{digits}' is not a number"))?;
                Ok(Attr::Float(Float::new(*kind, if self.negative { -magnitude } else { magnitude })))
            }
            (Number::Float(digits), _) => refuse!("{sign}{digits} is a float, but its type is {ty}"),
            (Number::Decimal(digits), Type::Float(_)) => {
                let advice = Advice::replace(format!("write {sign}{digits}.0"), Span::point(self.end), ".0");
                Err(reason!("{sign}{digits} is an integer, but its type is {ty}").advise(advice))
            }
            (Number::Hex(digits), Type::Float(kind)) => {
                ensure!(!self.negative, "a float in hex gives the sign as a bit, so it takes no '-'");
                match self.number.magnitude().filter(|&bits| bits <= numeric::max_unsigned(kind.width())) {
                    Some(bits) if kind.width() > 64 => Ok(Attr::Verbatim(format!("0x{bits:X}").into(), ty.clone())),
                    Some(bits) => Ok(Attr::Float(Float::from_bits(*kind, bits as u64))),
                    None => refuse!("0x{digits} has more bits than {ty}"),
                }
            }
            (Number::Decimal(digits) | Number::Hex(digits), Type::Int(_) | Type::Index) => {
                let text =
                    || format!("{sign}{}{digits}", if matches!(self.number, Number::Hex(_)) { "0x" } else { "" });
                let width = ty.width().unwrap_or(64);
                let is_signed = *ty == Type::Index || matches!(ty, Type::Int(int) if int.sign == Sign::Signed);
                let largest = match self.negative {
                    true if ty.is_unsigned_int() => 0,
                    true => numeric::min_signed(width).unsigned_abs(),
                    false if is_signed || width > 128 => numeric::max_signed(width) as u128,
                    false => numeric::max_unsigned(width),
                };
                match self.number.magnitude().filter(|&magnitude| magnitude <= largest) {
                    Some(magnitude) if self.negative => Ok(Attr::int((magnitude as i128).wrapping_neg(), ty)),
                    Some(magnitude) => Ok(Attr::int(magnitude as i128, ty)),
                    None if width > 128 && largest > 0 => Ok(Attr::Verbatim(text().into(), ty.clone())),
                    None => refuse!("{} does not fit in {ty}", text()),
                }
            }
            _ => refuse!("a number cannot have the type {ty}"),
        }
    }

    fn default_type(self) -> Type {
        if matches!(self.number, Number::Float(_)) { Type::F64 } else { Type::I64 }
    }
}

impl<'s> Parser<'s> {
    pub fn attr(&mut self) -> Result<Attr> {
        let start = self.here();
        self.nested(Self::any_attr).map_err(|reason| reason.at(self.since(start)))
    }

    fn any_attr(&mut self) -> Result<Attr> {
        match self.peek() {
            b'-' | b'0'..=b'9' => {
                let literal = self.literal()?;
                return literal.typed(&self.optional_type()?.unwrap_or(literal.default_type()));
            }
            b'"' => return Ok(Attr::String(self.string_bytes()?.into(), self.optional_type()?.unwrap_or(Type::None))),
            b'[' => return Ok(Attr::array(self.list("[", "]", Self::attr)?)),
            b'{' => return self.dictionary().map(Attr::Dict),
            b'#' => return self.dialect_attr(),
            b'@' => {
                let mut path = vec![self.symbol()?];
                while self.eat("::") {
                    path.push(self.symbol()?);
                }
                return Ok(Attr::Symbol(path.into()));
            }
            _ => {}
        }
        let read: fn(&mut Self) -> Result<Attr> = match self.peek_word() {
            "true" => |_| Ok(Attr::bool(true)),
            "false" => |_| Ok(Attr::bool(false)),
            "unit" => |_| Ok(Attr::Unit),
            "dense" => |p| p.dense(None),
            "dense_resource" => |p| p.dense_resource(None),
            "sparse" => |p| p.sparse(None),
            "array" => |p| p.within("<", ">", Self::dense_array),
            "affine_map" => |p| p.within("<", ">", Self::affine_map).map(Attr::from),
            "affine_set" => |p| p.within("<", ">", Self::integer_set).map(|set| Attr::Set(Rc::new(set))),
            "strided" => |p| p.within("<", ">", Self::strided),
            "loc" => |p| p.within("(", ")", Self::location).map(Attr::Location),
            "distinct" => Self::distinct,
            word if self.at_type() || meant_type(word).is_some() => return self.ty().map(Attr::Type),
            word @ ("True" | "False") => return Err(self.expected("an attribute").rename(word, &word.to_lowercase())),
            _ => return Err(self.expected("an attribute")),
        };
        self.word("an attribute")?;
        read(self)
    }

    pub(super) fn literal(&mut self) -> Result<Literal<'s>> {
        Ok(Literal { negative: self.eat("-"), number: self.number()?, end: self.previous_end })
    }

    /// A number of a type that the context gives; `true` and `false` for one bit.
    pub fn scalar(&mut self, ty: &Type) -> Result<Attr> {
        let start = self.here();
        let scalar = match self.peek_word() {
            word @ ("true" | "false") if ty.is_int() && ty.width() == Some(1) => {
                Ok(Attr::int(self.take(word.len()) == "true", ty))
            }
            "" => self.literal()?.typed(ty),
            _ => return Err(self.unexpected(&format!("a number of type {ty}"))),
        };
        match scalar.map_err(|reason| reason.at(self.since(start)))? {
            Attr::Verbatim(..) => Err(reason!("Stepdown cannot hold this {ty} in a list").at(self.since(start))),
            scalar => Ok(scalar),
        }
    }

    fn optional_type(&mut self) -> Result<Option<Type>> {
        self.eat(":").then(|| self.ty()).transpose()
    }

    fn dictionary(&mut self) -> Result<Attrs> {
        let mut attrs = Attrs::default();
        self.dictionary_with(&mut attrs, &mut |p, _| p.attr())?;
        Ok(attrs)
    }

    /// `{...}` into `attrs`, where `value` reads what follows each name's `=`.
    pub fn dictionary_with(
        &mut self,
        attrs: &mut Attrs,
        value: &mut dyn FnMut(&mut Self, &str) -> Result<Attr>,
    ) -> Result {
        let entry = |p: &mut Self| {
            let span = p.here();
            let name = if p.at("\"") { p.string()? } else { p.word("an attribute's name")?.to_owned() };
            if name.is_empty() {
                return Err(reason!("an attribute's name cannot be empty").at(span));
            }
            if attrs.get(&name).is_some() {
                return Err(reason!("the attribute '{name}' is given twice").at(span));
            }
            if p.at(":") && p.position == p.previous_end {
                let advice = Advice::replace("write '=' after an attribute's name", p.here(), " =");
                return Err(p.expected("'='").advise(advice));
            }
            let attr = if p.eat("=") { value(p, &name)? } else { Attr::Unit };
            attrs.set(name, attr);
            Ok(())
        };
        self.list("{", "}", entry).map(drop)
    }

    /// `{...}` into `attrs`, if that is next.
    pub fn attr_dict(&mut self, attrs: &mut Attrs) -> Result {
        if self.at("{") && !self.at("{-#") { self.dictionary_with(attrs, &mut |p, _| p.attr()) } else { Ok(()) }
    }

    /// `attributes {...}` into `attrs`, if that is next.
    pub fn attr_dict_with_keyword(&mut self, attrs: &mut Attrs) -> Result {
        if self.eat("attributes") { self.dictionary_with(attrs, &mut |p, _| p.attr()) } else { Ok(()) }
    }

    fn dense_array(&mut self) -> Result<Attr> {
        let ty = self.ty()?;
        let fits = matches!(ty.width(), Some(1 | 8 | 16 | 32 | 64)) && ty != Type::Index;
        ensure!(fits, "an array's elements must be i1, or integers or floats of 8, 16, 32 or 64 bits, not {ty}");
        let bits = |p: &mut Self| {
            let scalar = p.scalar(&ty)?;
            Ok(scalar.as_float().map_or(scalar.as_int().unwrap_or(0) as i64, |float| float.bits() as i64))
        };
        let values = if self.eat(":") { self.separated(bits)? } else { Vec::new() };
        Ok(Attr::DenseArray(ty, values.into()))
    }

    fn strided(&mut self) -> Result<Attr> {
        let entry = |p: &mut Self| if p.eat("?") { Ok(DYNAMIC) } else { p.integer() };
        let strides = self.list("[", "]", entry)?;
        let mut offset = 0;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = entry(self)?;
        }
        Ok(Attr::Strided(strides.into(), offset))
    }

    fn distinct(&mut self) -> Result<Attr> {
        let id = self.within("[", "]", Self::integer)? as u64;
        let inner = self.within("<", ">", |p| if p.at(">") { Ok(Attr::Unit) } else { p.attr() })?;
        let first = self.distinct.entry(id).or_insert_with(|| inner.clone());
        ensure!(*first == inner, "distinct[{id}] already stands for {first}");
        Ok(Attr::Distinct(id, Rc::new(inner)))
    }

    /// A case, or flags with commas between.
    pub fn enum_value(&mut self, def: &'static EnumDef) -> Result<Attr> {
        if def.flags.is_none() {
            return Ok(Attr::Enum(def, self.one_of(def.cases)? as u32));
        }
        let flag = |p: &mut Self| match def.value_of(p.peek_word()) {
            Some(mask) => p.word("a flag").map(|_| mask),
            None => p.one_of(def.cases).map(|index| 1 << index),
        };
        Ok(Attr::Enum(def, self.separated(flag)?.into_iter().fold(0, |flags, flag| flags | flag)))
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        let start = self.here();
        let name = self.sigiled(b'#', "an attribute's name after '#'")?;
        if !name.contains('.') && !self.at_attached_body() {
            let alias = self.attr_aliases.get(name).map(|alias| (alias.value.clone(), alias.bytes, alias.depth));
            return self.expand(name, alias, start);
        }
        let read = |p: &mut Self, syntax: &DialectSyntax, mnemonic: &str| match syntax
            .enums
            .iter()
            .find(|def| def.name.split_once('.') == Some((syntax.name, mnemonic)))
        {
            Some(def) => p.within("<", ">", |p| p.enum_value(def)).map(Some),
            None => (syntax.read_attr)(p, mnemonic),
        };
        if let Some(attr) = self.of_dialect(name, read)? {
            return Ok(attr);
        }
        let spelling = self.opaque(name, start)?;
        Ok(match self.optional_type()? {
            Some(ty) => Attr::Verbatim(spelling.into(), ty),
            None => Attr::Dialect(Foreign::new(spelling, ())),
        })
    }

    /// Whether a `<` follows with no space before it.
    pub(super) fn at_attached_body(&self) -> bool {
        self.peek() == b'<' && self.position == self.previous_end
    }

    /// Lets a dialect read its type or attribute, which is spelled `!dialect.mnemonic...` or `!dialect<mnemonic...>`.
    pub(super) fn of_dialect<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self, &DialectSyntax, &str) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if let Some((dialect, mnemonic)) = name[1..].split_once('.') {
            return self.grammar.dialect(dialect).map_or(Ok(None), |syntax| read(self, syntax, mnemonic));
        }
        let Some(syntax) = self.grammar.dialect(&name[1..]) else { return Ok(None) };
        let start = (self.position, self.previous_end);
        self.expect("<")?;
        let mnemonic = self.take(self.peek_word().len());
        let value = read(self, syntax, mnemonic)?;
        match value {
            Some(_) => self.expect(">")?,
            None => (self.position, self.previous_end) = start,
        }
        Ok(value)
    }

    /// The text of a type or attribute that has no reader.
    pub(super) fn opaque(&mut self, name: &str, start: Span) -> Result<String> {
        let dialect = name[1..].split('.').next().unwrap_or("");
        self.admit_unknown(dialect, name, start)?;
        Ok(format!("{name}{}", if self.at_attached_body() { self.balanced()? } else { "" }))
    }

    /// Charges one use of an alias against the limits.
    pub(super) fn expand<T>(&mut self, name: &str, alias: Option<(T, usize, usize)>, span: Span) -> Result<T> {
        let Some((value, bytes, depth)) = alias else {
            let error = reason!(UndefinedAlias, "the alias '{name}' is not defined above this use").at(span);
            let known = self.attr_aliases.keys().chain(self.type_aliases.keys()).copied();
            return Err(if self.recovery.told.contains(name) { error } else { error.suggest(name, known) });
        };
        self.expanded_bytes = expanded_by(self.expanded_bytes, bytes, span)?;
        self.reach_depth(depth.saturating_sub(1))?;
        Ok(value)
    }
}

/// The bytes that all uses of aliases stand for, with one more use.
pub(super) fn expanded_by(so_far: usize, bytes: usize, span: Span) -> Result<usize> {
    let total = so_far.saturating_add(bytes);
    if total > limits::ALIAS_EXPANSION_BYTES {
        let limit = limits::ALIAS_EXPANSION_BYTES >> 20;
        return Err(reason!(Limit, "aliases expand to more than the limit of {limit} MiB").at(span));
    }
    Ok(total)
}
