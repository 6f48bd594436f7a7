use super::*;
use crate::intake::{Format, read_handoff};
use crate::model::FreezeFields;

const POINTER: &str = "\
---
active_section: docs/billing
mode: build
next_action: add the refund route -- whole orders only
blockers: [\"a guest can open an invoice\"]
reading: [docs/billing/plan.md, app/billing/route.ts]
updated: 2026-08-11
resume_note: \"Old invoices stay as they are.\"
---
";

const CHECKPOINT: &str = "\
# State

<!--
  Prose follows `<!-- /CHECKPOINT -->`. For example:
  <!-- STATUS -->
-->

<!-- STATUS -->
Epic: Combat
Feature: Melee
Task: Hitboxes
<!-- /STATUS -->

<!-- CHECKPOINT -->
**Updated:** 2026-08-11
**Branch:** `main`
**Current task:** sizing hitboxes
**Next step:** test the spear
**Blocked on:** nothing
**Files in progress:** a.gd, b.gd
**Run result:** PASS 12/12
**Open questions:** do shields block, or deflect?
<!-- /CHECKPOINT -->

```
<!-- CHECKPOINT -->
```
**Next step:** quoted in notes
";

fn values(fields: &FreezeFields) -> Values<'_> {
    Values {
        section: fields.section.as_deref().unwrap_or_default(),
        phase: fields.phase.as_deref().unwrap_or_default(),
        mode: fields.mode.unwrap_or_default(),
        next_action: fields.next.as_deref().unwrap_or_default(),
        blockers: &fields.blockers,
        questions: &fields.questions,
        reading: &fields.reading,
        files: &fields.files,
        note: fields.note.as_deref().unwrap_or_default(),
        date: "2026-08-11".parse().unwrap(),
        ..Values::default()
    }
}

fn imported(text: &str) -> FreezeFields {
    read_handoff("f.md", text).unwrap().fields
}

fn windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn an_imported_file_mirrors_back_byte_for_byte() {
    assert_eq!(pointer("f.md", None, &values(&imported(POINTER))).unwrap(), POINTER);
    for text in [POINTER.into(), windows(POINTER), format!("# Title\n\n{POINTER}\nprose")] {
        assert_eq!(pointer("f.md", Some(&text), &values(&imported(&text))).unwrap(), text);
    }
    for text in [CHECKPOINT.into(), windows(CHECKPOINT)] {
        assert_eq!(checkpoint("f.md", Some(&text), &values(&imported(&text))).unwrap(), text);
    }
}

#[test]
fn a_pointer_keeps_what_was_not_given_and_clears_its_blockers() {
    let old = format!("{}\n```\n{POINTER}```\n", POINTER.replace("mode:", "# ours\nowner:  x\r\nmode:"));
    let fields = FreezeFields { next: Some("ship".into()), ..FreezeFields::default() };
    let expected = old.replacen("add the refund route -- whole orders only", "ship", 1).replacen(
        "[\"a guest can open an invoice\"]",
        "[]",
        1,
    );
    assert_eq!(pointer("f.md", Some(&old), &values(&fields)).unwrap(), expected);
}

#[test]
fn a_checkpoint_keeps_what_was_not_given_and_clears_its_lists() {
    let old =
        CHECKPOINT.replace("Blocked on:** nothing", "Blocked on:**\n\n- art: late\n- sound\n**Owner:** me");
    let fields = FreezeFields { next: Some("ship".into()), ..FreezeFields::default() };
    let expected = CHECKPOINT
        .replace("test the spear", "ship")
        .replace("nothing", "nothing\n**Owner:** me")
        .replace("a.gd, b.gd", "none")
        .replace("do shields block, or deflect?", "none");
    assert_eq!(checkpoint("f.md", Some(&old), &values(&fields)).unwrap(), expected);
}

#[test]
fn a_file_without_a_block_gains_one_and_keeps_its_text() {
    let fields = imported(POINTER);
    let values = Values { task: "Refunds", branch: "main", ..values(&fields) };
    assert_eq!(pointer("f.md", Some("# Log"), &values).unwrap(), format!("{POINTER}\n# Log"));
    let merged = pointer("f.md", Some("---\ntitle: Log\n---\n"), &values).unwrap();
    assert_eq!(merged, POINTER.replacen("---\n", "---\ntitle: Log\n", 1));
    let expected = "# Log\n\n<!-- STATUS -->\nEpic:\nFeature: docs/billing\nTask: Refunds\n<!-- /STATUS -->\n\n\
        <!-- CHECKPOINT -->\n**Updated:** 2026-08-11\n**Branch:** `main`\n**Current task:**\n\
        **Next step:** add the refund route -- whole orders only\n**Blocked on:** a guest can open an invoice\n\
        **Files in progress:** none\n**Open questions:** none\n<!-- /CHECKPOINT -->\n\nprose";
    assert_eq!(checkpoint("f.md", Some("# Log\n\nprose"), &values).unwrap(), expected);
    assert_eq!(checkpoint("f.md", Some(&windows("# Log\n\nprose")), &values).unwrap(), windows(expected));
}

#[test]
fn a_second_or_broken_pointer_is_refused_at_its_line() {
    for (text, start) in [
        (format!("{POINTER}\n{POINTER}"), "f.md:11: a second pointer block"),
        (format!("{POINTER}{}", &POINTER[4..]), "f.md:9: a second pointer block"),
        (POINTER.trim_end_matches("---\n").into(), "f.md:1: the pointer block is never closed"),
        (POINTER.replace("mode: build", "mode: build\nmode: prep"), "f.md:4: `mode` is given twice"),
    ] {
        let error = pointer("f.md", Some(&text), &Values::default()).unwrap_err();
        assert!(error.message.starts_with(start), "{error}");
        assert_eq!(read_handoff("f.md", &text).unwrap_err(), error);
    }
}

#[test]
fn a_second_region_or_broken_marker_is_refused_at_its_line() {
    for (text, start) in [
        (format!("{CHECKPOINT}<!-- STATUS -->\n<!-- /STATUS -->\n"), "f.md:29: a second STATUS"),
        (CHECKPOINT.replace("<!-- /STATUS -->", ""), "f.md:8: the STATUS region is never closed"),
        (CHECKPOINT.replace("<!-- /STATUS -->", "<!-- /STATUS"), "f.md:12: a broken STATUS marker"),
        (CHECKPOINT.replacen("<!-- CHECKPOINT -->", "", 1), "f.md:23: the CHECKPOINT region is never opened"),
        (CHECKPOINT.replace("**Branch:**", "**Next step:**"), "f.md:18: `Next step` is given twice"),
        ("```\n<!-- STATUS -->\n<!-- /STATUS -->\n".into(), "f.md:2: this marker is inside"),
    ] {
        let error = checkpoint("f.md", Some(&text), &Values::default()).unwrap_err();
        assert!(error.message.starts_with(start), "{error}");
    }
}

#[test]
fn any_text_stays_text_on_one_line() {
    let pieces = "word|---|\n---\n|\n|\r\n|<!-- /CHECKPOINT -->|<!--|-->|<\\|```|**Next step:**|mode: prep| #12|$1|\
        {{ x }}|[|]|\"|'|\\|, |: |é| |- |**";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(3);
    let mut text = || {
        let mut some =
            || (0..random.usize(0..4)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        format!("{}x{}", some(), some().trim_end())
    };
    for _ in 0..500 {
        let (section, next, blockers) = (Some(text()), Some(text()), vec![text()]);
        let shared = FreezeFields { section, next, blockers, ..FreezeFields::default() };

        let reading = vec![text(), text()];
        let fields = FreezeFields { note: Some(text()), reading, mode: Some(Mode::Prep), ..shared.clone() };
        let written = pointer("f.md", Some(POINTER), &values(&fields)).unwrap();
        assert_eq!(written.lines().count(), 9, "{written}");
        assert_eq!(pointer("f.md", Some(&written), &values(&fields)).unwrap(), written);
        assert_eq!(imported(&written), fields, "{written}");

        let files = vec!["a, b.rs".into(), "app/(x)/[id].ts".into()];
        let fields = FreezeFields { phase: Some(text()), questions: vec![text()], files, ..shared };
        let written = checkpoint("f.md", Some(CHECKPOINT), &values(&fields)).unwrap();
        assert_eq!(written.lines().count(), CHECKPOINT.lines().count(), "{written}");
        assert_eq!(written.matches("<!--").count(), CHECKPOINT.matches("<!--").count(), "{written}");
        let read = read_handoff("f.md", &written).unwrap();
        assert_eq!(read.format, Format::Checkpoint);
        assert_eq!(read.fields.next, fields.next.as_deref().map(crate::text::one_line), "{written}");
        assert_eq!(read.fields.files, fields.files);
        assert_eq!(checkpoint("f.md", Some(CHECKPOINT), &values(&read.fields)).unwrap(), written);
    }
}

#[test]
fn field_names_in_the_text_below_a_pointer_are_no_second_block() {
    let values = Values { next_action: "go", ..Values::default() };
    for text in ["Old notes\n\nmode: prep\nnext_action: wait\n", "# Log\nactive_section: old\n\n---\n"] {
        let once = pointer("f", Some(text), &values).unwrap();
        assert_eq!(pointer("f", Some(&once), &values).unwrap(), once);
    }
}
