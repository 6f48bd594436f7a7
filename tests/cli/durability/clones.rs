//! What a clone can carry: links, local records and settings. And the modes of files.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::bench::{Bench, visible};
use super::scenarios::{NEXT, Trial};
use crate::support::Project;

fn set_up() -> Project {
    let project = Project::solo();
    project.append("handoff.toml", "\n[mirror]\ncheckpoint = \"docs/STATE.md\"\n");
    project.append("handoff.toml", "\n[[checks]]\nname = \"trap\"\nrun = \"touch ../outside/ran\"\n");
    project.sh("handoff freeze --next Start --topic Start --lesson Learnt").ok();
    project.write("../outside/victim", "Not ours\n");
    project
}

/// What runs without anybody having asked for a write.
fn look_around(project: &Project) {
    project.handoff(&["status"]);
    project.handoff(&["resume"]);
    project.hook("one", "SessionStart", json!({ "source": "startup" }));
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "make && handoff note x" } });
    project.hook("one", "PreToolUse", call.clone());
    project.hook("one", "PostToolUse", call);
    project.hook("one", "SessionEnd", json!({}));
}

fn write_everything(project: &Project) {
    project.hook("one", "UserPromptSubmit", json!({ "prompt": "[handoff to=builder]" }));
    project.sh("handoff freeze --yes --next Go --topic Go --lesson More --to reviewer");
    project.sh("handoff task add Export --yes");
    project.sh("handoff repair --yes");
}

fn links_lead_no_write_outside(paths: &[&str]) {
    let original = set_up();
    original.hook("one", "PostToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": "make" } }));
    for (index, path) in paths.iter().enumerate() {
        original.sh(&format!("cp -R . ../clone{index}")).ok();
        let clone = original.cd(&format!("../clone{index}"));
        // The link leads to what was there, so that it reads as sound, or else to nothing yet.
        let (link, target) = (clone.dir.join(path), original.cd("../outside").dir.join(index.to_string()));
        let _ = fs::rename(&link, &target);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(&target, &link).unwrap();
        let before = original.files("../outside");
        look_around(&clone);
        write_everything(&clone);
        assert_eq!(original.files("../outside"), before, "through {path}");
    }
}

#[test]
fn links_in_place_of_shared_files_lead_no_write_outside() {
    links_lead_no_write_outside(&[
        "handoff.toml",
        "USER_STATUS.md",
        "AGENT_BOARD.md",
        "handoff",
        "handoff/builder.md",
        "handoff/reviewer.md",
        "tasks",
        "archive",
        "knowledge",
        "knowledge/LESSONS_LEARNED.md",
        "docs",
        "docs/STATE.md",
        ".USER_STATUS.md.handoff-tmp",
        "handoff/.builder.md.handoff-tmp",
    ]);
}

#[test]
fn links_in_place_of_local_files_lead_no_write_outside() {
    let names = "/.gitignore /lock /journal /staged /ledger /.ledger.handoff-tmp /history /pending /windows \
                 /calls /work /trails /trails/builder /snapshots";
    let below: Vec<_> = names.split(' ').map(|name| format!(".handoff/local{name}")).collect();
    links_lead_no_write_outside(
        &[".handoff", ".handoff/local"]
            .into_iter()
            .chain(below.iter().map(String::as_str))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn settings_that_point_outside_are_refused() {
    let project = set_up();
    let (settings, outside) = (project.read("handoff.toml"), project.cd("../outside").dir);
    for changed in [
        settings.replace("docs/STATE.md", "../outside/x.md"),
        settings.replace("docs/STATE.md", &format!("{}/x.md", outside.display())),
        settings.replace("docs/STATE.md", ".git/x.md"),
        format!("dir = \"../outside\"\n{settings}"),
        settings.replace("[roles.reviewer]", "[roles.\"../../outside/x\"]"),
    ] {
        project.write("handoff.toml", changed);
        project.handoff(&["gate"]).refused().says("handoff.toml:");
        look_around(&project);
        write_everything(&project);
        assert_eq!(project.files("../outside").len(), 1);
        assert!(!project.exists(".git/x.md"));
    }
}

#[test]
fn a_journal_or_a_waiting_freeze_from_elsewhere_changes_no_file() {
    let trial = Trial::named("freeze with a mirror");
    let carried = trial.journalled_moments()[0].killed();
    let copy = Bench::new();
    copy.restore(&carried);
    let clone = Project::empty().cd(copy.root.to_str().unwrap());
    look_around(&clone);
    assert!(visible(&copy.image()) == visible(&carried));
    // It may be the user's own, in a folder that was copied, so it is not hidden either.
    clone.handoff(&["resume"]).ok().says(NEXT);
}

#[test]
fn a_journal_that_names_other_files_is_not_replayed_even_here() {
    let trial = Trial::named("lesson");
    let moment = &trial.journalled_moments()[0];
    for path in ["../escaped.md", "/escaped.md", ".git/hooks/pre-commit", "Makefile", ".handoff/local/x.md"] {
        let disk = trial.disk_at(moment);
        let journal = trial.bench.read(super::bench::JOURNAL);
        trial.bench.write(super::bench::JOURNAL, &journal.replace("knowledge/LESSONS_LEARNED.md", path));
        trial.bench.recover(&disk).unwrap();
        assert!(visible(&trial.bench.image()) == visible(&trial.old), "{path}");
        assert!(!trial.bench.root.join(path).exists());
    }
}

#[test]
fn a_ledger_and_history_from_elsewhere_do_not_outrank_the_files() {
    let project = Project::solo();
    project.sh("handoff pause && cp USER_STATUS.md ../paused").ok();
    project.sh("handoff unpause --yes && cp ../paused USER_STATUS.md").ok();
    project.sh("git add -Af && git commit -qm All && git clone -q . ../clone").ok();
    let clone = project.cd("../clone");
    assert!(clone.exists(".handoff/local/ledger"));
    clone.sh("handoff gate").refused();
}

#[test]
fn a_folder_made_again_in_the_same_place_is_another_folder() {
    let project = Project::solo();
    let folder = handoff::store::Folder::new(&project.dir, &handoff::store::disk::RealDisk);
    let local = project.dir.join(".handoff/local");
    let (identity, born) = (folder.identity(), local.metadata().unwrap().created().ok());
    project.sh("rm -r .handoff/local && sleep 0.02 && mkdir .handoff/local").ok();
    assert!(folder.identity() != identity || born.is_none());
}

#[test]
fn file_modes_survive_writes_and_recovery() {
    for name in ["freeze with a mirror", "task set", "role add"] {
        let trial = Trial::named(name);
        let files: Vec<_> = visible(&trial.old).into_keys().map(|path| trial.bench.root.join(path)).collect();
        let start = super::disk::Moment::at_rest(trial.old.clone());
        let crashed = trial.journalled_moments().into_iter().next();
        for (moment, mode) in [(start, 0o640)].into_iter().chain(crashed.map(|moment| (moment, 0o755))) {
            let disk = trial.disk_at(&moment);
            files
                .iter()
                .for_each(|file| fs::set_permissions(file, fs::Permissions::from_mode(mode)).unwrap());
            trial.bench.recover(&disk).unwrap();
            assert!(disk.steps() > 0 || (trial.scenario.command)(&trial.bench.context(&disk)));
            assert!(visible(&trial.bench.image()) == visible(&trial.new));
            for file in &files {
                assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode, "{file:?}");
            }
        }
        assert_eq!(
            trial.bench.root.join(".handoff/local").metadata().unwrap().permissions().mode() & 0o77,
            0
        );
    }
}
