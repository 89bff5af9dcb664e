//! One line of text that drives both the parser and the printer of an op.

use super::{Operand, Parser, Printer};
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::ir::{
    Attr, AttrRule, AttrSpec, Count, DYNAMIC, NewOp, OpSpec, OpView, Presence, SEGMENT_SIZES, Slot, Tie, Type,
};

/// A template is printed as it is written, spaces and all, except for these:
///
/// | Notation | Stands for |
/// | --- | --- |
/// | `$name` | the operands of that slot, or that attribute, region or successor |
/// | `$type(name)` | the types of an operand or result slot; those left out follow from the slots' ties |
/// | `$mixed(slot, array)` | `%a, 4`: the `array<i64>` attribute, with the slot's next operand for each dynamic entry |
/// | `$signature` | `(operand types) -> result types` |
/// | `$attrs`, `$attributes` | ` {...}` and ` attributes {...}`: the attributes not written elsewhere, if any |
/// | `{{...}}` | a part that is there only if the first `$` item in it is |
///
/// An attribute is written compactly: an enum as a word (flags in `<>`), a dense array as `[1, 2]`, an integer without
/// its type where that is `i64`, and a unit attribute as nothing, so that `{{ nofold$nofold}}` is a keyword.
/// The template of `tensor.extract` is ` $tensor[$indices]$attrs : $type(tensor)`.
pub struct Template {
    pieces: Vec<Piece>,
    /// The attributes that `$attrs` leaves out.
    written: Vec<&'static str>,
}

enum Piece {
    /// What is printed, and its tokens.
    Text(&'static str, Vec<&'static str>),
    Operands(usize),
    Attribute(&'static AttrSpec),
    Region(usize),
    Successor(usize),
    /// An index into the operand slots followed by the result slots.
    Types(usize),
    Mixed(usize, &'static str),
    Signature,
    Attrs {
        keyword: bool,
    },
    Optional(Vec<Piece>),
}

fn slots(spec: &OpSpec) -> impl Iterator<Item = &'static Slot> + use<> {
    spec.operands.iter().chain(spec.results)
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
}

impl Template {
    pub(super) fn compile(text: &'static str, spec: &'static OpSpec) -> Result<Self, String> {
        let mut template = Self { pieces: Vec::new(), written: vec![SEGMENT_SIZES] };
        template.pieces =
            template.compile_pieces(text, spec).map_err(|rest| format!("cannot make sense of '{rest}'"))?;
        Ok(template)
    }

    fn compile_pieces(&mut self, mut rest: &'static str, spec: &'static OpSpec) -> Result<Vec<Piece>, &'static str> {
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let piece;
            (piece, rest) = if let Some(group) = rest.strip_prefix("{{") {
                let (inside, after) = group.split_once("}}").ok_or(rest)?;
                (Piece::Optional(self.compile_pieces(inside, spec)?), after)
            } else if let Some(item) = rest.strip_prefix('$') {
                self.compile_item(item, spec).ok_or(rest)?
            } else {
                let end = rest.find('$').into_iter().chain(rest.find("{{")).min().unwrap_or(rest.len());
                (Piece::Text(&rest[..end], tokens(&rest[..end])), &rest[end..])
            };
            pieces.push(piece);
        }
        Ok(pieces)
    }

    fn compile_item(&mut self, item: &'static str, spec: &'static OpSpec) -> Option<(Piece, &'static str)> {
        let (name, rest) = item.split_at(word_length(item));
        let operand = |name: &str| spec.operands.iter().position(|slot| slot.name == name);
        let position = |names: &[&str]| names.iter().position(|known| *known == name);
        let piece = match (name, rest.strip_prefix('(').and_then(|rest| rest.split_once(')'))) {
            ("type", Some((slot, rest))) => {
                return Some((Piece::Types(slots(spec).position(|s| s.name == slot)?), rest));
            }
            ("mixed", Some((arguments, rest))) => {
                let (slot, array) = arguments.split_once(", ")?;
                self.written.push(array);
                return Some((Piece::Mixed(operand(slot)?, spec.attribute(array)?.name), rest));
            }
            ("signature", _) => Piece::Signature,
            ("attrs" | "attributes", _) => Piece::Attrs { keyword: name == "attributes" },
            _ => {
                let attribute = spec.attribute(name).inspect(|attribute| self.written.push(attribute.name));
                (operand(name).map(Piece::Operands))
                    .or(attribute.map(Piece::Attribute))
                    .or(position(spec.regions).map(Piece::Region))
                    .or(position(spec.successors).map(Piece::Successor))?
            }
        };
        Some((piece, rest))
    }

    pub(super) fn print(&self, p: &mut Printer, op: OpView, spec: &OpSpec) {
        self.print_pieces(&self.pieces, p, op, spec);
    }

    fn print_pieces(&self, pieces: &[Piece], p: &mut Printer, op: OpView, spec: &OpSpec) {
        let values = |slot: usize| {
            let (range, is_operand) = match slot.checked_sub(spec.operands.len()) {
                None => (spec.operand_range(slot, op.operands().len(), op.attrs()), true),
                Some(slot) => (spec.result_range(slot, op.results().len()), false),
            };
            range.map(move |index| if is_operand { op.operand(index) } else { op.result(index) })
        };
        let is_there = |piece: &Piece| match piece {
            Piece::Operands(slot) | Piece::Types(slot) => Some(values(*slot).len() > 0),
            Piece::Attribute(attribute) => {
                Some(op.attr(attribute.name).is_some_and(|attr| Some(attr) != attribute.fallback().as_ref()))
            }
            Piece::Region(index) => Some(op.entry(*index).is_some()),
            _ => None,
        };
        for piece in pieces {
            match piece {
                Piece::Text(text, _) => p.text(text),
                Piece::Operands(slot) => p.values(values(*slot)),
                Piece::Types(slot) => p.types(values(*slot).map(|value| value.ty())),
                Piece::Attribute(attribute) => print_attribute(p, op, attribute),
                Piece::Region(index) => p.region(op.regions()[*index], true, true),
                Piece::Successor(index) => p.successor(op.successors()[*index]),
                Piece::Mixed(slot, array) => p.mixed(op.ints(array).unwrap_or(&[]), values(*slot)),
                Piece::Signature => p.signature(op),
                Piece::Attrs { keyword: false } => p.attr_dict(op, &self.written),
                Piece::Attrs { keyword: true } => p.attr_dict_with_keyword(op, &self.written),
                Piece::Optional(inner) => {
                    if inner.iter().find_map(is_there) == Some(true) {
                        self.print_pieces(inner, p, op, spec);
                    }
                    continue;
                }
            };
        }
    }

    pub(super) fn parse(&self, p: &mut Parser, op: &mut NewOp, spec: &'static OpSpec) -> Result {
        let operands = vec![Vec::new(); spec.operands.len()];
        let mut reading = Reading { spec, operands, types: slots(spec).map(|_| None).collect(), signature: None };
        reading.pieces(&self.pieces, p, op)?;
        reading.finish(p, op)
    }
}

/// Words, `->`, and single marks.
fn tokens(mut text: &'static str) -> Vec<&'static str> {
    let mut tokens = Vec::new();
    while let Some(start) = text.find(|c| c != ' ') {
        text = &text[start..];
        let (token, rest) = text.split_at(if text.starts_with("->") { 2 } else { word_length(text).max(1) });
        tokens.push(token);
        text = rest;
    }
    tokens
}

fn print_attribute<'p, 'm>(p: &'p mut Printer<'m>, op: OpView, attribute: &AttrSpec) -> &'p mut Printer<'m> {
    if let (AttrRule::Mask(def), Some(Attr::Int(mask, _))) = (attribute.rule, op.attr(attribute.name)) {
        return p.text("<").write(|w| w.enum_value(def, *mask as u32)).text(">");
    }
    let word = (!matches!(attribute.rule, AttrRule::Where(..))).then(|| op.case(attribute.name).ok());
    match (op.attr_or_default(attribute.name), word.flatten()) {
        (_, Some(word)) => p.text(word),
        (Some(Attr::Enum(def, flags)), _) => p.text("<").write(|w| w.enum_value(def, flags)).text(">"),
        (Some(Attr::DenseArray(_, values)), _) => p.text("[").integers(&values).text("]"),
        (Some(Attr::Int(value, Type::I64)), _) => p.display(value),
        (Some(Attr::Unit) | None, _) => p,
        (Some(attr), _) => p.attr(&attr),
    }
}

/// What has been read of one op, by slot.
struct Reading<'s> {
    spec: &'static OpSpec,
    operands: Vec<Vec<Operand<'s>>>,
    types: Vec<Option<Vec<Type>>>,
    signature: Option<Type>,
}

impl<'s> Reading<'s> {
    fn pieces(&mut self, pieces: &[Piece], p: &mut Parser<'s>, op: &mut NewOp) -> Result {
        for piece in pieces {
            match piece {
                Piece::Text(_, tokens) => tokens.iter().try_for_each(|token| p.expect(token))?,
                Piece::Operands(slot) => {
                    self.operands[*slot] = match self.spec.operands[*slot].count {
                        Count::Many => p.operands()?,
                        Count::Optional if !p.at("%") => Vec::new(),
                        _ => vec![p.operand()?],
                    }
                }
                Piece::Types(slot) => {
                    self.types[*slot] = Some(match slots(self.spec).nth(*slot).map(|slot| slot.count) {
                        // An empty `tosa.yield` prints as `tosa.yield  : `, which MLIR 22 itself cannot read.
                        Some(Count::Many) if p.at("}") => Vec::new(),
                        Some(Count::Many) => p.types()?,
                        _ => vec![p.ty()?],
                    })
                }
                Piece::Attribute(attribute) => op.attrs.set(attribute.name, p.compact_attr(attribute)?),
                Piece::Region(_) => op.regions.push(p.region(&[])?),
                Piece::Successor(_) => op.successors.push(p.successor()?),
                Piece::Mixed(slot, array) => op.attrs.set(*array, Attr::i64s(&p.mixed(&mut self.operands[*slot])?)),
                Piece::Signature => self.signature = Some(p.function_type()?),
                Piece::Attrs { keyword: false } => p.attr_dict(&mut op.attrs)?,
                Piece::Attrs { keyword: true } => p.attr_dict_with_keyword(&mut op.attrs)?,
                Piece::Optional(inner) if starts(inner, p) => self.pieces(inner, p, op)?,
                Piece::Optional(_) => {}
            }
        }
        Ok(())
    }

    /// The type that a slot's tie gives it, following at most `steps` ties.
    fn tied_type(&self, slot: &Slot, op: &NewOp, steps: usize) -> Option<Type> {
        match slot.tie {
            Tie::Free => None,
            Tie::Fixed(ty) => Some(ty()),
            Tie::To(name, derive) => Some(derive(&match slots(self.spec).enumerate().find(|(_, s)| s.name == name) {
                Some((index, _)) if self.types[index].is_some() => self.types[index].as_ref()?.first()?.clone(),
                Some((_, other)) => self.tied_type(other, op, steps.checked_sub(1)?)?,
                None => op.attrs.get(name)?.ty()?,
            })),
        }
    }

    fn finish(self, p: &mut Parser<'s>, op: &mut NewOp) -> Result {
        if self.spec.has_segments() {
            op.set_segments(&self.operands.iter().map(Vec::len).collect::<Vec<_>>());
        }
        op.regions.resize_with(self.spec.regions.len(), || p.module.create_region());
        if let Some(signature) = self.signature.as_ref().and_then(Type::signature) {
            op.results.clone_from(&signature.results);
            return p.resolve_into(op, &self.operands.concat(), &signature.inputs);
        }
        for (index, slot) in slots(self.spec).enumerate() {
            let operands = self.operands.get(index);
            let count = operands.map_or(usize::from(slot.count == Count::One), Vec::len);
            let tied;
            let types = match &self.types[index] {
                Some(written) => written,
                None if count == 0 => continue,
                None => {
                    let ty = self.tied_type(slot, op, self.types.len());
                    tied = vec![ty.ok_or_else(|| reason!("the type of its {} is not given", slot.name))?; count];
                    &tied
                }
            };
            match operands {
                Some(operands) => p.resolve_into(op, operands, types)?,
                None => op.results.extend_from_slice(types),
            }
        }
        Ok(())
    }
}

/// Whether the text ahead begins an optional part.
fn starts(pieces: &[Piece], p: &Parser) -> bool {
    let first = pieces.iter().find_map(|piece| match piece {
        Piece::Text(_, tokens) => tokens.first().map(|token| p.at(token)),
        Piece::Operands(_) => Some(p.at("%")),
        Piece::Region(_) => Some(p.at("{")),
        Piece::Attribute(AttrSpec { rule: AttrRule::Enum(def), .. }) => Some(def.cases.iter().any(|case| p.at(case))),
        Piece::Attribute(_) => Some(p.at("\"") || p.at("@")),
        _ => Some(false),
    });
    first == Some(true)
}

impl<'s> Parser<'s> {
    /// An attribute as a custom syntax writes it: see [`Template`].
    pub fn compact_attr(&mut self, attribute: &AttrSpec) -> Result<Attr> {
        match attribute.rule {
            AttrRule::Keyword(words) => Ok(Attr::int(self.one_of(words)? as i64, &Type::I64)),
            AttrRule::Mask(def) => match self.within("<", ">", |p| p.enum_value(def))? {
                Attr::Enum(_, mask) => Ok(Attr::int(mask, &Type::I32)),
                other => Ok(other),
            },
            AttrRule::Enum(_) if self.at("#") => self.attr(),
            AttrRule::Enum(def) if def.flags.is_some() => self.within("<", ">", |p| p.enum_value(def)),
            AttrRule::Enum(def) => self.enum_value(def),
            rule if !matches!(attribute.presence, Presence::Required) && rule.accepts(&Attr::Unit) => Ok(Attr::Unit),
            rule if self.at("[") && rule.accepts(&Attr::i64s(&[])) => Ok(Attr::i64s(&self.integer_list()?)),
            rule if rule.accepts(&Attr::int(0, &Type::I64)) && !rule.accepts(&Attr::Unit) => self.scalar(&Type::I64),
            AttrRule::Where(..) => self.attr(),
        }
    }

    /// `%a, 4`, up to a `]` or `)`: adds the operands to `dynamic`, and gives the list with `DYNAMIC` in their places.
    pub fn mixed(&mut self, dynamic: &mut Vec<Operand<'s>>) -> Result<Vec<i64>> {
        if self.at("]") || self.at(")") {
            return Ok(Vec::new());
        }
        self.separated(|p| {
            if !p.at("%") {
                return p.integer();
            }
            dynamic.push(p.operand()?);
            Ok(DYNAMIC)
        })
    }

    /// Adds operands to an op, each checked against the type that is written for it.
    pub fn resolve_into(&mut self, op: &mut NewOp, operands: &[Operand<'s>], types: &[Type]) -> Result {
        ensure!(
            operands.len() == types.len(),
            Arity,
            "'{}' is written with {} but {}",
            op.kind.name(),
            counted(operands.len(), "operand"),
            counted(types.len(), "operand type")
        );
        for (operand, ty) in operands.iter().zip(types) {
            op.operands.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }
}
