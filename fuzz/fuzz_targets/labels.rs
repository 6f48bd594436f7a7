//! Any text as `freeze --from` and as `import`.
#![no_main]

use handoff::intake::{Certainty, read_freeze, read_handoff};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lines = text.lines().count();
    if let Ok(imported) = read_handoff("f", text) {
        let fields = &imported.fields;
        assert!(
            fields.to.is_none() && fields.reason.is_none() && fields.intended.is_none(),
            "a file grants nothing"
        );
        assert_eq!(fields.next.is_some(), imported.next == Certainty::Found);
        for cited in imported.values.iter().chain(&imported.candidates) {
            assert!((1..=lines).contains(&cited.line), "{cited:?}");
        }
    }
    let read = read_freeze("f", text).ok().map(|intake| intake.fields);
    if !text.contains(['\r', '\u{feff}']) {
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(read_freeze("f", &from_windows).ok().map(|intake| intake.fields), read);
    }
    // In the template, a word on a line of its own reaches a field or the Notes.
    if let Ok(intake) = read_freeze("f", &format!("Single next action: go\n{text}\nzebra\n")) {
        assert!(format!("{:?}{:?}", intake.fields, intake.notes).contains("zebra"), "{intake:?}");
    }
});
