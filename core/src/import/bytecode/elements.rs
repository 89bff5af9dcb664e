//! Writes the encoded constants of tensors as text: dense numbers, dense strings and sparse elements.

use super::attributes::{DENSE_NUMBERS, DENSE_STRINGS};
use super::cursor::Cursor;
use super::entries::Entries;
use super::weights;
use crate::diagnostic::{Result, ensure};
use crate::ir::{Dense, Type, element_count};
use std::rc::Rc;

/// Elements of more bytes than this get a stand-in. They are more than 100, which the printer writes in hex too.
const MOST_IN_PLACE: usize = 2048;

impl<'b> Entries<'b> {
    /// The file has the bytes that the text has in hex.
    pub fn dense_numbers(&mut self, from: &mut Cursor<'b>) -> Result<String> {
        let ((ty, text), bytes) = (self.parsed_type(from)?, from.sized()?.rest());
        let element = ty.element();
        ensure!(
            element.width().is_some() || matches!(element, Type::Complex(_)),
            "it has a constant whose elements are of type {element}, which MLIR 22 cannot hold as numbers"
        );
        Ok(match bytes.len() {
            0 => format!("dense<> : {text}"),
            1..=MOST_IN_PLACE => format!("dense<\"0x{}\"> : {text}", faster_hex::hex_string_upper(bytes)),
            _ => {
                self.weights.push(bytes);
                format!("{} : {text}", weights::stand_in(self.weights.len() - 1))
            }
        })
    }

    /// What stands between the brackets of `dense`, and the type.
    pub fn dense_strings(&mut self, from: &mut Cursor) -> Result<(String, Rc<str>)> {
        let (ty, text) = self.parsed_type(from)?;
        if from.number()? != 0 {
            return Ok((self.string(from)?, text));
        }
        let count = count_of(&ty, from)?;
        let strings = from.repeated(count, |from| self.string(from))?;
        Ok((self.in_lists(&ty, ["[", "]"], strings.into_iter())?, text))
    }

    pub fn sparse(&mut self, from: &mut Cursor) -> Result<String> {
        let (ty, indices, values) = (self.ty(from)?, self.listed_elements(from)?, self.listed_elements(from)?);
        Ok(if values.is_empty() { format!("sparse<> : {ty}") } else { format!("sparse<{indices}, {values}> : {ty}") })
    }

    fn listed_elements(&mut self, from: &mut Cursor) -> Result<String> {
        let mut ahead = *from;
        let mut entry = ahead.entry_of(&self.container.attributes)?.bytes;
        if entry.number()? == DENSE_STRINGS {
            *from = ahead;
            return Ok(self.dense_strings(&mut entry)?.0);
        }
        let dense = self.numbers(from)?;
        if dense.is_splat() {
            return Ok(dense.to_string());
        }
        // The printer opens and closes up to one list for each axis at each element.
        self.spend((dense.count() as usize).saturating_mul(2 * dense.ty().rank().unwrap_or(0) + 24))?;
        Ok(dense.to_string())
    }

    /// The dense numbers whose index is next, for a text that has no hex form.
    pub fn numbers(&mut self, from: &mut Cursor) -> Result<Dense> {
        let entry = from.entry_of(&self.container.attributes)?;
        let mut data = entry.bytes;
        let are_numbers = entry.is_encoded && data.number()? == DENSE_NUMBERS;
        from.require(are_numbers, "another attribute stands where dense numbers must")?;
        let ((ty, _), bytes) = (self.parsed_type(&mut data)?, data.sized()?.rest());
        self.spend(bytes.len())?;
        let (count, size) = (count_of(&ty, &data)?, Dense::element_size(ty.element()));
        let bytes = match (ty.element().width(), bytes) {
            (Some(1), [0 | 0xFF]) => vec![bytes[0] & 1],
            (Some(1), _) if bytes.len() as u64 == count.div_ceil(8) => {
                (0..count as usize).map(|index| bytes[index / 8] >> (index % 8) & 1).collect()
            }
            _ => bytes.to_vec(),
        };
        let fits = bytes.len() == size || count.checked_mul(size as u64) == Some(bytes.len() as u64);
        data.require(fits, "a constant has not as many bytes as its type asks for")?;
        Ok(Dense::from_bytes(ty, bytes))
    }

    /// The items in row-major order, within one level of brackets for each axis of `ty`.
    pub fn in_lists(
        &mut self,
        ty: &Type,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = String>,
    ) -> Result<String> {
        let lists_starting_at = |index: usize| {
            let spans = ty.shape().unwrap_or(&[]).iter().rev().scan(1usize, |span, &size| {
                *span = span.saturating_mul(size as usize);
                Some(*span)
            });
            spans.take_while(|&span| index.is_multiple_of(span)).count()
        };
        let mut text = String::new();
        for (index, item) in items.enumerate() {
            let (before, after) = (open.repeat(lists_starting_at(index)), close.repeat(lists_starting_at(index + 1)));
            let listed = format!("{}{before}{item}{after}", if index == 0 { "" } else { ", " });
            self.spend(listed.len())?;
            text += &listed;
        }
        Ok(text)
    }
}

fn count_of(ty: &Type, from: &Cursor) -> Result<u64> {
    let count = ty.shape().and_then(element_count).map(|count| count as u64);
    count.ok_or_else(|| from.damaged("a constant has a type without known sizes"))
}
