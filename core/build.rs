//! Turns Arm's schema of `.tosa` files into the constants of `import/flatbuffer/schema.rs`.
//!
//! The generators of planus and of flatc write `unsafe` code, with a reader and a builder for each of 110 tables. The
//! reader needs only the numbers of the enums' cases and the slots of the tables' fields.
//!
//! It also sets the size of the command's stack on Windows.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

const SCHEMA: &str = "schema/tosa.fbs";

/// What Linux and macOS give the main thread, and what `limits::NESTING` is tested with. Windows gives 1 MiB.
const STACK_BYTES: usize = 8 << 20;

/// An enum, a union or a table.
struct Declaration<'s> {
    keyword: &'s str,
    members: Vec<&'s str>,
}

type Schema<'s> = BTreeMap<&'s str, Declaration<'s>>;

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        let flag = if std::env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{STACK_BYTES}");
    }
    write_schema()
}

fn write_schema() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SCHEMA}");
    let text = std::fs::read_to_string(SCHEMA)?;
    let text: String = text.lines().flat_map(|line| [before(line, &['/']), " "]).collect();
    let schema: Schema = text.split('}').filter_map(declaration).collect();
    let mut code = String::new();
    for (name, Declaration { keyword, members }) in &schema {
        match *keyword {
            "enum" => write_enum(&mut code, name, members)?,
            "union" => write_union(&mut code, name, members, &schema)?,
            _ => write_table(&mut code, name, members, &schema)?,
        }
    }
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo gave no OUT_DIR")?);
    Ok(std::fs::write(folder.join("tosa_schema.rs"), code)?)
}

/// From `table Name { a: int32; b: bool;`, before which may stand statements that end in `;`.
fn declaration(text: &str) -> Option<(&str, Declaration<'_>)> {
    let (head, body) = text.split_once('{')?;
    let (keyword, name) = head.rsplit(';').next()?.trim().split_once(' ')?;
    let members = body.split([',', ';']).map(str::trim).filter(|member| !member.is_empty()).collect();
    Some((before(name, &[':']), Declaration { keyword, members }))
}

fn before<'s>(text: &'s str, ends: &[char]) -> &'s str {
    text.split_once(ends).map_or(text, |(start, _)| start).trim()
}

/// The name and the type in `name: type = default (attributes)`.
fn field(member: &str) -> Result<(&str, &str), String> {
    let (name, rest) = member.split_once(':').ok_or(format!("'{member}' is no field"))?;
    Ok((name.trim(), before(rest, &['=', '('])))
}

fn write_enum(code: &mut String, name: &str, members: &[&str]) -> Result<(), Box<dyn Error>> {
    let (mut cases, mut next) = (Vec::new(), 0);
    writeln!(code, "pub mod {name} {{")?;
    for member in members {
        let number: u32 = member.split_once('=').map_or(Ok(next), |(_, number)| number.trim().parse())?;
        let case = before(member, &['=']);
        writeln!(code, "    pub const {case}: u32 = {number};")?;
        cases.push((number, case));
        next = number + 1;
    }
    Ok(writeln!(code, "    pub const CASES: super::Cases = &{cases:?};\n}}")?)
}

/// A union's field takes two slots, the first of them for its tag.
fn write_table(code: &mut String, name: &str, members: &[&str], schema: &Schema) -> Result<(), Box<dyn Error>> {
    let mut slots = 0..;
    writeln!(code, "pub mod {name} {{")?;
    for member in members {
        let (name, ty) = field(member)?;
        let is_union = schema.get(ty).is_some_and(|declared| declared.keyword == "union");
        let name = name.trim_start_matches('_').to_uppercase();
        for (suffix, slot) in ["_TAG", ""].iter().skip(usize::from(!is_union)).zip(&mut slots) {
            writeln!(code, "    pub const {name}{suffix}: usize = {slot};")?;
        }
    }
    Ok(writeln!(code, "}}")?)
}

/// The fields of each of its tables, by tag. The tag 0 stands for no table.
fn write_union(code: &mut String, name: &str, members: &[&str], schema: &Schema) -> Result<(), Box<dyn Error>> {
    writeln!(code, "pub const {}_FIELDS: &[&[(&str, Field)]] = &[\n    &[],", name.to_uppercase())?;
    for table in members {
        write!(code, "    &[")?;
        for member in &schema.get(table).ok_or(format!("there is no table {table}"))?.members {
            let (name, ty) = field(member)?;
            let variant = match ty {
                "bool" => "Bool",
                "int32" => "Int",
                "[int32]" => "Ints",
                "[ubyte]" => "Bytes",
                "string" => "Text",
                enumeration => enumeration,
            };
            write!(code, "({name:?}, Field::{variant}), ")?;
        }
        writeln!(code, "],")?;
    }
    Ok(writeln!(code, "];")?)
}
