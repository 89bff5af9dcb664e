//! The constraints under which two accesses touch one element: each runs, and their subscripts are equal.
//!
//! ```text
//! affine.for %i = 1 to 8 { store %a[%i]; load %a[%i - 1] }     1 <= i < 8,  1 <= i' < 8,  i = i' - 1
//! ```

use super::addresses::{address, may_overlap};
use super::counters::{Counter, is_defined_within};
use super::linear::Linear;
use super::memory::Root;
use super::system::System;
use super::touch::Touch;
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::affine::{self, Applied, Condition};
use crate::dialects::shaped::Extent;
use crate::ir::{Module, Op, OpView, Value, ValueView};
use crate::passes::buffers::aliases::is_allocated;
use rustc_hash::FxHashMap;

/// How long a chain of `affine.apply` is looked through. What gives its start may then be any number.
const MOST_APPLIED: usize = 32;

/// How much the analysis sees.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Whole,
    /// What MLIR 22 does. Two accesses meet only if they name the same buffer, and an `else` is taken to run under the
    /// condition of its `if`. It knows the step only of an `affine.for` that starts at a number.
    Mlir22,
}

/// One of the two accesses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    First,
    Second,
}

#[derive(Clone)]
pub struct Meeting<'m> {
    pub(super) module: &'m Module,
    pub(super) system: System,
    /// Whether each of the two writes.
    pub(super) writes: [bool; 2],
    /// For each axis, one subscript minus the other.
    pub(super) differences: Vec<Linear>,
    /// The variables of indices that are no counters, and may be any number.
    pub(super) unknowns: Vec<usize>,
    /// False if a solution may be none in any run, because a condition or a step is not known.
    pub(super) is_certain: bool,
    /// The variables of the counters.
    counters: Vec<usize>,
    across: Option<Op>,
    sight: Sight,
    /// A value that is the same for both has no side.
    known: FxHashMap<(Value, Option<Side>), Linear>,
}

/// The meeting, if it is possible, in which the second access runs in a later turn of that counter than the first, and
/// in the same turn of the loops around it.
pub fn carried<'m>(
    module: &'m Module,
    pair: [&Touch; 2],
    counter: &Counter,
    sight: Sight,
) -> Result<Option<Meeting<'m>>> {
    let Some(meeting) = in_later_turn(module, pair, counter, sight)? else { return Ok(None) };
    Ok(meeting.is_possible()?.then_some(meeting))
}

/// Whether MLIR 22 may suspect such a meeting, be it possible or not. See [`System::is_roughly_solvable`].
pub fn may_seem_carried(module: &Module, pair: [&Touch; 2], counter: &Counter) -> Result<bool> {
    let meeting = in_later_turn(module, pair, counter, Sight::Mlir22)?;
    Ok(meeting.is_some_and(|it| it.system.is_roughly_solvable(&[it.counters, it.unknowns].concat())))
}

fn in_later_turn<'m>(
    module: &'m Module,
    pair: [&Touch; 2],
    counter: &Counter,
    sight: Sight,
) -> Result<Option<Meeting<'m>>> {
    let Some(mut meeting) = Meeting::of(pair, Some(counter.owner), module, sight)? else { return Ok(None) };
    let distance = meeting.distance(counter.value)?;
    meeting.require(distance - 1);
    Ok(Some(meeting))
}

impl<'m> Meeting<'m> {
    /// `None` if the two are in separate memory.
    ///
    /// What is defined within the loop `across` has a value for each of them, and they share all else.
    pub fn of(pair: [&Touch; 2], across: Option<Op>, module: &'m Module, sight: Sight) -> Result<Option<Self>> {
        let ([first, second], mut meeting) = (pair, Self::unconstrained(pair, across, module, sight));
        let may_meet = match sight {
            Sight::Whole => first.memory.may_meet(&second.memory),
            Sight::Mlir22 => first.buffer == second.buffer,
        };
        let is_private = |touch: &Touch| {
            let base = module.value(touch.memory.base);
            is_allocated(base) && meeting.differs(base)
        };
        if !may_meet || (sight == Sight::Whole && pair.into_iter().all(is_private)) {
            return Ok(None);
        }
        let subscripts = meeting.comparable(pair)?;
        meeting.require_to_run(Side::First, module.op(first.op))?;
        meeting.require_to_run(Side::Second, module.op(second.op))?;
        let firsts = meeting.results(Side::First, &subscripts[0], 0)?;
        let seconds = meeting.results(Side::Second, &subscripts[1], 0)?;
        for difference in firsts.into_iter().zip(seconds).map(|(first, second)| first - second) {
            meeting.differences.push(difference.clone());
            meeting.require_zero(difference);
        }
        Ok(Some(meeting))
    }

    /// Two runs of one load or store that need not touch the same element.
    pub fn of_any_two(touch: &Touch, across: Op, module: &'m Module) -> Result<Self> {
        let mut meeting = Self::unconstrained([touch; 2], Some(across), module, Sight::Mlir22);
        meeting.require_to_run(Side::First, module.op(touch.op))?;
        meeting.require_to_run(Side::Second, module.op(touch.op))?;
        Ok(meeting)
    }

    fn unconstrained(pair: [&Touch; 2], across: Option<Op>, module: &'m Module, sight: Sight) -> Self {
        let (writes, (system, differences, unknowns, known)) = (pair.map(|touch| touch.writes), Default::default());
        Self {
            module,
            system,
            writes,
            differences,
            unknowns,
            is_certain: true,
            counters: Vec::new(),
            across,
            sight,
            known,
        }
    }

    /// Requires that the sum is at least 0.
    pub fn require(&mut self, sum: Linear) {
        self.system.require(sum);
    }

    pub fn require_zero(&mut self, sum: Linear) {
        self.system.require_zero(sum);
    }

    /// A new unknown, for constraints of the caller's.
    pub fn variable(&mut self) -> Linear {
        self.system.variable()
    }

    /// Holds a sum to the value that it has in one solution, and gives that.
    pub fn settle(&mut self, sum: &Linear) -> Result<i64> {
        let value = self.system.solve()?.and_then(|point| sum.at(&point));
        let value = value.ok_or_else(|| reason!("the two accesses do not meet"))?;
        self.require_zero(sum.clone() - value);
        Ok(value)
    }

    pub fn is_possible(&self) -> Result<bool> {
        Ok(self.system.solve()?.is_some())
    }

    /// See [`System::range`].
    pub fn range(&self, sum: &Linear) -> [Option<i64>; 2] {
        self.system.range(sum)
    }

    /// What an index is when that access runs.
    pub fn value(&mut self, side: Side, index: Value) -> Result<Linear> {
        self.traced(side, index, 0)
    }

    /// What the results of a map are when that access runs.
    pub fn values(&mut self, side: Side, applied: &Applied) -> Result<Vec<Linear>> {
        self.results(side, applied, 0)
    }

    /// By how much a counter is greater for the second access than for the first.
    pub fn distance(&mut self, counter: Value) -> Result<Linear> {
        Ok(self.value(Side::Second, counter)? - self.value(Side::First, counter)?)
    }

    /// Whether the value may be another for one access than for the other.
    fn differs(&self, value: ValueView) -> bool {
        self.across.is_some_and(|across| is_defined_within(value, across))
    }

    /// Subscripts for each of the two, which are equal where the element is the same.
    fn comparable(&self, pair: [&Touch; 2]) -> Result<[Applied; 2]> {
        let buffer = |id: Value| self.module.value(id);
        let named = |touch: &Touch| {
            let name = self.module.op(touch.op).name();
            touch.indices().cloned().ok_or_else(|| reason!("a '{name}' may touch any element of its buffer"))
        };
        let named = [named(pair[0])?, named(pair[1])?];
        if self.sight == Sight::Mlir22 {
            return Ok(named);
        }
        let is_same = |a: Value, b: Value| match Root::of(buffer(a)) {
            Root::Value(_) => a == b && !self.differs(buffer(a)),
            global => global == Root::of(buffer(b)),
        };
        let in_common = pair[0].places.iter().filter(|place| !may_overlap(buffer(place.0))).find_map(|first| {
            let second = pair[1].places.iter().find(|second| is_same(first.0, second.0))?;
            Some([first.1.clone(), second.1.clone()])
        });
        let by_address = || {
            let address = |touch: &Touch| touch.places.iter().find_map(|place| address(buffer(place.0), &place.1));
            is_same(pair[0].memory.base, pair[1].memory.base).then(|| Some([address(pair[0])?, address(pair[1])?]))?
        };
        let unknown = || match pair.iter().any(|touch| touch.memory.is_passed_twice) {
            true => reason!("a call in the module passes a buffer that this function also has by another name"),
            false => reason!("two buffers may share memory, and where one lies in the other is not known"),
        };
        in_common.or_else(by_address).ok_or_else(unknown)
    }

    /// Adds the bounds of the loops around the op, and the conditions.
    fn require_to_run(&mut self, side: Side, op: OpView) -> Result {
        let nested: Vec<_> = std::iter::once(op).chain(op.ancestors().take_while(|it| !it.is_function())).collect();
        for (inner, outer) in nested.iter().zip(&nested[1..]).rev() {
            match (Condition::of(*outer), Counter::all_of(*outer)) {
                (Some(condition), _) => self.require_condition(side, &condition, inner.block() != outer.entry(0))?,
                (_, counters) if counters.is_empty() => self.is_certain = false,
                (_, counters) => counters.iter().try_for_each(|counter| self.count(side, counter))?,
            }
        }
        Ok(())
    }

    fn require_condition(&mut self, side: Side, condition: &Condition, is_else: bool) -> Result {
        let sums = self.results(side, &condition.sides, 0)?;
        if !is_else || self.sight == Sight::Mlir22 {
            for (sum, &is_equality) in sums.into_iter().zip(&condition.is_equality) {
                if is_equality { self.require_zero(sum) } else { self.require(sum) }
            }
        } else if let ([sum], [false]) = (&sums[..], &condition.is_equality[..]) {
            self.require(sum.clone() * -1 - 1);
        } else {
            self.is_certain = false;
        }
        Ok(())
    }

    fn key(&self, side: Side, value: Value) -> (Value, Option<Side>) {
        (value, self.differs(self.module.value(value)).then_some(side))
    }

    /// Gives a counter its variable, within its bounds.
    fn count(&mut self, side: Side, counter: &Counter) -> Result {
        let key = self.key(side, counter.value);
        if self.known.contains_key(&key) {
            return Ok(());
        }
        ensure!(counter.step > 0, "a loop has the step {}", counter.step);
        let (lower, upper) = (self.results(side, &counter.lower, 0)?, self.results(side, &counter.upper, 0)?);
        let variable = self.system.variable();
        self.counters.extend(variable.terms.iter().map(|term| term.0));
        let mlir_knows_step = counter.lower.as_number().is_some() && self.module.op(counter.owner).is(affine::FOR);
        match &lower[..] {
            _ if counter.step == 1 => {}
            [start] if self.sight == Sight::Whole || mlir_knows_step => {
                let turn = self.system.variable();
                self.require_zero(turn * counter.step + start.clone() - variable.clone());
            }
            _ => self.is_certain = false,
        }
        lower.into_iter().for_each(|start| self.require(variable.clone() - start));
        upper.into_iter().for_each(|end| self.require(end - variable.clone() - 1));
        self.known.insert(key, variable);
        Ok(())
    }

    /// `depth` counts the `affine.apply` that led here.
    fn traced(&mut self, side: Side, index: Value, depth: usize) -> Result<Linear> {
        let (key, index) = (self.key(side, index), self.module.value(index));
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let applied = index.defined_by(affine::APPLY).and_then(Applied::of).filter(|_| depth < MOST_APPLIED);
        let found = match (Extent::of_view(index), applied) {
            (Extent::Static(number), _) => Some(number.into()),
            // A product of symbols is as good a symbol as any.
            (_, Some(applied)) if key.1.is_none() => self.results(side, &applied, depth + 1).ok().and_then(only),
            (_, Some(applied)) => only(self.results(side, &applied, depth + 1)?),
            _ => None,
        };
        let sum = found.unwrap_or_else(|| {
            let unknown = self.system.variable();
            self.unknowns.extend(unknown.terms.iter().map(|term| term.0));
            unknown
        });
        self.known.insert(key, sum.clone());
        Ok(sum)
    }

    fn results(&mut self, side: Side, applied: &Applied, depth: usize) -> Result<Vec<Linear>> {
        let mut traced = |values: &[Value]| values.iter().map(|&it| self.traced(side, it, depth)).collect();
        let (dims, symbols): (Result<Vec<_>>, Result<Vec<_>>) = (traced(&applied.dims), traced(&applied.symbols));
        let (dims, symbols) = (dims?, symbols?);
        applied.results.iter().map(|expr| self.system.flattened(expr, &dims, &symbols)).collect()
    }
}

fn only(mut results: Vec<Linear>) -> Option<Linear> {
    results.pop()
}
