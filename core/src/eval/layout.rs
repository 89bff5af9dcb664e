//! Where the parts of the LLVM dialect's arrays and structs lie, as on a 64-bit machine.
//!
//! A *leaf* is a number or a pointer within such a type. A value of the type is the list of its leaves.

use super::address_space::{AddressSpace, advanced};
use super::budget::Budget;
use super::memory::Charge;
use super::promises::has_no_unsigned_wrap;
use super::scalar::Scalar;
use super::word::Word;
use crate::diagnostic::{Reason, Result, ensure, reason, refuse};
use crate::dialects::llvm::{self, GepIndex, LlvmType};
use crate::ir::{Op, OpView, Type, Value};
use std::ops::Range;

pub fn is_aggregate(ty: &Type) -> bool {
    matches!(ty.data(), Some(LlvmType::Array { .. } | LlvmType::Struct { .. }))
}

/// Empty for what is no struct.
pub fn fields(ty: &Type) -> &[Type] {
    if let Some(LlvmType::Struct { fields, .. }) = ty.data() { fields } else { &[] }
}

/// Whether the type is that of a memref's descriptor, ranked or not.
pub fn is_descriptor(ty: &Type) -> bool {
    match fields(ty) {
        [rank, pointer] => rank.is_int() && llvm::is_pointer(pointer),
        [allocated, aligned, offset, axes @ ..] => {
            [allocated, aligned].into_iter().all(llvm::is_pointer) && offset.is_int() && axes.iter().all(is_aggregate)
        }
        _ => false,
    }
}

/// That of an `llvm.func`, unless it is `void`.
pub fn result_type(function: OpView) -> Option<Type> {
    llvm::FunctionType::of(function.attr("function_type")?.as_type()?)?.signature.results.first().cloned()
}

fn too_large(ty: &Type) -> Reason {
    reason!(Limit, "{ty} is too large for any memory")
}

/// The bytes from one value of the type to the next, and its alignment.
pub fn measure(ty: &Type) -> Result<(u64, u64)> {
    match ty.data() {
        Some(LlvmType::Array { length, element }) => {
            let (size, alignment) = measure(element)?;
            Ok((size.checked_mul(*length).ok_or_else(|| too_large(ty))?, alignment))
        }
        Some(LlvmType::Struct { fields, is_packed }) => place_fields(fields, *is_packed).map(|(_, whole)| whole),
        _ => Word::of(ty).map(|word| (word.size, word.size)),
    }
}

/// The offset of each field, and the size and the alignment of them all.
fn place_fields(fields: &[Type], is_packed: bool) -> Result<(Vec<u64>, (u64, u64))> {
    let (mut offsets, mut end, mut strictest) = (Vec::new(), 0u64, 1);
    for field in fields {
        let (size, alignment) = measure(field)?;
        let alignment = if is_packed { 1 } else { alignment };
        let offset = end.next_multiple_of(alignment);
        end = offset.checked_add(size).filter(|&end| i64::try_from(end).is_ok()).ok_or_else(|| too_large(field))?;
        strictest = strictest.max(alignment);
        offsets.push(offset);
    }
    Ok((offsets, (end.next_multiple_of(strictest), strictest)))
}

/// `usize::MAX` if there are more.
pub fn leaf_count(ty: &Type) -> usize {
    match ty.data() {
        Some(LlvmType::Array { length, element }) => {
            leaf_count(element).saturating_mul(usize::try_from(*length).unwrap_or(usize::MAX))
        }
        Some(LlvmType::Struct { fields, .. }) => fields.iter().map(leaf_count).fold(0, usize::saturating_add),
        _ => 1,
    }
}

/// Which leaves of its first operand an `llvm.extractvalue` or an `llvm.insertvalue` is about.
pub fn chosen_leaves(op: OpView) -> Result<Range<usize>> {
    let (mut ty, mut first) = (op.operand(0).ty(), 0usize);
    for &index in op.ints("position")? {
        let part = llvm::member(ty, &[index]).ok_or_else(|| reason!("{ty} has no part {index}"))?;
        let before = match fields(ty) {
            [] => leaf_count(part).saturating_mul(index as usize),
            fields => fields.iter().take(index as usize).map(leaf_count).fold(0, usize::saturating_add),
        };
        (ty, first) = (part, first.saturating_add(before));
    }
    Ok(first..first.saturating_add(leaf_count(ty)))
}

/// The sizes of arrays within each other, and the type within the innermost.
pub fn array_shape(mut ty: &Type) -> (Vec<i64>, &Type) {
    let mut sizes = Vec::new();
    while let Some(LlvmType::Array { length, element }) = ty.data() {
        sizes.push(*length as i64);
        ty = element;
    }
    (sizes, ty)
}

pub struct Layout {
    pub size: u64,
    /// Each with its offset.
    leaves: Vec<(u64, Type, Word)>,
}

impl Layout {
    pub fn of(ty: &Type) -> Result<Self> {
        Charge::for_list::<(u64, Type, Word, Scalar)>(leaf_count(ty))?;
        let mut layout = Self { size: measure(ty)?.0, leaves: Vec::new() };
        layout.add(ty, 0).map(|()| layout)
    }

    /// That of a struct of these numbers and pointers.
    pub fn of_words(types: &[Type]) -> Result<Self> {
        let (offsets, (size, _)) = place_fields(types, false)?;
        let mut layout = Self { size, leaves: Vec::new() };
        types.iter().zip(offsets).try_for_each(|(ty, offset)| layout.add(ty, offset)).map(|()| layout)
    }

    pub fn leaf_types<'t>(types: impl Iterator<Item = &'t Type>) -> Result<Vec<Type>> {
        let layouts = types.map(Self::of).collect::<Result<Vec<_>>>()?;
        Ok(layouts.into_iter().flat_map(|layout| layout.leaves).map(|(_, ty, _)| ty).collect())
    }

    fn add(&mut self, ty: &Type, offset: u64) -> Result {
        match ty.data() {
            _ if leaf_count(ty) == 0 => Ok(()),
            Some(LlvmType::Array { length, element }) => {
                let (size, _) = measure(element)?;
                (0..*length).try_for_each(|index| self.add(element, offset + index * size))
            }
            Some(LlvmType::Struct { fields, is_packed }) => {
                let (offsets, _) = place_fields(fields, *is_packed)?;
                fields.iter().zip(offsets).try_for_each(|(field, within)| self.add(field, offset + within))
            }
            _ => Word::of(ty).map(|word| self.leaves.push((offset, ty.clone(), word))),
        }
    }

    pub fn load(&self, space: &AddressSpace, address: u64) -> Result<Vec<Scalar>> {
        self.leaves.iter().map(|(offset, ty, word)| space.load(advanced(address, *offset as i64), ty, *word)).collect()
    }

    pub fn store(&self, space: &AddressSpace, address: u64, leaves: Vec<Scalar>, budget: &mut Budget) -> Result {
        let mut placed = self.leaves.iter().zip(leaves);
        placed.try_for_each(|((offset, ty, word), leaf)| {
            space.store(advanced(address, *offset as i64), ty, *word, leaf, budget)
        })
    }
}

/// By how many bytes an `llvm.getelementptr` moves its pointer: a constant, and a multiple of each index.
pub struct Displacement {
    pub constant: i64,
    pub indices: Vec<(Value, i64)>,
    /// The op, if it has `nuw`, under which a step backwards gives poison.
    pub only_forwards: Option<Op>,
}

impl Displacement {
    pub fn of(op: OpView) -> Result<Self> {
        ensure!(op.operand_types().all(|ty| ty.shaped().is_none()), "the interpreter has no vectors of pointers");
        let mut ty = op.read("elem_type", |attr| attr.as_type())?;
        let mut whole =
            Self { constant: 0, indices: Vec::new(), only_forwards: has_no_unsigned_wrap(op).then_some(op.id) };
        for (depth, index) in llvm::gep_indices(op).enumerate() {
            match (ty.data(), index) {
                _ if depth == 0 => {}
                (Some(LlvmType::Array { element, .. }), _) => ty = element,
                (Some(LlvmType::Struct { fields, is_packed }), GepIndex::Constant(field)) => {
                    let mut placed = fields.iter().zip(place_fields(fields, *is_packed)?.0);
                    let (part, offset) =
                        placed.nth(field as usize).ok_or_else(|| reason!("{ty} has no field {field}"))?;
                    (ty, whole.constant) = (part, whole.constant.saturating_add(offset as i64));
                    continue;
                }
                _ => refuse!("the interpreter cannot step into {ty}"),
            }
            let size = i64::try_from(measure(ty)?.0).map_err(|_| too_large(ty))?;
            match index {
                GepIndex::Constant(count) => {
                    whole.constant = whole.constant.saturating_add(size.saturating_mul(count.into()));
                }
                GepIndex::Dynamic(value) => {
                    Word::of(op.module.type_of(value))?;
                    // True is -1 as an index.
                    whole.indices.push((value, if *op.module.type_of(value) == Type::I1 { -size } else { size }));
                }
            }
        }
        Ok(whole)
    }
}
