//! Strips Markdown and HTML from a report, and leaves the text between them as it is.
//!
//! No HTML parser would do: mails leave `tensor<2xf32>` unescaped.

#[rustfmt::skip]
const TAGS: [&str; 31] = [
    "a", "b", "blockquote", "body", "br", "code", "details", "div", "em", "h1", "h2", "h3", "head", "hr", "html", "i",
    "img", "li", "meta", "p", "pre", "span", "strong", "summary", "table", "tbody", "td", "th", "tr", "tt", "ul",
];
const FENCES: [&str; 2] = ["```", "~~~"];

fn is_html(text: &str) -> bool {
    ["</pre>", "</code>", "</p>", "<br>", "<br/>", "<br />"].iter().any(|tag| {
        text.lines().any(|line| {
            // In a module, such a tag can only stand in a comment or a string.
            line.split_once(tag).is_some_and(|(before, _)| {
                !before.trim_start().starts_with("//") && before.matches('"').count() % 2 == 0
            })
        })
    })
}

pub(super) fn is_marked_up(text: &str) -> bool {
    let is_reply = text.lines().all(|line| line.is_empty() || unquoted(line) != line);
    is_html(text) || is_reply || text.split(['\n', '\r']).any(|line| unquoted(line).trim_start().starts_with("```"))
}

/// The report with ordinary spaces, and without tags, entities, fences and the marks of quotation.
pub(super) fn plain(text: &str) -> String {
    let text = if is_html(text) { without_entities(&without_tags(text)) } else { text.to_owned() };
    let text = text.replace('\u{a0}', " ").replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
    text.lines().map(without_fences).collect::<Vec<_>>().join("\n")
}

/// Without the `>` that each reply puts before a line.
fn unquoted(line: &str) -> &str {
    let rest = line.trim_start_matches(['>', ' ']);
    let marks = line[..line.len() - rest.len()].trim_end();
    match &line[marks.len()..] {
        text if line.starts_with('>') && (text.is_empty() || text.starts_with(' ')) => {
            text.strip_prefix(' ').unwrap_or(text)
        }
        _ => line,
    }
}

/// A fence of its own line stays, since it ends a module; one that shares its line with code goes.
fn without_fences(line: &str) -> &str {
    let line = unquoted(line);
    FENCES.iter().fold(line, |line, fence| match line.trim().strip_prefix(fence) {
        Some(rest) if !rest.contains(' ') => line,
        Some(rest) => rest.trim_start_matches("mlir ").trim_end_matches(fence),
        None => line.trim_end().strip_suffix(fence).unwrap_or(line),
    })
}

fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let tag = piece.split_once('>').and_then(|(tag, rest)| {
            let (name, attributes) = tag.trim_matches('/').split_once(' ').unwrap_or((tag.trim_matches('/'), ""));
            (TAGS.contains(&name) && !attributes.starts_with('=')).then_some((name, rest))
        });
        match tag {
            // A block starts a line, unless the source has a line break there anyway.
            Some(("br" | "p" | "div" | "pre" | "tr" | "td" | "li", rest))
                if !rest.starts_with(['\n', '\r']) && !text.ends_with('\n') =>
            {
                text.extend(["\n", rest]);
            }
            Some((_, rest)) => text += rest,
            None => text.extend(["<", piece]),
        }
    }
    text
}

fn without_entities(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = String::from_iter(pieces.next());
    for piece in pieces {
        match piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((character, rest)) => plain.extend(std::iter::once(character).chain(rest.chars())),
            None => plain.extend(["&", piece]),
        }
    }
    plain
}

/// Any character by its number, and by name those that escaping or typesetting code produces.
fn entity(name: &str) -> Option<char> {
    match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "nbsp" => Some(' '),
        "quot" | "ldquo" | "rdquo" => Some('"'),
        "apos" | "lsquo" | "rsquo" => Some('\''),
        "ndash" | "mdash" => Some('-'),
        _ => {
            let number = name.strip_prefix('#')?;
            let code =
                number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)
        }
    }
}
