//! Pauses, incidents, constraints and requests that were raised while the status could not be written.
//! They count at once, however the status is mended, and the first write after that moves them into it.

use super::folder::Folder;
use crate::error::Result;
use crate::model::Status;

const HELD: &str = ".handoff/local/held.json";

pub fn load(folder: &Folder) -> Option<Status> {
    let doubt =
        || Status { paused: true, pause_reason: Some(format!("{HELD} cannot be read")), ..Status::default() };
    folder.is_file(HELD).then(|| folder.record(HELD).ok().flatten().unwrap_or_else(doubt))
}

pub fn add(folder: &Folder, restrictions: &Status) -> Result<()> {
    let mut held = load(folder).unwrap_or_default();
    held.tighten(restrictions);
    if held == Status::default() { Ok(()) } else { folder.put_record(HELD, &held, true) }
}

pub fn clear(folder: &Folder) -> Result<()> {
    folder.remove(HELD)?;
    folder.sync_dir(crate::model::Layout::LOCAL)
}
