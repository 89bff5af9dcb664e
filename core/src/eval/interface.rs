//! How a function takes the source's arguments and gives the source's results, which passes on buffers may change.

use super::layout::{fields, is_descriptor, result_type};
use crate::diagnostic::Result;
use crate::dialects::func::signature;
use crate::dialects::llvm;
use crate::ir::{Container, OpView, Shaped, Signature, Type, ValueView, View};
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub struct Interface {
    /// In the LLVM dialect, what it was before. Inputs past the source's are buffers for results.
    pub signature: Signature,
    /// Where each of the source's results is found.
    pub outlets: Vec<Outlet>,
    /// For each result in the signature, the argument that the function returns as it.
    returned_arguments: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub enum Outlet {
    Result(usize),
    Argument(usize),
}

impl Interface {
    /// For a function that is taken as it is.
    pub fn of(function: OpView) -> Result<Self> {
        let signature = if function.is(llvm::FUNC) { unpacked(function)? } else { signature(function)?.clone() };
        let (count, arguments) = (signature.results.len(), function.module.arguments(function.body(0)?));
        let end = function.children().find(|op| op.is_return());
        let argument =
            |index| arguments.iter().position(|&it| end.is_some_and(|end| uncast(end.operand(index)).id == it));
        let memref = |(index, ty): (usize, &Type)| ty.is_memref().then(|| argument(index))?;
        let returned_arguments = signature.results.iter().enumerate().map(memref).collect();
        Ok(Self { signature, outlets: (0..count).map(Outlet::Result).collect(), returned_arguments })
    }

    /// For what a pass has made of the function. Its shaped results may have become arguments at the end, and results
    /// that were arguments anyway may be gone.
    pub fn changed_to(&self, function: OpView) -> Result<Self> {
        let (next, Signature { inputs, results }) = (Self::of(function)?, &self.signature);
        let mut added = inputs.len()..next.signature.inputs.len();
        let moved: Vec<_> = match added.is_empty() {
            _ if next.signature.results.len() == results.len() => vec![None; results.len()],
            true => self.returned_arguments.clone(),
            false => results.iter().map(|ty| ty.shaped().and_then(|_| added.next())).collect(),
        };
        let kept = |end: usize| moved[..end].iter().filter(|argument| argument.is_none()).count();
        if kept(moved.len()) != next.signature.results.len() {
            return Ok(next);
        }
        let outlet = |&outlet: &Outlet| match outlet {
            Outlet::Result(index) => moved[index].map_or(Outlet::Result(kept(index)), Outlet::Argument),
            argument => argument,
        };
        Ok(Self { outlets: self.outlets.iter().map(outlet).collect(), ..next })
    }

    /// For a function of the LLVM dialect that gives nothing where this one has results: it takes buffers for them.
    pub fn with_out_parameters(&self, function: OpView) -> Option<Self> {
        let Signature { inputs, results } = &self.signature;
        if results.is_empty() || result_type(function).is_some() {
            return None;
        }
        let buffer = |ty: &Type| {
            let shape = ty.static_shape()?.to_vec();
            Some(Type::from(Shaped::new(Container::MemRef, Some(shape), ty.element().clone())))
        };
        let outlet = |&outlet: &Outlet| match outlet {
            Outlet::Result(index) => Outlet::Argument(inputs.len() + index),
            argument => argument,
        };
        let inputs = inputs.iter().cloned().map(Some).chain(results.iter().map(buffer)).collect::<Option<_>>()?;
        Some(Self {
            signature: Signature { inputs, results: Vec::new() },
            outlets: self.outlets.iter().map(outlet).collect(),
            returned_arguments: Vec::new(),
        })
    }

    /// The types in which the function gives the source's results.
    pub fn result_types(&self) -> impl Iterator<Item = &Type> {
        self.outlets.iter().filter_map(|&outlet| match outlet {
            Outlet::Result(index) => self.signature.results.get(index),
            Outlet::Argument(index) => self.signature.inputs.get(index),
        })
    }

    /// Whether the function leaves a result in that argument.
    pub fn is_outlet(&self, argument: usize) -> bool {
        self.outlets.iter().any(|outlet| matches!(*outlet, Outlet::Argument(index) if index == argument))
    }
}

fn uncast(mut value: ValueView) -> ValueView {
    // In a block that never runs, casts may form a circle.
    let mut seen = FxHashSet::default();
    while let Some(cast) = value.defining_op().filter(|op| op.view_kind() == Some(View::Cast) && seen.insert(op.id)) {
        value = cast.operand(0);
    }
    value
}

/// A struct that is no descriptor stands for several results.
fn unpacked(function: OpView) -> Result<Signature> {
    let results = match result_type(function) {
        Some(ty) if fields(&ty).len() > 1 && !is_descriptor(&ty) => fields(&ty).to_vec(),
        result => result.into_iter().collect(),
    };
    Ok(Signature { inputs: function.module.argument_types(function.body(0)?).cloned().collect(), results })
}
