//! The selected op's operands and results, each under its role.

use stepdown_core::engine::trace::{Operand, Pick, Scale, Trace};
use stepdown_core::engine::values::{Mention, ValueFacts};
use stepdown_web::page::selection;
use yew::prelude::*;

use crate::services::Services;
use crate::view::words::counted;

/// `offer` stands beside the first result.
pub fn operands(trace: &Trace, offer: Html, services: &Services) -> Html {
    let stage = trace.pick.stage;
    let link = |Mention { line, .. }: &Mention, label: &str, title: Option<String>| {
        let pick = Pick { stage, line: *line };
        html! { <button class="link" {title} onclick={services.on(move || selection::Event::Pick(pick))}>{ label }</button> }
    };
    let mentions = |lead: &str, mentions: &[Mention], rest: Option<String>| {
        let each = |(index, it): (usize, &Mention)| html! { <>{ if index == 0 { " " } else { ", " } }{ link(it, &it.op, None) }</> };
        html! { <span>{ lead }{ for mentions.iter().enumerate().map(each) }{ rest }</span> }
    };
    let row = |operand: &Operand, ties: Html| {
        let (name, in_input) = names(operand, stage);
        html! {
            <li>
                <code><b>{ &operand.role }</b>{ " " }{ name }{ in_input }{ " : " }<span class="token-type">{ &operand.facts.ty }</span></code>{ ties }
            </li>
        }
    };
    let operand = |operand @ Operand { role, facts, .. }: &Operand| {
        let Some(definition) = facts.definition.as_ref().filter(|_| facts.is_constant || facts.constant.is_some())
        else {
            let lead = if facts.is_argument { " an argument of" } else { " from" };
            return row(operand, mentions(lead, facts.definition.as_slice(), None));
        };
        let (name, in_input) = names(operand, stage);
        let name = link(definition, name, Some(format!("{} : {}", definition.op, facts.ty)));
        html! {
            <li class="constant">
                <code>
                    <b>{ role }</b>{ facts.constant.as_ref().map(|constant| format!(" = {constant}")) }{ " " }{ name }{ in_input }
                    if facts.constant.is_none() {
                        { " : " }<span class="token-type">{ &facts.ty }</span>
                    }
                </code>
            </li>
        }
    };
    let mut offer = Some(offer);
    let result = |result @ Operand { facts, .. }: &Operand| {
        let uses = mentions(if facts.uses.is_empty() { " unused" } else { " for" }, &facts.uses, more_uses(facts));
        row(result, html! { <>{ uses }{ offer.take() }</> })
    };
    html! {
        <ul class="op-values" aria-label="Operands and results">
            { for trace.operands.iter().map(operand) }
            { trace.scale.as_ref().map(scale) }
            { for trace.results.iter().map(result) }
            if trace.unlisted_values > 0 {
                <li>{ format!("and {}", counted(trace.unlisted_values, "more value", "more values")) }</li>
            }
        </ul>
    }
}

/// The name that stands in the stage, which for the input is the user's own; and that one, if it is another.
fn names(Operand { written_name, facts, .. }: &Operand, stage: usize) -> (&str, Option<String>) {
    match written_name {
        Some(written) if stage == 0 || *written == facts.name => (written, None),
        written => (&facts.name, written.as_ref().map(|written| format!(" (your {written})"))),
    }
}

fn scale(Scale { range, channels, each }: &Scale) -> Html {
    let over = if *channels > 1 { format!(" in {channels} channels") } else { String::new() };
    let summary = html! {
        <><code title="multiplier / 2^shift"><b>{ "effective scale" }</b>{ " = " }{ range }</code><span>{ over }</span></>
    };
    if each.is_empty() {
        return html! { <li>{ summary }</li> };
    }
    let listed: Vec<_> = each.iter().enumerate().map(|(channel, scale)| format!("{channel}:\u{a0}{scale}")).collect();
    let rest = if *channels > each.len() { ", …" } else { "" };
    html! { <li><details><summary>{ summary }</summary><code>{ listed.join(", ") }{ rest }</code></details></li> }
}

pub fn more_uses(value: &ValueFacts) -> Option<String> {
    let more = value.use_count - value.uses.len();
    (more > 0).then(|| format!(" and {}", counted(more, "other op", "other ops")))
}
