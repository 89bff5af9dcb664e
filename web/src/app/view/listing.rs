//! A stage's IR, or a diff. Only the lines near the screen are fetched and drawn, so a long stage costs no more than a
//! short one.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use stepdown_core::engine::diff::Comparison;
use stepdown_core::engine::excerpt::{self, Excerpt, Kind, Top, Window};
use stepdown_core::engine::request;
use stepdown_core::engine::trace::Pick;
use stepdown_web::page::Action;
use stepdown_web::page::selection::{self, Marks};
use stepdown_web::protocol::RunId;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::line::Line;
use super::observers::{Nearness, Resizes};
use crate::browser;
use crate::services::Services;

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
/// Rows that must show of what a selected op came from or became, or the column scrolls.
const ROWS_OF_A_RELATIVE: usize = 8;
/// A column is drawn when it is this near to the columns in view.
const NEAR_MARGIN: &str = "0px 400%";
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
    /// The line that a search has found.
    #[prop_or_default]
    pub found: Option<usize>,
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

    fn class(&self, line: &excerpt::Line) -> Option<&'static str> {
        match line.of(self.stage)? {
            Pick { stage, line } if stage != self.stage => self.against.as_ref()?.marks.class(line),
            Pick { line, .. } if self.found == Some(line) => Some("found"),
            Pick { line, .. } if self.probed == Some(line) => Some("picked"),
            Pick { line, .. } => self.marks.class(line),
        }
    }
}

pub enum Message {
    Unfold(Pick),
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
    requested: Option<(RunId, Window)>,
    /// Lines of a diff that no fold may hide.
    opened: Vec<Pick>,
    /// Until the answer to `requested` is drawn. One question at a time keeps fast scrolling from queueing many.
    busy: bool,
    /// Whether `excerpt` has come since the last drawing.
    undrawn: bool,
    /// The line to scroll to, until that is done.
    sought: Option<Pick>,
    /// The place to go back to, until that is done.
    resumed: Option<usize>,
    observers: Option<(Nearness, Resizes)>,
}

impl Component for Listing {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let sought = context.props().anchor();
        let near = context.props().stage <= STAGES_NEAR_AT_FIRST && context.props().on_near.is_none();
        let resumed = Some(context.props().place.get()).filter(|&line| line > 0);
        Self { sought, resumed, near, opened: Vec::from_iter(sought), ..Self::default() }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Unfold(line) => {
                self.opened.push(line);
                self.requested = None;
                // The button is about to go, and the keyboard's place would go with it.
                let _ = self.scroller.cast::<HtmlElement>().map(|scroller| scroller.focus());
            }
            Message::Moved => self.viewport = None,
            // The inspector may have opened over the op that was clicked.
            Message::Resized => {
                self.viewport = None;
                let props = context.props();
                let picked = props.marks.picked().and(props.anchor());
                self.sought = self.sought.or(picked.filter(|&pick| !self.is_in_sight(props.stage, pick, 1)));
            }
            Message::Near(true) if context.props().on_near.is_some() => {
                let link = context.link().clone();
                self.nearing = Some(Timeout::new(DUMP_NEAR_MS, move || link.send_message(Message::StayedNear)));
            }
            Message::Near(near) => self.set_near(near, context.props()),
            Message::StayedNear => self.set_near(true, context.props()),
            Message::Fetched(Some(excerpt)) => {
                (self.excerpt, self.undrawn) = (excerpt, true);
                return true;
            }
            Message::Fetched(None) => (self.busy, self.sought) = (false, None),
        }
        self.fetch(context);
        false
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let new = context.props();
        let shows_other_lines = (old.stage, old.comparison()) != (new.stage, new.comparison());
        if shows_other_lines {
            (self.requested, self.opened) = (None, Vec::new());
        }
        if shows_other_lines || (&old.marks, &old.against) != (&new.marks, &new.against) {
            let picked = new.marks.picked().or_else(|| new.against.as_ref()?.marks.picked());
            let rows = if picked.is_some() { 1 } else { ROWS_OF_A_RELATIVE };
            self.sought = new.anchor().filter(|&line| shows_other_lines || !self.is_in_sight(new.stage, line, rows));
            self.opened.extend(self.sought);
        }
        if let Some(found) = new.found.filter(|_| new.found != old.found).map(|line| Pick { stage: new.stage, line }) {
            self.sought = Some(found).filter(|&found| !self.is_in_sight(new.stage, found, 1));
            self.opened.push(found);
        }
        self.fetch(context);
        (old.wrap, old.probed, old.found, &old.marks, &old.against, old.on_probe.is_some())
            != (new.wrap, new.probed, new.found, &new.marks, &new.against, new.on_probe.is_some())
    }

    fn rendered(&mut self, context: &Context<Self>, first_render: bool) {
        if first_render {
            self.observers = self.observe(context);
        }
        if std::mem::take(&mut self.undrawn) {
            self.scroll_to_requested_line(context.props().stage);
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
        let Props { stage, on_probe, services, .. } = context.props();
        let (stage, act, on_probe) = (*stage, services.act.clone(), on_probe.clone());
        let link = context.link().clone();
        let onclick = move |event: MouseEvent| {
            if let Some(line) = pick_under(&event, ".fold") {
                link.send_message(Message::Unfold(line));
            } else if let Some(pick) = pick_under(&event, ".line").filter(|_| !browser::has_selected_text()) {
                act.emit(Action::Select(selection::Event::Pick(pick)));
                on_probe.iter().filter(|_| pick.stage == stage).for_each(|on_probe| on_probe.emit(pick.line));
            }
        };
        html! {
            <>
                <div ref={&self.scroller} class="listing" data-stage={stage.to_string()} tabindex="0" role="group" aria-label="IR" {onscroll} {onclick}>
                    <div ref={&self.ruler} class="ruler" />
                    <div class={classes!("lines", (!context.props().wrap).then_some("unwrapped"))} style={size}>
                        for line in lines {
                            <Line key={line.index} line={line.clone()} mark={context.props().class(line)} />
                        }
                    </div>
                </div>
                if self.excerpt.is_inferred {
                    <p class="inferred">{ "Inferred: Stepdown did not make this change, so it matches the ops by location, wording and place." }</p>
                }
            </>
        }
    }
}

impl Listing {
    fn observe(&self, context: &Context<Self>) -> Option<(Nearness, Resizes)> {
        let scroller = self.scroller.cast::<Element>()?;
        let columns = scroller.closest(".columns").ok()??;
        let margin = if context.props().on_near.is_some() { DUMP_NEAR_MARGIN } else { NEAR_MARGIN };
        let nearness = Nearness::watch(&scroller, &columns, margin, context.link().callback(Message::Near))?;
        Some((nearness, Resizes::watch(&scroller, context.link().callback(|()| Message::Resized))?))
    }

    fn set_near(&mut self, near: bool, props: &Props) {
        (self.near, self.nearing) = (near, None);
        props.on_near.iter().for_each(|on_near| on_near.emit(near));
    }

    /// Asks for the lines in view, unless it has them.
    fn fetch(&mut self, context: &Context<Self>) {
        if !self.near || self.busy {
            return;
        }
        let Props { run, stage, services, .. } = context.props();
        self.viewport = self.viewport.or_else(|| self.measure());
        let Some(viewport) = self.viewport else { return };
        let window = self.window(context.props(), viewport);
        self.line_at(viewport.top).into_iter().for_each(|line| context.props().place.set(line));
        let wanted = Some((*run, window.clone()));
        if self.requested != wanted || self.sought.is_some() {
            (self.requested, self.busy) = (wanted, true);
            let (worker, stage) = (services.worker.clone(), *stage);
            let compared = context.props().comparison().map(|comparison| (comparison, self.opened.clone()));
            context.link().send_future(async move {
                let excerpt = match compared {
                    Some((comparison, opened)) => {
                        worker.answer(request::DiffLines { comparison, opened, window }).await
                    }
                    None => worker.answer(request::Lines { stage, window }).await,
                };
                Message::Fetched(excerpt.flatten())
            });
        }
    }

    fn measure(&self) -> Option<Viewport> {
        let (scroller, ruler) = (self.scroller.cast::<Element>()?, self.ruler.cast::<Element>()?);
        Some(Viewport {
            top: pixels(scroller.scroll_top()) / ROW_PIXELS,
            rows: pixels(scroller.client_height()) / ROW_PIXELS,
            across: (pixels(scroller.client_width()) * RULER_COLUMNS).checked_div(pixels(ruler.client_width()))?,
        })
    }

    fn window(&self, props: &Props, Viewport { top: row, rows, across }: Viewport) -> Window {
        let across = if props.side_by_side() { across / 2 } else { across };
        let columns = props.wrap.then(|| across.saturating_sub(self.digits() + PADDING_COLUMNS));

        // Another width gives every line another row, so the reader's place is kept by line.
        let rewraps = self.requested.as_ref().is_some_and(|(_, shown)| shown.columns != columns);
        let top = match (self.sought, self.resumed, self.line_at(row)) {
            (Some(sought), ..) => Top::Op(sought),
            (_, Some(line), _) => Top::Line(line),
            (.., Some(line)) if rewraps && row > 0 => Top::Line(line),
            _ => Top::Row(row - row % BLOCK_ROWS),
        };
        Window { top, above: BLOCK_ROWS, below: rows + 2 * BLOCK_ROWS, columns }
    }

    fn line_at(&self, row: usize) -> Option<usize> {
        self.excerpt.lines.iter().rfind(|line| line.row <= row).map(|line| line.index)
    }

    fn scroll_to_requested_line(&mut self, stage: usize) {
        self.resumed = None;
        let row = match self.requested.as_ref().map(|(_, window)| window.top) {
            Some(Top::Line(index)) => self.excerpt.lines.iter().find(|line| line.index == index).map(|line| line.row),
            Some(Top::Op(pick)) => {
                self.sought.take_if(|sought| *sought == pick);
                self.row_of(stage, pick).map(|row| row.saturating_sub(ROWS_ABOVE_ANCHOR))
            }
            _ => None,
        };
        if let Some((row, scroller)) = row.zip(self.scroller.cast::<Element>()) {
            let top = row.saturating_mul(ROW_PIXELS);
            scroller.set_scroll_top(top.try_into().unwrap_or(i32::MAX));
            self.viewport = None;
        }
    }

    /// Whether that many rows show, from the line's first on.
    fn is_in_sight(&self, stage: usize, pick: Pick, rows: usize) -> bool {
        let Some((row, scroller)) = self.row_of(stage, pick).zip(self.scroller.cast::<Element>()) else { return false };
        let top = pixels(scroller.scroll_top());
        row >= top / ROW_PIXELS && row + rows <= (top + pixels(scroller.client_height())) / ROW_PIXELS
    }

    fn row_of(&self, stage: usize, pick: Pick) -> Option<usize> {
        let mut unfolded =
            self.excerpt.lines.iter().filter(|line| line.note.is_none_or(|note| note.kind != Kind::Fold));
        unfolded.find(|line| line.of(stage) == Some(pick)).map(|line| line.row)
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
