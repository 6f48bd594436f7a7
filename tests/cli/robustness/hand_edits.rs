//! What people type into our files takes effect, and stays.

use serde_json::json;

use super::*;

fn frozen() -> Project {
    let project = project();
    project.sh("handoff freeze --next 'Add the route' --blocker 'No login'").ok();
    project
}

#[test]
fn bytes_outside_our_regions_never_change() {
    let project = frozen();
    let task = project.files("tasks").remove(0).0;
    let keys = "# a comment\r\nreviewer:   'me'  # why\nextra:\r\n    - {a: 1}\n";
    let example = "\n\nMine.  \r\n\n```\n<!-- handoff:begin 0 -->\n<!-- handoff:end -->\n<!-- CHECKPOINT -->\n---\nnext_action: x\nmode: prep\n---\n<<<<<<< HEAD\n| Role | Mutation |\n| builder | blocked |\n```\n\tno end";
    let with_keys = [STATUS, HANDOFF, &task, POINTER_MIRROR];
    with_keys.iter().for_each(|path| project.edit(path, "---\n", &format!("---\n{keys}")));
    let all = [&with_keys[..], &[BOARD, CHECKPOINT_MIRROR]].concat();
    all.iter().for_each(|path| project.append(path, example));

    project.sh("handoff freeze --next 'Test the route' --constraint Careful").ok().never_says("warning");
    project.sh("handoff board block coach --yes").ok();
    with_keys.iter().for_each(|path| assert!(project.read(path).contains(keys), "{path}"));
    for path in all {
        let text = project.read(path);
        assert!(
            text.ends_with(example) && (path == BOARD || text.contains("Test the route")),
            "{path}:\n{text}"
        );
    }
}

#[test]
fn an_edit_inside_generated_text_moves_to_the_notes() {
    let project = frozen();
    for path in [STATUS, HANDOFF] {
        project.edit(path, "<!-- handoff:end", "Ask about the cache.\n<!-- handoff:end");
    }
    project
        .sh("handoff freeze --next On")
        .ok()
        .says("text of USER_STATUS.md was moved")
        .says("builder.md was moved");
    project.sh("handoff freeze --next Again").ok().never_says("moved");
    for path in [STATUS, HANDOFF] {
        let notes = "## Notes\n\nMoved here from the generated text:\n\n> Ask about the cache.\n";
        assert!(project.read(path).ends_with(notes), "{}", project.read(path));
    }
}

#[test]
fn a_fence_left_open_swallows_no_later_lesson_or_incident() {
    let project = frozen();
    project.write(LESSONS, "# Lessons\n\n- ```sh\n  make\n  ```\n\n~~~\nunfinished\n");
    project.sh("handoff lesson add 'Quote fields'").ok();
    project.sh("handoff lesson add 'Quote fields'").ok().says("already");

    let open = "handoff incident open --intended coach --actual builder --summary";
    project.sh(&format!("{open} first")).ok();
    let path = "handoff/CORRECTION.md";
    let marker =
        project.read(path).lines().find(|line| line.contains("handoff:incident {")).unwrap().to_owned();
    project.edit(path, "**Opened", "```\n**Opened");
    project.append(path, &format!("\n~~~\n{}\n~~~\n", marker.replace("first", "example")));
    project.sh(&format!("{open} second")).ok();
    project.sh("handoff incident list").ok().says("first").says("second").never_says("example");
}

#[test]
fn prose_in_front_matter_reads_as_it_was_typed() {
    let project = frozen();
    project.edit(HANDOFF, "next_action: Add the route", "Next_Action: Fix: the `route` #12");
    project.edit(
        HANDOFF,
        "blockers: [No login]",
        "blockers:\n  - Waiting on: legal\n  - `make` fails\n  - see #7",
    );
    project.edit(HANDOFF, "mode: build", "mode:\u{a0}prep");
    project.edit(STATUS, "status: active", "status: **Paused**");
    let resume = resumed(&project);
    assert_eq!(resume["next_action"], "Fix: the `route` #12");
    assert_eq!(resume["blockers"], json!(["Waiting on: legal", "`make` fails", "see #7"]));
    assert_eq!(resume["pointer"]["mode"], "prep");
    assert_eq!(project.sh("handoff status --json").field("status"), "paused");
    project.sh("handoff freeze --next On").says("Next action").never_says("warning");
    let pointer = &resumed(&project)["pointer"];
    assert_eq!([&pointer["next_action"], &pointer["mode"]], ["On", "prep"]);
}

#[test]
fn a_key_given_twice_closes_the_gate() {
    let project = frozen();
    project.edit(STATUS, "status: active", "status: paused\nStatus: active");
    project.sh("handoff gate").refused().says("USER_STATUS.md:3").says("twice");
}

#[test]
fn front_matter_that_a_write_would_break_is_left_as_it_is() {
    for yaml in [
        "{mode: prep}",
        " ?",
        "blockers:\n  - !a\r---b",
        "!!str mine:\n  a: b",
        "next_action: &old go\nmine: *old",
    ] {
        let (project, text) = (project(), format!("---\n{yaml}\n---\n"));
        project.write(HANDOFF, &text);
        project.sh("handoff freeze --next 'Test the route'").says("one `key: value` to a line");
        assert!(project.read(HANDOFF) == text && project.mentions("archive", "Test the route"));
    }
}

#[test]
fn dividers_and_prose_around_the_board_cost_no_row() {
    let project = frozen();
    project.edit(BOARD, "| reviewer", "| - | - |\n| reviewer");
    let prose = "\nWrite allowed | blocked in a cell.\n";
    project.append(BOARD, prose);
    project.sh("handoff gate").ok();
    project.sh("handoff role add scribe --yes").ok();
    assert!(project.read(BOARD).ends_with(prose));
}
