//! Whatever is typed, however it is saved and however large it is.

mod budgets;
mod hand_edits;
mod hostile;
mod limits;
mod round_trip;
mod saved_files;

use serde_json::Value;

use crate::support::Project;

const STATUS: &str = "USER_STATUS.md";
const BOARD: &str = "AGENT_BOARD.md";
const HANDOFF: &str = "handoff/builder.md";
const LESSONS: &str = "knowledge/LESSONS_LEARNED.md";
const POINTER_MIRROR: &str = "docs/PROGRESS.md";
const CHECKPOINT_MIRROR: &str = "docs/active.md";

/// A project with both mirrors. It has no git, which makes each command quicker.
fn project() -> Project {
    let project = Project::empty();
    project.sh("handoff init").ok();
    project.append(
        "handoff.toml",
        &format!("\n[mirror]\npointer = {POINTER_MIRROR:?}\ncheckpoint = {CHECKPOINT_MIRROR:?}\n"),
    );
    project
}

fn resumed(project: &Project) -> Value {
    project.handoff(&["resume", "builder", "--json"]).json()
}
