//! Reads ops, blocks and regions.

use super::{Argument, Parser};
use crate::diagnostic::{Reason, Result, Span, counted, ensure, reason, refuse};
use crate::ir::{Attr, Attrs, Block, NewOp, Op, OpKind, Opcode, PROPERTIES, Region, Traits};
use crate::text::Form;

impl<'s> Parser<'s> {
    pub(super) fn operation(&mut self, block: Block) -> Result<Op> {
        let first = self.here();
        let names = if self.at("%") { self.result_names()? } else { Vec::new() };
        let start = self.here();
        let is_generic = self.at("\"");
        let kind = if is_generic { self.generic_name()? } else { self.custom_name()? };
        let span = self.since(start);
        let mut new = NewOp::new(kind, span.into());

        let inner_dialect = self.grammar.syntax(&new.kind).map_or("", |syntax| syntax.default_dialect);
        let outer_dialect = self.default_dialect;
        if !is_generic || !inner_dialect.is_empty() {
            self.default_dialect = inner_dialect;
        }
        if is_generic { self.generic_form(&mut new) } else { self.custom_form_of_any_version(&mut new) }
            .map_err(|e| e.at(span))?;
        self.default_dialect = outer_dialect;
        if new.kind.has(Traits::ISOLATED) && !new.kind.has(Traits::GRAPH) {
            self.require_defined(span.start)?;
        }
        new.loc = self.trailing_loc(span)?;

        let named = names.iter().fold(0usize, |sum, (_, _, count)| sum.saturating_add(*count));
        if !names.is_empty() && named != new.results.len() {
            let results = counted(new.results.len(), "result");
            return Err(reason!("'{}' has {results}, but names are given for {named}", new.kind.name()).at(first));
        }
        self.pool.share(&mut new);
        let op = self.module.create_op(new);
        self.module.insert(op, block, None);
        let mut next = 0;
        for (name, span, count) in names {
            let values = self.module.op(op).results().skip(next).take(count).map(|result| result.id).collect();
            self.define(name, span, values)?;
            next += count;
        }
        Ok(op)
    }

    /// `%a, %b:2 =`, with how many results each name stands for.
    fn result_names(&mut self) -> Result<Vec<(&'s str, Span, usize)>> {
        let names = self.separated(|p| {
            let (span, name) = (p.here(), p.sigiled(b'%', "a result's name")?);
            match usize::try_from(if p.eat(":") { p.integer()? } else { 1 }) {
                Ok(count @ 1..) => Ok((name, span, count)),
                _ => Err(reason!("{name} must stand for at least one result").at(span)),
            }
        })?;
        self.expect("=")?;
        Ok(names)
    }

    fn generic_name(&mut self) -> Result<OpKind> {
        let start = self.here();
        let name = self.string()?;
        let kind = self.grammar.kind(&name);
        if name.is_empty() || name.contains('\0') {
            return Err(reason!("this is not a name that an op can have").at(self.since(start)));
        }
        if !self.knows(&kind) {
            self.admit_unknown(kind.dialect(), &name, self.since(start))?;
        }
        Ok(kind)
    }

    /// An op's name without quotes.
    pub fn custom_name(&mut self) -> Result<OpKind> {
        let (span, name) = (self.here(), self.peek_word());
        if name.is_empty() {
            return Err(self.unexpected("an op"));
        }
        self.take(name.len());
        let prefixed = |dialect| self.grammar.kind(&format!("{dialect}.{name}"));
        let kind = if name.contains('.') { self.grammar.kind(name) } else { prefixed(self.default_dialect) };
        if self.knows(&kind) {
            return Ok(kind);
        }
        let dialect = name.split_once('.').map(|(dialect, _)| dialect);
        Err(match dialect.filter(|name| !self.grammar.dialect(name).is_some_and(|dialect| dialect.complete)) {
            Some(_) => reason!("Stepdown does not know the custom syntax of '{name}'")
                .help("print the module with mlir-opt --mlir-print-op-generic: any op passes through in that form")
                .suggest(name, self.grammar.op_names()),
            None if prefixed("func").spec().is_some() => {
                reason!("there is no op '{name}' here").help(format!("write 'func.{name}'"))
            }
            None => self.no_such("op", name),
        }
        .at(span))
    }

    fn knows(&self, kind: &OpKind) -> bool {
        kind.spec().is_some() || self.options.other_versions.is_some_and(|other| (other.had_op)(kind.name()))
    }

    fn no_such(&self, what: &str, name: &str) -> Reason {
        reason!("there is no {what} '{name}' in MLIR 22").suggest(name, self.grammar.op_names())
    }

    /// Decides about an op, type or attribute that has no row: it is refused, or passes through with a warning.
    pub(super) fn admit_unknown(&mut self, dialect: &str, name: &str, span: Span) -> Result {
        if self.grammar.dialect(dialect).is_some_and(|dialect| dialect.complete) {
            let what = match name.as_bytes().first() {
                Some(b'!') => "type",
                Some(b'#') => "attribute",
                _ => "op",
            };
            return Err(self.no_such(what, name).at(span));
        }
        if !self.options.allow_unregistered && !self.grammar.is_registered(dialect) {
            let refusal = reason!("'{name}' belongs to no dialect that MLIR 22 has");
            return Err(refusal.help("--allow-unregistered-dialect lets it pass through").at(span));
        }
        if !self.unchecked_dialects.iter().any(|(known, _)| known == dialect) {
            let warning = reason!("Stepdown does not know '{name}', so it passes through unchecked").at(span);
            self.unchecked_dialects.push((dialect.to_owned(), warning));
        }
        Ok(())
    }

    /// Where no version's syntax fits, the error is that of the one which read further.
    fn custom_form_of_any_version(&mut self, op: &mut NewOp) -> Result {
        let (start, types_before) = ((self.position, self.previous_end), self.tensor_types.len());
        let Err(error) = self.custom_form(op) else { return Ok(()) };
        let Some(other) = self.options.other_versions else { return Err(error) };
        let reached = self.position;
        (self.position, self.previous_end) = start;
        self.tensor_types.truncate(types_before);
        *op = NewOp::new(op.kind.clone(), op.loc.clone());
        self.respelled.push(op.loc.span);
        (other.read_op)(self, op).map_err(|other_error| {
            let went_further = self.position > reached || op.kind.spec().is_none();
            self.position = self.position.max(reached);
            if went_further { other_error } else { error }
        })
    }

    /// What follows an op's name in MLIR 22.
    pub fn custom_form(&mut self, op: &mut NewOp) -> Result {
        let grammar = self.grammar;
        match (grammar.syntax(&op.kind).map(|syntax| syntax.form), grammar.template(&op.kind), op.kind.spec()) {
            (Some(Form::Custom(parse, _)), ..) => parse(self, op),
            (_, Some(Ok(template)), Some(spec)) => template.parse(self, op, spec),
            _ => Err(reason!("'{}' has no custom syntax", op.kind.name())
                .help(format!("write it as \"{}\"(operands) <{{attributes}}> : (types) -> types", op.kind.name()))),
        }
    }

    fn generic_form(&mut self, op: &mut NewOp) -> Result {
        let operands = self.list("(", ")", Self::operand)?;
        if self.at("[") {
            let may_branch = op.kind.spec().is_none() || op.kind.has(Traits::TERMINATOR);
            ensure!(may_branch, "'{}' does not end a block, so it cannot have successors", op.kind.name());
            op.successors = self.within("[", "]", |p| p.separated(Self::successor))?;
        }
        let properties = self.at("<").then(|| self.within("<", ">", Self::attr)).transpose()?;
        if self.at("(") {
            op.regions = self.within("(", ")", |p| p.separated(|p| p.region(&[])))?;
        }
        self.attr_dict(&mut op.attrs)?;
        match (properties, op.kind.spec()) {
            (None, _) => {}
            (Some(properties), None) => op.attrs.set(PROPERTIES, properties),
            (Some(Attr::Dict(properties)), Some(spec)) => {
                // MLIR drops a property that the op does not declare.
                let mut undeclared = Attrs::default();
                for (name, attr) in properties.entries() {
                    if spec.is_inherent(name) { &mut op.attrs } else { &mut undeclared }
                        .set(name.clone(), attr.clone());
                }
                if self.options.other_versions.is_some() && !undeclared.is_empty() {
                    op.attrs.set(PROPERTIES, Attr::Dict(undeclared));
                }
            }
            (Some(_), Some(_)) => refuse!("the properties of '{}' must be written as <{{...}}>", op.kind.name()),
        }
        self.expect(":")?;
        self.signature_into(op, &operands)
    }

    /// `(operand types) -> result types`, which completes an op with these operands.
    pub fn signature_into(&mut self, op: &mut NewOp, operands: &[super::Operand<'s>]) -> Result {
        let start = self.here();
        let ty = self.function_type()?;
        let Some(signature) = ty.signature() else { return Ok(()) };
        op.results.clone_from(&signature.results);
        self.resolve_into(op, operands, &signature.inputs).map_err(|reason| reason.at(self.since(start)))
    }

    /// `{...}`. With `arguments`, the entry block has those and no label. `{}` has no block.
    pub fn region(&mut self, arguments: &[Argument<'s>]) -> Result<Region> {
        self.expect("{")?;
        let region = self.module.create_region();
        if !arguments.is_empty() || !self.at("}") {
            self.enter_scope();
            self.nested(|p| p.blocks(region, arguments))?;
            self.leave_scope()?;
        }
        self.expect("}")?;
        Ok(region)
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument<'s>]) -> Result {
        if self.at("^") && !arguments.is_empty() {
            return Err(reason!("the first block takes no label, since its arguments are named above").at(self.here()));
        }
        if !self.at("^") {
            let entry = self.module.create_block();
            self.block(region, entry, arguments)?;
        }
        while self.at("^") {
            let block = self.define_block()?;
            let arguments = if self.at("(") { self.list("(", ")", Self::argument)? } else { Vec::new() };
            self.expect(":")?;
            self.block(region, block, &arguments)?;
        }
        Ok(())
    }

    fn block(&mut self, region: Region, block: Block, arguments: &[Argument<'s>]) -> Result {
        self.module.append_block(region, block);
        for argument in arguments {
            let value = self.module.add_argument(block, argument.ty.clone(), argument.loc.clone());
            self.define(argument.name, argument.loc.span, [value].into_iter().collect())?;
        }
        while !self.at("^") && !self.at("}") {
            if self.rest().is_empty() {
                return Err(self.expected("'}'"));
            }
            self.operation(block)?;
        }
        Ok(())
    }

    /// The region's first block, which is made if the text had none.
    pub fn entry_block(&mut self, region: Region) -> Block {
        self.module.blocks(region).first().copied().unwrap_or_else(|| {
            let block = self.module.create_block();
            self.module.append_block(region, block);
            block
        })
    }

    /// An op of that name for a custom syntax to fill in, at the place of the one being read.
    pub fn implied_op(&self, opcode: Opcode, parent: &NewOp) -> NewOp {
        NewOp::new(self.grammar.kind(opcode.name()), parent.loc.clone())
    }

    /// Ends the region's last block with an op of that name, unless the text ended it.
    pub fn imply_terminator(&mut self, region: Region, opcode: Opcode, parent: &NewOp) {
        let entry = self.entry_block(region);
        let block = self.module.blocks(region).last().copied().unwrap_or(entry);
        if !self.module.last_op(block).is_some_and(|last| last.has(Traits::TERMINATOR)) {
            let terminator = self.module.create_op(self.implied_op(opcode, parent));
            self.module.insert(terminator, block, None);
        }
    }
}
