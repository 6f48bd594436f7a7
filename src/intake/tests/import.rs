use super::{read_handoff, windows};
use crate::intake::{Certainty, Format, Imported};
use crate::model::FreezeFields;

fn read(text: &str) -> Imported {
    let imported = read_handoff("f", text).unwrap();
    assert_eq!(read_handoff("f", &windows(text)).unwrap(), imported);
    imported
}

fn cited(imported: &Imported) -> Vec<(&str, &str, usize)> {
    imported.values.iter().map(|value| (value.field, value.text.as_str(), value.line)).collect()
}

#[test]
fn a_next_action_is_found_under_any_shape_of_label() {
    for text in [
        "## Next step\n\nAdd the\nroute\n\nIt is small.",
        "## 7. 🚀 Recommended Next Steps (in order)\n1. **Add the route**\n2. Ship",
        "## Next steps\n- [x] Plan\n  - detail\n- ~~Draft~~\n- ✅ Sketch\n- [ ] Add the route",
        "## Next steps\nDo these in order:\n\n1. Add the route\n2. Ship",
        "## Next steps\n### Immediate\n- Add the route\n### Later\n- Ship",
        "## Next steps\n### 1. Plan (done)\nAll good.\n### 2. Add the route\nIt is small.",
        "## Next steps\n| # | Task | Owner |\n|---|---|---|\n| 1 | Add the route | me |",
        "## Next: Add the route",
        "## Start here\n1. Plan\n## Highest-value next steps\n1. Add the route",
        "## Next\n✅ Plan\n\nAdd the route\n⏳ Ship",
        "## FIRST: Add the route",
        "## Remaining work (in order)\n1. Add the route\n2. Ship",
        "## Next steps\n```\n1. Add the route\n2. Ship\n```",
        "# Continue here\nCreated: today\n## Debugging\n### Next steps\n1. Add the route",
        "## Next session\nWelcome back.\n\n**First action:** Add the route",
        "## Exact next action\n```sh\n# why\nAdd the route\n```",
        "NEXT STEPS\n----------\n1) Add the route",
        "**Next action:** `Add the route`\n**Owner:** me\n\n## Next steps\n1. Ship",
        "## Status\n- **Next up**: Add the route\n- Branch: main",
        "| Key | Value |\n|---|---|\n| Next step | Add the route |",
        "---\nnext_action: \"Add the route\"\nstatus: paused\n---\n## Next steps\n1. Ship",
        "<remaining_work>\n- Ship\n</remaining_work>\n<next_action>\nStart with: Add the route\n</next_action>",
        "{\"status\": \"paused\", \"next_action\": \"Add the route\"}",
        "## Previous session\nNext step: Plan\n## Next steps\n1. Add the route",
        "## Current task\nRoutes.\nNext: Add the route\n## Work of 2026-01-02\nNext: Plan",
        "```\nSingle next action: [what]\nBlocked:\nCompleted:\n```\n## Next\nAdd the route",
        "## 2026-01-01\n### Next steps\n1. Plan\n## 2026-01-02\nNext: Add the route",
        "## 2026-01-02\nNext: Add the route\n## 2026-01-02\nNext: Draft\n## 2026-01-01\nNext: Plan",
        "## Session 9\nNext step: Plan\n## Session 10\nNext step: Add the route",
        "## Next backend slice\n1. Add the route",
        "## Add the route (do this first)\nIt is small.\n## Ship",
        "## Left to do\nGo top to bottom.\n- [ ] Add the route\n- [ ] Ship",
        "## Suggested build order\n1. Add the route\n2. Ship",
        "## Siguiente tarea importante\nAdd the route",
        "## Follow-up\n1. Add the route\n2. Ship",
        "## Suggested next change\nAdd the route",
        "# Next session\n- Add the route\n- Ship",
        "It works. The next step is to Add\nthe route",
        "## Järgmised sammud\n1. Add the route",
        "### Sırada\n- [ ] Add the route",
        "## Co dalej\n- Add the route",
        "## State and next steps\n- It builds.\n### Next steps\n- Add the route",
        "## Next steps / TODO\n- Add the route",
        "## Próximos pasos\n1. Add the route",
        "## Nächste Schritte\n- Add the route",
        "## Следующий шаг\nAdd the route",
        "## 五、下一步计划\n1、Add the route",
        "**次のアクション**：Add the route",
        "## Passos seguintes\n1. Add the route",
        "## Prossime attività\n1. Add the route",
        "## Подальші дії\n1. Add the route",
        "## SIRADAKİ GÖREVLER\n1. Add the route",
        "## Các nhiệm vụ kế tiếp\n1. Add the route",
        "## 後續工作\n1. Add the route",
        "## 次にやるべきこと\n1. Add the route",
        "It builds.\n\nNext steps\n- Add the route",
        "Status: the parser is merged. Next: Add the route",
        "## Open issues / next actions\n- [ ] Add the route",
        "# Next session\n## Priority 1\n- Add the route\n## Priority 2\n- Ship",
        "# What's next\n## Overview\nA shop.\n## Next session goals\n1. Add the route",
        "## Next steps\nAll tests are green.\n\n1. Add the route",
        "Next step: Add the route\n\nResume with: `/tool:add-the-route`",
        "## Next steps\n### Done this session\n- Plan it\n### Still to do\n- Add the route",
        "## Next steps\n| Who | What |\n|---|---|\n| Backend engineer | Add the route |",
        "### 다음 단계\n1. Add the route",
    ] {
        let imported = read(text);
        assert_eq!(imported.fields.next.as_deref(), Some("Add the route"), "{text}");
        assert_eq!((imported.next, imported.format), (Certainty::Found, Format::FreeForm));
    }
}

#[test]
fn a_step_that_introduces_its_parts_brings_them_along() {
    for (text, next) in [
        ("## Next step\nRun:\n```\nmake test\n```", "Run: make test"),
        ("## Next step\nBegin this task:\n\n`T1, the route`", "Begin this task: T1, the route"),
        ("## Next steps\n1. Fix these:\n   - a\n   - b\n2. Ship", "Fix these: a; b"),
        ("## Next steps\nThe plan is agreed.\n\n### 1. Add the route", "The plan is agreed. Add the route"),
        ("## Next: Phase 2\n### Goal\nAdd the route", "Phase 2: Add the route"),
        (
            "## Next: Phase 2\n### Server side\n- [x] Plan\n- Add the route",
            "Phase 2: Server side: Add the route",
        ),
        ("## Next steps\n1. Server\n   - [x] Plan\n   - [ ] Add the route\n2. Docs", "Server: Add the route"),
        (
            "## Next: the rest of the server side\nGo in order:\n1. Add the route",
            "the rest of the server side: Add the route",
        ),
        ("## Next steps\n1. **Invoice route** - it is missing", "**Invoice route** - it is missing"),
        ("## Next — Phase 2\n1. Add the route", "Phase 2: Add the route"),
    ] {
        assert_eq!(read(text).fields.next.as_deref(), Some(next));
    }
}

#[test]
fn no_next_action_is_invented() {
    for text in [
        "",
        "# Notes\nWe use Next.js: it is quick.\n## Next.js setup\nInstall it.",
        "## Next steps\n1. [First priority]\n2. [Second priority]",
        "## Next steps\nNone — the project is finished.\n## Backlog\n- Rewrite",
        "## Next steps\n- [x] Plan\n- [x] Ship",
        "## Next steps\n\n## Setup\nInstall it.",
        "Next step:\nBranch: main",
        "**Next action:** TBD",
        "Write it so:\n```\n## Next steps\n1. Add the route\n```",
        "<!--\nNext step: Add the route\n-->",
        "Next owner: reviewer",
        "## Next steps\n- (first task)\n- (second task)",
        "**Next session:** July 7, 2026",
    ] {
        let imported = read(text);
        assert_eq!((imported.next, imported.fields.next), (Certainty::None, None), "{text}");
    }
}

#[test]
fn doubt_gives_candidates_and_no_answer() {
    for (text, lines) in [
        ("## 2026-01-01\nNext step: Plan\n## 2026-01-01, again\nNext step: Ship", &[2, 4][..]),
        ("## Session 1\nNext step: Plan\n## Session 2\nPlanned it.", &[2]),
        ("# Handoff\n## Next step\nPlan\n# Handoff of 2026-01-02\nPlanned it.", &[3]),
        (
            "## Next steps\n- Run migration 12 on staging\n## Next steps\n- Run migration 13 on staging",
            &[2, 4],
        ),
        ("## 2026-01-01\nNext step: Plan\n## 2026-01-02\nPlanned it.", &[2]),
        ("## Next steps\n1. Plan\n## Next steps\n1. Ship", &[2, 4]),
        ("## Next steps (pick one)\n- Plan\n- Ship", &[2]),
        ("## Possible next steps\n- Plan\n- Ship", &[2]),
        ("## Next steps\n### Option A\nPlan\n### Option B\nShip", &[2]),
        ("## Suggested reading order\n1. The plan\n2. The code", &[2]),
        ("## Known issues / next steps\n- The cache is slow", &[2]),
        ("## Next steps\nSee TODO.md.", &[2]),
        ("## Remaining work\n- Plan\n- Ship", &[2]),
        ("## Archive\n### Next step\nPlan", &[3]),
        ("If it works, the next step is to ship.", &[1]),
        ("The next step is to plan.\n\nThe next step is to ship.", &[1, 3]),
        ("## History\nThe next step is to plan.", &[2]),
        ("## How to resume\n1. Run the server", &[2]),
        ("## Open items\n1. Fix the lexer\n## Follow-up\n1. Add the route", &[2, 4]),
    ] {
        let imported = read(text);
        assert_eq!((imported.next, &imported.fields.next), (Certainty::Unsure, &None), "{text}");
        assert_eq!(
            imported.candidates.iter().map(|candidate| candidate.line).collect::<Vec<_>>(),
            lines,
            "{text}"
        );
        assert_eq!(imported.unplaced, text);
    }
}

#[test]
fn a_first_item_that_may_be_no_action_is_only_a_candidate() {
    for text in [
        "## Where we are & next actions\n- Server on port 80\n- Add the route",
        "## Estado y próximos pasos\n- Servidor en marcha",
        "## Next steps\n- The server can be started with make.\n- Add the route",
        "## Next steps\n- Added the parser\n- Add the route",
        "## Next steps\n- Parser work complete\n- Add the route",
        "## Next steps\n1. Write the parser: done (May 2)\n2. Add the route",
        "## Next steps\n1. Write the parser ✅ on Monday\n2. Add the route",
        "## Next steps\n- Prices and taxes stay as they are.",
        "## Next steps\n- The old page keeps its address.",
        "## 다음 단계\n남은 일 없음. 참고:\n1. Add the route",
        "## Next steps\n### A. New server\n- Add the route\n### B. Old server\n- Keep it",
        "## Next session: small things\n### Files of interest\nMostly the router.",
        "## Next steps\n1. Server\n   - [x] Plan\n2. Docs",
        "## Trials\n### Third trial\nNext step: perhaps a larger sample",
        "## Next steps\n- Awaiting further instructions.",
        "## Next steps\n- To be decided with the team",
        "## Next steps\n1. (Optional) Tidy the logs\n2. Add the route",
        "## Next steps\nRefer to the roadmap.",
        "## Next steps\n_Describe what comes next._",
        "## Next steps\n1. Step 1\n2. Step 2",
        "## Next steps\n- Release complete — nothing outstanding",
        "## Next steps\n**Done this session**\n- Plan it\n\n**Open**\n- Add the route",
        "## Next steps\n> Superseded by the roadmap.\n\n1. Add the route",
        "## Next steps\n(All done on Friday.)\n\n1. Add the route",
        "## Next steps\n- Add the route (skipped)",
        "<details><summary>Older notes</summary>\n\n## Next steps\n1. Add the route\n</details>",
        "## How to use this file\n- **Next action:** one thing to do next",
        "## Tech stack\n- **Next**: server rendering",
        "## Next steps\n- Status: green\n- Add the route",
        "## Next steps\n- Do not touch the parser\n- Add the route",
        "## Next steps\n### Background\n- Old parser\n### Work\n- Add the route",
        "## Next steps\n- Add the route\n- Or drop the page",
        "## Next steps\n- If it fails, revert\n- If it passes, ship",
    ] {
        assert_eq!(read(text).next, Certainty::Unsure, "{text}");
    }
    for step in [
        "Check that the cache is warm",
        "The cache is cold: warm it first",
        "Embed the font",
        "Owner: rotate the key",
    ] {
        assert_eq!(read(&format!("## Next steps\n- {step}")).fields.next.as_deref(), Some(step));
    }
}

#[test]
fn values_are_cited_and_the_rest_is_kept_verbatim() {
    let imported = read(
        "# Handoff\n\nPhase: 2 of 4\n\n## Completed\n- [x] Parser\n- [ ] Lexer\n\n## Blockers/Concerns\n\n- CI is\n  red\n\n\
         ## Constraints\n- Python 3\n\n## Next steps\n1. Add the route\n2. Ship\n",
    );
    let values = [
        ("phase", "2 of 4", 3),
        ("completed", "Parser", 6),
        ("blockers", "CI is red", 11),
        ("next", "Add the route", 18),
    ];
    assert_eq!(cited(&imported), values);
    let rest =
        "# Handoff\n\n## Completed\n- [ ] Lexer\n\n## Constraints\n- Python 3\n\n## Next steps\n2. Ship";
    assert_eq!(imported.unplaced, rest);
}

#[test]
fn a_template_grants_nothing() {
    let imported = read(
        "Current phase: [phase]\nBlocked: CI\nNext owner: lead\nSingle next action: go\nReason: incident\nMode: build",
    );
    assert_eq!(imported.format, Format::Template);
    assert_eq!(cited(&imported), [("blockers", "CI", 2), ("next", "go", 4)]);
    assert!(imported.unplaced.ends_with("Next owner: lead\nReason: incident\nMode: build"));
}

#[test]
fn two_filled_templates_are_a_doubt() {
    let template = |next: &str| {
        format!("Current phase: a\nBlocked: none\nSingle next action: {next}\nResume prompt: hi\n\n")
    };
    let imported = read(&(template("plan") + &template("ship")));
    assert_eq!((imported.next, imported.candidates.len()), (Certainty::Unsure, 2));
}

#[test]
fn a_checkpoint_has_no_value_in_a_placeholder() {
    let blank = "<!-- STATUS -->\nEpic: Combat\nFeature:\n<!-- /STATUS -->\n<!-- CHECKPOINT -->\n**Branch:** `[branch]`\n\
        **Next step:** [what to do]\n**Blocked on:** [a line, or `nothing`]\n<!-- /CHECKPOINT -->\n## Next\nstale";
    let imported = read(blank);
    assert_eq!((imported.format, imported.next), (Format::Checkpoint, Certainty::None));
    assert_eq!(imported.fields, FreezeFields::default());
    assert!(imported.unplaced.starts_with("Epic: Combat\n**Branch:**"));
}

#[test]
fn a_pointer_gives_its_fields_and_keeps_other_keys() {
    let imported = read(
        "---\nactive_section: 1.10\nmode: Prep\nnext_action: fix #12\nreading:\n  - a, b.md\nowner: x\n---\n\nLog",
    );
    let values =
        [("section", "1.10", 2), ("mode", "Prep", 3), ("next", "fix #12", 4), ("reading", "a, b.md", 5)];
    assert_eq!(cited(&imported), values);
    assert_eq!((imported.format, imported.unplaced.as_str()), (Format::Pointer, "owner: x\n\nLog"));
}
