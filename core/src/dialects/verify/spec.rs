//! Holds an op against the plain data of its row: its counts, attributes and types.

use crate::diagnostic::{Advice, Code, Reason, Result, closest, counted, ensure, reason, refuse};
use crate::ir::{Attr, AttrSpec, Count, OpSpec, OpView, Presence, SEGMENT_SIZES, Slot, Tie, Traits, Type, ValueView};
use smallvec::SmallVec;

pub fn verify_against_spec(op: OpView, spec: &OpSpec) -> Result {
    let regions = if op.has(Traits::REGION_PER_OPERAND) { op.operands().len() } else { spec.regions.len() };
    for (noun, found, wanted) in
        [("region", op.regions().len(), regions), ("successor", op.successors().len(), spec.successors.len())]
    {
        ensure!(found == wanted, Arity, "it has {}, but needs {wanted}", counted(found, noun));
    }
    verify_count("result", op.results().len(), spec.results)?;
    if spec.has_segments() {
        verify_segments(op, spec).map_err(|reason| reason.coded(Code::Arity))
    } else {
        verify_count("operand", op.operands().len(), spec.operands)
    }?;
    ensure!(
        !op.has(Traits::TERMINATOR) || op.next().is_none(),
        Structure,
        "it ends a block, but another op follows it"
    );
    if op.has(Traits::SINGLE_BLOCK) {
        ensure!(
            op.regions().iter().all(|&region| op.module.blocks(region).len() <= 1),
            Structure,
            "its regions can have only one block each"
        );
    }
    spec.attributes.iter().try_for_each(|attribute| verify_attribute(op, spec, attribute))?;
    let mut slotted = Slotted::new();
    let (operands, results) = (op.operands().len(), op.results().len());
    for (index, slot) in spec.operands.iter().enumerate() {
        spec.operand_range(index, operands, op.attrs()).for_each(|at| slotted.push((slot, op.operand(at))));
    }
    for (index, slot) in spec.results.iter().enumerate() {
        spec.result_range(index, results).for_each(|at| slotted.push((slot, op.result(at))));
    }
    for &(slot, value) in &slotted {
        ensure!(
            (slot.rule.accepts)(value.ty()),
            TypeConstraint,
            "{} must be {}, but is {}",
            value.role(),
            slot.rule.wants,
            value.ty()
        );
    }
    slotted.iter().try_for_each(|&(slot, value)| verify_tie(op, &slotted, slot, value))
}

fn verify_attribute(op: OpView, spec: &OpSpec, attribute: &AttrSpec) -> Result {
    let (name, rule) = (attribute.name, &attribute.rule);
    match op.attr(name) {
        Some(attr) if !rule.accepts(attr) => {
            let wrong = reason!(Attribute, "its {name} must be {}, but is {attr}", rule.wants());
            let advice = same_numbers(attr).into_iter().find(|other| rule.accepts(other));
            let advice = advice.map(|other| Advice::SetAttribute { name, value: other.to_string() });
            return Err(advice.into_iter().fold(wrong, Reason::advise));
        }
        None if matches!(attribute.presence, Presence::Required) => {
            let lacking = reason!(Attribute, "it lacks the attribute '{name}', which must be {}", rule.wants());
            // An attribute that the op does not declare, under a near name or with just such a value, was meant for it.
            let others = || op.attrs().iter().filter(|(other, _)| !spec.is_inherent(other));
            let written = closest(name, others().map(|(other, _)| other))
                .or_else(|| others().find(|(_, attr)| rule.accepts(attr)).map(|(other, _)| other));
            return Err(written.into_iter().fold(lacking, |lacking, written| lacking.rename(written, name)));
        }
        _ => {}
    }
    Ok(())
}

/// The other ways to write these integers.
fn same_numbers(attr: &Attr) -> Vec<Attr> {
    let listed = attr.as_array().and_then(|items| items.iter().map(Attr::as_i64).collect());
    let fits = |number: &i64| i32::try_from(*number).is_ok();
    match (attr.as_i64().filter(fits), listed.or_else(|| attr.as_ints().map(<[i64]>::to_vec))) {
        (Some(number), _) => vec![Attr::int(number, &Type::I32), Attr::int(number, &Type::I64)],
        (_, Some(numbers)) if numbers.iter().all(fits) => vec![Attr::i32s(&numbers), Attr::i64s(&numbers)],
        _ => Vec::new(),
    }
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
        TypeMismatch,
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
        Arity,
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
