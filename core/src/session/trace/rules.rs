//! The sentence that says what a rule of the log does.

use crate::passes::PASSES;

/// The steps that the drivers and the passes take by themselves, outside their lists of rules.
const STEPS: &[(&str, &str)] = &[
    ("fold", "Works an op out at compile time, as a constant or as a value that is already there."),
    ("erase_unused", "Erases an op that has no effect and whose results nothing uses."),
    ("merge_constants", "Keeps one of several equal constants."),
    ("hoist_constant", "Moves a constant to the top of its function."),
    ("merge_equal_ops", "Replaces an op by an equal one that always runs before it."),
    ("infer_shape", "Gives a result the most exact shape that its operands allow."),
    ("cast_back", "Casts a sharpened result to its old type, for users that need that type."),
    ("inline_call", "Replaces a call by a copy of the function's body."),
    ("cancel_casts", "Removes casts that end at the types that they started from."),
    ("hoist_transpose", "Makes an op again in the transposed layout, so that a transpose moves above it."),
    ("cancel_transpose", "Replaces a transpose by a value that already has its layout."),
    ("make_signless", "Takes the sign out of an op's integer types."),
    ("narrow_attributes", "Writes an op's constants in the narrower type."),
    ("narrow_types", "Gives an op's results the narrower type, with casts where a wide value remains."),
    ("narrow_signature", "Gives a function's arguments and results the narrower type."),
    ("detensorize_arguments", "Turns the rank-0 tensors that blocks take into scalars."),
    ("detensorize_branch", "Passes scalars where a branch passed rank-0 tensors."),
    ("inline_generic", "Replaces a linalg.generic on rank-0 tensors by its scalar body."),
    ("renumber_index", "Computes the position in a loop that was split from the positions in its parts."),
    ("place_tensor", "Wraps a scalar in a tensor right after its definition."),
    ("split_entry_block", "Moves a function's body to a second block, so that the signature stays as it is."),
    ("join_entry_block", "Joins a function's body to its first block again."),
];

/// A change that no rule made is logged under the name of its pass, and gets the pass's sentence.
pub fn describe_rule(pass: &str, rule: &str) -> &'static str {
    let pass = PASSES.iter().find(|known| known.name == pass);
    let listed = pass.and_then(|pass| pass.all_rules().find(|known| known.name == rule)).map(|rule| rule.doc);
    let step = || STEPS.iter().find(|(name, _)| *name == rule).map(|&(_, sentence)| sentence);
    listed.or_else(step).or(pass.map(|pass| pass.doc)).unwrap_or_default()
}
