//! The inputs of one program, settled on its source and then given alike to every stage.

use super::roles::{Role, is_read_as_unsigned, role_of};
use super::seeded::{self, Purpose, Stream, affordable, rounded};
use super::{DEFAULT_DYNAMIC_SIZE, Inputs, given};
use crate::diagnostic::{Reason, Result, Span, counted, ensure, reason, refuse};
use crate::dialects::tosa::shape_rank;
use crate::eval::{self, Evaluation, Observer, Site, Tensor, storage_type};
use crate::ir::{Attr, DYNAMIC, Module, OpView, Type, Value};
use crate::limits;
use rustc_hash::FxHashMap;

pub struct Feed {
    pub step_limit: u64,
    seed: u32,
    arguments: Vec<Tensor>,
    /// Equal attributes share an entry, and so their values: `cse` and `canonicalize` merge such constants.
    elided: FxHashMap<Attr, Role>,
    /// Finds a constant again after a pass has changed its type.
    elided_at: FxHashMap<Span, Attr>,
}

fn elided_attr<'m>(op: OpView<'m>, module: &Module) -> Option<&'m Attr> {
    let is_elided = |attr: &&Attr| matches!(attr, Attr::Resource(name, _) if !module.resources.contains_key(name));
    op.attrs().iter().map(|(_, attr)| attr).find(is_elided)
}

impl Feed {
    /// `module` is the program as it was read.
    pub fn new(module: &Module, inputs: &Inputs) -> Result<Self> {
        let arguments = arguments(module, inputs)?;
        let mut feed = Self {
            step_limit: limits::RUN_STEPS,
            seed: inputs.seed,
            arguments,
            elided: <_>::default(),
            elided_at: <_>::default(),
        };
        for op in module.preorder(module.root).into_iter().map(|op| module.op(op)) {
            if let Some(attr) = elided_attr(op, module) {
                let role = op.results().map(|result| role_of(module, result.id)).min().unwrap_or(Role::Free);
                feed.elided.entry(attr.clone()).and_modify(|known| *known = role.min(*known)).or_insert(role);
                feed.elided_at.insert(op.span(), attr.clone());
            }
        }
        Ok(feed)
    }

    /// Tells the user that weights were made up, if any were.
    pub fn remark(&self) -> Option<Reason> {
        let constants = counted(self.elided_at.len(), "elided constant");
        (!self.elided.is_empty())
            .then(|| reason!("seeded values stand in for {constants}, so the results are not the real model's"))
    }

    /// Runs any stage of the program. `show` and `progress` are called as an [`Observer`]'s are.
    pub fn run<'a>(
        &'a self,
        module: &'a Module,
        show: Option<Show<'a>>,
        progress: &'a mut dyn FnMut(u64),
    ) -> Result<Evaluation> {
        let entry = eval::entry(module)?;
        let types = module.argument_types(module.op(entry).body(0)?);
        let arguments: Vec<_> =
            self.arguments.iter().zip(types).map(|(tensor, ty)| converted(tensor.clone(), element_of(ty))).collect();
        eval::evaluate(module, entry, &arguments, &mut Feeding { feed: self, module, show, progress })
    }
}

type Show<'a> = &'a mut dyn FnMut(Site, &Tensor);

struct Feeding<'a> {
    feed: &'a Feed,
    module: &'a Module,
    show: Option<Show<'a>>,
    progress: &'a mut dyn FnMut(u64),
}

impl Observer for Feeding<'_> {
    fn is_watching(&self) -> bool {
        self.show.is_some()
    }

    fn show(&mut self, site: Site, tensor: &Tensor) -> Option<Tensor> {
        self.show.iter_mut().for_each(|show| show(site, tensor));
        None
    }

    fn progress(&mut self, steps: u64) {
        (self.progress)(steps);
    }

    fn step_limit(&self) -> u64 {
        self.feed.step_limit
    }

    fn elided(&mut self, op: OpView, ty: &Type) -> Result<Tensor> {
        let Feed { seed, elided, elided_at, .. } = self.feed;
        let mut candidates = elided_attr(op, self.module).into_iter().chain(elided_at.get(&op.span()));
        let Some((Attr::Resource(name, written), &role)) = candidates.find_map(|attr| elided.get_key_value(attr))
        else {
            refuse!("its elements are elided, and it stands for no constant of the input")
        };
        let stream = Stream::new(*seed, &format!("{name} {written}"));
        let tensor = seeded::tensor(stream, written.element(), Tensor::shape_of(ty)?, role, Purpose::Elided)?;
        Ok(converted(tensor, ty.element()))
    }
}

fn element_of(ty: &Type) -> &Type {
    if shape_rank(ty).is_some() { &Type::Index } else { ty.element() }
}

/// The same values in the type that a pass has given them, such as a signless or a narrower one.
fn converted(tensor: Tensor, element: &Type) -> Tensor {
    let (shape, stored) = (tensor.shape.clone(), storage_type(element));
    match *element {
        _ if tensor.element == *element || tensor.element.is_float() != element.is_float() => tensor,
        Type::Float(kind) => Tensor::from_floats(
            stored,
            shape,
            (0..tensor.len()).map(|index| rounded(kind, tensor.float_at(index))).collect(),
        ),
        _ => {
            let ints = (0..tensor.len()).map(|index| stored.wrap(tensor.int_at(index).into()) as i64);
            Tensor::from_ints(element.clone(), shape, ints.collect())
        }
    }
}

fn arguments(module: &Module, inputs: &Inputs) -> Result<Vec<Tensor>> {
    let function = module.op(eval::entry(module)?);
    let (name, arguments) = (function.symbol_name().unwrap_or(""), module.arguments(function.body(0)?));
    if let Some(index) = inputs.given.keys().find(|&&index| index >= arguments.len()) {
        let takes = counted(arguments.len(), "argument");
        return Err(reason!("values are given for argument {index}, but @{name} takes {takes}")
            .note("arguments count from 0")
            .at(function.span()));
    }
    let last = inputs.dynamic_sizes.last().copied().unwrap_or(DEFAULT_DYNAMIC_SIZE);
    let (mut dynamic_sizes, mut elements) = (inputs.dynamic_sizes.iter().copied(), 0);
    let mut make = |index: usize, argument: Value| {
        let ty = module.type_of(argument);
        let element = element_of(ty);
        let is_number = storage_type(element).width().is_some_and(|width| (1..=64).contains(&width));
        ensure!(is_number, "the interpreter computes only with integers and floats of 1 to 64 bits");
        let size = |&size: &i64| if size == DYNAMIC { dynamic_sizes.next().unwrap_or(last).into() } else { size };
        let shape = match (ty.shape(), ty.shaped()) {
            (Some(sizes), _) => Tensor::sizes(&sizes.iter().map(size).collect::<Vec<_>>()),
            (None, Some(_)) => Err(reason!("its rank is unknown").help("give its values, nested in brackets")),
            (None, None) => Ok(shape_rank(ty).into_iter().collect()),
        };
        let tensor = match inputs.given.get(&index) {
            Some(values) if shape_rank(ty).is_some() => {
                given::tensor(values, &Type::tensor(&[DYNAMIC], element), element, false, shape)?
            }
            Some(values) => given::tensor(values, ty, element, is_read_as_unsigned(module, argument), shape)?,
            None => {
                let (stream, shape) = (Stream::new(inputs.seed, &index.to_string()), shape?);
                let most = limits::RUN_ELEMENTS;
                ensure!(
                    elements + affordable(&shape)? <= most,
                    Limit,
                    "the arguments pass the limit of {most} elements"
                );
                seeded::tensor(stream, element, shape, role_of(module, argument), Purpose::Argument(inputs.values))?
            }
        };
        elements += tensor.len();
        Ok(tensor)
    };
    let placed = |(index, &argument): (usize, &Value)| {
        let lead = format!("argument {index} of @{name} is {}, but ", module.type_of(argument));
        make(index, argument).map_err(|reason: Reason| reason.after(&lead).at(function.span()))
    };
    arguments.iter().enumerate().map(placed).collect()
}
