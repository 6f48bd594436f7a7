//! Text under a "next" label that is no next action, each beside a near twin that is one.

use super::{Doubt, assert_doubts, assert_finds, assert_finds_the_route, next};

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

#[test]
fn a_file_can_retire_its_own_plan() {
    let plan = "## Next steps\n1. Add the route\n";
    for above in [
        "> **Superseded** by the roadmap.",
        "**This file is a historical snapshot.**",
        "**Status:** cancelled",
        "## Update\nThe sections below are kept for reference.",
        "## Earlier handoff\nFrom May.",
    ] {
        assert_doubts(&format!("# Notes\n{above}\n{plan}"), Doubt::Stale);
    }
    assert_doubts(&format!("# Notes\n{plan}## Update\nAll of the above is done."), Doubt::Stale);
    for above in
        ["> Archived sessions are in old/.", "**Status:** complete", "Older text below is historical."]
    {
        assert_finds_the_route(&format!("# Notes\n{above}\n{plan}"));
    }
    assert_finds_the_route(&format!("## Next steps (completed ✅)\n1. Plan\n{plan}"));
}

#[test]
fn a_step_that_is_ticked_off_elsewhere_is_done() {
    assert_doubts(
        "- ✅ Test server setup completed\n## Next steps\n1. **Test server setup**: rent one",
        Doubt::Done,
    );
    let state = |name| format!("| Phase 2: {name} | ✅ |\n## Next steps\n1. Phase 2: billing rules");
    assert_doubts(&state("Billing"), Doubt::Done);
    assert_finds(&state("Search"), "billing rules");
}

#[test]
fn waiting_for_work_is_no_action() {
    for idle in [
        "Awaiting an assignment",
        "You're all set!",
        "等待新的需求",
        "指示待ち",
        "모든 작업이 완료되었습니다.",
        "清理已全部完成",
        "We stopped halfway.",
    ] {
        assert_eq!(next(&format!("## Next step\n{idle}")), None, "{idle}");
    }
    assert_finds("## Next step\nWait for the review of the schema", "Wait for the review");
}

#[test]
fn a_menu_is_no_decision() {
    for menu in [
        "Would you like me to:\n- Add the route?\n- Ship?",
        "### If it stays\n1. Add the route\n### If not\n1. Ship",
    ] {
        assert_doubts(&format!("## Next steps\n{menu}"), Doubt::Options);
    }
    assert_doubts(
        "## Next steps (pick one)\n- Plan\n- Ship\n## Remaining work\n1. Add the route",
        Doubt::Options,
    );
}

#[test]
fn a_manual_or_a_form_is_no_handoff() {
    for head in ["---\nsidebar_position: 7\n---\n# Routing", "---\nteaching: 10\n---", "# Handoff template"] {
        assert_doubts(&format!("{head}\n## Next steps\nAdd the route"), Doubt::NoHandoff);
    }
    assert_doubts("# Routing\n## Next steps\n- Learn about [guards](guards.md)", Doubt::Elsewhere);
}

#[test]
fn what_follows_a_finished_list_is_no_step() {
    assert_doubts(
        "## Next steps\n1. ~~Plan~~\n2. ~~Ship~~\n### Architecture of it\n```\na → b\n```",
        Doubt::Aside,
    );
}

#[test]
fn a_tag_ends_the_headings_before_it() {
    assert_finds_the_route(
        "<work_completed>\n## Previous sessions\nPlanned.\n</work_completed>\n<next_action>\nAdd the route\n</next_action>",
    );
}
