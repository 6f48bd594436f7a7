//! The project's files with our changes so far laid over them.

use indexmap::IndexMap;

use super::json::Settings;
use super::{Edit, Read};
use crate::error::Result;

pub(super) struct Draft<'a> {
    read: Read<'a>,
    changed: IndexMap<String, Option<String>>,
}

impl<'a> Draft<'a> {
    pub fn new(read: Read<'a>) -> Self {
        Self { read, changed: IndexMap::new() }
    }

    pub fn get(&self, path: &str) -> Result<Option<String>> {
        self.changed.get(path).map_or_else(|| (self.read)(path), |text| Ok(text.clone()))
    }

    pub fn set(&mut self, path: &str, text: Option<String>) {
        self.changed.insert(path.into(), text);
    }

    pub fn edit_json(
        &mut self,
        path: &'static str,
        edit: impl FnOnce(&mut Settings) -> Result<()>,
    ) -> Result<()> {
        let before = self.get(path)?;
        let was_empty = before.as_deref() == Some("");
        let mut settings = Settings::new(path, before);
        edit(&mut settings)?;
        self.set(path, settings.into_text().or(was_empty.then(String::new)));
        Ok(())
    }

    /// The first of these files that exists, or else the last.
    pub fn pick(&self, paths: &[&'static str]) -> Result<&'static str> {
        let mut picked = "";
        for path in paths {
            picked = path;
            if self.get(path)?.is_some() {
                break;
            }
        }
        Ok(picked)
    }

    /// Only what differs from the project.
    pub fn into_edits(self) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for (path, text) in self.changed {
            if (self.read)(&path)? != text {
                edits.push(Edit { path, text });
            }
        }
        Ok(edits)
    }
}
