//! Steps through the points of a loop nest, and draws the element of each operand that is used there.

use stepdown_core::engine::indexing::{Access, Cell, Indexing, Loop};
use stepdown_core::engine::request;
use stepdown_core::engine::trace::Pick;
use stepdown_web::protocol::RunId;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::view::answer::use_answer;
use crate::view::words::counted;
use crate::worker::WorkerHandle;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunId,
    pub of: Pick,
    pub worker: WorkerHandle,
}

#[component]
pub fn Explorer(Props { run, of, worker }: &Props) -> Html {
    let point = use_state(Vec::new);
    let answer = use_answer(worker, *run, request::Indexing { of: *of, point: (*point).clone() });
    let Some(Some(Indexing { loops, is_rectangular, operands })) = answer.as_deref() else { return Html::default() };
    if *is_rectangular && loops.iter().any(|it| it.range == 0) {
        return html! { <p>{ "One of its loops has no turns, so nothing is read or written." }</p> };
    }
    // Ahead of the answer, so that quick steps all count.
    let here: Vec<_> = loops
        .iter()
        .enumerate()
        .map(|(position, it)| point.get(position).map_or(0, |&at| at.min(it.range - 1).max(0)))
        .collect();
    let step = |label: &str, by| {
        let (point, next) = (point.setter(), stepped(&here, loops, by));
        html! { <button class="button" onclick={move |_| point.set(next.clone())}>{ label }</button> }
    };
    let slider = |(position, (turning, at)): (usize, (&Loop, &i64))| {
        let (point, here) = (point.setter(), here.clone());
        let oninput = move |event: InputEvent| {
            let to = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as i64;
            point.set(here.iter().enumerate().map(|(other, &at)| if other == position { to } else { at }).collect());
        };
        let assumed = if turning.is_assumed { ", assumed" } else { "" };
        html! {
            <label>
                <code>{ format!("{} = {}", turning.name, turning.counter) }</code>
                <input type="range" max={(turning.range - 1).to_string()} value={at.to_string()} disabled={turning.range <= 1} {oninput} />
                <span>{ format!("{}{assumed}, {}", counted(turning.range as usize, "turn", "turns"), turning.kind) }</span>
            </label>
        }
    };
    let is_marked = |mark| operands.iter().flat_map(|it| it.cells.iter().flatten()).any(|&cell| cell == mark);
    html! {
        <div class="explorer">
            <div class="explorer-loops" data-repeats="">
                <p>{ step("Previous", -1) }{ step("Next", 1) }<span role="status">{ status(&here, loops, *is_rectangular) }</span></p>
                { for loops.iter().zip(&here).enumerate().map(slider) }
            </div>
            <div class="explorer-operands" tabindex="0" role="group" aria-label="Elements">
                { for operands.iter().map(operand) }
                if is_marked(Cell::Reduced) {
                    <p>{ "A dot marks the other elements that go into the same output element." }</p>
                }
                if operands.iter().any(|it| !it.visits.is_empty()) {
                    <p>{ "The numbers are the order in which the loops first come to these elements." }</p>
                }
            </div>
        </div>
    }
}

fn status(point: &[i64], loops: &[Loop], is_rectangular: bool) -> String {
    if !is_rectangular {
        return format!("At ({})", loops.iter().map(|it| it.counter.to_string()).collect::<Vec<_>>().join(", "));
    }
    let before = |turn: u64, (it, &at): (&Loop, &i64)| turn.saturating_mul(it.range as u64).saturating_add(at as u64);
    let turns = loops.iter().fold(1_u64, |turns, it| turns.saturating_mul(it.range as u64));
    format!("Point {} of {turns}", loops.iter().zip(point).fold(0, before).saturating_add(1))
}

/// The innermost loop turns fastest, and the last point is followed by the first.
fn stepped(point: &[i64], loops: &[Loop], by: i64) -> Vec<i64> {
    let mut point = point.to_vec();
    for (at, turning) in point.iter_mut().zip(loops).rev() {
        let moved = *at + by;
        if (0..turning.range).contains(&moved) {
            *at = moved;
            break;
        }
        // Which turn is the last depends on the loops around it, so the engine finds that.
        *at = if by > 0 { 0 } else { i64::from(i32::MAX) };
    }
    point
}

fn operand(access: &Access) -> Html {
    let Access { name, ty, is_read, is_written, expressions, element, is_assumed, slice, cells, visits } = access;
    let verb = match (is_read, is_written) {
        (true, true) => "Updates ",
        (false, true) => "Writes ",
        (true, false) => "Reads ",
        (false, false) => "Ignores ",
    };
    let element = element.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
    let mut order = visits.iter().flatten();
    let cell = |cell: &Cell| {
        let class = match cell {
            Cell::Other => None,
            Cell::Reduced => Some("reduced"),
            Cell::Earlier => Some("earlier"),
            Cell::Current => Some("current"),
        };
        html! { <i {class}>{ order.next().filter(|&&visit| visit > 0).map(u32::to_string) }</i> }
    };
    html! {
        <figure class={is_written.then_some("written")}>
            <figcaption>
                <strong>{ verb }<code>{ format!("{name}[{element}]") }</code>{ is_assumed.then_some(", assumed") }</strong>
                <code>{ format!("({})", expressions.join(", ")) }</code>
                <code class="token-type" title={ty.clone()}>{ ty }</code>
            </figcaption>
            <div class={classes!("cells", (!visits.is_empty()).then_some("numbered"))} aria-hidden="true" style={format!("--columns: {}", cells.first().map_or(1, Vec::len))}>
                { for cells.iter().flatten().map(cell) }
            </div>
            if !slice.is_empty() {
                <small>{ format!("showing [{slice}]") }</small>
            }
        </figure>
    }
}
