//! A repository of 3,000 files with a number of tasks, and half as many lessons and archive notes.
//! A repository of 100 files, and each peer, get folders of their own with the same tasks.

use std::cell::RefCell;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cases::Case;

const SOURCE_FILES: usize = 3000;
const TRANSCRIPT_BYTES: usize = 100 << 20;
const WORDS: &str = "export import invoice order retry cache parser token session upload webhook schema index queue \
    report search billing login migration timeout header cursor batch stream locale archive metrics sandbox";

pub struct Project {
    pub size: usize,
    scratch: TempDir,
    search_path: Vec<PathBuf>,
    /// What a case's untimed first step printed.
    prepared: RefCell<String>,
}

fn sentence(random: &mut fastrand::Rng, words: usize) -> String {
    let all: Vec<_> = WORDS.split_whitespace().collect();
    let word = |place: usize| {
        format!(
            "{}{}",
            all[random.usize(..all.len())],
            if place % 4 == 3 { random.u16(..500).to_string() } else { String::new() }
        )
    };
    (0..words).map(word).collect::<Vec<_>>().join(" ")
}

impl Project {
    pub fn build(tools: &Path, size: usize) -> Self {
        let inherited = std::env::var_os("PATH").unwrap();
        let search_path = [tools.join("bin"), tools.join("node_modules/.bin")]
            .into_iter()
            .chain(std::env::split_paths(&inherited))
            .collect();
        let project =
            Self { size, scratch: TempDir::new().unwrap(), search_path, prepared: RefCell::default() };
        for n in 0..SOURCE_FILES {
            project.write(
                &format!("ours/src/part{}/unit{}/file{n}.rs", n % 20, n % 200),
                &format!("fn item{n}() {{}}\n"),
            );
        }
        project.sh("git init -q -b main && handoff init --yes && handoff install claude --yes");
        project.sh("printf '[[checks]]\\nname = \"none\"\\nrun = \"true\"\\n' >> handoff.toml");
        project.sh("mkdir ../mcp ../backlog && cd ../mcp && git init -q && handoff-mcp init --project-name P && handoff-mcp session save --summary Start");
        project.sh("cd ../backlog && git init -q && backlog init P --defaults --integration-mode none && backlog config set remoteOperations false");
        (0..SOURCE_FILES / 30)
            .for_each(|n| project.write(&format!("small/src/part{}/file{n}.rs", n % 10), ""));
        project.sh("cd ../small && git init -q -b main && handoff init --yes");
        project.add_history();
        project.write("ours/src/part0/unit0/file0.rs", "fn changed() {}\n");
        project.sh("handoff freeze --next 'Retry the webhook upload after a timeout' --completed 'Found the cause' --blocker 'No staging login' \
            --constraint 'Never touch the production database' --read src/part0/unit0/file0.rs");
        // Git rereads files that are as new as its index, and we cache no task file that is that new.
        project.sh("handoff -C ../small freeze --next 'Retry the webhook upload after a timeout'");
        project.sh("sleep 3 && git status --short && git -C ../small status --short && sync");
        project.write_transcript();
        project
    }

    fn add_history(&self) {
        let (mut random, mut lessons) = (fastrand::Rng::with_seed(self.size as u64), String::new());
        for n in 1..=self.size {
            let (title, text) = (sentence(&mut random, 6), sentence(&mut random, 40));
            let owner = ["builder", "reviewer", "coach"][n % 3];
            let front = format!(
                "title: {title}\nstatus: todo\nowner: {owner}\ncreated: \"2027-01-02T10:00:00.000Z\""
            );
            self.write_ours(&format!("tasks/t{n:05}.md"), &format!("---\n{front}\n---\n\n{text}\n"));
            let time = "2027-01-02T10:00:00+00:00";
            let theirs = json!({ "id": format!("t{n}"), "title": title, "notes": text, "created_at": time, "updated_at": time });
            self.write(&format!("mcp/.handoff/tasks/t{n}-task/_task.todo.json"), &theirs.to_string());
            let front = format!(
                "id: TASK-{n}\ntitle: {title}\nstatus: To Do\nassignee: []\ncreated_date: '2027-01-02 10:00'\nlabels: []\ndependencies: []"
            );
            self.write(
                &format!("backlog/backlog/tasks/task-{n} - Task.md"),
                &format!("---\n{front}\n---\n\n{text}\n"),
            );
            if n % 2 == 0 {
                lessons += &format!("- {} (2027-01-02, builder)\n", sentence(&mut random, 14));
                self.write_ours(
                    &format!("archive/20260101-note-{n}.md"),
                    &format!("# {title}\n\n## Decisions\n\n- {text}\n"),
                );
            }
        }
        self.write_ours("knowledge/LESSONS_LEARNED.md", &lessons);
        self.sh("for dir in ../ours ../small; do cd $dir && git add -A && git -c user.name=bench -c user.email=bench@example.com -c gc.auto=0 -c maintenance.auto=false commit -qm Start; done");
    }

    fn write_transcript(&self) {
        let usage = json!({ "input_tokens": 10, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 20_000 });
        let answer =
            json!({ "type": "assistant", "message": { "role": "assistant", "content": [], "usage": usage } });
        let turn = format!(
            "{answer}\n{}\n",
            json!({ "type": "user", "message": { "content": "output ".repeat(600) } })
        );
        let mut file = fs::File::create(self.scratch("transcript.jsonl")).unwrap();
        file.write_all(turn.repeat(TRANSCRIPT_BYTES / turn.len()).as_bytes()).unwrap();
        file.sync_all().unwrap();
    }

    pub fn scratch(&self, path: &str) -> PathBuf {
        self.scratch.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.scratch(path).parent().unwrap()).unwrap();
        fs::write(self.scratch(path), text).unwrap();
    }

    fn write_ours(&self, path: &str, text: &str) {
        ["ours", "small"].iter().for_each(|dir| self.write(&format!("{dir}/{path}"), text));
    }

    /// Found ahead of time, as `/bin/true` is.
    pub fn program(&self, name: &str) -> String {
        let found = self.search_path.iter().map(|dir| dir.join(name)).find(|path| path.is_file());
        found.unwrap_or_else(|| panic!("{name} is not installed")).display().to_string()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::join_paths(&self.search_path).unwrap());
        command.env("HOME", self.scratch.path()).env("DO_NOT_TRACK", "1").current_dir(self.scratch("ours"));
        command
    }

    fn sh(&self, script: &str) -> String {
        let output = self.command("/bin/sh").args(["-c", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn prepare(&self, case: &Case, round: usize) {
        if let Some(script) = case.each_time.or(case.once.filter(|_| round == 0)) {
            self.prepared.replace(self.sh(&self.fill(script, round)));
        }
    }

    /// Replaces `@ROUND`, `@SCRATCH`, `@PREPARED` and `@HOOK`, the pre-tool command that `install` wrote.
    pub fn fill(&self, text: &str, round: usize) -> String {
        if text == "@HOOK" {
            let settings: Value =
                serde_json::from_slice(&fs::read(self.scratch("ours/.claude/settings.json")).unwrap())
                    .unwrap();
            return settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap().into();
        }
        text.replace("@ROUND", &round.to_string())
            .replace("@SCRATCH", self.scratch.path().to_str().unwrap())
            .replace("@PREPARED", &self.prepared.borrow())
    }
}
