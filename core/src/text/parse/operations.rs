//! Reads ops, blocks and regions.

use super::{Argument, Parser};
use crate::diagnostic::{Advice, Code, Reason, Result, Span, closest, counted, ensure, reason, refuse};
use crate::ir::{Attr, Attrs, Block, NewOp, OpKind, Opcode, PROPERTIES, Region, Traits};
use crate::text::Form;

impl<'s> Parser<'s> {
    pub(super) fn operation(&mut self, block: Block) -> Result {
        let first = self.here();
        let names = if self.at("%") { self.result_names()? } else { Vec::new() };
        let start = self.here();
        let is_generic = self.at("\"");
        let kind = if is_generic { self.generic_name() } else { self.custom_name() };
        self.recovery.settled = self.previous_end;
        let span = self.since(start);
        let mut new = NewOp::new(kind?, span.into());
        if new.kind.has(Traits::ISOLATED) {
            self.suspect_unclosed(block);
        }

        let inner_dialect = self.grammar.syntax(&new.kind).map_or("", |syntax| syntax.default_dialect);
        let outer = (self.default_dialect, self.current_op, std::mem::take(&mut self.recovery.is_within_damaged));
        if !is_generic || !inner_dialect.is_empty() {
            self.default_dialect = inner_dialect;
        }
        self.current_op = span;
        let outcome = if is_generic { self.generic_form(&mut new) } else { self.custom_form_of_any_version(&mut new) };
        if self.recovery.is_within_damaged {
            self.recovery.damaged.insert(span);
        }
        (self.default_dialect, self.current_op, self.recovery.is_within_damaged) = outer;
        outcome.map_err(|error| error.at(span))?;
        if new.kind.has(Traits::ISOLATED) && !new.kind.has(Traits::GRAPH) {
            self.require_defined(span.start)?;
        }
        let extent = self.since(first);
        if let Some(spellings) = &mut self.spellings {
            spellings.extents.insert(span, extent);
        }
        new.loc = self.trailing_loc(span)?;

        let named = names.iter().fold(0usize, |sum, (_, _, count)| sum.saturating_add(*count));
        if !names.is_empty() && named != new.results.len() {
            let results = counted(new.results.len(), "result");
            return Err(
                reason!(Arity, "'{}' has {results}, but names are given for {named}", new.kind.name()).at(first)
            );
        }
        self.pool.share(&mut new);
        let op = self.module.create_op(new);
        self.module.insert(op, block, None);
        if names.is_empty() && self.module.op(op).results().len() == 1 {
            self.note_unnamed(first, self.module.op(op).result(0).id);
        }
        let mut next = 0;
        for (name, span, count) in names {
            let values = self.module.op(op).results().skip(next).take(count).map(|result| result.id).collect();
            self.define(name, span, values)?;
            next += count;
        }
        Ok(())
    }

    /// A function that follows a terminator was meant to follow the function which that ends.
    fn suspect_unclosed(&mut self, block: Block) {
        let follows_terminator = self.module.last_op(block).is_some_and(|last| last.has(Traits::TERMINATOR));
        if follows_terminator && self.recovery.missing_brace.is_none() {
            let line = self.source[..self.previous_end].rfind('\n').map_or(0, |newline| newline + 1);
            let advice = Advice::replace("close the function above with '}'", Span::point(line), "}\n");
            self.recovery.missing_brace = Some(advice);
        }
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
            return Err(self.advise_on_stray(self.unexpected("an op")));
        }
        self.take(name.len());
        let prefixed = |dialect| self.grammar.kind(&format!("{dialect}.{name}"));
        let kind = if name.contains('.') { self.grammar.kind(name) } else { prefixed(self.default_dialect) };
        if self.knows(&kind) {
            return Ok(kind);
        }
        let dialect = name.split_once('.').map(|(dialect, _)| dialect);
        let error = match dialect.filter(|name| !self.grammar.dialect(name).is_some_and(|dialect| dialect.complete)) {
            Some(_) => {
                let unknown = reason!("Stepdown does not know the custom syntax of '{name}'");
                // Another compiler's module has a few such names many thousands of times.
                let resembled = self.recovery.resembled_ops.entry(name);
                match *resembled.or_insert_with(|| closest(name, self.grammar.op_names())) {
                    Some(meant) => unknown.coded(Code::UnknownOp).rename(name, meant),
                    None => unknown.coded(Code::UnknownDialect).help(
                        "print the module with mlir-opt --mlir-print-op-generic: any op passes through in that form",
                    ),
                }
            }
            None if self.at("=") => reason!("expected an op, but found '{name} ='").advise(Advice::replace(
                format!("start the name of a value with '%', as in %{name}"),
                span,
                format!("%{name}"),
            )),
            None if prefixed("func").spec().is_some() => {
                let meant = format!("func.{name}");
                let error = reason!(UnknownOp, "there is no op '{name}' here").at(span);
                let error = error.advise(Advice::replace(format!("write '{meant}'"), span, meant));
                // It stands outside any function, so a brace above is missing or too many.
                if prefixed("func").has(Traits::TERMINATOR) && self.default_dialect == "builtin" {
                    self.recovery.has_stopped |= self.recovery.has_dropped;
                    return Err(self.stop(
                        error
                            .help("put it and the ops before it within 'func.func @name(...) {...}'")
                            .or_help("remove a '}' that ends the function too soon"),
                    ));
                }
                self.recovery.has_nested_return |= prefixed("func").has(Traits::TERMINATOR);
                if self.recovery.has_nested_return {
                    error.or_help("close the region before it with '}'")
                } else {
                    error
                }
            }
            None => self.no_such_op(name),
        };
        Err(error.at(span))
    }

    /// A name without a dialect is held against those that may be written so here, and then against all others.
    fn no_such_op(&self, name: &str) -> Reason {
        let error = reason!(UnknownOp, "there is no op '{name}' in MLIR 22");
        let mnemonics = self.grammar.op_names().filter_map(|known| Some((known.split_once('.')?, known)));
        let of_default = mnemonics.clone().filter(|((dialect, _), _)| *dialect == self.default_dialect);
        let is_complete = |dialect| self.grammar.dialect(dialect).is_some_and(|dialect| dialect.complete);
        let unprefixed = mnemonics.filter(|((_, mnemonic), _)| *mnemonic == name);
        let meant = closest(name, of_default.map(|((_, mnemonic), _)| mnemonic))
            .or_else(|| unprefixed.max_by_key(|((dialect, _), _)| is_complete(dialect)).map(|(_, known)| known))
            .or_else(|| closest(&name.to_ascii_lowercase(), self.grammar.op_names()));
        meant.into_iter().fold(error, |error, meant| error.rename(name, meant))
    }

    fn knows(&self, kind: &OpKind) -> bool {
        kind.spec().is_some() || self.options.other_versions.is_some_and(|other| (other.had_op)(kind.name()))
    }

    /// Decides about an op, type or attribute that has no row: it is refused, or passes through with a warning.
    pub(super) fn admit_unknown(&mut self, dialect: &str, name: &str, span: Span) -> Result {
        if self.grammar.dialect(dialect).is_some_and(|dialect| dialect.complete) {
            let error = match name.as_bytes().first() {
                Some(b'!') => reason!(UnknownType, "there is no type '{name}' in MLIR 22"),
                Some(b'#') => reason!(Attribute, "there is no attribute '{name}' in MLIR 22"),
                _ => self.no_such_op(name),
            };
            return Err(error.at(span));
        }
        if !self.options.allow_unregistered && !self.grammar.is_registered(dialect) {
            let refusal = reason!(UnknownDialect, "'{name}' belongs to no dialect that MLIR 22 has");
            let in_page = "with “As MLIR 22” switched off, it passes through";
            return Err(refusal.or_set("--allow-unregistered-dialect lets it pass through", in_page).at(span));
        }
        if !self.unchecked_dialects.iter().any(|(known, _)| known == dialect) {
            let warning =
                reason!(UnknownDialect, "Stepdown does not know '{name}', so it passes through unchecked").at(span);
            self.unchecked_dialects.push((dialect.to_owned(), warning));
        }
        Ok(())
    }

    /// Where no version's syntax fits, the error is that of the one which read further.
    fn custom_form_of_any_version(&mut self, op: &mut NewOp) -> Result {
        let (start, name) = ((self.position, self.previous_end), op.loc.span);
        let Err(mut error) = self.custom_form(op) else { return Ok(()) };
        // Once a region has been read, the syntax was the right one, and reading it again would repeat its errors.
        if self.recovery.has_stopped || self.recovery.settled > start.1 {
            return Err(error);
        }
        if let Some(other) = self.options.other_versions {
            let reached = self.position;
            (self.position, self.previous_end) = start;
            if let Some(spellings) = &mut self.spellings {
                spellings.types.remove(&name);
            }
            *op = NewOp::new(op.kind.clone(), op.loc.clone());
            self.respelled.push(name);
            let Err(other_error) = (other.read_op)(self, op) else { return Ok(()) };
            if self.position > reached || op.kind.spec().is_none() {
                error = other_error;
            }
        }
        Err(self.advise_on_custom_form(error, name))
    }

    /// What follows an op's name, in the syntax of another op, which the op then is.
    pub fn custom_form_as(&mut self, op: &mut NewOp, kind: OpKind) -> Result {
        self.default_dialect = self.grammar.syntax(&kind).map_or("", |syntax| syntax.default_dialect);
        op.kind = kind;
        self.custom_form(op)
    }

    /// What follows an op's name in MLIR 22.
    pub fn custom_form(&mut self, op: &mut NewOp) -> Result {
        let grammar = self.grammar;
        match (grammar.syntax(&op.kind).map(|syntax| syntax.form), grammar.template(&op.kind), op.kind.spec()) {
            (Some(Form::Custom(parse, _)), ..) => parse(self, op),
            (_, Some(Ok(template)), Some(spec)) => template.parse(self, op, spec),
            _ => {
                let error = reason!("'{}' has no custom syntax", op.kind.name())
                    .help(format!("write it as \"{}\"(operands) <{{attributes}}> : (types) -> types", op.kind.name()));
                Err(self.advise_generic_form(op).into_iter().fold(error, Reason::advise))
            }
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
        let lacks_parentheses = !self.at("(") && !self.at("!") && self.at_type();
        let ty = self.function_type();
        let ty =
            ty.map_err(|error| if lacks_parentheses { self.advise_on_signature(error, operands) } else { error })?;
        let Some(signature) = ty.signature() else { return Ok(()) };
        op.results.clone_from(&signature.results);
        self.resolve_into(op, operands, &signature.inputs).map_err(|error| {
            let (span, inputs) = (self.since(start), self.types_so_far(operands).filter(|_| op.results.len() == 1));
            let meant = inputs.map(|inputs| format!("({inputs}) -> {}", op.results[0]));
            let advice = meant.map(|meant| Advice::replace(format!("write {meant}"), span, meant));
            advice.into_iter().fold(error.at(span), Reason::advise)
        })
    }

    /// `{...}`. With `arguments`, the entry block has those and no label. `{}` has no block.
    pub fn region(&mut self, arguments: &[Argument<'s>]) -> Result<Region> {
        self.expect("{")?;
        let region = self.module.create_region();
        if !arguments.is_empty() || !self.at("}") {
            self.enter_scope();
            self.nested(|p| p.blocks(region, arguments)).map_err(|error| self.stop(error))?;
            self.leave_scope()?;
        }
        self.expect("}")?;
        self.recovery.settled = self.previous_end;
        Ok(region)
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument<'s>]) -> Result {
        if self.at("^") && !arguments.is_empty() {
            arguments.iter().for_each(|argument| self.lose(argument.name));
            let error = reason!("the first block takes no label, since its arguments are named above");
            self.drop_label(self.position, error.at(self.here()))?;
            let entry = self.module.create_block();
            self.block(region, entry, &[])?;
        } else if !self.at("^") {
            let entry = self.module.create_block();
            self.block(region, entry, arguments)?;
        }
        while self.at("^") {
            let start = self.position;
            let (block, arguments) = match self.block_label() {
                Ok(label) => label,
                Err(error) => self.drop_label(start, error).map(|()| (self.module.create_block(), Vec::new()))?,
            };
            self.block(region, block, &arguments)?;
        }
        Ok(())
    }

    fn block_label(&mut self) -> Result<(Block, Vec<Argument<'s>>)> {
        let block = self.define_block()?;
        let arguments = if self.at("(") { self.list("(", ")", Self::argument)? } else { Vec::new() };
        self.expect(":")?;
        Ok((block, arguments))
    }

    fn block(&mut self, region: Region, block: Block, arguments: &[Argument<'s>]) -> Result {
        self.module.append_block(region, block);
        for argument in arguments {
            let value = self.module.add_argument(block, argument.ty.clone(), argument.loc.clone());
            self.define(argument.name, argument.loc.span, [value].into_iter().collect())?;
        }
        let (mut was_dropped, mut previous_start) = (false, None);
        while !self.at("^") && !self.at("}") {
            let start = self.position;
            if self.rest().is_empty() {
                let error = self.expected("'}'");
                // The brace may have been skipped with an op, or its lack has been told as a `return` out of place.
                self.recovery.has_stopped |= was_dropped || self.recovery.has_nested_return;
                return Err(error.advise(Advice::guess("add the '}'", Span::point(self.previous_end), "\n}")));
            }
            let gap = Span::from(self.previous_end..start);
            let outcome = self.operation_or_piece(block);
            was_dropped = outcome.is_err();
            if let Some(previous) = previous_start.filter(|_| was_dropped && !self.text_of(gap).contains('\n')) {
                self.doubt_last_op(block, previous);
            }
            previous_start = (!was_dropped).then_some(start);
            outcome.or_else(|error| self.drop_item(start, error))?;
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
