//! The C interface of a function `f`, which is named `_mlir_ciface_f`, and `llvm-request-c-wrappers`, which asks for it.
//!
//! It takes each memref as a pointer to its descriptor. A result that is a struct goes to a pointer that comes first.
//! If `f` has a body, the wrapper calls it. If not, it is given one that calls the wrapper, which C then has to define.

use super::convention::{Convention, VARIADIC, inherited_attrs};
use crate::diagnostic::{Result, Severity, ensure, reason};
use crate::dialects::llvm::WRAPPER_PREFIX;
use crate::dialects::{func, math};
use crate::ir::{Attr, Attrs, Op, OpView, Region, Traits, Type, Value};
use crate::passes::build::llvm::{self, LlvmType};
use crate::passes::to_llvm::descriptor::Descriptor;
use crate::passes::{Pass, Scope};
use crate::rewrite::{ArgumentForm, Rewriter, Rule, Rules, TypeConversion};
use rustc_hash::FxHashSet;

const C_INTERFACE: &str = "llvm.emit_c_interface";

pub static REQUEST_PASS: Pass = Pass {
    name: "llvm-request-c-wrappers",
    title: "LLVMRequestCWrappersPass",
    doc: "Marks each function, so that its conversion to LLVM adds a wrapper that C can call with pointers to descriptors.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[REQUEST]],
    run: request,
};

const REQUEST: Rule = Rule::step("request_c_wrapper", "Gives the function the attribute llvm.emit_c_interface.");

fn request(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    rw.working_on(function, &REQUEST, |rw| {
        if let Some(name) = name_in_c_library(rw.view(function)) {
            let remark =
                reason!(PassOrder, "calls of the C library's {name} will go to {WRAPPER_PREFIX}{name}, which it lacks")
                    .note("a function with no body is taken to be defined under the name of its C interface")
                    .help(format!("run {} before convert-math-to-libm", REQUEST_PASS.name));
            rw.tell(Severity::Remark, remark);
        }
        rw.set_attr(function, C_INTERFACE, Attr::Unit);
        Ok(())
    })
}

/// The name of a declaration such as `convert-math-to-libm` makes.
fn name_in_c_library(function: OpView<'_>) -> Option<&str> {
    let (name, result) = (function.symbol_name()?, func::signature(function).ok()?.results.first()?);
    let is_declared = function.entry(0).is_none() && function.attr("llvm.readnone").is_some();
    math::computed_by_c_function(name, result).filter(|_| is_declared).map(|_| name)
}

/// Refuses a module in which the name of a wrapper that is to be made is taken.
pub fn ensure_wrapper_names_are_free(rw: &Rewriter, module: OpView) -> Result {
    let is_wrapped = |op: &OpView| op.is(func::FUNC) && has_wrapper(rw, *op);
    let wrapped: FxHashSet<_> = module.children().filter(is_wrapped).filter_map(OpView::symbol_name).collect();
    for op in module.children() {
        if let Some(name) = op.symbol_name().and_then(|name| wrapped.get(name.strip_prefix(WRAPPER_PREFIX)?)) {
            let error =
                reason!(CannotLower, "@{WRAPPER_PREFIX}{name} is the name that the C interface of @{name} needs");
            return Err(error.help(format!("rename this, or remove {C_INTERFACE} from @{name}")).at(op.span()));
        }
        if op.has(Traits::SYMBOL_TABLE) {
            ensure_wrapper_names_are_free(rw, op)?;
        }
    }
    Ok(())
}

/// With bare pointers, C can call the function itself.
pub fn has_wrapper(rw: &Rewriter, function: OpView) -> bool {
    function.attr(C_INTERFACE).is_some() && Convention::of(rw, Some(function)) == Convention::Descriptors
}

/// A function that is to have a wrapper.
pub struct Wrapped {
    name: String,
    wrapper_name: String,
    attrs: Attrs,
    arguments: Vec<Argument>,
    result: Option<Type>,
    index: Type,
}

struct Argument {
    old: Type,
    converted: Type,
    /// What the function itself takes for it.
    parts: Vec<Type>,
}

impl Wrapped {
    pub fn of(function: OpView, types: &TypeConversion, forms: &[ArgumentForm], result: Option<Type>) -> Result<Self> {
        ensure!(!function.flag(VARIADIC), "a function with {VARIADIC} cannot have a C interface");
        let name = function.read("sym_name", Attr::as_str)?.to_owned();
        let wrapper_name = format!("{WRAPPER_PREFIX}{name}");
        let argument = |(old, form): (&Type, &ArgumentForm)| Argument {
            old: old.clone(),
            converted: types.converted(old),
            parts: form.types().to_vec(),
        };
        let arguments = func::signature(function)?.inputs.iter().zip(forms).map(argument).collect();
        Ok(Self { name, wrapper_name, attrs: inherited_attrs(function), arguments, result, index: types.index() })
    }

    fn stored_result(&self) -> Option<&Type> {
        self.result.as_ref().filter(|ty| matches!(ty.data(), Some(LlvmType::Struct { .. })))
    }

    fn returned_result(&self) -> Option<&Type> {
        self.result.as_ref().filter(|_| self.stored_result().is_none())
    }

    fn wrapper_inputs(&self) -> Vec<Type> {
        let input =
            |argument: &Argument| if argument.old.is_memref() { llvm::pointer() } else { argument.converted.clone() };
        self.stored_result().map(|_| llvm::pointer()).into_iter().chain(self.arguments.iter().map(input)).collect()
    }

    fn wrapper(&self, rw: &mut Rewriter, body: Region) -> Op {
        let mut attrs = self.attrs.clone();
        let ty = llvm::function_type(self.wrapper_inputs(), self.returned_result().cloned(), false);
        attrs.set("sym_name", Attr::string(&self.wrapper_name));
        attrs.set("function_type", Attr::Type(ty));
        if self.stored_result().is_some() {
            attrs.remove("res_attrs");
            if let Some(Attr::Array(own)) = attrs.remove("arg_attrs") {
                attrs.set("arg_attrs", Attr::array([Attr::Dict(Attrs::default())].into_iter().chain(own.to_vec())));
            }
        }
        rw.op(llvm::FUNC).attrs(&attrs).region(body).build()
    }

    pub fn declare_wrapper(&self, rw: &mut Rewriter) -> Op {
        let body = rw.empty_region();
        self.wrapper(rw, body)
    }

    pub fn define_wrapper(&self, rw: &mut Rewriter) -> Result<Op> {
        let body = rw.region(&self.wrapper_inputs(), |rw, given| {
            let mut given = given.iter().copied();
            let place = self.stored_result().and_then(|_| given.next());
            let mut passed = Vec::new();
            for (Argument { old, converted, .. }, given) in self.arguments.iter().zip(given) {
                let value = if old.is_memref() { llvm::load(rw, given, converted) } else { given };
                passed.extend(Convention::Descriptors.pass(rw, value, old));
            }
            let call = llvm::call(rw, &self.name, &passed, self.result.as_ref());
            let mut results = rw.view(call).result_ids();
            if let Some((place, result)) = place.and_then(|place| Some((place, results.pop()?))) {
                llvm::store(rw, result, place);
            }
            rw.op(llvm::RETURN).operands(&results).build();
            Ok(())
        })?;
        Ok(self.wrapper(rw, body))
    }

    /// The body for a function that was only declared.
    pub fn call_of_wrapper(&self, rw: &mut Rewriter) -> Result<Region> {
        let inputs: Vec<_> = self.arguments.iter().flat_map(|argument| argument.parts.clone()).collect();
        rw.region(&inputs, |rw, given| {
            let stored = self.stored_result().map(|ty| (self.room_for(rw, ty), ty));
            let (mut given, mut passed) = (given.iter().copied(), Vec::from_iter(stored.map(|(place, _)| place)));
            for Argument { old, converted, parts } in &self.arguments {
                let mut parts: Vec<_> = given.by_ref().take(parts.len()).collect();
                if old.is_memref() {
                    let descriptor = Descriptor::pack(rw, old.rank(), converted, &parts);
                    let place = self.room_for(rw, converted);
                    llvm::store(rw, descriptor.0, place);
                    parts = vec![place];
                }
                passed.extend(parts);
            }
            let call = llvm::call(rw, &self.wrapper_name, &passed, self.returned_result());
            let results = match stored {
                Some((place, ty)) => vec![llvm::load(rw, place, ty)],
                None => rw.view(call).result_ids(),
            };
            rw.op(llvm::RETURN).operands(&results).build();
            Ok(())
        })
    }

    fn room_for(&self, rw: &mut Rewriter, ty: &Type) -> Value {
        let one = llvm::index(rw, 1, &self.index);
        llvm::alloca(rw, one, ty, None)
    }
}
