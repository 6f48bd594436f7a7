//! Lessons, search, and a prompt whose size does not follow the project's.

use crate::support::Project;

#[test]
fn a_lesson_is_kept_once() {
    let project = Project::solo();
    project.sh("handoff lesson add 'Quote every <b> field'").ok().says("Added");
    project.sh("handoff lesson add 'quote  every <b> field.'").ok().says("already");
    project.sh("handoff freeze --next Go --lesson 'Quote every <b> field' --lesson New --lesson new").ok();
    assert_eq!(project.read("knowledge/LESSONS_LEARNED.md").matches("\n- ").count(), 2);
}

#[test]
fn the_prompt_carries_only_lessons_that_bear_on_the_next_action_or_its_files() {
    let project = Project::solo();
    for lesson in [
        "Excel drops leading zeros in CSV exports",
        "The webhook signature needs the raw body",
        "Fix the tests before you add code",
    ] {
        project.handoff(&["lesson", "add", lesson]).ok();
    }
    project.sh("handoff freeze --next 'Add the CSV export'").says("leading zeros").never_says("webhook");
    project.sh("handoff freeze --next 'Fix the login test'").never_says("Lessons");
    project
        .sh("handoff freeze --next 'Carry on' --read src/webhook/signature.rs")
        .says("raw body")
        .never_says("Excel");
}

#[test]
fn search_ranks_lessons_decisions_notes_and_tasks_in_any_script() {
    let project = Project::solo();
    project.sh("handoff lesson add '数据库连接需要重试'").ok();
    project.sh("handoff freeze --next Go --decision 'Retry with jitter' --topic network").ok();
    project.sh("handoff freeze --next Go").ok();
    project.sh("handoff task add 'Проверить кэш'").ok();
    project.write("archive/photos.md", "Not ours: jitter\n");
    for (words, kind, text) in [
        ("数据库", "lesson", "数据库连接需要重试"),
        ("retries JITTER", "decision", "Retry with jitter"),
        ("КЭШ", "task", "Проверить кэш"),
    ] {
        let found = project.sh(&format!("handoff search {words} --json")).ok().json();
        assert_eq!(found.as_array().unwrap().len(), 1, "{found}");
        assert_eq!(found[0]["kind"], kind);
        let line = found[0]["line"].as_u64().unwrap() as usize;
        assert!(
            project.read(found[0]["path"].as_str().unwrap()).lines().nth(line - 1).unwrap().contains(text)
        );
    }
    project.sh("handoff search zeppelin").ok().says("Nothing matches");
}

#[test]
fn the_prompt_stays_about_2_kb_in_an_old_project() {
    let project = Project::solo();
    for n in 0..10_000 {
        project.write(&format!("tasks/t{n}.md"), format!("---\ntitle: Export report {n} as CSV\nstatus: todo\nowner: builder\nnext_action: Open the report\n---\n"));
    }
    (0..5000).for_each(|n| project.write(&format!("archive/20260101-note-{n}.md"), "# Note\n"));
    let lessons: String =
        (0..5000).map(|n| format!("- Module{n} needs its own retry budget, or uploads starve\n")).collect();
    project.write("knowledge/LESSONS_LEARNED.md", lessons);
    project
        .sh("handoff freeze --next 'Raise the retry budget of module4321' --completed 'Found the cause'")
        .ok();
    let prompt = project.sh("handoff resume").ok().says("Module4321").says("9997 more").stdout;
    assert!(prompt.len() < 2048, "{}", prompt.len());
}
