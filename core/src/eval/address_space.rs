//! What pointers point to.
//!
//! A pointer is a number, as on a real machine. Each allocation has a stretch of 2^32 addresses to itself, with its own
//! bytes in the middle, and no stretch is used twice. So an access that is out of bounds or too late still says which
//! allocation it was meant for.

use super::allocation::{Allocation, Place};
use super::budget::Budget;
use super::buffer::Buffer;
use super::elements::storage_type;
use super::scalar::Scalar;
use super::tensor::Tensor;
use super::word::Word;
use crate::diagnostic::{Reason, Result, counted, ensure, reason, refuse};
use crate::ir::{Module, Op, Type};
use crate::sorting::Sorting;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// The stretches up to this one stay empty, for null and for made-up addresses such as 0xDEADBEEF.
const RESERVED: i64 = 1;

/// Where the allocation that an address is nearest to starts, and how far from there the address is.
#[inline]
fn split(address: u64) -> (u64, i64) {
    let offset = i64::from(address as i32);
    (address.wrapping_sub(offset as u64), offset)
}

/// An address that would leave its allocation's stretch stops at the edge, so that it never reaches another's bytes.
#[inline]
pub fn advanced(address: u64, bytes: i64) -> u64 {
    match split(address) {
        (start, _) if start >> 32 <= RESERVED as u64 => address.wrapping_add(bytes as u64),
        (start, offset) => {
            start.wrapping_add(offset.saturating_add(bytes).clamp(i32::MIN.into(), i32::MAX.into()) as u64)
        }
    }
}

pub struct AddressSpace<'m> {
    module: &'m Module,
    /// By where each starts. One on the stack is removed when it ends.
    allocations: FxHashMap<u64, Allocation>,
    stretches: i64,
    /// Where those on the stack start, oldest first.
    stack: Vec<u64>,
}

impl<'m> AddressSpace<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, allocations: FxHashMap::default(), stretches: RESERVED, stack: Vec::new() }
    }

    pub fn allocate(&mut self, bytes: u64, place: Place, op: Op, budget: &mut Budget) -> Result<u64> {
        let allocation = Allocation::unwritten(bytes, place, op)?;
        budget.spend(bytes / 4)?;
        let start = allocation.buffer.address(&mut self.stretches) as u64;
        self.stack.extend((place == Place::Stack).then_some(start));
        self.allocations.insert(start, allocation);
        Ok(start)
    }

    /// Where a buffer's memory starts. From now on pointers reach it.
    pub fn address_of(&mut self, buffer: &Buffer, place: Place, made_by: Option<Op>) -> Result<u64> {
        let start = buffer.address(&mut self.stretches) as u64;
        if let Entry::Vacant(entry) = self.allocations.entry(start) {
            entry.insert(Allocation::of(buffer, place, made_by)?);
        }
        Ok(start)
    }

    pub fn stack_height(&self) -> usize {
        self.stack.len()
    }

    pub fn unwind_to(&mut self, height: usize) {
        for start in self.stack.drain(height.min(self.stack.len())..) {
            // A memref of it ends too.
            _ = self.allocations.remove(&start).map(|allocation| allocation.buffer.free());
        }
    }

    /// The allocation that an address is meant for, even if that is freed, and the offset from its start.
    #[inline]
    pub fn find(&self, address: u64, verb: &str) -> Result<(&Allocation, i64)> {
        let (start, offset) = split(address);
        match self.allocations.get(&start) {
            Some(allocation) => Ok((allocation, offset)),
            None if start == 0 => refuse!("it {verb} memory at a null pointer"),
            None if (RESERVED + 1..=self.stretches).contains(&(start as i64 >> 32)) => {
                refuse!("it {verb} memory on the stack that has been given up, by a return or a stackrestore")
            }
            None => refuse!("it {verb} memory at {address:#X}, where nothing was allocated"),
        }
    }

    /// The allocation that holds so many bytes from an address on, and the offset of the first.
    #[inline]
    pub fn reach(&self, address: u64, bytes: u64, verb: &str) -> Result<(&Allocation, u64)> {
        let (allocation, offset) = self.find(address, verb)?;
        if allocation.buffer.read().is_err() {
            return Err(self.explained(reason!("it {verb} memory that has been freed"), allocation));
        }
        if offset < 0 || (offset as u64).saturating_add(bytes) > allocation.bytes {
            let (bytes, held) = (counted(bytes as usize, "byte"), counted(allocation.bytes as usize, "byte"));
            let reason = reason!("it {verb} out of bounds: {bytes} at offset {offset} of an allocation of {held}");
            return Err(self.explained(reason, allocation));
        }
        Ok((allocation, offset as u64))
    }

    #[cold]
    fn explained(&self, reason: Reason, allocation: &Allocation) -> Reason {
        let labels =
            [(allocation.made_by, "the op that the memory comes from"), (allocation.freed_by, "the op that freed it")];
        labels.into_iter().fold(reason, |reason, (op, text)| match op {
            Some(op) => reason.label(self.module.op(op).span(), text),
            None => reason,
        })
    }

    #[inline]
    pub fn load(&self, address: u64, ty: &Type, word: Word) -> Result<Scalar> {
        let (allocation, offset) = self.reach(address, word.size, "reads")?;
        allocation.load(offset, ty, word)
    }

    #[inline]
    pub fn store(&self, address: u64, ty: &Type, word: Word, scalar: Scalar, budget: &mut Budget) -> Result {
        let (allocation, offset) = self.reach(address, word.size, "writes")?;
        allocation.store(offset, ty, word, scalar, budget)
    }

    pub fn copy(&self, to: u64, from: u64, bytes: u64, budget: &mut Budget) -> Result {
        if bytes == 0 {
            return Ok(());
        }
        let ((source, first), (target, place)) = (self.reach(from, bytes, "reads")?, self.reach(to, bytes, "writes")?);
        ensure!(to == from || to.abs_diff(from) >= bytes, "the bytes that it reads and writes overlap");
        target.copy(place, source, first, bytes, budget)
    }

    /// Notes that `op` frees the allocation at an address, and gives its buffer for that.
    pub fn release(&mut self, address: u64, op: Op) -> Result<Buffer> {
        let (allocation, offset) = self.find(address, "frees")?;
        let offset = offset + allocation.padding.get();
        let fault = match allocation.place {
            _ if allocation.buffer.read().is_err() => Some(reason!("it frees memory that has already been freed")),
            Place::Stack => Some(reason!("it frees memory on the stack")),
            Place::Global => Some(reason!("it frees a global, which was never allocated")),
            _ => (offset != 0).then(|| reason!("it frees at offset {offset} of an allocation, and not at its start")),
        };
        if let Some(reason) = fault {
            return Err(self.explained(reason, allocation));
        }
        let buffer = allocation.buffer.clone();
        self.allocations.entry(Self::start_of(address)).and_modify(|allocation| allocation.freed_by = Some(op));
        Ok(buffer)
    }

    /// The elements of type `element` from an address on, as a buffer with one axis. `None` unless they are stored so.
    pub fn elements_from(&self, address: u64, element: &Type) -> Option<Buffer> {
        let word = Word::of(element).ok()?;
        let (allocation, offset) = self.reach(address, word.size, "reads").ok()?;
        (allocation.settle(element).ok()? == word && offset % word.size == 0).then_some(())?;
        let sizes = vec![((allocation.bytes - offset) / word.size) as usize];
        allocation.buffer.clone().reinterpreted((offset / word.size) as i64, sizes, vec![1]).ok()
    }

    /// Whether an element may be the start of an allocation. Such a number means nothing in another run.
    pub fn has_address_in(&self, tensor: &Tensor) -> bool {
        let is_start = |bits: u64| bits as u32 == 0 && (RESERVED + 1..=self.stretches).contains(&(bits as i64 >> 32));
        let may_hold_one = self.stretches > RESERVED && storage_type(&tensor.element).width() == Some(64);
        may_hold_one && !tensor.is_float() && (0..tensor.len()).any(|index| is_start(tensor.bits_at(index)))
    }

    /// Those that a call has allocated and nothing has freed, oldest first.
    pub fn live_on_the_heap(&self) -> Vec<u64> {
        let live = self.allocations.iter().filter(|(_, it)| it.place == Place::Heap && it.buffer.read().is_ok());
        let mut starts: Vec<_> = live.map(|(&start, _)| start).collect();
        starts.order();
        starts
    }

    /// Where the allocation that an address is meant for starts.
    pub fn start_of(address: u64) -> u64 {
        split(address).0
    }
}
