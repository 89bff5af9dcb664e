//! Keeps equal attributes and types once, which repeat by the thousand.

use super::{Attrs, NewOp, Type};
use rustc_hash::FxHashSet;
use std::hash::Hash;
use std::rc::Rc;

#[derive(Default)]
pub struct Pool {
    attrs: FxHashSet<Attrs>,
    types: FxHashSet<Type>,
}

impl Pool {
    /// Gives the op the copies that earlier ops have.
    pub fn share(&mut self, new: &mut NewOp) {
        if !new.attrs.is_empty() {
            share(&mut self.attrs, &mut new.attrs);
        }
        // A dialect's type that is held elsewhere too takes no more room, and its long spelling is slow to hash.
        let may_repeat = |ty: &&mut Type| match ty {
            Type::Dialect(foreign) => Rc::strong_count(foreign) == 1,
            ty => ty.shaped().is_some(),
        };
        new.results.iter_mut().filter(may_repeat).for_each(|ty| share(&mut self.types, ty));
    }
}

fn share<T: Clone + Eq + Hash>(known: &mut FxHashSet<T>, new: &mut T) {
    match known.get(new) {
        Some(equal) => *new = equal.clone(),
        None => _ = known.insert(new.clone()),
    }
}
