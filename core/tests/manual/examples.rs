//! Reads the examples of a page. An example is a code block that starts with `$ `, and reads like a terminal.
//!
//! A command goes on after a trailing `\` or `|`, and through a here-document. The lines under it are all that it
//! prints, but for `...`, which stands for any lines where it is alone, and for any text within a line.

use crate::common::Outcome;
use crate::page::{Page, Passage};
use regex::Regex;

const PROMPT: &str = "$ ";
const LEFT_OUT: &str = "...";

/// The programs that a machine may lack, beside LLVM's, whose names end in their version.
const TOOLS: [&str; 3] = ["cc", "jq", "python3"];

pub struct Command {
    /// `PAGE:LINE`
    pub place: String,
    pub script: String,
    pub shown: String,
}

impl Command {
    pub fn tools(&self) -> Vec<&str> {
        let words = self.script.split(|it: char| it.is_whitespace() || "'\"|;()=".contains(it));
        words.filter(|word| TOOLS.contains(word) || (word.ends_with("-22") && !word.starts_with('-'))).collect()
    }

    pub fn shows(&self, output: &str) -> Result<bool, regex::Error> {
        let pattern_of = |line: &str| match line.trim() {
            LEFT_OUT => r"(?:.*\n)*".to_owned(),
            _ => Vec::from_iter(line.split(LEFT_OUT).map(regex::escape)).join(".*") + r"\n",
        };
        let pattern: String = visible_lines(&self.shown).map(pattern_of).collect();
        let output: String = visible_lines(output).flat_map(|line| [line, "\n"]).collect();
        Ok(Regex::new(&format!(r"\A{pattern}\z"))?.is_match(&output))
    }
}

/// A page cannot show the space at the end of a line, or the empty lines at the end of a block.
fn visible_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}

pub fn is_example(block: &Passage) -> bool {
    block.text.starts_with(PROMPT)
}

pub fn commands_of(page: &Page) -> Vec<Command> {
    let mut commands: Vec<Command> = Vec::new();
    for block in page.code_blocks().into_iter().filter(is_example) {
        for (line, number) in block.text.lines().zip(block.line..) {
            match (commands.last_mut(), line.strip_prefix(PROMPT)) {
                (Some(last), _) if goes_on(&last.script) => last.script.extend(["\n", line]),
                (_, Some(script)) => {
                    let place = format!("{}:{number}", page.path);
                    commands.push(Command { place, script: script.to_owned(), shown: String::new() });
                }
                (Some(last), None) => last.shown.extend([line, "\n"]),
                (None, None) => {}
            }
        }
    }
    commands
}

fn goes_on(script: &str) -> bool {
    let here_document = script.split_once("<<'").and_then(|(_, rest)| rest.split_once('\''));
    match here_document {
        Some((end, body)) => body.lines().last() != Some(end),
        None => script.ends_with(['\\', '|']),
    }
}

pub fn an_example_is_split_into_commands() -> Outcome {
    let text = "Text.\n\n    not run\n\nText.\n\n    $ cat <<'EOF'\n    $ a\n    EOF\n    b\n\n    c\n    $ d \\\n      e |\n    jq\n";
    let commands = commands_of(&Page { path: "page.md".to_owned(), text: text.to_owned() });
    let found: Vec<_> = commands.iter().map(|it| (&*it.place, &*it.script, &*it.shown, it.tools())).collect();
    let expected =
        [("page.md:7", "cat <<'EOF'\n$ a\nEOF", "b\n\nc\n", vec![]), ("page.md:13", "d \\\n  e |\njq", "", vec!["jq"])];
    assert_eq!(found, expected);
    Ok(())
}

pub fn only_dots_leave_output_out() -> Outcome {
    for (shown, output, agrees) in [
        ("a\n  ...\nd", "a\nb\nc\nd\n\n", true),
        ("a ... d", "a b c d\n", true),
        ("a ... d", "a b\nc d\n", false),
        ("a\n...\nd", "a\nd\ne\n", false),
        ("b", "a\nb\n", false),
        ("a.c", "abc\n", false),
        ("", "a\n", false),
    ] {
        let command = Command { place: String::new(), script: String::new(), shown: shown.to_owned() };
        assert_eq!(command.shows(output)?, agrees, "{shown:?} for {output:?}");
    }
    Ok(())
}
