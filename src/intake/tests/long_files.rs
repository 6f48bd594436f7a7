//! Whole files, in which other labels compete with the one that holds the next action.

use super::{assert_finds_the_route, next};

/// Thirty days of entries, each with a next step of its own.
fn log(level: &str) -> String {
    let entry =
        |day| format!("{level} 2026-03-{day:02}\n- Fixed bug {day}\n\n**Next:** Fix bug {}\n\n", day + 1);
    (1..=30).map(entry).collect()
}

#[test]
fn a_tagged_pause_file_gives_its_next_action() {
    let body = "---\nphase: 03-api\ntask: 2\nstatus: paused\nlast_updated: 2026-03-02T10:00:00Z\n---\n\n\
        <current_state>\nTask 1 is merged. The next task is half planned.\n</current_state>\n\n\
        <completed_work>\n- Task 1: schema - Done\n</completed_work>\n\n\
        <remaining_work>\n- Task 2: routes\n- Task 3: docs\n</remaining_work>\n\n\
        <context>\nNext phase: billing\n\n## Next steps after this phase\n1. Ship\n</context>\n\n";
    assert_finds_the_route(&format!(
        "{body}<next_action>\nAdd the route\n\nThen:\n1. Ship\n</next_action>\n"
    ));
}

#[test]
fn numbered_work_under_a_tag_is_in_order() {
    assert_finds_the_route(
        "<original_task>\nServe invoices.\n</original_task>\n\n<work_completed>\n1. Schema\n</work_completed>\n\n\
        <work_remaining>\n## Immediate\n1. Add the route\n2. Ship\n\n## Later\n- Cache\n</work_remaining>\n\n\
        <current_state>\nIt builds.\n</current_state>\n",
    );
}

#[test]
fn a_state_file_gives_the_step_under_its_continuity_heading() {
    let body = "# Project State\n\n## Project Reference\n**Current focus:** Phase 3\n\n## Current Position\n\
        Phase: 3 of 6\nStatus: Ready to execute\nNext phase: 4 (billing)\nLast activity: 2026-03-02 - plan 2 done\n\n\
        ## Performance Metrics\n| Phase | Plans |\n|---|---|\n| 1 | 3 |\n\n## Accumulated Context\n### Decisions\n\
        - [02-01]: Next.js serves the pages\n### Pending Todos\n1. Update the logo\n### Blockers/Concerns\nNone yet.\n\n\
        ## Session Continuity\nLast session: 2026-03-02\nStopped at: plan 2\nResume file: None\n";
    assert_eq!(next(body), None);
    for label in ["Next:", "Next action:", "**Next step:**", "Resume with:", "\n### Next steps\n1."] {
        assert_finds_the_route(&format!("{body}{label} Add the route\n"));
    }
}

#[test]
fn the_newest_of_many_entries_wins() {
    assert_finds_the_route(&format!("# Progress\n\n{}## 2026-03-31\n**Next:** Add the route\n", log("##")));
}

#[test]
fn a_file_that_grew_at_its_end_has_left_its_first_plan_behind() {
    let log = log("##");
    assert_finds_the_route(&format!(
        "# State\n## Next steps\n- Plan\n{log}## 2026-03-31\nNext: Add the route\n"
    ));
}

#[test]
fn an_undated_section_below_a_newest_first_log_is_not_trusted() {
    let text = "# State\nUpdated 2026-03-02\n## 2026-03-02\n### Next session\n1. Ship\n\
        ## 2026-03-01\nPlanned it.\n## Next steps\n1. Plan\n";
    assert_eq!(next(text), None);
}

#[test]
fn a_standing_section_beats_the_log_only_while_it_is_kept_up() {
    let file = |updated| {
        format!(
            "# Progress\nLast updated: {updated}\n\n## Next steps\n1. Add the route\n\n## Log\n{}",
            log("###")
        )
    };
    assert_finds_the_route(&file("2026-03-30"));
    assert_eq!(next(&file("2026-03-01")), None);
}

#[test]
fn the_steps_of_one_subject_yield_to_those_of_the_file() {
    let body = "# Active Context\n\n## Current Work Focus\nInvoices.\n\n## Recent Changes\n### Search\nIndexed.\n\
        #### Next steps\n- Tune the ranking\n\n## Active Decisions\n- Next release: May\n\n";
    assert_finds_the_route(&format!(
        "{body}## Next Steps\n### Immediate (this session)\n1. ✅ Plan\n2. Add the route\n### Short term\n1. Ship\n\n\
        ## Future ideas\n- Themes\n\n## Notes for the next session\n- The cache is slow\n"
    ));
}

#[test]
fn a_step_about_something_old_is_not_stale() {
    let text = "# Handoff\n## Next session\n- Read the plan\n## Next step: remove the old template\n";
    assert_eq!(next(text).as_deref(), Some("remove the old template"));
}

#[test]
fn a_loosely_filled_checkpoint_gives_its_step() {
    let body = "# Session State\n\n<!-- STATUS -->\nEpic: Shop\nTask: Routes\n<!-- /STATUS -->\n\n\
        ## Progress\n- [x] Schema\n- [ ] Routes\n\n## Open Questions\n- Which currency?\n\n";
    assert_finds_the_route(&format!("{body}## Next\nAdd the route\n"));
    assert_finds_the_route(&format!(
        "{body}## Session Extract — review 2026-03-01\n- Next recommended: Plan\n\n\
        ## Session Extract — story 2026-03-02\n- Verdict: COMPLETE\n- Next recommended: Add the route\n"
    ));
}

#[test]
fn a_table_gives_its_first_open_row() {
    assert_finds_the_route(
        "# Handoff\n\n| Area | State | Next |\n|---|---|---|\n| Search | live | Tune the ranking |\n\n## Next steps\n\n\
        | Priority | Task | Status |\n|---|---|---|\n| P0 | Write the schema | ✅ Done |\n\
        | High priority | Add the route | Not started |\n",
    );
}

#[test]
fn steps_that_were_added_below_are_a_rival_whatever_their_label() {
    assert_eq!(
        next("## Next steps\n- Plan\n## Current state\n### Next, easiest first\n1. Add the route"),
        None
    );
}
