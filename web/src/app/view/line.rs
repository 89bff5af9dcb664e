//! One coloured line of a stage.

use stepdown_web::{highlight, lines};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub line: lines::Line,
    /// The class of a line that lights up.
    pub mark: Option<&'static str>,
}

/// A component, so that the lines that stay on screen are not coloured again.
#[component]
pub fn Line(Props { line, mark }: &Props) -> Html {
    let mut breaks = line.breaks.iter().copied().peekable();
    let mut offset = 0;
    let mut pieces = Vec::new();
    for (class, mut text) in highlight::tokens(&line.text) {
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
    html! { <div {class} data-number={(line.index + 1).to_string()} {style}>{ for pieces }</div> }
}

fn piece(class: &'static str, text: &str) -> Html {
    match (class, text) {
        (_, "") => Html::default(),
        ("", _) => html! { { text } },
        _ => html! { <span {class}>{ text }</span> },
    }
}
