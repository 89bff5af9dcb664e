//! The selected op's tensor, as numbers and as a heat map.

use stepdown_core::engine::check::{Inspection, Plane, Probe, VIEW_SIDE};
use stepdown_core::engine::request;
use stepdown_core::engine::trace::Pick;
use stepdown_web::page::{Action, checking, selection};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::services::Services;
use crate::view::answer::unless_cancelled;
use crate::view::widgets::icon::{self, icon_button, spinner};

/// The heat map has so many shades of each sign, and one path for each: an element for each cell is slow to draw.
const SHADES: usize = 16;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub probe: Probe,
    /// The one that the inspector works out.
    pub element: Vec<usize>,
    pub services: Services,
}

#[component]
pub fn TensorView(props: &Props) -> Html {
    let Props { probe, services, .. } = props;
    // An answer stays on screen, with the probe that it answers, until the next one comes.
    let answer = use_state(|| None::<(Probe, Option<Inspection>)>);
    let (setter, asker) = (answer.setter(), services.clone());
    use_effect_with(probe.clone(), move |probe| {
        let (worker, asked, probe) = (asker.worker.clone(), probe.clone(), probe.clone());
        unless_cancelled(
            async move { worker.answer(request::Tensor { probe: asked }).await.flatten() },
            move |inspection| {
                // The listing marks the probe's line, which is to be the op's first.
                if let Some(line) = inspection.as_ref().map(|it| it.line).filter(|&line| line != probe.line) {
                    asker.act.emit(inspect(Probe { line, ..probe.clone() }));
                }
                setter.set(Some((probe, inspection)));
            },
        )
    });

    let inspection = answer.as_ref().and_then(|(_, inspection)| inspection.as_ref());
    let waiting = answer.as_ref().is_none_or(|(answered, _)| answered != probe);
    html! {
        <section class="values" aria-label="Values" aria-busy={waiting.to_string()}>
            <div class="values-title">
                { for inspection.map(|inspection| title(props, inspection)) }
                { for waiting.then(spinner) }
                { icon_button(icon::CROSS, "Close the values".into(), services.on(|| checking::Event::Inspect(None))) }
            </div>
            if let Some(plane) = inspection.and_then(|inspection| inspection.plane.as_ref()) {
                <div class="values-body">{ heat_map(plane) }{ numbers(props, plane) }</div>
            } else if !waiting {
                <p>{ if inspection.is_some() { "The run did not compute this value." } else { "This stage has no tensor." } }</p>
            }
        </section>
    }
}

fn inspect(probe: Probe) -> Action {
    Action::Check(checking::Event::Inspect(Some(probe)))
}

fn title(Props { probe, services, .. }: &Props, inspection: &Inspection) -> Html {
    let Inspection { op, kind, tensors, line, times, plane, .. } = inspection;
    let stage = probe.stage;
    let go = |label: &'static str, arrow: &str, line: Option<usize>| {
        let onclick = line.map(|line| services.on(move || selection::Event::Pick(Pick { stage, line })));
        html! { <button class="button" aria-label={label} title={label} data-repeats="" disabled={line.is_none()} {onclick}>{ arrow }</button> }
    };
    let axis = |plane: &Plane, axis: usize, size: usize| {
        let (probe, at) = (Probe { origin: plane.origin.clone(), ..probe.clone() }, *plane.origin.get(axis)?);
        let is_leading = axis + 2 < plane.shape.len();
        let label = if is_leading { format!("Axis {axis}") } else { format!("Axis {axis} from") };
        (size > if is_leading { 1 } else { VIEW_SIDE }).then(|| {
            stepper(label, at, size, services, move |at| {
                let mut probe = probe.clone();
                probe.origin.get_mut(axis).into_iter().for_each(|index| *index = at);
                probe
            })
        })
    };
    let axes =
        plane.iter().flat_map(|plane| plane.shape.iter().enumerate().map(move |(axis, &size)| (plane, axis, size)));
    let (line, ty) = (*line, plane.as_ref().map(|plane| plane.ty.clone()));
    html! {
        <>
            <h2>{ op }<small>{ if stage == 0 { " in the input".to_owned() } else { format!(" stage {stage}, line {}", line + 1) } }</small></h2>
            <code title={ty.clone()}>{ ty }</code>
            if *times > 1 {
                <span>{ "the first time that it is computed" }</span>
            }
            if *tensors > 1 {
                { stepper(format!("Tensor {kind}"), probe.tensor, *tensors, services, move |tensor| Probe { stage, line, tensor, origin: Vec::new() }) }
            }
            { for axes.filter_map(|(plane, index, size)| axis(plane, index, size)) }
            { go("Previous op", "↑", inspection.previous) }
            { go("Next op", "↓", inspection.next) }
        </>
    }
}

fn stepper(
    label: String,
    at: usize,
    count: usize,
    services: &Services,
    probe: impl Fn(usize) -> Probe + 'static,
) -> Html {
    let act = services.act.clone();
    let oninput = move |event: InputEvent| {
        if let Ok(at) = event.target_unchecked_into::<HtmlInputElement>().value().parse::<usize>() {
            act.emit(inspect(probe(at.min(count - 1))));
        }
    };
    html! {
        <label>{ label }<input type="number" min="0" max={(count - 1).to_string()} value={at.to_string()} {oninput} /></label>
    }
}

fn heat_map(Plane { heat, largest, .. }: &Plane) -> Html {
    // From the lowest shade to the highest, and then what is not finite.
    let mut cells = vec![String::new(); 2 * SHADES + 2];
    for (y, row) in heat.iter().enumerate() {
        for (x, heat) in row.iter().enumerate() {
            let shade = heat.map_or(2 * SHADES + 1, |heat| ((heat + 1.0) * SHADES as f32).round() as usize);
            cells.get_mut(shade).into_iter().for_each(|path| *path += &format!("M{x} {y}h1v1h-1z"));
        }
    }
    let path = |(shade, d): (usize, String)| {
        let class = if shade > 2 * SHADES {
            "not-finite"
        } else if shade < SHADES {
            "below"
        } else {
            "above"
        };
        html! { <path {d} {class} opacity={format!("{}%", shade.abs_diff(SHADES).min(SHADES) * 100 / SHADES)} /> }
    };
    let cells = cells.into_iter().enumerate().filter(|(_, cells)| !cells.is_empty()).map(path);
    let size = format!("0 0 {} {}", heat.first().map_or(0, Vec::len), heat.len());
    let largest = if (1e-2..1e5).contains(largest) { format!("{largest:.2}") } else { format!("{largest:.1e}") };
    html! {
        <figure class="heat">
            <svg role="img" aria-label="Heat map" viewBox={size} preserveAspectRatio="none">{ for cells }</svg>
            <figcaption>
                <span class="below">{ format!("-{largest}") }</span>
                <span class="above">{ largest }</span>
                if heat.iter().flatten().any(Option::is_none) {
                    <span class="not-finite">{ "inf, NaN" }</span>
                }
            </figcaption>
        </figure>
    }
}

fn numbers(Props { element, services, .. }: &Props, Plane { numbers, origin, shape, .. }: &Plane) -> Html {
    let from_end = |index: &[usize]| [0, 1].map(|back| index.iter().nth_back(back).copied().unwrap_or(0));
    let ([left, top], leading) = (from_end(origin), origin.len().saturating_sub(2));
    let within = |(axis, size): (usize, &usize)| element.get(axis).map_or(0, |&at| at.min(size.saturating_sub(1)));
    let element: Vec<_> = shape.iter().enumerate().map(within).collect();
    let worked = (element[..leading] == origin[..leading]).then(|| from_end(&element));
    let (origin, services) = (origin.clone(), services.clone());
    let onclick = move |event: MouseEvent| {
        if let Some(steps) = place_of_cell(&event) {
            let mut element = origin.clone();
            element.iter_mut().rev().zip(steps).for_each(|(at, step)| *at += step);
            services.send(checking::Event::WorkOut(element));
        }
    };
    html! {
        <div class="numbers" tabindex="0" role="group" aria-label="Numbers" {onclick}>
            <table>
                <tr>
                    <td />
                    for column in 0..numbers.first().map_or(0, Vec::len) {
                        <th scope="col">{ left + column }</th>
                    }
                </tr>
                for (row, texts) in numbers.iter().enumerate() {
                    <tr>
                        <th scope="row">{ top + row }</th>
                        for (column, text) in texts.iter().enumerate() {
                            <td class={(worked == Some([left + column, top + row])).then_some("worked")}>{ text }</td>
                        }
                    </tr>
                }
            </table>
        </div>
    }
}

/// The column and the row of a clicked number, among those on screen.
fn place_of_cell(event: &MouseEvent) -> Option<[usize; 2]> {
    let cell = event.target_dyn_into::<Element>()?.closest("td").ok()??;
    // Each has a heading before it.
    let place = |of: &Element| {
        std::iter::successors(of.previous_element_sibling(), Element::previous_element_sibling).count().checked_sub(1)
    };
    Some([place(&cell)?, place(&cell.parent_element()?)?])
}
