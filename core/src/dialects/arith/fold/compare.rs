//! Folds comparisons and selections.

use super::super::compare::INTEGER_PREDICATES;
use super::{constants, filled, int, is_all, is_poison, just};
use crate::dialects::{Folded, arith};
use crate::ir::{Attr, OpView, Type};
use crate::known_faults::Faults;
use crate::numeric::{Int, compare_floats, compare_integers};

pub fn cmpi(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (lhs, rhs, predicate) = (op.operand(0), op.operand(1), op.case("predicate").ok()?);
    if lhs.id == rhs.id {
        return filled(op.result(0), compare_integers(predicate, Int::new(0, 1), Int::new(0, 1)).into());
    }
    let extension = lhs.defined_by(arith::EXTSI).or(lhs.defined_by(arith::EXTUI));
    let tested_for_truth = match predicate {
        "ne" if is_all(rhs, 0) => Some(extension.map_or(lhs, |extension| extension.operand(0))),
        "eq" if is_all(rhs, 1) => Some(lhs),
        _ => None,
    };
    if let Some(flag) = tested_for_truth.filter(|flag| *flag.element() == Type::I1) {
        return just(flag);
    }
    if lhs.is_constant() && !rhs.is_constant() {
        let mirrored = if predicate.contains('l') { predicate.replace('l', "g") } else { predicate.replace('g', "l") };
        let position = INTEGER_PREDICATES.iter().position(|known| *known == mirrored)?;
        let mut attrs = op.attrs().clone();
        attrs.set("predicate", Attr::int(position as i64, &Type::I64));
        return Some(Folded::InPlace(vec![rhs.id, lhs.id], attrs));
    }
    constants(op, 0, &|scalars| Some(Attr::bool(compare_integers(predicate, int(&scalars[0])?, int(&scalars[1])?))))
}

/// Only scalars fold. One NaN decides the result, whatever the other side is.
pub fn cmpf(op: OpView, _: &mut Faults) -> Option<Folded> {
    let [a, b] = [0, 1].map(|side| Some(op.operand(side).constant()?.as_float()?.value()));
    let has_nan = a.into_iter().chain(b).any(f64::is_nan);
    let (a, b) = if has_nan { (f64::NAN, f64::NAN) } else { (a?, b?) };
    Some(Folded::Constant(Attr::bool(compare_floats(op.case("predicate").ok()?, a, b))))
}

pub fn select(op: OpView, _: &mut Faults) -> Option<Folded> {
    let [condition, then, otherwise] = [0, 1, 2].map(|index| op.operand(index));
    // Where the two choices were compared, picking "the other one" if they are equal changes nothing.
    let compares_choices = |cmpi: &OpView| {
        let compared = [cmpi.operand(0).id, cmpi.operand(1).id];
        compared == [then.id, otherwise.id] || compared == [otherwise.id, then.id]
    };
    let predicate = condition.defined_by(arith::CMPI).filter(compares_choices).and_then(|op| op.case("predicate").ok());
    if then.id == otherwise.id || is_all(condition, 1) || predicate == Some("ne") {
        return just(then);
    }
    if is_all(condition, 0) || predicate == Some("eq") {
        return just(otherwise);
    }
    if is_poison(then) || is_poison(otherwise) {
        return just(if is_poison(then) { otherwise } else { then });
    }
    if *then.ty() == Type::I1 && is_all(then, 1) && is_all(otherwise, 0) {
        return just(condition);
    }
    constants(op, 0, &|scalars| Some(scalars[if scalars[0].as_int()? == 0 { 2 } else { 1 }].clone()))
}
