//! The groups of tensors that may share a buffer. They grow as operands are allowed to work in place.

use super::access::{Accesses, Operand};
use super::conflict::Read;
use super::order::Order;
use super::planned::Cause;
use super::timeline::Timeline;
use crate::ir::Value;
use rustc_hash::FxHashMap;

/// No write of a group conflicts with a read of the same group, so joining groups need only check across them.
#[derive(Default)]
pub struct Group {
    pub members: Vec<Value>,
    pub reads: Timeline<Read>,
    pub writes: Timeline<Operand>,
    is_read_only: bool,
    /// Whether it is read-only for another reason than that an argument is marked so.
    pub has_read_only_result: bool,
}

impl Group {
    /// Why the writes of `writer` may not go to the buffer that this group reads, if they may not.
    fn conflict(&self, writer: &Self, accesses: &Accesses, order: &Order) -> Option<Cause> {
        let conflict = |read: &Read, write: &Operand| read.conflict(*write, accesses, order);
        match self.reads.len() < writer.writes.len() {
            true => self.reads.meetings(&writer.writes).find_map(|(read, write)| conflict(read, write)),
            false => writer.writes.meetings(&self.reads).find_map(|(write, read)| conflict(read, write)),
        }
    }

    fn size(&self) -> usize {
        self.members.len() + self.reads.len() + self.writes.len()
    }
}

#[derive(Default)]
pub struct Sharing {
    groups: Vec<Group>,
    group_of: FxHashMap<Value, usize>,
}

impl Sharing {
    /// Puts a tensor in a group of its own.
    pub fn add(&mut self, accesses: &Accesses, order: &Order, value: Value) {
        let is_read = |&operand: &Operand| {
            accesses.reads(operand) || (!accesses.writes(operand) && accesses.is_read_through(operand))
        };
        let mut group = Group { members: vec![value], ..Group::default() };
        for read in accesses.uses(value).filter(is_read).map(|operand| Read::new(accesses, operand)) {
            group.reads.add(read.phases(accesses.module, order), read);
        }
        group.is_read_only = !accesses.is_writable(accesses.module.value(value));
        group.has_read_only_result = group.is_read_only && accesses.module.value(value).defining_op().is_some();
        self.group_of.insert(value, self.groups.len());
        self.groups.push(group);
    }

    pub fn group(&self, value: Value) -> Option<&Group> {
        self.groups.get(*self.group_of.get(&value)?)
    }

    /// A number that the tensors of one group have in common.
    pub fn group_number(&self, value: Value) -> Option<usize> {
        self.group_of.get(&value).copied()
    }

    pub fn may_share(&self, a: Value, b: Value) -> bool {
        self.group_of.get(&a) == self.group_of.get(&b)
    }

    /// The groups that become one if the operand works in place.
    fn joined_by(&self, accesses: &Accesses, operand: Operand) -> Vec<usize> {
        let values = accesses.aliases(operand).into_iter().map(|alias| alias.0).chain([accesses.value(operand).id]);
        let mut groups = Vec::new();
        for group in values.filter_map(|value| self.group_of.get(&value)) {
            if !groups.contains(group) {
                groups.push(*group);
            }
        }
        groups
    }

    /// Why the operand may not work in place, if it may not.
    pub fn obstacle(&self, accesses: &Accesses, order: &Order, operand: Operand) -> Option<Cause> {
        let groups: Vec<_> = self.joined_by(accesses, operand).into_iter().map(|at| &self.groups[at]).collect();
        let own = accesses.writes(operand).then(|| order.phase(accesses.module.op(operand.op)));
        let is_written = own.is_some() || groups.iter().any(|group| !group.writes.is_empty());
        if is_written && groups.iter().any(|group| group.is_read_only) {
            return Some(Cause::ReadOnly);
        }
        groups.iter().enumerate().find_map(|(at, group)| {
            let mut reads = own.into_iter().flat_map(|phase| group.reads.during(phase..=phase));
            let mut others = groups.iter().enumerate().filter(|&(other, _)| other != at);
            let with_own = reads.find_map(|read| read.conflict(operand, accesses, order));
            with_own.or_else(|| others.find_map(|(_, other)| group.conflict(other, accesses, order)))
        })
    }

    pub fn work_in_place(&mut self, accesses: &Accesses, order: &Order, operand: Operand) {
        let groups = self.joined_by(accesses, operand);
        let Some(&largest) = groups.iter().max_by_key(|&&at| self.groups[at].size()) else { return };
        for at in groups.into_iter().filter(|&at| at != largest) {
            let small = std::mem::take(&mut self.groups[at]);
            self.group_of.extend(small.members.iter().map(|&member| (member, largest)));
            let large = &mut self.groups[largest];
            large.members.extend(small.members);
            large.reads.append(small.reads);
            large.writes.append(small.writes);
            large.is_read_only |= small.is_read_only;
            large.has_read_only_result |= small.has_read_only_result;
        }
        if accesses.writes(operand) {
            let phase = order.phase(accesses.module.op(operand.op));
            self.groups[largest].writes.add(phase..=phase, operand);
        }
    }
}
