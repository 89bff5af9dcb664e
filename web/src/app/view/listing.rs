//! A stage's IR. Only the lines near the screen are fetched and drawn, so a long stage costs no more than a short one.

use stepdown_web::lines::{Excerpt, Top, Window};
use stepdown_web::protocol::RunId;
use web_sys::Element;
use yew::prelude::*;

use super::line::Line;
use super::observers::{Nearness, Resizes};
use crate::engine::Engine;

/// The same as `--line-height` in the styles.
const ROW_PIXELS: usize = 20;
/// The width of `.ruler` in the styles.
const RULER_COLUMNS: usize = 100;
/// Beside the digits of a line number: the space around them, and at the end of a row.
const PADDING_COLUMNS: usize = 4;
/// Rows are fetched in blocks, with spare blocks above and below those in view.
const BLOCK_ROWS: usize = 32;
/// A column is drawn when it is this near to the columns in view.
const NEAR_MARGIN: &str = "0px 400%";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunId,
    pub stage: usize,
    pub wrap: bool,
    /// The line whose values are shown.
    #[prop_or_default]
    pub probed: Option<usize>,
    /// Takes a clicked line, once the stage is checked.
    #[prop_or_default]
    pub on_probe: Option<Callback<usize>>,
    pub engine: Engine,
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
    observers: Option<(Nearness, Resizes)>,
}

impl Component for Listing {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Moved => {}
            Message::Near(near) => self.near = near,
            Message::Fetched(Some(excerpt)) => {
                (self.excerpt, self.undrawn) = (excerpt, true);
                return true;
            }
            Message::Fetched(None) => self.busy = false,
        }
        self.fetch(context);
        false
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        self.fetch(context);
        let new = context.props();
        (old.probed, old.on_probe.is_some()) != (new.probed, new.on_probe.is_some())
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
        let Props { probed, on_probe, .. } = context.props();
        let onclick = on_probe
            .clone()
            .map(|on_probe| move |event| clicked_line(&event).into_iter().for_each(|line| on_probe.emit(line)));
        let class = classes!("listing", on_probe.as_ref().map(|_| "probeable"));
        html! {
            <div ref={&self.scroller} {class} tabindex="0" role="group" aria-label="IR" {onscroll} {onclick}>
                <div ref={&self.ruler} class="ruler" />
                <div class="lines" style={size}>
                    for line in lines {
                        <Line key={line.index} line={line.clone()} probed={*probed == Some(line.index)} />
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
        let Props { run, stage, wrap, engine, .. } = context.props();
        let Some(window) = self.window(*wrap) else { return };
        let wanted = Some((*run, window.clone()));
        if self.requested != wanted {
            (self.requested, self.busy) = (wanted, true);
            let (engine, stage) = (engine.clone(), *stage);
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
        let top = match self.excerpt.lines.iter().rfind(|line| line.row <= row) {
            Some(line) if rewraps && row > 0 => Top::Line(line.index),
            _ => Top::Row(row - row % BLOCK_ROWS),
        };
        let below = pixels(scroller.client_height()) / ROW_PIXELS + 2 * BLOCK_ROWS;
        Some(Window { top, above: BLOCK_ROWS, below, columns })
    }

    fn scroll_to_requested_line(&self) {
        if let Some((_, Window { top: Top::Line(index), .. })) = self.requested
            && let Some(line) = self.excerpt.lines.iter().find(|line| line.index == index)
            && let Some(scroller) = self.scroller.cast::<Element>()
        {
            scroller.set_scroll_top(line.row.saturating_mul(ROW_PIXELS).try_into().unwrap_or(i32::MAX));
        }
    }

    fn digits(&self) -> usize {
        self.excerpt.total_lines.to_string().len().max(2)
    }
}

fn clicked_line(event: &MouseEvent) -> Option<usize> {
    let line = event.target_dyn_into::<Element>()?.closest(".line").ok()??;
    line.get_attribute("data-number")?.parse::<usize>().ok()?.checked_sub(1)
}

fn pixels(length: i32) -> usize {
    length.try_into().unwrap_or(0)
}
