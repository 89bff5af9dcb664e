//! A run as a shell command for `mlir-opt`. Whatever a module holds stays text in it.

/// A run as `mlir-opt` 22 takes it.
pub struct Reproducer {
    /// Ends in a newline.
    pub module: String,
    /// The flags of each call, quoted for a shell. Each call is piped into the next.
    pub calls: Vec<Vec<String>>,
    /// The known faults by which `mlir-opt`'s result differs from Stepdown's, each on one line.
    pub faults: Vec<String>,
    /// The passes that the run went past, which the calls leave out.
    pub skipped: Vec<String>,
    /// The name of the file that the run is compared with, which the calls leave out too.
    pub against: Option<String>,
}

pub const WILL_DIFFER: &str = "mlir-opt 22 will differ from Stepdown's result here, by a known fault of MLIR 22:";

const WERE_SKIPPED: &str = "Stepdown lacks these passes and skipped them, so the command leaves them out:";

const IS_COMPARED: &str = "Stepdown compares the result with this file, which the command leaves out:";

impl Reproducer {
    /// With the module in a here-document. Its delimiter is quoted, so the shell expands nothing.
    pub fn command(&self) -> String {
        // The note goes in the module, since an interactive zsh would run a comment of the shell.
        let text = self.notes(WILL_DIFFER) + &self.module;
        let delimiter = unused_word("MLIR", &[&text]);
        format!("{}\n{text}{delimiter}\n", self.pipe("", &format!("<<'{delimiter}'")))
    }

    /// The calls, of which the first has these words before and after its flags.
    pub fn pipe(&self, before: &str, after: &str) -> String {
        let call = |(index, flags): (usize, &Vec<String>)| {
            let (before, after) = if index == 0 { (before, after) } else { ("", "") };
            let words = ["mlir-opt", before].into_iter().chain(flags.iter().map(String::as_str)).chain([after]);
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        self.calls.iter().enumerate().map(call).collect::<Vec<_>>().join(" | ")
    }

    /// What is left out, and the faults under their heading, as MLIR's comments; empty if there are none.
    pub fn notes(&self, of_faults: &str) -> String {
        let note = |heading: &str, items: &[String]| {
            let lines: String = items.iter().map(|item| format!("//   {item}\n")).collect();
            if lines.is_empty() { lines } else { format!("// {heading}\n{lines}") }
        };
        note(WERE_SKIPPED, &self.skipped) + &note(IS_COMPARED, self.against.as_slice()) + &note(of_faults, &self.faults)
    }
}

/// `word`, or with as many `X`s after it as make it differ from all that is in the texts.
pub fn unused_word(word: &str, texts: &[&str]) -> String {
    let uses = texts.iter().flat_map(|text| text.split(word).skip(1));
    let longest = uses.map(|after| after.bytes().take_while(|&byte| byte == b'X').count()).max();
    word.to_owned() + &"X".repeat(longest.map_or(0, |longest| longest + 1))
}
