//! Plans the typed writes. Each one either plans its whole file or fails having planned nothing.

use serde_json::json;

use super::state::State;
use crate::error::Result;
use crate::model::role::{UNASSIGNED, USER};
use crate::model::{Address, Permission, Pointer, Status, Task};
use crate::store::document::{self, Document};
use crate::time;
use crate::{markdown, render, store, text};

impl State<'_> {
    fn save_document(&mut self, path: &str, text: &str, rendered: &str) -> Result<()> {
        let (text, moved) = document::with_region(path, text, rendered, || self.files.last_write(path))?;
        if moved {
            self.warn(format!("a hand edit inside the generated text of {path} was moved to its Notes"));
        }
        self.files.write(path, text)
    }

    /// The page quotes the latest freeze's handoff, so save that first.
    pub fn save_status(&mut self, status: &Status) -> Result<()> {
        let path = self.layout.status();
        self.save_status_over(&self.text(&path)?, status)
    }

    pub fn save_status_over(&mut self, text: &str, status: &Status) -> Result<()> {
        let (path, lead) = (self.layout.status(), &self.config.lead);
        let text = store::status::update(&path, text, status, lead)?;
        if let Some(reason) = status.pause_reason.as_ref().filter(|reason| !reason.is_empty())
            && store::status::parse(&path, &text)
                .is_ok_and(|saved| saved.paused && saved.pause_reason.as_ref() != Some(reason))
        {
            self.keep_overflow("Pause reason", &path, [reason])?;
        }
        let stopped = status.paused || !status.incidents.is_empty();
        let (asked, requests) = status.requests.split_at(usize::from(!stopped).min(status.requests.len()));
        let asked_by = asked.first().map(|request| &request.owner);
        let work = status.work.as_ref().filter(|work| self.config.roles.contains_key(&work.owner));
        let role = work.map(|work| &work.owner);
        let address = role.map(|role| {
            Address { to: role.clone(), project: Some(self.config.project.clone()), freeze: None }.to_string()
        });
        let values = json!({
            "next": status.next(lead),
            "asked_by": asked_by,
            "after_that": work.filter(|work| status.interruption(lead).is_some() && asked_by != Some(&work.owner)),
            "requests": requests,
            "pointer": role.and_then(|role| self.pointer(role).ok()).unwrap_or_default(),
            "constraints": status.constraints,
            "role": role,
            "address": address,
            "reading": role.map(|role| [path.clone(), self.layout.board(), self.layout.pointer(role)]),
        });
        self.save_document(&path, &text, &self.render(render::STATUS, &values))
    }

    /// The pointer, if a new one could be written in its place.
    pub fn replaceable_pointer(&self, role: &str) -> Result<Pointer> {
        let path = self.layout.pointer(role);
        self.project.folder.check(&path)?;
        let pointer = self.pointer(role)?;
        document::region(&path, &self.files.read(&path)?.unwrap_or_default())?;
        Ok(pointer)
    }

    pub fn save_pointer(&mut self, role: &str, pointer: &Pointer) -> Result<()> {
        let text = self.files.read(&self.layout.pointer(role))?;
        self.save_pointer_over(role, text.as_deref().unwrap_or(Document::EMPTY), pointer)
    }

    pub fn save_pointer_over(&mut self, role: &str, text: &str, pointer: &Pointer) -> Result<()> {
        let path = self.layout.pointer(role);
        let mut pointer = pointer.clone();
        if !store::pointer::fits(&pointer) {
            let Pointer { next_action, active_section, phase, resume_note, overflow, .. } = &pointer;
            let Pointer { blockers, questions, completed, decisions, reading, files, .. } = &pointer;
            let lists = [blockers, questions, completed, decisions, reading, files].into_iter().flatten();
            let texts = [next_action, active_section, phase, resume_note, overflow].into_iter().chain(lists);
            pointer.overflow = self.keep_overflow(&format!("Handoff of {role}"), &path, texts)?;
            store::pointer::shrink(&mut pointer);
        }
        let text = store::pointer::update(&path, text, &pointer)?;
        self.save_document(
            &path,
            &text,
            &self.render(render::HANDOFF, &json!({ "role": role, "pointer": pointer })),
        )
    }

    /// Appends a Markdown block to a role's Notes, even if the rest of its handoff is damaged.
    pub fn append_note(&mut self, role: &str, note: &str) -> Result<()> {
        let path = self.layout.pointer(role);
        if self.files.read(&path)?.is_none_or(|text| self.files.newer_write(&path, &text).is_some()) {
            self.save_pointer(role, &self.pointer(role)?)?;
        }
        self.files.write(&path, document::with_note(&self.text(&path)?, note))
    }

    pub fn dated_item(&self, text: &str) -> String {
        format!("- {}: {}", time::day(self.context.now), markdown::escape(text))
    }

    /// `None` removes the row.
    pub fn set_permission(&mut self, role: &str, permission: Option<Permission>) -> Result<()> {
        let path = self.layout.board();
        let text = store::board::set(&path, &self.board_text()?, role, permission)?;
        self.files.write(&path, text)
    }

    /// The first use of any role but the default ends solo work, so that a new window cannot pass for that role.
    pub fn note_use_of(&mut self, role: &str) -> Result<()> {
        if role != self.config.default_role && role != USER && self.is_solo() {
            self.set_permission(UNASSIGNED, Some(Permission::Blocked))?;
            let board = self.layout.board();
            self.warn(format!(
                "this is now a team: {board} blocks windows with no role, and commands need `--role`"
            ));
        }
        Ok(())
    }

    pub fn save_task(&mut self, task: &Task) -> Result<()> {
        let path = self.layout.task(&task.id);
        let mut task = task.clone();
        if !store::task::fits(&task) {
            let texts = [&task.title, &task.next_action].into_iter().chain(&task.blockers);
            let kept = self.keep_overflow(&format!("Task {}", task.id), &path, texts)?;
            store::task::shrink(&mut task);
            task.next_action = format!("{} (The whole text is in {kept}.)", task.next_action).trim().into();
        }
        let text = store::task::update(&path, self.files.read(&path)?.as_deref(), &task)?;
        self.files.write(&path, text)
    }

    /// A name in the archive that is not taken.
    pub fn archive_path(&self, topic: &str) -> String {
        let words = topic.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug = words.take(8).collect::<Vec<_>>().join("-").to_lowercase();
        let slug = slug[..slug.floor_char_boundary(80)].trim_end_matches('-');
        let stem = format!(
            "{}/{}-{}",
            self.layout.archive(),
            time::day_digits(self.context.now),
            if slug.is_empty() { "note" } else { slug }
        );
        let mut names = (1..)
            .map(|number| if number == 1 { format!("{stem}.md") } else { format!("{stem}-{number}.md") });
        names.find(|path| !self.files.exists(path)).unwrap_or_default()
    }

    pub fn save_archive(&mut self, path: &str, text: String) -> Result<()> {
        self.files.write(path, text)?;
        self.merge_as_union(&self.layout.archive(), "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]-*.md")
    }

    /// Archives Markdown that is about to leave `source`, and gives the note's path.
    pub fn keep(&mut self, title: &str, source: &str, markdown: &str) -> Result<String> {
        let path = self.archive_path(&format!("{title} {}", self.context.new_id()));
        let head = self.render(render::KEPT, &json!({ "title": title, "source": source, "at": self.time() }));
        let markdown = crate::secrets::redact(markdown).0.replace("\r\n", "\n");
        self.save_archive(&path, format!("{head}\n{}\n", markdown.trim_end()))?;
        Ok(path)
    }

    /// Archives texts that are about to be cut to fit the front matter of `source`.
    fn keep_overflow<'t>(
        &mut self,
        title: &str,
        source: &str,
        texts: impl IntoIterator<Item = &'t String>,
    ) -> Result<String> {
        let given = texts.into_iter().filter(|text| !text.is_empty());
        let items: String = given.map(|text| format!("- {}\n", markdown::escape(text))).collect();
        let path = self.keep(title, source, &items)?;
        self.warn(format!("the text is too long for {source}, which has its start; all of it is in {path}"));
        Ok(path)
    }

    /// Archives a whole file as a code block.
    pub fn keep_verbatim(&mut self, title: &str, source: &str, contents: &str) -> Result<String> {
        let longest = contents.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        // Indented, conflict markers in it trouble no tool that looks for them.
        let lines: String =
            text::printable(text::without_bom(contents)).lines().map(|line| format!(" {line}\n")).collect();
        self.keep(title, source, &format!(" {fence}text\n{lines} {fence}"))
    }

    /// Has git keep both sides when two clones add to the same file.
    pub fn merge_as_union(&mut self, dir: &str, pattern: &str) -> Result<()> {
        let path = format!("{dir}/.gitattributes");
        if self.files.exists(&path) {
            Ok(())
        } else {
            self.files.write(&path, format!("/{pattern} merge=union\n"))
        }
    }
}
