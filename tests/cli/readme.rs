//! The README's walk-through, run as written.

use crate::support::Project;

#[test]
fn the_readmes_commands_print_what_it_shows() {
    let project = Project::repository();
    let blocks = include_str!("../../README.md")
        .split("```console\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let steps: Vec<_> =
        blocks.flat_map(|block| block.split("$ ").skip(1)).filter_map(|step| step.split_once('\n')).collect();
    assert!(steps.len() >= 10);
    for (command, shown) in steps {
        // The reader has a terminal.
        let run = project.sh(&format!("{command} --yes"));
        assert_eq!(run.code, if shown.starts_with("Blocked") { 3 } else { 0 }, "{command}: {}", run.stderr);
        let mut rest = run.stdout.as_str();
        for piece in shown.split('…').map(str::trim) {
            rest = rest
                .split_once(piece)
                .unwrap_or_else(|| panic!("{command}: no {piece:?} in\n{}", run.stdout))
                .1;
        }
    }
}
