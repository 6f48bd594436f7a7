//! Text that is too long for its place is cut there, and kept whole in the archive.

use super::*;

fn huge(name: &str) -> String {
    format!("{name} {} end of {name}", "日本語é👩".repeat(2500))
}

fn assert_kept(project: &Project, texts: &[&str]) {
    for text in texts {
        assert!(project.mentions("archive", text), "{} was lost", text.split(' ').next().unwrap());
    }
    for (path, text) in project.visible_files() {
        assert!(handoff::store::document::body_start(&text) < 32 << 10, "{path}");
    }
}

#[test]
fn a_freeze_past_the_front_matter_limit_goes_to_the_archive_whole() {
    let project = project();
    let [next, note, blocker] = ["next", "note", "blocker"].map(huge);
    project.handoff(&["freeze", "--next", &next, "--note", &note, "--blocker", &blocker]).ok();
    assert_kept(&project, &[&next, &note, &blocker]);
    project.sh("handoff resume").ok().says("all of it is in archive/");
}

#[test]
fn so_does_the_text_of_any_other_command() {
    let project = project();
    let [title, next, reason] = ["title", "next", "reason"].map(huge);
    let note = format!("note {}", "x".repeat(28 << 10));
    project.write(HANDOFF, format!("---\nresume_note: {note}\n---\n"));
    project.handoff(&["task", "add", &title, "--next", &next]).ok().says("all of it is in archive/");
    project.handoff(&["prep"]).ok().says("all of it is in archive/");
    project.handoff(&["pause", "--reason", &reason]).ok().says("all of it is in archive/");
    project.sh("handoff freeze --next on").never_says("Pause reason");
    assert_eq!(project.files("archive").iter().filter(|(path, _)| path.contains("pause-reason")).count(), 1);
    assert_kept(&project, &[&title, &next, &note, &reason]);
    project.sh("handoff task list").ok().says("title 日本語");
}

#[test]
fn the_prompt_has_a_fixed_cost_and_never_cuts_the_verdict_or_a_constraint() {
    let project = project();
    let rules: Vec<_> = (0..10).map(|number| format!("Rule {number} {}.", "語".repeat(130))).collect();
    let many = |name: &str| {
        (0..300).map(|number| format!("{name} {number} {}", "語".repeat(100))).collect::<Vec<_>>()
    };
    let freeze = serde_json::json!({
        "next": huge("next"), "note": huge("note"), "phase": huge("phase"), "constraints": rules,
        "blockers": many("b"), "questions": many("q"), "completed": many("c"), "decisions": many("d"),
    });
    project.piped(&["freeze", "--from", "-"], freeze.to_string().as_bytes()).ok();
    project.edit(BOARD, "| builder      | allowed ", &format!("| builder | {}", "語".repeat(80_000)));
    project.append(
        BOARD,
        &(0..13_000).map(|number| format!("| role{number} | allowed |\n")).collect::<String>(),
    );
    project.handoff(&["pause", "--reason", &huge("reason")]).ok();
    assert!(project.read(BOARD).len() > 500_000);

    for is_overridden in [false, true] {
        if is_overridden {
            project.write(".handoff/templates/resume.txt.tera", "padding ".repeat(1100));
        }
        let resume = resumed(&project);
        let prompt = resume["prompt"].as_str().unwrap();
        assert!(prompt.len() <= 8000, "{}", prompt.len());
        let reasons: Vec<_> =
            resume["reasons"].as_array().unwrap().iter().map(|reason| reason.as_str().unwrap()).collect();
        assert_eq!(reasons.len(), 2);
        for whole in
            rules.iter().map(String::as_str).chain(reasons).chain(["Gate: CLOSED", "語…", "cut to fit"])
        {
            assert!(prompt.contains(whole), "no {whole:?} in:\n{prompt}");
        }
        assert_eq!(prompt.contains("resume.txt.tera was not used"), is_overridden);
    }
}
