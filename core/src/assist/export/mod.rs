//! A run, written for other tools: a shell, LLVM's lit, an issue tracker. Whatever a module holds stays text in each.

mod issue;
mod lit;

pub use issue::issue;
pub use lit::{Expected, lit_test};

/// A run as `mlir-opt` 22 takes it.
pub struct Reproducer {
    /// Ends in a newline.
    pub module: String,
    /// Each quoted for a shell.
    pub flags: Vec<String>,
}

impl Reproducer {
    /// With the module in a here-document. Its delimiter is quoted, so the shell expands nothing.
    pub fn command(&self) -> String {
        let delimiter = unused_word("MLIR", &[&self.module]);
        format!("{} <<'{delimiter}'\n{}{delimiter}\n", self.call(None), self.module)
    }

    fn call(&self, file: Option<&str>) -> String {
        let words = ["mlir-opt"].into_iter().chain(file).chain(self.flags.iter().map(String::as_str));
        words.collect::<Vec<_>>().join(" ")
    }
}

/// `word`, or with as many `X`s after it as make it differ from all that is in the texts.
fn unused_word(word: &str, texts: &[&str]) -> String {
    let uses = texts.iter().flat_map(|text| text.split(word).skip(1));
    let longest = uses.map(|after| after.bytes().take_while(|&byte| byte == b'X').count()).max();
    word.to_owned() + &"X".repeat(longest.map_or(0, |longest| longest + 1))
}
