//! Holds an op against the plain data of its row: its counts, attributes and types.

use crate::diagnostic::{Advice, Code, Reason, Result, closest, counted, ensure, reason, refuse};
use crate::ir::{
    Attr, AttrSpec, Count, OpSpec, OpView, Presence, SEGMENT_SIZES, Slot, Tie, Traits, Type, ValueView, is_same_name,
};

pub fn verify_against_spec(op: OpView, spec: &OpSpec) -> Result {
    let regions = if op.has(Traits::REGION_PER_OPERAND) { op.operands().len() } else { spec.regions.len() };
    verify_exact_count("region", op.regions().len(), regions)?;
    verify_exact_count("successor", op.successors().len(), spec.successors.len())?;
    verify_count("result", op.results().len(), spec.results)?;
    let segments = if spec.has_segments() {
        Some(verify_segments(op, spec).map_err(|reason| reason.coded(Code::Arity))?)
    } else {
        verify_count("operand", op.operands().len(), spec.operands)?;
        None
    };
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
    let mut has_ties = false;
    each_value(op, spec, segments, |slot, value| {
        has_ties |= matches!(slot.tie, Tie::To(..));
        ensure!(
            (slot.rule.accepts)(value.ty()),
            TypeConstraint,
            "{} must be {}, but is {}",
            value.role(),
            slot.rule.wants,
            value.ty()
        );
        Ok(())
    })?;
    if has_ties { each_value(op, spec, segments, |slot, value| verify_tie(op, spec, slot, value)) } else { Ok(()) }
}

/// Checks each operand and each result with its slot. Their counts have been verified.
fn each_value<'m>(
    op: OpView<'m>,
    spec: &OpSpec,
    segments: Option<&[i64]>,
    mut check: impl FnMut(&Slot, ValueView<'m>) -> Result,
) -> Result {
    let mut operands = op.operands();
    let spare = (operands.len() + 1).saturating_sub(spec.operands.len());
    for (index, slot) in spec.operands.iter().enumerate() {
        let length = match segments {
            Some(sizes) => sizes.get(index).map_or(0, |&size| size as usize),
            None if slot.count == Count::One => 1,
            None => spare,
        };
        for operand in operands.by_ref().take(length) {
            check(slot, operand)?;
        }
    }
    for (index, slot) in spec.results.iter().enumerate() {
        for at in spec.result_range(index, op.results().len()) {
            check(slot, op.result(at))?;
        }
    }
    Ok(())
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

fn verify_tie(op: OpView, spec: &OpSpec, slot: &Slot, value: ValueView) -> Result {
    let Tie::To(name, derive) = slot.tie else { return Ok(()) };
    let result = || {
        let index = spec.results.iter().position(|slot| is_same_name(slot.name, name))?;
        spec.result_range(index, op.results().len()).next().map(|at| op.result(at))
    };
    let of_attribute;
    let source = match op.slot(name).next().or_else(result) {
        Some(source) => source.ty(),
        None => {
            of_attribute = op.attr(name).and_then(Attr::ty);
            let Some(source) = &of_attribute else { return Ok(()) };
            source
        }
    };
    let wanted = derive(source);
    ensure!(
        *value.ty() == wanted,
        TypeMismatch,
        "{} is {}, but must be {wanted} since its {name} is {source}",
        value.role(),
        value.ty()
    );
    Ok(())
}

fn verify_exact_count(noun: &str, found: usize, wanted: usize) -> Result {
    ensure!(found == wanted, Arity, "it has {}, but needs {wanted}", counted(found, noun));
    Ok(())
}

fn verify_count(noun: &str, found: usize, slots: &[Slot]) -> Result {
    if found == slots.len() { Ok(()) } else { verify_free_count(noun, found, slots) }
}

fn verify_free_count(noun: &str, found: usize, slots: &[Slot]) -> Result {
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

/// Gives the sizes. An op without operands may have none.
fn verify_segments<'m>(op: OpView<'m>, spec: &OpSpec) -> Result<&'m [i64]> {
    let sizes = match op.attr(SEGMENT_SIZES) {
        Some(Attr::DenseArray(Type::I32, sizes)) if sizes.len() == spec.operands.len() => sizes,
        None if op.operands().len() == 0 && spec.operands.iter().all(|slot| slot.count != Count::One) => return Ok(&[]),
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
    Ok(sizes)
}
