//! Writes the ops that one op has become into the user's own text, with the user's names for values.

use super::draft::{Draft, recipe_for};
use crate::diagnostic::{Replacement, Span};
use crate::dialects::GRAMMAR;
use crate::import::lexer;
use crate::ir::{Module, OpView, Traits, Value};
use crate::text;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn as_upgraded(draft: &Draft, places: &[Span]) -> Option<Vec<Replacement>> {
    let mut reprinter = Reprinter::new(draft, &draft.upgraded);
    places.iter().map(|&place| reprinter.replacement(place)).collect()
}

/// Also says what is written: the name of the one op, or how many there are.
pub fn by_recipe(draft: &Draft, place: Span) -> Option<(Replacement, String)> {
    let (op, mut module) = (draft.op_at(place)?, draft.written.clone());
    recipe_for(op.name())?.follow(&mut module, op.id)?;
    let mut reprinter = Reprinter::new(draft, &module);
    let written = match &reprinter.ops_by_place.get(&place)?[..] {
        [only] => only.name().to_owned(),
        ops => format!("{} ops of TOSA", ops.len()),
    };
    Some((reprinter.replacement(place)?, written))
}

struct Reprinter<'d> {
    draft: &'d Draft<'d>,
    module: &'d Module,
    /// A new op has the place of the one that it was made for. The last of them gives that one's result.
    ops_by_place: FxHashMap<Span, Vec<OpView<'d>>>,
    /// The names in the source, without their `%`.
    taken: FxHashSet<&'d str>,
    /// How many new names were made from each word.
    made: FxHashMap<&'d str, usize>,
}

impl<'d> Reprinter<'d> {
    fn new(draft: &'d Draft, module: &'d Module) -> Self {
        let mut ops_by_place = FxHashMap::<_, Vec<_>>::default();
        for op in module.preorder(module.root).into_iter().map(|op| module.op(op)) {
            ops_by_place.entry(op.span()).or_default().push(op);
        }
        let taken = lexer::code(draft.source).filter_map(|token| token.text.strip_prefix('%')).collect();
        Self { draft, module, ops_by_place, taken, made: FxHashMap::default() }
    }

    fn replacement(&mut self, place: Span) -> Option<Replacement> {
        let ops = self.ops_by_place.get(&place)?.clone();
        let (last, helpers) = ops.split_last()?;
        // The ops within it have their own places and their own remarks.
        if helpers.is_empty() && !last.regions().is_empty() {
            return Some(Replacement { span: place, text: last.name().to_owned() });
        }
        ops.iter().all(|op| op.regions().is_empty() && op.results().len() <= 1).then_some(())?;
        let mut names: FxHashMap<_, _> = helpers.iter().map(|&op| (op.result(0).id, self.new_name(op))).collect();
        let own_name = self.written_result_name(place).unwrap_or_else(|| self.new_name(*last));
        names.insert(last.result(0).id, own_name);
        let name = |value| names.get(&value).cloned().or_else(|| self.written_name(value));
        let lines = ops.iter().map(|op| text::print_named(self.module, op.id, &GRAMMAR, &name));

        let span = *self.draft.spellings.extents.get(&place)?;
        let before = self.draft.source.get(..span.start as usize)?;
        let indentation = &before[before.trim_end_matches([' ', '\t']).len()..];
        Some(Replacement { span, text: lines.collect::<Option<Vec<_>>>()?.join(&format!("\n{indentation}")) })
    }

    fn written_result_name(&self, place: Span) -> Option<String> {
        self.draft.spellings.names.get(&self.draft.op_at(place)?.result(0).id).cloned()
    }

    /// A value that the upgrade has put in the place of another op's result goes by that one's name.
    fn written_name(&self, value: Value) -> Option<String> {
        let own = self.draft.spellings.names.get(&value).cloned();
        own.or_else(|| self.written_result_name(self.module.value(value).defining_op()?.span()))
    }

    /// A constant is named after the operand that it is, and any other value after its op.
    fn new_name(&mut self, op: OpView<'d>) -> String {
        let uses = self.module.uses(op.result(0).id).map(|used| self.module.user(used));
        let slots = uses.filter_map(|(user, position)| self.module.op(user).kind().spec()?.operands.get(position));
        let slot = slots.last().map(|slot| slot.name).filter(|name| !matches!(*name, "input1" | "input2"));
        let mnemonic = op.name().split_once('.').map_or(op.name(), |(_, mnemonic)| mnemonic);
        let word = slot.filter(|_| op.has(Traits::CONSTANT)).unwrap_or(mnemonic);
        loop {
            let count = *self.made.entry(word).and_modify(|count| *count += 1).or_insert(0);
            let name = if count == 0 { word.to_owned() } else { format!("{word}_{count}") };
            if !self.taken.contains(name.as_str()) {
                return name;
            }
        }
    }
}
