//! Asks an op for the interfaces that its row declares. An op without a row has none, and may have any effect.

use super::{
    Attr, Control, Def, Destinations, Effects, Flow, Hazard, Interfaces, Op, OpView, Receiver, RegionBranch, Sender,
    Traits, Type, Value, ValueView, View,
};
use std::ops::Range;

impl Effects {
    /// Those that nobody misses once the op's results are unused.
    pub const REMOVABLE: Self = Self::READS.union(Self::ALLOCATES);
}

/// Memory.
impl OpView<'_> {
    fn interfaces(self) -> &'static Interfaces {
        self.kind().spec().map_or(&Interfaces::NONE, |spec| &spec.interfaces)
    }

    /// What the op itself may do, apart from the ops within it.
    pub fn effects(self) -> Effects {
        let is_pure =
            self.has(Traits::PURE) || (self.has(Traits::PURE_ON_TENSORS) && !self.operand_types().any(Type::is_memref));
        match self.interfaces().effects {
            _ if is_pure => Effects::empty(),
            undeclared if undeclared.is_empty() => Effects::all(),
            _ if self.interfaces().volatile_if.is_some_and(|name| self.flag(name)) => Effects::all(),
            declared => declared,
        }
    }

    /// Whether the op and those within it have no effects but these.
    fn does_at_most(self, allowed: Effects) -> bool {
        allowed.contains(self.effects())
            && (self.regions().is_empty() || self.children().all(|child| child.does_at_most(allowed)))
    }

    /// Whether the op does nothing but compute its results.
    pub fn is_pure(self) -> bool {
        self.does_at_most(Effects::empty())
    }

    /// Whether the op may go once its results are unused.
    pub fn is_removable(self) -> bool {
        self.does_at_most(Effects::REMOVABLE)
    }

    pub fn may_write(self) -> bool {
        !self.does_at_most(Effects::all() - Effects::WRITES)
    }

    /// Whether the op itself has a [`Hazard`] that its constant operands do not rule out.
    pub fn may_fail(self) -> bool {
        let divisors_are = |is_safe: fn(i128) -> bool| match self.operand(1).constant() {
            Some(Attr::Dense(dense)) if !dense.is_splat() => {
                dense.elements().is_some_and(|mut all| all.all(|divisor| divisor.as_int().is_some_and(is_safe)))
            }
            _ => self.operand(1).constant_int().is_some_and(is_safe),
        };
        let has_axis = |axis| self.operand(0).ty().rank().is_some_and(|rank| (0..rank as i128).contains(&axis));
        self.interfaces().hazard.is_some_and(|hazard| match hazard {
            Hazard::UnsignedDivisor => !divisors_are(|divisor| divisor != 0),
            // As a signed number, true is -1.
            Hazard::SignedDivisor if *self.operand(1).element() == Type::I1 => true,
            Hazard::SignedDivisor => !divisors_are(|divisor| divisor > 0) && !divisors_are(|divisor| divisor < -1),
            Hazard::Axis => !self.operand(1).constant_int().is_some_and(has_axis),
            Hazard::Step => self.operand(2).constant_int() != Some(1),
            Hazard::StatedStep => self.int("step").ok() != Some(1),
            Hazard::Unknown => true,
        })
    }

    /// Whether erasing the op would change nothing.
    pub fn is_dead(self) -> bool {
        self.results().all(|result| !result.is_used()) && !self.has(Traits::TERMINATOR) && self.is_removable()
    }
}

/// Elements.
impl OpView<'_> {
    pub fn view_kind(self) -> Option<View> {
        self.interfaces().view
    }

    /// The positions of the operands that the results start from. There are none unless the op is in destination style.
    pub fn destinations(self) -> Range<usize> {
        let count = self.operands().len();
        match self.interfaces().destinations {
            Some(Destinations::Slot(name)) => self.slot_range(name),
            Some(Destinations::SecondHalf) => count / 2..count,
            None => count..count,
        }
    }

    /// The position of the operand that a result starts from, and whose type it has.
    pub fn destination_of(self, result: usize) -> Option<usize> {
        self.destinations().nth(result)
    }

    /// How many of the first operands are read element by element, if the op is elementwise.
    pub fn mapped_operands(self) -> usize {
        self.operands().len().saturating_sub(self.interfaces().parameters)
    }
}

/// Control flow.
impl<'m> OpView<'m> {
    pub fn control(self) -> Option<Control> {
        self.interfaces().control
    }

    pub fn is_function(self) -> bool {
        matches!(self.control(), Some(Control::Function))
    }

    pub fn is_call(self) -> bool {
        matches!(self.control(), Some(Control::Call))
    }

    pub fn is_return(self) -> bool {
        matches!(self.control(), Some(Control::Return))
    }

    /// The name of the function that a call calls.
    pub fn callee(self) -> Option<&'m str> {
        self.is_call().then(|| self.attr("callee")?.as_symbol())?
    }

    /// The slot of the operands that a branch gives to a successor, and their positions. Of an op that does not declare
    /// itself a branch we cannot tell.
    pub fn successor_slot(self, successor: usize) -> Option<(usize, Range<usize>)> {
        let spec = self.kind().spec().filter(|_| matches!(self.control(), Some(Control::Branch)))?;
        let slot = spec.operands.len().checked_sub(spec.successors.len())? + successor;
        Some((slot, spec.operand_range(slot, self.operands().len(), self.attrs())))
    }

    /// The operands in the [`Self::successor_slot`], or none.
    pub fn passed_to(self, successor: usize) -> Vec<Value> {
        let positions = self.successor_slot(successor).map_or(0..0, |(_, positions)| positions);
        positions.map(|position| self.operand(position).id).collect()
    }

    fn region_branch(self) -> Option<&'static RegionBranch> {
        match self.control()? {
            Control::Regions(branch) => Some(branch),
            _ => None,
        }
    }

    pub fn is_loop(self) -> bool {
        self.region_branch().is_some_and(|branch| branch.is_loop)
    }

    /// Whether the op is a loop whose turns may run at once.
    pub fn is_parallel_loop(self) -> bool {
        self.region_branch().is_some_and(|branch| branch.counters == RegionBranch::EVERY_ARGUMENT)
    }

    pub fn runs_on_threads(self) -> bool {
        matches!(self.control(), Some(Control::Threads))
    }

    /// Whether the op runs at most one of its regions, once.
    pub fn is_conditional(self) -> bool {
        self.region_branch().is_some_and(|branch| !branch.is_loop)
    }

    /// See [`RegionBranch::counters`].
    pub fn counters(self) -> usize {
        match self.region_branch().map_or(0, |branch| branch.counters) {
            RegionBranch::EVERY_ARGUMENT => self.entry(0).map_or(0, |entry| self.module.arguments(entry).len()),
            counters => counters,
        }
    }

    pub fn flows(self) -> &'static [Flow] {
        self.region_branch().map_or(&[], |branch| branch.flows)
    }

    /// The positions of the operands in the last slot, which a yield, or an op that runs regions, hands on.
    pub fn forwarded(self) -> Range<usize> {
        let last = self.kind().spec().and_then(|spec| spec.operands.last());
        last.map_or(0..0, |slot| self.slot_range(slot.name))
    }

    /// The op whose [`Self::forwarded`] operands a sender of this op stands for; `None` unless there is just one.
    pub fn sender(self, sender: Sender) -> Option<Self> {
        match self.all_senders(sender)[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// As [`Self::sender`], for a region that may be empty or be left from several blocks.
    pub fn all_senders(self, sender: Sender) -> Vec<Self> {
        let Sender::End(region) = sender else { return vec![self] };
        let blocks = self.regions().get(region).into_iter().flat_map(|&region| self.module.blocks(region));
        blocks.filter_map(|&block| self.module.last_op(block)).filter(|last| last.successors().is_empty()).collect()
    }

    pub fn received(self, receiver: Receiver) -> Vec<Value> {
        match receiver {
            Receiver::Results => self.result_ids(),
            Receiver::Arguments(region) => {
                let arguments = self.entry(region).into_iter().flat_map(|block| self.module.arguments(block));
                arguments.skip(if region == 0 { self.counters() } else { 0 }).copied().collect()
            }
        }
    }
}

impl ValueView<'_> {
    /// For a result or a region's argument of an op that runs regions, the operands that may become it, each as its op
    /// and its position.
    pub fn senders(self) -> Vec<(Op, usize)> {
        let Some((owner, receiver, position)) = self.as_receiver() else { return Vec::new() };
        let flows = owner.flows().iter().filter(|flow| flow.receivers.contains(&receiver));
        let senders = flows.flat_map(|flow| flow.senders).flat_map(|&sender| owner.all_senders(sender));
        senders.filter_map(|sender| Some((sender.id, sender.forwarded().nth(position)?))).collect()
    }

    fn as_receiver(&self) -> Option<(OpView<'_>, Receiver, usize)> {
        match self.def() {
            Def::Result(op, position) => Some((self.module.op(op), Receiver::Results, position as usize)),
            Def::Argument(block, position) => {
                let owner = self.module.op(self.module.block_owner(block)?);
                let region = (0..owner.regions().len()).find(|&region| owner.entry(region) == Some(block))?;
                let counters = if region == 0 { owner.counters() } else { 0 };
                Some((owner, Receiver::Arguments(region), (position as usize).checked_sub(counters)?))
            }
            Def::Pending => None,
        }
    }
}
