use std::fs;
use std::path::PathBuf;

use super::*;
use crate::platform;
use crate::time::{self, Time};

struct Scratch {
    _guard: tempfile::TempDir,
    base: PathBuf,
    dir: PathBuf,
}

impl Scratch {
    fn unborn(project: &str) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let base = platform::real_path(guard.path()).unwrap();
        let scratch = Self { dir: base.join(project), base, _guard: guard };
        fs::create_dir_all(&scratch.dir).unwrap();
        scratch.git(&format!("-C {} init -b main", if project.contains('/') { ".." } else { "." }));
        scratch
    }

    fn new() -> Self {
        let scratch = Self::unborn("repo");
        scratch.commit("a", "first");
        scratch
    }

    fn git(&self, line: &str) {
        let output = program::git(&self.dir)
            .env("GIT_CONFIG_GLOBAL", self.base.join("none"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .args([
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.com",
                "-c",
                "protocol.file.allow=always",
            ])
            .args(line.split(' '))
            .output();
        assert!(output.unwrap().status.success(), "git {line}");
    }

    fn write(&self, path: &str, content: &str) {
        let path = self.dir.join(program::to_path(path));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn commit(&self, path: &str, subject: &str) {
        self.write(path, subject);
        self.git("add -A");
        self.git(&format!("commit -m {subject}"));
    }

    fn repo(&self) -> Repo<'_> {
        Repo { dir: &self.dir, ours: &|path| path.starts_with("handoff/"), skip: &[] }
    }

    fn freeze(&self) -> Work {
        work(&self.repo(), &[])
    }

    fn drift_with(&self, then: &Work, work: Option<&Work>) -> Drift {
        let reading: Vec<String> = then.reading.keys().cloned().collect();
        let (branch, commit) = (then.branch.as_deref(), then.commit.as_deref());
        let frozen = Frozen { branch, commit, digest: &then.digest(), work, reading: &reading };
        drift(&self.repo(), &frozen, &look(&self.repo()).wait())
    }

    /// The digest alone must give the same answer.
    #[track_caller]
    fn drift(&self, then: &Work) -> Drift {
        let drift = self.drift_with(then, Some(then));
        assert_eq!(drift, self.drift_with(then, None));
        drift
    }

    #[track_caller]
    fn assert_no_drift(&self, then: &Work) {
        let drift = self.drift(then);
        assert!(drift.is_empty() && drift.code_unchanged() == Some(true), "{drift:?}");
    }
}

#[test]
fn only_later_work_is_drift_whatever_the_folder_and_config() {
    for project in ["repo", "repo/sub dir"] {
        let scratch = Scratch::unborn(project);
        for setting in [
            "status.showUntrackedFiles no",
            "diff.renames copies",
            "diff.relative true",
            "log.showSignature true",
            "color.ui always",
        ] {
            scratch.git(&format!("config {setting}"));
        }
        scratch.commit("a", "first");
        assert_eq!(scratch.freeze().digest(), "");
        scratch.git("mv a b");
        scratch.write("new/ü x\n.txt", "x");
        let then = scratch.freeze();
        assert_eq!(then.files.keys().collect::<Vec<_>>(), ["a", "b", "new/ü x\n.txt"]);
        scratch.assert_no_drift(&then);
        scratch.commit("handoff/builder.md", "freeze");
        scratch.assert_no_drift(&then);

        scratch.commit("b", "one");
        scratch.commit("c", "two");
        scratch.git("commit --allow-empty -m three");
        scratch.commit("c", "four");
        scratch.write("d", "");
        let drift = scratch.drift(&then);
        assert_eq!((drift.history, drift.commits, drift.code_unchanged()), (History::Ahead, 4, Some(false)));
        assert_eq!(drift.subjects, ["four", "three", "two"]);
        assert_eq!(drift.files, ["b", "c", "d"]);
        assert_eq!(
            files_since(&scratch.repo(), then.commit.as_deref()),
            ["a", "b", "c", "d", "new/ü x\n.txt"]
        );
        scratch.git("add d");
        assert_eq!(staged(&scratch.dir).unwrap(), ["d"]);
    }
}

#[test]
fn skipped_paths_are_relative_to_the_project() {
    let scratch = Scratch::unborn("repo/sub");
    ["tasks/a.md", "tasks/deep/b.md", "../outside"].iter().for_each(|path| scratch.write(path, ""));
    let found = work(&Repo { skip: &["tasks/*.md".into()], ..scratch.repo() }, &[]);
    assert_eq!(found.files.keys().collect::<Vec<_>>(), ["tasks/deep/b.md"]);
}

#[test]
fn a_first_commit_of_the_frozen_work_is_no_drift() {
    let scratch = Scratch::unborn("repo");
    scratch.write("a", "first");
    let then = scratch.freeze();
    assert_eq!((then.branch.as_deref(), &then.commit), (Some("main"), &None));
    scratch.assert_no_drift(&then);
    scratch.commit("a", "first");
    scratch.assert_no_drift(&then);
    scratch.commit("b", "second");
    assert_eq!(scratch.drift(&then).subjects, ["second"]);
}

#[test]
fn converted_line_endings_and_merges_are_no_drift() {
    let scratch = Scratch::new();
    scratch.git("config core.autocrlf true");
    scratch.write("b", "x\r\n");
    let then = scratch.freeze();
    scratch.git("switch -c topic");
    scratch.commit("handoff/x", "work");
    scratch.assert_no_drift(&Work { branch: Some("topic".into()), ..then.clone() });
    scratch.git("switch main");
    scratch.git("merge --no-ff topic -m merged");
    scratch.assert_no_drift(&then);
}

#[test]
fn discarded_work_is_drift() {
    let scratch = Scratch::new();
    scratch.write("a", "edited");
    let then = scratch.freeze();
    scratch.git("checkout a");
    assert_eq!(scratch.drift_with(&then, Some(&then)).files, ["a"]);
    let elsewhere = scratch.drift_with(&then, None);
    assert!(elsewhere.work_missing && !elsewhere.is_empty() && elsewhere.code_unchanged() == Some(false));
}

#[test]
fn moved_history_is_named() {
    let scratch = Scratch::new();
    scratch.commit("b", "second");
    let then = scratch.freeze();
    scratch.git("commit --amend -m reworded");
    let amended = scratch.drift(&then);
    assert_eq!((amended.history, amended.code_unchanged()), (History::Rewritten, Some(true)));
    scratch.git("checkout HEAD~");
    let detached = scratch.drift(&then);
    assert_eq!((detached.history, detached.branch_changed, detached.branch), (History::Behind, true, None));
    assert_eq!(detached.files, ["b"]);
    for commit in ["0123456789ab", "--output=x", "HEAD", ""] {
        let drift = scratch.drift(&Work { commit: Some(commit.into()), ..then.clone() });
        assert_eq!((drift.history, drift.code_unchanged()), (History::Missing, None));
    }
}

#[test]
fn a_shallow_clone_admits_what_it_cannot_know() {
    let mut scratch = Scratch::new();
    let then = scratch.freeze();
    scratch.commit("b", "second");
    scratch.git("clone --no-local --depth 1 . ../shallow");
    scratch.dir = scratch.base.join("shallow");
    let drift = scratch.drift(&then);
    assert_eq!((drift.history, drift.code_unchanged()), (History::Missing, None));
}

#[test]
fn the_reading_list_is_watched_without_git() {
    let scratch = Scratch::unborn("repo");
    fs::remove_dir_all(scratch.dir.join(".git")).unwrap();
    ["edited", "kept", "removed"].iter().for_each(|path| scratch.write(path, "1"));
    let then = work(&scratch.repo(), &["edited", "kept", "never", "removed"].map(String::from));
    scratch.write("edited", "2");
    fs::remove_file(scratch.dir.join("removed")).unwrap();
    let drift = scratch.drift_with(&then, Some(&then));
    assert_eq!((drift.in_git, drift.code_unchanged()), (false, None));
    assert_eq!([drift.reading_changed, drift.reading_gone], [["edited"], ["removed"]]);
    assert!(staged(&scratch.dir).is_err());
}

#[test]
fn a_big_file_is_known_by_size_and_time() {
    let scratch = Scratch::new();
    let file = fs::File::create(scratch.dir.join("big")).unwrap();
    file.set_len(9 << 20).unwrap();
    let then = scratch.freeze();
    assert!(then.files["big"].starts_with("stat:"));
    scratch.commit("handoff/x", "work");
    scratch.assert_no_drift(&then);
    file.set_len(1).unwrap();
    assert_eq!(scratch.drift_with(&then, Some(&then)).files, ["big"]);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_links_and_pipes_are_safe() {
    let scratch = Scratch::new();
    let name = program::to_text(b"caf\xe9\xef\xbf\xbd41");
    scratch.write(&name, "1");
    rustix::fs::mkfifoat(rustix::fs::CWD, scratch.dir.join("pipe"), rustix::fs::Mode::RWXU).unwrap();
    std::os::unix::fs::symlink("pipe", scratch.dir.join("link")).unwrap();
    let then = work(&scratch.repo(), &["pipe".into()]);
    scratch.commit("handoff/x", "work");
    scratch.assert_no_drift(&then);
    scratch.write(&name, "2");
    assert_eq!(scratch.drift(&then).files, [name]);
}

#[test]
fn build_output_is_no_tracked_change() {
    let scratch = Scratch::new();
    scratch.write("scrap", "");
    let before = scratch.freeze();
    scratch.write("a", "formatted");
    scratch.write("output", "");
    fs::remove_file(scratch.dir.join("scrap")).unwrap();
    assert_eq!(tracked_changes(&scratch.repo(), &before, &scratch.freeze()), ["a"]);
}

#[test]
fn revisions_resolve_and_options_do_not() {
    let scratch = Scratch::new();
    let head = scratch.freeze().commit;
    for rev in ["main", ":/first"] {
        assert_eq!(resolve(&scratch.dir, rev), head);
    }
    for rev in ["--all", "nothing", "HEAD:a", "^HEAD", ""] {
        assert_eq!(resolve(&scratch.dir, rev), None);
    }
    assert_eq!(commit_before(&scratch.dir, time::now()), head);
    assert_eq!(commit_before(&scratch.dir, Time::UNIX_EPOCH), None);
}

#[test]
fn worktrees_find_each_other_and_are_no_drift() {
    let scratch = Scratch::new();
    let then = scratch.freeze();
    scratch.git("worktree add inner");
    scratch.assert_no_drift(&then);
    let inner = scratch.dir.join("inner");
    for _absolute_then_relative in 0..2 {
        let found = checkout(&inner.join("deep/er")).unwrap();
        assert_eq!(found, Checkout { top: inner.clone(), common: scratch.dir.join(".git"), linked: true });
        assert_eq!(found.main_worktree(), Some(scratch.dir.clone()));
        assert_eq!(found.worktrees(), [scratch.dir.clone(), inner.clone()]);
        fs::remove_file(inner.join(".git")).unwrap();
        scratch.write("inner/.git", "gitdir: ../.git/worktrees/inner\n");
        scratch.write(".git/worktrees/inner/gitdir", "../../../inner/.git\n");
    }
}

#[test]
fn a_bare_repository_has_no_main_worktree() {
    for name in [".bare", ".git"] {
        let scratch = Scratch::new();
        scratch.git(&format!("clone --bare . ../hub/{name}"));
        if name == ".bare" {
            scratch.write("../hub/.git", "gitdir: ./.bare\n");
        }
        scratch.git("-C ../hub worktree add one");
        for start in ["hub", "hub/one"] {
            let found = checkout(&scratch.base.join(start)).unwrap();
            assert_eq!(
                (found.main_worktree(), found.worktrees()),
                (None, vec![scratch.base.join("hub/one")])
            );
        }
    }
}

#[test]
fn a_submodule_is_its_own_checkout_and_edits_in_it_count() {
    let scratch = Scratch::new();
    scratch.git("clone . ../library");
    scratch.git("submodule add ../library sub");
    let found = checkout(&scratch.dir.join("sub")).unwrap();
    assert_eq!((found.linked, found.main_worktree()), (false, Some(scratch.dir.join("sub"))));
    scratch.write("sub/a", "1");
    let then = scratch.freeze();
    scratch.assert_no_drift(&then);
    scratch.write("sub/a", "2");
    assert_eq!(scratch.drift_with(&then, Some(&then)).files, ["sub"]);
}
