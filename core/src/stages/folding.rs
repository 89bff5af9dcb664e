//! Makes a dump that is only text look like the listing of a module: long constants folded, and locations left out.

use crate::import::lexer::{self, Kind};
use crate::text::MOST_UNFOLDED;
use std::ops::Range;

pub fn folded(text: &str, keeps_locations: bool) -> String {
    let mut folded = String::new();
    for line in text.lines().filter(|line| keeps_locations || !defines_location(line)) {
        let (mut short, mut done) = (String::new(), 0);
        for (data, summary) in long_constants(line) {
            short.extend([&line[done..data.start], summary.as_str()]);
            done = data.end;
        }
        short += &line[done..];
        folded += &if keeps_locations { short } else { without_locations(&short) };
        folded.push('\n');
    }
    folded
}

pub fn defines_location(line: &str) -> bool {
    line.starts_with('#') && line.split_once(" = ").is_some_and(|(_, meaning)| meaning.starts_with("loc("))
}

/// Where a line has the data of a long constant, and what the printer puts in its place.
pub fn long_constants(line: &str) -> Vec<(Range<usize>, String)> {
    // A resource has a line of its own, and four bytes of alignment before its data.
    if let Some((name, blob)) = line.split_once(": \"0x").filter(|(name, _)| !name.contains(['=', '{', '('])) {
        let digits = blob.find('"').unwrap_or(blob.len());
        let (start, bytes) = (name.len() + ": \"".len(), (digits / 2).saturating_sub(4));
        let data = start..start + "0x".len() + digits;
        return Vec::from_iter((bytes as u64 > MOST_UNFOLDED).then(|| (data, format!("…{bytes} bytes…"))));
    }
    let (mut found, mut done) = (Vec::new(), 0);
    while let Some(offset) = line[done..].find("dense<") {
        let start = done + offset + "dense<".len();
        // A log may be cut off within a constant.
        done = line[start..].find('>').map_or(line.len(), |length| start + length);
        let data = &line[start..done];
        let summary = match stated_count(&line[done..]) {
            _ if !data.starts_with("\"0x") && !data.starts_with('[') => None,
            Some(count) => (count > MOST_UNFOLDED).then(|| format!("…{count} values…")),
            None => (data.len() as u64 > MOST_UNFOLDED.pow(2)).then(|| format!("…{} characters…", data.len())),
        };
        found.extend(summary.map(|summary| (start..done, summary)));
    }
    found
}

/// The number of elements in the type of `> : tensor<4x8xf32>`.
fn stated_count(after_data: &str) -> Option<u64> {
    let ty = after_data.strip_prefix("> : ")?;
    let sizes = ["tensor<", "vector<", "memref<"].iter().find_map(|container| ty.strip_prefix(container))?;
    sizes.split('x').map_while(|size| size.parse().ok()).try_fold(1u64, u64::checked_mul)
}

fn without_locations(line: &str) -> String {
    let (mut kept, mut done, mut tokens) = (String::new(), 0, lexer::tokens(line));
    while let Some(token) = tokens.next() {
        let lead = &line[done..token.offset];
        // After `=` it is an attribute's value.
        if token.kind != Kind::Word || token.text != "loc" || !lead.ends_with(' ') || lead.ends_with("= ") {
            continue;
        }
        if !line[token.end()..].starts_with('(') {
            continue;
        }
        let mut depth = 0;
        let close = tokens.find(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0
        });
        if let Some(close) = close {
            kept += lead.trim_end();
            done = close.end();
        }
    }
    kept + &line[done..]
}
