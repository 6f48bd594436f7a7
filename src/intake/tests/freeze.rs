use super::{read_freeze, windows};
use crate::intake::Intake;
use crate::model::{FreezeFields, Mode, Reason};

const TEMPLATE: &str = "\
Current phase: 1.10
Completed: parsed, then tested
Blocked: none
Safety constraints: never push
Next owner: Reviewer
Single next action: fix #12
Files updated: a.rs, `docs/b c.md`
Resume prompt:
";

fn expected() -> FreezeFields {
    FreezeFields {
        phase: Some("1.10".into()),
        completed: vec!["parsed, then tested".into()],
        constraints: vec!["never push".into()],
        to: Some("reviewer".into()),
        next: Some("fix #12".into()),
        files: vec!["a.rs".into(), "docs/b c.md".into()],
        ..FreezeFields::default()
    }
}

fn read(text: &str) -> Intake {
    read_freeze("f", text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn decorated(shape: &str) -> String {
    let line = |line: &str| {
        let (label, value) = line.split_once(':').unwrap();
        shape.replace("LABEL", label).replace("VALUE", value.trim())
    };
    TEMPLATE.lines().map(line).collect()
}

#[test]
fn every_way_of_writing_a_freeze_gives_the_same_fields() {
    let yaml = "phase: 1.10\ncompleted: parsed, then tested\nblockers: []\nsafety_constraints:\n  - never push\n\
        next_owner: reviewer\nnext_action: fix #12\nfiles: [a.rs, docs/b c.md]\n";
    let json = r#"{"phase": 1.10, "done": "parsed, then tested", "blocked": null, "safetyConstraints": ["never push"],
        "to": "reviewer", "Single next action": "fix #12", "files_updated": "a.rs, docs/b c.md"}"#;
    let shapes = [
        "**LABEL:** VALUE\n",
        "- **LABEL**: VALUE\n",
        "1. LABEL : VALUE\n\n",
        "> 📌 **LABEL: VALUE**\n",
        "## LABEL\n\nVALUE\n\n",
        "LABEL:\n- VALUE\n",
        "LABEL:\n  VALUE\n",
        "LABEL: \"VALUE\"\n",
        "LABEL: |\n  VALUE\n",
        "| LABEL | VALUE |\n",
    ];
    for text in [TEMPLATE, yaml, json].map(String::from).into_iter().chain(shapes.map(decorated)) {
        for text in [windows(&text), format!("```text\n{text}\n```\n"), text] {
            assert_eq!(read(&text), Intake { fields: expected(), ..Intake::default() }, "{text}");
        }
    }
}

#[test]
fn a_resume_prompt_and_unknown_labels_go_to_notes() {
    let text = format!(
        "Here it is.\n\n```\nRisks: slow disk\n{TEMPLATE}You are back.\nNext: read the board\n```\nBye"
    );
    let intake = read(&text);
    assert_eq!(intake.fields, expected());
    let notes = intake.notes.join("\n");
    for kept in
        ["Here it is.", "Risks: slow disk", "Resume prompt:\nYou are back.\nNext: read the board", "Bye"]
    {
        assert!(notes.contains(kept), "{notes}");
    }
    for text in ["next: go\nrisks: [slow, hot]\n", "Single next action: go\nrisks: slow; hot\n"] {
        let intake = read(&text.replace("risks: slow", "Risks: slow"));
        assert_eq!(intake.notes[0].to_lowercase(), "risks: slow; hot");
        assert!(intake.warnings[0].to_lowercase().starts_with("f:2: `risks` is not a freeze field"));
    }
}

#[test]
fn a_colon_inside_a_value_starts_no_label() {
    let text = "Completed:\n- Blocked: bots\n- Tests: 12\n  pass\nBlocked:\nCI: red\nDisk: full\n\
        Single next action:\nFix parser: see\nhttps://example.org";
    let fields = read(text).fields;
    assert_eq!(fields.completed, ["Blocked: bots", "Tests: 12 pass"]);
    assert_eq!(fields.blockers, ["CI: red", "Disk: full"]);
    assert_eq!(fields.next.unwrap(), "Fix parser: see https://example.org");
}

#[test]
fn only_a_plain_none_is_no_blocker() {
    for none in
        ["None.", "`nothing`", "N/A", "-", "[]", "none yet", "(none)", "No", "无", "None — CI is green"]
    {
        assert_eq!(read(&format!("Blocked: {none}")).fields.blockers, [""; 0], "{none}");
    }
    assert_eq!(read("Blocked: None — CI is green").notes, ["Blocked: None — CI is green"]);
    for blocker in
        ["None of the tests pass", "No disk", "nothing builds", "No, keep it", "None, but CI is red"]
    {
        assert_eq!(read(&format!("Blocked: {blocker}")).fields.blockers, [blocker]);
    }
}

#[test]
fn unquoted_yaml_means_what_was_typed() {
    for next in ["fix #12", "#12 first", "fix: the parser", "`make` it", "!important thing", "007"] {
        let read = read(&format!("next: {next}\nblockers:\n- issue #3\n- ci: red\n"));
        assert_eq!(read.fields.next.as_deref(), Some(next));
        assert_eq!(read.fields.blockers, ["issue #3", "ci: red"]);
    }
    assert!(read_freeze("f", "next: a\nblockers: [fix #12\n]").unwrap_err().message.starts_with("f:2: `#`"));
}

#[test]
fn keywords_ignore_case_and_a_missing_next_action_is_no_error() {
    let fields = read("mode: Prep\nreason: INCIDENT\n").fields;
    assert_eq!((fields.mode, fields.reason, fields.next), (Some(Mode::Prep), Some(Reason::Incident), None));
    assert_eq!(read(""), Intake::default());
}

#[test]
fn what_is_ambiguous_or_malformed_is_refused_at_its_line() {
    for (text, start) in [
        ("next: a\nnext: b\n", "f:2: "),
        ("next: a\nnext_action: b\n", "f:2: "),
        ("{\"next\": \"a\",\n\"next\": \"b\"}", "f:2: "),
        ("\n{\"next\": \"a\",\n oops}", "f:3: not valid JSON"),
        ("Single next action: a\n\nSingle next action: b", "f:3: "),
        ("next: a\nmode: perp\n", "f:2: `mode` cannot be `perp`"),
        ("phase: a\nnext: \"open\n", "f:2: "),
    ] {
        let error = read_freeze("f", text).unwrap_err();
        assert!(error.message.starts_with(start) && error.hint.is_some(), "{error}");
    }
}

#[test]
fn the_placeholders_of_a_blank_form_are_no_values() {
    let form = read("**Current task:** [one line]\n**Next step:** [what to do]\n**Blocked on:** <a reason>");
    assert_eq!(form.fields, FreezeFields::default());
    assert!(form.notes.concat().contains("[what to do]"));
    assert_eq!(
        read("Next step: go\nSafety constraints: [no force push]").fields.constraints,
        ["[no force push]"]
    );
    assert_eq!(read("Next step: [ui] add the route").fields.next.as_deref(), Some("[ui] add the route"));
}

#[test]
fn a_path_loses_its_bold_but_a_glob_keeps_its_stars() {
    assert_eq!(
        read("Files updated: **src/a.rs** (new), b.rs, **/target/**").fields.files,
        ["src/a.rs", "b.rs", "**/target/**"]
    );
}

#[test]
fn a_banner_inside_a_value_ends_nothing() {
    assert_eq!(
        read("Safety constraints:\n== important ==\nnever push").fields.constraints,
        ["== important ==", "never push"]
    );
}
