//! The inputs of one program, settled on its source and then given alike to every stage.

use super::roles::{Role, is_read_as_unsigned, role_of};
use super::seeded::{self, Purpose, Stream, affordable, rounded};
use super::{DEFAULT_DYNAMIC_SIZE, Inputs, Values, given};
use crate::diagnostic::{Reason, Result, Span, counted, ensure, reason, refuse};
use crate::dialects::{llvm, tosa::shape_rank};
use crate::eval::{self, Evaluation, Interface, Leaning, Observer, Site, Tensor, storage_type};
use crate::ir::{Attr, DYNAMIC, Module, Op, OpView, Type, Value};
use crate::limits;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Feed {
    pub step_limit: u64,
    pub sums_in_order: bool,
    pub leaning: Option<Leaning>,
    seed: u32,
    /// The function's name, and how many functions of that name come before it in other modules.
    function: (String, usize),
    arguments: Vec<Tensor>,
    /// The positions of the arguments that the source has as memrefs.
    memrefs: Vec<usize>,
    weights: Rc<Weights>,
    /// The function's interface in the source, and each that a later stage has given it.
    interfaces: Vec<Interface>,
}

/// The constants whose elements the source leaves out.
#[derive(Clone, Default)]
struct Weights {
    /// Equal attributes share an entry, and so their values: `cse` and `canonicalize` merge such constants.
    elided: FxHashMap<Attr, Role>,
    /// Finds a constant again after a pass has changed its type.
    elided_at: FxHashMap<Span, Attr>,
}

fn elided_attr<'m>(op: OpView<'m>) -> Option<&'m Attr> {
    op.attrs().iter().map(|(_, attr)| attr).find(|attr| op.module.is_elided(attr))
}

/// Whether the op is a constant whose elements its module leaves out.
pub fn is_elided(op: OpView) -> bool {
    elided_attr(op).is_some()
}

impl Weights {
    fn of(module: &Module) -> Self {
        let mut weights = Self::default();
        for op in module.preorder(module.root).into_iter().map(|op| module.op(op)) {
            if let Some(attr) = elided_attr(op) {
                let role = op.results().map(|result| role_of(module, result.id)).min().unwrap_or(Role::Free);
                weights.elided.entry(attr.clone()).and_modify(|known| *known = role.min(*known)).or_insert(role);
                weights.elided_at.insert(op.span(), attr.clone());
            }
        }
        weights
    }
}

impl Feed {
    /// For the first entry function. `module` is the program as it was read.
    pub fn new(module: &Module, inputs: &Inputs) -> Result<Self> {
        Self::of(module.op(eval::entry(module)?), inputs, Rc::new(Weights::of(module)))
    }

    /// For each entry function. The values that are given are the first one's.
    pub fn for_each(module: &Module, inputs: &Inputs) -> Result<Vec<Self>> {
        let first = Self::new(module, inputs)?;
        let (weights, dynamic_sizes) = (first.weights.clone(), inputs.dynamic_sizes.clone());
        let seeded = Inputs { seed: inputs.seed, values: inputs.values, dynamic_sizes, given: <_>::default() };
        let others =
            eval::entries(module).into_iter().skip(1).map(|it| Self::of(module.op(it), &seeded, weights.clone()));
        std::iter::once(Ok(first)).chain(others).collect()
    }

    fn of(function: OpView, inputs: &Inputs, weights: Rc<Weights>) -> Result<Self> {
        let (module, name) = (function.module, function.symbol_name().unwrap_or(""));
        let namesakes = module.functions_named(name).iter().take_while(|&&other| other != function.id).count();
        let types = module.argument_types(function.body(0)?).enumerate();
        Ok(Self {
            step_limit: limits::RUN_STEPS,
            sums_in_order: false,
            leaning: None,
            seed: inputs.seed,
            function: (name.to_owned(), namesakes),
            arguments: arguments(function, inputs)?,
            memrefs: types.filter(|(_, ty)| ty.is_memref()).map(|(index, _)| index).collect(),
            weights,
            interfaces: vec![Interface::of(function)?],
        })
    }

    /// Notes how the next stage takes its arguments and gives its results. The LLVM dialect no longer says that.
    pub fn follow(&mut self, module: &Module) {
        let Some((entry, last)) = self.entry(module).ok().zip(self.interfaces.last()) else { return };
        let next = match module.op(entry) {
            function if function.is(llvm::FUNC) => last.with_out_parameters(function),
            function => last.changed_to(function).ok(),
        };
        self.interfaces.extend(next);
    }

    /// Seeds the elided constants that a later dump of a log has and no earlier one had, and says whether there are any.
    pub fn adopt_weights(&mut self, module: &Module) -> bool {
        let mut new = Weights::of(module);
        new.elided.retain(|attr, _| !self.weights.elided.contains_key(attr));
        new.elided_at.retain(|_, attr| new.elided.contains_key(attr));
        let are_any = !new.elided.is_empty();
        if are_any {
            let weights = Rc::make_mut(&mut self.weights);
            weights.elided.extend(new.elided);
            weights.elided_at.extend(new.elided_at);
        }
        are_any
    }

    /// How a stage that has been followed takes the arguments and gives the results.
    pub fn interface(&self, function: OpView) -> Result<Interface> {
        let own = Interface::of(function)?;
        let known = self.interfaces.iter().rfind(|known| function.is(llvm::FUNC) || known.signature == own.signature);
        Ok(known.cloned().unwrap_or(own))
    }

    /// The same weights and sizes, with random arguments that no seed gives. A shape or a scalar stays as it is.
    pub fn with_other_arguments(&self, module: &Module) -> Result<Self> {
        let function = module.op(self.entry(module)?);
        let types = self.interface(function)?.signature.inputs;
        let values = function.region_arguments().into_iter().zip(&self.arguments).enumerate();
        let other = |(index, (value, tensor)): (usize, (Value, &Tensor))| match types.get(index).and_then(Type::shaped)
        {
            Some(_) => self.drawn(&format!("other {index}"), module, value, tensor),
            None => Ok(tensor.clone()),
        };
        Ok(Self { arguments: values.map(other).collect::<Result<_>>()?, ..self.clone() })
    }

    /// The same arguments, with other seeded values for the elided constants. `None` if there are no such constants.
    pub fn with_other_weights(&self) -> Option<Self> {
        self.has_elided_weights().then(|| Self { seed: !self.seed, ..self.clone() })
    }

    pub fn has_elided_weights(&self) -> bool {
        !self.weights.elided.is_empty()
    }

    /// Random elements that suit the users of `value`, in a tensor like this one. Each `number` gives other ones.
    pub fn stand_in(&self, module: &Module, value: Value, like: &Tensor, number: usize) -> Result<Tensor> {
        self.drawn(&format!("stand-in {number}"), module, value, like)
    }

    fn drawn(&self, name: &str, module: &Module, value: Value, like: &Tensor) -> Result<Tensor> {
        let (stream, purpose) = (Stream::new(self.seed, name), Purpose::Argument(Values::Random));
        seeded::tensor(stream, &like.element, like.shape.clone(), role_of(module, value), purpose)
    }

    pub fn function(&self) -> &str {
        &self.function.0
    }

    /// The function to run, in any stage.
    pub fn entry(&self, module: &Module) -> Result<Op> {
        let (name, namesakes) = &self.function;
        let lone = || <[Op; 1]>::try_from(eval::entries(module)).ok().map(|[renamed]| renamed);
        let found = module.functions_named(name).get(*namesakes).copied().or_else(lone);
        found.ok_or_else(|| reason!("there is no function @{name} with a body to run"))
    }

    pub fn arguments(&self) -> &[Tensor] {
        &self.arguments
    }

    pub fn has_arguments(&self) -> bool {
        !self.arguments.is_empty()
    }

    /// The arguments that the source has as memrefs, by position.
    pub fn memref_arguments(&self) -> impl Iterator<Item = (usize, &Tensor)> {
        self.memrefs.iter().filter_map(|&index| Some((index, self.arguments.get(index)?)))
    }

    /// Tells the user that weights were made up, if any were.
    pub fn remark(&self) -> Option<Reason> {
        let constants = counted(self.weights.elided_at.len(), "elided constant");
        self.has_elided_weights().then(|| {
            reason!(ElidedWeights, "seeded values stand in for {constants}, so the results are not the real model's")
        })
    }

    /// Runs any stage of the program. `show` and `progress` are called as an [`Observer`]'s are.
    pub fn run<'a>(
        &'a self,
        module: &'a Module,
        show: Option<Show<'a>>,
        progress: &'a mut dyn FnMut(u64),
    ) -> Result<Evaluation> {
        let entry = self.entry(module)?;
        let interface = self.interface(module.op(entry))?;
        let types = &interface.signature.inputs;
        let arguments: Vec<_> =
            self.arguments.iter().zip(types).map(|(tensor, ty)| converted(tensor.clone(), element_of(ty))).collect();
        eval::evaluate(module.op(entry), &interface, &arguments, &mut Feeding { feed: self, show, progress })
    }
}

type Show<'a> = &'a mut dyn FnMut(Site, &Tensor) -> Option<Tensor>;

struct Feeding<'a> {
    feed: &'a Feed,
    show: Option<Show<'a>>,
    progress: &'a mut dyn FnMut(u64),
}

impl Observer for Feeding<'_> {
    fn is_watching(&self) -> bool {
        self.show.is_some()
    }

    fn show(&mut self, site: Site, tensor: &Tensor) -> Option<Tensor> {
        self.show.as_mut()?(site, tensor)
    }

    fn progress(&mut self, steps: u64) {
        (self.progress)(steps);
    }

    fn step_limit(&self) -> u64 {
        self.feed.step_limit
    }

    fn sums_in_order(&self) -> bool {
        self.feed.sums_in_order
    }

    fn leaning(&self) -> Option<Leaning> {
        self.feed.leaning
    }

    fn elided(&mut self, op: OpView, ty: &Type) -> Result<Tensor> {
        let (seed, Weights { elided, elided_at }) = (self.feed.seed, &*self.feed.weights);
        let mut candidates = elided_attr(op).into_iter().chain(elided_at.get(&op.span()));
        let Some((Attr::Resource(name, written), &role)) = candidates.find_map(|attr| elided.get_key_value(attr))
        else {
            refuse!("its elements are elided, and it stands for no constant of the input")
        };
        let stream = Stream::new(seed, &format!("{name} {written}"));
        let tensor = seeded::tensor(stream, written.element(), Tensor::shape_of(ty)?, role, Purpose::Elided)?;
        Ok(converted(tensor, ty.element()))
    }
}

fn element_of(ty: &Type) -> &Type {
    if shape_rank(ty).is_some() { &Type::Index } else { ty.element() }
}

/// The same values in the type that a pass has given them, such as a signless or a narrower one.
pub fn converted(tensor: Tensor, element: &Type) -> Tensor {
    let (shape, stored) = (tensor.shape.clone(), storage_type(element));
    match *element {
        _ if tensor.element == *element || tensor.element.is_float() != element.is_float() => tensor,
        Type::Float(kind) => {
            Tensor::from_bits(stored, shape, tensor.len(), |index| rounded(kind, tensor.float_at(index)).to_bits())
        }
        _ => Tensor::from_bits(element.clone(), shape, tensor.len(), |index| {
            stored.wrap(tensor.int_at(index).into()) as u64
        }),
    }
}

/// For each axis, the size that the first given argument has where its type leaves that open.
fn given_sizes(function: OpView, inputs: &Inputs) -> FxHashMap<usize, u32> {
    let (mut sizes, arguments) = (FxHashMap::default(), function.region_arguments());
    for (&index, given) in &inputs.given {
        let Some(ty) = arguments.get(index).map(|&argument| function.module.type_of(argument)) else { continue };
        let Some(stated) = ty.shape().filter(|stated| stated.contains(&DYNAMIC)) else { continue };
        let Some(own) = given::own_shape(given, ty) else { continue };
        for (axis, (&stated, size)) in stated.iter().zip(own).enumerate() {
            if let (DYNAMIC, Ok(size)) = (stated, u32::try_from(size)) {
                sizes.entry(axis).or_insert(size);
            }
        }
    }
    sizes
}

fn arguments(function: OpView, inputs: &Inputs) -> Result<Vec<Tensor>> {
    let module = function.module;
    let (name, arguments) = (function.symbol_name().unwrap_or(""), module.arguments(function.body(0)?));
    if let Some(index) = inputs.given.keys().find(|&&index| index >= arguments.len()) {
        let takes = counted(arguments.len(), "argument");
        return Err(reason!("values are given for argument {index}, but @{name} takes {takes}")
            .note("arguments count from 0")
            .at(function.span()));
    }
    let of_given = given_sizes(function, inputs);
    let last = |axis| inputs.dynamic_sizes.last().or(of_given.get(&axis)).copied().unwrap_or(DEFAULT_DYNAMIC_SIZE);
    let (mut dynamic_sizes, mut elements) = (inputs.dynamic_sizes.iter().copied(), 0);
    let mut make = |index: usize, argument: Value| {
        let ty = module.type_of(argument);
        let element = element_of(ty);
        ensure!(!llvm::is_pointer(ty), "nothing says what it points to: start from IR that has the memref");
        let is_number = storage_type(element).width().is_some_and(|width| (1..=64).contains(&width));
        ensure!(is_number, "the interpreter computes only with integers and floats of 1 to 64 bits");
        let size = |(axis, &size): (usize, &i64)| {
            if size == DYNAMIC { dynamic_sizes.next().unwrap_or(last(axis)).into() } else { size }
        };
        let shape = match (ty.shape(), ty.shaped()) {
            (Some(sizes), _) => Tensor::sizes(&sizes.iter().enumerate().map(size).collect::<Vec<_>>()),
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
