//! What fusion knows of one op of a block, be it a nest of loops or not: where it reaches memory, and within which loops.

use super::sum::{Span, Stretch, Sum};
use crate::diagnostic::{Result, reason};
use crate::dialects::affine::{self, Loop};
use crate::dialects::{bufferization, memref};
use crate::ir::{Effects, Module, Op, OpView, Value, ValueView};
use crate::passes::loops::dependence::{Meeting, Memory, Root, Sharing, Sight, Touch, is_defined_within};
use crate::passes::loops::turns::Turns;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// An `affine.for`.
pub struct Level {
    pub op: Op,
    pub counter: Value,
    /// `None` unless it counts in steps of 1 between two sums.
    pub span: Option<Span>,
    pub turns: Option<i64>,
    pub carries_values: bool,
}

pub type Levels = [Rc<Level>];

impl Level {
    fn of(op: OpView) -> Option<Rc<Self>> {
        let counted = Loop::of(op)?;
        let bound = |applied| Sum::all_of(op.module, applied).filter(|sums| sums.len() == 1)?.pop();
        let bounds = bound(&counted.lower).zip(bound(&counted.upper)).filter(|_| counted.step == 1);
        Some(Rc::new(Self {
            op: op.id,
            counter: counted.counter,
            span: bounds.map(|(low, end)| Span { low, high: end.minus(&Sum::number(1)) }),
            turns: Turns::of(op.module, &counted).ok().and_then(|turns| turns.known()),
            carries_values: !counted.inits.is_empty(),
        }))
    }

    pub fn runs_once(&self) -> bool {
        self.turns == Some(1)
    }
}

pub fn stretches(levels: &Levels) -> Result<Vec<Stretch<'_>>> {
    let beyond = || reason!(Limit, "a loop has a step other than 1, or a bound that is no plain sum");
    levels.iter().map(|level| Ok((level.counter, level.span.as_ref().ok_or_else(beyond)?))).collect()
}

/// How many loops are around both.
pub fn common_depth(a: &Levels, b: &Levels) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a.op == b.op).count()
}

/// One op's use of one buffer.
pub struct Site {
    pub op: Op,
    pub buffer: Value,
    pub memory: Memory,
    pub effects: Effects,
    /// Whether it is an `affine.load` or an `affine.store`.
    pub is_affine: bool,
    /// Whether MLIR knows its effects. One that it does not know, such as a call, it takes for neither a read nor a write.
    pub is_declared: bool,
    /// From the outside in, starting with those around the whole nest.
    pub loops: Vec<Rc<Level>>,
    /// Whether an op that is no `affine.for` decides how often it runs.
    pub is_guarded: bool,
    touch: Option<Touch>,
    subscripts: Option<Vec<Sum>>,
}

impl Site {
    pub fn reads(&self) -> bool {
        self.effects.contains(Effects::READS)
    }

    pub fn writes(&self) -> bool {
        self.effects.contains(Effects::WRITES)
    }

    /// Whether it writes or frees.
    pub fn changes(&self) -> bool {
        self.effects.intersects(Effects::WRITES | Effects::FREES)
    }

    pub fn subscripts(&self) -> Result<&[Sum]> {
        self.subscripts.as_deref().ok_or_else(|| reason!(Limit, "a subscript is no plain sum of counters and symbols"))
    }

    /// Whether the subscripts alone show that the two meet only in one turn of that loop.
    pub fn is_pinned_with(&self, other: &Self, level: &Level) -> bool {
        let is_around = |site: &Self| site.loops.iter().any(|it| it.op == level.op);
        let axes = self.subscripts.iter().flatten().zip(other.subscripts.iter().flatten());
        let mut equal = axes.filter(|(a, b)| self.buffer == other.buffer && a == b);
        (level.runs_once() && is_around(self) && is_around(other))
            || equal.any(|(sum, _)| sum.terms.len() == 1 && sum.has(level.counter))
    }

    /// As [`Meeting::of`].
    pub fn meeting<'m>(
        &self,
        second: &Self,
        across: Option<Op>,
        module: &'m Module,
        sight: Sight,
    ) -> Result<Option<Meeting<'m>>> {
        let pair = [self, second].map(|site| {
            site.touch.as_ref().ok_or_else(|| reason!("a '{}' may touch any element", module.op(site.op).name()))
        });
        let [first, second] = pair;
        Meeting::of([first?, second?], across, module, sight)
    }

    /// Whether the two, which are in different nests, may touch one element. In doubt they do.
    pub fn may_meet(&self, other: &Self, module: &Module, sight: Sight) -> bool {
        let meeting = self.meeting(other, None, module, sight);
        meeting.and_then(|meeting| meeting.map_or(Ok(false), |it| it.is_possible())).unwrap_or(true)
    }
}

pub struct Nest {
    pub op: Op,
    /// How many affine loops are around it.
    pub outer: usize,
    /// In the order of the text.
    pub sites: Vec<Site>,
    pub levels: FxHashMap<Op, Rc<Level>>,
    /// The ops that give the values which it uses.
    pub inputs: FxHashSet<Op>,
    pub has_affine_if: bool,
    /// An op with effects that its buffers do not show, such as a call or an assertion.
    pub outward: Option<Op>,
    by_root: FxHashMap<Root, Vec<usize>>,
    by_buffer: FxHashMap<Value, Vec<usize>>,
    sharing: Rc<Sharing>,
}

impl Nest {
    pub fn of(root: OpView, sharing: Rc<Sharing>) -> Self {
        let mut around: Vec<_> = root.ancestors().take_while(|it| !it.is_function()).filter_map(Level::of).collect();
        around.reverse();
        let (sites, levels, inputs, by_root, by_buffer) = Default::default();
        let (op, outer) = (root.id, around.len());
        let mut nest =
            Self { op, outer, sites, levels, inputs, has_affine_if: false, outward: None, by_root, by_buffer, sharing };
        nest.take_in(root, &mut around, false);
        nest
    }

    fn take_in(&mut self, op: OpView, loops: &mut Vec<Rc<Level>>, is_guarded: bool) {
        self.inputs.extend(op.operands().filter_map(ValueView::defining_op).map(|maker| maker.id));
        self.has_affine_if |= op.is(affine::IF);
        let effects = op.effects() - Effects::ALLOCATES;
        let buffers: Vec<_> = op.operands().filter(|it| !effects.is_empty() && it.ty().is_memref()).collect();
        if op.effects().is_all() || (buffers.is_empty() && !effects.is_empty()) {
            self.outward.get_or_insert(op.id);
        }
        for (position, buffer) in buffers.into_iter().enumerate() {
            let effects = match position {
                0 if op.is(memref::COPY) => Effects::READS,
                _ if op.is(memref::COPY) => Effects::WRITES,
                _ => effects,
            };
            self.add_site(op, buffer, effects, loops, is_guarded);
        }
        let (depth, level) = (loops.len(), Level::of(op));
        self.levels.extend(level.clone().map(|level| (op.id, level)));
        loops.extend(level);
        op.children().for_each(|child| self.take_in(child, loops, is_guarded || !op.is(affine::FOR)));
        loops.truncate(depth);
    }

    fn add_site(&mut self, op: OpView, buffer: ValueView, effects: Effects, loops: &Levels, is_guarded: bool) {
        let touch =
            Touch::of(op).filter(|touch| touch.buffer == buffer.id).map(|touch| touch.with(&self.sharing, op.module));
        let is_affine = touch.is_some() && (op.is(affine::LOAD) || op.is(affine::STORE));
        let is_known = |&value: &Value| {
            loops.iter().any(|level| level.counter == value) || !is_defined_within(op.module.value(value), self.op)
        };
        let indices = touch.as_ref().and_then(Touch::indices).filter(|_| is_affine);
        let sums = indices.and_then(|indices| Sum::all_of(op.module, indices));
        let subscripts = sums.filter(|sums| sums.iter().all(|sum| sum.terms.keys().all(is_known)));
        let memory = touch.as_ref().map_or_else(|| self.sharing.memory(buffer), |touch| touch.memory.clone());
        for root in memory.roots() {
            self.by_root.entry(*root).or_default().push(self.sites.len());
        }
        self.by_buffer.entry(buffer.id).or_default().push(self.sites.len());
        let is_declared = !op.effects().is_all() && !op.is(bufferization::DEALLOC);
        let (op, buffer, loops) = (op.id, buffer.id, loops.to_vec());
        self.sites.push(Site {
            op,
            buffer,
            memory,
            effects,
            is_affine,
            is_declared,
            loops,
            is_guarded,
            touch,
            subscripts,
        });
    }

    /// The sites that name the buffer.
    pub fn on(&self, buffer: Value) -> impl Iterator<Item = &Site> + Clone {
        self.by_buffer.get(&buffer).into_iter().flatten().map(|&at| &self.sites[at])
    }

    pub fn declared(&self, buffer: Value) -> impl Iterator<Item = &Site> {
        self.on(buffer).filter(|site| site.is_declared)
    }

    pub fn accesses(&self, buffer: Value) -> impl Iterator<Item = &Site> + Clone {
        self.on(buffer).filter(|site| site.is_affine)
    }

    pub fn loads(&self, buffer: Value) -> impl Iterator<Item = &Site> + Clone {
        self.accesses(buffer).filter(|site| site.reads())
    }

    pub fn stores(&self, buffer: Value) -> impl Iterator<Item = &Site> + Clone {
        self.accesses(buffer).filter(|site| site.writes())
    }

    pub fn all_accesses(&self) -> impl Iterator<Item = &Site> + Clone {
        self.sites.iter().filter(|site| site.is_affine)
    }

    pub fn all_stores(&self) -> impl Iterator<Item = &Site> + Clone {
        self.all_accesses().filter(|site| site.writes())
    }

    /// The sites that may share memory with that one under any name, where at least one of the two changes it.
    pub fn rivals<'a>(&'a self, site: &'a Site) -> impl Iterator<Item = &'a Site> + Clone {
        let sharing = site.memory.roots().iter().filter_map(|root| self.by_root.get(root)).flatten();
        sharing.map(|&at| &self.sites[at]).filter(|other| site.changes() || other.changes())
    }

    /// The outermost loops, for as long as each holds nothing but the next.
    pub fn band(&self, module: &Module) -> Vec<Rc<Level>> {
        let only_child = |outer: &Rc<Level>| {
            let mut children = module.op(outer.op).children();
            let first = children.next()?;
            self.levels.get(&first.id).filter(|_| children.nth(1).is_none()).cloned()
        };
        std::iter::successors(self.levels.get(&self.op).cloned(), only_child).collect()
    }

    /// The depth of the deepest loop in each turn of which an earlier store writes all that the load reads.
    pub fn feeding_depth(&self, load: &Site) -> Option<usize> {
        let earlier = self.accesses(load.buffer).take_while(|site| site.op != load.op).filter(|site| site.writes());
        let feeding = earlier.filter_map(|store| {
            let depth = common_depth(&store.loops, &load.loops);
            covers(store, &stretches(&store.loops[depth..]).ok()?, load, depth).then_some(depth)
        });
        feeding.max()
    }
}

/// Whether a store, while its `inner` counters run, writes all that a load reads within its first `depth` loops.
pub fn covers(store: &Site, inner: &[Stretch], load: &Site, depth: usize) -> bool {
    let (Ok(written), Ok(read), Some((around, within))) =
        (store.subscripts(), load.subscripts(), load.loops.split_at_checked(depth))
    else {
        return false;
    };
    // A counter whose span is not known stays in the sums, so that nothing is concluded from it.
    let known = |levels| -> Vec<Stretch> {
        <[_]>::iter(levels).filter_map(|level: &Rc<Level>| Some((level.counter, level.span.as_ref()?))).collect()
    };
    let (around, within) = (known(around), known(within));
    let is_never_negative = |sum: Sum| Span::point(sum).swept(&around).low.as_number() >= Some(0);
    let written: Vec<_> = written.iter().cloned().map(Span::point).collect();
    let holds = |(written, read): (&Span, &Sum)| {
        let (written, read) = (written.swept(inner), Span::point(read.clone()).swept(&within));
        is_never_negative(read.low.minus(&written.low)) && is_never_negative(written.high.minus(&read.high))
    };
    !store.is_guarded && Span::fill_their_box(&written, inner) && written.iter().zip(read).all(holds)
}
