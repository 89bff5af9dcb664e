//! Which indices an affine map may take as symbols, and which only as dimensions.

use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::shaped::{dynamic_count, window};
use crate::dialects::{affine, memref, tensor};
use crate::ir::{AffineMap, DYNAMIC, OpView, Traits, Type, ValueView, Values};
use crate::limits;

/// From the freest to the most bound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is the same in every turn of the loops around it. It may also be a dimension.
    Symbol,
    /// It comes from too long a chain of ops to tell.
    Unknown,
    /// It is an affine loop's counter, or an affine function of counters and symbols.
    Dimension,
    Neither,
}

impl Standing {
    pub fn of(value: ValueView) -> Self {
        standing(value, &mut { limits::INDEX_SOURCES })
    }
}

fn owner(value: ValueView) -> Option<OpView> {
    Some(value.module.op(value.module.block_owner(value.block()?)?))
}

pub(super) fn is_top_level(value: ValueView) -> bool {
    owner(value).is_some_and(|owner| owner.has(Traits::ISOLATED))
}

fn is_counter(value: ValueView) -> bool {
    let is_first = || value.block().is_some_and(|body| value.module.arguments(body).first() == Some(&value.id));
    owner(value).is_some_and(|owner| owner.is(affine::PARALLEL) || (owner.is(affine::FOR) && is_first()))
}

fn standing(value: ValueView, budget: &mut usize) -> Standing {
    let op = match value.defining_op() {
        _ if *value.ty() != Type::Index => return Standing::Neither,
        _ if is_top_level(value) || value.is_constant() => return Standing::Symbol,
        None if is_counter(value) => return Standing::Dimension,
        None => return Standing::Neither,
        Some(_) if *budget == 0 => return Standing::Unknown,
        Some(op) => op,
    };
    *budget -= 1;
    let mut of_operands = || op.operands().map(|operand| standing(operand, budget)).max().unwrap_or(Standing::Symbol);
    let from_sources = match op.opcode() {
        affine::APPLY | affine::LINEARIZE_INDEX | affine::DELINEARIZE_INDEX => return of_operands(),
        memref::DIM | tensor::DIM => of_size(op, budget),
        _ if op.is_pure() && !op.may_fail() => of_operands(),
        _ => Standing::Neither,
    };
    if from_sources == Standing::Dimension { Standing::Neither } else { from_sources }
}

/// That of the size which a `dim` op measures.
fn of_size(dim: OpView, budget: &mut usize) -> Standing {
    if is_top_level(dim.operand(0)) {
        return Standing::Symbol;
    }
    let uncast =
        std::iter::successors(Some(dim.operand(0)), |buffer| Some(buffer.defined_by(memref::CAST)?.operand(0)));
    let mut measured = || {
        let buffer = uncast.clone().take(limits::INDEX_SOURCES).last()?;
        let (source, axis) = (buffer.defining_op()?, usize::try_from(dim.operand(1).constant_int()?).ok()?);
        let mut sizes = match source.opcode() {
            memref::ALLOC => source.slot("dynamicSizes"),
            memref::SUBVIEW => source.slot(window::LISTS[1].0),
            _ => return None,
        };
        match buffer.ty().shape()?.split_at_checked(axis)? {
            (before, [DYNAMIC, ..]) => Some(standing(sizes.nth(dynamic_count(before))?, budget)),
            _ => Some(Standing::Symbol),
        }
    };
    measured().unwrap_or(Standing::Neither)
}

/// Checks that a map, which a message calls `what`, has an operand for each input, and that each may stand there.
pub(super) fn ensure_operands_fit<'m>(what: &str, map: &AffineMap, operands: impl Values<'m>) -> Result {
    ensure!(
        operands.len() == map.dims + map.symbols,
        "{what} takes {} and {}, but is given {}",
        counted(map.dims, "dimension"),
        counted(map.symbols, "symbol"),
        counted(operands.len(), "operand")
    );
    for (position, operand) in operands.enumerate() {
        let (standing, is_dimension) = (Standing::of(operand), position < map.dims);
        ensure!(
            standing <= Standing::Unknown || is_dimension,
            "{} is a symbol of {what}, so it must be a constant, or be computed from what is defined at the top of the function",
            operand.role()
        );
        ensure!(
            standing != Standing::Neither,
            "{} is a dimension of {what}, so it must be a symbol, the counter of an affine loop, or an affine.apply of those",
            operand.role()
        );
    }
    Ok(())
}
