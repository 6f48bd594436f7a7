//! All tasks at once. A disposable cache saves reading each file, and every entry is checked against
//! its file's size, identity and change time on every use, so no answer is ever stale.

use std::collections::{BTreeMap, HashMap};
use std::fs;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::folder::local;
use super::{Project, task};
use crate::error::Error;
use crate::model::Task;
use crate::platform;

/// A file changed this recently could change again within one tick of the file system's clock.
const SETTLING_SECONDS: i64 = 2;

type Stamp = (u64, u64, (i64, i64));

#[derive(Serialize, Deserialize)]
struct Cached(String, Stamp, Option<Task>);

#[derive(Default)]
pub struct Tasks {
    pub tasks: Vec<Task>,
    /// Task files that cannot be read, by path.
    pub faults: BTreeMap<String, Error>,
}

pub fn load(project: &Project, now: DateTime<Utc>) -> Tasks {
    let Project { folder, layout, .. } = project;
    let cache = local("tasks.json");
    let cached: Vec<Cached> = folder.record(&cache).ok().flatten().unwrap_or_default();
    let mut cached: HashMap<_, _> =
        cached.into_iter().map(|Cached(id, stamp, task)| (id, (stamp, task))).collect();
    let (mut settled, mut found, mut learnt) = (Vec::new(), Tasks::default(), false);
    for entry in fs::read_dir(folder.path.join(layout.tasks())).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(id) = name.to_str().and_then(|name| name.strip_suffix(".md")) else { continue };
        let Some(file) = entry.metadata().ok().filter(fs::Metadata::is_file) else { continue };
        let stamp = (file.len(), platform::file_id(&file), platform::change_stamp(&file));
        if let Some((id, (_, task))) = cached.remove_entry(id).filter(|(_, (known, _))| *known == stamp) {
            settled.push(Cached(id, stamp, task));
            continue;
        }
        let path = layout.task(id);
        match folder.read(&path).and_then(|text| task::parse(&path, id, &text.unwrap_or_default())) {
            Ok(task) if stamp.2.0 < now.timestamp() - SETTLING_SECONDS => {
                settled.push(Cached(id.into(), stamp, task));
                learnt = true;
            }
            Ok(task) => found.tasks.extend(task),
            Err(fault) => drop(found.faults.insert(path, fault)),
        }
    }
    // A few files are read faster than a cache is written.
    if learnt && settled.len() > 32 {
        let _ = folder.put_record(&cache, &settled, false);
    }
    found.tasks.extend(settled.into_iter().filter_map(|cached| cached.2));
    found
}
