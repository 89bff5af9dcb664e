//! Holds an op against the plain data of its row: its counts, attributes and types.

use crate::diagnostic::{Result, counted, ensure, refuse};
use crate::ir::{Attr, Count, OpSpec, OpView, Presence, SEGMENT_SIZES, Slot, Tie, Traits, Type, ValueView};
use smallvec::SmallVec;

pub fn verify_against_spec(op: OpView, spec: &OpSpec) -> Result {
    for (noun, found, wanted) in
        [("region", op.regions().len(), spec.regions), ("successor", op.successors().len(), spec.successors)]
    {
        ensure!(found == wanted.len(), "it has {}, but needs {}", counted(found, noun), wanted.len());
    }
    verify_count("result", op.results().len(), spec.results)?;
    if spec.has_segments() {
        verify_segments(op, spec)
    } else {
        verify_count("operand", op.operands().len(), spec.operands)
    }?;
    ensure!(!op.has(Traits::TERMINATOR) || op.next().is_none(), "it ends a block, but another op follows it");
    if op.has(Traits::SINGLE_BLOCK) {
        ensure!(
            op.regions().iter().all(|&region| op.module.blocks(region).len() <= 1),
            "its regions can have only one block each"
        );
    }
    for attribute in spec.attributes {
        match op.attr(attribute.name) {
            Some(attr) => ensure!(
                attribute.rule.accepts(attr),
                "its {} must be {}, but is {attr}",
                attribute.name,
                attribute.rule.wants()
            ),
            None => ensure!(
                !matches!(attribute.presence, Presence::Required),
                "it lacks the attribute '{}', which must be {}",
                attribute.name,
                attribute.rule.wants()
            ),
        }
    }
    let mut slotted = Slotted::new();
    let (operands, results) = (op.operands().len(), op.results().len());
    for (index, slot) in spec.operands.iter().enumerate() {
        spec.operand_range(index, operands, op.attrs()).for_each(|at| slotted.push((slot, op.operand(at))));
    }
    for (index, slot) in spec.results.iter().enumerate() {
        spec.result_range(index, results).for_each(|at| slotted.push((slot, op.result(at))));
    }
    for &(slot, value) in &slotted {
        ensure!((slot.rule.accepts)(value.ty()), "{} must be {}, but is {}", value.role(), slot.rule.wants, value.ty());
    }
    slotted.iter().try_for_each(|&(slot, value)| verify_tie(op, &slotted, slot, value))
}

/// Each operand and each result, with its slot.
type Slotted<'m> = SmallVec<[(&'static Slot, ValueView<'m>); 8]>;

fn verify_tie(op: OpView, slotted: &Slotted, slot: &Slot, value: ValueView) -> Result {
    let Tie::To(name, derive) = slot.tie else { return Ok(()) };
    let source = slotted.iter().find(|(slot, _)| slot.name == name).map(|(_, source)| source.ty().clone());
    let Some(source) = source.or_else(|| op.attr(name)?.ty()) else { return Ok(()) };
    let wanted = derive(&source);
    ensure!(
        *value.ty() == wanted,
        "{} is {}, but must be {wanted} since its {name} is {source}",
        value.role(),
        value.ty()
    );
    Ok(())
}

fn verify_count(noun: &str, found: usize, slots: &[Slot]) -> Result {
    let least = slots.iter().filter(|slot| slot.count == Count::One).count();
    let unbounded = slots.iter().any(|slot| slot.count == Count::Many);
    if found >= least && (unbounded || found <= slots.len()) {
        return Ok(());
    }
    let wanted = match slots.len() {
        _ if unbounded => format!("at least {least}"),
        most if most > least => format!("{least} or {most}"),
        _ => least.to_string(),
    };
    let names: Vec<_> = slots.iter().map(|slot| slot.name).collect();
    refuse!(
        "it has {}, but needs {wanted}{}{}",
        counted(found, noun),
        if slots.is_empty() { "" } else { ": " },
        names.join(", ")
    )
}

fn verify_segments(op: OpView, spec: &OpSpec) -> Result {
    let sizes = match op.attr(SEGMENT_SIZES) {
        Some(Attr::DenseArray(Type::I32, sizes)) if sizes.len() == spec.operands.len() => sizes,
        None if op.operands().len() == 0 && spec.operands.iter().all(|slot| slot.count != Count::One) => return Ok(()),
        _ => refuse!("it needs {SEGMENT_SIZES}, an array<i32: ...> of {} entries", spec.operands.len()),
    };
    for (slot, &size) in spec.operands.iter().zip(sizes.iter()) {
        let fits = match slot.count {
            Count::One => size == 1,
            Count::Optional => size == 0 || size == 1,
            Count::Many => size >= 0,
        };
        ensure!(fits, "its {SEGMENT_SIZES} gives {size} operands to its {}", slot.name);
    }
    let (sum, found) = (sizes.iter().sum::<i64>(), op.operands().len());
    ensure!(sum == found as i64, "its {SEGMENT_SIZES} add up to {sum}, but it has {}", counted(found, "operand"));
    Ok(())
}
