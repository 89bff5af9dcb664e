//! The hand-out itself: an element beside the page's own, which only print shows.
//!
//! It may have thousands of lines, which come a few at a time and never change, so Yew does not keep track of them.

use gloo::utils::{body, document};
use stepdown_core::engine::excerpt::{Kind, Line};
use stepdown_web::highlight;
use web_sys::Element;

use crate::view::line::change;

/// It leaves the document when it is dropped.
pub struct Paper(Element);

impl Paper {
    pub fn new(title: &str, pipeline: &str) -> Option<Self> {
        let paper = Self(add(&body(), "div", "handout", "")?);
        add(&paper.0, "h1", "", title)?;
        add(&paper.0, "p", "", pipeline)?;
        Some(paper)
    }

    pub fn start_stage(&self, title: &str) -> Option<()> {
        add(&add(&self.0, "section", "", "")?, "h2", "", title).map(drop)
    }

    /// To the latest stage.
    pub fn add_line(&self, Line { text, note, .. }: &Line) -> Option<()> {
        let stage = self.0.last_element_child()?;
        let Some(pick) = note.of.filter(|_| note.kind != Kind::Fold) else {
            return add(&stage, "div", "aside", text).map(drop);
        };
        let (class, sign) = change(note.kind).unwrap_or(("", ""));
        let line = add(&stage, "div", class, "")?;
        line.set_attribute("data-gutter", &format!("{}{sign}", pick.line + 1)).ok()?;
        line.set_attribute("style", &format!("--indent: {}", text.len() - text.trim_start().len())).ok()?;
        highlight::pieces(text).into_iter().try_for_each(|(class, text)| match class {
            "" => line.append_with_str_1(text).ok(),
            _ => add(&line, "span", class, text).map(drop),
        })
    }
}

impl Drop for Paper {
    fn drop(&mut self) {
        self.0.remove();
    }
}

fn add(parent: &Element, tag: &str, class: &str, text: &str) -> Option<Element> {
    let element = document().create_element(tag).ok()?;
    element.set_class_name(class);
    element.set_text_content(Some(text));
    parent.append_child(&element).ok()?;
    Some(element)
}
