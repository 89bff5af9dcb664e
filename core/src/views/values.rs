//! A value's type, elements, definition and uses, as lines of a stage.

use super::extents::extents;
use super::listing::{PartOp, Pick, Viewer};
use crate::diagnostic::abridged;
use crate::dialects::memref;
use crate::eval::storage_type;
use crate::import::lexer;
use crate::ir::{Attr, Def, Dense, OpView, Traits, Type, Value, ValueView};
use crate::sorting::Sorting;
use serde::{Deserialize, Serialize};

/// Uses past these are only counted.
const LISTED_USES: usize = 8;
/// A constant with more elements is not spelled, unless they are all the same.
const SPELLED_ELEMENTS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueFacts {
    pub name: String,
    pub ty: String,
    pub is_constant: bool,
    /// The elements of a small constant: `-128`, or `[1, 2]`.
    pub constant: Option<String>,
    pub is_argument: bool,
    /// The op that gives it, or whose block takes it.
    pub definition: Option<Mention>,
    pub uses: Vec<Mention>,
    pub use_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mention {
    pub line: usize,
    pub op: String,
}

/// The value that is written as `name` on that line.
pub(crate) fn printed_value(viewer: Viewer, Pick { stage, line }: Pick, name: &str) -> Option<ValueFacts> {
    let listing = viewer.listing(stage)?;
    let owner = listing.op_at(line)?;
    let op = viewer.op(stage, owner)?;
    let values = values_named_by(op);
    let names = viewer.names(op, &values);

    // `%0:2` defines `%0#0`. Sibling regions reuse their names, each on a later line of the op.
    let is_meant = |known: &str| known == name || known.strip_suffix("#0") == Some(name);
    let mut meant: Vec<_> = values.into_iter().zip(names).filter(|(_, known)| is_meant(known)).collect();
    meant.dedup();
    let own_lines = listing.text.lines().zip(&listing.owners).take(line).filter(|&(_, &op)| op == Some(owner));
    let declared_above = own_lines.filter(|(text, _)| declares(text, name)).count();
    let (value, name) = meant.get(declared_above).or(meant.last())?.clone();
    Some(facts(op.module.value(value), name, &|op| listing.line_of(PartOp { part: owner.part, op: op.id })))
}

/// The value that the user's own text calls `name`, on a line that counts from 1. Its mentions are in that text.
pub(crate) fn written_value(viewer: Viewer, line: u32, name: &str) -> Option<ValueFacts> {
    let (source, lines) = (&viewer.stages.source.text, viewer.stages.lines());
    let extents = extents(viewer, &lines);
    // A block's label comes under the last op of the block before, but belongs to an op around that.
    let op = viewer.op(0, extents.iter().rfind(|extent| extent.first <= line)?.op)?;
    let candidates = std::iter::once(op).chain(op.ancestors()).flat_map(values_named_by);
    let value = candidates.map(|value| op.module.value(value)).find(|&value| is_written_as(value, name, source))?;
    Some(facts(value, name.to_owned(), &|op| Some(lines.place(op.span()).line as usize - 1)))
}

/// What the user's text calls a value of the input. `None` for one that the upgrade or an op's syntax has made.
pub(super) fn written_name(value: ValueView, source: &str) -> Option<String> {
    let span = value.loc()?.span;
    let written = source.get(span.start as usize..span.end as usize)?;
    let name = match value.def() {
        Def::Result(op, index) => {
            // The ops that an upgrade makes of one all have its place, and the last that computes has its results.
            let op = value.module.op(op);
            let is_helper = op.has(Traits::CONSTANT) && !written.contains("const");
            if is_helper || op.next().is_some_and(|next| next.span() == span) {
                return None;
            }
            let mut names = result_names(line_before(op, source)?).skip(index as usize);
            match (names.next()?, names.next()) {
                ((label, 0), None | Some((_, 0))) => label.to_owned(),
                ((label, position), _) => format!("{label}#{position}"),
            }
        }
        _ => written.to_owned(),
    };
    (name.starts_with('%') && !name.contains(char::is_whitespace)).then_some(name)
}

/// The elements of a constant, or of a constant global. Those of a resource are copied, so it may have only `most`.
pub(super) fn elements_of(value: ValueView, most: usize) -> Option<Dense> {
    let of_global = || {
        let op = value.defined_by(memref::GET_GLOBAL)?;
        let global = op.ancestors().find_map(|outer| op.module.symbol(outer.id, op.attr("name")?.as_symbol()?))?;
        global.attr("initial_value").filter(|_| global.flag("constant"))
    };
    match value.constant().or_else(of_global)? {
        Attr::Dense(dense) => Some(Dense::clone(dense)),
        scalar @ (Attr::Int(..) | Attr::Float(_)) => {
            Some(Dense::splat(Type::tensor(&[], &scalar.ty()?), scalar.clone()))
        }
        Attr::Resource(name, ty) => {
            let bytes = value.module.resource(name)?;
            let ty = Type::tensor(ty.static_shape()?, &storage_type(ty.element()));
            let count = bytes.len() / Dense::element_size(ty.element());
            (count <= most).then(|| Dense::from_bytes(ty, bytes.to_vec())).filter(|it| it.count() == count as u64)
        }
        _ => None,
    }
}

fn spelled_constant(value: ValueView) -> Option<String> {
    let dense = elements_of(value, SPELLED_ELEMENTS).filter(|it| !matches!(it.ty().element(), Type::Complex(_)))?;
    let spelled = |index| match dense.get(index) {
        Attr::Float(float) if float.kind.width() >= 64 => Some(format!("{:?}", float.value())),
        Attr::Float(float) => Some(format!("{:?}", float.value() as f32)),
        Attr::Int(bit, Type::I1) => Some((bit != 0).to_string()),
        other => Some(other.as_int()?.to_string()),
    };
    match dense.count() {
        1 => spelled(0),
        count if count <= SPELLED_ELEMENTS as u64 => {
            Some(format!("[{}]", (0..count as usize).map(spelled).collect::<Option<Vec<_>>>()?.join(", ")))
        }
        _ => Some(format!("{} throughout", spelled(0).filter(|_| dense.is_splat())?)),
    }
}

fn values_named_by(op: OpView) -> Vec<Value> {
    let blocks = op.regions().iter().flat_map(|&region| op.module.blocks(region));
    let arguments = blocks.flat_map(|&block| op.module.arguments(block).iter().copied());
    op.result_ids().into_iter().chain(op.operand_ids()).chain(arguments).collect()
}

/// The IR keeps no names, so they are read from the source: at an argument's place, or before the op's.
fn is_written_as(value: ValueView, name: &str, source: &str) -> bool {
    let Def::Result(op, index) = value.def() else {
        return value.loc().and_then(|loc| source.get(loc.span.start as usize..loc.span.end as usize)) == Some(name);
    };
    let Some(line) = line_before(value.module.op(op), source) else { return false };
    let (label, position) = name.split_once('#').unwrap_or((name, "0"));
    result_names(line).nth(index as usize) == position.parse().ok().map(|position| (label, position))
}

/// The op's line, up to the `=` after its results.
fn line_before<'s>(op: OpView, source: &'s str) -> Option<&'s str> {
    source.get(..op.span().start as usize)?.trim_end().strip_suffix('=')?.rsplit('\n').next()
}

/// Each result in the list with which a text ends, as its label and its position: `%a, %b:2` has `%a`, `%b#0` and `%b#1`.
fn result_names(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let start = lexer::code(text).filter(|token| token.text == "{").last().map_or(0, |brace| brace.end());
    text[start..].split(',').flat_map(|group| {
        let (label, count) =
            group.split_once(':').map_or((group, Ok(1)), |(label, count)| (label, count.trim().parse()));
        count.into_iter().flat_map(|count| 0..count).map(move |position| (label.trim(), position))
    })
}

/// Whether the line introduces the name: as a block's argument, with its type, or as a loop's, with its first value.
fn declares(line: &str, name: &str) -> bool {
    let tokens: Vec<_> = lexer::code(line).collect();
    tokens.windows(2).any(|pair| match pair {
        [word, next] if word.text == name => next.text == "=" || (next.text == ":" && next.offset == word.end()),
        _ => false,
    })
}

pub(super) fn facts(value: ValueView, name: String, line_of: &dyn Fn(OpView) -> Option<usize>) -> ValueFacts {
    let module = value.module;
    let mention = |op: OpView| Some(Mention { line: line_of(op)?, op: op.name().to_owned() });
    let owner = value.defining_op().or_else(|| Some(module.op(module.block_owner(value.block()?)?)));
    let mut uses: Vec<_> = value.users().filter_map(mention).collect();
    uses.order();
    uses.dedup();
    let use_count = uses.len();
    uses.truncate(LISTED_USES);
    let is_argument = matches!(value.def(), Def::Argument(..));
    let ty = abridged(value.ty().to_string());
    let (is_constant, constant) = (value.is_constant(), spelled_constant(value));
    ValueFacts { name, ty, is_constant, constant, is_argument, definition: owner.and_then(mention), uses, use_count }
}
