//! What scripts and lit tests count on: `--verify-diagnostics` and `--json`.

#[path = "../common/mod.rs"]
mod common;
mod expectations;
mod json;

use common::Needs;
use libtest_mimic::Arguments;

fn main() {
    let (nothing, reference) = (Needs::of(&[]), Needs::of(&[expectations::REFERENCE]));
    let trials = vec![
        nothing.trial("a_test_passes_by_line_and_severity", expectations::a_test_passes_by_line_and_severity),
        nothing.trial("a_failed_test_says_why", expectations::a_failed_test_says_why),
        nothing.trial("work_that_an_error_prevents_is_told", expectations::work_that_an_error_prevents_is_told),
        nothing.trial("what_stepdown_lacks_is_no_error_to_expect", expectations::what_stepdown_lacks_is_no_error),
        nothing.trial("the_page_tells_how_the_test_fares", expectations::the_page_tells_how_the_test_fares),
        nothing.trial("reports_and_links_keep_the_flag", expectations::reports_and_links_keep_the_flag),
        nothing.trial("what_loses_the_comments_loses_the_flag", expectations::what_loses_the_comments_loses_the_flag),
        reference.trial("exit_codes_and_output_are_mlir_opts", expectations::exit_codes_and_output_are_mlir_opts),
        reference.trial("an_exported_test_keeps_its_comments", expectations::an_exported_test_keeps_its_comments),
        nothing.trial("the_manual_has_just_the_fields_that_come", json::the_manual_has_just_the_fields_that_come),
        nothing.trial("a_fix_can_be_applied_by_a_script", json::a_fix_can_be_applied_by_a_script),
        nothing.trial("a_typo_is_mended_before_it_is_skipped", json::a_typo_is_mended_before_it_is_skipped),
        nothing.trial("no_number_loses_its_value", json::no_number_loses_its_value),
        nothing.trial("each_mode_gives_its_data", json::each_mode_gives_its_data),
        nothing.trial("a_refusal_is_one_document", json::a_refusal_is_one_document),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
