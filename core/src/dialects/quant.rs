//! The quant dialect's types: integers that stand for real numbers.

use super::row::{Dialect, dialect};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::ir::{Foreign, IntType, Sign, Type};
use crate::numeric::{self, Float, FloatKind};
use crate::text::{Parser, float_text};
use std::fmt::{self, Display};

pub static DIALECT: Dialect = dialect("quant", &[]).types(read_type);

/// The integers that hold a quantized type's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    pub width: u32,
    pub is_signed: bool,
    pub min: i64,
    pub max: i64,
    /// Whether it was written `si8` or `ui8`. MLIR keeps that sign in the storage type, but never prints it.
    sign: Sign,
}

/// `!quant.uniform`: a stored `q` stands for `scale * (q - zero_point)`.
#[derive(Clone, Debug)]
pub struct Uniform {
    pub storage: Storage,
    pub granularity: Granularity,
    /// One for the tensor, or one for each index of the axis, or one for each block in row-major order.
    pub scales: Vec<f64>,
    pub zero_points: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Granularity {
    Tensor,
    Axis(i64),
    Block,
}

impl Uniform {
    /// The view of an element type.
    pub fn of(ty: &Type) -> Option<&Self> {
        ty.data()
    }
}

/// The storage type of a quantized element type; any other type itself.
pub fn storage_or_self(element: &Type) -> Type {
    Storage::of(element).map_or_else(|| element.clone(), Storage::ty)
}

impl Storage {
    /// The storage of any quantized element type.
    pub fn of(ty: &Type) -> Option<Self> {
        Uniform::of(ty).map(|uniform| uniform.storage).or_else(|| ty.data().copied())
    }

    /// The integer type, which is signless for both `i8` and `u8`.
    pub fn ty(self) -> Type {
        Type::Int(IntType { width: self.width, sign: self.sign })
    }

    fn whole_range(self) -> (i64, i64) {
        match self.is_signed {
            true => (numeric::min_signed(self.width) as i64, numeric::max_signed(self.width) as i64),
            false => (0, numeric::max_unsigned(self.width) as i64),
        }
    }

    /// `i8`, `u4` or `i8<-127:127>`.
    fn read(p: &mut Parser) -> Result<Self> {
        let start = p.here();
        let word = p.word("a storage type such as i8 or u8")?;
        let (prefix, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let (is_signed, sign, width) = match (prefix, digits.parse()) {
            ("i", Ok(width @ 1..=32)) => (true, Sign::Signless, width),
            ("u", Ok(width @ 1..=32)) => (false, Sign::Signless, width),
            ("si", Ok(width @ 1..=32)) => (true, Sign::Signed, width),
            ("ui", Ok(width @ 1..=32)) => (false, Sign::Unsigned, width),
            _ => return Err(reason!("the storage must be an integer of 1 to 32 bits, such as i8 or u8").at(start)),
        };
        let mut storage = Self { width, is_signed, sign, min: 0, max: 0 };
        let (lowest, highest) = storage.whole_range();
        (storage.min, storage.max) =
            if p.at("<") { p.within("<", ">", |p| pair(p, Parser::integer))? } else { (lowest, highest) };
        let Self { min, max, .. } = storage;
        ensure!(lowest <= min && max <= highest, "{word} holds {lowest} to {highest}, and not {min} to {max}");
        ensure!(min < max, "the storage's minimum {min} must be below its maximum {max}");
        Ok(storage)
    }
}

impl Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.width)?;
        if (self.min, self.max) == self.whole_range() { Ok(()) } else { write!(f, "<{}:{}>", self.min, self.max) }
    }
}

fn read_type(p: &mut Parser, mnemonic: &str) -> Result<Option<Type>> {
    let read = match mnemonic {
        "uniform" => read_uniform,
        "any" => read_any,
        "calibrated" => read_calibrated,
        _ => {
            return Err(reason!(UnknownType, "there is no type '!quant.{mnemonic}'")
                .rename(&format!("!quant.{mnemonic}"), "!quant.uniform"));
        }
    };
    p.within("<", ">", read).map(Some)
}

/// `a:b`.
fn pair<'s, T>(p: &mut Parser<'s>, read: fn(&mut Parser<'s>) -> Result<T>) -> Result<(T, T)> {
    let first = read(p)?;
    p.expect(":")?;
    Ok((first, read(p)?))
}

fn real(p: &mut Parser) -> Result<f64> {
    Ok(p.scalar(&Type::F64)?.as_float().map_or(0.0, Float::value))
}

fn real_text(value: f64, kind: FloatKind) -> String {
    float_text(Float::new(kind, value))
}

fn expressed_type(p: &mut Parser) -> Result<FloatKind> {
    match p.ty()? {
        Type::Float(kind) => Ok(kind),
        other => refuse!("a quantized type must express floats, not {other}"),
    }
}

fn read_any(p: &mut Parser) -> Result<Type> {
    let storage = Storage::read(p)?;
    let expressed = if p.eat(":") { format!(":{}", expressed_type(p)?.name()) } else { String::new() };
    Ok(Type::Dialect(Foreign::new(format!("!quant.any<{storage}{expressed}>"), storage)))
}

fn read_calibrated(p: &mut Parser) -> Result<Type> {
    let expressed = expressed_type(p)?.name();
    let (min, max) = p.within("<", ">", |p| pair(p, real))?;
    ensure!(min < max, "the calibrated minimum {min} must be below the maximum {max}");
    let [min, max] = [min, max].map(|bound| real_text(bound, FloatKind::F64));
    Ok(Type::Dialect(Foreign::new(format!("!quant.calibrated<{expressed}<{min}:{max}>>"), ())))
}

fn read_uniform(p: &mut Parser) -> Result<Type> {
    let storage = Storage::read(p)?;
    p.expect(":")?;
    let expressed = expressed_type(p)?;
    let (granularity, axes) = if p.eat(":") { read_axes(p)? } else { (Granularity::Tensor, String::new()) };
    p.expect(",")?;
    let mut uniform = Uniform { storage, granularity, scales: Vec::new(), zero_points: Vec::new() };
    let parameters = match granularity {
        Granularity::Tensor => uniform.read_parameter(p, expressed)?,
        Granularity::Axis(_) => {
            let entries = p.within("{", "}", |p| p.separated(|p| uniform.read_parameter(p, expressed)))?;
            format!("{{{}}}", entries.join(","))
        }
        Granularity::Block if p.at("{") => uniform.read_blocks(p, expressed, 0)?.0,
        Granularity::Block => return Err(p.expected("'{'")),
    };
    let spelling = format!("!quant.uniform<{storage}:{}{axes}, {parameters}>", expressed.name());
    Ok(Type::Dialect(Foreign::new(spelling, uniform)))
}

/// `1` or `{axis:block size, ...}`, and its spelling.
fn read_axes(p: &mut Parser) -> Result<(Granularity, String)> {
    let check_axis = |axis: i64| {
        ensure!((0..=i32::MAX.into()).contains(&axis), "{axis} cannot be the quantized axis");
        Ok(axis)
    };
    if !p.at("{") {
        let axis = check_axis(p.integer()?)?;
        return Ok((Granularity::Axis(axis), format!(":{axis}")));
    }
    let blocks = p.list("{", "}", |p| {
        let (axis, size) = pair(p, Parser::integer)?;
        ensure!(size > 0, "a block's size must be positive, but is {size}");
        Ok(format!("{}:{size}", check_axis(axis)?))
    })?;
    Ok((Granularity::Block, format!(":{{{}}}", blocks.join(", "))))
}

impl Uniform {
    /// Adds a `scale:zero_point`, and gives its spelling.
    fn read_parameter(&mut self, p: &mut Parser, expressed: FloatKind) -> Result<String> {
        let (start, scale) = (p.here(), real(p)?);
        let smallest = Float::from_bits(expressed, 1).value();
        if !(smallest..=expressed.largest()).contains(&scale) {
            let (scale, name) = (real_text(scale, FloatKind::F64), expressed.name());
            return Err(reason!("the scale {scale} is not a positive number that {name} can hold").at(start));
        }
        let zero_point = if p.eat(":") { p.integer()? } else { 0 };
        self.scales.push(scale);
        self.zero_points.push(zero_point);
        let scale = real_text(scale, if self.granularity == Granularity::Block { expressed } else { FloatKind::F64 });
        Ok(if zero_point == 0 { scale } else { format!("{scale}:{zero_point}") })
    }

    /// Adds nested lists of parameters, and gives their spelling and their shape.
    fn read_blocks(&mut self, p: &mut Parser, expressed: FloatKind, depth: usize) -> Result<(String, Vec<usize>)> {
        if !p.at("{") {
            return Ok((self.read_parameter(p, expressed)?, Vec::new()));
        }
        ensure!(depth < crate::limits::NESTING, Limit, "the scales nest deeper than the limit of {depth}");
        let parts = p.within("{", "}", |p| p.separated(|p| self.read_blocks(p, expressed, depth + 1)))?;
        let (texts, mut shapes): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let mut shape = shapes.pop().unwrap_or_default();
        if shapes.iter().any(|other| *other != shape) {
            return Err(reason!("the lists of scales must all have the same length").at(p.here()));
        }
        shape.push(texts.len());
        Ok((format!("{{{}}}", texts.join(", ")), shape))
    }
}
