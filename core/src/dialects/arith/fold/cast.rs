//! Folds conversions.

use super::{constants, has_flags, int, integer_constants, just};
use crate::dialects::{Folded, arith};
use crate::ir::{Attr, OpView, Type};
use crate::known_faults::Faults;
use crate::numeric::{Float, Int};

pub fn cast(op: OpView, _: &mut Faults) -> Option<Folded> {
    let to = op.result(0).element();
    if let (true, Some(dense)) = (op.is(arith::BITCAST), op.operand(0).constant().and_then(Attr::as_dense)) {
        let fits = super::is_computable(to) && super::is_computable(dense.ty().element());
        return fits.then(|| Folded::Constant(dense.retyped(op.result(0).ty().clone()).into()));
    }
    after_cast(op).or_else(|| integer_constants(op)).or_else(|| constants(op, 0, &|from| convert(op, &from[0], to)))
}

/// A cast of a cast, which becomes one cast or none.
fn after_cast(op: OpView) -> Option<Folded> {
    let first = op.operand(0).defining_op()?;
    let (source, result) = (first.operand(0), op.result(0));
    let directly = || Some(Folded::InPlace(vec![source.id], op.attrs().clone()));
    let contracts = |op| has_flags(op, "fastmath", &["contract"]);
    match (first.opcode(), op.opcode()) {
        (arith::EXTSI, arith::EXTSI) | (arith::EXTUI, arith::EXTUI) | (arith::TRUNCI, arith::TRUNCI) => directly(),
        (arith::EXTSI | arith::EXTUI, arith::TRUNCI) | (arith::EXTF, arith::TRUNCF) => {
            let is_narrowed = source.element().width() > result.element().width();
            let is_exact = match (source.element(), first.result(0).element()) {
                (Type::Float(narrow), Type::Float(wide)) => narrow.fits_in(*wide),
                _ => true,
            };
            if is_narrowed { directly() } else { just(source).filter(|_| source.ty() == result.ty()) }
                .filter(|_| is_exact)
        }
        (arith::TRUNCF, arith::EXTF) if source.ty() == result.ty() && contracts(first) && contracts(op) => just(source),
        _ => None,
    }
}

/// A conversion to, from or between floats. One between floats is folded only where it loses nothing.
fn convert(op: OpView, from: &Attr, to: &Type) -> Option<Attr> {
    let signed = matches!(op.opcode(), arith::SITOFP | arith::FPTOSI);
    Some(match (from, to) {
        _ if op.is(arith::BITCAST) => {
            let bits = from.as_float().map(|float| float.bits().into()).or(from.as_int())?;
            match to {
                Type::Float(kind) => Attr::Float(Float::from_bits(*kind, bits as u64)),
                _ => Attr::int(bits, to),
            }
        }
        (Attr::Float(float), Type::Float(kind)) => Attr::Float(float.exactly_as(*kind)?),
        (Attr::Float(float), _) => Attr::int(Int::from_float(*float, signed, to.width()?)?.signed(), to),
        (_, Type::Float(kind)) => Attr::Float(int(from)?.to_float(signed, *kind)),
        _ => return None,
    })
}
