//! Splits a command line into words and operators, and quotes words again.
//!
//! A command in a report may never have passed through a shell: a mail program has curled its quotes and lengthened its
//! dashes, or a stack trace has dropped its quotes. So splitting never fails, and brackets hold a word together as
//! quotes do.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    /// Without its quotes.
    Word(String),
    /// `|`
    Pipe,
    /// `&&`, `||`, `&` or `;`
    Then,
    /// `>`, of standard output only.
    Into,
}

/// What word processors and web pages put in the place of `-` and `--`.
pub(super) fn is_typeset_dash(c: char) -> bool {
    matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}')
}

/// With the dashes, quotes and spaces of a keyboard.
pub(super) fn as_typed(text: &str) -> String {
    let typed = |c| match c {
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        _ if is_typeset_dash(c) => Some('-'),
        '\u{feff}' => Some(' '),
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(typed).collect()
}

/// The same, with the lines of a continued command or `RUN` line joined.
pub(super) fn on_one_line(text: &str) -> String {
    let text = as_typed(text).replace("// RUN:", " ").replace("//RUN:", " ");
    let lines: Vec<_> = text.lines().map(|line| line.trim_end().trim_end_matches('\\')).collect();
    // A field of one line has turned the line breaks of a paste into spaces.
    lines.join(" ").replace(char::is_whitespace, " ").replace("\\  ", " ").replace(" \\ ", " ")
}

/// The tokens of a text that is [`as_typed`], up to a comment. A quote without a partner is dropped.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), text.chars().peekable());
    while let Some(&first) = rest.peek() {
        if first == '#' {
            break;
        }
        if !ends_word(first) {
            let word = word(&mut rest);
            let redirects_errors = word == "2" && rest.next_if_eq(&'>').is_some();
            if redirects_errors {
                rest.next_if_eq(&'&');
            } else if !word.is_empty() {
                tokens.push(Token::Word(word));
            }
            continue;
        }
        rest.next();
        tokens.extend(match first {
            '|' if rest.next_if_eq(&'|').is_some() => Some(Token::Then),
            '|' => {
                rest.next_if_eq(&'&');
                Some(Token::Pipe)
            }
            '&' if rest.peek() == Some(&'>') => None,
            '&' | ';' => Some(Token::Then),
            '>' => Some(Token::Into),
            _ => None,
        });
    }
    tokens
}

/// A backtick is Markdown's, or continues a line in PowerShell.
fn ends_word(c: char) -> bool {
    c.is_whitespace() || "|&;<>`".contains(c)
}

fn word(rest: &mut Peekable<Chars>) -> String {
    let (mut word, mut depth, mut quote) = (String::new(), 0usize, None);
    let mut has_value = false;
    while let Some(c) = rest.next_if(|&c| depth > 0 || quote.is_some() || !ends_word(c)) {
        match c {
            '\\' => word.extend(rest.next_if(|&next| quote == Some('"') && next == '"')),
            '"' | '\'' if quote == Some(c) => quote = None,
            '"' | '\'' if quote.is_none() => {
                let opens = (word.is_empty() || word.ends_with('=')) && rest.clone().any(|later| later == c);
                quote = opens.then_some(c);
            }
            // It closes a remark in prose, or a subshell.
            ')' if depth == 0 && quote.is_none() && !has_value => break,
            // Only a flag's value or a variable has brackets of its own.
            '(' if word.is_empty() && quote.is_none() => {}
            _ => {
                depth = (depth + usize::from("({".contains(c))).saturating_sub(usize::from(")}".contains(c)));
                has_value |= c == '=';
                word.push(if c.is_whitespace() { ' ' } else { c });
            }
        }
    }
    word
}

/// As one word of a shell, which has no way to write a NUL.
pub fn quoted(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', " ")).unwrap_or_default().into_owned()
}

/// `--name=value`, with quotes around the value alone.
pub(super) fn quoted_flag(flag: &str) -> String {
    flag.split_once('=').map_or_else(|| flag.to_owned(), |(name, value)| format!("{name}={}", quoted(value)))
}
