//! Any text reads back from any field, and the files keep the structure that plain words give them.

use handoff::store::{document, lessons};
use handoff::{markdown, text};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::hostile::Hostile;
use super::*;

/// The blocks that an independent CommonMark parser sees, other than paragraphs.
fn blocks(markdown: &str) -> Vec<String> {
    let block = |event| match event {
        Event::Start(Tag::Heading { level, .. }) => Some(level.to_string()),
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => Some("fence".into()),
        Event::Start(tag @ (Tag::Item | Tag::HtmlBlock | Tag::BlockQuote(_) | Tag::Table(_))) => {
            Some(format!("{tag:?}"))
        }
        Event::Rule | Event::InlineHtml(_) => Some(format!("{event:?}")),
        _ => None,
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(block).collect()
}

/// Each Markdown file's folder, number of front matter lines at the margin, and blocks.
fn structure(project: &Project) -> Vec<(String, usize, Vec<String>)> {
    let describe = |(path, text): (String, String)| {
        assert!(!text.contains(['\u{1b}', '\r']), "{path} would replay an escape:\n{text}");
        let keys = text[..document::body_start(&text)].lines().filter(|line| !line.starts_with(' ')).count();
        let blocks = match path.as_str() {
            // Scripts read this one by the line.
            CHECKPOINT_MIRROR => text.lines().map(|line| line.split(':').next().unwrap().into()).collect(),
            _ => blocks(document::body(&text)),
        };
        (path.split('/').next().unwrap().to_owned(), keys, blocks)
    };
    let files = project.visible_files().into_iter().filter(|(path, _)| path.ends_with(".md"));
    let mut structure: Vec<_> = files.map(describe).collect();
    structure.sort();
    structure
}

/// Runs `scenario` with plain words and then with hostile text.
fn keeps_its_structure(seeds: u64, scenario: impl Fn(&Project, &mut dyn FnMut() -> String)) {
    let (plain, mut count) = (project(), 0);
    scenario(&plain, &mut || {
        count += 1;
        format!("plain{count}")
    });
    for seed in 0..seeds {
        let (project, mut hostile) = (project(), Hostile::new(seed));
        scenario(&project, &mut || hostile.text());
        assert_eq!(structure(&project), structure(&plain), "seed {seed}: {:#?}", project.visible_files());
        for command in ["status", "resume", "log", "task list", "incident list", "role list", "constraint"] {
            project
                .sh(&format!("handoff {command}"))
                .never_says("\u{1b}")
                .never_says("\u{9b}")
                .never_says("warning");
        }
    }
}

fn ran(project: &Project, args: &[&str]) -> Value {
    project.handoff(&[&["--json", "--yes"], args].concat()).ok().never_says("hand edit").json()
}

fn assert_shows(project: &Project, dir: &str, wanted: &str) {
    let shows = |(_, text): &(String, String)| markdown::unescape(text).contains(&*text::printable(wanted));
    assert!(project.files(dir).iter().any(shows), "{wanted:?} is not in {:#?}", project.files(dir));
}

#[test]
fn escaped_text_reads_back_and_opens_no_block() {
    let mut hostile = Hostile::new(1);
    for _ in 0..5000 {
        let text = hostile.text();
        let escaped = markdown::escape(&text);
        assert_eq!(markdown::unescape(&escaped), text::printable(&text));
        let page = format!("- {escaped}\n\n{escaped}\n");
        assert_eq!(blocks(&page), ["Item"], "{page:?}");
        assert_eq!(markdown::live_lines(&page).count(), page.lines().count(), "{page:?}");
    }
}

#[test]
fn every_freeze_field_round_trips() {
    keeps_its_structure(16, |project, text| {
        let flags = [
            "next",
            "phase",
            "section",
            "note",
            "topic",
            "completed",
            "blocker",
            "question",
            "decision",
            "constraint",
            "lesson",
        ];
        let given = flags.map(|flag| (format!("--{flag}"), text()));
        let args = given.iter().flat_map(|(flag, text)| [flag.as_str(), text]);
        ran(project, &["freeze"].into_iter().chain(args).collect::<Vec<_>>());
        let [next, phase, section, note, _, completed, blocker, question, decision, constraint, lesson] =
            given.map(|given| given.1);
        let resume = resumed(project);
        let expected = json!({
            "next_action": next, "phase": phase, "active_section": section, "resume_note": note, "mode": "build",
            "completed": [completed], "blockers": [blocker], "questions": [question], "decisions": [decision],
        });
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&resume["pointer"][key], value));
        assert_eq!((&resume["constraints"], &resume["allowed"]), (&json!([constraint]), &json!(true)));
        let ours = |line: &&str| line.starts_with("[handoff ") || line.starts_with("Gate: ");
        assert_eq!(resume["prompt"].as_str().unwrap().lines().filter(ours).count(), 2);
        assert_eq!(ran(project, &["status"])["next_action"], next);
        assert_eq!(ran(project, &["task", "list"])[0]["blockers"], json!([blocker]));
        [&next, &phase, &note, &decision, &lesson]
            .iter()
            .for_each(|text| assert_shows(project, "archive", text));

        let mirrored = handoff::store::pointer::parse("", &project.read(POINTER_MIRROR)).unwrap();
        assert_eq!(
            (mirrored.next_action, mirrored.active_section, mirrored.blockers),
            (next, section, vec![blocker])
        );
        // The next freeze has to find its way around all of that.
        ran(project, &["freeze", "--next", &text()]);
        assert_eq!(resumed(project)["pointer"]["phase"], phase);
    });
}

#[test]
fn a_freeze_from_json_or_yaml_round_trips() {
    let (project, mut hostile) = (project(), Hostile::new(2));
    for _ in 0..12 {
        let (next, done) = (hostile.text(), hostile.text());
        let yaml = format!(
            "next: {}\ncompleted:\n  - {}\n",
            handoff::yaml::scalar(&next),
            handoff::yaml::scalar(&done)
        );
        for input in [json!({ "next": next, "completed": [done] }).to_string(), yaml] {
            project.piped(&["freeze", "--from", "-"], input.as_bytes()).ok();
            let pointer = &resumed(&project)["pointer"];
            assert_eq!(
                (&pointer["next_action"], &pointer["completed"]),
                (&json!(next), &json!([done])),
                "{input}"
            );
        }
    }
}

#[test]
fn notes_lessons_and_tasks_round_trip() {
    keeps_its_structure(12, |project, text| {
        let [note, first, second, title, next, description] = std::array::from_fn(|_| text());
        ran(project, &["note", &note]);
        ran(project, &["freeze", "--next", "go"]);
        assert_shows(project, "handoff", &note);
        ran(project, &["rotate"]);
        assert_shows(project, "archive", &note);

        for (lesson, is_new) in [(&first, true), (&second, true), (&first, false)] {
            assert_eq!(ran(project, &["lesson", "add", lesson])["added"], is_new);
        }
        let file = project.read(LESSONS);
        let read: Vec<_> =
            lessons::parse(&file).iter().map(|lesson| markdown::unescape(lesson.text)).collect();
        assert_eq!(read, [text::printable(&first), text::printable(&second)]);

        let id = ran(project, &["task", "add", &title, "--next", &next, "--description", &description])["id"]
            .clone();
        let task = ran(project, &["task", "claim", id.as_str().unwrap()]);
        assert_eq!((&task["title"], &task["next_action"]), (&json!(title), &json!(next)));
        let file = project.read(&format!("tasks/{}.md", id.as_str().unwrap()));
        let body = document::body(&file).trim().replace('\n', "\n  ");
        assert_eq!(markdown::unescape(&body), text::printable(&description));
    });
}

#[test]
fn constraints_pauses_incidents_charters_and_answers_round_trip() {
    keeps_its_structure(12, |project, text| {
        let [rule, request, reply, charter, reason, summary] = std::array::from_fn(|_| text());
        ran(project, &["constraint", "add", &rule]);
        ran(project, &["freeze", "--to", "user", "--next", &request]);
        assert_eq!(ran(project, &["answer", &reply])["request"], request);
        assert!(resumed(project)["next_action"].as_str().unwrap().ends_with(&reply));

        ran(project, &["role", "add", "scribe", "--charter", &charter]);
        let roles = ran(project, &["role", "list"]);
        let saved = roles.as_array().unwrap().last().unwrap()["charter"].as_str().unwrap();
        assert_eq!(text::one_line(saved), text::one_line(&charter));

        ran(project, &["pause", "--reason", &reason]);
        let opened = ran(
            project,
            &["incident", "open", "--intended", "coach", "--actual", "builder", "--summary", &summary],
        );
        ran(project, &["incident", "resolve", opened["id"].as_str().unwrap(), "--adopt"]);
        let incidents = ran(project, &["incident", "list"]);
        assert_eq!(
            (&incidents[0]["summary"], &incidents[1]),
            (&json!(text::one_line(&summary)), &Value::Null)
        );
        let status = handoff::store::status::parse("", &project.read(STATUS)).unwrap();
        assert_eq!((status.pause_reason, status.constraints), (Some(reason), vec![rule]));
    });
}

#[test]
fn an_empty_field_stays_empty_and_takes_nothing_from_the_next_line() {
    let project = project();
    project.sh("handoff freeze --next go --phase one --section two --note three --blocker wait").ok();
    project.sh("handoff freeze --next on --phase '' --section '' --note '' --completed ''").ok();
    for _ in 0..2 {
        let pointer = &resumed(&project)["pointer"];
        assert_eq!([&pointer["phase"], &pointer["active_section"], &pointer["resume_note"]], [""; 3]);
        assert_eq!((&pointer["completed"], &pointer["blockers"]), (&json!([]), &json!(["wait"])));
        project.write(HANDOFF, project.read(HANDOFF).replace(": \"\"", ":"));
    }
    project.sh("handoff freeze --next again").ok();
    assert!(
        project
            .read(CHECKPOINT_MIRROR)
            .contains("**Branch:**\n**Current task:** one\n**Next step:** again\n")
    );
}
