//! What a role did that no freeze recorded: its last commands and files, and snapshots. Local and bounded.

use serde::{Deserialize, Serialize};

use super::folder::{Folder, local, to_json};
use crate::error::Result;
use crate::time::{self, Time};

const TRAIL_BYTES: u64 = 32 << 10;
const STEPS_KEPT: usize = 40;
const SNAPSHOTS_KEPT: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub at: Time,
    #[serde(flatten)]
    pub did: Did,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Did {
    Ran(String),
    Wrote(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub at: Time,
    pub role: String,
    /// Such as "before compaction".
    pub when: String,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub uncommitted: Vec<String>,
    pub steps: Vec<Step>,
}

fn trail(role: &str) -> String {
    local(&format!("trails/{role}"))
}

fn lines(steps: &[Step]) -> Vec<u8> {
    steps.iter().flat_map(|step| [to_json(step), vec![b'\n']]).flatten().collect()
}

/// Oldest first.
pub fn steps(folder: &Folder, role: &str) -> Vec<Step> {
    let bytes = folder.read_bytes(&trail(role)).ok().flatten().unwrap_or_default();
    let mut steps: Vec<_> = bytes
        .rsplit(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .take(STEPS_KEPT)
        .collect();
    steps.reverse();
    steps
}

pub fn extend(folder: &Folder, role: &str, new: &[Step]) -> Result<()> {
    if folder.append(&trail(role), &lines(new))? > TRAIL_BYTES {
        folder.put(&trail(role), &lines(&steps(folder, role)), false)?;
    }
    Ok(())
}

pub fn clear(folder: &Folder, role: &str) {
    folder.discard(&trail(role));
}

/// Newest first.
fn snapshot_paths(folder: &Folder) -> Vec<String> {
    let mut paths: Vec<_> =
        folder.list(&local("snapshots")).iter().map(|name| local(&format!("snapshots/{name}"))).collect();
    paths.sort_unstable_by(|a, b| b.cmp(a));
    paths
}

pub fn save_snapshot(folder: &Folder, snapshot: &Snapshot) -> Result<()> {
    let path = local(&format!("snapshots/{}.{}.json", time::second_digits(snapshot.at), snapshot.role));
    folder.put_record(&path, snapshot, false)?;
    snapshot_paths(folder).iter().skip(SNAPSHOTS_KEPT).for_each(|old| folder.discard(old));
    Ok(())
}

pub fn last_snapshot(folder: &Folder, role: &str) -> Option<Snapshot> {
    let suffix = format!(".{role}.json");
    snapshot_paths(folder)
        .iter()
        .filter(|path| path.ends_with(&suffix))
        .find_map(|path| folder.record(path).ok()?)
}
