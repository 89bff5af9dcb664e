//! Writes the quant dialect's encoded types as text. Each starts with the number of its kind.

use super::cursor::Cursor;
use super::entries::{Entries, unknown_encoding};
use crate::diagnostic::Result;
use crate::dialects::quant;
use crate::numeric::{Float, FloatKind};
use crate::text::float_text;

const ANY: u64 = 1;
const ANY_EXPRESSED: u64 = 2;
const CALIBRATED: u64 = 3;
const UNIFORM: u64 = 4;
const PER_AXIS: u64 = 5;
const PER_BLOCK: u64 = 6;

const IS_SIGNED: u64 = 1;

impl Entries<'_> {
    pub fn quant_type(&mut self, from: &mut Cursor) -> Result<String> {
        Ok(match from.number()? {
            ANY => format!("!quant.any<{}{}>", self.storage(from)?, range(from)?),
            ANY_EXPRESSED => {
                let (storage, expressed) = (self.storage(from)?, self.ty(from)?);
                format!("!quant.any<{storage}{}:{expressed}>", range(from)?)
            }
            CALIBRATED => format!("!quant.calibrated<{}<{}:{}>>", self.ty(from)?, double(from)?, double(from)?),
            UNIFORM => {
                let (storage, expressed, scale, zero) =
                    (self.storage(from)?, self.ty(from)?, double(from)?, from.signed()?);
                format!("!quant.uniform<{storage}{}:{expressed}, {scale}:{zero}>", range(from)?)
            }
            PER_AXIS => {
                let (storage, expressed, axis, range) =
                    (self.storage(from)?, self.ty(from)?, from.number()?, range(from)?);
                let pairs = paired(from, double)?;
                format!("!quant.uniform<{storage}{range}:{expressed}:{axis}, {{{pairs}}}>")
            }
            PER_BLOCK => {
                let (storage, expressed, range) = (self.storage(from)?, self.ty(from)?, range(from)?);
                let blocks = paired(from, |from| from.signed().map(|axis| axis.to_string()))?;
                format!("!quant.uniform<{storage}{range}:{expressed}:{{{blocks}}}, {}>", self.block_scales(from)?)
            }
            _ => return Err(unknown_encoding("a type", quant::DIALECT.syntax.name)),
        })
    }

    /// The flags give an integer type its sign.
    fn storage(&mut self, from: &mut Cursor) -> Result<String> {
        let (flags, (ty, text)) = (from.number()?, self.parsed_type(from)?);
        Ok(match ty.width().filter(|_| ty.is_int()) {
            Some(width) => format!("{}{width}", if flags & IS_SIGNED == 0 { 'u' } else { 'i' }),
            None => text.to_string(),
        })
    }

    fn block_scales(&mut self, from: &mut Cursor) -> Result<String> {
        let (scales, zeros) = (self.numbers(from)?, self.numbers(from)?);
        let do_agree = scales.ty().shape() == zeros.ty().shape() && scales.ty().element().is_float();
        let pairs = scales.elements().zip(zeros.elements()).filter(|_| do_agree && zeros.ty().element().is_int());
        let (each_scale, each_zero) = pairs.ok_or_else(|| from.damaged("scales and zero points do not pair up"))?;
        let pairs = each_scale.zip(each_zero).filter_map(|(scale, zero)| {
            Some(format!("{}:{}", float_text(scale.as_float()?.convert(FloatKind::F64)), zero.as_int()?))
        });
        self.in_lists(scales.ty(), ["{", "}"], pairs)
    }
}

/// `<-127:127>`.
fn range(from: &mut Cursor) -> Result<String> {
    Ok(format!("<{}:{}>", from.signed()?, from.signed()?))
}

fn double(from: &mut Cursor) -> Result<String> {
    Ok(float_text(Float::from_bits(FloatKind::F64, from.signed()? as u64)))
}

/// `a:1, b:2`, from a list of the first halves and one of the integers.
fn paired(from: &mut Cursor, first: fn(&mut Cursor) -> Result<String>) -> Result<String> {
    let (firsts, seconds) = (from.list(first)?, from.list(Cursor::signed)?);
    from.require(firsts.len() == seconds.len(), "the two lists of a quantized type differ in length")?;
    Ok(firsts.iter().zip(seconds).map(|(first, second)| format!("{first}:{second}")).collect::<Vec<_>>().join(", "))
}
