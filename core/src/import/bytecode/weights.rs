//! Puts a file's large constants and its resources into the finished text.
//!
//! Until then a large constant is a `dense_resource` without data, which the parser and the printer pass through at no
//! cost. So weights are turned into hex once, and into a text that has its final size from the start.

use super::container::Resource;
use crate::diagnostic::{Result, ensure};
use crate::ir::Attr;
use crate::limits::SOURCE_BYTES;

/// As the printer writes it. No string holds this, since its quotes would be escaped there.
const STAND_IN: [&str; 2] = ["dense_resource<\"\\00weights ", "\">"];
const CHUNK_BYTES: usize = 1 << 15;

pub fn stand_in(index: usize) -> String {
    format!("{}{index}{}", STAND_IN[0], STAND_IN[1])
}

enum Piece<'t> {
    Text(&'t str),
    Hex(&'t [u8]),
}

pub fn put_into(text: &str, weights: &[&[u8]], resources: &[Resource]) -> Result<String> {
    let mut parts = text.split(STAND_IN[0]);
    let mut pieces = Vec::from_iter(parts.next().map(Piece::Text));
    for part in parts {
        let weights_and_rest = |(index, rest): (&str, _)| Some((*weights.get(index.parse::<usize>().ok()?)?, rest));
        pieces.extend(match part.split_once(STAND_IN[1]).and_then(weights_and_rest) {
            Some((bytes, rest)) => {
                vec![Piece::Text("dense<\"0x"), Piece::Hex(bytes), Piece::Text("\">"), Piece::Text(rest)]
            }
            None => vec![Piece::Text(STAND_IN[0]), Piece::Text(part)],
        });
    }

    let blobs = resources.iter().filter_map(|resource| Some((resource.name, resource.blob?)));
    let blobs: Vec<_> = blobs.map(|(name, (alignment, data))| (head_of_blob(name, alignment), data)).collect();
    for (index, (head, data)) in blobs.iter().enumerate() {
        let lead = if index == 0 { "\n{-#\n  dialect_resources: {\n    builtin: {\n" } else { "\",\n" };
        pieces.extend([Piece::Text(lead), Piece::Text(head), Piece::Hex(data)]);
    }
    pieces.extend(blobs.last().map(|_| Piece::Text("\"\n    }\n  }\n#-}\n")));
    joined(&pieces)
}

fn head_of_blob(name: &str, alignment: u32) -> String {
    // A resource's name needs quotes where a symbol's does.
    let symbol = Attr::symbol(name).to_string();
    format!("      {}: \"0x{:08X}", &symbol[1..], alignment.swap_bytes())
}

fn joined(pieces: &[Piece]) -> Result<String> {
    let length = |piece: &Piece| match piece {
        Piece::Text(text) => text.len(),
        Piece::Hex(bytes) => 2 * bytes.len(),
    };
    let total = pieces.iter().map(length).fold(0, usize::saturating_add);
    require_within_limit(total)?;
    let mut text = String::with_capacity(total);
    for piece in pieces {
        match piece {
            Piece::Text(part) => text += part,
            Piece::Hex(bytes) => text.extend(bytes.chunks(CHUNK_BYTES).map(faster_hex::hex_string_upper)),
        }
    }
    Ok(text)
}

pub fn require_within_limit(text_bytes: usize) -> Result {
    ensure!(text_bytes <= SOURCE_BYTES, Limit, "as text, it is larger than the limit of {} MiB", SOURCE_BYTES >> 20);
    Ok(())
}
