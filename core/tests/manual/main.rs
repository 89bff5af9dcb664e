//! The manual is true: its commands print what it shows, and its links lead somewhere.

#[path = "../common/mod.rs"]
mod common;
mod examples;
mod links;
mod page;
mod shell;
mod strays;

use common::Needs;
use libtest_mimic::{Arguments, Trial};
use page::Page;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let nothing = Needs::of(&[]);
    let mut trials = vec![
        nothing.trial("an_example_is_split_into_commands", examples::an_example_is_split_into_commands),
        nothing.trial("only_dots_leave_output_out", examples::only_dots_leave_output_out),
        nothing.trial("a_command_fails_only_where_that_is_shown", shell::a_command_fails_only_where_that_is_shown),
        nothing.trial("a_command_outside_an_example_is_found", strays::a_command_outside_an_example_is_found),
    ];
    for page in Page::all()? {
        trials.extend(trials_of_commands(&page));
        let own = page.clone();
        trials.push(nothing.trial(format!("strays::{}", page.path), move || strays::are_absent(&own)));
        trials.push(nothing.trial(format!("links::{}", page.path), move || links::lead_somewhere(&page)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

/// A command may read what an earlier one wrote, so a page is skipped from the first command whose tool is missing.
fn trials_of_commands(page: &Page) -> Vec<Trial> {
    let mut commands = examples::commands_of(page);
    let mut trials = Vec::new();
    let lacking = commands.iter().enumerate().find_map(|(index, command)| {
        let (tools, place) = (command.tools(), &command.place);
        let name = format!("commands::{place} and on, with {}", tools.join(" and "));
        Some((index, Needs::of(&tools).unmet(name)?))
    });
    if let Some((index, skipped)) = lacking {
        commands.truncate(index);
        trials.push(skipped);
    }
    if !commands.is_empty() {
        trials.push(Needs::of(&[]).trial(format!("commands::{}", page.path), move || shell::run_in_order(&commands)));
    }
    trials
}
