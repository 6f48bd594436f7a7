//! Text under a "next" label that is no next action, each beside a near twin that is one.

use super::read_handoff;

fn next(text: &str) -> Option<String> {
    read_handoff("f", text).unwrap().fields.next
}

fn assert_finds(text: &str, action: &str) {
    assert!(next(text).is_some_and(|found| found.contains(action)), "{text}");
}

#[test]
fn the_example_in_a_blank_form_is_no_action() {
    for body in [
        "*(One sentence.)*\n\nExample:\n> Add the route",
        "Example: add the route",
        "For example:\n- Add the route\n- Ship",
        "**Example**\n\n1. Add the route",
        "- e.g. add the route",
    ] {
        assert_eq!(next(&format!("# Notes\n\n## Next steps\n\n{body}\n")), None, "{body}");
    }
    assert_finds("## Next steps\n1. Add an example: paging\n", "Add an example");
}

#[test]
fn a_standing_rule_at_the_top_of_the_list_is_no_action() {
    for rule in [
        "**Ground rules:** keep commits small",
        "**Releases:** never on a Friday",
        "**Limits:** no schema changes, no new crates",
        "**Scope** — do not touch billing",
    ] {
        assert_eq!(next(&format!("## Next steps\n1. {rule}\n2. Add the route\n")), None, "{rule}");
    }
    assert_finds("## Next steps\n1. **Fix login:** no token is sent\n", "Fix login");
    assert_finds("## Next steps\n1. **Firewall rules:** open port 443\n", "open port 443");
}

#[test]
fn a_revision_is_no_action() {
    for place in ["HEAD `1a2b3c4`. Tests green.", "branch main at 1a2b3c4", "`1a2b3c4` on main"] {
        assert_eq!(next(&format!("# Notes\n\n**Resume point:** {place}\n")), None, "{place}");
    }
    assert_finds("# Notes\n\n**Resume point:** Revert 1a2b3c4\n", "Revert");
    assert_finds("# Notes\n\n**Resume point:** HEAD 1a2b3c4, add the route\n", "add the route");
}

#[test]
fn a_guide_to_resuming_gives_an_action_only_as_an_order() {
    let guide = |first| format!("# Notes\n\n## How to resume next session\n1. {first}\n2. Ship\n");
    assert_eq!(next(&guide("**Console:**\n   - Type `shop` for the menu")), None);
    assert_finds(&guide("Add the route"), "Add the route");
}

#[test]
fn a_step_that_begins_an_earlier_phase_is_stale() {
    let state = |phase| {
        format!(
            "# State\n\n## Current position\nPhase: 04 of 9\n\n## Continuity\nNext step: Plan phase {phase}\n"
        )
    };
    assert_eq!(next(&state(2)), None);
    assert_finds(&state(4), "Plan phase 4");
    assert_finds(&state(5), "Plan phase 5");
}

#[test]
fn the_only_remaining_task_is_the_next_action() {
    assert_finds("# Notes\n\n## The only remaining task\nAdd the route\n", "Add the route");
}

#[test]
fn within_one_day_the_top_entry_wins_only_if_it_is_called_the_latest() {
    let log = |mark, day| {
        format!(
            "# Log\n\n## Routes (2026-03-02){mark}\n### Next\nAdd the route\n\n\
            ## Schema (2026-03-0{day})\n### Next\nWrite the schema\n"
        )
    };
    assert_finds(&log(", latest entry", 2), "Add the route");
    assert_eq!(next(&log("", 2)), None);
    assert_finds(&log(", latest entry", 3), "Write the schema");
}
