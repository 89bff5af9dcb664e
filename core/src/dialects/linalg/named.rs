//! What follows from the row of a named op: its indexing maps, which strides and dilations may stretch.

use super::MEMOIZED_MAPS;
use crate::dialects::loop_nest::{ANY_RANK, LoopNest, NamedNest};
use crate::dialects::{kind, row};
use crate::ir::{AffineExpr, AffineMap, Attr, Attrs, OpKind, OpSpec, OpView, Opcode};

/// For each axis that a window slides along, the loop that runs within the window.
const WINDOW_LOOPS: [(char, char); 3] = [('Z', 'd'), ('Y', 'h'), ('X', 'w')];

#[derive(Clone, Copy)]
pub struct Named {
    pub(super) nest: &'static NamedNest,
    spec: &'static OpSpec,
}

impl Named {
    pub fn of(kind: &OpKind) -> Option<Self> {
        let row = row(kind)?;
        match &row.loop_nest {
            Some(LoopNest::Named(nest)) => Some(Self { nest, spec: &row.spec }),
            _ => None,
        }
    }

    pub fn called(opcode: Opcode) -> Option<Self> {
        Self::of(&kind(opcode))
    }

    /// Whether the op may be given other maps than its own, to transpose or broadcast an input.
    pub fn takes_maps(self) -> bool {
        self.declares("indexing_maps")
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.spec.attribute(name).is_some()
    }

    /// The maps that the name gives, for an op of fixed rank.
    pub fn maps(&self, attrs: &Attrs) -> Vec<AffineMap> {
        let [parallel, reductions] = self.nest.loops;
        let position = |letter: char| parallel.chars().chain(reductions.chars()).take_while(|&c| c != letter).count();
        let map = |axes: &str| {
            let mut windows = 0..;
            let index = |letter: char| {
                let own = AffineExpr::Dim(position(letter.to_ascii_lowercase()));
                let window = WINDOW_LOOPS.iter().find(|(axis, _)| *axis == letter);
                window.and_then(|&(_, within)| Some((within, windows.next()?))).map_or(own.clone(), |(within, nth)| {
                    let within = AffineExpr::Dim(position(within)).times(self.step(attrs, "dilations", nth));
                    own.times(self.step(attrs, "strides", nth)).plus(&within)
                })
            };
            AffineMap::new(parallel.len() + reductions.len(), axes.chars().map(index))
        };
        self.nest.operands.iter().copied().map(map).collect()
    }

    /// One of the strides or dilations, which are 1 unless the op takes them and they are written.
    fn step(&self, attrs: &Attrs, name: &str, nth: usize) -> i64 {
        let steps = attrs.get(name).filter(|_| self.declares(name));
        steps.and_then(|steps| steps.as_dense()?.get(nth).as_i64()).unwrap_or(1)
    }
}

pub(super) fn maps_attr(maps: Vec<AffineMap>) -> Attr {
    Attr::array(maps.into_iter().map(Attr::from))
}

pub(super) fn default_maps(opcode: Opcode) -> Attr {
    maps_attr(Named::called(opcode).map_or_else(Vec::new, |named| named.maps(&Attrs::default())))
}

/// The maps that MLIR caches on the op: it does so where they are fixed but for strides and dilations.
pub(super) fn memoized_maps(op: OpView) -> Option<Attr> {
    let named = Named::of(op.kind()).filter(|named| named.nest.loops != ANY_RANK && !named.takes_maps())?;
    Some(maps_attr(named.maps(op.attrs())))
}

pub(super) fn memoize_maps(op: OpView, attrs: &mut Attrs) {
    if let Some(maps) = memoized_maps(op) {
        attrs.set(MEMOIZED_MAPS, maps);
    }
}
