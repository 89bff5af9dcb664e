//! Colours MLIR for the editor and the stages. No token spans two lines, so any line can be coloured alone.

/// A piece of a line, with its CSS class. Plain text has the empty class.
pub type Token<'a> = (&'static str, &'a str);

/// The tokens of `line`, which add up to all of it.
pub fn tokens(line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = line;
    let mut plain = 0;
    while let Some((before, here)) = rest.split_at_checked(plain).filter(|(_, here)| !here.is_empty()) {
        let (class, length) = classify(here);
        match here.split_at_checked(length) {
            Some((text, after)) if !class.is_empty() => {
                tokens.extend([("", before), (class, text)]);
                (rest, plain) = (after, 0);
            }
            _ => plain += length,
        }
    }
    tokens.push(("", rest));
    tokens.retain(|(_, text)| !text.is_empty());
    tokens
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

/// The class and the length in bytes of the token that `text` starts with.
fn classify(text: &str) -> (&'static str, usize) {
    let Some(first) = text.chars().next() else { return ("", 0) };
    let length_while = |belongs: fn(char) -> bool| {
        text.char_indices().skip(1).find(|&(_, next)| !belongs(next)).map_or(text.len(), |(end, _)| end)
    };
    match first {
        '/' if text.starts_with("//") => ("token-comment", text.len()),
        '"' => classify_string(text),
        '…' => ("token-folded", text.match_indices('…').nth(1).map_or(text.len(), |(at, end)| at + end.len())),
        '%' => ("token-value", length_while(|next| is_name(next) || next == '#')),
        '@' | '^' | '#' => ("token-symbol", length_while(is_name)),
        '!' => ("token-type", length_while(is_name)),
        '0'..='9' | '?' => {
            let length = length_while(|next| is_name(next) || matches!(next, '?' | '+' | '-'));
            let is_shape = text.get(..length).is_some_and(|word| word.contains('x') && !word.starts_with("0x"));
            (if is_shape { "token-type" } else { "token-number" }, length)
        }
        _ if is_name(first) => {
            let length = length_while(is_name);
            if let Some(length) = plain_shaped_type(text, length) {
                return ("token-type", length);
            }
            (text.get(..length).map_or("", classify_word), length)
        }
        _ => ("", first.len_utf8()),
    }
}

/// The length of a type such as `tensor<4x?xf32>`. Lines are full of them, so each is drawn as one piece.
fn plain_shaped_type(text: &str, word: usize) -> Option<usize> {
    let (container, rest) = text.split_at_checked(word)?;
    let inside = rest.strip_prefix('<').filter(|_| matches!(container, "tensor" | "memref"))?;
    let after = inside.trim_start_matches(|next| is_name(next) || matches!(next, '?' | '*')).strip_prefix('>')?;
    Some(text.len() - after.len())
}

fn classify_string(text: &str) -> (&'static str, usize) {
    let mut escaped = false;
    let closing = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    let length = closing.map_or(text.len(), |at| at + 2);
    let is_generic_op = text.get(length..).is_some_and(|after| after.starts_with('('));
    let class = match text.trim_start_matches('"').split_once('.') {
        Some((dialect, _)) if is_generic_op => dialect_class(dialect),
        _ if text.starts_with("\"…") => "token-folded",
        _ => "token-string",
    };
    (class, length)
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

fn is_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(line: &str) -> String {
        let mark = |(class, text): Token| match class.split_once('-') {
            Some((_, kind)) => format!("[{kind} {text}]"),
            None => text.to_owned(),
        };
        tokens(line).into_iter().map(mark).collect()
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
    fn tokens_add_up_to_any_line() {
        let line = "\u{feff}%é = \"a.b\"(🙂) …1 / \"open\\\" 1.0e-3 …";
        for (end, _) in line.char_indices() {
            for part in [&line[..end], &line[end..]] {
                assert_eq!(tokens(part).into_iter().map(|(_, text)| text).collect::<String>(), part);
            }
        }
    }
}
