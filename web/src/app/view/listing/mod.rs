//! A stage's IR, or a diff. Only the lines near the screen are fetched and drawn, so a long stage costs no more than a
//! short one.

pub mod search;

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use stepdown_core::engine::diff::Comparison;
use stepdown_core::engine::excerpt::{self, Excerpt, Kind, Top, Window};
use stepdown_core::engine::request;
use stepdown_core::engine::sheet::{Folded, Folding, Shown};
use stepdown_core::engine::trace::Pick;
use stepdown_web::page::Action;
use stepdown_web::page::selection::{Event as Select, Marks};
use stepdown_web::protocol::RunId;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::line::Line;
use super::observers::{Nearness, Resizes};
use super::turns::take_turn;
use crate::browser;
use crate::services::Services;
use search::Search;

/// The same as `--line-height` in the styles.
const ROW_PIXELS: usize = 20;
/// The width of `.ruler` in the styles.
const RULER_COLUMNS: usize = 100;
/// Beside the digits of a line number: the space around them, and at the end of a row.
const PADDING_COLUMNS: usize = 4;
/// Rows are fetched in blocks, with spare blocks above and below those in view.
const BLOCK_ROWS: usize = 16;
/// Rows left in sight above an op that is scrolled to.
const ROWS_ABOVE_ANCHOR: usize = 3;
/// Rows that must show of what a selected op came from or became, or of a network's code, or the column scrolls.
const ROWS_OF_A_RELATIVE: usize = 8;
/// The same for a line that a search has found. The fold that closes over the match before may move it.
const ROWS_OF_A_MATCH: usize = 3;
/// A column is drawn when it is this near to the columns in view.
const NEAR_MARGIN: &str = "0px 400%";
/// A long stage fills its column with lines, and twenty such columns would slow every frame.
const LONG_NEAR_MARGIN: &str = "0px 75%";
/// The browser takes a frame to say which columns are near. These do not wait for it.
const STAGES_NEAR_AT_FIRST: usize = 4;
/// A dump must be read before it is drawn, so it must be nearer, and for this long: a fast scroll passes hundreds.
const DUMP_NEAR_MARGIN: &str = "0px 50%";
const DUMP_NEAR_MS: u32 = 80;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunId,
    pub stage: usize,
    pub wrap: bool,
    pub marks: Marks,
    /// Set to show a diff that ends in the stage.
    #[prop_or_default]
    pub against: Option<Against>,
    /// The line whose values are shown.
    #[prop_or_default]
    pub probed: Option<usize>,
    /// Whether to show only the marked lines, while an op is selected.
    #[prop_or_default]
    pub focus: bool,
    /// Whether the stage has many screens of lines.
    #[prop_or_default]
    pub is_long: bool,
    /// Set for a dump of a log, which is read only while it is near the screen. It is told whether it is.
    #[prop_or_default]
    pub on_near: Option<Callback<bool>>,
    /// Takes a clicked line, once the stage is checked.
    #[prop_or_default]
    pub on_probe: Option<Callback<usize>>,
    /// The line at the top, which the column keeps while an error leaves it with no listing.
    #[prop_or_default]
    pub place: Rc<Cell<usize>>,
    pub services: Services,
}

/// The other stage of a diff.
#[derive(Clone, PartialEq)]
pub struct Against {
    pub comparison: Comparison,
    pub marks: Marks,
}

impl Props {
    fn comparison(&self) -> Option<Comparison> {
        self.against.as_ref().map(|against| against.comparison)
    }

    fn shown(&self) -> Shown {
        self.comparison().map_or(Shown::Stage(self.stage), Shown::Diff)
    }

    fn is_focused(&self) -> bool {
        self.focus && self.marks.trace().is_some()
    }

    fn folded(&self) -> Folded {
        if self.is_focused() { picture(self.stage, &self.marks, self.against.as_ref()) } else { Folded::Runs }
    }

    /// What Focus has to say, if it has no lines to show.
    fn lack_of_picture(&self) -> Option<&'static str> {
        let is_empty = self.marks.related().is_empty();
        let Some(trace) = self.marks.trace() else {
            return self.focus.then_some("Select an op, and Focus shows only what it became.");
        };
        let is_out_of_reach = trace.relatives.get(self.stage).is_some_and(|found| found.is_out_of_reach);
        (self.focus && is_empty).then_some(match is_out_of_reach {
            true => "The selected op is not followed this far.",
            false => "No op of this stage stands for the selected one.",
        })
    }

    fn near_margin(&self) -> &'static str {
        match self.on_near {
            Some(_) => DUMP_NEAR_MARGIN,
            None if self.is_long => LONG_NEAR_MARGIN,
            None => NEAR_MARGIN,
        }
    }

    fn side_by_side(&self) -> bool {
        self.comparison().is_some_and(|comparison| comparison.side_by_side)
    }

    /// The line to bring into view. One column has the other stage's line only if its op is gone.
    fn anchor(&self) -> Option<Pick> {
        let own = self.marks.anchor().map(|line| Pick { stage: self.stage, line });
        let Some(Against { comparison, marks }) = &self.against else { return own };
        let other = marks.anchor().map(|line| Pick { stage: comparison.before, line });
        if comparison.side_by_side && marks.picked().is_some() { other } else { own.or(other) }
    }

    fn class(&self, line: &excerpt::Line, found: Option<Pick>) -> Option<&'static str> {
        match line.note.of? {
            pick if found == Some(pick) => Some("found"),
            Pick { stage, line } if stage != self.stage => self.against.as_ref()?.marks.class(line),
            Pick { line, .. } if self.probed == Some(line) => Some("picked"),
            Pick { line, .. } if self.marks.picked().is_none() && self.marks.anchor() == Some(line) => {
                self.marks.class(line).map(|_| "related heir")
            }
            Pick { line, .. } => self.marks.class(line),
        }
    }
}

/// What Focus leaves of a stage, or of a diff that ends in it.
pub fn picture(stage: usize, marks: &Marks, against: Option<&Against>) -> Folded {
    let sides = against.map(|it| (it.comparison.before, &it.marks)).into_iter().chain([(stage, marks)]);
    Folded::AllBut(
        sides.flat_map(|(stage, marks)| marks.related().iter().map(move |&line| Pick { stage, line })).collect(),
    )
}

pub enum Message {
    Unfold(Pick),
    Search,
    Found(Option<Pick>),
    CloseSearch,
    Moved,
    Resized,
    Near(bool),
    StayedNear,
    Fetched(Option<Excerpt>),
}

/// What the scroller shows, in characters.
#[derive(Clone, Copy)]
struct Viewport {
    top: usize,
    /// The first row that does not show whole.
    end: usize,
    rows: usize,
    across: usize,
}

#[derive(Default)]
pub struct Listing {
    scroller: NodeRef,
    ruler: NodeRef,
    /// It stays on screen until the next one comes, so that typing does not make the column flicker.
    excerpt: Excerpt,
    near: bool,
    nearing: Option<Timeout>,
    /// Measuring makes the browser lay out the page, so it is done once after each move.
    viewport: Option<Viewport>,
    requested: Option<(RunId, request::Lines)>,
    folding: Folding,
    /// How often the search has been asked for since it was last closed.
    searches: u32,
    /// Until the answer to `requested` is drawn. One question at a time keeps fast scrolling from queueing many.
    busy: bool,
    /// Whether `excerpt` has come since the last drawing.
    undrawn: bool,
    /// The line to scroll to, until that is done.
    sought: Option<Pick>,
    /// The place to go back to, until that is done.
    resumed: Option<Pick>,
    /// Whether to scroll to the top once the lines are there. Scrolling sooner would lay out the page for each column.
    rewinding: bool,
    /// The top row that it opened on. While the reader leaves it there, it follows the module.
    resting_row: usize,
    observers: Option<(Nearness, Resizes, EventListener)>,
}

impl Component for Listing {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let props = context.props();
        let near = props.stage <= STAGES_NEAR_AT_FIRST && props.on_near.is_none();
        let sought = props.anchor().filter(|_| !props.is_focused());
        let place = Pick { stage: props.stage, line: props.place.get() };
        let resumed = Some(place).filter(|place| place.line > 0 && !props.is_focused());
        let folding = Folding { folded: props.folded(), opened: Vec::from_iter(sought), found: None };
        Self { sought, resumed, near, folding, ..Self::default() }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let is_of_search = matches!(message, Message::Search | Message::Found(_) | Message::CloseSearch);
        match message {
            Message::Unfold(line) => {
                self.folding.opened.push(line);
                self.take_keyboard();
            }
            Message::Search => self.searches += 1,
            Message::Found(found) => {
                self.folding.found = found;
                self.sought = found.filter(|&found| !self.is_in_sight(found, ROWS_OF_A_MATCH)).or(self.sought);
            }
            Message::CloseSearch => {
                // The reader has come for that line, so it does not go back into its fold.
                let found = self.folding.found.take().filter(|_| !context.props().is_focused());
                self.folding.opened.extend(found);
                (self.searches, self.sought) = (0, found);
                self.take_keyboard();
            }
            Message::Moved => self.viewport = None,
            // The inspector may have opened over the op that was clicked.
            Message::Resized => {
                self.viewport = None;
                let props = context.props();
                let picked = props.marks.picked().and(props.anchor());
                self.sought = self.sought.or(picked.filter(|&pick| !self.is_in_sight(pick, 1)));
            }
            Message::Near(true) if context.props().on_near.is_some() => {
                let link = context.link().clone();
                self.nearing = Some(Timeout::new(DUMP_NEAR_MS, move || link.send_message(Message::StayedNear)));
            }
            Message::Near(false) if context.props().is_long => {
                self.set_near(false, context.props());
                self.drop_lines();
                return true;
            }
            Message::Near(near) => self.set_near(near, context.props()),
            Message::StayedNear => self.set_near(true, context.props()),
            Message::Fetched(Some(excerpt)) => {
                (self.excerpt, self.undrawn) = (excerpt, true);
                return true;
            }
            Message::Fetched(None) => (self.busy, self.sought, self.rewinding) = (false, None, false),
        }
        self.fetch(context);
        is_of_search
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let new = context.props();
        let has_other_marks = (&old.marks, &old.against) != (&new.marks, &new.against);
        let shows_other_lines = old.shown() != new.shown() || old.is_focused() != new.is_focused();
        if shows_other_lines || (has_other_marks && new.is_focused()) {
            self.folding = Folding { folded: new.folded(), opened: Vec::new(), found: self.folding.found };
            // Every column starts its picture at the top, which aligns them. Out of it, the op stays in sight.
            self.sought = new.anchor().or(old.anchor().filter(|_| old.is_focused())).filter(|_| !new.is_focused());
            self.folding.opened.extend(self.sought);
            self.rewinding = new.is_focused();
        } else if has_other_marks {
            let picked = new.marks.picked().or_else(|| new.against.as_ref()?.marks.picked());
            let rows = if picked.is_some() { 1 } else { ROWS_OF_A_RELATIVE };
            self.sought = new.anchor().filter(|&line| !self.is_in_sight(line, rows));
            self.folding.opened.extend(self.sought);
        }
        if old.near_margin() != new.near_margin() {
            self.observers = None;
        }
        self.fetch(context);
        has_other_marks
            || self.observers.is_none()
            || (old.wrap, old.probed, old.focus, old.on_probe.is_some())
                != (new.wrap, new.probed, new.focus, new.on_probe.is_some())
            || (self.searches > 0 && (old.run, old.stage) != (new.run, new.stage))
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        if self.observers.is_none() {
            self.observers = self.observe(context);
        }
        if std::mem::take(&mut self.undrawn) {
            let is_left_alone = self.folding == Folding::default() && context.props().marks.trace().is_none();
            self.viewport = self.viewport.or_else(|| self.measure());
            match self.viewport.filter(|viewport| is_left_alone && viewport.top == self.resting_row) {
                Some(viewport) if self.sought.or(self.resumed).is_none() => self.open_on_first_op(viewport),
                _ => self.scroll_to_requested_line(),
            }
            self.busy = false;
        }
        self.fetch(context);
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Excerpt { lines, total_rows, total_columns, .. } = &self.excerpt;
        let first = lines.first().map_or(0, |line| line.row);
        let columns = if context.props().wrap { 0 } else { *total_columns };
        let size = format!("--first: {first}; --rows: {total_rows}; --columns: {columns}; --digits: {}", self.digits());
        let onscroll = context.link().callback(|_| Message::Moved);
        let props @ Props { stage, on_probe, services, .. } = context.props();
        let (stage, act, on_probe, is_focused) = (*stage, services.act.clone(), on_probe.clone(), props.is_focused());
        let link = context.link().clone();
        let onclick = move |event: MouseEvent| {
            if let Some(line) = pick_under(&event, ".fold") {
                link.send_message(Message::Unfold(line));
            } else if let Some(pick) = pick_under(&event, ".line").filter(|_| !browser::has_selected_text()) {
                // An op of the picture may be shared with other layers, and is to lead back to this one.
                let is_in_picture = is_focused && pick_under(&event, ".related").is_some();
                act.emit(Action::Select(if is_in_picture { Select::Follow(pick) } else { Select::Pick(pick) }));
                on_probe.iter().filter(|_| pick.stage == stage).for_each(|on_probe| on_probe.emit(pick.line));
            }
        };
        let link = context.link().clone();
        let onkeydown = move |event: KeyboardEvent| {
            if search::is_find_key(&event) {
                event.prevent_default();
                link.send_message(Message::Search);
            }
        };
        let class = classes!("listing", is_focused.then_some("focused"));
        html! {
            <>
                if self.searches > 0 {
                    <Search
                        run={props.run}
                        shown={props.shown()}
                        asked={self.searches}
                        on_found={context.link().callback(Message::Found)}
                        on_close={context.link().callback(|()| Message::CloseSearch)}
                        services={services.clone()}
                    />
                }
                <div ref={&self.scroller} {class} data-stage={stage.to_string()} tabindex="0" role="group" aria-label="IR" {onscroll} {onclick} {onkeydown}>
                    <div ref={&self.ruler} class="ruler" />
                    <div class={classes!("lines", (!context.props().wrap).then_some("unwrapped"))} style={size}>
                        for line in lines {
                            <Line key={line.index} line={line.clone()} mark={props.class(line, self.folding.found)} />
                        }
                    </div>
                </div>
                if let Some(lack) = props.lack_of_picture() {
                    <p class="inferred">{ lack }</p>
                }
                if self.excerpt.is_inferred {
                    <p class="inferred">{ "Inferred: Stepdown ran no pass from the one to the other, so it matches the ops by location, wording and place." }</p>
                }
            </>
        }
    }
}

impl Listing {
    fn observe(&self, context: &Context<Self>) -> Option<(Nearness, Resizes, EventListener)> {
        let scroller = self.scroller.cast::<Element>()?;
        let columns = scroller.closest(".columns").ok()??;
        let margin = context.props().near_margin();
        let nearness = Nearness::watch(&scroller, &columns, margin, context.link().callback(Message::Near))?;
        let resizes = Resizes::watch(&scroller, context.link().callback(|()| Message::Resized))?;
        let link = context.link().clone();
        Some((
            nearness,
            resizes,
            EventListener::new(&scroller, search::ASKED_FOR, move |_| link.send_message(Message::Search)),
        ))
    }

    /// From a control that is about to go, since the keyboard's place would go with it.
    fn take_keyboard(&self) {
        let _ = self.scroller.cast::<HtmlElement>().map(|scroller| scroller.focus());
    }

    fn set_near(&mut self, near: bool, props: &Props) {
        (self.near, self.nearing) = (near, None);
        props.on_near.iter().for_each(|on_near| on_near.emit(near));
    }

    /// All but the top one, which holds the reader's place if the width changes before the rest is fetched again.
    fn drop_lines(&mut self) {
        let viewport = self.viewport.or_else(|| self.measure());
        let top = viewport.and_then(|viewport| self.line_at(viewport.top)).map(|line| line.index);
        self.excerpt.lines.retain(|line| Some(line.index) == top);
        if let Some((_, request::Lines { window, .. })) = &mut self.requested {
            (window.above, window.below) = (0, 0);
        }
    }

    /// Asks for the lines in view, unless it has them.
    fn fetch(&mut self, context: &Context<Self>) {
        if !self.near || self.busy {
            return;
        }
        let props = context.props();
        self.viewport = self.viewport.or_else(|| self.measure());
        let Some(viewport) = self.viewport else { return };
        let top = self.line_at(viewport.top).and_then(|line| line.note.of);
        top.iter().filter(|top| top.stage == props.stage).for_each(|top| props.place.set(top.line));
        let lines = request::Lines {
            shown: props.shown(),
            folding: self.folding.clone(),
            window: self.window(props, viewport),
        };
        let wanted = (props.run, lines);
        if self.requested.as_ref() != Some(&wanted) || self.sought.is_some() || self.rewinding {
            let (worker, lines) = (props.services.worker.clone(), wanted.1.clone());
            (self.requested, self.busy) = (Some(wanted), true);
            let is_long = props.is_long;
            context.link().send_future(async move {
                let excerpt = worker.answer(lines).await.flatten();
                if is_long {
                    take_turn().await;
                }
                Message::Fetched(excerpt)
            });
        }
    }

    fn measure(&self) -> Option<Viewport> {
        let (scroller, ruler) = (self.scroller.cast::<Element>()?, self.ruler.cast::<Element>()?);
        let (top, height) = (pixels(scroller.scroll_top()), pixels(scroller.client_height()));
        Some(Viewport {
            top: top / ROW_PIXELS,
            end: (top + height) / ROW_PIXELS,
            rows: height / ROW_PIXELS,
            across: (pixels(scroller.client_width()) * RULER_COLUMNS).checked_div(pixels(ruler.client_width()))?,
        })
    }

    fn window(&self, props: &Props, Viewport { top: row, rows, across, .. }: Viewport) -> Window {
        let across = if props.side_by_side() { across / 2 } else { across };
        let columns = props.wrap.then(|| across.saturating_sub(self.digits() + PADDING_COLUMNS));

        // Another width gives every line another row, so the reader's place is kept by line.
        let rewraps = self
            .requested
            .as_ref()
            .is_some_and(|(_, lines)| lines.window.columns != columns && lines.folding == self.folding);
        let top = match (self.sought, self.resumed, self.line_at(row)) {
            (Some(line), ..) | (_, Some(line), _) => Top::Op(line),
            _ if self.rewinding => Top::Row(0),
            (.., Some(line)) if rewraps && row > 0 => Top::Line(line.index),
            _ => Top::Row(row - row % BLOCK_ROWS),
        };
        Window { top, above: BLOCK_ROWS, below: rows + 2 * BLOCK_ROWS, columns }
    }

    fn line_at(&self, row: usize) -> Option<&excerpt::Line> {
        self.excerpt.lines.iter().rfind(|line| line.row <= row)
    }

    /// Scrolls past a heading that fills the screen.
    fn open_on_first_op(&mut self, viewport: Viewport) {
        let out_of_sight = self.excerpt.opening_row.filter(|row| row + ROWS_OF_A_RELATIVE > viewport.rows);
        let row = out_of_sight.map_or(0, |row| row.saturating_sub(ROWS_ABOVE_ANCHOR));
        if std::mem::replace(&mut self.resting_row, row) != row {
            self.scroll_to(row);
        }
    }

    fn scroll_to_requested_line(&mut self) {
        let (resumed, row) = (self.resumed.take(), self.excerpt.top_row);
        let Some((_, request::Lines { folding, window, .. })) = &self.requested else { return };
        match window.top {
            // The lines have been folded in another way since they were asked for.
            _ if folding.folded != self.folding.folded => {}
            Top::Op(pick) if self.sought.take_if(|sought| *sought == pick).is_some() => {
                self.scroll_to(row.saturating_sub(ROWS_ABOVE_ANCHOR));
            }
            Top::Op(pick) if resumed == Some(pick) => self.scroll_to(row),
            Top::Line(_) => self.scroll_to(row),
            Top::Row(0) if self.rewinding => self.scroll_to(0),
            Top::Op(_) | Top::Row(_) => {}
        }
    }

    fn scroll_to(&mut self, row: usize) {
        if let Some(scroller) = self.scroller.cast::<Element>() {
            scroller.set_scroll_top(row.saturating_mul(ROW_PIXELS).try_into().unwrap_or(i32::MAX));
            (self.viewport, self.rewinding) = (None, false);
        }
    }

    /// Whether that many rows show, from the line's first on.
    fn is_in_sight(&self, pick: Pick, rows: usize) -> bool {
        let line = self.excerpt.lines.iter().find(|line| line.note.kind != Kind::Fold && line.note.of == Some(pick));
        line.is_some_and(|line| {
            let viewport = self.viewport.or_else(|| self.measure());
            viewport.is_some_and(|viewport| line.row >= viewport.top && line.row + rows <= viewport.end)
        })
    }

    fn digits(&self) -> usize {
        self.excerpt.total_lines.to_string().len().max(2)
    }
}

/// The line of a stage that the nearest match of `selector` stands for.
pub fn pick_under(event: &MouseEvent, selector: &str) -> Option<Pick> {
    let element = event.target_dyn_into::<Element>()?.closest(selector).ok()??;
    let stage = element.closest("[data-stage]").ok()??.get_attribute("data-stage")?.parse().ok()?;
    Some(Pick { stage, line: element.get_attribute("data-number")?.parse::<usize>().ok()?.checked_sub(1)? })
}

fn pixels(length: i32) -> usize {
    length.try_into().unwrap_or(0)
}
