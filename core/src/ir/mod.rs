//! The IR: ops, values, blocks and regions in flat tables; types and attributes as shared immutable values.

mod affine;
mod affine_sum;
mod attributes;
mod block_list;
mod dense;
mod dominance;
mod edit;
mod interfaces;
mod location;
mod marks;
mod module;
mod opcode;
mod pool;
mod queries;
mod spec;
mod table;
mod touched;
mod types;
mod view;

pub use affine::{AffineExpr, AffineMap, AffineOp, IntegerSet, gcd};
pub use attributes::{Attr, Attrs, EnumDef, Name, is_same_name};
pub use dense::Dense;
pub use dominance::Dominance;
pub use edit::{NewOp, ValueMap};
pub use interfaces::{Control, Destinations, Effects, Flow, Hazard, Interfaces, Receiver, RegionBranch, Sender, View};
pub use location::{Loc, Location};
pub use marks::Marks;
pub use module::{Block, Def, Module, Op, Region, Use, Value};
pub use opcode::Opcode;
pub use pool::Pool;
pub use spec::{
    AttrRule, AttrSpec, Count, OpKind, OpSpec, PROPERTIES, Presence, SEGMENT_SIZES, Slot, Tie, Traits, TypeRule,
};
pub use table::Table;
pub use touched::Touched;
pub use types::{Container, DYNAMIC, Foreign, IntType, Shaped, Sign, Signature, Type, element_count};
pub use view::{OpView, Ranked, ValueView, Values};
