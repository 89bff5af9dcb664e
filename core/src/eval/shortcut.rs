//! The ops that loops are made of, with their operands found in advance. A shortcut covers the usual case only. For
//! poison, undefined behaviour or a buffer that must first be copied it declines, and the op runs as any other does.

use super::frame::{Frame, Slot, slot};
use super::held::Held;
use super::plan::is_scalar;
use super::register::three;
use super::scalar::{Operation, Single};
use super::word::Word;
use super::{Machine, control};
use crate::diagnostic::Result;
use crate::ir::{AffineExpr, Attr, OpView, Region, ValueView};

pub enum Shortcut<'m> {
    Compute {
        single: Single,
        operands: [Slot; 3],
        result: Slot,
    },
    Load {
        buffer: Slot,
        indices: Box<[Slot]>,
        result: Slot,
    },
    Store {
        buffer: Slot,
        indices: Box<[Slot]>,
        stored: Slot,
    },
    Apply {
        expr: &'m AffineExpr,
        dims: Box<[Slot]>,
        symbols: Box<[Slot]>,
        result: Slot,
    },
    For(Box<Loop>),
    /// A branch, with what it passes to each successor.
    Jump {
        condition: Option<Slot>,
        passed: Box<[Moves]>,
    },
}

/// An `scf.for` over signed 64-bit integers that carries only scalars.
pub struct Loop {
    /// The start, the end and the step.
    bounds: [Slot; 3],
    body: Region,
    position: Slot,
    entering: Moves,
    turning: Moves,
    leaving: Moves,
}

/// Scalars that are copied all at once, each from the first slot to the second.
pub type Moves = Box<[(Slot, Slot)]>;

fn slots<'m>(values: impl Iterator<Item = ValueView<'m>>) -> Option<Box<[Slot]>> {
    values.map(|value| is_scalar(value).then(|| slot(value.id))).collect()
}

fn moves(from: &[Slot], to: &[Slot]) -> Moves {
    from.iter().copied().zip(to.iter().copied()).collect()
}

impl<'m> Shortcut<'m> {
    pub fn of(op: OpView<'m>) -> Option<Self> {
        let result = || slots(op.results())?.first().copied();
        let buffer = |index| Some(slot(op.operand(index).id));
        Some(match op.name() {
            "memref.load" => Self::Load { buffer: buffer(0)?, indices: slots(op.slot("indices"))?, result: result()? },
            "memref.store" => {
                let stored = *slots(op.operands().take(1))?.first()?;
                Self::Store { buffer: buffer(1)?, indices: slots(op.slot("indices"))?, stored }
            }
            "affine.apply" => {
                let (map, operands) = (op.read("map", Attr::as_map).ok()?, slots(op.operands())?);
                let (dims, symbols) = operands.split_at_checked(map.dims)?;
                Self::Apply {
                    expr: map.results.first()?,
                    dims: dims.into(),
                    symbols: symbols.into(),
                    result: result()?,
                }
            }
            "scf.for" => Self::For(Box::new(Loop::of(op)?)),
            "cf.br" => Self::Jump { condition: None, passed: [passed(op, 0, "destOperands")?].into() },
            "cf.cond_br" => Self::Jump {
                condition: Some(slot(op.operand(0).id)),
                passed: [passed(op, 0, "trueDestOperands")?, passed(op, 1, "falseDestOperands")?].into(),
            },
            _ => {
                let [operation] = <[_; 1]>::try_from(Operation::of(op).ok()?).ok()?;
                let operands = three(&slots(op.operands())?)?.map(|&operand| operand);
                Self::Compute { single: operation.kernel.single, operands, result: result()? }
            }
        })
    }

    /// Runs a scalar op, a load or a store, and says whether it could.
    #[inline(always)]
    pub fn run(&self, Frame { words, shaped }: &mut Frame) -> bool {
        let (result, bits) = match *self {
            Self::Compute { ref single, operands: [a, b, c], result } => match (&words[a], &words[b], &words[c]) {
                (a @ Word { poison: None, .. }, b @ Word { poison: None, .. }, c @ Word { poison: None, .. }) => {
                    (result, single(a.bits, b.bits, c.bits))
                }
                _ => return false,
            },
            Self::Load { buffer, ref indices, result } => {
                let Some(Held::Buffer(buffer)) = shaped[buffer].as_deref() else { return false };
                (result, buffer.peek(indices, words))
            }
            Self::Store { buffer, ref indices, stored } => {
                return matches!(shaped[buffer].as_deref(), Some(Held::Buffer(buffer)) if buffer.poke(indices, words, stored));
            }
            Self::Apply { expr, ref dims, ref symbols, result } => (result, apply(expr, dims, symbols, words)),
            Self::For(_) | Self::Jump { .. } => return false,
        };
        let Some(bits) = bits else { return false };
        words[result] = Word { bits, poison: None };
        true
    }

    /// Takes a branch, and says which of its successors comes next.
    #[inline]
    pub fn jump(&self, machine: &mut Machine) -> Option<usize> {
        let Self::Jump { condition, passed } = self else { return None };
        let successor = match *condition {
            Some(condition) => usize::from(machine.frame.words[condition].plain()? == 0),
            None => 0,
        };
        copy(&passed[successor], &mut machine.frame.words);
        Some(successor)
    }
}

fn passed(branch: OpView, successor: usize, operands: &str) -> Option<Moves> {
    let arguments = branch.module.arguments(*branch.successors().get(successor)?);
    Some(moves(&slots(branch.slot(operands))?, &arguments.iter().copied().map(slot).collect::<Vec<_>>()))
}

#[inline]
fn copy(moves: &[(Slot, Slot)], words: &mut [Word]) {
    match *moves {
        [] => {}
        [(from, to)] => words[to] = words[from].clone(),
        _ => {
            let moved: Vec<_> = moves.iter().map(|&(from, to)| (words[from].clone(), to)).collect();
            moved.into_iter().for_each(|(word, to)| words[to] = word);
        }
    }
}

fn apply(expr: &AffineExpr, dims: &[Slot], symbols: &[Slot], words: &[Word]) -> Option<u64> {
    match *expr {
        AffineExpr::Dim(position) if position < dims.len() => words[dims[position]].plain(),
        AffineExpr::Symbol(position) if position < symbols.len() => words[symbols[position]].plain(),
        AffineExpr::Const(value) => Some(value as u64),
        AffineExpr::Binary(op, ref sides) => {
            let (left, right) = &**sides;
            match (apply(left, dims, symbols, words), apply(right, dims, symbols, words)) {
                (Some(left), Some(right)) => op.evaluate(left as i64, right as i64).map(i64::cast_unsigned),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Loop {
    fn of(op: OpView) -> Option<Self> {
        if op.operand(0).ty().width() != Some(64) || op.flag("unsignedCmp") {
            return None;
        }
        let (operands, yielded) = (slots(op.operands())?, slots(op.module.last_op(op.entry(0)?)?.operands())?);
        let arguments: Vec<_> = op.region_arguments().into_iter().map(slot).collect();
        let ((&bounds, initial), (&position, carried)) = (operands.split_first_chunk()?, arguments.split_first()?);
        Some(Self {
            bounds,
            body: *op.regions().first()?,
            position,
            entering: moves(initial, carried),
            turning: moves(&yielded, carried),
            leaving: moves(carried, &slots(op.results())?),
        })
    }

    /// Says whether it could run the loop.
    pub fn run(&self, machine: &mut Machine) -> Result<bool> {
        let ([start, end, step], words) = (self.bounds, &machine.frame.words);
        let [Some(start), Some(end), Some(step)] = [words[start].plain(), words[end].plain(), words[step].plain()]
        else {
            return Ok(false);
        };
        let (mut position, end, step @ 1..) = (start as i64, end as i64, step as i64) else { return Ok(false) };
        control::afford_turns(machine, position.into(), end.into(), step.into())?;
        let plans = machine.descend(self.body)?;
        let body = &plans[0];
        copy(&self.entering, &mut machine.frame.words);
        while position < end {
            machine.frame.words[self.position] = Word::int(position);
            machine.run_block(body)?;
            copy(&self.turning, &mut machine.frame.words);
            position = position.saturating_add(step);
        }
        copy(&self.leaving, &mut machine.frame.words);
        machine.ascend();
        Ok(true)
    }
}
