//! Builds the module: the graph `main` as a function, other graphs as the regions of the ops that name them, and the
//! variables beside the function.
//!
//! In the file a variable is a tensor that operators may take and give like any other. Each such use becomes a
//! `tosa.variable_read` before the op, or a `tosa.variable_write` after it.

use super::operators::{Operator, in_running_order};
use super::schema::{Op, TosaBasicBlock, TosaGraph, TosaRegion};
use super::table::{File, Table};
use super::tensors::Tensor;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::{builtin, func, kind, tosa};
use crate::ir::{self, Attr, Attrs, Block, DYNAMIC, Dense, Loc, Location, Module, NewOp, OpKind, Region, Type, Value};
use crate::limits::NESTING;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAIN: &str = "main";
/// About what an op takes in memory.
const OP_COST: usize = 192;
/// A size as text, at most.
const SIZE_BYTES: usize = 11;

/// The names of one block. Those of the blocks around it can be used too.
#[derive(Default)]
struct Scope<'f> {
    tensors: FxHashMap<&'f str, Tensor<'f>>,
    values: FxHashMap<&'f str, Value>,
}

struct Builder<'f> {
    file: &'f File<'f>,
    /// The blocks, by the names of their regions and by their own.
    graphs: FxHashMap<&'f str, Table<'f>>,
    module: Module,
    /// The module's own block.
    top: Block,
    variables: FxHashMap<&'f str, Type>,
    scopes: Vec<Scope<'f>>,
}

/// The module, which may be invalid, with the attributes that Arm's deserializer gives it.
pub fn module_of(root: Table, version: &str) -> Result<Module> {
    let mut module = Module::default();
    let (region, top) = region_with_block(&mut module);
    let mut op = NewOp::new(kind(builtin::MODULE), unknown());
    op.regions.push(region);
    op.attrs.set("tosa.description", Attr::string("TOSA FBS Converted"));
    op.attrs.set("tosa.fbs_version", Attr::string(version));
    module.root = module.create_op(op);
    let (variables, scopes) = Default::default();
    let mut builder = Builder { file: root.file, graphs: graphs(root)?, module, top, variables, scopes };
    builder.function()?;
    Ok(builder.module)
}

fn graphs(root: Table<'_>) -> Result<FxHashMap<&str, Table<'_>>> {
    let mut graphs = FxHashMap::default();
    for region in root.tables(TosaGraph::REGIONS)? {
        let blocks = region.tables(TosaRegion::BLOCKS)?;
        let name = region.text(TosaRegion::NAME)?;
        graphs.extend(blocks.first().map(|&first| (name, first)));
        for (index, block) in blocks.into_iter().enumerate() {
            let own_name = block.text(TosaBasicBlock::NAME)?;
            if (index > 0 && own_name == name) || !graphs.contains_key(own_name) {
                graphs.insert(own_name, block);
            }
        }
    }
    Ok(graphs)
}

fn region_with_block(module: &mut Module) -> (Region, Block) {
    let (region, block) = (module.create_region(), module.create_block());
    module.append_block(region, block);
    (region, block)
}

fn placed(location: Rc<Location>) -> Loc {
    Loc { written: Some(location), ..Loc::default() }
}

fn unknown() -> Loc {
    placed(Rc::new(Location::Unknown))
}

impl<'f> Builder<'f> {
    fn function(&mut self) -> Result {
        let main = self.graph(MAIN)?;
        let (region, signature) = self.region(main, kind(func::RETURN))?;
        let mut op = NewOp::new(kind(func::FUNC), unknown());
        op.regions.push(region);
        op.attrs.set("sym_name", Attr::string(MAIN));
        op.attrs.set("function_type", Attr::Type(signature));
        for (attribute, slot) in [("arg_attrs", TosaBasicBlock::INPUTS), ("res_attrs", TosaBasicBlock::OUTPUTS)] {
            let named = |name| {
                let mut attrs = Attrs::default();
                attrs.set("tosa.tensor_name", Attr::string(name));
                Attr::Dict(attrs)
            };
            op.attrs.set(attribute, Attr::array(main.texts(slot)?.into_iter().map(named)));
        }
        self.append(self.top, op).map(drop)
    }

    fn graph(&self, name: &str) -> Result<Table<'f>> {
        self.graphs.get(name).copied().ok_or_else(|| reason!("it is damaged: it has no graph named {name:?}"))
    }

    /// With the types that it takes and gives, as a function's.
    fn region(&mut self, graph: Table<'f>, terminator: OpKind) -> Result<(Region, Type)> {
        ensure!(self.scopes.len() < NESTING, Limit, "its graphs nest deeper than the limit of {NESTING} levels");
        self.open_scope(graph)?;
        let (region, block) = region_with_block(&mut self.module);
        for name in graph.texts(TosaBasicBlock::INPUTS)? {
            let ty = self.tensor(name)?.ty.clone();
            self.pay_for(&ty)?;
            let argument = self.module.add_argument(block, ty, unknown());
            self.define(block, name, argument, &unknown())?;
        }
        let operators = graph.tables(TosaBasicBlock::OPERATORS)?.into_iter().map(Operator::of);
        let operators = operators.collect::<Result<Vec<_>>>()?;
        for operator in in_running_order(&operators, |name| self.variable(name).is_some())? {
            self.operator(block, operator)?;
        }
        let mut end = NewOp::new(terminator, unknown());
        end.operands = self.values(block, &graph.texts(TosaBasicBlock::OUTPUTS)?, &end.loc)?;
        let results = end.operands.iter().map(|&value| self.module.type_of(value).clone()).collect();
        self.append(block, end)?;
        self.scopes.pop();
        Ok((region, Type::function(self.module.argument_types(block).cloned().collect(), results)))
    }

    fn open_scope(&mut self, graph: Table<'f>) -> Result {
        let mut scope = Scope::default();
        let tensors = graph.tables(TosaBasicBlock::TENSORS)?.into_iter().map(Tensor::of_tensor);
        for tensor in tensors.chain(graph.tables(TosaBasicBlock::SHAPES)?.into_iter().map(Tensor::of_shape)) {
            let tensor = tensor?;
            if let Some(symbol) = tensor.variable {
                self.declare(symbol, &tensor)?;
            }
            scope.tensors.insert(tensor.name, tensor);
        }
        self.scopes.push(scope);
        Ok(())
    }

    /// Each block lists the variables again.
    fn declare(&mut self, symbol: &'f str, tensor: &Tensor) -> Result {
        if let Some(before) = self.variables.insert(symbol, tensor.ty.clone()) {
            ensure!(before == tensor.ty, "the variable {symbol:?} is both {before} and {}", tensor.ty);
            return Ok(());
        }
        let Some(shape) = tensor.ty.shape() else { refuse!("the variable {symbol:?} has no rank") };
        let sizes: Vec<_> = shape.iter().map(|&size| if size == DYNAMIC { -1 } else { size }).collect();
        let sizes = Dense::from_i64s(Type::tensor(&[sizes.len() as i64], &Type::Index), &sizes);
        let mut op = NewOp::new(kind(tosa::VARIABLE), unknown());
        op.attrs.set("sym_name", Attr::string(symbol));
        op.attrs.set("var_shape", sizes.into());
        op.attrs.set("type", Attr::Type(tensor.ty.element().clone()));
        if let Some(elements) = tensor.elements_if_any()? {
            op.attrs.set("initial_value", elements);
        }
        self.append(self.top, op).map(drop)
    }

    fn operator(&mut self, block: Block, operator: &Operator<'f>) -> Result {
        let is_variable = |name: &&str| self.variable(name).is_some();
        let uses_variable = operator.inputs.iter().chain(&operator.outputs).any(is_variable);
        // Its tensor has declared the variable, with its first value.
        if operator.number == Op::VARIABLE || (operator.number == Op::CONST && uses_variable) {
            return Ok(());
        }
        let loc = placed(operator.location()?);
        let mut op = NewOp::new(operator.kind(), loc.clone());
        op.operands = self.values(block, &operator.inputs, &loc)?;
        op.results = operator.outputs.iter().map(|name| Ok(self.tensor(name)?.ty.clone())).collect::<Result<_>>()?;
        op.attrs = operator.attributes(op.results.first().map_or(&Type::None, Type::element))?;
        if let (Op::CONST | Op::CONST_SHAPE, [name]) = (operator.number, &operator.outputs[..]) {
            op.attrs.set("values", self.tensor(name)?.elements()?);
        }
        for name in operator.graphs()? {
            op.regions.push(self.region(self.graph(name)?, kind(tosa::YIELD))?.0);
        }
        let is_copy = uses_variable && matches!(operator.number, Op::IDENTITY | Op::VARIABLE_READ | Op::VARIABLE_WRITE);
        let results = match is_copy {
            true if op.operands.iter().map(|&value| self.module.type_of(value)).eq(&op.results) => op.operands,
            true => self.results(block, NewOp { kind: kind(tosa::IDENTITY), ..op })?,
            false => self.results(block, op)?,
        };
        operator.outputs.iter().zip(results).try_for_each(|(name, value)| self.define(block, name, value, &loc))
    }

    fn tensor(&self, name: &str) -> Result<&Tensor<'f>> {
        self.find(name).ok_or_else(|| reason!("it is damaged: it declares no tensor named {name:?}"))
    }

    fn find(&self, name: &str) -> Option<&Tensor<'f>> {
        self.scopes.iter().rev().find_map(|scope| scope.tensors.get(name))
    }

    fn variable(&self, name: &str) -> Option<&'f str> {
        self.find(name)?.variable
    }

    fn values(&mut self, block: Block, names: &[&str], loc: &Loc) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for name in names {
            if let Some(symbol) = self.variable(name) {
                let mut read = self.access(kind(tosa::VARIABLE_READ), symbol, loc)?;
                read.results.push(self.tensor(name)?.ty.clone());
                values.extend(self.results(block, read)?);
            } else {
                let value = self.scopes.iter().rev().find_map(|scope| scope.values.get(name));
                values.push(*value.ok_or_else(|| reason!("it is damaged: no operator gives {name:?}"))?);
            }
        }
        Ok(values)
    }

    fn define(&mut self, block: Block, name: &'f str, value: Value, loc: &Loc) -> Result {
        if let Some(symbol) = self.variable(name) {
            let write = NewOp { operands: vec![value], ..self.access(kind(tosa::VARIABLE_WRITE), symbol, loc)? };
            return self.append(block, write).map(drop);
        }
        let before = self.scopes.last_mut().and_then(|scope| scope.values.insert(name, value));
        ensure!(before.is_none(), "it is damaged: {name:?} is given twice");
        Ok(())
    }

    fn access(&self, kind: OpKind, symbol: &str, loc: &Loc) -> Result<NewOp> {
        self.file.spend(symbol.len())?;
        let mut op = NewOp::new(kind, loc.clone());
        op.attrs.set("name", Attr::string(symbol));
        Ok(op)
    }

    fn results(&mut self, block: Block, op: NewOp) -> Result<Vec<Value>> {
        let op = self.append(block, op)?;
        Ok(self.module.op(op).results().map(|result| result.id).collect())
    }

    fn append(&mut self, block: Block, op: NewOp) -> Result<ir::Op> {
        self.file.spend(OP_COST)?;
        let operands = op.operands.iter().map(|&value| self.module.type_of(value));
        operands.chain(&op.results).try_for_each(|ty| self.pay_for(ty))?;
        let op = self.module.create_op(op);
        self.module.insert(op, block, None);
        Ok(op)
    }

    /// The text states a type again at each use.
    fn pay_for(&self, ty: &Type) -> Result {
        self.file.spend(SIZE_BYTES * ty.rank().unwrap_or(0))
    }
}
