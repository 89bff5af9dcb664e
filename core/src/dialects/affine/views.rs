//! Typed views of the loops, the conditional and the accesses. They own their facts, so a rule can hold one while it rewrites.

use super::applied::Applied;
use super::reduction::Reduction;
use crate::dialects::affine;
use crate::ir::{
    AffineExpr, Attr, Attrs, Block, Container, Dense, IntegerSet, Op, OpView, SEGMENT_SIZES, Shaped, Type, Value,
    ValueView,
};
use std::rc::Rc;

/// An `affine.for`.
#[derive(Clone)]
pub struct Loop {
    pub op: Op,
    pub counter: Value,
    pub body: Block,
    /// The counter starts at the greatest of these results.
    pub lower: Applied,
    /// It stays below the least of these.
    pub upper: Applied,
    /// MLIR also reads a loop whose step is 0.
    pub step: i64,
    /// What the carried values start from.
    pub inits: Vec<Value>,
}

impl Loop {
    pub fn of(op: OpView) -> Option<Self> {
        let body = op.entry(0).filter(|_| op.is(affine::FOR))?;
        let bound = |map, slot| Applied::new(op.attr(map)?.as_map()?, op.slot(slot));
        Some(Self {
            op: op.id,
            counter: *op.module.arguments(body).first()?,
            body,
            lower: bound("lowerBoundMap", "lowerBoundOperands")?,
            upper: bound("upperBoundMap", "upperBoundOperands")?,
            step: op.attr("step")?.as_i64()?,
            inits: op.slot("inits").map(|init| init.id).collect(),
        })
    }

    /// The loop whose counter the value is.
    pub fn counted_by(counter: ValueView) -> Option<Self> {
        let body = counter.block().filter(|_| counter.defining_op().is_none())?;
        Self::of(counter.module.op(counter.module.block_owner(body)?)).filter(|it| it.counter == counter.id)
    }

    /// The lower and the upper bound, if each is one number.
    pub fn constant_bounds(&self) -> Option<[i64; 2]> {
        Some([self.lower.as_number()?, self.upper.as_number()?])
    }

    /// How often the body runs, if the bounds are numbers.
    pub fn turns(&self) -> Option<u64> {
        let ([lower, upper], step) = (self.constant_bounds()?, u64::try_from(self.step).ok().filter(|&it| it > 0)?);
        Some(if lower < upper { upper.abs_diff(lower).div_ceil(step) } else { 0 })
    }

    /// The operands of a loop with these parts. `attrs` gains its attributes.
    pub fn spelled([lower, upper]: [&Applied; 2], step: i64, inits: &[Value], attrs: &mut Attrs) -> Vec<Value> {
        let slots = [lower.operands(), upper.operands(), inits.to_vec()];
        attrs.set("lowerBoundMap", lower.map().into());
        attrs.set("upperBoundMap", upper.map().into());
        attrs.set("step", Attr::int(step, &Type::Index));
        attrs.set(SEGMENT_SIZES, Attr::i32s(&slots.each_ref().map(|slot| slot.len() as i64)));
        slots.concat()
    }
}

/// The lower or the upper bounds of all the counters of an `affine.parallel`.
#[derive(Clone, PartialEq)]
pub struct Bounds {
    pub all: Applied,
    /// How many of those results each counter has.
    pub groups: Vec<usize>,
}

impl Bounds {
    /// Those of a single counter.
    pub fn of_one(bound: Applied) -> Self {
        Self { groups: vec![bound.results.len()], all: bound }
    }

    /// The results of each counter, over the operands of all.
    pub fn each(&self) -> Vec<Applied> {
        let mut results = self.all.results.iter().cloned();
        self.groups.iter().map(|&size| self.all.with_results(results.by_ref().take(size))).collect()
    }

    fn groups_attr(&self) -> Attr {
        let sizes: Vec<_> = self.groups.iter().map(|&size| size as i64).collect();
        let ty = Shaped::new(Container::Tensor, Some(vec![sizes.len() as i64]), Type::I32);
        Attr::Dense(Dense::from_i64s(ty.into(), &sizes).into())
    }
}

/// An `affine.parallel`.
#[derive(Clone)]
pub struct Parallel {
    pub op: Op,
    pub counters: Vec<Value>,
    pub body: Block,
    pub lower: Bounds,
    pub upper: Bounds,
    pub steps: Vec<i64>,
    /// One for each result.
    pub reductions: Vec<Reduction>,
}

impl Parallel {
    pub fn of(op: OpView) -> Option<Self> {
        let body = op.entry(0).filter(|_| op.is(affine::PARALLEL))?;
        let (lower, upper) = (op.attr("lowerBoundsMap")?.as_map()?, op.attr("upperBoundsMap")?.as_map()?);
        let groups = |name| -> Option<Vec<_>> {
            op.attr(name)?.as_dense()?.to_i64s()?.into_iter().map(|size| usize::try_from(size).ok()).collect()
        };
        let split = lower.dims + lower.symbols;
        Some(Self {
            op: op.id,
            counters: op.module.arguments(body).to_vec(),
            body,
            lower: Bounds {
                all: Applied::new(lower, op.operands().take(split))?,
                groups: groups("lowerBoundsGroups")?,
            },
            upper: Bounds {
                all: Applied::new(upper, op.operands().skip(split))?,
                groups: groups("upperBoundsGroups")?,
            },
            steps: op.attr("steps")?.as_array()?.iter().map(Attr::as_i64).collect::<Option<_>>()?,
            reductions: op.attr("reductions")?.as_array()?.iter().map(Reduction::of).collect::<Option<_>>()?,
        })
    }

    /// The operands of a loop with these parts. `attrs` gains its attributes.
    pub fn spelled([lower, upper]: [&Bounds; 2], steps: &[i64], reduce: &[Reduction], attrs: &mut Attrs) -> Vec<Value> {
        attrs.set("lowerBoundsMap", lower.all.map().into());
        attrs.set("upperBoundsMap", upper.all.map().into());
        attrs.set("lowerBoundsGroups", lower.groups_attr());
        attrs.set("upperBoundsGroups", upper.groups_attr());
        attrs.set("steps", Attr::array(steps.iter().map(|&step| Attr::int(step, &Type::I64))));
        attrs.set("reductions", Attr::array(reduce.iter().map(|reduction| reduction.attr())));
        [lower.all.operands(), upper.all.operands()].concat()
    }
}

/// What an `affine.if` tests.
#[derive(Clone, PartialEq)]
pub struct Condition {
    /// Each result is the left side of one constraint.
    pub sides: Applied,
    /// For each constraint, whether it is `== 0` rather than `>= 0`.
    pub is_equality: Vec<bool>,
}

impl Condition {
    pub fn of(op: OpView) -> Option<Self> {
        let Attr::Set(set) = op.attr("condition").filter(|_| op.is(affine::IF))? else { return None };
        Some(Self { sides: Applied::new(&set.sides, op.operands())?, is_equality: set.is_equality.clone() })
    }

    pub fn constraints(&self) -> impl Iterator<Item = (&AffineExpr, bool)> {
        self.sides.results.iter().zip(self.is_equality.iter().copied())
    }

    pub fn attr(&self) -> Attr {
        Attr::Set(Rc::new(IntegerSet { sides: self.sides.map(), is_equality: self.is_equality.clone() }))
    }
}

/// An `affine.load` or an `affine.store`.
#[derive(Clone)]
pub struct Access {
    pub op: Op,
    pub buffer: Value,
    /// One result for each axis of the buffer.
    pub indices: Applied,
    /// `None` for a load.
    pub stored: Option<Value>,
}

impl Access {
    pub fn of(op: OpView) -> Option<Self> {
        let (stored, buffer) = match op.opcode() {
            affine::LOAD => (None, op.operand(0).id),
            affine::STORE => (Some(op.operand(0).id), op.operand(1).id),
            _ => return None,
        };
        Some(Self { op: op.id, buffer, indices: Applied::new(op.attr("map")?.as_map()?, op.slot("indices"))?, stored })
    }

    pub fn is_store(&self) -> bool {
        self.stored.is_some()
    }

    pub fn operands(&self) -> Vec<Value> {
        self.stored.into_iter().chain([self.buffer]).chain(self.indices.operands()).collect()
    }
}
