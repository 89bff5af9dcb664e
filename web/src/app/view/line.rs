//! One coloured line of a stage.

use stepdown_core::engine::excerpt;
use stepdown_core::engine::excerpt::Kind;
use stepdown_web::highlight;
use yew::prelude::*;

use super::widgets::icon::{self, icon};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub line: excerpt::Line,
    /// The class of a line that lights up.
    pub mark: Option<&'static str>,
}

/// A component, so that the lines that stay on screen are not coloured again.
#[component]
pub fn Line(Props { line, mark }: &Props) -> Html {
    let mut breaks = line.breaks.iter().copied().peekable();
    let mut offset = 0;
    let mut pieces = Vec::new();
    for (class, mut text) in highlight::pieces(&line.text) {
        while let Some(at) = breaks.next_if(|&at| at < offset + text.len()) {
            let Some((before, after)) = text.split_at_checked(at.saturating_sub(offset)) else { break };
            // The styles draw the break, so it is not part of the text that a user selects and copies.
            pieces.extend([piece(class, before), html! { <span class="wrap" /> }]);
            (text, offset) = (after, at);
        }
        pieces.push(piece(class, text));
        offset += text.len();
    }
    let style = format!("--rows: {}; --indent: {}", line.breaks.len() + 1, line.indent);
    let class = classes!("line", *mark);
    let note = line.note;
    let (stage, number) = note.of.map(|of| (of.stage.to_string(), (of.line + 1).to_string())).unzip();
    let (change, sign) = change(note.kind).unzip();
    match note.kind {
        Kind::Blank => html! { <div class="blank" /> },
        Kind::Heading => html! { <div class="heading" {style}>{ &line.text }</div> },
        Kind::Fold => html! {
            <button class="fold" data-stage={stage} data-number={number} aria-expanded="false" {style}>
                <span>{ icon(icon::CHEVRON) }{ &line.text }</span>
            </button>
        },
        _ => html! {
            <div {class} data-stage={stage} data-number={number} data-change={change} data-sign={sign} {style}>{ for pieces }</div>
        },
    }
}

/// What became of a line of a diff, in a word and as a sign.
pub fn change(kind: Kind) -> Option<(&'static str, &'static str)> {
    Some(match kind {
        Kind::Same => ("", " "),
        Kind::Added => ("added", "+"),
        Kind::Removed => ("removed", "−"),
        Kind::Changed => ("changed", "~"),
        Kind::Was => ("was", "~"),
        Kind::Moved => ("moved", "↕"),
        Kind::Plain | Kind::Blank | Kind::Heading | Kind::Fold => return None,
    })
}

pub fn piece(class: &'static str, text: &str) -> Html {
    match (class, text) {
        (_, "") => Html::default(),
        ("", _) => html! { { text } },
        _ => html! { <span {class}>{ text }</span> },
    }
}
