//! Advice for what people write by habit from other languages, or forget.
//!
//! All of it runs after an error, and changes neither the error's place nor what is accepted.

use super::{Operand, Parser};
use crate::diagnostic::{Advice, Reason, Span, typo_distance};
use crate::ir::{NewOp, Type};

/// MLIR's name for each element type, and those of NumPy, PyTorch, TensorFlow, C and the TOSA specification.
const TYPE_NAMES: &[(&str, &[&str])] = &[
    ("f16", &["float16", "fp16", "half"]),
    ("bf16", &["bfloat16", "bfloat", "bfp16"]),
    ("f32", &["float32", "fp32", "float", "single"]),
    ("f64", &["float64", "fp64", "double"]),
    ("f8E4M3FN", &["float8_e4m3fn", "fp8e4m3", "f8e4m3fn"]),
    ("f8E5M2", &["float8_e5m2", "fp8e5m2", "f8e5m2"]),
    ("i1", &["bool", "boolean", "bool_", "int1"]),
    ("i4", &["int4", "s4"]),
    ("i8", &["int8", "s8", "qint8", "char"]),
    ("i16", &["int16", "s16", "short"]),
    ("i32", &["int32", "s32", "qint32", "int"]),
    ("i48", &["int48"]),
    ("i64", &["int64", "s64", "long"]),
    ("ui8", &["uint8", "u8", "quint8"]),
    ("ui16", &["uint16", "u16"]),
    ("ui32", &["uint32", "u32"]),
    ("ui64", &["uint64", "u64"]),
];

/// The types that a typo is held against. The likelier come first, since `f36` is as near to `f16` as to `f32`.
const COMMON_TYPES: [&str; 9] = ["f32", "f16", "f64", "bf16", "tensor", "memref", "vector", "index", "complex"];

pub(super) const HOW_TO_WRITE_A_SHAPE: &str =
    "write an 'x' after each size, and then the element type: tensor<2x3xf32>";

/// MLIR's type for a word that is none.
pub(super) fn meant_type(written: &str) -> Option<&'static str> {
    let lowered = written.to_ascii_lowercase();
    // As in `torch.float32` and `int8_t`.
    let word = lowered.rsplit('.').next()?.trim_end_matches("_t");
    let spells = |name: &str| name.eq_ignore_ascii_case(word);
    let known = TYPE_NAMES.iter().find(|(name, others)| spells(name) || others.iter().copied().any(spells));
    let near = || {
        COMMON_TYPES
            .into_iter()
            .find(|&name| word.starts_with(&name[..1]) && matches!(typo_distance(word, name), Some(0 | 1)))
    };
    known.map(|&(name, _)| name).or_else(near)
}

impl<'s> Parser<'s> {
    /// For an error at the next token, where `mark` was expected.
    pub(super) fn guess_insertion(&self, error: Reason, mark: &str) -> Reason {
        let text = match mark {
            "=" | ":" | "->" | "{" => format!(" {mark}"),
            _ => mark.to_owned(),
        };
        if mark == "->" && self.at("=>") {
            let span = (self.position..self.position + 2).into();
            return error.advise(Advice::replace(format!("write '{mark}'"), span, mark));
        }
        error.or_advise(Advice::guess(format!("insert '{mark}'"), Span::point(self.previous_end), text))
    }

    /// For the next token, which starts no op.
    pub(super) fn advise_on_stray(&self, error: Reason) -> Reason {
        let here = self.here();
        match self.peek() {
            b'#' => error.advise(Advice::replace(
                "start a comment with //",
                (self.position..self.position + 1).into(),
                "//",
            )),
            b'/' if self.byte_at(1) == b'*' => error.help("start each line of a comment with //"),
            _ if self.rest().starts_with(['\'', '“', '”', '‘']) => {
                error.help("write quotes as \", or leave them out")
            }
            b';' => error.advise(Advice::replace("leave out the ';', since nothing ends an op", here, "")),
            _ => error.advise(Advice::guess(format!("remove '{}'", self.text_of(here)), here, "")),
        }
    }

    /// For the next token, which stands where a shape has its next size or its element type.
    pub(super) fn advise_on_shape(&self, error: Reason) -> Reason {
        match self.peek_word().split_once('x') {
            Some((size, _)) if !size.is_empty() => {
                let span = (self.position..self.position + size.len()).into();
                error.advise(Advice::replace("write a size as a number, or as '?' if it is not known", span, "?"))
            }
            _ => error.help(HOW_TO_WRITE_A_SHAPE),
        }
    }

    /// For an op in a custom syntax, whose name has that span.
    pub(super) fn advise_on_custom_form(&mut self, error: Reason, name: Span) -> Reason {
        let advice = self.looking_ahead(|p| {
            p.go_to(name.end as usize);
            let open = p.here();
            let has_parentheses = p.eat("(");
            let Some(operands) = p.operands().ok().filter(|operands| !operands.is_empty()) else {
                return p.advise_on_operand();
            };
            if has_parentheses {
                let list = p.text_of(p.since(operands[0].span));
                let span = Span { start: name.end, end: p.eat(")").then(|| p.since(open))?.end };
                let are_counters = (!p.eat(":") || p.ty().is_ok()) && p.at("=");
                let advice = Advice::replace("write the operands without parentheses", span, format!(" {list}"));
                return (!are_counters).then_some(advice);
            }
            if p.at("%") && !p.starts_line() {
                return Some(Advice::replace("put a ',' between operands", Span::point(p.previous_end), ","));
            }
            let lacks_types = p.starts_line() && !matches!(p.peek(), b':' | b'{') || p.at("}") || p.rest().is_empty();
            let types = p.types_so_far(&operands).filter(|_| lacks_types)?;
            let mnemonic = p.text_of(name).rsplit('.').next();
            Some(match mnemonic {
                Some("return" | "yield") => {
                    Advice::replace(format!("add ': {types}'"), Span::point(p.previous_end), format!(" : {types}"))
                }
                _ => Advice::Words("state the op's types after a ':'".into()),
            })
        });
        advice.into_iter().fold(error, Reason::advise)
    }

    /// For the next token, which stands where an operand was expected.
    fn advise_on_operand(&self) -> Option<Advice> {
        let (here, word) = (self.here(), self.peek_word());
        let is_constant = matches!(self.peek(), b'0'..=b'9' | b'-' | b'[') || word == "dense";
        if is_constant && self.text_of(Span::from(self.previous_end.saturating_sub(1)..self.previous_end)) == "," {
            return Some(Advice::Words("give the constant an op of its own above, and use that op's result".into()));
        }
        let name = format!("%{word}");
        self.is_defined(&name).then(|| Advice::replace(format!("write {name}"), here, name))
    }

    /// For an op that has only the generic form, and is written as if it had another.
    pub(super) fn advise_generic_form(&mut self, op: &NewOp) -> Option<Advice> {
        let (name, spec) = (op.loc.span, op.kind.spec()?);
        let quoted = format!("\"{}\"", spec.name());
        self.looking_ahead(|p| {
            let start = p.here();
            if p.at("{") {
                let words = format!("write its name in quotes, and then its operands in parentheses: {quoted}()");
                return Some(Advice::replace(words, name, format!("{quoted}()")));
            }
            let (attribute, ty) = (spec.attributes.first()?.name, p.attr().ok()?.ty()?);
            let generic = |value: &str| format!("{quoted}() <{{{attribute} = {value}}}> : () -> {ty}");
            let text = generic(p.text_of(p.since(start)));
            Some(Advice::replace(format!("write {}", generic("...")), p.since(name), text))
        })
    }

    /// For types that are written `a` or `a -> b`, where `(a) -> b` was expected.
    pub(super) fn advise_on_signature(&mut self, error: Reason, operands: &[Operand<'s>]) -> Reason {
        let start = self.here();
        let inputs = self.types_so_far(operands);
        let advice = self.looking_ahead(|p| {
            let written = p.types().ok()?;
            let result = if p.eat("->") { p.ty().ok()? } else { written.last()?.clone() };
            let signature = format!("({}) -> {result}", inputs?);
            Some(Advice::replace(format!("write {signature}"), p.since(start), signature))
        });
        advice.into_iter().fold(error.help("put the type of each operand in parentheses, before '->'"), Reason::advise)
    }

    pub(super) fn types_so_far(&self, operands: &[Operand<'s>]) -> Option<String> {
        let types = operands.iter().map(|operand| self.type_so_far(operand).as_ref().map(Type::to_string));
        Some(types.collect::<Option<Vec<_>>>()?.join(", "))
    }
}
