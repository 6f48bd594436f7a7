//! From the words that name files to the targets of a write.

use super::word::{Word, push_escaped};
use super::{Effect, Target};

/// Expansions that usually stand for the directory that the command starts in.
const HERE: [&str; 4] = ["pwd", "PWD", "--show-toplevel", "PROJECT_DIR"];

#[derive(Default)]
pub struct Writes {
    targets: Vec<Target>,
    hidden: bool,
}

impl Writes {
    pub fn of<'w>(words: impl IntoIterator<Item = &'w Word>, tree: bool) -> Self {
        let mut writes = Self::default();
        words.into_iter().for_each(|word| writes.add(word, tree));
        writes
    }

    pub fn add(&mut self, word: &Word, tree: bool) {
        if word.unknown_from.is_some() {
            self.hidden = true;
            self.targets.extend(guess(word, tree));
        } else if !is_sink(&word.text) {
            let path = word.pattern.as_ref().unwrap_or(&word.text);
            let path =
                if path.starts_with('~') && !word.in_home { format!("./{path}") } else { path.clone() };
            self.targets.push(Target { path, glob: word.pattern.is_some(), tree });
        }
    }

    /// Notes whether it also writes things that the text does not show.
    pub fn and_unseen(mut self, unseen: bool) -> Self {
        self.hidden |= unseen;
        self
    }

    /// A read, if nothing but sinks were named.
    pub fn effect(self, reason: &'static str) -> Effect {
        if self.targets.is_empty() && !self.hidden {
            return Effect::Read;
        }
        Effect::Write { targets: self.targets, complete: !self.hidden, reason }
    }
}

fn is_sink(path: &str) -> bool {
    matches!(path, "/dev/null" | "/dev/stdout" | "/dev/stderr" | "/dev/tty" | "/dev/fd/1" | "/dev/fd/2")
}

/// What a partly known word still tells: `logs/$name` is in `logs`, and `$PWD/a` is `a`.
fn guess(word: &Word, tree: bool) -> Option<Target> {
    let known = word.known_prefix();
    // `./$name` and `/project/$name` could be any file, which is no reason to think that they are ours.
    if known == "./" || (is_rooted(known) && !known.contains("handoff/")) {
        return None;
    } else if known.contains('/') {
        let ending = word.text.rsplit_once('.').map(|(_, ending)| ending);
        let ending = ending.filter(|ending| ending.chars().all(char::is_alphanumeric));
        let path = format!("{}*{}", escaped(known), ending.map(|e| format!(".{e}")).unwrap_or_default());
        return Some(Target { path, glob: true, tree });
    }
    let (head, rest) = word.text.split_once('/')?;
    (known.is_empty() && HERE.iter().any(|name| head.contains(name)) && !rest.contains(['$', '`']))
        .then(|| Target { path: rest.into(), glob: word.pattern.is_some(), tree })
}

pub fn escaped(path: &str) -> String {
    let mut pattern = String::new();
    path.chars().for_each(|c| push_escaped(&mut pattern, c));
    pattern
}

pub fn is_rooted(path: &str) -> bool {
    path.starts_with('/') || path == "~" || path.starts_with("~/") || path.get(1..3) == Some(":/")
}

/// Whether a path stands for a whole directory, or for files in it whose names do not show.
pub fn is_sweeping(path: &str) -> bool {
    let path = path.strip_prefix("./").unwrap_or(path);
    matches!(path, "" | "." | ".*")
        || path.starts_with('*')
        || ((path.starts_with(".[") || path.starts_with(".?")) && path.ends_with('*'))
}

pub fn join(dir: &str, path: &str) -> String {
    if matches!(dir, "" | ".") || is_rooted(path) {
        return path.into();
    }
    format!("{}/{}", dir.trim_end_matches('/'), path.strip_prefix("./").unwrap_or(path))
}

/// The file in `dir` that has the last component of `source` as its name.
pub fn inside(dir: &Word, source: &Word) -> Word {
    let glob = dir.pattern.is_some() || source.pattern.is_some();
    let spelt = |word: &Word| match &word.pattern {
        Some(pattern) => pattern.clone(),
        None if glob => escaped(&word.text),
        None => word.text.clone(),
    };
    let name = spelt(source);
    let name = name.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let text = join(&spelt(dir), name);
    // A name that is not known says nothing about the other files in the directory.
    let unknown_from = dir.unknown_from.or(source.unknown_from).map(|_| 0);
    Word { unknown_from, pattern: glob.then(|| text.clone()), in_home: dir.in_home, ..Word::literal(&text) }
}
