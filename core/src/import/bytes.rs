//! A file's bytes as text.
//!
//! Text is UTF-8, unless a byte-order mark says UTF-16. A byte that fits neither becomes U+FFFD, which does no harm in a
//! comment; anywhere else [`undecoded`] finds it, so that it never changes a module in silence.

use super::lexer::{Kind, tokens};
use super::log;
use crate::diagnostic::{Result, ensure, reason};
use std::borrow::Cow;
use std::ops::Range;

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

/// The text of the file `name`, without what a terminal or a log has added to it.
pub fn text_of(name: &str, bytes: Vec<u8>) -> Result<String> {
    if bytes.starts_with(BYTECODE_MAGIC) {
        return Err(reason!("{name} is MLIR bytecode").help("convert it with 'mlir-opt FILE.mlirbc -o FILE.mlir'"));
    }
    let text = match encoding_rs::UTF_8.decode(&bytes).0 {
        // Weights make a file large, so its buffer is used again.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|error| reason!("cannot read {name}: {error}"))?
        }
        text => text.into_owned(),
    };
    ensure!(
        memchr::memchr(0, text.as_bytes()).is_none(),
        "{name} is a binary file, or UTF-16 without a byte-order mark; Stepdown reads MLIR as text"
    );
    Ok(log::undecorated(&text).unwrap_or(text))
}

/// The first character outside comments that stands for bytes which could not be decoded.
pub fn undecoded(text: &str) -> Option<Range<usize>> {
    const MARK: &str = "\u{fffd}";
    memchr::memmem::find(text.as_bytes(), MARK.as_bytes())?;
    let mut code = tokens(text).filter(|token| token.kind != Kind::Comment);
    code.find_map(|token| Some(token.offset + token.text.find(MARK)?)).map(|start| start..start + MARK.len())
}
