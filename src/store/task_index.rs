//! All tasks at once. A disposable cache saves reading each file, and every entry is checked against
//! its file's size, identity and change time on every use, so no answer is ever stale.
//!
//! The cache has a line a file, which is split only if its task is wanted.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};

use super::folder::local;
use super::{Project, task};
use crate::error::Error;
use crate::model::{Task, TaskStatus};
use crate::platform;
use crate::time::{self, Time};

/// A file changed this recently could change again within one tick of the file system's clock.
const SETTLING_SECONDS: i64 = 2;
/// Fewer files than this are read faster than the cache is rewritten.
const WORTH_SAVING: usize = 32;
const END: char = '\u{1d}';
const ITEM: char = '\u{1e}';
const FIELD: char = '\u{1f}';

#[derive(Default)]
pub struct Tasks {
    pub tasks: Vec<Task>,
    /// Task files that cannot be read, by path.
    pub faults: BTreeMap<String, Error>,
}

fn stamp(file: &Metadata) -> [u64; 4] {
    let (seconds, nanoseconds) = platform::change_stamp(file);
    [file.len(), platform::file_id(file), seconds.cast_unsigned(), nanoseconds.cast_unsigned()]
}

/// `None` for a task whose text holds one of our separators, which is read from its file every time.
fn encode(id: &str, file: &Metadata, task: Option<&Task>) -> Option<String> {
    let mut fields = vec![id.into(), stamp(file).map(|part| format!("{part:x}")).join(" ")];
    if let Some(Task { title, status, owner, after, next_action, blockers, created, .. }) = task {
        let owner = owner.clone().unwrap_or_default();
        let mut texts = [title, &owner, next_action, created].into_iter().chain(after).chain(blockers);
        if texts.any(|text| text.contains([END, ITEM, FIELD])) {
            return None;
        }
        let list = |items: &[String]| items.iter().map(|item| format!("{item}{ITEM}")).collect();
        fields.extend([
            owner.clone(),
            status.as_str().into(),
            title.clone(),
            created.clone(),
            next_action.clone(),
            list(after),
            list(blockers),
        ]);
    }
    (!id.contains([END, FIELD])).then(|| format!("{}{FIELD}{END}", fields.join(&FIELD.to_string())))
}

/// The fields after the stamp, if the line is about the file as it is now.
fn current<'a>(line: &'a str, file: &Metadata) -> Option<&'a str> {
    let (known, fields) = line.split_once(FIELD)?.1.split_once(FIELD)?;
    known
        .split(' ')
        .map(|part| u64::from_str_radix(part, 16).ok())
        .eq(stamp(file).map(Some))
        .then_some(fields)
}

fn decode(id: &str, fields: &str, wanted_owner: Option<&str>) -> Option<Task> {
    let mut fields = fields.split(FIELD);
    let owner = fields.next().filter(|owner| wanted_owner.is_none_or(|wanted| wanted == *owner))?;
    let status = fields.next()?;
    let list = |items: &str| items.split_terminator(ITEM).map(String::from).collect();
    Some(Task {
        status: TaskStatus::ALL.into_iter().find(|known| known.as_str() == status)?,
        id: id.into(),
        owner: (!owner.is_empty()).then(|| owner.into()),
        title: fields.next()?.into(),
        created: fields.next()?.into(),
        next_action: fields.next()?.into(),
        after: list(fields.next()?),
        blockers: list(fields.next()?),
    })
}

/// With an `owner`, only that role's tasks.
pub fn load(project: &Project, now: Time, owner: Option<&str>) -> Tasks {
    let Project { folder, layout, .. } = project;
    let path = local("tasks.index");
    let cache = folder.read(&path).ok().flatten().unwrap_or_default();
    // A crash can leave the last line torn.
    let lines = cache.split_inclusive(END).filter(|line| line.ends_with(END));
    let cached: HashMap<_, _> = lines.filter_map(|line| Some((line.split_once(FIELD)?.0, line))).collect();
    let (mut kept, mut learnt, mut found) = (Vec::new(), Vec::new(), Tasks::default());
    for entry in fs::read_dir(folder.path.join(layout.tasks())).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(id) = name.to_str().and_then(|name| name.strip_suffix(".md")) else { continue };
        let Some(file) = entry.metadata().ok().filter(Metadata::is_file) else { continue };
        if let Some((line, fields)) = cached.get(id).and_then(|line| Some((*line, current(line, &file)?))) {
            kept.push(line);
            found.tasks.extend(decode(id, fields, owner));
            continue;
        }
        let path = layout.task(id);
        match folder.read(&path).and_then(|text| task::parse(&path, id, &text.unwrap_or_default())) {
            Ok(task) => {
                let is_settled = platform::change_stamp(&file).0 < time::to_unix(now) - SETTLING_SECONDS;
                learnt.extend(is_settled.then(|| encode(id, &file, task.as_ref())).flatten());
                found.tasks.extend(task.filter(|task| owner.is_none_or(|owner| task.is_owned_by(owner))));
            }
            Err(fault) => drop(found.faults.insert(path, fault)),
        }
    }
    if learnt.len() >= WORTH_SAVING {
        let _ = folder.put(&path, (kept.concat() + &learnt.concat()).as_bytes(), false);
    }
    found
}
