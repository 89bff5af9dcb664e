//! Colours MLIR for the editor and the stages, from the tokens of the core's lexer.
//!
//! No token spans two lines, so any line can be coloured alone. The lexer gives each digit and sign alone, so a number or a
//! shape is a run of tokens that touch.

use stepdown_core::engine::lexer::{self, Kind, Token};

/// A piece of a line, with its CSS class. Plain text has the empty class.
pub type Piece<'a> = (&'static str, &'a str);

/// Stands on both sides of what the listing has folded away.
const FOLD_MARK: &str = "…";

/// The pieces of `line`, which add up to all of it.
pub fn pieces(line: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut plain_from, mut position) = (0, 0);
    while let Some(first) = lexer::tokens(&line[position..]).next() {
        let start = position + first.offset;
        let (class, length) = classify(first, &line[start..]);
        position = start + length;
        if !class.is_empty() {
            pieces.extend([("", &line[plain_from..start]), (class, &line[start..position])]);
            plain_from = position;
        }
    }
    pieces.push(("", &line[plain_from..]));
    pieces.retain(|(_, text)| !text.is_empty());
    pieces
}

/// The class that gives a dialect its colour, the same in code and in counts of ops.
pub fn dialect_class(dialect: &str) -> &'static str {
    match dialect {
        "tosa" => "dialect-tosa",
        "linalg" => "dialect-linalg",
        "tensor" | "memref" | "bufferization" => "dialect-data",
        "arith" | "math" | "index" => "dialect-scalar",
        "scf" | "cf" | "affine" => "dialect-control",
        _ => "dialect-other",
    }
}

/// The class and the length in bytes of the piece that `text` starts with. `first` is its first token.
fn classify(first: Token, text: &str) -> (&'static str, usize) {
    let length = first.text.len();
    match (first.kind, first.text.as_bytes()) {
        (Kind::Comment, _) => ("token-comment", length),
        (Kind::String, _) => (classify_string(first.text, &text[length..]), length),
        (Kind::Word, [b'%', ..]) => ("token-value", run_length(text, |next| next.text.starts_with('#'))),
        (Kind::Word, [b'^' | b'#', ..]) => ("token-symbol", length),
        (Kind::Word, [b'!', ..]) => ("token-type", length),
        (Kind::Word, _) => match plain_shaped_type(first.text, text) {
            Some(length) => ("token-type", length),
            None => (classify_word(first.text), length),
        },
        (Kind::Mark, b"@") => ("token-symbol", run_length(text, is_alphanumeric)),
        (Kind::Mark, [b'0'..=b'9' | b'?']) => {
            let length = run_length(text, |next| is_alphanumeric(next) || matches!(next.text, "." | "?" | "+" | "-"));
            let is_shape = text[..length].contains('x') && !text.starts_with("0x");
            (if is_shape { "token-type" } else { "token-number" }, length)
        }
        (Kind::Mark, _) if first.text == FOLD_MARK => {
            let closing = lexer::tokens(text).skip(1).find(|next| next.text == FOLD_MARK);
            ("token-folded", closing.map_or(text.len(), |closing| closing.end()))
        }
        (Kind::Mark | Kind::LineBreak, _) => ("", length),
    }
}

/// The length of the first token of `text`, together with those that belong to it and follow without a space.
fn run_length(text: &str, belongs: impl Fn(&Token) -> bool) -> usize {
    let mut end = 0;
    for token in lexer::tokens(text) {
        if token.offset != end || (end > 0 && !belongs(&token)) {
            break;
        }
        end = token.end();
    }
    end
}

fn is_alphanumeric(token: &Token) -> bool {
    token.text.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
}

/// The length of a type such as `tensor<4x?xf32>`. Lines are full of them, so each is drawn as one piece.
fn plain_shaped_type(word: &str, text: &str) -> Option<usize> {
    let from_bracket =
        text.strip_prefix(word).filter(|rest| matches!(word, "tensor" | "memref") && rest.starts_with('<'))?;
    let inside = run_length(from_bracket, |next| is_alphanumeric(next) || matches!(next.text, "?" | "*"));
    from_bracket[inside..].starts_with('>').then_some(word.len() + inside + 1)
}

fn classify_string(string: &str, after: &str) -> &'static str {
    let content = string.trim_start_matches('"');
    match content.split_once('.') {
        // The name of an op in generic form.
        Some((dialect, _)) if after.starts_with('(') => dialect_class(dialect),
        _ if content.starts_with(FOLD_MARK) => "token-folded",
        _ => "token-string",
    }
}

fn classify_word(word: &str) -> &'static str {
    match word {
        "module" | "return" | "call" => dialect_class("func"),
        "tensor" | "memref" | "vector" | "complex" | "tuple" | "index" | "none" => "token-type",
        "true" | "false" | "unit" => "token-number",
        "ins" | "outs" | "dense" | "dense_resource" | "array" | "affine_map" | "loc" | "attributes" | "private"
        | "into" | "to" | "step" | "iter_args" | "else" => "token-keyword",
        _ if is_scalar_type(word) => "token-type",
        _ => word.split_once('.').map_or("", |(dialect, _)| dialect_class(dialect)),
    }
}

fn is_scalar_type(word: &str) -> bool {
    let mut widths = ["i", "si", "ui", "f", "bf", "tf"].into_iter().filter_map(|kind| word.strip_prefix(kind));
    widths.any(|width| width.starts_with(|digit: char| digit.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(line: &str) -> String {
        let mark = |(class, text): Piece| match class.split_once('-') {
            Some((_, kind)) => format!("[{kind} {text}]"),
            None => text.to_owned(),
        };
        pieces(line).into_iter().map(mark).collect()
    }

    #[test]
    fn an_op_in_custom_form() {
        assert_eq!(
            marked("%0 = tosa.abs %x#1 {axis = 1 : i32} : tensor<?x4xf32> // é"),
            "[value %0] = [tosa tosa.abs] [value %x#1] {axis = [number 1] : [type i32]} : \
             [type tensor<?x4xf32>] [comment // é]"
        );
    }

    #[test]
    fn a_name_or_a_number_is_one_piece() {
        assert_eq!(
            marked("^bb0(%c-1_i32): call @f.1(-1.5e-03, 0xFF) : vector<4x8xi8>, tensor<*xf32>, #map, !tosa.shape<2>"),
            "[symbol ^bb0]([value %c-1_i32]): [other call] [symbol @f.1](-[number 1.5e-03], [number 0xFF]) : \
             [type vector]<[type 4x8xi8]>, [type tensor<*xf32>], [symbol #map], [type !tosa.shape]<[number 2]>"
        );
    }

    #[test]
    fn only_a_string_before_operands_is_an_op() {
        assert_eq!(marked(r#""linalg.yield"() "a.\"b\\" c"#), r#"[linalg "linalg.yield"]() [string "a.\"b\\"] c"#);
    }

    #[test]
    fn folded_constants_stand_out() {
        assert_eq!(
            marked("dense<…8 values…> \"…9 bytes…\""),
            "[keyword dense]<[folded …8 values…]> [folded \"…9 bytes…\"]"
        );
    }

    #[test]
    fn pieces_add_up_to_any_line() {
        let line = "\u{feff}%é = \"a.b\"(🙂) …1 / \"open\\\" 1.0e-3 …";
        for (end, _) in line.char_indices() {
            for part in [&line[..end], &line[end..]] {
                assert_eq!(pieces(part).into_iter().map(|(_, text)| text).collect::<String>(), part);
            }
        }
    }
}
