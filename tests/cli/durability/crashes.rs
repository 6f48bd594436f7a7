//! A kill or a power cut at every step of every command, and of recovery.

use std::collections::HashSet;
use std::fs::File;

use handoff::ops;

use super::bench::{Bench, visible};
use super::disk::{Fault, Moment, TestDisk};
use super::scenarios::{self, INIT, Trial, ok, said};

#[test]
fn a_crash_at_any_step_leaves_the_old_state_or_the_new() {
    let (mut points, mut images) = (0, 0);
    for mut trial in scenarios::all().into_iter().map(Trial::of) {
        let (mut seen, mut is_saved, mut outcomes) = (HashSet::new(), false, HashSet::new());
        for moment in trial.moments.clone() {
            // A freeze is on its own record before anything else is tried.
            is_saved |= moment.step.ends_with("journal");
            for image in
                moment.power_cuts().into_iter().filter(|image| seen.insert((image.clone(), is_saved)))
            {
                outcomes.insert(trial.recovers(&image, is_saved, &format!("after {}", moment.step)));
            }
        }
        assert_eq!(outcomes.len(), 2, "{} never gave both states", trial.scenario.name);
        (points, images) = (points + trial.moments.len(), images + seen.len());
    }
    println!("{points} crash points, {images} distinct disk images");
}

#[test]
fn an_acknowledged_write_survives_a_power_cut() {
    for mut trial in scenarios::all().into_iter().map(Trial::of) {
        for image in HashSet::<_>::from_iter(trial.moments.last().unwrap().power_cuts()) {
            assert!(trial.recovers(&image, true, "after the end"), "{} was lost", trial.scenario.name);
        }
    }
}

/// Recovery is the same for every command, so these stand for each kind of change that it can meet.
#[test]
fn a_crash_during_recovery_changes_nothing_about_its_result() {
    let (mut points, mut images) = (0, 0);
    for mut trial in
        ["init", "freeze with a mirror", "role remove", "rotate", "undo a task"].map(Trial::named)
    {
        let mut seen = HashSet::new();
        for first in trial.journalled_moments() {
            // What the killed process left unsynced is still unsynced.
            let disk = trial.disk_at(&first);
            trial.bench.recover(&disk).unwrap();
            for second in disk.moments() {
                let case = format!("killed after {}, then cut after {}", first.step, second.step);
                for image in second.power_cuts().into_iter().filter(|image| seen.insert(image.clone())) {
                    trial.recovers(&image, true, &case);
                }
                points += 1;
            }
            for image in disk.now().power_cuts() {
                assert!(trial.recovers(&image, true, &first.step), "a finished recovery was lost");
            }
        }
        images += seen.len();
    }
    println!("{points} recovery crash points, {images} distinct disk images");
}

#[test]
fn a_journal_that_cannot_be_finished_is_never_permission() {
    for trial in ["pause", "unpause", "note", "freeze and hand over"].map(Trial::named) {
        for moment in trial.journalled_moments() {
            let disk = trial.disk_at(&moment).failing(0, Fault::ReadOnly);
            assert!(!trial.bench.is_gate_open(&disk), "{}, after {}", trial.scenario.name, moment.step);
        }
    }
}

#[test]
fn a_running_write_holds_the_gate_shut_only_if_it_could_change_the_verdict() {
    let closing = ["pause", "unpause", "board", "prep", "role add", "incident open", "freeze and hand over"];
    let harmless = ["freeze", "note", "task claim", "constraint add"];
    for name in closing.into_iter().chain(harmless) {
        let trial = Trial::named(name);
        let lock = File::open(trial.bench.root.join(".handoff/local/lock")).unwrap();
        lock.lock().unwrap();
        for moment in trial.journalled_moments() {
            let is_open = trial.bench.is_gate_open(&trial.disk_at(&moment));
            assert_eq!(is_open, harmless.contains(&name), "{name}, after {}", moment.step);
        }
    }
}

#[test]
fn the_command_that_finishes_a_change_of_settings_works_by_the_new_ones() {
    let trial = Trial::named("role add");
    let (bench, moment) = (&trial.bench, &trial.journalled_moments()[0]);
    let disk = trial.disk_at(moment);
    let frozen =
        ops::freeze::freeze(&bench.context(&disk), said("Write it up", |f| f.to = Some("docs".into())));
    assert_eq!(frozen.unwrap().value.to.as_deref(), Some("docs"));
    let disk = trial.disk_at(moment);
    assert_eq!(ops::resume::resume(&bench.context(&disk), Some("docs")).unwrap().value.role, "docs");
}

#[test]
fn an_interrupted_init_is_finished_by_running_it_again() {
    let trial = Trial::named("init");
    for moment in &trial.moments {
        assert!(INIT(&trial.bench.context(&trial.disk_at(moment))), "after {}", moment.step);
        assert!(visible(&trial.bench.image()) == visible(&trial.new), "after {}", moment.step);
    }
}

#[test]
fn an_interrupted_local_init_shows_git_nothing_once_it_is_run_again() {
    let bench = Bench::new();
    let project = crate::support::Project::empty().cd(bench.root.to_str().unwrap());
    project.sh("git init -q").ok();
    let options = ops::init::Options { local: true, ..Default::default() };
    let disk = TestDisk::new(&bench.root, Moment::at_rest(bench.image()));
    assert!(ok(ops::init::init(&bench.context(&disk), &options)));
    for moment in disk.moments() {
        bench.restore(&moment.killed());
        assert!(ok(ops::init::init(&bench.context(&bench.disk()), &options)));
        assert_eq!(project.sh("git status --porcelain").ok().stdout, "", "after {}", moment.step);
    }
}

#[test]
fn an_interrupted_install_leaves_each_file_whole_and_is_finished_by_running_it_again() {
    let install = |context: &ops::Context| ok(ops::install::install(context, &["claude".into()], true, &[]));
    let bench = Bench::new();
    assert!(bench.run(INIT));
    bench.write(".claude/settings.json", "{ \"model\": \"mine\" }\n");
    let old = bench.image();
    let disk = TestDisk::new(&bench.root, Moment::at_rest(old.clone()));
    assert!(install(&bench.context(&disk)));
    let new = bench.image();
    assert!(disk.now().power_cuts().iter().all(|image| visible(image) == visible(&new)));
    for image in disk.moments().iter().flat_map(Moment::power_cuts).collect::<HashSet<_>>() {
        for path in visible(&new).into_keys() {
            assert!([&old, &new].iter().any(|whole| whole.get(path) == image.get(path)), "{path:?} is torn");
        }
        bench.restore(&image);
        assert!(install(&bench.context(&bench.disk())));
        assert_eq!(super::bench::differences(&bench.image(), &new), [] as [std::path::PathBuf; 0]);
    }
    println!("{} crash points", disk.moments().len());
}
