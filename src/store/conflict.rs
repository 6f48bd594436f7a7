//! Git's conflict markers.

use memchr::memmem;

use crate::error::{Cause, Error, Result};
use crate::markdown;

fn marks(line: &str, mark: &str) -> bool {
    line.strip_prefix(mark).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

pub fn check(name: &str, text: &str) -> Result<()> {
    let ends = ["<<<<<<<", ">>>>>>>"];
    if ends.iter().all(|mark| memmem::find(text.as_bytes(), mark.as_bytes()).is_none()) {
        return Ok(());
    }
    match markdown::live_lines(text).find(|line| ends.iter().any(|mark| marks(line.text, mark))) {
        Some(line) => Err(Error::at(name, line.number, "unresolved merge conflict")
            .hint("Run `handoff repair`, or abort the merge.")
            .caused_by(Cause::Conflict)),
        None => Ok(()),
    }
}

/// The file as each side had it, and with both sides' lines.
pub struct Sides {
    pub ours: String,
    pub theirs: String,
    pub both: String,
}

pub fn sides(text: &str) -> Sides {
    let mut sides = Sides { ours: String::new(), theirs: String::new(), both: String::new() };
    let (mut ours, mut theirs) = (true, true);
    for line in markdown::lines(text) {
        let inside = !(ours && theirs);
        (ours, theirs) = match line.text {
            marker if marks(marker, "<<<<<<<") => (true, false),
            marker if inside && marks(marker, "|||||||") => (false, false),
            "=======" if inside => (false, true),
            marker if marks(marker, ">>>>>>>") => (true, true),
            _ => {
                let targets =
                    [(ours, &mut sides.ours), (theirs, &mut sides.theirs), (ours || theirs, &mut sides.both)];
                targets
                    .into_iter()
                    .filter(|side| side.0)
                    .for_each(|side| side.1.push_str(&text[line.start..line.end]));
                continue;
            }
        };
    }
    sides
}
