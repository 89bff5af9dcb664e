//! Writes the constants of tensors, and the trailer of resources.

use super::output::{MARK, hex_chunks};
use super::writer::Writer;
use crate::ir::{Attr, Dense, Module, Type};
use std::rc::Rc;

/// Past this many elements, MLIR writes a constant in hex.
const MOST_LISTED: u64 = 100;
/// Past this many elements, or bytes of a resource, a constant is folded where that is asked for.
pub const MOST_UNFOLDED: u64 = 16;

impl Writer<'_> {
    pub fn elements_without_type(&mut self, elements: &Attr) -> &mut Self {
        match elements {
            Attr::Dense(dense) => self.dense(dense),
            Attr::Resource(name, _) => self.resource(name),
            Attr::Verbatim(text, _) => self.text(text),
            other => self.attr(other),
        }
    }

    pub(super) fn dense(&mut self, dense: &Dense) -> &mut Self {
        let count = if dense.is_splat() { 0 } else { dense.count() };
        if self.options.elide_elements_over.is_some_and(|most| count > most) {
            return self.text("dense_resource<__elided__>");
        }
        self.text("dense<");
        let width = dense.ty().element().width().unwrap_or(0);
        if self.options.fold_constants && count > MOST_UNFOLDED {
            self.display(format_args!("…{count} values…"));
        } else if count <= self.options.hex_elements_over.unwrap_or(MOST_LISTED) || width > 64 {
            self.element_lists(dense);
        } else if width == 1 {
            let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
            self.hex(&dense.bytes().chunks(8).map(pack).collect::<Vec<_>>().into());
        } else {
            self.hex(dense.shared_bytes());
        }
        self.text(">")
    }

    pub(super) fn element_lists(&mut self, dense: &Dense) -> &mut Self {
        if dense.is_splat() {
            return self.element(dense, 0);
        }
        // For each axis, how many elements one of its lists holds.
        let sizes = dense.ty().shape().unwrap_or(&[]).iter().rev();
        let spans = sizes.scan(1usize, |span, &size| {
            *span = span.saturating_mul(size as usize);
            Some(*span)
        });
        let spans: Vec<_> = spans.collect();
        let lists_starting_at = |index: usize| spans.iter().take_while(|&&span| index.is_multiple_of(span)).count();
        self.each(0..dense.count() as usize, |w, index| {
            w.text(&"[".repeat(lists_starting_at(index)))
                .element(dense, index)
                .text(&"]".repeat(lists_starting_at(index + 1)))
        })
    }

    fn element(&mut self, dense: &Dense, index: usize) -> &mut Self {
        match dense.ty().element() {
            Type::Complex(_) => {
                self.text("(").scalar(&dense.get(2 * index)).text(",").scalar(&dense.get(2 * index + 1)).text(")")
            }
            _ => self.scalar(&dense.get(index)),
        }
    }

    fn hex(&mut self, bytes: &Rc<Vec<u8>>) -> &mut Self {
        self.text("\"0x");
        if self.options.defer_weights {
            let position = self.weights.len();
            self.weights.push(bytes.clone());
            self.display(format_args!("{MARK}{position}{MARK}"));
        } else {
            self.out.reserve(2 * bytes.len());
            self.out.extend(hex_chunks(bytes));
        }
        self.text("\"")
    }

    pub(super) fn resource(&mut self, name: &Rc<str>) -> &mut Self {
        self.resources.insert(name.clone());
        self.text("dense_resource<").name(name).text(">")
    }

    /// The data of the resources that were mentioned, in the order of their first mention.
    pub(super) fn resource_trailer(&mut self, module: &Module) {
        let (names, most) = (std::mem::take(&mut self.resources), self.options.elide_resources_over);
        let blobs = names.iter().filter_map(|name| Some((name, module.resources.get(name)?)));
        let blobs: Vec<_> =
            blobs.filter(|(_, blob)| most.is_none_or(|most| 2 * blob.len() as u64 + 4 <= most)).collect();
        for (index, (name, blob)) in blobs.iter().enumerate() {
            self.text(if index == 0 { "\n{-#\n  dialect_resources: {\n    builtin: {\n" } else { ",\n" });
            self.text("      ").name(name).text(": ");
            let data = blob.len().saturating_sub(4);
            match self.options.fold_constants && data as u64 > MOST_UNFOLDED {
                true => self.display(format_args!("\"…{data} bytes…\"")),
                false => self.hex(blob),
            };
        }
        if !blobs.is_empty() {
            self.text("\n    }\n  }\n#-}\n");
        }
    }
}
