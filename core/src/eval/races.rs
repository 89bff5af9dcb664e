//! Finds two turns of a parallel loop that reach one element, of which one writes it.
//!
//! The turns run one after another, and a clock ticks as each starts. An element keeps the time of its last write and of
//! two reads. A past time is *concurrent* with the present if it lies in an earlier turn of a loop that is still running,
//! unless the [`Schedule`] gives both to one thread. A read that is concurrent stays so for at least as long as any later
//! one, so it is kept. Of two such reads, at most one is that of a later writer's own thread.
//!
//! A team of threads is watched as such a loop. Its turns are the stretches between its last barrier and now: each shared
//! loop, and the code around those, which every thread runs. Memory that is younger than the team is one thread's own.
//!
//! Every access to a buffer comes here, from places that have no machine at hand, so the state is the thread's.

use super::memory::Charge;
use super::schedule::{EndedLoop, Schedule, StaticLoops, Time};
use crate::diagnostic::{Reason, Result, Span, reason};
use crate::ir::OpView;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::collections::hash_map::Entry;

/// The elements whose times are kept together. A loop that reaches few elements of a large buffer pays for few.
const PAGE: usize = 256;

/// Before every turn.
const NEVER: Time = 0;

thread_local! {
    static IS_WATCHING: Cell<bool> = const { Cell::new(false) };
    static WATCH: RefCell<Watch> = RefCell::default();
    static TEAMS: Cell<u64> = const { Cell::new(0) };
}

/// How many teams had started when a memory was made.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Birth(u64);

impl Birth {
    pub fn now() -> Self {
        Self(TEAMS.get())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Touch {
    Read,
    Write,
}

/// The values of a loop's counters: the start and the step of each, and how many values it takes.
#[derive(Clone, Default)]
pub struct Grid {
    starts_and_steps: Vec<[i64; 2]>,
    pub sizes: Vec<usize>,
}

impl Grid {
    /// Adds a counter that takes steps for as long as it has gone less than `distance`.
    pub fn add_counter(&mut self, start: i64, step: i64, distance: i128) {
        let turns = distance.max(0).unsigned_abs().div_ceil(step.unsigned_abs().max(1).into());
        self.starts_and_steps.push([start, step]);
        self.sizes.push(usize::try_from(turns).unwrap_or(usize::MAX));
    }

    pub fn counters(&self, point: &[i64]) -> impl Iterator<Item = i64> {
        self.starts_and_steps
            .iter()
            .zip(point)
            .map(|(&[start, step], &turn)| start.wrapping_add(step.wrapping_mul(turn)))
    }

    fn turn_count(&self) -> usize {
        self.sizes.iter().fold(1, |count, &size| size.saturating_mul(count))
    }

    /// The counters in the turn that has so many before it, as `(2, 0)`.
    fn name_turn(&self, mut earlier: usize) -> String {
        let mut point = vec![0; self.sizes.len()];
        for (turn, &size) in point.iter_mut().zip(&self.sizes).rev() {
            (*turn, earlier) = ((earlier % size.max(1)) as i64, earlier / size.max(1));
        }
        format!("({})", self.counters(&point).map(|it| it.to_string()).collect::<Vec<_>>().join(", "))
    }
}

struct RunningLoop {
    name: &'static str,
    span: Span,
    grid: Grid,
    /// When each turn so far began.
    turns: Vec<Time>,
    team: Option<Team>,
    _charge: Charge,
}

struct Team {
    /// Memory from then on belongs to one thread.
    start: Birth,
    /// That of the shared loop that is running.
    schedule: Option<Schedule>,
    since_barrier: StaticLoops,
}

impl Team {
    fn enter(&mut self, stretch: Stretch) {
        self.schedule = None;
        match stretch {
            Stretch::SharedLoop(schedule) => self.schedule = Some(schedule),
            Stretch::AfterBarrier => self.since_barrier = StaticLoops::default(),
            Stretch::AfterNoWait => {}
        }
    }
}

impl RunningLoop {
    fn shares(&self, memory: Birth) -> bool {
        self.team.as_ref().is_none_or(|team| memory < team.start)
    }

    fn is_run_by_every_thread(&self) -> bool {
        self.team.as_ref().is_some_and(|team| team.schedule.is_none())
    }

    /// Whether this is a team, whose thread of that time has the present turn of the loop within it.
    fn keeps_thread(&self, time: Time, within: Option<&Self>) -> bool {
        let (Some(Team { schedule: Some(schedule), since_barrier, .. }), Some(within)) = (&self.team, within) else {
            return false;
        };
        since_barrier.is_same_thread(time, *schedule, within.turns.len(), within.grid.turn_count())
    }

    #[cold]
    fn race_of_threads(&self, what: &str) -> Reason {
        reason!(Race, "the threads of the '{}' around it race: {what}", self.name)
            .label(self.span, "that team, each of whose threads runs all but the turns of an 'omp.wsloop'")
    }

    fn was_in_earlier_turn(&self, time: Time) -> bool {
        self.turns.first().zip(self.turns.last()).is_some_and(|(&first, &now)| (first..now).contains(&time))
    }

    #[cold]
    fn race(&self, now: Touch, before: Touch, time: Time) -> Reason {
        let [this, other] = [self.turns.len(), self.turns.partition_point(|&start| start <= time)]
            .map(|count| self.grid.name_turn(count.saturating_sub(1)));
        let does = if now == Touch::Write { "writes" } else { "reads" };
        let did = if before == Touch::Write { "wrote" } else { "read" };
        if self.team.is_some() {
            return self.race_of_threads(&format!("one {does} an element that another {did}, with no barrier between"));
        }
        reason!(Race, "turn {this} of the '{}' around it {does} an element that turn {other} {did}", self.name)
            .label(self.span, "that loop, whose turns may run in any order or at once")
    }
}

struct Page {
    /// Of the last write, and of two reads.
    times: Box<[[Time; 3]; PAGE]>,
    _charge: Charge,
}

#[derive(Default)]
struct Watch {
    clock: Time,
    /// From the outermost in.
    loops: Vec<RunningLoop>,
    /// By memory, and by the number of the page.
    pages: FxHashMap<usize, FxHashMap<usize, Page>>,
}

impl Watch {
    fn tick(&mut self) -> Result<Time> {
        let too_many = || reason!(Limit, "its parallel loops pass the limit of {} turns", Time::MAX);
        self.clock = self.clock.checked_add(1).ok_or_else(too_many)?;
        Ok(self.clock)
    }

    fn touch(&mut self, memory: usize, birth: Birth, positions: impl Iterator<Item = usize>, touch: Touch) -> Result {
        let sharing = || self.loops.iter().enumerate().filter(|(_, running)| running.shares(birth));
        let concurrent = |time| {
            let mut earlier = sharing().filter(|(_, running)| running.was_in_earlier_turn(time));
            earlier.find(|(depth, running)| !running.keeps_thread(time, self.loops.get(depth + 1))).map(|it| it.1)
        };
        let all_at_once = sharing().find(|(_, running)| touch == Touch::Write && running.is_run_by_every_thread());
        let pages = self.pages.entry(memory).or_default();
        for position in positions {
            if let Some((_, team)) = all_at_once {
                return Err(team.race_of_threads("each of them writes the same element"));
            }
            let page = match pages.entry(position / PAGE) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let _charge = Charge::for_list::<[Time; 3]>(PAGE)?;
                    new.insert(Page { times: Box::new([[NEVER; 3]; PAGE]), _charge })
                }
            };
            let [written, reads @ ..] = &mut page.times[position % PAGE];
            if let Some(running) = concurrent(*written) {
                return Err(running.race(touch, Touch::Write, *written));
            }
            if touch == Touch::Read {
                if let Some(spare) = reads.iter_mut().find(|read| concurrent(**read).is_none()) {
                    *spare = self.clock;
                }
            } else if let Some((running, read)) = reads.iter().find_map(|&read| Some((concurrent(read)?, read))) {
                return Err(running.race(touch, Touch::Read, read));
            } else {
                *written = self.clock;
            }
        }
        Ok(())
    }
}

/// Whether a parallel loop is running.
#[inline]
pub fn is_watching() -> bool {
    IS_WATCHING.get()
}

/// Notes an access to these elements of the memory with that number, and refuses one that races.
#[inline]
pub fn touch(memory: usize, birth: Birth, positions: impl IntoIterator<Item = usize>, touch: Touch) -> Result {
    if is_watching() {
        WATCH.with_borrow_mut(|watch| watch.touch(memory, birth, positions.into_iter(), touch))
    } else {
        Ok(())
    }
}

/// Frees a memory's number for another memory.
#[inline]
pub fn forget(memory: usize) {
    if is_watching() {
        WATCH.with_borrow_mut(|watch| watch.pages.remove(&memory));
    }
}

/// For accesses that are not the program's.
pub fn unwatched<T>(access: impl FnOnce() -> T) -> T {
    let was_watching = IS_WATCHING.replace(false);
    let outcome = access();
    IS_WATCHING.set(was_watching);
    outcome
}

/// A parallel loop, which is watched for as long as this exists.
pub struct Watched(());

impl Watched {
    pub fn start(op: OpView, grid: Grid) -> Result<Self> {
        Self::watch(op, grid, None)
    }

    /// A team of one thread shares no memory.
    pub fn start_team(op: OpView, is_alone: bool) -> Result<Self> {
        TEAMS.set(TEAMS.get() + 1);
        let start = if is_alone { Birth::default() } else { Birth::now() };
        let team = Team { start, schedule: None, since_barrier: StaticLoops::default() };
        let watched = Self::watch(op, Grid::default(), Some(team))?;
        watched.begin_turn().map(|()| watched)
    }

    fn watch(op: OpView, grid: Grid, team: Option<Team>) -> Result<Self> {
        let _charge = Charge::for_list::<Time>(grid.turn_count())?;
        let running = RunningLoop { name: op.opcode().name(), span: op.span(), grid, turns: Vec::new(), team, _charge };
        WATCH.with_borrow_mut(|watch| watch.loops.push(running));
        IS_WATCHING.set(true);
        Ok(Self(()))
    }

    /// The turns must come in row-major order.
    pub fn begin_turn(&self) -> Result {
        WATCH.with_borrow_mut(|watch| {
            let now = watch.tick()?;
            watch.loops.last_mut().into_iter().for_each(|running| running.turns.push(now));
            Ok(())
        })
    }
}

/// Where the threads of a team have got to.
#[derive(Clone, Copy, PartialEq)]
pub enum Stretch {
    SharedLoop(Schedule),
    AfterBarrier,
    AfterNoWait,
}

/// Tells the innermost team, if there is one.
pub fn begin_stretch(stretch: Stretch) -> Result {
    WATCH.with_borrow_mut(|watch| {
        if let Some(innermost) = watch.loops.iter().rposition(|running| running.team.is_some()) {
            let (now, RunningLoop { turns, team, .. }) = (watch.tick()?, &mut watch.loops[innermost]);
            team.iter_mut().for_each(|team| team.enter(stretch));
            // Only the first since the barrier and the present one matter.
            turns.truncate(usize::from(stretch != Stretch::AfterBarrier));
            turns.push(now);
        }
        Ok(())
    })
}

impl Drop for Watched {
    fn drop(&mut self) {
        WATCH.with_borrow_mut(|watch| {
            if let Some(RunningLoop { turns, _charge, .. }) = watch.loops.pop()
                && let Some(RunningLoop { team: Some(team), .. }) = watch.loops.last_mut()
                && let Some(schedule) = team.schedule
            {
                team.since_barrier.add(EndedLoop { schedule, turns, end: watch.clock, _charge });
            }
            if watch.loops.is_empty() {
                *watch = Watch::default();
                IS_WATCHING.set(false);
            }
        });
    }
}
