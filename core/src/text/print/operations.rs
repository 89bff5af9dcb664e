//! Writes ops, blocks and regions, and offers custom syntaxes their parts.

use super::names::{Label, Names, ValueName};
use super::writer::Writer;
use crate::ir::{
    AffineExpr, Attr, Block, DYNAMIC, Loc, Location, Module, Op, OpView, PROPERTIES, Presence, Region, Traits, Type,
    Value, ValueView,
};
use crate::text::{Form, Grammar};
use smallvec::SmallVec;
use std::fmt::Display;
use std::rc::Rc;

pub struct Printer<'m> {
    module: &'m Module,
    grammar: &'m Grammar,
    writer: Writer<'m>,
    names: Names,
    indent: usize,
    default_dialect: &'static str,
    /// The innermost op that is being written.
    current: Op,
    /// For each line so far, the op that it is part of.
    pub(super) owners: Vec<Op>,
}

impl<'m> Printer<'m> {
    pub(super) fn new(module: &'m Module, op: Op, grammar: &'m Grammar, writer: Writer<'m>) -> Self {
        let names = Names::of(module, op, grammar, writer.options.generic);
        Self { module, grammar, writer, names, indent: 0, default_dialect: "builtin", current: op, owners: vec![op] }
    }

    pub(super) fn into_writer(self) -> Writer<'m> {
        self.writer
    }

    pub(super) fn rename(&mut self, value: Value, name: &str) {
        let label = self.names.add_word(name.into());
        self.names.values.set(value, ValueName { label, position: 0, group_size: 1 });
    }

    /// For what only the [`Writer`] offers.
    pub fn write(&mut self, write: impl for<'w> FnOnce(&'w mut Writer<'m>) -> &'w mut Writer<'m>) -> &mut Self {
        write(&mut self.writer);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.write(|w| w.text(text))
    }

    pub fn display(&mut self, value: impl Display) -> &mut Self {
        self.write(|w| w.display(value))
    }

    pub fn ty(&mut self, ty: &Type) -> &mut Self {
        self.write(|w| w.ty(ty))
    }

    pub fn types<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) -> &mut Self {
        self.write(|w| w.types(types))
    }

    pub fn attr(&mut self, attr: &Attr) -> &mut Self {
        self.write(|w| w.attr(attr))
    }

    pub fn integers(&mut self, values: &[i64]) -> &mut Self {
        self.write(|w| w.each(values.iter().copied(), Writer::number))
    }

    /// Each item, with `, ` between.
    pub fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(if index == 0 { self } else { self.text(", ") }, item);
        }
        self
    }

    /// Starts a line at the op's indentation.
    pub fn newline(&mut self) -> &mut Self {
        self.owners.push(self.current);
        self.writer.out.push('\n');
        (0..self.indent / 2).for_each(|_| self.writer.out.push_str("  "));
        self
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.indent += 2;
        write(self).indent -= 2;
        self
    }

    fn label(&mut self, label: Label) -> &mut Self {
        match label {
            Label::Unknown => self.writer.text("<<UNKNOWN SSA VALUE>>"),
            Label::Number(number) => self.writer.text("%").number(number),
            Label::Argument(number) => self.writer.text("%arg").number(number),
            Label::Word(index) => self.writer.text("%").text(&self.names.words[index as usize]),
        };
        self
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        let name = self.names.values.get(value);
        self.label(name.label);
        if name.group_size > 1 { self.text("#").display(name.position) } else { self }
    }

    pub fn values<'v>(&mut self, values: impl IntoIterator<Item = ValueView<'v>>) -> &mut Self {
        self.each(values, |p, value| p.value(value.id))
    }

    /// `%a, 4`: the entries, with the next of `dynamic` for each that is `DYNAMIC`.
    pub fn mixed<'v>(&mut self, entries: &[i64], mut dynamic: impl Iterator<Item = ValueView<'v>>) -> &mut Self {
        self.each(entries, |p, &entry| match entry {
            DYNAMIC => p.values(dynamic.next()),
            _ => p.write(|w| w.number(entry)),
        })
    }

    /// `%i + 1, symbol(%n)`: expressions with these values for their dimensions and symbols.
    pub fn exprs_of_values(&mut self, exprs: &[AffineExpr], dims: &[Value], symbols: &[Value]) -> &mut Self {
        let dims = dims.iter().map(|&dim| self.aside(|p| p.value(dim))).collect();
        let symbols = symbols.iter().map(|&symbol| self.aside(|p| p.text("symbol(").value(symbol).text(")"))).collect();
        self.writer.input_names = [dims, symbols];
        self.writer.each(exprs, |w, expr| w.affine_expr(expr, false)).input_names = Default::default();
        self
    }

    /// `%arg0: type`, and its location.
    pub fn argument(&mut self, argument: Value) -> &mut Self {
        let ty = self.module.type_of(argument);
        self.value(argument).text(": ").ty(ty).argument_loc(argument)
    }

    /// Writes with the aliases that the rest of the module has, and adds none. MLIR treats arguments' attributes so.
    pub fn without_new_aliases(&mut self, print: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.writer.aliases.iter_mut().for_each(|aliases| aliases.borrowing = true);
        print(self);
        self.writer.aliases.iter_mut().for_each(|aliases| aliases.borrowing = false);
        self
    }

    pub fn successor(&mut self, block: Block) -> &mut Self {
        self.writer.text("^bb").number(self.names.blocks.get(block));
        self
    }

    /// `(operand types) -> result types`.
    pub fn signature(&mut self, op: OpView) -> &mut Self {
        self.text("(").types(op.operand_types()).text(") -> ").write(|w| w.result_types(op.result_types()))
    }

    /// ` {...}`, with the attributes that are neither `elided` nor at their default; nothing if none is left.
    pub fn attr_dict(&mut self, op: OpView, elided: &[&str]) -> &mut Self {
        self.attrs_after(" ", op, elided)
    }

    pub fn attr_dict_with_keyword(&mut self, op: OpView, elided: &[&str]) -> &mut Self {
        self.attrs_after(" attributes ", op, elided)
    }

    fn attrs_after(&mut self, lead: &str, op: OpView, elided: &[&str]) -> &mut Self {
        if op.attrs().is_empty() {
            return self;
        }
        let fallback = |name| op.kind().spec()?.attribute(name)?.fallback();
        let shown =
            op.attrs().iter().filter(|(name, attr)| !elided.contains(name) && fallback(name).as_ref() != Some(attr));
        self.dictionary_between(lead, shown, "")
    }

    /// `{...}` between two texts, or nothing if there are no entries.
    pub fn dictionary_between<'e>(
        &mut self,
        lead: &str,
        entries: impl Iterator<Item = (&'e str, &'e Attr)>,
        end: &str,
    ) -> &mut Self {
        let mut entries = entries.peekable();
        if entries.peek().is_some() { self.write(|w| w.text(lead).dictionary(entries).text(end)) } else { self }
    }

    /// `{...}`, with or without the entry block's arguments and the blocks' terminators.
    pub fn region(&mut self, region: Region, entry_arguments: bool, terminators: bool) -> &mut Self {
        let entry = self.module.blocks(region).first();
        self.blocks(
            region,
            entry_arguments && entry.is_some_and(|&entry| !self.module.arguments(entry).is_empty()),
            terminators,
        )
    }

    fn blocks(&mut self, region: Region, entry_label: bool, terminators: bool) -> &mut Self {
        let (module, predecessors) = (self.module, self.predecessors(region));
        self.text("{");
        for (index, &block) in module.blocks(region).iter().enumerate() {
            if index > 0 || entry_label {
                self.newline().successor(block);
                if !module.arguments(block).is_empty() {
                    self.text("(").each(module.arguments(block).iter().copied(), Self::argument).text(")");
                }
                self.text(":");
            }
            match predecessors.get(index).map_or(&[][..], SmallVec::as_slice) {
                [] if index == 0 => self.text(""),
                [] => self.text("  // no predecessors"),
                [only] => self.text("  // pred: ").successor(*only),
                all => self
                    .text("  // ")
                    .write(|w| w.number(all.len()))
                    .text(" preds: ")
                    .each(all.iter().copied(), Self::successor),
            };
            for op in module.ops_in(block).filter(|op| terminators || index > 0 || !op.has(Traits::TERMINATOR)) {
                self.indented(|p| p.newline().operation(op));
            }
        }
        self.newline().text("}")
    }

    /// For each block of a region by position, the blocks that branch to it. Empty in a module without branches.
    fn predecessors(&self, region: Region) -> Vec<SmallVec<[Block; 4]>> {
        let blocks = if self.module.may_branch() { self.module.blocks(region) } else { &[] };
        let mut predecessors = vec![SmallVec::new(); blocks.len()];
        for &block in blocks {
            for successor in self.module.successors(block) {
                let position = self.names.blocks.get(*successor) as usize;
                if blocks.get(position) == Some(successor) {
                    predecessors[position].push(block);
                }
            }
        }
        predecessors
    }

    /// `%0:2, %sum = `, or nothing for an op without results.
    fn results(&mut self, op: OpView) {
        for (index, result) in op.results().enumerate() {
            let name = self.names.values.get(result.id);
            if name.position == 0 {
                if index > 0 {
                    self.text(", ");
                }
                self.label(name.label);
                if name.group_size != 1 {
                    self.text(":").display(name.group_size);
                }
            }
        }
        if op.results().len() > 0 {
            self.text(" = ");
        }
    }

    pub(super) fn operation(&mut self, op: OpView) -> &mut Self {
        let around = std::mem::replace(&mut self.current, op.id);
        self.owners.last_mut().into_iter().for_each(|owner| *owner = op.id);
        // Aliases are numbered as they are met, and MLIR meets an op's location first.
        let loc = self.writer.options.locations.map(|_| self.loc_text(op.loc(), true));
        self.results(op);

        let grammar = self.grammar;
        let syntax = grammar.syntax(op.kind());
        let outer = std::mem::replace(&mut self.default_dialect, syntax.map_or("", |syntax| syntax.default_dialect));
        let name = match op.name().split_at_checked(outer.len()) {
            Some((dialect, rest)) if rest.starts_with('.') && dialect == outer => &rest[1..],
            _ => op.name(),
        };
        let form = syntax.filter(|_| !self.writer.options.generic).map(|syntax| syntax.form);
        match (form, form.and(grammar.template(op.kind())), op.kind().spec()) {
            (Some(Form::Custom(_, print)), ..) => print(self.text(name), op),
            (_, Some(Ok(template)), Some(spec)) => template.print(self.text(name), op, spec),
            _ => self.generic_form(op),
        }
        (self.default_dialect, self.current) = (outer, around);
        loc.iter().fold(self, |p, loc| p.text(loc))
    }

    fn generic_form(&mut self, op: OpView) {
        self.write(|w| w.string(op.name().as_bytes())).text("(").values(op.operands()).text(")");
        if !op.successors().is_empty() {
            self.text("[").each(op.successors().iter().copied(), Self::successor).text("]");
        }
        // For the numbers of aliases, MLIR meets the regions first, then the types, then the attributes.
        let properties_at = self.writer.out.len();
        if !op.regions().is_empty() {
            let needs_label =
                |entry: &Block| !op.module.arguments(*entry).is_empty() || op.module.last_op(*entry).is_none();
            self.text(" (").each(op.regions(), |p, &region| {
                p.blocks(region, op.module.blocks(region).first().is_some_and(needs_label), true)
            });
            self.text(")");
        }
        let signature = self.aside(|p| p.text(" : ").signature(op));

        let mut attrs = op.attrs().clone();
        for attribute in op.kind().spec().map_or(&[][..], |spec| spec.attributes) {
            if let (Presence::Default(default), None) = (attribute.presence, attrs.get(attribute.name)) {
                attrs.set(attribute.name, default());
            }
        }
        if let Some(derive) = self.grammar.syntax(op.kind()).and_then(|syntax| syntax.derived_attrs) {
            derive(op, &mut attrs);
        }
        let is_inherent = |name: &str| op.kind().spec().is_some_and(|spec| spec.is_inherent(name));
        let properties = match attrs.remove(PROPERTIES) {
            Some(properties) => self.aside(|p| p.text(" <").attr(&properties).text(">")),
            None => self.aside(|p| p.dictionary_between(" <", attrs.iter().filter(|(name, _)| is_inherent(name)), ">")),
        };
        self.writer.out.insert_str(properties_at, &properties);
        self.dictionary_between(" ", attrs.iter().filter(|(name, _)| !is_inherent(name)), "").text(&signature);
    }

    pub(super) fn aside(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> String {
        let start = self.writer.out.len();
        write(self).writer.out.split_off(start)
    }

    /// ` loc(...)`, if locations are printed.
    pub fn argument_loc(&mut self, argument: Value) -> &mut Self {
        let loc = self.writer.options.locations.and_then(|_| self.module.value(argument).loc());
        let text = loc.map(|loc| self.loc_text(loc, false));
        text.iter().fold(self, |p, text| p.text(text))
    }

    /// An op's location is written as its alias, and an argument's in place.
    fn loc_text(&mut self, loc: &Loc, of_op: bool) -> String {
        let Some((file, lines)) = self.writer.options.locations else { return String::new() };
        let location = loc.written.clone().unwrap_or_else(|| {
            let place = lines.place(loc.span);
            let start = if loc.span.end == 0 { [0, 0] } else { [place.line, place.column] };
            Rc::new(Location::File(lines.second_file_of(place).unwrap_or(file).as_bytes().into(), start, start))
        });
        let attr = Attr::Location(location);
        let Some(aliases) = &mut self.writer.aliases else { return self.aside(|p| p.text(" ").attr(&attr)) };
        aliases.deferring = of_op;
        let alias = self.aside(|p| p.text(" loc(").attr(&attr).text(")"));
        self.writer.aliases.iter_mut().for_each(|aliases| aliases.deferring = false);
        if of_op { alias } else { self.writer.aside(|w| w.text(" ").attr_in_place(&attr)) }
    }
}
