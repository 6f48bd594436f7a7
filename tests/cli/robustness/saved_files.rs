//! Files as editors and formatters save them give the clean file's result.

use serde_json::json;

use super::*;

fn lived_in() -> Project {
    let project = project();
    project.sh("handoff freeze --next 'Add the café route' --blocker 'No login' --constraint 'Never drop' --lesson 'Quote the café route'").ok();
    project.sh("handoff board block coach --yes").ok();
    project
}

fn resave(project: &Project, save: impl Fn(&str) -> String) {
    for (path, text) in
        project.visible_files().iter().filter(|(path, _)| path.ends_with(".md") || path.ends_with(".toml"))
    {
        project.write(path, save(text));
    }
}

fn readings(project: &Project) -> String {
    project.sh("handoff resume && handoff board && handoff task list && handoff role list").ok().stdout
}

#[test]
fn every_file_reads_the_same_however_it_is_saved() {
    let savers: [fn(&str) -> String; 6] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', " \t\n"),
        |text| text.trim_end().into(),
        |text| format!("\n\n{text}\n\n"),
        |text| text.replace("\n- ", "\n*\u{a0}"),
    ];
    for (index, save) in savers.into_iter().enumerate() {
        let (clean, saved) = (lived_in(), lived_in());
        resave(&saved, save);
        assert_eq!(readings(&saved), readings(&clean), "saver {index}");
        for project in [&clean, &saved] {
            project.sh("handoff freeze --next 'Test the café route'").ok().never_says("warning");
        }
        assert_eq!(readings(&saved), readings(&clean), "saver {index}");
    }
}

#[test]
fn a_bom_and_crlf_survive_every_write() {
    let project = lived_in();
    resave(&project, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let before = project.visible_files();
    project.sh("handoff freeze --next 'Two\nlines' --lesson 'Two\nlines'").ok();
    project.sh("handoff note 'Two\nlines'").ok();
    project.sh("handoff role add scribe --yes").ok();
    let changed: Vec<_> = before.iter().filter(|(path, text)| project.read(path) != *text).collect();
    assert_eq!(changed.len(), 8);
    for (path, _) in changed {
        let text = project.read(path);
        assert!(
            text.rfind('\u{feff}') == Some(0) && !text.replace("\r\n", "").contains(['\r', '\n']),
            "{path}: {text:?}"
        );
    }
}

#[test]
fn a_reflow_is_no_edit() {
    let project = project();
    project
        .sh("handoff freeze --next 'Add the *new* route' --blocker One --blocker Two --completed Done")
        .ok();
    project.edit(HANDOFF, "** Add the *new* route", "** Add the\n_new_ route");
    project.edit(HANDOFF, "2. Two", "1.  Two");
    project.edit(HANDOFF, "\n- Done", "\n* Done");
    project.edit(HANDOFF, "blockers: [One, Two]", "blockers:\n  [\n    'One',\n    Two,\n  ]");
    project.sh("handoff freeze --next On").ok().never_says("moved").says("2. Two");
    assert!(!project.read(HANDOFF).contains("## Notes"));
}

#[test]
fn wrapping_a_line_opens_no_fence() {
    let project = project();
    project
        .sh("handoff freeze --next 'Write ``` here' --lesson 'Mind ~~~ there' --lesson 'Quote fields'")
        .ok();
    project.edit(POINTER_MIRROR, "Write ```", "Write\n  ```");
    project.edit(LESSONS, "Mind ", "Mind\n  ");
    project.sh("handoff freeze --next On").ok();
    project.sh("handoff lesson add 'Quote fields'").ok().says("already");
}

#[test]
fn a_checkpoint_wrapped_into_paragraphs_keeps_the_values_that_are_not_ours() {
    let project = project();
    project.write(CHECKPOINT_MIRROR, "<!-- STATUS -->\n\nEpic: Orders Feature: Old Task: Export\n<!-- /STATUS -->\n\n\
        <!-- CHECKPOINT -->\n\n**Updated:** 2026-01-01 **Branch:** `main` **Current task:** Export **Next\n\
        step:** Old **Blocked on:** nothing **Files in progress:** none **Run result:** 3\npassed **Open questions:** none\n\
        <!-- /CHECKPOINT -->\n");
    project.sh("handoff freeze --next New --section Import").ok();
    let text = project.read(CHECKPOINT_MIRROR);
    assert!(text.contains("\nEpic: Orders\nFeature: Import\nTask: Export\n"), "{text}");
    assert!(
        text.contains("\n**Next step:** New\n")
            && text.contains("\n**Run result:** 3 passed\n")
            && !text.contains("Old"),
        "{text}"
    );
}

#[test]
fn a_freeze_file_reads_the_same_however_it_is_saved() {
    let project = project();
    let json = "{\n  \"next\": \"Add it\",\n  \"completed\": [\"Parser\"]\n}\n";
    let inputs = [
        format!("// The freeze\n{json}"),
        format!("Here it is:\n\n{json}"),
        format!("```json\n{json}```\n"),
        json.into(),
        "next:\u{a0}Add it\ncompleted:\n  - Parser\n".into(),
        "Single next action: Add it\nCompleted:\n- Parser\n".into(),
    ];
    for input in
        inputs.iter().flat_map(|input| [input.clone(), format!("\u{feff}{}", input.replace('\n', "\r\n"))])
    {
        project.piped(&["freeze", "--from", "-"], input.as_bytes()).ok();
        let pointer = &resumed(&project)["pointer"];
        assert_eq!(
            (&pointer["next_action"], &pointer["completed"]),
            (&json!("Add it"), &json!(["Parser"])),
            "{input}"
        );
    }
}
