//! The iterations of a source nest that one turn of its destination needs.
//!
//! ```text
//! for %j = 0 to 9 { store %t[%j] }
//! for %i = 0 to 4 { for %k = 0 to 3 { load %t[%i * 2 + %k] } }
//!
//! at depth 1:   %j from %i * 2 to %i * 2 + 2
//! at depth 2:   %j = %i * 2 + %k
//! ```

use super::carried::is_sequential;
use super::nest::{Level, Nest, Site, common_depth, stretches};
use super::sum::{Span, Stretch, Sum};
use crate::diagnostic::{Code, Reason, Result, ensure, reason};
use crate::ir::{Module, Op, Value};
use crate::passes::loops::dependence::{Side, Sight};
use std::rc::Rc;

/// A site of the source and one of the destination that touch one element.
pub struct Tie<'n> {
    source: &'n Site,
    destination: &'n Site,
    /// Each loop of the source around its site, with all its turns.
    cuts: Vec<Cut>,
    /// For each of those, the first and the last turn in which the two meet. A sequential loop has none: it stays whole.
    ranges: Vec<[i128; 2]>,
}

/// A loop of the source, and the turns that it keeps.
#[derive(Clone)]
pub struct Cut {
    pub level: Rc<Level>,
    /// Its first and its last turn before.
    pub whole: [i128; 2],
    pub span: Span,
}

impl Cut {
    fn whole(level: &Rc<Level>) -> Result<Self> {
        ensure!(level.turns.is_some(), "how often one of its loops runs is not known");
        let span = level.span.clone().filter(|_| !level.carries_values);
        let beyond =
            || reason!(Limit, "one of its loops carries a value, has a step other than 1, or starts at no number");
        let (whole, span) = span.and_then(|span| Some((span.as_numbers()?, span))).ok_or_else(beyond)?;
        Ok(Self { level: level.clone(), whole, span })
    }

    pub fn is_narrowed(&self) -> bool {
        self.span != Span::between(self.whole)
    }

    pub fn is_around(&self, site: &Site) -> bool {
        site.loops.iter().any(|level| level.op == self.level.op)
    }
}

impl<'n> Tie<'n> {
    pub fn of(module: &Module, nest: &Nest, source: &'n Site, destination: &'n Site) -> Result<Option<Self>> {
        let cuts: Vec<_> = source.loops[nest.outer..].iter().map(Cut::whole).collect::<Result<_>>()?;
        let beyond = |why: Reason| why.recoded(Code::Limit);
        let Some(mut meeting) = source.meeting(destination, None, module, Sight::Mlir22).map_err(beyond)? else {
            return Ok(None);
        };
        if !meeting.is_possible().map_err(beyond)? {
            return Ok(None);
        }
        let only_read = source.reads() && destination.reads();
        let stays_whole = |at: usize| only_read && is_sequential(module, nest, source, nest.outer + at);
        let mut ranges = Vec::new();
        for (_, cut) in cuts.iter().enumerate().take_while(|&(at, _)| !stays_whole(at)) {
            let counter = meeting.value(Side::First, cut.level.counter)?;
            let ends = if cut.level.runs_once() { [None; 2] } else { meeting.range(&counter) };
            ranges.push([0, 1].map(|end| ends[end].map_or(cut.whole[end], i128::from)));
        }
        Ok(Some(Self { source, destination, cuts, ranges }))
    }

    fn cuts_at(&self, depth: usize) -> Result<Vec<Cut>> {
        let too_deep = || reason!("the other nest uses the buffer outside of that loop");
        let (around, within) = self.destination.loops.split_at_checked(depth).ok_or_else(too_deep)?;
        let (around, within) = (stretches(around)?, stretches(within)?);
        let mut cuts = self.cuts.clone();
        for (cut, &range) in cuts.iter_mut().zip(&self.ranges) {
            cut.span = match self.solved_for(cut.level.counter)?.filter(|_| range[0] != range[1]) {
                Some(turn) => span_of(turn, range, &around, &within),
                None => Span::between(range),
            };
        }
        Ok(cuts)
    }

    /// A counter of the source in terms of the destination's, by the first subscript in which no other one moves.
    fn solved_for(&self, counter: Value) -> Result<Option<Sum>> {
        let fixed = self.cuts.iter().zip(&self.ranges).filter(|(_, range)| range[0] == range[1]);
        let fixed: Vec<_> = fixed.map(|(cut, &range)| (cut.level.counter, Span::between(range))).collect();
        let fixed: Vec<_> = fixed.iter().map(|(counter, span)| (*counter, span)).collect();
        for (own, other) in self.source.subscripts()?.iter().zip(self.destination.subscripts()?) {
            let mut rest = Span::point(other.minus(own)).swept(&fixed).low;
            let Some(factor) = rest.terms.remove(&counter) else { continue };
            if !self.cuts.iter().any(|cut| rest.has(cut.level.counter)) {
                let beyond = || reason!(Limit, "only some iterations of the other nest meet one of its own");
                return rest.divided(-factor).map(Some).ok_or_else(beyond);
            }
        }
        Ok(None)
    }
}

/// What a turn can be while the loops `within` run. An end that may leave the `range` gives way to that.
fn span_of(turn: Sum, range: [i128; 2], around: &[Stretch], within: &[Stretch]) -> Span {
    let is_exact = !within.iter().any(|it| turn.has(it.0));
    let mut span = Span::point(turn).swept(within);
    let (reach, bounds) = (span.swept(around), Span::between(range));
    if !is_exact && reach.low.as_number().is_none_or(|low| low < range[0]) {
        span.low = bounds.low;
    }
    if !is_exact && reach.high.as_number().is_none_or(|high| high > range[1]) {
        span.high = bounds.high;
    }
    if span.low != span.high || span.low.constant != 0 || range[0] != 0 || reach.as_numbers() != Some(range) {
        return span;
    }
    // A term that would step over the whole range can only be 0. MLIR leaves it out if a lone counter is left.
    let mut short = span.low.clone();
    short.terms.retain(|_, factor| *factor % (range[1] + 1) != 0);
    let is_same = |short: &Sum| Span::point(span.low.minus(short)).swept(around).as_numbers() == Some([0, 0]);
    if short.lone_term().is_some() && is_same(&short) { Span::point(short) } else { span }
}

pub struct Slice {
    /// The loops that will be around it, starting with those around both nests.
    pub around: Vec<Rc<Level>>,
    /// How many of those are around both.
    outer: usize,
    pub cuts: Vec<Cut>,
}

impl Slice {
    /// The least box of iterations that holds what each tie needs.
    pub fn of(ties: &[Tie], outer: usize, depth: usize) -> Result<Self> {
        let (first, others) = ties.split_first().ok_or_else(|| reason!("the two nests have no element in common"))?;
        let mut cuts = first.cuts_at(depth)?;
        let around = first.destination.loops[..depth].to_vec();
        let counters = stretches(&around)?;
        for tie in others {
            let is_within = common_depth(&tie.destination.loops, &around) == depth;
            ensure!(is_within, "the other nest uses the buffer outside of that loop");
            cuts = united(cuts, tie.cuts_at(depth)?, &counters);
        }
        for cut in &cuts {
            let reach = cut.span.swept(&counters).as_numbers();
            let is_within = reach.is_some_and(|[low, high]| cut.whole[0] <= low && high <= cut.whole[1]);
            ensure!(is_within, "the other nest may reach further, so it would run iterations that it does not have");
        }
        Ok(Self { around, outer, cuts })
    }

    pub fn depth(&self) -> usize {
        self.around.len()
    }

    /// The loop whose body gets it.
    pub fn host(&self) -> Result<Op> {
        self.around.last().map(|level| level.op).ok_or_else(|| reason!("the other nest has no loop to take it"))
    }

    pub fn counters(&self) -> Vec<Value> {
        self.around.iter().map(|level| level.counter).collect()
    }

    /// The destination's own loops around it.
    pub fn hosts(&self) -> Vec<Stretch<'_>> {
        self.around[self.outer..].iter().filter_map(|level| Some((level.counter, level.span.as_ref()?))).collect()
    }

    /// The counters around a site of the source, as they will run.
    pub fn stretches_of<'a>(&'a self, site: &'a Site) -> Result<Vec<Stretch<'a>>> {
        let mut all = stretches(&site.loops[self.outer..])?;
        for (counter, span) in &mut all {
            *span = self.cuts.iter().find(|cut| cut.level.counter == *counter).map_or(*span, |cut| &cut.span);
        }
        Ok(all)
    }

    /// Whether MLIR takes all slices together for the whole source. It can tell where each cut follows one loop around
    /// the slice. Otherwise it pairs those loops with the source's by their position, which may be right or wrong.
    pub fn seems_whole(&self) -> bool {
        let hosts = self.hosts();
        let followed = |cut: &Cut| {
            let counter = cut.span.low.lone_term().filter(|&it| cut.span == Span::point(Sum::of_value(it)))?;
            hosts.iter().position(|host| host.0 == counter)
        };
        let is_alike = |cut: &Cut| followed(cut).map(|at| hosts[at].1.as_numbers() == Some(cut.whole));
        if let Some(verdict) = self.cuts.iter().map(is_alike).find(|&it| it != Some(true)).unwrap_or(Some(true)) {
            return verdict;
        }
        let wholes: Vec<_> = self.cuts.iter().map(|cut| Span::between(cut.whole)).collect();
        let counters =
            hosts.iter().map(|host| host.0).chain(self.cuts.iter().skip(hosts.len()).map(|it| it.level.counter));
        let paired: Vec<_> = counters.zip(&wholes).collect();
        let holds = |at: usize, span: &Span| {
            let counter = Sum::of_value(paired[at].0);
            let margins = [counter.minus(&span.low), span.high.minus(&counter)];
            margins.into_iter().all(|margin| Span::point(margin).swept(&paired).low.as_number() >= Some(0))
        };
        let is_met = |(at, cut): (usize, &Cut)| match followed(cut) {
            Some(host) => holds(host, hosts[host].1),
            None => (cut.span.width() != Some(1) || cut.span.as_numbers().is_some()) && holds(at, &cut.span),
        };
        hosts.len() <= self.cuts.len() && self.cuts.iter().enumerate().all(is_met)
    }

    /// Whether all slices together are the whole source.
    pub fn is_whole(&self) -> bool {
        let (hosts, spans) = (self.hosts(), self.cuts.iter().map(|cut| cut.span.clone()).collect::<Vec<_>>());
        self.cuts.iter().all(|cut| cut.span.swept(&hosts).as_numbers() == Some(cut.whole))
            && Span::fill_their_box(&spans, &hosts)
    }

    /// Whether no iteration of the cut loops is in two slices.
    pub fn is_disjoint(&self) -> bool {
        let hosts = self.hosts();
        let tells_apart = |counter: Value, cut: &Cut| cut.span.has(counter) && cut.span.moves_by(&hosts, i128::ge);
        hosts.iter().all(|it| it.1.width() == Some(1) || self.cuts.iter().any(|cut| tells_apart(it.0, cut)))
    }
}

/// A loop that only one side has stays whole.
fn united(mut cuts: Vec<Cut>, mut others: Vec<Cut>, around: &[Stretch]) -> Vec<Cut> {
    for cut in &mut cuts {
        cut.span = match others.iter().position(|other| other.level.op == cut.level.op) {
            Some(at) => hull(&cut.span, &others.remove(at).span, around).unwrap_or_else(|| Span::between(cut.whole)),
            None => Span::between(cut.whole),
        };
    }
    cuts.extend(others.into_iter().map(|cut| Cut { span: Span::between(cut.whole), ..cut }));
    cuts
}

fn hull(a: &Span, b: &Span, around: &[Stretch]) -> Option<Span> {
    let (far_a, far_b) = (a.swept(around).as_numbers()?, b.swept(around).as_numbers()?);
    let end = |a: &Sum, b: &Sum, pick: fn(i128, i128) -> i128, at: usize| match a.terms == b.terms {
        true => Sum { constant: pick(a.constant, b.constant), ..a.clone() },
        false => Sum::number(pick(far_a[at], far_b[at])),
    };
    Some(Span { low: end(&a.low, &b.low, i128::min, 0), high: end(&a.high, &b.high, i128::max, 1) })
}
