//! The groups of tensors that may share a buffer. They grow as operands are allowed to work in place.

use super::Cause;
use super::access::{Accesses, Operand};
use super::conflict::{Read, Write};
use super::order::Order;
use crate::ir::Value;
use rustc_hash::FxHashMap;

/// No write of a group conflicts with a read of the same group, so joining groups need only check across them.
#[derive(Default)]
pub struct Group {
    pub members: Vec<Value>,
    pub reads: Vec<Read>,
    pub writes: Vec<Write>,
    is_read_only: bool,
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
        let reads = accesses.uses(value).filter(is_read).map(|operand| Read::new(accesses, order, operand)).collect();
        let is_read_only = !accesses.is_writable(accesses.module.value(value));
        self.group_of.insert(value, self.groups.len());
        self.groups.push(Group { members: vec![value], reads, writes: Vec::new(), is_read_only });
    }

    pub fn group(&self, value: Value) -> Option<&Group> {
        self.groups.get(*self.group_of.get(&value)?)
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
        let own = accesses.writes(operand).then(|| Write::new(accesses, order, operand));
        let is_written = own.is_some() || groups.iter().any(|group| !group.writes.is_empty());
        if is_written && groups.iter().any(|group| group.is_read_only) {
            return Some(Cause::ReadOnly);
        }
        for (at, group) in groups.iter().enumerate() {
            let others = groups.iter().enumerate().filter(|&(other, _)| other != at);
            for &write in own.iter().chain(others.flat_map(|(_, other)| &other.writes)) {
                if let Some(cause) = group.reads.iter().find_map(|read| read.conflict(write, accesses, order)) {
                    return Some(cause);
                }
            }
        }
        None
    }

    pub fn work_in_place(&mut self, accesses: &Accesses, order: &Order, operand: Operand) {
        let groups = self.joined_by(accesses, operand);
        let Some(&largest) = groups.iter().max_by_key(|&&at| self.groups[at].members.len()) else { return };
        for at in groups.into_iter().filter(|&at| at != largest) {
            let small = std::mem::take(&mut self.groups[at]);
            self.group_of.extend(small.members.iter().map(|&member| (member, largest)));
            let large = &mut self.groups[largest];
            large.members.extend(small.members);
            large.reads.extend(small.reads);
            large.writes.extend(small.writes);
            large.is_read_only |= small.is_read_only;
        }
        self.groups[largest].writes.extend(accesses.writes(operand).then(|| Write::new(accesses, order, operand)));
    }
}
