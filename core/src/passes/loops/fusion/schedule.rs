//! When the iterations of a slice will run, as questions to the dependence analysis.

use super::nest::{Site, common_depth};
use super::slice::Slice;
use super::sum::{Span, Sum};
use crate::diagnostic::Result;
use crate::ir::Value;
use crate::passes::loops::dependence::{Linear, Meeting, Side};
use rustc_hash::FxHashMap;

/// A meeting of two accesses, with one turn of the loops around a slice.
pub struct Turn<'m, 's> {
    meeting: Meeting<'m>,
    slice: &'s Slice,
    /// Those that are not listed have the value that they have for the second access.
    counters: FxHashMap<Value, Linear>,
}

impl<'m, 's> Turn<'m, 's> {
    /// The turn in which the second access runs, which is the destination's.
    pub fn of_second(meeting: Meeting<'m>, slice: &'s Slice) -> Self {
        Self { meeting, slice, counters: FxHashMap::default() }
    }

    /// Any turn whose slice holds one of the two accesses, which is the source's.
    pub fn running(meeting: Meeting<'m>, slice: &'s Slice, side: Side, site: &Site) -> Result<Self> {
        let mut turn = Self::of_second(meeting, slice);
        for (counter, span) in slice.hosts() {
            let variable = turn.meeting.variable();
            turn.margins(&variable, span)?.into_iter().for_each(|margin| turn.meeting.require(margin));
            turn.counters.insert(counter, variable);
        }
        turn.margins_of(side, site)?.into_iter().for_each(|margin| turn.meeting.require(margin));
        Ok(turn)
    }

    fn linear(&mut self, sum: &Sum) -> Result<Linear> {
        let (meeting, counters) = (&mut self.meeting, &self.counters);
        sum.linear(|value| counters.get(&value).cloned().map_or_else(|| meeting.value(Side::Second, value), Ok))
    }

    /// Two sums that are at least 0 where the index is within the span.
    fn margins(&mut self, index: &Linear, span: &Span) -> Result<[Linear; 2]> {
        Ok([index.clone() - self.linear(&span.low)?, self.linear(&span.high)? - index.clone()])
    }

    fn margins_of(&mut self, side: Side, site: &Site) -> Result<Vec<Linear>> {
        let mut margins = Vec::new();
        for cut in self.slice.cuts.iter().filter(|cut| cut.is_narrowed() && cut.is_around(site)) {
            let counter = self.meeting.value(side, cut.level.counter)?;
            margins.extend(self.margins(&counter, &cut.span)?);
        }
        Ok(margins)
    }

    /// The meeting, if there is one, in which this turn's slice lacks the first access.
    pub fn lacking_first(mut self, site: &Site) -> Result<Option<Meeting<'m>>> {
        for margin in self.margins_of(Side::First, site)? {
            let mut outside = self.meeting.clone();
            outside.require(margin * -1 - 1);
            if outside.is_possible()? {
                return Ok(Some(outside));
            }
        }
        Ok(None)
    }

    /// The meeting, if there is one, in which this turn comes later than that of the second access, or else earlier.
    pub fn apart_from_second(mut self, site: &Site, is_later: bool) -> Result<Option<Meeting<'m>>> {
        let depth = common_depth(&site.loops, &self.slice.around);
        for level in self.slice.around[..depth].iter().filter(|level| !level.runs_once()) {
            let Some(own) = self.counters.get(&level.counter).cloned() else { continue };
            let distance = (own - self.meeting.value(Side::Second, level.counter)?) * if is_later { 1 } else { -1 };
            let mut apart = self.meeting.clone();
            apart.require(distance.clone() - 1);
            if apart.is_possible()? {
                return Ok(Some(apart));
            }
            self.meeting.require_zero(distance);
        }
        // An access beside the loops that hold the slice may be on either side of it.
        Ok((depth < self.slice.depth() && self.meeting.is_possible()?).then_some(self.meeting))
    }
}
