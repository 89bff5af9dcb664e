//! Splits a file into its sections, and those into the tables that ops refer to by index. Nothing is copied.

use super::cursor::Cursor;
use super::producer::{Feature, Producer};
use crate::diagnostic::{Result, ensure};

const STRINGS: u8 = 0;
const DIALECTS: u8 = 1;
const ENTRIES: u8 = 2;
const ENTRY_SIZES: u8 = 3;
pub const OPS: u8 = 4;
const RESOURCES: u8 = 5;
const RESOURCE_SIZES: u8 = 6;
const PROPERTIES: u8 = 8;

pub const BUILTIN: &str = "builtin";
/// LLVM 24 states this version of the builtin dialect's encodings, and 22 states none.
const NEWEST_BUILTIN: u64 = 1;

pub struct Container<'b> {
    pub producer: &'b Producer,
    pub strings: Vec<&'b [u8]>,
    dialects: Vec<&'b str>,
    pub op_names: Vec<OpName<'b>>,
    pub attributes: Vec<Entry<'b>>,
    pub types: Vec<Entry<'b>>,
    pub properties: Vec<Cursor<'b>>,
    pub resources: Vec<Resource<'b>>,
    pub ops: Cursor<'b>,
}

pub struct OpName<'b> {
    pub dialect: &'b str,
    pub mnemonic: &'b str,
    /// Whether the producer knew the op. If not, its properties are one attribute.
    pub was_registered: bool,
}

/// An attribute or a type.
pub struct Entry<'b> {
    pub dialect: &'b str,
    /// Whether it is in its dialect's own encoding, or else text.
    pub is_encoded: bool,
    pub bytes: Cursor<'b>,
}

pub struct Resource<'b> {
    pub name: &'b str,
    /// The alignment and the data behind a `dense_resource`. Elided data, and other dialects' resources, have none.
    pub blob: Option<(u32, &'b [u8])>,
}

impl<'b> Container<'b> {
    pub fn read(mut file: Cursor<'b>, producer: &'b Producer) -> Result<Self> {
        let mut sections = [None; PROPERTIES as usize + 1];
        while !file.is_at_end() {
            let (id, section) = file.section()?;
            let slot = sections.get_mut(usize::from(id)).filter(|slot| slot.is_none());
            *slot.ok_or_else(|| section.damaged("a section is of no known kind, or comes twice"))? = Some(section);
        }
        let section = |id: u8| sections[usize::from(id)].ok_or_else(|| file.damaged("a section is missing"));
        let mut container = Self {
            producer,
            strings: strings(section(STRINGS)?)?,
            dialects: Vec::new(),
            op_names: Vec::new(),
            attributes: Vec::new(),
            types: Vec::new(),
            properties: Vec::new(),
            resources: Vec::new(),
            ops: section(OPS)?,
        };
        container.read_dialects(section(DIALECTS)?)?;
        container.read_entries(section(ENTRY_SIZES)?, section(ENTRIES)?)?;
        if producer.has(Feature::Properties) {
            container.properties = section(PROPERTIES)?.list(Cursor::sized)?;
        }
        if section(RESOURCE_SIZES).or(section(RESOURCES)).is_ok() {
            container.read_resources(section(RESOURCE_SIZES)?, section(RESOURCES)?)?;
        }
        Ok(container)
    }

    /// The string at `index` as a name. Its length is bounded, since any number of entries may share it.
    fn name(&self, from: &Cursor, index: u64) -> Result<&'b str> {
        const LONGEST: usize = crate::limits::BYTECODE_NAME_BYTES;
        let bytes = *from.look_up(&self.strings, index)?;
        ensure!(bytes.len() <= LONGEST, Limit, "a name is longer than the limit of {LONGEST} bytes");
        from.utf8(bytes)
    }

    fn read_dialects(&mut self, mut from: Cursor<'b>) -> Result {
        self.dialects = from.list(|from| {
            let (name, has_version) = from.flagged_if(self.producer.has(Feature::DialectVersions), false)?;
            let name = self.name(from, name)?;
            if has_version {
                let (_, mut version) = from.section()?;
                ensure!(
                    name != BUILTIN || version.number()? <= NEWEST_BUILTIN,
                    "its builtin types and attributes are in a later encoding than that of LLVM 24"
                );
            }
            Ok(name)
        })?;
        // The total of the ops' names came with the same version.
        if self.producer.has(Feature::OptionalArgumentLocations) {
            from.number()?;
        }
        while !from.is_at_end() {
            let dialect = *from.entry_of(&self.dialects)?;
            let names = from.list(|from| {
                let (name, was_registered) = from.flagged_if(self.producer.has(Feature::Properties), false)?;
                Ok(OpName { dialect, mnemonic: self.name(from, name)?, was_registered })
            })?;
            self.op_names.extend(names);
        }
        Ok(())
    }

    fn read_entries(&mut self, mut sizes: Cursor<'b>, mut data: Cursor<'b>) -> Result {
        let (attributes, types) = (sizes.number()?, sizes.number()?);
        while !sizes.is_at_end() {
            let dialect = *sizes.entry_of(&self.dialects)?;
            self.attributes.extend(sizes.list(|sizes| {
                let (size, is_encoded) = sizes.flagged()?;
                Ok(Entry { dialect, is_encoded, bytes: data.take(size)? })
            })?);
        }
        let is_complete = attributes.checked_add(types) == Some(self.attributes.len() as u64);
        sizes.require(is_complete, "the attributes and types are not as many as stated")?;
        self.types = self.attributes.split_off(attributes as usize);
        Ok(())
    }

    /// The groups of other tools come first, and are no part of the IR.
    fn read_resources(&mut self, mut sizes: Cursor<'b>, mut data: Cursor<'b>) -> Result {
        sizes.list(|sizes| sizes.number().and_then(|_| self.resource_group(sizes, &mut data, false)).map(drop))?;
        while !sizes.is_at_end() {
            let is_builtin = *sizes.entry_of(&self.dialects)? == BUILTIN;
            let group = self.resource_group(&mut sizes, &mut data, is_builtin)?;
            self.resources.extend(group);
        }
        Ok(())
    }

    fn resource_group(&self, sizes: &mut Cursor, data: &mut Cursor<'b>, is_builtin: bool) -> Result<Vec<Resource<'b>>> {
        const BLOB: u8 = 0;
        sizes.list(|sizes| {
            let (name, size, kind) = (sizes.number()?, sizes.number()?, sizes.byte()?);
            let bytes = data.take(size)?;
            let has_blob = is_builtin && kind == BLOB && size > 0;
            Ok(Resource { name: self.name(sizes, name)?, blob: has_blob.then(|| blob(bytes)).transpose()? })
        })
    }
}

/// The lengths come last to first, and each counts a closing zero.
fn strings(mut from: Cursor<'_>) -> Result<Vec<&[u8]>> {
    let lengths = from.list(Cursor::number)?;
    let string = |&length: &u64| {
        let string = from.take(length)?;
        string.rest().strip_suffix(&[0]).ok_or_else(|| string.damaged("a string has no end"))
    };
    lengths.iter().rev().map(string).collect()
}

fn blob(mut from: Cursor<'_>) -> Result<(u32, &[u8])> {
    let (alignment, size) = (from.number()?, from.number()?);
    from.align(alignment)?;
    let data = from.take(size)?.rest();
    from.finish()?;
    Ok((alignment.try_into().map_err(|_| from.damaged("an alignment is too large"))?, data))
}
