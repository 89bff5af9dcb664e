//! Reads an op's properties by its layout, and gives them their names.
//!
//! A layout must use up the stored bytes exactly. So an op that has gained or lost a property is refused.

use super::cursor::Cursor;
use super::entries::Entries;
use super::layouts::{Field, Storage, layouts_of};
use super::producer::{Feature, RELEASES};
use crate::diagnostic::{Code, Reason, Result, reason};
use crate::dialects::GRAMMAR;
use crate::ir::Attr;
use crate::sorting::Sorting;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Properties {
    /// What stands between `<` and `>`.
    pub inherent: String,
    /// `name = value` for each that MLIR 22 has and the op's row does not declare. The parser keeps those only among the
    /// other attributes, where MLIR takes them too.
    pub others: Vec<String>,
    pub are_later: bool,
}

#[derive(Default)]
pub struct Reader {
    layouts: FxHashMap<String, Vec<Vec<Field>>>,
}

/// A property as it is stored.
enum Stored {
    Absent,
    Attribute(u64),
    Text(String),
}

impl Reader {
    pub fn read(
        &mut self,
        op: &str,
        was_registered: bool,
        mut from: Cursor,
        entries: &mut Entries,
    ) -> Result<Properties> {
        if !was_registered {
            return Ok(Properties { inherent: entries.attr(&mut from)?.to_string(), ..Properties::default() });
        }
        let (producer, shown) = (entries.container.producer, op.escape_debug());
        if producer.is_before(*RELEASES.start()) {
            let (first, last) = RELEASES.into_inner();
            return Err(with_way_out(reason!(
                "it stores ops' properties without their names, and Stepdown knows their order only for LLVM {first} to {last}"
            )));
        }
        let has_native_segments = producer.has(Feature::NativeSegmentSizes);
        let layouts = self.layouts.entry(op.to_owned()).or_insert_with(|| {
            let mut layouts = layouts_of(op);
            layouts.iter_mut().for_each(|fields| fields.order_by_key(|field| rank(field, has_native_segments)));
            layouts
        });
        let fitting = layouts.iter().find_map(|fields| Some((fields, stored(fields, from, has_native_segments).ok()?)));
        let Some((fields, values)) = fitting else {
            return Err(with_way_out(match layouts.is_empty() {
                true => {
                    reason!("Stepdown does not know the properties of '{shown}', which are stored without their names")
                        .coded(Code::UnknownDialect)
                }
                false => reason!("the properties of '{shown}' are damaged, or are not those that it has in MLIR 22"),
            }));
        };

        let (mut properties, mut inherent, spec) = (Properties::default(), Vec::new(), GRAMMAR.kind(op).spec());
        for (field, value) in fields.iter().zip(values) {
            let value = match value {
                Stored::Absent => continue,
                Stored::Attribute(index) => entries.attr_at(&from, index)?.to_string(),
                Stored::Text(text) => text,
            };
            // A later switch that is off leaves the op as MLIR 22 has it.
            if field.is_later && value == Attr::bool(false).to_string() {
                continue;
            }
            properties.are_later |= field.is_later;
            let is_inherent = field.is_later || spec.is_none_or(|spec| spec.is_inherent(field.name));
            if is_inherent { &mut inherent } else { &mut properties.others }.push(format!("{} = {value}", field.name));
        }
        if !inherent.is_empty() {
            properties.inherent = format!("{{{}}}", inherent.join(", "));
        }
        Ok(properties)
    }
}

fn with_way_out(refusal: Reason) -> Reason {
    refusal.help("have its producer write it again with --emit-bytecode-version=4, which keeps the names, or as text")
}

/// Attributes come first. In version 5 of the format, the segments' sizes are one of them.
fn rank(field: &Field, has_native_segments: bool) -> u8 {
    match field.storage {
        Storage::Segments(_) if has_native_segments => 2,
        Storage::Mask | Storage::Flag => 1,
        _ => 0,
    }
}

fn stored(fields: &[Field], mut from: Cursor, has_native_segments: bool) -> Result<Vec<Stored>> {
    let value = |field: &Field| {
        Ok(match field.storage {
            Storage::Segments(count) if has_native_segments => {
                Stored::Text(Attr::i32s(&segment_sizes(&mut from, count)?).to_string())
            }
            Storage::Attribute | Storage::Segments(_) => Stored::Attribute(from.number()?),
            Storage::OptionalAttribute => match from.flagged()? {
                (index, true) => Stored::Attribute(index),
                (index, false) => {
                    from.require(index == 0, "an absent property has a value").map(|()| Stored::Absent)?
                }
            },
            Storage::Mask => Stored::Text(format!("{} : i32", from.number()?)),
            Storage::Flag if from.byte()? == 0 => Stored::Absent,
            Storage::Flag => Stored::Text(Attr::Unit.to_string()),
        })
    };
    let values = fields.iter().map(value).collect::<Result<_>>()?;
    from.finish()?;
    Ok(values)
}

/// Either all sizes, or those that are not 0, each with its position in its low bits.
fn segment_sizes(from: &mut Cursor, count: usize) -> Result<Vec<i64>> {
    const WRONG: &str = "the sizes of an op's segments do not fit it";
    let (stated, is_sparse) = from.flagged()?;
    let position_bits = if is_sparse && stated > 0 { from.number()? } else { 0 };
    from.require(position_bits <= 8 && if is_sparse { stated <= count as u64 } else { stated == count as u64 }, WRONG)?;
    let mut sizes = vec![0; count];
    for next in 0..stated {
        let number = from.number()?;
        let position = if is_sparse { number & ((1 << position_bits) - 1) } else { next };
        let size = i32::try_from(number >> position_bits).map_err(|_| from.damaged(WRONG))?;
        *sizes.get_mut(position as usize).ok_or_else(|| from.damaged(WRONG))? = size.into();
    }
    Ok(sizes)
}
