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
    ("allocate", "Gives an empty tensor a new buffer."),
    ("write_in_place", "Makes a linalg op write into the buffers of its inits, so that it has no results."),
    ("access_buffer", "Reads, writes or measures the tensor's buffer."),
    ("view_buffer", "Views the same memory in another shape, and copies nothing."),
    ("copy_into_slice", "Copies the part into a view of the whole's buffer."),
    ("concat_buffers", "Allocates the result, and copies each input into a view of its place there."),
    ("pad_buffer", "Fills a larger buffer with the padding, and copies the source into a view of its middle."),
    ("fill_new_buffer", "Allocates a buffer, and writes each of its elements."),
    ("constant_to_global", "Keeps a constant tensor in a global buffer that may only be read."),
    ("bufferize_global", "Keeps a variable in a global buffer: a load names that buffer, and a store copies into it."),
    ("pass_buffers", "Passes buffers where tensors were passed, with a cast where the layouts differ."),
    ("bufferize_function", "Makes a function take and give buffers in place of tensors."),
    ("cancel_conversions", "Drops a step between a tensor and its buffer, now that both sides use the buffer."),
    (
        "copy_still_needed",
        "Copies a tensor, since its buffer would be overwritten while its old elements are still needed.",
    ),
    (
        "copy_for_next_round",
        "Copies a tensor, since its buffer would be overwritten before the loop's next round reads it.",
    ),
    (
        "copy_read_only",
        "Copies a tensor that would be overwritten, since it is a constant, a global or the caller's own.",
    ),
    (
        "avoid_buffer_in_use",
        "Takes a new buffer, since the old one holds a value that is still needed; nothing need be copied.",
    ),
    ("avoid_read_only", "Takes a new buffer, since the old one may only be read; nothing need be copied."),
    ("copy_carried", "Copies what a loop hands on, since it may lie in a buffer that something else uses too."),
    ("copy_global", "Copies a loaded variable, since a store may change it while the loaded value is still needed."),
    ("copy_for_layout", "Copies into a buffer without gaps, since the old one's strides may not allow this use."),
    ("split_entry_block", "Moves a function's body to a second block, so that the signature stays as it is."),
    ("join_entry_block", "Joins a function's body to its first block again."),
];

/// A change that no rule made is logged under the name of its pass, and gets the pass's sentence.
pub(crate) fn describe_rule(pass: &str, rule: &str) -> &'static str {
    let pass = PASSES.iter().find(|known| known.name == pass);
    let listed = pass.and_then(|pass| pass.all_rules().find(|known| known.name == rule)).map(|rule| rule.doc);
    let step = || STEPS.iter().find(|(name, _)| *name == rule).map(|&(_, sentence)| sentence);
    listed.or_else(step).or(pass.map(|pass| pass.doc)).unwrap_or_default()
}
