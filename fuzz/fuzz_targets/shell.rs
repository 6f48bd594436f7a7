//! Any text as a shell command. Nothing is run.
#![no_main]

use handoff::gate::shell::{Effect, Options, classify};

fn only_reads(command: &str) -> bool {
    let parts = classify(command, &Options::default());
    assert!(!parts.is_empty());
    parts.iter().all(|part| part.effect == Effect::Read)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(!only_reads(&format!("touch x\n{text}")), "what follows a write hides it");
    // Short of a here-document, a command that reads is complete, so a line after it is a command too.
    if only_reads(text) && !text.contains("<<") {
        assert!(!only_reads(&format!("{text}\n\ntouch x")), "what precedes a write hides it");
    }
    let quoted = format!("echo '{}'", text.replace('\'', ""));
    let writes = |effect: &Effect| matches!(effect, Effect::Write { .. } | Effect::Handoff { .. });
    assert!(
        !classify(&quoted, &Options::default()).iter().any(|part| writes(&part.effect)),
        "quoted text acts"
    );
});
