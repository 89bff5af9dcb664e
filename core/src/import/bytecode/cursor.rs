//! Reads the format's numbers and runs of bytes from a stretch of the file.
//!
//! Every read is checked against the end of that stretch, and so is every stated count, before anything is sized by it.

use crate::diagnostic::{Reason, Result, reason};

#[derive(Clone, Copy)]
pub struct Cursor<'b> {
    rest: &'b [u8],
    /// From the start of the file.
    offset: usize,
}

impl<'b> Cursor<'b> {
    pub fn new(file: &'b [u8]) -> Self {
        Self { rest: file, offset: 0 }
    }

    pub fn rest(&self) -> &'b [u8] {
        self.rest
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn damaged(&self, how: &str) -> Reason {
        reason!("the file is cut short or damaged: {how}, near byte {}", self.offset)
    }

    pub fn require(&self, holds: bool, otherwise: &str) -> Result {
        if holds { Ok(()) } else { Err(self.damaged(otherwise)) }
    }

    pub fn finish(&self) -> Result {
        self.require(self.is_at_end(), "a part is longer than what it holds")
    }

    /// The next bytes, as a stretch of their own.
    pub fn take(&mut self, length: u64) -> Result<Self> {
        let parts = usize::try_from(length).ok().and_then(|length| self.rest.split_at_checked(length));
        let (taken, rest) = parts.ok_or_else(|| self.damaged("a part ends too soon"))?;
        let part = Self { rest: taken, offset: self.offset };
        *self = Self { rest, offset: self.offset + taken.len() };
        Ok(part)
    }

    /// Bytes after their length.
    pub fn sized(&mut self) -> Result<Self> {
        let length = self.number()?;
        self.take(length)
    }

    /// A little-endian number of at most eight bytes.
    fn fixed(&mut self, length: u32) -> Result<u64> {
        Ok(self.take(length.into())?.rest.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.fixed(1)? as u8)
    }

    /// The zeros at the low end of the first byte say how many more follow.
    pub fn number(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let high = self.fixed(more)?;
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (more + 1) })
    }

    /// The lowest bit is the sign.
    pub fn signed(&mut self) -> Result<i64> {
        let (magnitude, is_negative) = self.flagged()?;
        Ok(if is_negative { !(magnitude as i64) } else { magnitude as i64 })
    }

    /// A number with a flag in its lowest bit.
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.number().map(|number| (number >> 1, number & 1 == 1))
    }

    /// As [`Self::flagged`] in the versions that have the flag.
    pub fn flagged_if(&mut self, has_flag: bool, otherwise: bool) -> Result<(u64, bool)> {
        if has_flag { self.flagged() } else { Ok((self.number()?, otherwise)) }
    }

    /// Items of at least one byte each.
    pub fn repeated<T>(&mut self, count: u64, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.require(count <= self.rest.len() as u64, "a list has more items than there are bytes left")?;
        (0..count).map(|_| item(self)).collect()
    }

    /// Such items after their count.
    pub fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.number()?;
        self.repeated(count, item)
    }

    pub fn look_up<'t, T>(&self, table: &'t [T], index: u64) -> Result<&'t T> {
        let entry = usize::try_from(index).ok().and_then(|index| table.get(index));
        entry.ok_or_else(|| self.damaged("an index lies past the end of its table"))
    }

    /// The entry whose index is next.
    pub fn entry_of<'t, T>(&mut self, table: &'t [T]) -> Result<&'t T> {
        let index = self.number()?;
        self.look_up(table, index)
    }

    /// Bytes up to a zero.
    pub fn terminated(&mut self) -> Result<&'b [u8]> {
        let length = memchr::memchr(0, self.rest).ok_or_else(|| self.damaged("a text has no end"))?;
        Ok(&self.take(length as u64 + 1)?.rest[..length])
    }

    pub fn utf8<'t>(&self, bytes: &'t [u8]) -> Result<&'t str> {
        std::str::from_utf8(bytes).map_err(|_| self.damaged("a name or a text is not UTF-8"))
    }

    /// Skips the padding up to a multiple of `alignment`.
    pub fn align(&mut self, alignment: u64) -> Result {
        self.require(alignment.is_power_of_two(), "an alignment is no power of 2")?;
        self.take((self.offset as u64).wrapping_neg() & (alignment - 1)).map(drop)
    }

    /// A section's number and its content.
    pub fn section(&mut self) -> Result<(u8, Self)> {
        const IS_ALIGNED: u8 = 0x80;
        let (id, length) = (self.byte()?, self.number()?);
        if id & IS_ALIGNED != 0 {
            let alignment = self.number()?;
            self.align(alignment)?;
        }
        Ok((id & !IS_ALIGNED, self.take(length)?))
    }
}
