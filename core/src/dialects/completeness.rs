//! Lists each op whose row lacks an interface that its kind needs. `eval/completeness.rs` does so for running.

use super::row::{many, one, op};
use super::rules::{ANY, ANY_TENSOR};
use super::{Bufferize, Row, kind, memref, rows, tosa};
use crate::ir::{Container, Control, Effects, Opcode, Shaped, Slot, Tie, Traits, Type};

/// Whether a slot may hold a tensor or a memref by its own choice, rather than because it is like another.
fn may_hold(slots: &[Slot], container: Container) -> bool {
    let sample = |element| Type::from(Shaped::new(container, Some(vec![2]), element));
    let accepts = |slot: &Slot| [Type::F32, Type::I32].into_iter().any(|element| (slot.rule.accepts)(&sample(element)));
    slots.iter().any(|slot| matches!(slot.tie, Tie::Free) && accepts(slot))
}

fn lacks(row: &Row) -> Vec<&'static str> {
    let (spec, interfaces) = (&row.spec, &row.spec.interfaces);
    let has = |traits| spec.traits.contains(traits);
    let is_tosa = spec.name().split('.').next() == Some(tosa::DIALECT.syntax.name);
    let is_symbol = spec.attribute("sym_name").is_some();
    let touches = |container| may_hold(spec.operands, container) || may_hold(spec.results, container);
    let only = |slots, container, other| may_hold(slots, container) && !may_hold(slots, other);
    let maps_buffers =
        [spec.operands, spec.results].into_iter().all(|slots| only(slots, Container::MemRef, Container::Tensor));
    let like_on_buffers = |like: Opcode| kind(like).spec().is_some_and(|like| like.interfaces.view == interfaces.view);
    let needs = [
        ("its effects, or that it is pure", !is_symbol, has(Traits::PURE) == interfaces.effects.is_empty()),
        ("that it is a branch", !spec.successors.is_empty(), matches!(interfaces.control, Some(Control::Branch))),
        (
            "where it leads",
            has(Traits::TERMINATOR),
            matches!(interfaces.control, Some(Control::Branch | Control::Return | Control::Yield)),
        ),
        (
            "what its regions are",
            !spec.regions.is_empty() && !has(Traits::SYMBOL_TABLE),
            has(Traits::SCALAR_BODY)
                || has(Traits::REGION_PER_OPERAND)
                || matches!(interfaces.control, Some(Control::Function | Control::Regions(_) | Control::Threads)),
        ),
        ("that it is a call", spec.attribute("callee").is_some(), matches!(interfaces.control, Some(Control::Call))),
        (
            "what view it is",
            maps_buffers && !interfaces.effects.contains(Effects::ALLOCATES),
            interfaces.view.is_some(),
        ),
        // Other passes first turn TOSA's ops and scalarizable ones into ops that bufferize.
        (
            "how it bufferizes",
            touches(Container::Tensor) && !is_tosa && !has(Traits::SCALARIZABLE),
            row.bufferize.is_some(),
        ),
        (
            "its destination",
            matches!(
                row.bufferize,
                Some(Bufferize::Store | Bufferize::InsertSlice | Bufferize::Materialize | Bufferize::LoopNest)
            ),
            interfaces.destinations.is_some(),
        ),
        (
            "the view that its like on buffers is",
            true,
            !matches!(row.bufferize, Some(Bufferize::View(like)) if interfaces.view.is_none() || !like_on_buffers(like)),
        ),
    ];
    needs.into_iter().filter(|&(_, is_needed, is_declared)| is_needed && !is_declared).map(|(what, ..)| what).collect()
}

#[test]
fn every_row_declares_the_interfaces_that_its_kind_needs() {
    let lacking = |row: &&'static Row| {
        let name = row.spec.name();
        lacks(row).into_iter().map(move |what| format!("{name} does not declare {what}"))
    };
    assert_eq!(rows().iter().flat_map(lacking).collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn a_row_that_declares_nothing_is_found_out() {
    const NEW: Row = op(Opcode::named("test.new"));
    const ON_TENSORS: Row = NEW.operands(&[one("source", ANY_TENSOR)]).regions(&["body"]);
    const ON_BUFFERS: Row = NEW
        .operands(&[one("source", memref::ANY_MEMREF)])
        .results(&[one("result", memref::ANY_MEMREF)])
        .is(Traits::PURE);
    const BRANCH: Row =
        NEW.operands(&[many("values", ANY)]).successors(&["dest"]).is(Traits::PURE.union(Traits::TERMINATOR));
    assert_eq!(lacks(&ON_TENSORS), ["its effects, or that it is pure", "what its regions are", "how it bufferizes"]);
    assert_eq!(lacks(&ON_BUFFERS), ["what view it is"]);
    assert_eq!(lacks(&BRANCH), ["that it is a branch", "where it leads", "how it bufferizes"]);
}
