//! Any text as an `apply_patch` envelope.
#![no_main]

use handoff::gate::shell::patch_paths;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let paths = patch_paths(text);
    for path in &paths {
        assert!(!path.is_empty() && path.trim() == path && !path.contains('\n') && text.contains(path));
    }
    assert_eq!(patch_paths(&text.replace('\n', "\r\n")), paths);
    // Nothing before a header hides it.
    let longer = patch_paths(&format!("{text}\n*** Delete File: last\n"));
    assert_eq!(longer.split_last(), Some((&"last".to_owned(), &paths[..])));
    // A file's contents name no path.
    let added: String = text.lines().map(|line| format!("+{line}\n")).collect();
    assert_eq!(patch_paths(&format!("*** Add File: only\n{added}")), ["only"]);
});
