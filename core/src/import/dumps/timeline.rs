//! The stages of a log: one for each pass, with the module as that pass left it.
//!
//! A dump before a pass shows what the pass before it left. So it is that pass's stage, unless that has a dump of its
//! own. Then it is a stage only if it differs, which shows that passes without dumps ran between the two. The module
//! that the tool prints at its end counts as such a dump.

use super::columns::columns;
use super::heading::{Heading, Moment, headings};
use super::layout::{Body, Key, units};
use super::messages::messages_in;
use super::state::State;
use super::wording::Wording;
use crate::diagnostic::{Reason, Result, Severity, ensure, reason};
use crate::limits::{LOG_PIECES, LOG_STAGES};
use crate::text::{Patchwork, Piece};
use std::ops::Range;

pub struct LoggedStage {
    pub name: String,
    pub options: String,
    pub has_changed: bool,
    pub has_failed: bool,
    pub ir: Ir,
    /// What the compiler said, and what there is to say about the log.
    pub messages: Vec<(Severity, Reason)>,
}

pub enum Ir {
    Own(Patchwork),
    /// Only the pass's own dumps, and why the module around them is unknown.
    Fragments(Patchwork, Reason),
    AsBefore,
    /// The compiler died in the pass.
    Missing,
}

struct Dump<'s> {
    /// `None` for the module that the tool printed at its end.
    heading: Option<Heading<'s>>,
    body: Body<'s>,
    /// The other output since the dump before.
    lead: Range<usize>,
}

impl<'s> Dump<'s> {
    fn is_after(&self) -> bool {
        self.heading.as_ref().is_some_and(|heading| heading.moment == Moment::After)
    }

    fn pass(&self) -> Option<&'s str> {
        self.heading.as_ref().map(|heading| heading.pass)
    }

    /// The op that the pass ran on. `None` for the top module.
    fn nested_op(&self, source: &'s str, state: &State<'s>) -> Option<(Key<'s>, Piece)> {
        let Body { key, piece, .. } = &self.body;
        match self.heading.as_ref()?.anchor {
            Some(anchor) if key.is_module() => {
                let mut namesakes = units(source, &piece.op).into_iter().filter(|unit| unit.key == anchor);
                let unit = namesakes.next().filter(|_| anchor != *key && namesakes.next().is_none())?;
                Some((anchor, piece.with_op(unit.range)))
            }
            _ => (!state.is_whole(&self.body)).then(|| (*key, piece.clone())),
        }
    }
}

/// The dumps, and the other output after the last.
fn dumps_in(source: &str) -> (Vec<Dump<'_>>, Range<usize>) {
    let (mut dumps, mut end, mut headings) = (Vec::new(), 0, headings(source).peekable());
    while let Some(heading) = headings.next() {
        let limit = headings.peek().map_or(source.len(), |next| next.range.start);
        if let Some(body) = Body::at(source, heading.range.end..limit) {
            let lead = std::mem::replace(&mut end, body.range().end)..heading.range.start;
            dumps.push(Dump { heading: Some(heading), body, lead });
        }
    }
    if let Some(body) = Body::printed_in(source, end..source.len()).filter(|_| !dumps.is_empty()) {
        let lead = std::mem::replace(&mut end, body.range().end)..body.range().start;
        dumps.push(Dump { heading: None, body, lead });
    }
    (dumps, end..source.len())
}

pub fn stages_in(source: &str) -> Result<Vec<LoggedStage>> {
    let (dumps, tail) = dumps_in(source);
    if dumps.is_empty() {
        return Err(reason!("the input is no log: it has no IR under a heading such as '// -----// IR Dump After'")
            .help(
                "run the compiler with --mlir-print-ir-after-all and keep its standard error, or leave out --from-log",
            ));
    }
    let mut modules = dumps.iter().map(|dump| &dump.body).filter(|body| body.key.is_module());
    let around = modules.next().zip(modules.next_back()).and_then(|(first, last)| State::around(source, first, last));
    let mut timeline = Timeline {
        source,
        dumps: &dumps,
        state: around.unwrap_or_else(|| State::empty(source)),
        stages: Vec::new(),
        stage_of: vec![0; dumps.len()],
        under_way: None,
        knows_more: false,
        pieces: 0,
    };
    let mut next = 0;
    while next < dumps.len() {
        next = timeline.take_from(next)?;
    }
    Ok(timeline.with_messages(tail))
}

struct Timeline<'d, 's> {
    source: &'s str,
    dumps: &'d [Dump<'s>],
    state: State<'s>,
    stages: Vec<LoggedStage>,
    /// For each dump, the stage whose IR it shows.
    stage_of: Vec<usize>,
    /// The pass that has a dump before it and none yet after, and whether it runs on the whole module.
    under_way: Option<(&'d Heading<'s>, bool)>,
    /// Whether the state has parts of the module that the last stage lacks, though no pass made them.
    knows_more: bool,
    /// Of all the stages' patchworks.
    pieces: usize,
}

impl<'s> Timeline<'_, 's> {
    /// Takes a dump of the module, or a run of dumps of ops that lie equally deep in it. Gives the dump after those.
    fn take_from(&mut self, first: usize) -> Result<usize> {
        let nested = self.dumps[first..].iter().map_while(|dump| dump.nested_op(self.source, &self.state));
        let mut depth = None;
        let is_as_deep = |(key, _): &(Key<'s>, Piece)| {
            let own = self.state.depth_of(*key);
            *depth.get_or_insert(own) == own
        };
        let run: Vec<_> = nested.take_while(is_as_deep).collect();
        if run.is_empty() {
            self.take_module(first)?
        } else {
            self.take_run(first, &run)?
        }
        Ok(first + run.len().max(1))
    }

    fn take_module(&mut self, index: usize) -> Result {
        let dump = &self.dumps[index];
        let is_same = !self.stages.is_empty() && self.state.is(&dump.body);
        let only_shows_more = !is_same && !dump.is_after() && self.state.is_part_of(&dump.body);
        self.knows_more |= only_shows_more;
        self.state = State::of_module(self.source, &dump.body);
        self.add(&[index], !is_same && !only_shows_more, true)
    }

    fn take_run(&mut self, first: usize, run: &[(Key<'s>, Piece)]) -> Result {
        let dumps = &self.dumps[first..first + run.len()];
        let mut earlier = self.frame_for(first, run).map(|state| std::mem::replace(&mut self.state, state));
        let passes = run.iter().zip(dumps).map(|((key, _), dump)| (*key, (dump.is_after(), dump.pass())));
        for column in columns(&Vec::from_iter(passes), LOG_STAGES).ok_or_else(too_many_stages)? {
            let is_changed = |&index: &usize| self.state.put(run[index].0, &run[index].1);
            let mut has_changed = column.iter().map(is_changed).filter(|&is_changed| is_changed).count() > 0;
            if let Some(earlier) = earlier.take() {
                has_changed = !are_alike(self.source, &earlier.patchwork(), &self.state.patchwork());
            }
            self.add(&Vec::from_iter(column.iter().map(|index| first + index)), has_changed, false)?;
        }
        Ok(())
    }

    /// The module into which a run of dumps goes, if it is not the one so far.
    fn frame_for(&mut self, first: usize, run: &[(Key<'s>, Piece)]) -> Option<State<'s>> {
        let (source, dump) = (self.source, &self.dumps[first]);
        if dump.body.piece != run.first()?.1 {
            return Some(State::of_module(source, &dump.body));
        }
        let later = self.dumps.get(first + run.len()).filter(|dump| self.state.is_whole(&dump.body));
        if self.stages.is_empty() && !self.state.has_frame() {
            return Some(State::of_functions(source, run.iter().cloned(), later.map(|dump| &dump.body)));
        }
        let (pass, later) = (self.under_way.filter(|(_, is_whole)| *is_whole)?.0.pass, later?);
        if later.is_after() {
            // A pass such as `inline` runs others within itself, and has its stage after theirs.
            self.under_way.take_if(|_| later.pass() == Some(pass));
            return None;
        }
        // Only the next module shows what that pass did to the globals.
        (self.state.has_frame() && !later.body.is_cut_off).then(|| State::of_module(source, &later.body))
    }

    /// Makes a stage of the state, if these dumps of one pass call for one.
    fn add(&mut self, column: &[usize], has_changed: bool, is_whole: bool) -> Result {
        let dumps = self.dumps;
        let Some(dump) = column.first().map(|&index| &dumps[index]) else { return Ok(()) };
        let (heading, is_first) = (dump.heading.as_ref(), self.stages.is_empty());
        let starts = heading.filter(|_| !dump.is_after()).map(|heading| (heading, is_whole));
        let named = |pass: &Heading| Some((pass.pass.to_owned(), pass.options.to_owned()));
        let name = match (heading, std::mem::replace(&mut self.under_way, starts)) {
            (Some(pass), _) if dump.is_after() => named(pass),
            _ if is_first => Some(("input".to_owned(), String::new())),
            (_, Some((pass, _))) => named(pass),
            _ if !has_changed => None,
            (Some(next), None) => Some((format!("before {}", next.pass), String::new())),
            (None, None) => Some(("output".to_owned(), String::new())),
        };
        if let Some((name, options)) = name {
            let is_new = std::mem::take(&mut self.knows_more) || has_changed || is_first;
            let ir = match self.state.why_unknown() {
                Some(why) => {
                    self.knows_more = true;
                    let added = column.iter().map(|&index| dumps[index].body.piece.clone()).collect();
                    Ir::Fragments(Patchwork { added, ..Patchwork::default() }, why)
                }
                None if is_new => Ir::Own(self.state.patchwork()),
                None => Ir::AsBefore,
            };
            if let Ir::Own(patchwork) | Ir::Fragments(patchwork, _) = &ir {
                self.pieces += patchwork.replaced.len() + patchwork.added.len();
            }
            let has_failed = column.iter().any(|&index| dumps[index].heading.as_ref().is_some_and(|it| it.has_failed));
            // Nothing shows what the first pass of a log started from.
            let has_changed = if is_first { dump.is_after() } else { has_changed };
            self.stages.push(LoggedStage { name, options, has_changed, has_failed, ir, messages: Vec::new() });
        }
        column.iter().for_each(|&index| self.stage_of[index] = self.stages.len() - 1);
        ensure!(
            self.pieces <= LOG_PIECES,
            Limit,
            "the log's stages hold more than the limit of {LOG_PIECES} functions"
        );
        if self.stages.len() > LOG_STAGES { Err(too_many_stages()) } else { Ok(()) }
    }

    /// A message comes before the dump of its pass. On threads it may come later, so an error goes to a pass that failed.
    fn with_messages(mut self, tail: Range<usize>) -> Vec<LoggedStage> {
        let mut last_words = messages_in(self.source, tail);
        if let Some((Heading { pass, options, range, .. }, _)) = self.under_way {
            let has_died = last_words.iter().any(|(severity, _)| *severity == Severity::Error);
            let (name, options, messages) = ((*pass).to_owned(), (*options).to_owned(), Vec::new());
            let died = LoggedStage { name, options, has_changed: false, has_failed: true, ir: Ir::Missing, messages };
            let remark = reason!(Other, "the log does not show the result of {pass}, which is its last pass");
            match has_died {
                true => self.stages.push(died),
                false => last_words.push((Severity::Remark, remark.at(range.clone().into()))),
            }
        }
        let mut failed = self.stages.iter().position(|stage| stage.has_failed);
        let of_dumps = self.dumps.iter().zip(&self.stage_of).map(|(dump, &stage)| {
            let cut =
                reason!(Other, "this dump is cut off").at((dump.body.piece.op.start..dump.body.piece.op.end).into());
            let cut = dump.body.is_cut_off.then_some((Severity::Warning, cut));
            (stage, messages_in(self.source, dump.lead.clone()).into_iter().chain(cut).collect())
        });
        for (stage, messages) in of_dumps.chain([(self.stages.len() - 1, last_words)]) {
            failed = Some(stage).filter(|&stage| self.stages[stage].has_failed).or(failed);
            for (severity, message) in messages {
                let stage = failed.filter(|_| severity == Severity::Error).unwrap_or(stage);
                self.stages[stage].messages.push((severity, message));
            }
        }
        for stage in self.stages.iter_mut().filter(|stage| stage.has_failed) {
            if stage.messages.iter().all(|(severity, _)| *severity != Severity::Error) {
                stage
                    .messages
                    .push((Severity::Error, reason!(Pass, "{} failed, and the log does not say why", stage.name)));
            }
        }
        self.stages
    }
}

fn are_alike(source: &str, old: &Patchwork, new: &Patchwork) -> bool {
    old.added.is_empty()
        && new.added.is_empty()
        && !old.frame.op.is_empty()
        && source[old.resources.clone()] == source[new.resources.clone()]
        && Wording::new(source).are_alike([(&old.frame, &old.replaced), (&new.frame, &new.replaced)])
}

fn too_many_stages() -> Reason {
    reason!(Limit, "the log has more than the limit of {LOG_STAGES} stages")
        .help("print fewer dumps, with --mlir-print-ir-after-change or --mlir-print-ir-after=PASSES")
}
