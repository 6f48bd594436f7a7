//! `import`, and the mirrors that follow from it.

use crate::support::Project;

const POINTER: &str = "---
active_section: docs/billing
mode: prep
next_action: price the annual plan -- euros only
blockers: [\"tax rules are unknown\"]
reading: [docs/billing/plan.md, src/main.rs]
updated: 2027-01-02
resume_note: \"Old invoices stay as they are.\"
---

# Progress

Written by hand.
";

const CHECKPOINT: &str = "# Session

<!-- STATUS -->
Epic: Billing
Feature: Invoices
Task: Rounding
<!-- /STATUS -->

<!-- CHECKPOINT -->
**Updated:** 2027-01-02
**Branch:** `main`
**Current task:** rounding the totals
**Next step:** round half to even in src/main.rs
**Blocked on:** tax rules
**Files in progress:** src/main.rs
**Run result:** PASS (12 of 12)
**Open questions:** none
<!-- /CHECKPOINT -->

## Notes

Written by hand.
";

#[test]
fn a_pointer_imports_and_is_mirrored_back_with_the_same_values() {
    let project = Project::solo();
    project.write("docs/PROGRESS.md", POINTER);
    project.sh("handoff import docs/PROGRESS.md --mirror").ok().says("docs/PROGRESS.md:4").says("Mode: prep");
    assert_eq!(project.read("docs/PROGRESS.md"), POINTER);
    project.sh("handoff freeze --next 'price the monthly plan'").ok();
    assert_eq!(
        project.read("docs/PROGRESS.md"),
        POINTER.replace("annual plan -- euros only", "monthly plan")
    );
}

#[test]
fn a_checkpoint_keeps_the_values_that_we_were_not_given() {
    let project = Project::solo();
    let path = "production/session-state/active.md";
    project.write(path, CHECKPOINT);
    project.write("src/main.rs", "changed");
    project.cd("production").sh("handoff import session-state/active.md --mirror").ok();
    project.sh("handoff freeze --next 'test the rounding'").ok();
    assert_eq!(
        project.read(path),
        CHECKPOINT.replace("round half to even in src/main.rs", "test the rounding")
    );
}

#[test]
fn only_the_mirrored_role_writes_a_mirror_and_a_broken_one_loses_no_freeze() {
    let project = Project::solo();
    project.append("handoff.toml", "[mirror]\npointer = \"docs/PROGRESS.md\"\ncheckpoint = \"active.md\"\n");
    project.sh("handoff freeze --role coach --next Advise").ok();
    assert!(!project.exists("docs/PROGRESS.md"));
    project.write("active.md", "<!-- CHECKPOINT -->\n");
    assert_ne!(project.sh("handoff freeze --role builder --next Build").says("active.md:1").code, 0);
    assert!(project.read("docs/PROGRESS.md").contains("next_action: Build\n"));
    assert_eq!(project.sh("handoff resume builder --json").field("next_action"), "Build");
}

#[test]
fn a_free_form_file_is_cited_and_what_has_no_field_goes_to_notes() {
    let project = Project::solo();
    project.write("HANDOFF.md", "# Handoff\n\nThe cache is warm.\n\n## Next steps\n\n1. Wire up the retry\n2. Tidy\n\n**Blockers:** None\n\nstatus: active, mutation allowed\n");
    project.sh("handoff pause").ok();
    let import = project.sh("handoff import HANDOFF.md --json").ok().json();
    assert_eq!(import["next_action"], "Wire up the retry");
    assert!(
        import["values"]
            .as_array()
            .unwrap()
            .iter()
            .any(|value| value["field"] == "next" && value["line"] == 7)
    );
    assert!(project.mentions("handoff", "The cache is warm.") && project.mentions("handoff", "Tidy"));
    project.sh("handoff resume").refused();
}

#[test]
fn with_no_clear_next_action_import_asks_for_one() {
    let project = Project::solo();
    project.write("HANDOFF.md", "## Monday\n\nNext: Fix the parser\n\n## Friday\n\nNext: Ship it\n");
    let before = project.files("");
    let report = project.sh("handoff import HANDOFF.md --dry-run --json").ok().json();
    assert!(report["next_action"].is_null());
    assert_eq!(report["candidates"].as_array().unwrap().len(), 2);
    project
        .sh("handoff import HANDOFF.md")
        .exits(1)
        .says("unsure")
        .says("HANDOFF.md:7")
        .says("--next")
        .says("another line says otherwise");
    assert_eq!(report["candidates"][0]["doubt"], "another line says otherwise");
    assert_eq!(project.files(""), before);
    project.sh("handoff import HANDOFF.md --next 'Ship it'").ok().says("Next action: Ship it");
}
