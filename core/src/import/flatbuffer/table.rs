//! The tables of a flatbuffer, read in place. planus checks each offset and length against the file as it is followed.
//!
//! Many offsets may lead to one table, so a small file can stand for an endless module. Hence all that is read or made
//! is paid for from one allowance, which grows with the file's size.

use crate::diagnostic::{Reason, Result, reason};
use crate::limits::{FLATBUFFER_GROWTH, SOURCE_BYTES};
use planus::errors::ErrorKind;
use planus::{SliceWithStartOffset, TableRead, Vector, table_reader};
use std::cell::Cell;

/// Leaves room for the smallest files, most of whose module is implied.
const LEAST_ALLOWANCE: usize = 1 << 20;
/// Weights are paid for once as they are read, and twice as hex.
const MOST_ALLOWANCE: usize = SOURCE_BYTES / 2 * 3;
/// About what a table becomes in memory.
const TABLE_COST: usize = 64;
const OFFSET_BYTES: usize = 4;

pub struct File<'f> {
    pub bytes: &'f [u8],
    spent: Cell<usize>,
}

impl<'f> File<'f> {
    pub fn new(bytes: &'f [u8]) -> Self {
        Self { bytes, spent: Cell::new(0) }
    }

    pub fn root(&'f self) -> Result<Table<'f>> {
        let whole = SliceWithStartOffset { buffer: self.bytes, offset_from_start: 0 };
        Ok(Table { fields: table_reader::Table::from_buffer(whole, 0).map_err(damaged)?, file: self })
    }

    pub fn spend(&self, bytes: usize) -> Result {
        let spent = self.spent.get().saturating_add(bytes);
        self.spent.set(spent);
        if spent > MOST_ALLOWANCE {
            return Err(reason!(Limit, "as text it is larger than the limit of {} MiB", SOURCE_BYTES >> 20));
        }
        if spent > self.bytes.len().saturating_mul(FLATBUFFER_GROWTH).saturating_add(LEAST_ALLOWANCE) {
            return Err(reason!(Limit, "it repeats its parts past the limit of {FLATBUFFER_GROWTH} times its size"));
        }
        Ok(())
    }
}

fn damaged(error: ErrorKind) -> Reason {
    match error {
        ErrorKind::InvalidUtf8 { .. } => reason!("it is damaged: a name in it is not UTF-8"),
        _ => reason!("it is cut short or damaged: an offset or a length in it leads outside the file"),
    }
}

/// A list or a text that the file leaves out is empty.
#[derive(Clone, Copy)]
pub struct Table<'f> {
    fields: table_reader::Table<'f>,
    pub file: &'f File<'f>,
}

impl<'f> Table<'f> {
    pub fn stated<T: TableRead<'f>>(self, slot: usize) -> Result<Option<T>> {
        self.fields.access(slot, "", "").map_err(|error| damaged(error.error_kind))
    }

    /// A number or a flag for which the schema names no default, so that zero is left out.
    pub fn scalar<T: TableRead<'f> + Default>(self, slot: usize) -> Result<T> {
        Ok(self.stated(slot)?.unwrap_or_default())
    }

    pub fn bytes(self, slot: usize) -> Result<&'f [u8]> {
        let bytes: &[u8] = self.scalar(slot)?;
        self.file.spend(bytes.len()).map(|()| bytes)
    }

    pub fn text(self, slot: usize) -> Result<&'f str> {
        let text: &str = self.scalar(slot)?;
        self.file.spend(text.len()).map(|()| text)
    }

    pub fn ints(self, slot: usize) -> Result<Vec<i64>> {
        let Some(ints) = self.stated::<Vector<i32>>(slot)? else { return Ok(Vec::new()) };
        self.file.spend(ints.len().saturating_mul(size_of::<i64>()))?;
        Ok(ints.iter().map(i64::from).collect())
    }

    pub fn texts(self, slot: usize) -> Result<Vec<&'f str>> {
        self.list(slot, |entries, offset| {
            let text = <&str>::from_buffer(entries, offset).map_err(damaged)?;
            self.file.spend(text.len()).map(|()| text)
        })
    }

    pub fn table(self, slot: usize) -> Result<Option<Self>> {
        Ok(self.stated(slot)?.map(|Nested(fields)| Self { fields, ..self }))
    }

    pub fn tables(self, slot: usize) -> Result<Vec<Self>> {
        self.list(slot, |entries, offset| {
            Ok(Self { fields: table_reader::Table::from_buffer(entries, offset).map_err(damaged)?, ..self })
        })
    }

    fn list<T>(self, slot: usize, read: impl Fn(SliceWithStartOffset<'f>, usize) -> Result<T>) -> Result<Vec<T>> {
        let Some(Offsets { entries, count }) = self.stated(slot)? else { return Ok(Vec::new()) };
        self.file.spend(count.saturating_mul(TABLE_COST))?;
        (0..count).map(|index| read(entries, index * OFFSET_BYTES)).collect()
    }
}

struct Nested<'f>(table_reader::Table<'f>);

impl<'f> TableRead<'f> for Nested<'f> {
    fn from_buffer(buffer: SliceWithStartOffset<'f>, offset: usize) -> Result<Self, ErrorKind> {
        table_reader::Table::from_buffer(buffer, offset).map(Self)
    }
}

/// A list of tables or texts. planus's own takes its elements through a trait with an `unsafe` method.
struct Offsets<'f> {
    entries: SliceWithStartOffset<'f>,
    count: usize,
}

impl<'f> TableRead<'f> for Offsets<'f> {
    fn from_buffer(buffer: SliceWithStartOffset<'f>, offset: usize) -> Result<Self, ErrorKind> {
        let count = Vector::<u32>::from_buffer(buffer, offset)?.len();
        let list = buffer.advance(offset)?.advance(u32::from_buffer(buffer, offset)? as usize)?;
        Ok(Self { entries: list.advance(OFFSET_BYTES)?, count })
    }
}
