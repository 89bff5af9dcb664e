//! The card that shows a value's type, definition and uses, while the pointer rests on its name.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{body, document};
use stepdown_core::engine::request;
use stepdown_core::engine::values::{Mention, ValueFacts};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::op_name;
use super::operands::more_uses;
use crate::view::listing::pick_under;
use crate::worker::WorkerHandle;

const REST_MS: u32 = 250;
/// The same as in the styles.
const WIDTH_PIXELS: f64 = 340.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub worker: WorkerHandle,
}

/// A value's name, in the editor or in a stage.
#[derive(Clone, PartialEq)]
pub enum Named {
    Written(request::WrittenValue),
    Printed(request::Value),
}

impl Named {
    async fn facts(self, worker: &WorkerHandle) -> Option<ValueFacts> {
        match self {
            Self::Written(request) => worker.answer(request).await?,
            Self::Printed(request) => worker.answer(request).await?,
        }
    }
}

pub enum Message {
    Over(Option<(Element, Named)>),
    Rested(Named),
    Heard(Named, Option<ValueFacts>),
}

pub struct ValueCard {
    hovered: Option<(Element, Named)>,
    facts: Option<ValueFacts>,
    rest: Option<Timeout>,
    _listeners: [EventListener; 2],
}

impl Component for ValueCard {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (over, away) = (context.link().callback(Message::Over), context.link().callback(|()| Message::Over(None)));
        let listeners = [
            EventListener::new(&document(), "mouseover", move |event| over.emit(value_under(event.unchecked_ref()))),
            EventListener::new(&document(), "keydown", move |_| away.emit(())),
        ];
        Self { hovered: None, facts: None, rest: None, _listeners: listeners }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Over(hovered) => {
                let rested = context.link().callback(Message::Rested);
                self.rest = hovered.clone().map(|(_, named)| Timeout::new(REST_MS, move || rested.emit(named)));
                self.hovered = hovered;
                self.facts.take().is_some()
            }
            Message::Rested(named) => {
                let worker = context.props().worker.clone();
                context.link().send_future(async move { Message::Heard(named.clone(), named.facts(&worker).await) });
                false
            }
            Message::Heard(named, Some(facts)) if self.hovered.as_ref().is_some_and(|it| it.1 == named) => {
                self.facts = Some(facts);
                true
            }
            Message::Heard(..) => false,
        }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let Some(((token, _), facts)) = self.hovered.as_ref().zip(self.facts.as_ref()) else { return Html::default() };
        let mention =
            |Mention { line, op }: &Mention| html! { <dd>{ op_name(op) }{ format!(", line {}", line + 1) }</dd> };
        html! {
            <div class="value-card" role="tooltip" style={position(token)}>
                <code>{ &facts.name }{ " : " }<span class="token-type">{ &facts.ty }</span>{ facts.constant.as_ref().map(|it| format!(" = {it}")) }</code>
                <dl>
                    <dt>{ if facts.is_argument { "Argument of" } else { "Result of" } }</dt>
                    { for facts.definition.iter().map(mention) }
                    <dt>{ "Used by" }</dt>
                    { for facts.uses.iter().map(mention) }
                    if let Some(rest) = more_uses(facts).or(facts.uses.is_empty().then(|| "nothing".into())) {
                        <dd>{ rest }</dd>
                    }
                </dl>
            </div>
        }
    }
}

fn value_under(event: &MouseEvent) -> Option<(Element, Named)> {
    let token = event.target_dyn_into::<Element>()?.closest(".token-value").ok()??;
    let name = token.text_content()?;
    let named = match token.get_attribute("data-source-line") {
        Some(line) => Named::Written(request::WrittenValue { line: line.parse().ok()?, name }),
        None => Named::Printed(request::Value { on: pick_under(event, ".line")?, name }),
    };
    Some((token, named))
}

/// Under the name, or over it in the lower half of the window.
fn position(token: &Element) -> String {
    let (name, page) = (token.get_bounding_client_rect(), body().get_bounding_client_rect());
    let left = name.left().min(page.width() - WIDTH_PIXELS).max(0.0);
    match name.top() > page.height() / 2.0 {
        true => format!("left: {left}px; top: {}px; translate: 0 -100%", name.top()),
        false => format!("left: {left}px; top: {}px", name.bottom()),
    }
}
