//! Writes the builtin dialect's encoded attributes and locations as text. Each starts with the number of its kind.

use super::container::BUILTIN;
use super::cursor::Cursor;
use super::entries::{Entries, LOCATION_ALIAS, quoted, unknown_encoding};
use crate::diagnostic::Result;
use crate::ir::{Attr, Type};
use crate::numeric::FloatKind;
use std::rc::Rc;

const ARRAY: u64 = 0;
const DICTIONARY: u64 = 1;
const STRING: u64 = 2;
const TYPED_STRING: u64 = 3;
const SYMBOL: u64 = 4;
const NESTED_SYMBOL: u64 = 5;
const TYPE: u64 = 6;
const UNIT: u64 = 7;
const INTEGER: u64 = 8;
const FLOAT: u64 = 9;
const CALL_SITE: u64 = 10;
const FILE_PLACE: u64 = 11;
const FUSED: u64 = 12;
const FUSED_WITH_METADATA: u64 = 13;
const NAMED_LOCATION: u64 = 14;
const UNKNOWN_LOCATION: u64 = 15;
const RESOURCE: u64 = 16;
const DENSE_ARRAY: u64 = 17;
pub const DENSE_NUMBERS: u64 = 18;
pub const DENSE_STRINGS: u64 = 19;
const SPARSE: u64 = 20;
const DISTINCT: u64 = 21;
const FILE_RANGE: u64 = 22;
// LLVM 22 stores these three as text.
const AFFINE_MAP: u64 = 23;
const INTEGER_SET: u64 = 24;
const STRIDED: u64 = 25;

/// An attribute that is stored as text numbers its own `distinct`s from 0.
const FIRST_DISTINCT: u64 = 1 << 32;

impl<'b> Entries<'b> {
    pub fn builtin_attr(&mut self, from: &mut Cursor<'b>, index: u64) -> Result<String> {
        Ok(match from.number()? {
            ARRAY => format!("[{}]", self.joined(from, Self::attr)?),
            DICTIONARY => format!("{{{}}}", self.joined(from, Self::named_attr)?),
            STRING => self.string(from)?,
            TYPED_STRING => format!("{} : {}", self.string(from)?, self.ty(from)?),
            SYMBOL => format!("@{}", self.name(from)?),
            NESTED_SYMBOL => {
                let root = format!("@{}", self.name(from)?);
                from.list(|from| self.attr(from))?.iter().fold(root, |path, inner| path + "::" + inner)
            }
            TYPE => self.ty(from)?.to_string(),
            UNIT => "unit".to_owned(),
            kind @ (INTEGER | FLOAT) => {
                let (ty, text) = self.parsed_type(from)?;
                let width = ty.width().filter(|_| ty.is_float() == (kind == FLOAT));
                let words = words(width.ok_or_else(|| from.damaged("a number has a type that cannot hold it"))?, from)?;
                let number =
                    as_double(&words, &ty).map_or_else(|| scalar(&words, &ty), |double| format!("{double:.17e}"));
                if ty == Type::I1 { number } else { format!("{number} : {text}") }
            }
            RESOURCE => {
                let (ty, name) = (self.ty(from)?, from.entry_of(&self.container.resources)?.name);
                format!("dense_resource<{}> : {ty}", quoted(name.as_bytes()))
            }
            DENSE_ARRAY => self.dense_array(from)?,
            DENSE_NUMBERS => self.dense_numbers(from)?,
            DENSE_STRINGS => self.dense_strings(from).map(|(strings, ty)| format!("dense<{strings}> : {ty}"))?,
            SPARSE => self.sparse(from)?,
            DISTINCT => format!("distinct[{}]<{}>", FIRST_DISTINCT + index, self.attr(from)?),
            AFFINE_MAP => self.affine_map(from)?,
            INTEGER_SET => self.integer_set(from)?,
            STRIDED => {
                let (offset, strides) = (size(from)?, from.list(size)?);
                format!("strided<[{}], offset: {offset}>", strides.join(", "))
            }
            kind => format!("loc({})", self.builtin_location(from, kind)?),
        })
    }

    fn builtin_location(&mut self, from: &mut Cursor, kind: u64) -> Result<String> {
        Ok(match kind {
            CALL_SITE => format!("callsite({} at {})", self.location(from)?, self.location(from)?),
            FILE_PLACE => format!("{}:{}:{}", self.plain_string(from)?, from.number()?, from.number()?),
            FILE_RANGE => match (self.plain_string(from)?, &from.list(Cursor::number)?[..]) {
                (file, []) => format!("{file}:0:0"),
                (file, [line]) => format!("{file}:{line}"),
                (file, [line, column]) => format!("{file}:{line}:{column}"),
                (file, [line, column, end]) => format!("{file}:{line}:{column} to :{end}"),
                (file, [line, column, last_line, end]) => format!("{file}:{line}:{column} to {last_line}:{end}"),
                _ => return Err(from.damaged("a range in a file has more than four numbers")),
            },
            FUSED => format!("fused[{}]", self.joined(from, Self::location)?),
            FUSED_WITH_METADATA => {
                let parts = self.joined(from, Self::location)?;
                format!("fused<{}>[{parts}]", self.attr(from)?)
            }
            NAMED_LOCATION => format!("{}({})", self.plain_string(from)?, self.location(from)?),
            UNKNOWN_LOCATION => "unknown".to_owned(),
            _ => return Err(unknown_encoding("an attribute", BUILTIN)),
        })
    }

    /// The alias of the location whose index is next.
    pub fn location(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        let index = from.number()?;
        self.location_at(from, index)
    }

    pub fn location_at(&mut self, from: &Cursor, index: u64) -> Result<Rc<str>> {
        let alias = self.attr_at(from, index)?;
        from.require(alias.starts_with(LOCATION_ALIAS), "another attribute stands where a location must")?;
        Ok(alias)
    }

    fn plain_string(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        let text = self.attr(from)?;
        from.require(text.starts_with('"') && text.ends_with('"'), "another attribute stands where a string must")?;
        Ok(text)
    }

    /// A string, without its quotes where it needs none.
    fn name(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        let text = self.plain_string(from)?;
        let word = text.trim_matches('"');
        let is_bare = word.starts_with(|first: char| first.is_ascii_alphabetic())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'));
        Ok(if is_bare { word.into() } else { text })
    }

    fn named_attr(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        Ok(format!("{} = {}", self.name(from)?, self.attr(from)?).into())
    }

    fn dense_array(&mut self, from: &mut Cursor) -> Result<String> {
        let ((ty, text), count, bytes) = (self.parsed_type(from)?, from.number()?, from.sized()?.rest());
        let size = ty.width().map(|width| width.div_ceil(8) as usize).filter(|size| (1..=8).contains(size));
        let size = size.filter(|&size| count.checked_mul(size as u64) == Some(bytes.len() as u64));
        let mut array = format!("array<{text}");
        for (index, element) in
            bytes.chunks(size.ok_or_else(|| from.damaged("an array has the wrong size"))?).enumerate()
        {
            let word = element.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            array += if index == 0 { ": " } else { ", " };
            array += &scalar(&[word], &ty);
        }
        Ok(array + ">")
    }
}

/// A size, stride or offset.
pub fn size(from: &mut Cursor) -> Result<String> {
    from.signed().map(|size| if size == crate::ir::DYNAMIC { "?".to_owned() } else { size.to_string() })
}

/// The bits of a number of that width, the lowest word first. Zeros at the high end may be left out.
fn words(width: u32, from: &mut Cursor) -> Result<Vec<u64>> {
    let word = |from: &mut Cursor| from.signed().map(|word| word as u64);
    match width {
        0..=8 => Ok(vec![from.byte()?.into()]),
        9..=64 => Ok(vec![word(from)?]),
        _ => from.list(word),
    }
}

/// An integer in decimal where 128 bits hold it. Any other, and a float, is written as its bits.
fn scalar(words: &[u64], ty: &Type) -> String {
    let (low, high) = words.split_at(words.len().min(2));
    let value = low.iter().rev().fold(0, |value, &word| value << 64 | i128::from(word));
    let width = ty.width().unwrap_or(0) as usize;
    let high_ones: usize = high.iter().map(|word| word.count_ones() as usize).sum();
    let fits =
        width <= 128 || if value < 0 { high_ones == width - 128 && !ty.is_unsigned_int() } else { high_ones == 0 };
    match ty {
        &Type::I1 => Attr::bool(value != 0).to_string(),
        _ if ty.is_float() || !fits => {
            words.iter().rev().fold("0x0".to_owned(), |hex, word| hex + &format!("{word:016X}"))
        }
        _ if ty.is_unsigned_int() => (ty.wrap(value) as u128).to_string(),
        _ => ty.wrap(value).to_string(),
    }
}

/// An `f80` or `f128` that is exactly zero or a normal double. Only so can it be computed with.
fn as_double(words: &[u64], ty: &Type) -> Option<f64> {
    let bits = words.iter().rev().fold(0, |bits, &word| bits << 64 | u128::from(word));
    // An f80 stores the 1 before its fraction.
    let (head, fraction) = match ty {
        Type::Float(FloatKind::F80) => (bits >> 64, bits << 65),
        Type::Float(FloatKind::F128) => (bits >> 112, bits << 16),
        _ => return None,
    };
    let exponent = match (head & 0x7FFF) as u64 {
        0 if fraction == 0 => 0,
        exponent => exponent.checked_sub(16383 - 1023).filter(|exponent| (1..2047).contains(exponent))?,
    };
    (fraction << 52 == 0)
        .then(|| f64::from_bits(((head >> 15) as u64) << 63 | exponent << 52 | (fraction >> 76) as u64))
}
