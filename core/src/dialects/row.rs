//! The row that declares an op, and the words to write one with.

use super::bufferize::Bufferize;
use super::loop_nest::LoopNest;
use crate::diagnostic::Result;
use crate::ir::{
    Attr, AttrRule, AttrSpec, Attrs, Control, Count, Destinations, Effects, EnumDef, Hazard, Interfaces, NewOp, OpSpec,
    OpView, Opcode, Presence, Slot, Tie, Traits, Type, TypeRule, Value, View,
};
use crate::known_faults::Faults;
use crate::text::{DialectSyntax, Form, Namer, Parser, Printer, Syntax};

/// The op that holds a constant of that type which a folder gave, if there is one.
pub type ConstantOp = fn(&Attr, &Type) -> Option<Opcode>;

pub struct Dialect {
    pub syntax: DialectSyntax,
    /// The rows, in one list for each family of ops.
    pub families: &'static [&'static [Row]],
    /// `None` where the dialect's folders leave their constants to `arith.constant`.
    pub constant_op: Option<ConstantOp>,
}

pub const fn dialect(name: &'static str, families: &'static [&'static [Row]]) -> Dialect {
    let syntax =
        DialectSyntax { name, complete: false, enums: &[], read_type: |_, _| Ok(None), read_attr: |_, _| Ok(None) };
    Dialect { syntax, families, constant_op: None }
}

impl Dialect {
    pub fn defines(&self, opcode: Opcode) -> bool {
        opcode.name().strip_prefix(self.syntax.name).is_some_and(|rest| rest.starts_with('.'))
    }

    /// Whether the op is of this dialect, be it with a row or without.
    pub fn has(&self, op: OpView) -> bool {
        let (name, dialect) = (op.name().as_bytes(), self.syntax.name.as_bytes());
        name.get(dialect.len()) == Some(&b'.') && name.iter().zip(dialect).all(|(a, b)| a == b)
    }

    /// Says that every op, type and attribute of the dialect has a row or a reader.
    pub const fn complete(mut self) -> Self {
        self.syntax.complete = true;
        self
    }

    pub const fn enums(mut self, enums: &'static [&'static EnumDef]) -> Self {
        self.syntax.enums = enums;
        self
    }

    pub const fn types(mut self, read: fn(&mut Parser, &str) -> Result<Option<Type>>) -> Self {
        self.syntax.read_type = read;
        self
    }

    pub const fn attributes(mut self, read: fn(&mut Parser, &str) -> Result<Option<Attr>>) -> Self {
        self.syntax.read_attr = read;
        self
    }

    pub const fn constants(self, constant_op: ConstantOp) -> Self {
        Self { constant_op: Some(constant_op), ..self }
    }
}

/// What a folder makes of an op, without creating any op itself.
pub enum Folded {
    /// The result is this value, which has its type.
    Value(Value),
    /// The result is this constant.
    Constant(Attr),
    /// A `Value` or a `Constant` for each result.
    Each(Vec<Folded>),
    /// The op stays, with these operands and attributes.
    InPlace(Vec<Value>, Attrs),
    /// The op stays, with these operands, and the users of some of its results get constants instead.
    Partly(Vec<(Value, Attr)>, Vec<Value>),
    /// The op stays, with this as its one operand, and its regions in the opposite order.
    Inverted(Value),
}

/// The sizes that an op's results must have, by result; `None` where not even the rank follows.
pub type Inferred = Vec<Option<Vec<i64>>>;

/// Everything about one op. The parser, the printer, the verifier, the folders and the reference all read it.
///
/// A hook runs only on an op whose operands, results, attributes and regions already match the row. What a verifier
/// may read is in `verify/scope.rs`.
pub struct Row {
    pub spec: OpSpec,
    pub syntax: Syntax,
    /// Runs before the ops within this one are verified.
    pub verify: Option<fn(OpView) -> Result>,
    /// Runs after them.
    pub verify_regions: Option<fn(OpView) -> Result>,
    /// Runs last, when the symbols that the op names are known to be sound.
    pub verify_symbol: Option<fn(OpView, OpView) -> Result>,
    pub infer: Option<fn(OpView) -> Result<Inferred>>,
    pub fold: Option<fn(OpView, &mut Faults) -> Option<Folded>>,
    pub loop_nest: Option<LoopNest>,
    pub bufferize: Option<Bufferize>,
    /// Why the op has no values that could be computed, if it has none.
    pub never_runs: Option<&'static str>,
}

/// Declares a family of ops: a constant for each in the module `ops`, and their rows in `ROWS`.
///
/// ```text
/// rows![CLAMP = activation("tosa.clamp").doc("Limits each element to a range.")];
/// ```
///
/// The function that starts a row gets the [`Opcode`] in the place of the name.
macro_rules! rows {
    ($($constant:ident = $($start:ident)::+($name:literal $(, $argument:expr)* $(,)?) $(.$word:ident $with:tt)*),* $(,)?) => {
        pub mod ops {
            $(pub const $constant: $crate::ir::Opcode = $crate::ir::Opcode::named($name);)*
        }

        pub const ROWS: &[$crate::dialects::Row] = &[$($($start)::+(ops::$constant $(, $argument)*) $(.$word $with)*),*];
    };
}
pub(super) use rows;

/// Starts a row: an op that takes and gives nothing, may have any effect, and is written in the generic form.
pub const fn op(opcode: Opcode) -> Row {
    let spec = OpSpec {
        opcode,
        doc: "",
        operands: &[],
        free_slots: 0,
        results: &[],
        attributes: &[],
        regions: &[],
        successors: &[],
        traits: Traits::empty(),
        interfaces: Interfaces::NONE,
    };
    let syntax = Syntax {
        form: Form::Generic,
        result_name: None,
        argument_name: None,
        default_dialect: "",
        derived_attrs: None,
    };
    Row {
        spec,
        syntax,
        verify: None,
        verify_regions: None,
        verify_symbol: None,
        infer: None,
        fold: None,
        loop_nest: None,
        bufferize: None,
        never_runs: None,
    }
}

impl Row {
    pub const fn doc(mut self, sentence: &'static str) -> Self {
        self.spec.doc = sentence;
        self
    }

    pub const fn operands(mut self, slots: &'static [Slot]) -> Self {
        (self.spec.operands, self.spec.free_slots) = (slots, 0);
        let mut rest = slots;
        while let [slot, others @ ..] = rest {
            self.spec.free_slots += !matches!(slot.count, Count::One) as usize;
            rest = others;
        }
        self
    }

    pub const fn results(mut self, slots: &'static [Slot]) -> Self {
        self.spec.results = slots;
        self
    }

    pub const fn attributes(mut self, attributes: &'static [AttrSpec]) -> Self {
        self.spec.attributes = attributes;
        self
    }

    pub const fn regions(mut self, names: &'static [&'static str]) -> Self {
        self.spec.regions = names;
        self
    }

    pub const fn successors(mut self, names: &'static [&'static str]) -> Self {
        self.spec.successors = names;
        self
    }

    /// Adds traits.
    pub const fn is(mut self, traits: Traits) -> Self {
        self.spec.traits = self.spec.traits.union(traits);
        self
    }

    /// The custom syntax, in the notation that `text/template.rs` explains.
    pub const fn template(mut self, template: &'static str) -> Self {
        self.syntax.form = Form::Template(template);
        self
    }

    /// The custom syntax, where no template can express it. Both functions start right after the op's name.
    pub const fn syntax(
        mut self,
        parse: fn(&mut Parser, &mut NewOp) -> Result,
        print: fn(&mut Printer, OpView),
    ) -> Self {
        self.syntax.form = Form::Custom(parse, print);
        self
    }

    pub const fn result_name(mut self, namer: Namer) -> Self {
        self.syntax.result_name = Some(namer);
        self
    }

    pub const fn argument_name(mut self, namer: Namer) -> Self {
        self.syntax.argument_name = Some(namer);
        self
    }

    pub const fn default_dialect(mut self, dialect: &'static str) -> Self {
        self.syntax.default_dialect = dialect;
        self
    }

    pub const fn derived_attrs(mut self, derive: fn(OpView, &mut Attrs)) -> Self {
        self.syntax.derived_attrs = Some(derive);
        self
    }

    pub const fn verify(self, verify: fn(OpView) -> Result) -> Self {
        Self { verify: Some(verify), ..self }
    }

    pub const fn verify_regions(self, verify: fn(OpView) -> Result) -> Self {
        Self { verify_regions: Some(verify), ..self }
    }

    /// The hook gets the op, and the op that its first declared attribute names.
    pub const fn verify_symbol(self, verify: fn(OpView, OpView) -> Result) -> Self {
        Self { verify_symbol: Some(verify), ..self.is(Traits::LOOKS_FAR) }
    }

    pub const fn infer(self, infer: fn(OpView) -> Result<Inferred>) -> Self {
        Self { infer: Some(infer), ..self }
    }

    pub const fn fold(self, fold: fn(OpView, &mut Faults) -> Option<Folded>) -> Self {
        Self { fold: Some(fold), ..self }
    }
}

/// The interfaces.
impl Row {
    /// For an op that is not pure.
    pub const fn effects(mut self, effects: Effects) -> Self {
        self.spec.interfaces.effects = effects;
        self
    }

    pub const fn hazard(mut self, hazard: Hazard) -> Self {
        self.spec.interfaces.hazard = Some(hazard);
        self
    }

    /// See [`Interfaces::volatile_if`].
    pub const fn volatile_if(mut self, attribute: &'static str) -> Self {
        self.spec.interfaces.volatile_if = Some(attribute);
        self
    }

    pub const fn control(mut self, control: Control) -> Self {
        self.spec.interfaces.control = Some(control);
        self
    }

    pub const fn view(mut self, view: View) -> Self {
        self.spec.interfaces.view = Some(view);
        self
    }

    pub const fn destinations(mut self, destinations: Destinations) -> Self {
        self.spec.interfaces.destinations = Some(destinations);
        self
    }

    /// See [`Interfaces::parameters`].
    pub const fn parameters(mut self, count: usize) -> Self {
        self.spec.interfaces.parameters = count;
        self
    }

    pub const fn loop_nest(self, loop_nest: LoopNest) -> Self {
        Self { loop_nest: Some(loop_nest), ..self }
    }

    pub const fn bufferize(self, how: Bufferize) -> Self {
        Self { bufferize: Some(how), ..self }
    }

    /// `why` follows "cannot run: ".
    pub const fn never_runs(self, why: &'static str) -> Self {
        Self { never_runs: Some(why), ..self }
    }
}

/// Exactly one operand or result.
pub const fn one(name: &'static str, rule: TypeRule) -> Slot {
    Slot { name, rule, count: Count::One, tie: Tie::Free }
}

pub const fn at_most_one(name: &'static str, rule: TypeRule) -> Slot {
    Slot { count: Count::Optional, ..one(name, rule) }
}

pub const fn many(name: &'static str, rule: TypeRule) -> Slot {
    Slot { count: Count::Many, ..one(name, rule) }
}

pub const fn required(name: &'static str, rule: AttrRule) -> AttrSpec {
    AttrSpec { name, rule, presence: Presence::Required }
}

pub const fn optional(name: &'static str, rule: AttrRule) -> AttrSpec {
    AttrSpec { name, rule, presence: Presence::Optional }
}

/// See [`Presence::Default`].
pub const fn defaulted(name: &'static str, rule: AttrRule, value: fn() -> Attr) -> AttrSpec {
    AttrSpec { name, rule, presence: Presence::Default(value) }
}

/// See [`Presence::Implied`].
pub const fn implied(name: &'static str, rule: AttrRule, value: fn() -> Attr) -> AttrSpec {
    AttrSpec { name, rule, presence: Presence::Implied(value) }
}
