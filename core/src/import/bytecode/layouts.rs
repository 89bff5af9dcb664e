//! The order in which an op's properties are stored, without their names.
//!
//! It follows from the op's row: the attributes by their names, then the properties that are no attributes, and last the
//! sizes of the operands' segments. The tables here have only what no row says. In them, `name` is an attribute that is
//! always there, `name?` one that may be absent, `name!` a byte that is true or false, and `name/3` three segments.

use crate::dialects::{GRAMMAR, affine, llvm, omp, tosa};
use crate::ir::{AttrRule, AttrSpec, OpSpec, Opcode, Presence, SEGMENT_SIZES};
use crate::sorting::Sorting;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Attribute,
    OptionalAttribute,
    /// A number, which is an `i32` in the text.
    Mask,
    /// A byte, which is a unit attribute in the text.
    Flag,
    Segments(usize),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub storage: Storage,
    /// Whether MLIR 22 has no place for it, so that the upgrade must take it.
    pub is_later: bool,
}

/// What MLIR 22 stores beyond what the op's row declares, or otherwise than the row suggests.
#[rustfmt::skip]
const BEYOND_ROWS: &[(Opcode, &str)] = &[
    (affine::LINEARIZE_INDEX, "disjoint!"),
    (llvm::BR, "loop_annotation?"),
    (llvm::CALL, "access_groups? alias_scopes? convergent? inline_hint? noalias_scopes? op_bundle_sizes op_bundle_tags? \
         tbaa? operandSegmentSizes/2"),
    (llvm::COND_BR, "loop_annotation?"),
    (llvm::FUNC, "arm_in_za? arm_inout_za? arm_locally_streaming? arm_new_za? arm_out_za? arm_preserves_za? arm_streaming? \
         arm_streaming_compatible? comdat? convergent? denormal_fp_math? denormal_fp_math_f32? fp_contract? \
         frame_pointer? function_entry_count? garbageCollector? inline_hint? instrument_function_entry? \
         instrument_function_exit? intel_reqd_sub_group_size? no_infs_fp_math? no_nans_fp_math? \
         no_signed_zeros_fp_math? optimize_none? personality? prefer_vector_width? reciprocal_estimates? \
         reqd_work_group_size? target_cpu? target_features? tune_cpu? uwtable_kind? vec_type_hint? vscale_range? \
         work_group_size_hint?"),
    (llvm::INTR_MEMCPY, "access_groups? alias_scopes? arg_attrs? noalias_scopes? res_attrs? tbaa?"),
    (llvm::INTTOPTR, "dereferenceable?"),
    (llvm::LOAD, "access_groups? alias_scopes? dereferenceable? invariantGroup? noalias_scopes? syncscope? tbaa?"),
    (llvm::GLOBAL, "comdat? dbg_exprs? linkage target_specific_attrs?"),
    (llvm::STORE, "access_groups? alias_scopes? invariantGroup? noalias_scopes? syncscope? tbaa?"),
    (omp::LOOP_NEST, "tile_sizes?"),
    (omp::PARALLEL, "private_needs_barrier? private_syms? reduction_byref? reduction_mod? reduction_syms?"),
    (omp::WSLOOP, "linear_var_types? order? order_mod? ordered? private_needs_barrier? private_syms? reduction_byref? \
         reduction_mod? reduction_syms? schedule_mod? schedule_simd?"),
];

/// What ops gained in LLVM 23 or 24. A build between two releases may lack it, so both layouts are tried.
const LATER: &[(Opcode, &str)] = &[(tosa::CAST, "input_unsigned?")];

/// Every symbol gained this too. One that had it already stores it twice, and leaves the second absent.
const VISIBILITY: Field = Field { name: "sym_visibility", storage: Storage::OptionalAttribute, is_later: false };

/// Ops without a row that turn up among those with one. They pass through in the generic form.
#[rustfmt::skip]
const WITHOUT_ROWS: &[(Opcode, &str)] = &[
    (Opcode::named("cf.switch"), "case_operand_segments case_values? operandSegmentSizes/3"),
    (Opcode::named("complex.constant"), "value"),
    (Opcode::named("func.call_indirect"), "arg_attrs? res_attrs?"),
    (Opcode::named("func.constant"), "value"),
    (Opcode::named("index.bool.constant"), "value"),
    (Opcode::named("index.cmp"), "pred"),
    (Opcode::named("memref.assume_alignment"), "alignment"),
    (Opcode::named("memref.atomic_rmw"), "kind"),
    (Opcode::named("memref.transpose"), "permutation"),
    (Opcode::named("ml_program.global_load_const"), "global"),
    (Opcode::named("scf.forall"), "mapping? staticLowerBound staticStep staticUpperBound operandSegmentSizes/4"),
    (Opcode::named("scf.index_switch"), "cases"),
    (Opcode::named("tensor.gather"), "gather_dims unique?"),
    (Opcode::named("tensor.parallel_insert_slice"), "static_offsets static_sizes static_strides operandSegmentSizes/5"),
    (Opcode::named("tensor.scatter"), "scatter_dims unique?"),
];

/// The layouts that the op may have, MLIR 22's first, each sorted by name. An op that we do not know has none.
pub fn layouts_of(name: &str) -> Vec<Vec<Field>> {
    let listed = |table: &'static [(Opcode, &str)], is_later| -> Vec<Field> {
        let words = table.iter().filter(|(opcode, _)| opcode.name() == name).flat_map(|(_, words)| words.split(' '));
        words.map(|word| field(word, is_later)).collect()
    };
    let mut own = match GRAMMAR.kind(name).spec() {
        Some(spec) => [listed(BEYOND_ROWS, false), of_row(spec)].concat(),
        None => listed(WITHOUT_ROWS, false),
    };
    own.order_by_key(|field| field.name);
    own.dedup_by_key(|field| field.name);
    let mut later = listed(LATER, true);
    later.extend(own.iter().any(|field| field.name == "sym_name").then_some(VISIBILITY));
    if !later.is_empty() {
        later.splice(..0, own.clone());
        later.order_by_key(|field| field.name);
    }
    [own, later].into_iter().filter(|fields| !fields.is_empty()).collect()
}

fn of_row(spec: &OpSpec) -> Vec<Field> {
    let storage = |attribute: &AttrSpec| match (attribute.rule, attribute.presence) {
        (AttrRule::Mask(_), _) => Storage::Mask,
        (_, Presence::Required) => Storage::Attribute,
        _ => Storage::OptionalAttribute,
    };
    let attributes = spec.attributes.iter().map(|attribute| (attribute.name, storage(attribute)));
    let segments = spec.has_segments().then_some((SEGMENT_SIZES, Storage::Segments(spec.operands.len())));
    attributes.chain(segments).map(|(name, storage)| Field { name, storage, is_later: false }).collect()
}

fn field(word: &'static str, is_later: bool) -> Field {
    let (name, mark) = word.split_at(word.find(['?', '!', '/']).unwrap_or(word.len()));
    let storage = match mark.as_bytes() {
        [b'?'] => Storage::OptionalAttribute,
        [b'!'] => Storage::Flag,
        [b'/', digit] => Storage::Segments(usize::from(digit - b'0')),
        _ => Storage::Attribute,
    };
    Field { name, storage, is_later }
}
