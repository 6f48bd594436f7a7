//! A scratch project, and commands that read like a terminal session.

use std::cell::Cell;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_handoff");

/// A folder to run commands in. The clock is fixed but for a second a command, and ids repeat from run to run.
#[derive(Clone)]
pub struct Project {
    pub dir: PathBuf,
    scratch: Rc<TempDir>,
    clock: Rc<Cell<DateTime<Utc>>>,
    env: Vec<(String, String)>,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// An empty folder with no git.
    pub fn empty() -> Self {
        let scratch = Rc::new(TempDir::new().unwrap());
        let dir = scratch.path().canonicalize().unwrap().join("my project ü");
        fs::create_dir(&dir).unwrap();
        Self {
            dir,
            scratch,
            clock: Rc::new(Cell::new("2027-01-02T10:00:00Z".parse().unwrap())),
            env: Vec::new(),
        }
    }

    /// A repository with one commit, before `init`.
    pub fn repository() -> Self {
        let project = Self::empty();
        project.sh("git init -q -b main && mkdir src && echo 'fn main() {}' > src/main.rs").ok();
        project.commit("Start");
        project
    }

    pub fn solo() -> Self {
        let project = Self::repository();
        project.sh("handoff init").ok();
        project
    }

    pub fn team() -> Self {
        let project = Self::repository();
        project.sh("handoff init --team").ok();
        project
    }

    /// The same session in another folder, such as `src` or `../clone`.
    pub fn cd(&self, dir: &str) -> Self {
        Self { dir: self.dir.join(dir).canonicalize().unwrap(), ..self.clone() }
    }

    pub fn env(&self, name: &str, value: &str) -> Self {
        let mut project = self.clone();
        project.env.push((name.into(), value.into()));
        project
    }

    /// The shell of a Claude Code window.
    pub fn window(&self, session: &str) -> Self {
        self.env("CLAUDECODE", "1").env("CLAUDE_CODE_SESSION_ID", session)
    }

    pub fn wait(&self, time: TimeDelta) {
        self.clock.set(self.clock.get() + time);
    }

    pub fn command(&self, program: &str) -> Command {
        self.wait(TimeDelta::seconds(1));
        let now = self.clock.get();
        let programs = Path::new(PROGRAM).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap();
        let path =
            std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        let mut command = Command::new(program);
        command.current_dir(&self.dir).env_clear().env("PATH", path).env("HOME", self.scratch.path());
        command.env("HANDOFF_NOW", now.to_rfc3339()).env("HANDOFF_SEED", now.timestamp().to_string());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.scratch.path());
        for who in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{who}_NAME"), "test")
                .env(format!("GIT_{who}_EMAIL"), "test@example.com");
            command.env(format!("GIT_{who}_DATE"), now.to_rfc3339());
        }
        command.envs(self.env.iter().cloned());
        command
    }

    /// One line of shell. All the `handoff` commands in it share a time and a seed, so write one to a line.
    pub fn sh(&self, script: &str) -> Run {
        run(self.command("sh").args(["-c", script]), b"")
    }

    /// With exact arguments.
    pub fn handoff(&self, args: &[&str]) -> Run {
        self.piped(args, b"")
    }

    pub fn piped(&self, args: &[&str], stdin: &[u8]) -> Run {
        run(self.command(PROGRAM).args(args), stdin)
    }

    /// Each line with its output, for a snapshot.
    pub fn session(&self, lines: &[&str]) -> String {
        let shown = |line: &&str| {
            let Run { code, stdout, stderr } = self.sh(line);
            let code = if code == 0 { String::new() } else { format!("[exit {code}]\n") };
            format!("$ {line}\n{stdout}{stderr}{code}")
        };
        let scratch = self.scratch.path().canonicalize().unwrap();
        unnamed(
            &lines
                .iter()
                .map(shown)
                .collect::<Vec<_>>()
                .join("\n")
                .replace(scratch.to_str().unwrap(), "[scratch]"),
        )
    }

    /// Sends a Claude Code event, and gives the answer.
    pub fn hook(&self, session: &str, event: &str, mut payload: Value) -> Value {
        payload["session_id"] = session.into();
        payload["hook_event_name"] = event.into();
        payload["cwd"] = json!(self.dir);
        self.piped(&["hook", "claude", event], payload.to_string().as_bytes()).ok().json()
    }

    /// Why the hook denies this tool call, if it does.
    pub fn denial(&self, session: &str, tool: &str, input: Value) -> Option<String> {
        let answer = self.hook(session, "PreToolUse", json!({ "tool_name": tool, "tool_input": input }));
        answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().map(String::from)
    }

    pub fn commit(&self, subject: &str) {
        self.sh(&format!("git add -A && git commit -q --allow-empty -m '{subject}'")).ok();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// A hand edit.
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}:\n{text}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn exists(&self, path: &str) -> bool {
        self.dir.join(path).exists()
    }

    /// Every file below a folder but git's, with its text.
    pub fn files(&self, dir: &str) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for entry in fs::read_dir(self.dir.join(dir)).into_iter().flatten().flatten() {
            let path = Path::new(dir).join(entry.file_name()).to_str().unwrap().to_owned();
            match entry.file_type().unwrap() {
                kind if kind.is_dir() && entry.file_name() != ".git" => found.extend(self.files(&path)),
                kind if kind.is_file() => {
                    found.push((path, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into()))
                }
                _ => {}
            }
        }
        found.sort();
        found
    }

    /// The files that users see and commit.
    pub fn visible_files(&self) -> Vec<(String, String)> {
        self.files("").into_iter().filter(|(path, _)| !path.starts_with(".handoff/local")).collect()
    }

    pub fn mentions(&self, dir: &str, text: &str) -> bool {
        self.files(dir).iter().any(|(_, contents)| contents.contains(text))
    }
}

/// The text with no clones' names in its stamps, since they are others in each run.
pub fn unnamed(text: &str) -> String {
    let line = |line: &str| match line
        .strip_prefix("<!-- handoff:revision ")
        .and_then(|rest| rest.split_once(' '))
    {
        Some((revision, _)) => format!("<!-- handoff:revision {revision} … -->\n"),
        None => line.into(),
    };
    text.split_inclusive('\n').map(line).collect()
}

pub fn run(command: &mut Command, stdin: &[u8]) -> Run {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The program may stop reading early.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn refused(self) -> Self {
        self.exits(3)
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }

    /// One text from the JSON.
    #[track_caller]
    pub fn field(&self, key: &str) -> String {
        self.json()[key].as_str().unwrap_or_else(|| panic!("no {key} in {}", self.stdout)).into()
    }
}
