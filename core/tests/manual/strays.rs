//! Finds the `stepdown-opt` commands that stand outside an example, where no test would run them.

use crate::common::Outcome;
use crate::examples::is_example;
use crate::page::Page;
use pulldown_cmark::Event;
use regex::Regex;

pub fn are_absent(page: &Page) -> Outcome {
    let fault = |line| format!("{}:{line}: write this as a `$ ` command, in a block that starts with one", page.path);
    let faults: Vec<_> = lines_of_strays(page)?.into_iter().map(fault).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Within a sentence, it is a command once it names a file. Without one, it only mentions a flag.
fn lines_of_strays(page: &Page) -> Result<Vec<usize>, regex::Error> {
    let in_block = Regex::new(r"(?m)(^|[$|;&]) *stepdown-opt ")?;
    let in_sentence = Regex::new(r"stepdown-opt .*\w\.[a-z]+\b")?;
    let blocks = page.code_blocks().into_iter().filter(|block| !is_example(block) && in_block.is_match(&block.text));
    let spans = page.events().filter(|(_, event)| matches!(event, Event::Code(code) if in_sentence.is_match(code)));
    Ok(blocks.map(|block| block.line).chain(spans.map(|(line, _)| line)).collect())
}

pub fn a_command_outside_an_example_is_found() -> Outcome {
    for (text, is_stray) in [
        ("    stepdown-opt --version", true),
        ("```sh\ncat a.mlir | stepdown-opt --cse\n```", true),
        ("    # Lower it:\n    $ stepdown-opt a.mlir", true),
        ("Run `stepdown-opt a.mlir --cse`.", true),
        ("    $ stepdown-opt a.mlir", false),
        ("    // RUN: stepdown-opt %s", false),
        ("As in `stepdown-opt --as-mlir-22`.", false),
    ] {
        let page = Page { path: "page.md".to_owned(), text: text.to_owned() };
        assert_eq!(!lines_of_strays(&page)?.is_empty(), is_stray, "{text}");
    }
    Ok(())
}
