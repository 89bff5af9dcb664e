//! One view of every linalg op with a body: its inputs, inits, loops and maps.

use super::Named;
use crate::dialects::loop_nest::{ANY_RANK, LoopNest, NamedNest};
use crate::dialects::row;
use crate::ir::{AffineMap, Attr, OpView, Type, ValueView, Values};
use smallvec::{SmallVec, smallvec};
use std::borrow::Cow;

/// The view is exact for an op that verifies. For any other it may be nonsense, but does not panic.
#[derive(Clone, Copy)]
pub struct Structured<'m> {
    pub op: OpView<'m>,
    form: &'static LoopNest,
    input_count: usize,
}

pub(super) type Maps<'m> = SmallVec<[Cow<'m, AffineMap>; 4]>;
pub(super) type Sources = SmallVec<[Option<(usize, usize)>; 8]>;

/// The axes that an operand's map indexes. A vector counts as one scalar.
pub(super) fn axes_of(ty: &Type) -> &[i64] {
    ty.shape().filter(|_| !ty.is_vector()).unwrap_or(&[])
}

impl<'m> Structured<'m> {
    pub fn of(op: OpView<'m>) -> Option<Self> {
        let form = row(op.kind())?.loop_nest.as_ref()?;
        Some(Self { op, form, input_count: op.destinations().start })
    }

    /// The type of the body's argument for an operand of this type.
    pub fn scalar_of(operand: &Type) -> &Type {
        if operand.is_vector() { operand } else { operand.element() }
    }

    /// Whether the op is valid only if its operands state the same sizes, where others let a `?` stand for any.
    pub fn needs_equal_sizes(self) -> bool {
        match self.form {
            LoopNest::Map | LoopNest::Reduce | LoopNest::Transpose | LoopNest::Broadcast => true,
            LoopNest::Generic | LoopNest::Named(_) => false,
        }
    }

    pub fn inputs(self) -> impl Values<'m> {
        self.op.operands().take(self.input_count)
    }

    /// What the results start from; on memrefs, where they are written.
    pub fn inits(self) -> impl Values<'m> {
        self.op.operands().skip(self.input_count)
    }

    fn rank(self, operand: usize) -> usize {
        axes_of(self.op.operand(operand).ty()).len()
    }

    fn listed(self, name: &str) -> impl Iterator<Item = usize> + Clone {
        self.op.ints(name).unwrap_or(&[]).iter().map(|&axis| axis as usize)
    }

    /// For each loop, outermost first, whether it is a reduction rather than parallel.
    pub fn reductions(self) -> Vec<bool> {
        match self.form {
            LoopNest::Generic => {
                let kinds = self.op.read("iterator_types", Attr::as_array).unwrap_or(&[]);
                kinds.iter().map(|kind| kind.as_case() == Some("reduction")).collect()
            }
            LoopNest::Reduce => (0..self.rank(0)).map(|axis| self.listed("dimensions").any(|at| at == axis)).collect(),
            LoopNest::Named(NamedNest { loops: loops @ [parallel, reductions], .. }) if *loops != ANY_RANK => {
                (0..parallel.len() + reductions.len()).map(|position| position >= parallel.len()).collect()
            }
            _ => vec![false; self.rank(self.input_count)],
        }
    }

    pub fn loop_count(self) -> usize {
        match self.form {
            LoopNest::Generic => self.op.attr("iterator_types").and_then(Attr::as_array).map_or(0, <[_]>::len),
            LoopNest::Reduce => self.rank(0),
            LoopNest::Named(NamedNest { loops, .. }) if *loops != ANY_RANK => loops[0].len() + loops[1].len(),
            _ => self.rank(self.input_count),
        }
    }

    /// For each operand, the map from a point of the loop nest to the element that the body sees there.
    pub fn maps(self) -> Vec<AffineMap> {
        let loops = self.loop_count();
        let all = || AffineMap::identity(loops);
        let unlisted =
            || AffineMap::picking(loops, (0..loops).filter(|&at| self.listed("dimensions").all(|d| d != at)));
        let operands = 0..self.op.operands().len();
        match self.form {
            LoopNest::Map => vec![all(); operands.len()],
            LoopNest::Reduce => operands.map(|at| if at < self.input_count { all() } else { unlisted() }).collect(),
            LoopNest::Broadcast => vec![unlisted(), all()],
            LoopNest::Transpose => {
                let source = |axis| self.listed("permutation").take_while(|&from| from != axis).count();
                vec![AffineMap::picking(loops, (0..loops).map(source)), all()]
            }
            LoopNest::Named(named) if named.loops == ANY_RANK => {
                operands.map(|at| if self.rank(at) == 0 { AffineMap::picking(loops, []) } else { all() }).collect()
            }
            LoopNest::Named(_)
                if let Some(named) = Named::of(self.op.kind())
                    && (!named.takes_maps() || self.op.attr("indexing_maps").is_none()) =>
            {
                named.maps(self.op.attrs())
            }
            LoopNest::Generic | LoopNest::Named(_) => {
                let maps = self.op.read("indexing_maps", Attr::as_array).unwrap_or(&[]);
                maps.iter().filter_map(Attr::as_map).cloned().collect()
            }
        }
    }

    /// As [`Self::maps`], without copying those that a `linalg.generic` holds.
    pub(super) fn borrowed_maps(self) -> Maps<'m> {
        match (self.form, self.op.attr("indexing_maps").and_then(Attr::as_array)) {
            (LoopNest::Generic, Some(maps)) => maps.iter().filter_map(Attr::as_map).map(Cow::Borrowed).collect(),
            _ => self.maps().into_iter().map(Cow::Owned).collect(),
        }
    }

    /// For each loop, the operand and the axis whose size is its range: the first that the loop alone indexes.
    pub fn loop_sources(self) -> Vec<Option<(usize, usize)>> {
        self.sources_in(&self.borrowed_maps()).into_vec()
    }

    pub(super) fn sources_in(self, maps: &Maps) -> Sources {
        let mut sources: Sources = smallvec![None; self.loop_count()];
        for (operand, map) in maps.iter().enumerate() {
            for (axis, index) in map.results.iter().enumerate() {
                if let Some(source) = index.as_dim().and_then(|position| sources.get_mut(position)) {
                    source.get_or_insert((operand, axis));
                }
            }
        }
        sources
    }

    /// How often each loop runs, or `DYNAMIC`; `None` if some loop has no source.
    pub fn loop_ranges(self) -> Option<Vec<i64>> {
        ranges_of(&self.sources_in(&self.borrowed_maps()), |index| self.op.operand(index))
    }
}

pub(super) fn ranges_of<'m>(sources: &Sources, operand: impl Fn(usize) -> ValueView<'m>) -> Option<Vec<i64>> {
    let mut ranges = Vec::with_capacity(sources.len());
    for &source in sources {
        let (index, axis) = source?;
        ranges.push(*axes_of(operand(index).ty()).get(axis)?);
    }
    Some(ranges)
}
