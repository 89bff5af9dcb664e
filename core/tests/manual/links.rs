//! Follows a page's relative links, to a file and to a heading in it.

use crate::common::Outcome;
use crate::page::{Page, REPOSITORY};
use pulldown_cmark::{Event, Tag};
use std::path::Path;

pub fn lead_somewhere(page: &Page) -> Outcome {
    let mut faults = Vec::new();
    for (line, event) in page.events() {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.contains("://")
            && !leads_somewhere(page, &dest_url)?
        {
            faults.push(format!("{}:{line}: {dest_url} leads nowhere", page.path));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

fn leads_somewhere(page: &Page, link: &str) -> std::io::Result<bool> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.path.clone().into() } else { Path::new(&page.path).with_file_name(file) };
    let exists = Path::new(REPOSITORY).join(&path).exists();
    if !exists || anchor.is_empty() {
        return Ok(exists);
    }
    Ok(Page::read(path.display().to_string())?.headings().iter().any(|heading| anchor_of(&heading.text) == anchor))
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).collect()
}
