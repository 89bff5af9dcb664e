//! The TOSA ops that are left after the last pass, and what would remove each.

use stepdown_core::engine::report::LeftOver;
use stepdown_web::page::Action;
use yew::prelude::*;

use super::words::counted;
use crate::services::Services;

pub fn summary(left_over: &[LeftOver]) -> String {
    counted(left_over.iter().map(|left| left.count as usize).sum(), "TOSA op left", "TOSA ops left")
}

pub fn table(left_over: &[LeftOver], services: &Services) -> Html {
    let row = |left: &LeftOver| {
        let first = left.first;
        html! {
            <tr>
                <td>
                    <button class="dialect-tosa" title="Show the first in the input" onclick={services.on(move || Action::Reveal(first))}>
                        { &left.op }
                    </button>
                    { format!(" ×{}", left.count) }
                </td>
                if let Some(pass) = &left.removed_by {
                    <td>{ pass }</td>
                } else {
                    <td class="none">{ "no pass lowers it" }</td>
                }
            </tr>
        }
    };
    html! {
        if !left_over.is_empty() {
            <div class="left-over" tabindex="0">
                <table aria-label="TOSA ops left">
                    <thead><tr><th>{ summary(left_over) }</th><th>{ "Removed by" }</th></tr></thead>
                    <tbody>{ for left_over.iter().map(row) }</tbody>
                </table>
            </div>
        }
    }
}
