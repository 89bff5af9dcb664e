//! One figure of a stage's cost by the layers of the input, the dearest first.

use stepdown_core::engine::cost::{Figures, LayerCost, StageCost, grouped};
use stepdown_web::page::{Action, selection};
use yew::prelude::*;

use crate::services::Services;
use crate::view::figures;
use crate::view::widgets::icon::{self, icon, spinner};
use crate::view::widgets::placeholder::placeholder;
use crate::view::words::counted;

/// Past this many, the rest are only counted.
const SHOWN: usize = 50;

/// `cost` is `None` until the worker has answered.
pub fn layers(cost: Option<Option<&StageCost>>, figure: usize, services: &Services) -> Html {
    let cost = match cost {
        None => return placeholder(spinner(), "Counting", Html::default()),
        Some(None) => return placeholder(icon(icon::SKIPPED), "This stage has no module to count", Html::default()),
        Some(Some(cost)) => cost,
    };
    let value = |layer: &LayerCost| figures::value(Some(layer.figures), figure);
    let total = figures::value(Some(cost.total), figure);
    // What is unknown comes first, since that is what keeps the total from being known.
    let rank = |layer: &LayerCost| value(layer).unwrap_or(u64::MAX);
    let says_something = cost.layers.iter().any(|layer| value(layer).is_some());
    let (mut dearest, mut all) = (Vec::<&LayerCost>::new(), 0);
    for layer in cost.layers.iter().filter(|layer| says_something && rank(layer) > 0) {
        dearest.insert(dearest.partition_point(|other| rank(other) >= rank(layer)), layer);
        dearest.truncate(SHOWN);
        all += 1;
    }
    let most = dearest.iter().find_map(|layer| value(layer));
    let row = |layer: &&LayerCost| {
        let share = |whole: Option<u64>| figures::percent(value(layer)?, whole?);
        html! {
            <tr style={format!("--share: {}%", share(most).unwrap_or(0))}>
                <td>{ layer.source_line }</td>
                <th scope="row">{ name(layer, services) }{ " " }<small>{ &layer.shape }</small></th>
                <td>{ figures::written(value(layer)) }</td>
                <td>{ share(total).map(|share| if share == 0 { "<1%".to_owned() } else { format!("{share}%") }) }</td>
            </tr>
        }
    };
    html! {
        <div class="layer-costs" tabindex="0" role="group" aria-label="Layers">
            for why in cost.why_unknown.iter().filter(|_| total.is_none()) {
                <p>{ why }</p>
            }
            if !dearest.is_empty() {
                <table aria-label="Cost by layer">
                    <thead>
                        <tr>
                            <th scope="col">{ "Line" }</th>
                            <th scope="col">{ "Layer" }</th>
                            <th scope="col">{ Figures::NAMES[figure] }</th>
                            <th scope="col">{ "Share" }</th>
                        </tr>
                    </thead>
                    <tbody>{ for dearest.iter().map(row) }</tbody>
                </table>
            } else if total == Some(0) {
                <p>{ "This stage has none." }</p>
            }
            if all > SHOWN {
                <p>
                    { "and " }{ counted(all - SHOWN, "more layer", "more layers") }
                    { total.map(|total| format!(", with {}", grouped(dearest.iter().fold(total, |rest, layer| rest.saturating_sub(rank(layer)))))) }
                </p>
            }
        </div>
    }
}

/// It leads to the layer's op.
fn name(layer: &LayerCost, services: &Services) -> Html {
    let Some(op) = layer.op else { return Html::from(&layer.name) };
    html! {
        <button title="Select this op" onclick={services.on(move || Action::Select(selection::Event::Pick(op)))}>{ &layer.name }</button>
    }
}
