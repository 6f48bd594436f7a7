//! Any text, both as a file that we read and as a value that we write.
#![no_main]

use handoff::mirror::{self, Values};
use handoff::model::{Incident, Permission, Pointer};
use handoff::store::document::{self, Document};
use handoff::store::{board, conflict, corrections, lessons, pointer, status, task};
use handoff::{markdown, text};
use pulldown_cmark::{Event, Options, Parser, Tag};

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let checks =
        [escaped, as_value, as_front_matter, as_body, as_board, as_lessons, as_corrections, as_mirror];
    checks[usize::from(input.0) % checks.len()](input.1);
});

/// Escaped text reads back, and a CommonMark parser finds no block or tag in it.
fn escaped(text: &str) {
    let text = text.trim();
    let escaped = markdown::escape(text);
    assert_eq!(markdown::unescape(&escaped), text::printable(text));
    let page = format!("- {escaped}\n- after\n");
    assert_eq!(markdown::live_lines(&page).count(), page.lines().count());
    let mut items = 0;
    for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Item) => items += 1,
            Event::Start(Tag::CodeBlock(kind)) => assert!(kind.is_indented(), "{page:?}"),
            Event::Start(Tag::Heading { .. } | Tag::BlockQuote(_) | Tag::Table(_) | Tag::HtmlBlock)
            | Event::Rule => {
                panic!("{event:?} in {page:?}")
            }
            _ => {}
        }
    }
    assert_eq!(items, 2, "{page:?}");
}

fn as_value(text: &str) {
    let written = Pointer { next_action: text.into(), blockers: vec![text.into(); 2], ..Pointer::default() };
    if pointer::fits(&written) {
        let file = pointer::update("f", Document::EMPTY, &written).unwrap();
        assert_eq!(pointer::parse("f", &file).unwrap(), written);
    }
}

/// Whatever reads as a pointer can be replaced, and the body stays.
fn as_front_matter(yaml: &str) {
    let file = format!("---\n{yaml}\n---\nbody\n");
    let _ = (task::parse("f", "id", &file), document::free_text(&file), conflict::sides(&file));
    if let Ok(mut read) = status::parse("f", &file) {
        read.pause(Some("why".into()));
        if let Ok(paused) = status::update("f", &file, &read, "lead") {
            assert!(status::parse("f", &paused).unwrap().paused);
        }
    }
    if pointer::parse("f", &file).is_ok() {
        let new = Pointer { next_action: "go".into(), ..Pointer::default() };
        if let Ok(updated) = pointer::update("f", &file, &new) {
            assert_eq!(pointer::parse("f", &updated).unwrap(), new);
            assert_eq!(document::body(&updated), document::body(&file));
        }
    }
}

/// Writing a region settles at once, and keeps the text around it.
fn as_body(body: &str) {
    let file = format!("---\na: b\n---\n{body}");
    let Ok((once, _)) = document::with_region("f", &file, "generated", || None) else { return };
    if let Some(old) = document::region("f", &file).unwrap() {
        assert!(once.starts_with(&file[..old.outer.start]) && once.contains(&file[old.outer.end..]));
    }
    assert_eq!(document::with_region("f", &once, "generated", || None).unwrap(), (once.clone(), false));
    let noted = document::with_note(&once, "- a note");
    assert!(noted.starts_with(&once));
    assert_eq!(markdown::live_lines(document::body(&noted)).last().unwrap().text, "- a note");
}

/// Setting one role's cell sets that cell, and no other.
fn as_board(rows: &str) {
    let file = format!("| Role | Mutation |\n{rows}");
    let Ok(before) = board::parse("f", &file) else { return };
    for permission in [Permission::Allowed, Permission::Blocked] {
        let after = board::parse("f", &board::set("f", &file, "b", Some(permission)).unwrap()).unwrap();
        assert_eq!(after.row("b").unwrap().word, permission.as_str());
        for row in before.rows.iter().chain(&after.rows).filter(|row| row.role != "b") {
            assert_eq!(after.permission(&row.role), before.permission(&row.role));
        }
    }
}

fn as_lessons(text: &str) {
    let lesson = markdown::escape(format!("{text}.").trim());
    let file =
        lessons::append(&format!("# L\n{text}"), std::slice::from_ref(&lesson), Default::default(), "b");
    assert_eq!(lessons::parse(&file).last().unwrap().text, lesson);
}

fn as_corrections(text: &str) {
    let incident = Incident { id: "new".into(), summary: text.into(), ..Incident::default() };
    let prose = format!("**What:** {}", markdown::escape(text));
    let file = corrections::record(&format!("# C\n{text}"), &incident, &prose);
    let file = corrections::record(&file, &incident, "Resolved.");
    let sections = corrections::parse(&file);
    assert_eq!(sections.iter().filter(|section| section.incident == incident).count(), 1);
}

/// A mirror settles at once, whatever its values and whatever it held.
fn as_mirror(text: &str) {
    let list = [text.to_owned()];
    let values = Values { next_action: text, section: text, blockers: &list, ..Values::default() };
    let plain = Values { next_action: "go", ..Values::default() };
    for format in [mirror::pointer, mirror::checkpoint] {
        let fresh = format("f", None, &values).unwrap();
        assert_eq!(format("f", Some(&fresh), &values).unwrap(), fresh);
        if let Ok(once) = format("f", Some(&format!("# Title\n{text}")), &plain) {
            assert_eq!(format("f", Some(&once), &plain).unwrap(), once);
        }
    }
}
