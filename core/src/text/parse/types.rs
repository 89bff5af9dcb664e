//! Reads types.

use super::Parser;
use super::cursor::is_word_byte;
use super::habits::{HOW_TO_WRITE_A_SHAPE, meant_type};
use crate::diagnostic::{Advice, Code, Result, ensure, reason, refuse};
use crate::ir::{Attr, Container, DYNAMIC, Foreign, IntType, Shaped, Sign, Type};
use crate::limits::RANK;
use crate::numeric::FloatKind;
use std::rc::Rc;

const WIDEST_INTEGER: u32 = (1 << 24) - 1;
/// Without a bound, each level of a nested type would search the whole line for its end.
const LONGEST_REMEMBERED: usize = 256;
const KEYWORDS: [&str; 7] = ["tensor", "memref", "vector", "complex", "tuple", "index", "none"];

/// The signedness and the digits of `i32`, `si8` or `ui1`.
fn integer_name(word: &str) -> Option<(Sign, &str)> {
    let (sign, digits) = match word.split_once('i')? {
        ("", digits) => (Sign::Signless, digits),
        ("s", digits) => (Sign::Signed, digits),
        ("u", digits) => (Sign::Unsigned, digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((sign, digits))
}

impl<'s> Parser<'s> {
    pub fn at_type(&self) -> bool {
        let word = self.peek_word();
        matches!(self.peek(), b'!' | b'(')
            || KEYWORDS.contains(&word)
            || integer_name(word).is_some()
            || FloatKind::named(word).is_some()
    }

    pub fn ty(&mut self) -> Result<Type> {
        let start = self.start();
        let ty = match self.peek() {
            b't' if self.at("tensor") => self.remembered_type(self.tensor_ahead(), 0),
            b'!' => {
                let (text, depth) = self.dialect_type_ahead().unwrap_or_default();
                self.remembered_type(text, depth)
            }
            _ => self.nested(Self::any_type),
        };
        let ty = ty.map_err(|reason| reason.at(self.since(start)))?;
        let span = self.since(start);
        if let Some(spellings) = self.spellings.as_mut().filter(|_| ty.signature().is_none()) {
            let spelled = spellings.types.entry(self.current_op).or_default();
            while spelled.pop_if(|(part, _)| part.start >= span.start).is_some() {}
            spelled.push((span, ty.clone()));
        }
        Ok(ty)
    }

    /// The text up to the first `>`.
    fn tensor_ahead(&self) -> &'s str {
        let ahead = self.rest().as_bytes();
        let end = memchr::memchr2(b'>', b'\n', &ahead[..ahead.len().min(LONGEST_REMEMBERED)]);
        end.and_then(|end| self.rest().get(..=end)).unwrap_or("")
    }

    /// The text of `!name<...>`, and how deep its brackets go.
    fn dialect_type_ahead(&self) -> Option<(&'s str, usize)> {
        let (name, mut depth, mut deepest) = (self.run_end(1, is_word_byte), 0, 0);
        let body = self.rest().as_bytes().get(name..).filter(|body| body.starts_with(b"<"))?;
        let end = body.iter().take(LONGEST_REMEMBERED).position(|&byte| {
            depth = depth + usize::from(byte == b'<') - usize::from(byte == b'>');
            deepest = deepest.max(depth);
            depth == 0
        })?;
        Some((self.rest().get(..=name + end)?, deepest))
    }

    /// Reads a type that is likely to be `text`. That is remembered only if it was, so a hit is a whole type.
    fn remembered_type(&mut self, text: &'s str, depth: usize) -> Result<Type> {
        if let Some(ty) = self.known_types.get(text).cloned() {
            self.reach_depth(depth)?;
            self.take(text.len());
            return Ok(ty);
        }
        let (start, expanded) = (self.here(), self.expanded_bytes);
        let ty = self.nested(Self::any_type)?;
        let is_plain = self.expanded_bytes == expanded && self.recovery.misspelt_types.is_empty();
        if self.text_of(self.since(start)).len() == text.len() && is_plain {
            self.known_types.insert(text, ty.clone());
        }
        Ok(ty)
    }

    /// One type or more, with commas between.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.separated(Self::ty)
    }

    /// `: type`.
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// What follows `->`: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.at("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    pub fn function_type(&mut self) -> Result<Type> {
        if !self.at("(") && !self.at("!") {
            return Err(self.unexpected("a signature, '(operand types) -> result types'"));
        }
        let start = self.start();
        let ty = self.ty()?;
        ty.signature().ok_or_else(|| reason!("expected a signature, but found {ty}").at(self.since(start)))?;
        Ok(ty)
    }

    fn any_type(&mut self) -> Result<Type> {
        match self.peek() {
            b'!' => return self.dialect_type(),
            b'(' => {
                let inputs = self.list("(", ")", Self::ty)?;
                self.expect("->")?;
                return Ok(Type::function(inputs, self.result_types()?));
            }
            _ => {}
        }
        let word = if self.at_type() { self.word("a type")? } else { self.misspelt_type()? };
        Ok(match (word, integer_name(word), FloatKind::named(word)) {
            (_, Some((sign, digits)), _) => match digits.parse() {
                Ok(width @ ..=WIDEST_INTEGER) => Type::Int(IntType { width, sign }),
                _ => refuse!("an integer type can have at most {WIDEST_INTEGER} bits"),
            },
            (_, _, Some(kind)) => Type::Float(kind),
            ("tensor", ..) => self.within("<", ">", |p| p.shaped(Container::Tensor))?,
            ("memref", ..) => self.within("<", ">", |p| p.shaped(Container::MemRef))?,
            ("vector", ..) => self.within("<", ">", |p| p.shaped(Container::Vector))?,
            ("tuple", ..) => Type::Tuple(Rc::new(self.list("<", ">", Self::ty)?)),
            ("complex", ..) => {
                let part = self.within("<", ">", Self::ty)?;
                ensure!(
                    part.is_int() || part.is_float(),
                    "a complex number's parts must be integers or floats, not {part}"
                );
                Type::Complex(Rc::new(part))
            }
            ("index", ..) => Type::Index,
            _ => Type::None,
        })
    }

    /// Records the next word as an error, and reads on as if it were the type that it resembles.
    fn misspelt_type(&mut self) -> Result<&'s str> {
        let (span, written) = (self.here(), self.peek_word());
        // On a line of its own, it is more likely the next op.
        let meant = meant_type(written).filter(|_| !self.starts_line()).ok_or_else(|| self.expected("a type"))?;
        let places = self.recovery.misspelt_types.entry(written).or_default();
        let is_first = places.is_empty();
        // An op may be read in two syntaxes.
        places.extend(Some(span).filter(|span| places.last().is_none_or(|last| last < span)));
        if is_first {
            self.record(reason!(UnknownType, "there is no type '{written}' in MLIR").at(span).rename(written, meant))?;
        }
        self.take(written.len());
        Ok(meant)
    }

    /// The `x` after a size, which runs on into the next word.
    pub fn size_separator(&mut self) -> Result {
        if self.peek() != b'x' {
            let error = self.expected("'x' after a size");
            return Err(self.guess_insertion(error.help(HOW_TO_WRITE_A_SHAPE), "x"));
        }
        self.take(1);
        Ok(())
    }

    /// One size of a shape, if one is next. `0x2` is two sizes, not a hex number.
    fn size(&mut self) -> Result<Option<i64>> {
        if self.eat("?") {
            return Ok(Some(DYNAMIC));
        }
        let span = self.here();
        match self.run_end(0, |byte| byte.is_ascii_digit()) {
            0 if self.at("-") => {
                let number = (self.position..self.position + self.run_end(1, |byte| byte.is_ascii_digit())).into();
                let advice = Advice::replace("write an unknown size as '?'", number, "?");
                Err(reason!("a size cannot be negative").advise(advice).at(span))
            }
            0 => Ok(None),
            length => self.take(length).parse().map(Some).map_err(|_| reason!("this size exceeds 63 bits").at(span)),
        }
    }

    fn shaped(&mut self, container: Container) -> Result<Type> {
        let mut shaped = Shaped::new(container, None, Type::None);
        if container != Container::Vector && self.eat("*") {
            self.size_separator()?;
        } else {
            let mut shape = Vec::new();
            loop {
                let scalable = container == Container::Vector && self.at("[");
                let size = if scalable { self.within("[", "]", Self::size)? } else { self.size()? };
                let Some(size) = size else { break };
                ensure!(container != Container::Vector || size > 0, "a vector's sizes must be known and positive");
                shaped.scalable_axes.extend(scalable.then_some(shape.len()));
                ensure!(shape.len() < RANK, Limit, "this type has more than the limit of {RANK} axes");
                shape.push(size);
                self.size_separator()?;
            }
            shaped.shape = Some(shape);
        }
        if !self.at_type() && meant_type(self.peek_word()).is_none() {
            return Err(self.advise_on_shape(self.expected("a type").coded(Code::UnknownType)));
        }
        shaped.element = self.ty()?;
        let allowed = match &shaped.element {
            Type::Int(_) | Type::Index | Type::Float(_) | Type::Dialect(_) => true,
            Type::Complex(_) => container != Container::Vector,
            Type::Shaped(inner) if inner.container == Container::Vector => container != Container::Vector,
            element => element.is_memref() && container == Container::MemRef,
        };
        ensure!(allowed, "{} cannot be the element type here", shaped.element);
        match container {
            Container::Tensor if self.eat(",") => {
                ensure!(shaped.shape.is_some(), "an unranked tensor cannot have an encoding");
                shaped.layout = Some(self.attr()?);
            }
            Container::MemRef => self.layout_and_memory_space(&mut shaped)?,
            _ => {}
        }
        Ok(shaped.into())
    }

    fn layout_and_memory_space(&mut self, memref: &mut Shaped) -> Result {
        let mut has_space = false;
        while self.eat(",") {
            ensure!(!has_space, "the memory space must be the last part of a memref type");
            let attr = self.attr()?;
            let layout_rank = match &attr {
                Attr::Map(map) => map.dims,
                Attr::Strided(strides, _) => strides.len(),
                Attr::Int(..) | Attr::String(..) | Attr::Dict(_) | Attr::Dialect(_) | Attr::Enum(..) => {
                    has_space = true;
                    memref.memory_space = Some(attr).filter(|space| space.as_int() != Some(0));
                    continue;
                }
                _ => refuse!("{attr} is neither a layout nor a memory space"),
            };
            let Some(shape) = &memref.shape else { refuse!("an unranked memref cannot have a layout") };
            ensure!(
                layout_rank == shape.len(),
                "the layout is for rank {layout_rank}, but the memref has rank {}",
                shape.len()
            );
            memref.layout = Some(attr).filter(|layout| !layout.as_map().is_some_and(|map| map.is_identity()));
        }
        Ok(())
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let start = self.here();
        let name = self.sigiled(b'!', "a type's name after '!'")?;
        if !name.contains('.') && !self.at_attached_body() {
            let alias = self.type_aliases.get(name).map(|alias| (alias.value.clone(), alias.bytes, alias.depth));
            return self.expand(name, alias, start);
        }
        if let Some(ty) = self.of_dialect(name, |p, syntax, mnemonic| (syntax.read_type)(p, mnemonic))? {
            return Ok(ty);
        }
        Ok(Type::Dialect(Foreign::new(self.opaque(name, start)?, ())))
    }
}
