//! The drawing itself: the Rust side of ts/graph/canvas.ts, which is fetched when it is first needed.

use std::rc::Rc;

use stepdown_web::page::selection::Marks;
use stepdown_web::protocol::BUILD;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::view::widgets::icon::{self, icon, icon_button, spinner};
use crate::view::widgets::placeholder::placeholder;

const ZOOM_IN: &str = "M3 8h10M8 3v10";
const ZOOM_OUT: &str = "M3 8h10";
const FIT: &str = "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10";
const HINT: &str = "Arrow keys follow edges. Enter selects. ? lists more keys.";

#[wasm_bindgen(js_namespace = StepdownGraph)]
extern "C" {
    #[wasm_bindgen(js_name = Canvas)]
    type Script;

    #[wasm_bindgen(constructor, js_class = Canvas)]
    fn new(host: Option<web_sys::Node>, worker_url: &str, on_pick: JsValue, on_laid_out: JsValue) -> Script;
    #[wasm_bindgen(method)]
    fn show(this: &Script, drawing: &str);
    #[wasm_bindgen(method)]
    fn stop(this: &Script);
    #[wasm_bindgen(method)]
    fn mark(this: &Script, picked: Option<usize>, related: &[usize]);
    #[wasm_bindgen(method)]
    fn zoom(this: &Script, steps: i32);
    #[wasm_bindgen(method)]
    fn fit(this: &Script);
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// As JSON.
    pub drawing: Rc<str>,
    pub marks: Marks,
    /// Takes the line of a node.
    pub pick: Callback<usize>,
}

pub enum Message {
    Loaded,
    NotLoaded,
    LaidOut(bool),
    Picked(usize),
    Zoom(i32),
    Fit,
    Retry,
}

#[derive(PartialEq)]
enum Phase {
    Busy,
    Drawn,
    Failed(&'static str),
}

pub struct Canvas {
    host: NodeRef,
    script: Option<Script>,
    phase: Phase,
}

impl Component for Canvas {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { host: NodeRef::default(), script: None, phase: Phase::Busy }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Loaded => {
                let (picked, laid_out) =
                    (context.link().callback(Message::Picked), context.link().callback(Message::LaidOut));
                self.script = Some(Script::new(
                    self.host.get(),
                    &format!("graph-layout.js?{BUILD}"),
                    Closure::<dyn Fn(usize)>::new(move |line| picked.emit(line)).into_js_value(),
                    Closure::<dyn Fn(bool)>::new(move |succeeded| laid_out.emit(succeeded)).into_js_value(),
                ));
                self.show(context.props());
            }
            Message::NotLoaded => self.phase = Phase::Failed("Its code did not load. Check your connection."),
            Message::LaidOut(true) => self.phase = Phase::Drawn,
            Message::LaidOut(false) => {
                self.phase =
                    Phase::Failed("The layout did not load, failed, or took more than its limit of 30 seconds.");
            }
            Message::Picked(line) => context.props().pick.emit(line),
            Message::Zoom(steps) => self.script.iter().for_each(|script| script.zoom(steps)),
            Message::Fit => self.script.iter().for_each(Script::fit),
            Message::Retry => self.show(context.props()),
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        if props.drawing != old.drawing {
            self.show(props);
        } else if props.marks != old.marks {
            self.script.iter().for_each(|script| script.mark(props.marks.picked(), props.marks.related()));
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let over = match self.phase {
            Phase::Busy => html! {
                <>
                    if self.script.is_none() {
                        <script
                            src={format!("graph.js?{BUILD}")}
                            onload={link.callback(|_| Message::Loaded)}
                            onerror={link.callback(|_| Message::NotLoaded)}
                        />
                    }
                    { placeholder(spinner(), "Laying out the graph", Html::default()) }
                </>
            },
            Phase::Failed(cause) => {
                let retry = html! { <button class="button" onclick={link.callback(|_| Message::Retry)}>{ "Try again" }</button> };
                placeholder(
                    icon(icon::WARNING),
                    "The graph could not be drawn",
                    html! { <><p role="alert">{ cause }</p>{ retry }</> },
                )
            }
            Phase::Drawn => Html::default(),
        };
        html! {
            <div class="graph-canvas" aria-busy={(self.phase == Phase::Busy).to_string()}>
                <div class="graph-host" ref={&self.host} />
                <p id="graph-keys">{ HINT }</p>
                <div class="graph-zoom" data-repeats="">
                    { icon_button(ZOOM_IN, "Zoom in".into(), link.callback(|_| Message::Zoom(1))) }
                    { icon_button(ZOOM_OUT, "Zoom out".into(), link.callback(|_| Message::Zoom(-1))) }
                    { icon_button(FIT, "Fit the graph".into(), link.callback(|_| Message::Fit)) }
                </div>
                { over }
            </div>
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.script.iter().for_each(Script::stop);
    }
}

impl Canvas {
    fn show(&mut self, props: &Props) {
        self.phase = Phase::Busy;
        if let Some(script) = &self.script {
            script.show(&props.drawing);
            script.mark(props.marks.picked(), props.marks.related());
        }
    }
}
