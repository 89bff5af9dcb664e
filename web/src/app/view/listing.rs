//! A stage's IR. Only the lines near the screen are fetched and drawn, so a long stage costs no more than a short one.

use stepdown_core::internal::Pick;
use stepdown_web::lines::{Excerpt, Top, Window};
use stepdown_web::protocol::RunId;
use web_sys::Element;
use yew::prelude::*;

use super::Services;
use super::line::Line;
use super::observers::{Nearness, Resizes};
use crate::browser;
use crate::page::Action;
use crate::selection::{self, Marks};

/// The same as `--line-height` in the styles.
const ROW_PIXELS: usize = 20;
/// The width of `.ruler` in the styles.
const RULER_COLUMNS: usize = 100;
/// Beside the digits of a line number: the space around them, and at the end of a row.
const PADDING_COLUMNS: usize = 4;
/// Rows are fetched in blocks, with spare blocks above and below those in view.
const BLOCK_ROWS: usize = 32;
/// Rows left in sight above an op that is scrolled to.
const ROWS_ABOVE_ANCHOR: usize = 3;
/// Rows that must show of what a selected op came from or became, or the column scrolls.
const ROWS_OF_A_RELATIVE: usize = 8;
/// A column is drawn when it is this near to the columns in view.
const NEAR_MARGIN: &str = "0px 400%";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunId,
    pub stage: usize,
    pub wrap: bool,
    pub marks: Marks,
    /// The line whose values are shown.
    #[prop_or_default]
    pub probed: Option<usize>,
    /// Takes a clicked line, once the stage is checked.
    #[prop_or_default]
    pub on_probe: Option<Callback<usize>>,
    pub services: Services,
}

pub enum Message {
    Moved,
    Near(bool),
    Fetched(Option<Excerpt>),
}

#[derive(Default)]
pub struct Listing {
    scroller: NodeRef,
    ruler: NodeRef,
    /// It stays on screen until the next one comes, so that typing does not make the column flicker.
    excerpt: Excerpt,
    near: bool,
    requested: Option<(RunId, Window)>,
    /// Until the answer to `requested` is drawn. One question at a time keeps fast scrolling from queueing many.
    busy: bool,
    /// Whether `excerpt` has come since the last drawing.
    undrawn: bool,
    /// The line to scroll to, until that is done.
    sought: Option<usize>,
    observers: Option<(Nearness, Resizes)>,
}

impl Component for Listing {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self { sought: context.props().marks.anchor(), ..Self::default() }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Moved => {}
            Message::Near(near) => self.near = near,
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
        if old.marks != new.marks {
            let rows = if new.marks.picked().is_some() { 1 } else { ROWS_OF_A_RELATIVE };
            self.sought = new.marks.anchor().filter(|&line| !self.is_in_sight(line, rows));
        }
        self.fetch(context);
        (old.probed, &old.marks, old.on_probe.is_some()) != (new.probed, &new.marks, new.on_probe.is_some())
    }

    fn rendered(&mut self, context: &Context<Self>, first_render: bool) {
        if first_render {
            self.observers = self.observe(context);
        }
        if std::mem::take(&mut self.undrawn) {
            self.scroll_to_requested_line();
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
        let Props { stage, marks, probed, on_probe, services, .. } = context.props();
        let (stage, act, on_probe) = (*stage, services.act.clone(), on_probe.clone());
        let onclick = move |event: MouseEvent| {
            let Some(line) = line_under(&event).filter(|_| !browser::has_selected_text()) else { return };
            act.emit(Action::Select(selection::Action::Pick(Pick { stage, line })));
            on_probe.iter().for_each(|on_probe| on_probe.emit(line));
        };
        let mark = |line| if *probed == Some(line) { Some("picked") } else { marks.class(line) };
        html! {
            <div ref={&self.scroller} class="listing" data-stage={stage.to_string()} tabindex="0" role="group" aria-label="IR" {onscroll} {onclick}>
                <div ref={&self.ruler} class="ruler" />
                <div class="lines" style={size}>
                    for line in lines {
                        <Line key={line.index} line={line.clone()} mark={mark(line.index)} />
                    }
                </div>
            </div>
        }
    }
}

impl Listing {
    fn observe(&self, context: &Context<Self>) -> Option<(Nearness, Resizes)> {
        let scroller = self.scroller.cast::<Element>()?;
        let columns = scroller.closest(".columns").ok()??;
        let nearness = Nearness::watch(&scroller, &columns, NEAR_MARGIN, context.link().callback(Message::Near))?;
        Some((nearness, Resizes::watch(&scroller, context.link().callback(|()| Message::Moved))?))
    }

    /// Asks for the lines in view, unless it has them.
    fn fetch(&mut self, context: &Context<Self>) {
        if !self.near || self.busy {
            return;
        }
        let Props { run, stage, wrap, services, .. } = context.props();
        let Some(window) = self.window(*wrap) else { return };
        let wanted = Some((*run, window.clone()));
        if self.requested != wanted || self.sought.is_some() {
            (self.requested, self.busy) = (wanted, true);
            let (engine, stage) = (services.engine.clone(), *stage);
            context.link().send_future(async move { Message::Fetched(engine.lines(stage, window).await) });
        }
    }

    fn window(&self, wrap: bool) -> Option<Window> {
        let scroller = self.scroller.cast::<Element>()?;
        let ruler = pixels(self.ruler.cast::<Element>()?.client_width());
        let across = (pixels(scroller.client_width()) * RULER_COLUMNS).checked_div(ruler)?;
        let columns = wrap.then(|| across.saturating_sub(self.digits() + PADDING_COLUMNS));
        let row = pixels(scroller.scroll_top()) / ROW_PIXELS;

        // Another width gives every line another row, so the reader's place is kept by line.
        let rewraps = self.requested.as_ref().is_some_and(|(_, shown)| shown.columns != columns);
        let top = match (self.sought, self.excerpt.lines.iter().rfind(|line| line.row <= row)) {
            (Some(sought), _) => Top::Line(sought),
            (_, Some(line)) if rewraps && row > 0 => Top::Line(line.index),
            _ => Top::Row(row - row % BLOCK_ROWS),
        };
        let below = pixels(scroller.client_height()) / ROW_PIXELS + 2 * BLOCK_ROWS;
        Some(Window { top, above: BLOCK_ROWS, below, columns })
    }

    fn scroll_to_requested_line(&mut self) {
        let Some((_, Window { top: Top::Line(index), .. })) = self.requested else { return };
        let above = self.sought.take_if(|sought| *sought == index).map_or(0, |_| ROWS_ABOVE_ANCHOR);
        if let Some((row, scroller)) = self.row_of(index).zip(self.scroller.cast::<Element>()) {
            let top = row.saturating_sub(above).saturating_mul(ROW_PIXELS);
            scroller.set_scroll_top(top.try_into().unwrap_or(i32::MAX));
        }
    }

    /// Whether that many rows show, from the line's first on.
    fn is_in_sight(&self, index: usize, rows: usize) -> bool {
        let Some((row, scroller)) = self.row_of(index).zip(self.scroller.cast::<Element>()) else { return false };
        let top = pixels(scroller.scroll_top());
        row >= top / ROW_PIXELS && row + rows <= (top + pixels(scroller.client_height())) / ROW_PIXELS
    }

    fn row_of(&self, index: usize) -> Option<usize> {
        self.excerpt.lines.iter().find(|line| line.index == index).map(|line| line.row)
    }

    fn digits(&self) -> usize {
        self.excerpt.total_lines.to_string().len().max(2)
    }
}

pub fn line_under(event: &MouseEvent) -> Option<usize> {
    let line = event.target_dyn_into::<Element>()?.closest(".line").ok()??;
    line.get_attribute("data-number")?.parse::<usize>().ok()?.checked_sub(1)
}

fn pixels(length: i32) -> usize {
    length.try_into().unwrap_or(0)
}
