//! Reads a whole file: aliases, ops, and the trailer of resources.

use super::elements::hex_bytes;
use super::{Alias, ParseOptions, Parsed, Parser, Patchwork};
use crate::diagnostic::{Result, Span, ensure, reason};
use crate::ir::{Attr, Block, Def, Location, Module, NewOp, Type};
use crate::limits;
use crate::text::Grammar;
use std::ops::Range;
use std::rc::Rc;

const ROOT: &str = "builtin.module";

/// Reads a part of `source`, such as a range. Spans count from the start of `source`.
pub fn parse(source: &str, part: impl Into<Patchwork>, grammar: &Grammar, options: ParseOptions) -> Parsed {
    let mut part: Patchwork = part.into();
    let mut parser = Parser::new(source, part.file(), grammar, options);
    parser.replaced = std::mem::take(&mut part.replaced);
    if let Err(error) = parser.file().and_then(|()| parser.rest_of(&part)) {
        parser.stop(error);
    }
    parser.finish()
}

/// Reads a type as the printer writes it.
pub fn parse_type(text: &str, grammar: &Grammar) -> Result<Type> {
    Parser::new(text, 0..text.len(), grammar, ParseOptions { allow_unregistered: true, ..ParseOptions::default() }).ty()
}

/// Reads the indices, one after another, and the values of a `sparse<...>` of numbers as the printer writes it.
pub fn parse_sparse(text: &str, ty: &Type, grammar: &Grammar) -> Result<(Vec<i64>, Attr)> {
    Parser::new(text, 0..text.len(), grammar, ParseOptions::default()).sparse_parts(ty)
}

/// Reads a text that is one `loc(...)`.
pub fn parse_location(text: &str, grammar: &Grammar) -> Result<Rc<Location>> {
    let mut parser = Parser::new(text, 0..text.len(), grammar, ParseOptions::default());
    parser.expect("loc")?;
    let location = parser.within("(", ")", Parser::location)?;
    ensure!(parser.previous_end == text.trim_end().len(), "more follows the location");
    Ok(location)
}

impl<'s> Parser<'s> {
    fn new(source: &'s str, range: Range<usize>, grammar: &'s Grammar, options: ParseOptions) -> Self {
        Self {
            source: source.get(..range.end).unwrap_or(source),
            whole: source,
            replaced: Vec::new(),
            position: range.start,
            previous_end: range.start,
            depth: 0,
            deepest: 0,
            expanded_bytes: 0,
            grammar,
            options,
            module: Module::default(),
            scopes: Default::default(),
            default_dialect: "builtin",
            attr_aliases: Default::default(),
            type_aliases: Default::default(),
            later_locations: Default::default(),
            known_types: Default::default(),
            pool: Default::default(),
            recovery: Default::default(),
            spellings: options.keep_spellings.then(Default::default),
            current_op: Span::default(),
            respelled: Vec::new(),
            distinct: Default::default(),
            unchecked_dialects: Vec::new(),
        }
    }

    fn file(&mut self) -> Result {
        if self.source.len() > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            return Err(reason!(Limit, "the input is larger than the limit of {limit} MiB").at(Span::default()));
        }
        self.take(0);
        let top = self.module.create_block();
        self.enter_scope();
        self.items(top)?;
        self.leave_scope()?;
        self.require_defined(0)?;
        if let Err(error) = self.resolve_later_locations() {
            self.record(error)?;
        }
        self.set_root(top);
        Ok(())
    }

    /// Aliases, ops and trailers, up to the end.
    pub(super) fn items(&mut self, top: Block) -> Result {
        while !self.rest().is_empty() {
            let (start, first) = (self.position, self.here());
            let is_alias = matches!(self.peek(), b'#' | b'!');
            let outcome = match self.peek() {
                b'#' => self.alias(Self::attr).map(|(name, alias)| _ = self.attr_aliases.insert(name, alias)),
                b'!' => self.alias(Self::ty).map(|(name, alias)| _ = self.type_aliases.insert(name, alias)),
                _ if self.at("{-#") => self.trailer().map_err(|error| self.stop(error)),
                _ => self.operation(top),
            };
            if let Err(error) = outcome {
                self.drop_item(start, error)?;
                self.recovery.told.extend(is_alias.then(|| self.text_of(first)));
            }
        }
        Ok(())
    }

    fn finish(self) -> Parsed {
        let (mut recovery, module) = (self.recovery, self.module);
        for error in recovery.errors.iter_mut() {
            let places = error.span().and_then(|span| recovery.misspelt_types.get(self.source.get(span.range())?));
            if let Some([_, others @ ..]) = places.map(Vec::as_slice) {
                *error = error.clone().repeated_at(others.iter().copied());
            }
        }
        let module = (!recovery.has_stopped && !recovery.has_broken_blocks).then_some(module);
        if let Some(module) = module.as_ref().filter(|_| !recovery.errors.is_empty()) {
            let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
            let with_stand_ins = ops.filter(|op| op.operands().any(|operand| matches!(operand.def(), Def::Pending)));
            recovery.damaged.extend(with_stand_ins.map(|op| op.span()));
            recovery.damaged.extend(recovery.is_within_damaged.then(|| module.op(module.root).span()));
        }
        Parsed {
            module,
            errors: recovery.errors,
            damaged: recovery.damaged,
            warnings: self.unchecked_dialects.into_iter().map(|(_, warning)| warning).collect(),
            spellings: self.spellings,
            respelled: self.respelled,
        }
    }

    /// A file that is not one module gets one around it.
    fn set_root(&mut self, top: Block) {
        let only = self.module.last_op(top).filter(|op| op.name() == ROOT && op.previous().is_none());
        self.module.root = only.map(|op| op.id).unwrap_or_else(|| {
            let mut root = NewOp::new(self.grammar.kind(ROOT), Span::default().into());
            root.regions.push(self.module.create_region());
            self.module.append_block(root.regions[0], top);
            self.module.create_op(root)
        });
        self.module.detach(self.module.root);
    }

    fn alias<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<(&'s str, Alias<T>)> {
        let span = self.here();
        let name = self.sigiled(self.peek(), "an alias's name").map_err(|error| self.advise_on_stray(error))?;
        if name.contains('.') {
            return Err(reason!("an alias's name cannot have a '.', which marks a dialect's own").at(span));
        }
        if self.attr_aliases.contains_key(name) || self.type_aliases.contains_key(name) {
            return Err(reason!(Redefinition, "the alias '{name}' is defined twice").at(span));
        }
        self.expect("=")?;
        self.current_op = span;
        let (start, expanded) = (self.position, self.expanded_bytes);
        self.deepest = 0;
        let value = read(self)?;
        let bytes = self.previous_end - start + self.expanded_bytes - expanded;
        Ok((name, Alias { value, bytes, depth: self.deepest }))
    }

    /// `{-# section: { group: { name: value } } #-}`. Only the builtin dialect's blobs are part of the IR.
    fn trailer(&mut self) -> Result {
        let entries = |p: &mut Self, entry: &mut dyn FnMut(&mut Self, String) -> Result| {
            let named = |p: &mut Self| {
                let name = p.resource_name()?;
                p.expect(":")?;
                entry(p, name)
            };
            p.list("{", "}", named).map(drop)
        };
        let section = |p: &mut Self| {
            let of_dialects = p.one_of(&["dialect_resources", "external_resources"])? == 0;
            p.expect(":")?;
            entries(p, &mut |p, group| {
                entries(p, &mut |p, name| match p.peek_word() {
                    _ if of_dialects && group == "builtin" => p.blob(name),
                    "" => p.raw_string().map(drop),
                    _ => p.one_of(&["true", "false"]).map(drop),
                })
            })
        };
        self.list("{-#", "#-}", section).map(drop)
    }

    fn blob(&mut self, name: String) -> Result {
        let span = self.here();
        let checked = |bytes: Vec<u8>| {
            let alignment = bytes.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
            ensure!(
                alignment.is_power_of_two(),
                "the first four bytes of '{name}' must give its alignment, a power of 2"
            );
            Ok(bytes)
        };
        let bytes = hex_bytes(self.raw_string()?).and_then(checked).map_err(|reason| reason.at(span))?;
        Rc::make_mut(&mut self.module.resources).insert(name.into(), bytes.into());
        Ok(())
    }
}
