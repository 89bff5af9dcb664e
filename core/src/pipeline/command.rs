//! Finds the flags in a command line as it stands in a bug report, where it may never have passed through a shell.

/// Flags that name files, run programs or take the place of the run. A report's command must be able to do none of that.
pub(super) const NOT_TAKEN: &[&str] =
    &["o", "h", "help", "version", "from-report", "from-link", "link", "reduce", "test"];
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// `mlir-opt`, `build/bin/mlir-opt-19`, `iree-opt.exe`.
fn is_tool(word: &str) -> bool {
    let name = word.trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches(".exe");
    !word.starts_with('-')
        && name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-').ends_with("-opt")
}

/// The text before the tool's name and the flags after it, if the line has both.
pub fn command_in(line: &str) -> Option<(&str, Vec<String>)> {
    let tool = line.split(|c: char| c.is_whitespace() || c == '`').find(|word| is_tool(word))?;
    let (before, after) = line.split_at(line.find(tool)?);
    let flags = flags_among(words(after[tool.len()..].trim_start_matches('`').split('`').next()?));
    (!flags.is_empty()).then_some((before, flags))
}

/// Splits at spaces outside quotes and brackets, and drops the quotes. A quote without a partner is just dropped.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut depth, mut quoted) = (Vec::new(), String::new(), 0usize, false);
    for (offset, c) in text.char_indices() {
        match c {
            _ if QUOTES.contains(&c) => {
                let opens = word.is_empty() || word.ends_with('=');
                quoted = !quoted && opens && text[offset + c.len_utf8()..].contains(QUOTES);
            }
            '\\' => {}
            _ if c.is_whitespace() && depth == 0 && !quoted => words.push(std::mem::take(&mut word)),
            _ => {
                depth = (depth + usize::from("({".contains(c))).saturating_sub(usize::from(")}".contains(c)));
                word.push(if c.is_whitespace() { ' ' } else { c });
            }
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}

/// Each flag as `--name` or `--name=value`, up to where the output goes to a program that is no `opt` tool.
fn flags_among(words: Vec<String>) -> Vec<String> {
    let (mut flags, mut words) = (Vec::<String>::new(), words.into_iter().peekable());
    while let Some(word) = words.next() {
        let flag = word.trim_start_matches('-').trim_end_matches([',', '.', ';', ':']);
        match flags.last_mut() {
            _ if word == "|" && words.peek().is_some_and(|next| is_tool(next)) => {}
            _ if word.starts_with(['|', '&', ';', '#']) => break,
            _ if word.starts_with('-') && flag.starts_with(char::is_alphabetic) => {
                let value = words.next_if(|_| matches!(flag, "pass-pipeline" | "p"));
                flags.push(value.map_or(format!("--{flag}"), |value| format!("--pass-pipeline={value}")));
            }
            // A stack trace lists the arguments without their quotes, so a pass's options fall apart.
            Some(last) if last.contains('=') && word.contains('=') => *last += &format!(" {word}"),
            _ => {}
        }
    }
    flags.retain(|flag| !NOT_TAKEN.contains(&flag[2..].split('=').next().unwrap_or("")) && !flag.ends_with(".npy"));
    flags
}

/// As one word of a shell.
pub(super) fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

/// Flags as one would type them into the pipeline field; a lone `--pass-pipeline` as just its value.
pub fn field_text(flags: &[String]) -> String {
    let typed =
        |flag: &String| flag.split_once('=').map_or(flag.clone(), |(name, value)| format!("{name}={}", quoted(value)));
    match flags {
        [only] if only.starts_with("--pass-pipeline=") => only["--pass-pipeline=".len()..].to_owned(),
        _ => flags.iter().map(typed).collect::<Vec<_>>().join(" "),
    }
}
