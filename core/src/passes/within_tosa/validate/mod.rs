//! `tosa-validate`: holds each TOSA op against the specification, for the target that `tosa-attach-target` names.

mod conditions;
mod levels;
mod profiles;
mod supported_types;
mod target;

pub use target::ATTACH_TARGET;

use crate::diagnostic::{Code, Errors, Result, ensure, reason};
use crate::dialects::tosa;
use crate::dialects::tosa::{attributes::TargetEnv, variable_type};
use crate::ir::{Attr, Op, OpView, Type};
use crate::known_faults::PADDING_AS_RANK;
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rules};
use rustc_hash::FxHashMap;

const ANY_TYPES: &str = "allow-invalid-op-datatype-combinations";
const STRICT: &str = "strict-op-spec-alignment";

pub static PASS: Pass = Pass {
    name: "tosa-validate",
    title: "TosaValidation",
    doc: "Refuses TOSA ops that break the specification or need more than the module's target has; without a target, \
          that is TOSA 1.0 at level 8k with both profiles and no extension.",
    scope: Scope::Module,
    options: &[
        PassOption::flag(ANY_TYPES, "Lets an op have a combination of element types that TOSA does not list for it."),
        PassOption::flag(STRICT, "Also checks each op's profile, extensions and error conditions."),
    ],
    lowers: false,
    rules: &[],
    run,
};

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let target = target::of(rw.view(root)).map_err(|reason| reason.coded(Code::Validation))?;
    let (strict, any_types) = (rw.settings.flag(STRICT), rw.settings.flag(ANY_TYPES));
    let mut validator = Validator { target, strict, any_types, variables: FxHashMap::default() };
    let mut errors = Errors::default();
    for op in rw.module().postorder(root) {
        if !tosa::DIALECT.has(rw.view(op)) {
            continue;
        }
        if let Err(reason) = validator.check(rw.view(op)).and_then(|()| check_as_mlir_22(rw, op, &validator.target)) {
            let error = reason.after(&format!("'{}' fails validation: ", rw.view(op).name()));
            errors.push(error.at(rw.view(op).span()).recoded(Code::Validation));
        }
        if errors.is_full() {
            break;
        }
    }
    rw.fail_with(errors)
}

fn check_as_mlir_22(rw: &mut Rewriter, op: Op, target: &TargetEnv) -> Result {
    let Err(reason) = levels::check_length_of_padding(rw.view(op), target) else { return Ok(()) };
    rw.concerning(op, |rw| match rw.reproduce(&PADDING_AS_RANK) {
        true => Err(reason.note(PADDING_AS_RANK.why).or_set(
            "leave out --as-mlir-22, which repeats this fault",
            "switch off “As MLIR 22”, which repeats this fault",
        )),
        false => Ok(()),
    })
}

struct Validator {
    target: TargetEnv,
    strict: bool,
    any_types: bool,
    /// The variables that were declared so far.
    variables: FxHashMap<String, Type>,
}

impl Validator {
    fn check(&mut self, op: OpView) -> Result {
        // A variable counts as declared even if its op fails another check.
        let variable = self.check_variable(op);
        profiles::check_elements(op, self.strict)?;
        profiles::check_combination(op, self.strict.then_some(&self.target), self.any_types)?;
        profiles::check_constant_operands(op, &self.target)?;
        if self.target.level != "none" {
            levels::check(op, &self.target)?;
        }
        profiles::check_rounding(op, &self.target)?;
        variable?;
        if self.strict { conditions::check(op) } else { Ok(()) }
    }

    fn check_variable(&mut self, op: OpView) -> Result {
        if op.is(tosa::VARIABLE) {
            let name = op.read("sym_name", Attr::as_str)?;
            let earlier = self.variables.insert(name.to_owned(), variable_type(op)?);
            ensure!(earlier.is_none(), "another module within this one declares a variable @{name} already");
        } else if op.is(tosa::VARIABLE_READ) || op.is(tosa::VARIABLE_WRITE) {
            let name = op.read("name", Attr::as_str)?;
            let held = self.variables.get(name).ok_or_else(|| {
                reason!("@{name} is used before it is declared").help("move its tosa.variable above this function")
            })?;
            for value in op.operands().chain(op.results()) {
                ensure!(value.ty() == held, "{} is {}, but @{name} holds exactly {held}", value.role(), value.ty());
            }
        }
        Ok(())
    }
}
