/// Where each of our files lives, as `/`-separated paths below the project's root.
#[derive(Clone, Debug)]
pub struct Layout {
    prefix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Config,
    Status,
    Board,
    Pointer,
    Corrections,
    Task,
    Lessons,
    Archive,
    Recovery,
    Attributes,
    Template,
    Local,
}

impl FileKind {
    /// Whether our last write outlives a `git stash`, `reset` or `checkout`.
    pub fn is_guarded(self) -> bool {
        matches!(self, Self::Status | Self::Board | Self::Pointer | Self::Corrections)
    }
}

impl Layout {
    pub const CONFIG: &str = "handoff.toml";
    pub const LOCAL: &str = ".handoff/local";
    pub const TEMPLATES: &str = ".handoff/templates";

    pub fn new(dir: &str) -> Self {
        Self { prefix: if dir.is_empty() { String::new() } else { format!("{dir}/") } }
    }

    fn path(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    pub fn status(&self) -> String {
        self.path("USER_STATUS.md")
    }

    pub fn board(&self) -> String {
        self.path("AGENT_BOARD.md")
    }

    pub fn handoffs(&self) -> String {
        self.path("handoff")
    }

    pub fn pointer(&self, role: &str) -> String {
        self.path(&format!("handoff/{role}.md"))
    }

    pub fn corrections(&self) -> String {
        self.pointer("CORRECTION")
    }

    pub fn tasks(&self) -> String {
        self.path("tasks")
    }

    pub fn task(&self, id: &str) -> String {
        self.path(&format!("tasks/{id}.md"))
    }

    pub fn knowledge(&self) -> String {
        self.path("knowledge")
    }

    pub fn lessons(&self) -> String {
        self.path("knowledge/LESSONS_LEARNED.md")
    }

    pub fn archive(&self) -> String {
        self.path("archive")
    }

    pub fn recovery(&self) -> String {
        self.path("docs/ROLE_MISDIRECTION_RECOVERY.md")
    }

    pub fn folders(&self) -> [String; 4] {
        [self.handoffs(), self.tasks(), self.archive(), self.knowledge()]
    }

    /// What a path would be to us. Letter case is ignored, as some file systems ignore it.
    pub fn kind(&self, path: &str) -> Option<FileKind> {
        let path = path.to_ascii_lowercase();
        let below =
            |dir: &str| path.strip_prefix(dir).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        if path == Self::CONFIG {
            return Some(FileKind::Config);
        } else if below(Self::LOCAL) {
            return Some(FileKind::Local);
        } else if below(Self::TEMPLATES) {
            return Some(FileKind::Template);
        }
        let inner = path.strip_prefix(&self.prefix.to_ascii_lowercase())?;
        let (dir, name) = inner.split_once('/').unwrap_or(("", inner));
        let markdown = name.ends_with(".md") && !name.contains('/');
        let dated = name.len() > 9 && name.as_bytes()[..8].iter().all(u8::is_ascii_digit);
        Some(match (dir, name) {
            ("", "user_status.md") => FileKind::Status,
            ("", "agent_board.md") => FileKind::Board,
            ("handoff", "correction.md") => FileKind::Corrections,
            ("handoff", _) if markdown => FileKind::Pointer,
            ("tasks", _) if markdown => FileKind::Task,
            ("archive", _) if markdown && dated => FileKind::Archive,
            ("knowledge", "lessons_learned.md") => FileKind::Lessons,
            ("docs", "role_misdirection_recovery.md") => FileKind::Recovery,
            ("archive" | "knowledge", ".gitattributes") => FileKind::Attributes,
            _ => return None,
        })
    }

    /// A path that a user gave, in our spelling, unless it could lead outside the project or into git's files.
    pub fn contained(path: &str) -> Option<String> {
        let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".").collect();
        let unsafe_part = |part: &&str| {
            let stem = part.trim_end_matches(['.', ' ']);
            stem.is_empty()
                || stem.eq_ignore_ascii_case(".git")
                || part.contains(|c: char| c == ':' || c.is_control())
        };
        (!path.starts_with(['/', '\\', '~']) && !parts.iter().any(unsafe_part)).then(|| parts.join("/"))
    }
}
