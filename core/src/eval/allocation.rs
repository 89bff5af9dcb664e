//! One stretch of memory that pointers reach.
//!
//! Its elements are those of a [`Buffer`], so a memref and a pointer can share them. `malloc` says nothing of their type,
//! so the first access settles it. An access of another size goes byte by byte.

use super::budget::Budget;
use super::buffer::Buffer;
use super::elements::Line;
use super::memory::{Charge, checked_count, ensure_room};
use super::races::{self, Touch};
use super::scalar::Scalar;
use super::tensor::Tensor;
use super::word::Word;
use crate::diagnostic::{Result, ensure};
use crate::ir::{Op, Type};
use std::cell::Cell;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Heap,
    Stack,
    Global,
    /// It began as a memref's, whose element type it keeps.
    Memref,
}

pub struct Allocation {
    /// Without axes.
    pub buffer: Buffer,
    pub bytes: u64,
    /// How far before its bytes the pointer lies that has to be freed.
    pub padding: Cell<i64>,
    pub place: Place,
    pub made_by: Option<Op>,
    pub freed_by: Option<Op>,
    word: Cell<Option<Word>>,
    _charge: Charge,
}

/// What an allocation takes besides its elements, even after it is freed.
const OVERHEAD: usize = 320;

impl Allocation {
    pub fn unwritten(bytes: u64, place: Place, op: Op) -> Result<Self> {
        ensure_room(usize::try_from(bytes).unwrap_or(usize::MAX))?;
        let buffer = Buffer::from(Tensor::from_ints(Type::I8, vec![0], Vec::new())).base();
        let (word, padding, _charge) = (None.into(), 0.into(), Charge::new(OVERHEAD));
        Ok(Self { buffer, bytes, padding, place, made_by: Some(op), freed_by: None, word, _charge })
    }

    /// The memory of a buffer, which may have been freed.
    pub fn of(buffer: &Buffer, place: Place, made_by: Option<Op>) -> Result<Self> {
        let (word, count) = match buffer.read() {
            Ok(memory) => (Some(Word::of(&memory.element)?), memory.len() as u64),
            Err(_) => (None, 0),
        };
        let (bytes, _charge) = (word.map_or(0, |word| word.size * count), Charge::new(OVERHEAD));
        let (word, padding) = (word.into(), 0.into());
        Ok(Self { buffer: buffer.base(), bytes, padding, place, made_by, freed_by: None, word, _charge })
    }

    /// The type of the elements, once there is one.
    pub fn element(&self) -> Option<Type> {
        self.word.get().and(self.buffer.read().ok()).map(|memory| memory.element.clone())
    }

    /// How the elements are stored: as `element`, if this is the first access.
    #[inline]
    pub fn settle(&self, element: &Type) -> Result<Word> {
        self.word.get().map_or_else(|| self.create_elements(element), Ok)
    }

    fn create_elements(&self, element: &Type) -> Result<Word> {
        let word = Word::of(element)?;
        let count = checked_count(&[self.bytes.div_ceil(word.size) as usize])?;
        ensure_room(self.bytes as usize + count)?;
        let unwritten = self.made_by.map(Scalar::unwritten).unwrap_or_default();
        self.buffer.replace(Tensor::filled(element.clone(), vec![count], count, &unwritten))?;
        self.word.set(Some(word));
        Ok(word)
    }

    /// Makes the elements those of a memref of `element`, and gives their size.
    pub fn retype(&self, element: &Type, budget: &mut Budget) -> Result<u64> {
        let (stored, wanted) = (self.settle(element)?, Word::of(element)?);
        let mut memory = self.buffer.read()?.clone();
        if stored != wanted {
            let can_change = stored.size == wanted.size && self.place != Place::Memref;
            ensure!(can_change, "it takes memory that holds {} for a memref of {element}", memory.element);
            let mut recast = budget.filled(element, memory.shape.clone(), &Scalar::default())?;
            (0..memory.len()).for_each(|index| recast.set(index, &stored.recast(memory.get(index), wanted)));
            memory = recast;
        }
        if self.place != Place::Memref {
            memory.element = element.clone();
            self.buffer.replace(memory)?;
            self.word.set(Some(wanted));
        }
        Ok(wanted.size)
    }

    /// Two turns may well share an element of which each reaches other bytes, so only whole elements count.
    #[inline]
    fn touch(&self, offset: u64, bytes: u64, stored: Word, touch: Touch) -> Result {
        if !races::is_watching() {
            return Ok(());
        }
        self.buffer.touch(offset.div_ceil(stored.size) as usize..((offset + bytes) / stored.size) as usize, touch)
    }

    /// The bytes from `offset` on must lie within the allocation, here and below.
    #[inline]
    pub fn load(&self, offset: u64, ty: &Type, word: Word) -> Result<Scalar> {
        let (stored, memory) = (self.settle(ty)?, self.buffer.read()?);
        self.touch(offset, word.size, stored, Touch::Read)?;
        if stored.size == word.size && offset & (word.size - 1) == 0 {
            return Ok(stored.recast(memory.get((offset >> word.size.trailing_zeros()) as usize), word));
        }
        let mut whole = Scalar::default();
        for at in (offset..offset + word.size).rev() {
            let element = memory.get((at / stored.size) as usize);
            whole.bits = whole.bits << 8 | (stored.encode(element.bits) >> (at % stored.size * 8) & 0xFF);
            whole.poison = whole.poison.or(element.poison);
        }
        Ok(Scalar { bits: word.decode(whole.bits), ..whole })
    }

    /// An element is undefined only as a whole, so one of which a part is written counts as defined.
    #[inline]
    pub fn store(&self, offset: u64, ty: &Type, word: Word, scalar: Scalar, budget: &mut Budget) -> Result {
        let (stored, mut memory) = (self.settle(ty)?, self.buffer.write(budget)?);
        self.touch(offset, word.size, stored, Touch::Write)?;
        if stored.size == word.size && offset & (word.size - 1) == 0 {
            memory.set((offset >> word.size.trailing_zeros()) as usize, &word.recast(scalar, stored));
            return Ok(());
        }
        let written = offset..offset + word.size;
        for index in offset / stored.size..written.end.div_ceil(stored.size) {
            let mut bytes = stored.encode(memory.bits_at(index as usize)).to_le_bytes();
            let own = bytes.iter_mut().zip(index * stored.size..(index + 1) * stored.size);
            for (byte, at) in own.filter(|(_, at)| written.contains(at)) {
                *byte = (word.encode(scalar.bits) >> ((at - offset) * 8)) as u8;
            }
            let poison = scalar.poison.clone().filter(|_| stored.size <= word.size);
            memory.set(index as usize, &Scalar { bits: stored.decode(u64::from_le_bytes(bytes)), poison });
        }
        Ok(())
    }

    pub fn copy(&self, to: u64, source: &Self, from: u64, bytes: u64, budget: &mut Budget) -> Result {
        let Some(element) = source.element().or_else(|| self.element()) else { return Ok(()) };
        let (read, written) = (source.settle(&element)?, self.settle(&element)?);
        if read == written && (to | from | bytes).is_multiple_of(read.size) {
            let line = |offset| Line { start: (offset / read.size) as usize, stride: 1 };
            let (elements, count) = (source.buffer.read()?.clone(), bytes / read.size);
            budget.spend(count)?;
            source.touch(from, bytes, read, Touch::Read)?;
            self.touch(to, bytes, written, Touch::Write)?;
            self.buffer.write(budget)?.copy(line(to), &elements, line(from), count as usize);
            return Ok(());
        }
        let byte = Word::of(&Type::I8)?;
        budget.spend(bytes * 8)?;
        (0..bytes)
            .try_for_each(|at| self.store(to + at, &Type::I8, byte, source.load(from + at, &Type::I8, byte)?, budget))
    }
}
