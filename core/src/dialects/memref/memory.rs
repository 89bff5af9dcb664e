//! Ops that allocate, free, read and write memory.

use super::{ALIGNMENT, ANY_MEMREF, RANKED_MEMREF};
use crate::dialects::row::{Row, implied, one, op};
use crate::dialects::rules::{ANY, BOOL_ATTR, indices};
use crate::ir::{Attr, AttrSpec, Traits};

const ACCESS: &[AttrSpec] = &[implied("nontemporal", BOOL_ATTR, || Attr::bool(false)), ALIGNMENT];

pub const ROWS: &[Row] = &[
    op("memref.alloc")
        .doc("Allocates a buffer on the heap, with undefined contents.")
        .operands(&[indices("dynamicSizes"), indices("symbolOperands")])
        .results(&[one("memref", RANKED_MEMREF)])
        .attributes(&[ALIGNMENT])
        .is(Traits::REMOVABLE)
        .template("($dynamicSizes){{[$symbolOperands]}}$attrs : $type(memref)")
        .result_name(|_, _| Some("alloc".into())),
    op("memref.dealloc")
        .doc("Frees a buffer that memref.alloc gave.")
        .operands(&[one("memref", ANY_MEMREF)])
        .template(" $memref$attrs : $type(memref)"),
    op("memref.load")
        .doc("Reads the element of a buffer at the given indices.")
        .operands(&[one("memref", RANKED_MEMREF), indices("indices")])
        .results(&[one("result", ANY).element_of("memref")])
        .attributes(ACCESS)
        .is(Traits::REMOVABLE)
        .template(" $memref[$indices]$attrs : $type(memref)"),
    op("memref.store")
        .doc("Writes the element of a buffer at the given indices.")
        .operands(&[one("value", ANY).element_of("memref"), one("memref", RANKED_MEMREF), indices("indices")])
        .attributes(ACCESS)
        .template(" $value, $memref[$indices]$attrs : $type(memref)"),
    op("memref.copy")
        .doc("Copies every element of one buffer into another of the same sizes.")
        .operands(&[one("source", ANY_MEMREF), one("target", ANY_MEMREF)])
        .template(" $source, $target$attrs : $type(source) to $type(target)"),
];
