//! The ops that are left after the last pass, what would remove each, and the fix that adds the next such pass.

use stepdown_core::engine::report::{LeftOver, Report};
use stepdown_web::page::Action;
use yew::prelude::*;

use super::words::counted;
use crate::services::Services;

fn dialect(left: &LeftOver) -> &str {
    left.op.split('.').next().unwrap_or_default()
}

fn total<'a>(left_over: impl Iterator<Item = &'a LeftOver>) -> usize {
    left_over.map(|left| left.count as usize).sum()
}

/// `None` if there is none. Any other op is only a place to stop, but a TOSA op is work that was missed.
pub fn tosa_ops(left_over: &[LeftOver]) -> Option<String> {
    let count = total(left_over.iter().filter(|left| dialect(left) == "tosa"));
    (count > 0).then(|| counted(count, "TOSA op left", "TOSA ops left"))
}

/// It starts closed while an op is selected, when the column has no room to spare.
pub fn panel(report: &Report, has_selection: bool, services: &Services) -> Html {
    let left_over = &report.left_over;
    if left_over.is_empty() {
        return Html::default();
    }
    let of_tosa = tosa_ops(left_over);
    let is_open = !has_selection && (of_tosa.is_some() || report.next_pass.is_none());
    let summary = of_tosa.unwrap_or_else(|| counted(total(left_over.iter()), "op", "ops") + " above the LLVM dialect");
    let op = |left: &LeftOver| {
        let first = left.first;
        html! {
            <span>
                <button
                    class={format!("dialect-{}", dialect(left))}
                    title="Show the first in the input"
                    onclick={services.on(move || Action::Reveal(first))}
                >
                    { &left.op }
                </button>
                { format!(" ×{} ", left.count) }
            </span>
        }
    };
    let row = |ops: &[LeftOver]| {
        html! {
            <tr>
                <td>{ for ops.iter().map(op) }</td>
                if let Some(pass) = ops.first().and_then(|left| left.removed_by.as_ref()) {
                    <td>{ pass }</td>
                } else {
                    <td class="none">{ "no pass lowers it" }</td>
                }
            </tr>
        }
    };
    html! {
        <div class="left-over" tabindex="0">
            <details open={is_open}>
                <summary>{ summary }</summary>
                <table aria-label="Ops left">
                    <thead><tr><th>{ "Ops" }</th><th>{ "Removed by" }</th></tr></thead>
                    <tbody>{ for left_over.chunk_by(|one, next| one.removed_by == next.removed_by).map(row) }</tbody>
                </table>
            </details>
            if let Some(fix) = &report.next_pass {
                <button
                    class="button fix"
                    title="Adds the next pass on the way to the LLVM dialect"
                    onclick={services.on({ let edit = fix.edit.clone(); move || Action::ApplyFix(edit.clone()) })}
                >
                    <b>{ "Fix: " }</b>{ &fix.title }
                </button>
            }
        </div>
    }
}
