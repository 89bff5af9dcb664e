//! Runs a page's commands as a reader would: in order, in a folder that has the repository's examples.

use crate::common::{Outcome, output_of, run_tool};
use crate::examples::{Command, commands_of};
use crate::page::{Page, REPOSITORY};

/// How a page shows the status of a command that fails without an error.
const SHOW_STATUS: &str = "echo $?";

/// Takes the folder to work in, the folder of `stepdown-opt`, and the last command's status.
const PRELUDE: &str = r#"exec 2>&1; cd "$1" || exit; PATH="$2:$PATH"; (exit "$3")"#;

pub fn run_in_order(commands: &[Command]) -> Outcome {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path().to_str().ok_or("the temporary folder's name is not UTF-8")?;
    std::fs::create_dir(format!("{folder}/static"))?;
    output_of("cp", &["-R", &format!("{REPOSITORY}/static/examples"), &format!("{folder}/static")], "")?;
    let binaries = env!("CARGO_BIN_EXE_stepdown-opt").trim_end_matches("stepdown-opt");

    let mut faults = Vec::new();
    let mut status = 0;
    for (index, command) in commands.iter().enumerate() {
        let Command { place, script, shown } = command;
        let flags = ["-c", &format!("{PRELUDE}\n{script}"), "bash", folder, binaries, &status.to_string()];
        let run = run_tool("bash", &flags, "")?;
        status = run.code.ok_or_else(|| format!("{place}: a signal ends the command"))?;

        let may_fail = shown.contains("error:") || commands.get(index + 1).is_some_and(|it| it.script == SHOW_STATUS);
        let printed = Vec::from_iter(run.stdout.lines().take(60)).join("\n");
        if !command.shows(&run.stdout)? {
            faults.push(format!("{place}: $ {script}\n--- The page shows:\n{shown}--- The output starts:\n{printed}"));
        } else if status != 0 && !may_fail {
            faults
                .push(format!("{place}: $ {script}\nexits with {status}; the page shows no error or `{SHOW_STATUS}`"));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n\n").into()) }
}

pub fn a_command_fails_only_where_that_is_shown() -> Outcome {
    for (example, passes) in [
        ("$ echo a > file\n$ cat file >&2\na", true),
        ("$ echo a\nb", false),
        ("$ exit 3", false),
        ("$ exit 3\n$ echo $?\n3", true),
        ("$ exit 3\n$ echo $?\n1", false),
        ("$ echo error: a; exit 1\nerror: a", true),
    ] {
        let page = Page { path: "page.md".to_owned(), text: format!("```\n{example}\n```") };
        assert_eq!(run_in_order(&commands_of(&page)).is_ok(), passes, "{example}");
    }
    Ok(())
}
