//! The folders of the LLVM dialect. MLIR 22 leaves most of that work to LLVM, and these fold only where it does.

use super::attributes::Filling;
use super::constants::filling_of;
use super::indices::{GepIndex, gep_indices};
use crate::dialects::{Folded, llvm};
use crate::ir::{Attr, Dense, OpView, Type, ValueView};
use crate::known_faults::Faults;
use crate::limits;
use crate::numeric::{wrap_signed, wrap_unsigned};

/// A constant scalar integer of at most 128 bits, without a sign, and its width.
fn bits(value: ValueView) -> Option<(u128, u32)> {
    let width = value.ty().width().filter(|&width| width <= 128)?;
    Some((wrap_unsigned(value.constant()?.as_int()?, width), width))
}

fn integer(op: OpView, bits: u128) -> Option<Folded> {
    let ty = op.result(0).ty();
    (ty.width()? <= 128).then(|| Folded::Constant(Attr::int(bits as i128, ty)))
}

pub fn or(op: OpView, _: &mut Faults) -> Option<Folded> {
    integer(op, bits(op.operand(0))?.0 | bits(op.operand(1))?.0)
}

pub fn shl(op: OpView, _: &mut Faults) -> Option<Folded> {
    let ((value, width), (distance, _)) = (bits(op.operand(0))?, bits(op.operand(1))?);
    integer(op, (distance < width.into()).then(|| value << distance)?)
}

pub fn zext(op: OpView, _: &mut Faults) -> Option<Folded> {
    integer(op, bits(op.operand(0))?.0)
}

/// A value equals itself, and the stack is not at the null pointer.
pub fn icmp(op: OpView, _: &mut Faults) -> Option<Folded> {
    let predicate = op.case("predicate").ok().filter(|predicate| matches!(*predicate, "eq" | "ne"))?;
    let (lhs, rhs, ty) = (op.operand(0), op.operand(1), op.result(0).ty());
    let are = |first, second| lhs.defined_by(first).is_some() && rhs.defined_by(second).is_some();
    if are(llvm::ZERO, llvm::ALLOCA) {
        return Some(Folded::InPlace(vec![rhs.id, lhs.id], op.attrs().clone()));
    }
    let are_equal = (lhs.id == rhs.id).then_some(true).or(are(llvm::ALLOCA, llvm::ZERO).then_some(false))?;
    let verdict = Attr::bool(are_equal == (predicate == "eq"));
    Some(Folded::Constant(if ty.is_vector() { Dense::splat(ty.clone(), verdict).into() } else { verdict }))
}

/// For a cast that loses nothing, so that two in a row are one.
pub fn chained_cast(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (source, ty) = (op.operand(0), op.result(0).ty());
    if source.ty() == ty {
        return Some(Folded::Value(source.id));
    }
    let origin = source.defined_by(op.opcode())?.operand(0);
    match origin.ty() == ty {
        true => Some(Folded::Value(origin.id)),
        false => (origin.id != source.id).then(|| Folded::InPlace(vec![origin.id], op.attrs().clone())),
    }
}

/// A step of zero is none, and an index that is a small constant moves into the op.
pub fn gep(op: OpView, _: &mut Faults) -> Option<Folded> {
    let written_out = |index: GepIndex| {
        let (bits, width) = bits(op.module.value(index.value()?))?;
        GepIndex::constant(wrap_signed(bits as i128, width))
    };
    let indices = || gep_indices(op).map(|index| written_out(index).unwrap_or(index));
    let base = op.operand(0);
    if indices().eq([GepIndex::Constant(0)]) && base.ty() == op.result(0).ty() {
        return Some(Folded::Value(base.id));
    }
    if indices().eq(gep_indices(op)) {
        return None;
    }
    let mut attrs = op.attrs().clone();
    attrs.set("rawConstantIndices", Attr::i32s(&indices().map(GepIndex::raw).collect::<Vec<_>>()));
    Some(Folded::InPlace([base.id].into_iter().chain(indices().filter_map(GepIndex::value)).collect(), attrs))
}

pub fn extract_value(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (container, position) = (op.operand(0), op.ints("position").ok()?);
    if let Some(outer) = container.defined_by(llvm::EXTRACTVALUE).filter(|outer| outer.operand(0).id != container.id) {
        let mut attrs = op.attrs().clone();
        attrs.set("position", Attr::i64s(&[outer.ints("position").ok()?, position].concat()));
        return Some(Folded::InPlace(vec![outer.operand(0).id], attrs));
    }
    if let Some(filling) = filling_of(container) {
        return Some(Folded::Constant(Filling::attr(filling)));
    }
    match container.constant() {
        Some(whole) => position.iter().try_fold(whole.clone(), |part, &at| part_of(&part, at)).map(Folded::Constant),
        None => inserted_at(op, position),
    }
}

fn part_of(whole: &Attr, index: i64) -> Option<Attr> {
    let index = usize::try_from(index).ok()?;
    match whole {
        Attr::Array(items) => items.get(index).cloned(),
        Attr::Dense(dense) if !matches!(dense.ty().element(), Type::Complex(_)) => {
            (dense.ty().rank() == Some(1) && (index as u64) < dense.count()).then(|| dense.get(index))
        }
        _ => Filling::of(whole).map(Filling::attr),
    }
}

/// The value that was last inserted at the position, or else the op past the insertions that are elsewhere.
fn inserted_at(op: OpView, whole_position: &[i64]) -> Option<Folded> {
    let (mut container, mut position, mut oldest) = (op.operand(0), whole_position, None);
    for _ in 0..limits::INSERTIONS_SEARCHED {
        let Some(insert) = container.defined_by(llvm::INSERTVALUE) else {
            return oldest.map(|oldest| Folded::InPlace(vec![oldest], op.attrs().clone()));
        };
        let written = insert.ints("position").ok()?;
        match position.strip_prefix(written) {
            Some([]) => return Some(Folded::Value(insert.operand(1).id)),
            Some(rest) => (container, position) = (insert.operand(1), rest),
            None if written.starts_with(position) => {
                return oldest.map(|oldest| Folded::InPlace(vec![oldest], op.attrs().clone()));
            }
            None => {
                container = insert.operand(0);
                if position.len() == whole_position.len() {
                    oldest = Some(container.id);
                }
            }
        }
    }
    None
}
