//! One element of the selected op's result, worked out on Check's values.

use stepdown_core::engine::check::{Probe, Step, Worked};
use stepdown_core::engine::request;
use stepdown_core::engine::trace::Pick;
use stepdown_web::page::checking;
use stepdown_web::protocol::RunId;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::services::Services;
use crate::view::answer::use_answer;
use crate::view::widgets::icon::spinner;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunId,
    pub of: Pick,
    pub element: Vec<usize>,
    pub shows_values: bool,
    pub services: Services,
}

#[component]
pub fn Working(props: &Props) -> Html {
    let Props { run, of, element, services, .. } = props;
    let answer = use_answer(&services.worker, *run, request::WorkOut { of: *of, index: element.clone() });
    let content = match answer.as_deref() {
        Some(Some(worked)) => working(props, worked),
        Some(None) => html! { <p>{ "The run computed no element of this op." }</p> },
        None => html! { <p>{ spinner() }{ " Running this stage" }</p> },
    };
    html! { <div class="working" role="group" aria-label="One element, worked out">{ content }</div> }
}

fn working(Props { of, element, shows_values, services, .. }: &Props, worked: &Worked) -> Html {
    let Worked { shape, value, steps, terms, term_count, .. } = worked;
    // Ahead of the answer, so that quick steps all count.
    let index: Vec<_> =
        (0..).zip(shape).map(|(axis, size)| element.get(axis).map_or(0, |&at| at.min(size - 1))).collect();
    let field = |(axis, &size): (usize, &usize)| {
        let (others, services) = (index.clone(), services.clone());
        let oninput = move |event: InputEvent| {
            if let Ok(at) = event.target_unchecked_into::<HtmlInputElement>().value().parse() {
                let mut element = others.clone();
                element[axis] = at;
                services.send(checking::Event::WorkOut(element));
            }
        };
        let (label, value) = (format!("Index on axis {axis}"), index[axis].to_string());
        html! {
            <>
                { if axis == 0 { "" } else { ", " } }
                if size == 1 { { value } } else { <input type="number" min="0" max={(size - 1).to_string()} aria-label={label} {value} {oninput} /> }
            </>
        }
    };
    let probe =
        Probe { stage: of.stage, line: of.line, tensor: 0, origin: index[..index.len().saturating_sub(2)].to_vec() };
    let listed = if terms.len() < *term_count {
        format!("The first {} of {term_count} terms", terms.len())
    } else {
        "Each term".to_owned()
    };
    html! {
        <>
            <p>
                <code><b>{ "result" }</b>{ "[" }{ for shape.iter().enumerate().map(field) }{ "] = " }<output>{ value }</output></code>
                if !shows_values {
                    <button class="link" onclick={services.on(move || checking::Event::Inspect(Some(probe.clone())))}>{ "All elements" }</button>
                }
            </p>
            { list(steps) }
            if !terms.is_empty() {
                <details><summary>{ listed }</summary>{ list(terms) }</details>
            }
        </>
    }
}

fn list(steps: &[Step]) -> Html {
    let step = |Step { what, formula, value }: &Step| {
        let formula = if formula.is_empty() { String::new() } else { format!("{formula} = ") };
        html! { <li><span>{ what }{ ": " }</span><code>{ formula }<b>{ value }</b></code></li> }
    };
    html! { <ol>{ for steps.iter().map(step) }</ol> }
}
