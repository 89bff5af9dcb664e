//! Keeps equal attributes and types once, which repeat by the thousand.

use super::{Attrs, NewOp, Type};
use rustc_hash::FxHashSet;
use std::hash::Hash;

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
        new.results
            .iter_mut()
            .filter(|ty| matches!(ty, Type::Shaped(_) | Type::Dialect(_)))
            .for_each(|ty| share(&mut self.types, ty));
    }
}

fn share<T: Clone + Eq + Hash>(known: &mut FxHashSet<T>, new: &mut T) {
    match known.get(new) {
        Some(equal) => *new = equal.clone(),
        None => _ = known.insert(new.clone()),
    }
}
