//! The ways of saying what is next, beyond a known label over a list.

use super::{Doubt, assert_doubts, assert_finds, assert_finds_the_route, next};

#[test]
fn a_label_counts_by_the_kinds_of_word_in_it() {
    for label in [
        "What the next engineer has to do",
        "Next session checklist",
        "Next steps for future agents",
        "Next steps / future work",
        "Next steps (once the template is merged)",
        "Next after the launch",
        "Next phase",
        "Immediate focus",
        "Your first task",
        "Still open (start here)",
        "Next session: start here",
        "Remaining work",
        "Current priorities",
        "Pendientes por prioridad",
        "Nächste konkrete Maßnahme",
        "接下来该做啥",
    ] {
        assert_finds_the_route(&format!("# Notes\n## Done\n- Plan\n## {label}\n1. Add the route\n2. Ship\n"));
    }
}

#[test]
fn a_label_about_something_else_gives_no_answer() {
    for label in [
        "Notes for the next session",
        "Ready for the next phase",
        "Remaining risks",
        "Pending decisions",
        "Next steps (longer term)",
        "Next.js upgrade",
        "First target market",
        "In progress",
    ] {
        assert_eq!(next(&format!("# Notes\n## {label}\n1. Add the route\n2. Ship\n")), None, "{label}");
    }
}

#[test]
fn plain_text_has_headings_and_lists_too() {
    for text in [
        "=== Next steps ===\n1. Add the route",
        "Built it.\n\nNEXT STEPS FOR THE NEXT AGENT:\n---------\n1. Add the route",
        "Built it.\n\nNEXT\n  * Add the route",
        "【次のアクション】\n・Add the route",
        "## Next steps\n(1) Add the route\n(2) Ship",
        "## Next steps\n- [~] Add the route\n- [ ] Ship",
        "## Next steps\n1. 【完了】Plan\n2. Add the route",
        "| Key | Value | Since |\n|---|---|---|\n| Next action | Add the route | May |",
        "---\nprogress:\n  next_action: Add the route\n---",
        "```markdown\n# Notes\n## Next steps\n1. Add the route\n```",
    ] {
        assert_finds_the_route(text);
    }
    assert_eq!(
        next("## Next steps\n**Step 1:** Plan\n**Step 2:** Ship").as_deref(),
        Some("**Step 1:** Plan")
    );
}

#[test]
fn a_marked_line_is_the_next_action() {
    for text in [
        "## Plan\n- [x] Write the schema\n- [ ] Add the route ← next session\n- [ ] Ship it",
        "## Plan\n| Work | State |\n|---|---|\n| Write the schema | done |\n| Add the route | **next** |",
        "## Plan\n### Write the schema\n### Add the route (start here)",
    ] {
        assert_finds_the_route(text);
    }
    assert_finds("## Next steps\n1. Ship it\n2. Add the route (do this first)", "Add the route");
    for text in [
        "# Shop notes (start here)\nIt builds.",
        "- We use react, vite, next",
        "| main | newest; start here |",
    ] {
        assert_eq!(next(text), None, "{text}");
    }
    assert_doubts("## Next steps\n1. Ship it\n## Open bugs of May — do these first\n- Crash", Doubt::Rival);
}

#[test]
fn a_sentence_can_say_what_is_next() {
    for text in [
        "It builds. The most useful next step is to Add the route",
        "It builds. The next session should Add the route",
        "It builds. Next, Add the route",
        "**State:** green · **Next:** Add the route · **Owner:** me",
        "State: parser merged, next: Add the route\nUpdated: today",
        "Compila. El siguiente paso es Add the route",
        "下一步是Add the route。其余不变。",
        "<next_action>\nThe schema is merged. Add the route\n</next_action>",
    ] {
        assert_finds_the_route(text);
    }
    assert_finds("Position: plan 2 merged. Plan 3 next (billing)", "Plan 3 next (billing)");
    assert_eq!(next("Push it; the owner's next change is the test."), None);
    assert_doubts("## Search\n- Indexed; next: tune the ranking", Doubt::Aside);
}

#[test]
fn setting_up_is_not_the_work() {
    assert_finds_the_route("## Next session\n1. Read the plan\n2. `git pull`\n3. Add the route");
    assert_finds_the_route("<next_action>\n1. `/clear`\n2. Add the route\n</next_action>");
    assert_finds_the_route("## Remaining work\n1. Add the route\n## How to resume\n1. Compile it");
    for text in [
        "## Start here\nRead, in order:\n1. `PLAN.md`\n2. `RULES.md`",
        "## Next session startup\n```sh\nsource env.sh\n```",
        "## Next steps\nLook at the log and go on where we left off.",
    ] {
        assert_doubts(text, Doubt::Routine);
    }
}

#[test]
fn a_title_offers_only_a_list_or_a_plan() {
    assert_finds(
        "# What's next\n## State\nIt builds.\n## Step 1: Add the route\nIt is small.",
        "Add the route",
    );
    assert_finds_the_route("# Next steps\nDo not hurry.\n\n1) Add the route\n2) Ship");
    assert_finds_the_route(
        "# What's next\n## Original task\nServe invoices.\n## Work remaining\n1. Add the route",
    );
    assert_finds_the_route("# Next session\n## Session goals\n1. Add the route\n## Next features\n1. Themes");
}

#[test]
fn a_named_piece_of_work_brings_its_command_along() {
    assert_finds("## Next up\n**Phase 8** — saved filters\n\n`/tool:discuss 8`", "/tool:discuss 8");
    assert_finds("## Next task\n- ID: T-12\n- Title: Invoice route", "Invoice route");
}
