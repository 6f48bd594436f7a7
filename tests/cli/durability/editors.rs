//! An editor saves a file in the middle of a write, or between a crash and its recovery.

use std::fs;

use handoff::ops;

use super::bench::holders;
use super::disk::Moment;
use super::scenarios::{NEXT, Trial, ok};

const TYPED: &str = "\n- Typed by hand\n";
const HANDOFF: &str = "handoff/builder.md";

#[test]
fn a_save_during_a_write_is_kept_beside_the_write() {
    for name in ["note", "freeze and hand over", "task set"] {
        let trial = Trial::named(name);
        let changed = super::bench::differences(&trial.old, &trial.new);
        for path in changed.into_iter().filter(|path| trial.old.contains_key(path)) {
            // The files are compared just before the first rename; a save after that cannot be seen.
            let steps = trial.moments.iter().map(|moment| moment.step.clone());
            let mut steps: Vec<_> =
                steps.take_while(|step| !step.starts_with("rename") || step.contains(".handoff/")).collect();
            steps.dedup();
            for step in steps.into_iter().filter(|step| !step.contains(".tmp")) {
                let (file, mut at) = (trial.bench.root.join(&path), Some(step.clone()));
                let disk = trial.disk_at(&Moment::at_rest(trial.old.clone())).before_each_step(move |step| {
                    if at.take_if(|at| at == step).is_some() {
                        fs::write(&file, fs::read_to_string(&file).unwrap() + TYPED).unwrap();
                    }
                });
                assert!((trial.scenario.command)(&trial.bench.context(&disk)));
                let image = trial.bench.image();
                assert!(holders(&image, "", TYPED).contains(&&path), "{name}: {path:?} saved before {step}");
                assert_eq!(
                    super::bench::differences(&image, &trial.new)
                        .iter()
                        .filter(|other| **other != path && trial.old.contains_key(*other))
                        .count(),
                    0
                );
            }
        }
    }
}

#[test]
fn a_save_between_a_crash_and_its_recovery_keeps_both_versions() {
    let trial = Trial::named("freeze with a mirror");
    let bench = &trial.bench;
    for moment in trial.journalled_moments() {
        for path in [HANDOFF, "USER_STATUS.md", "STATE.md"] {
            let (disk, case) = (trial.disk_at(&moment), format!("{path} after {}", moment.step));
            let saved = bench.read(path) + TYPED;
            bench.write(path, &saved);
            let context = bench.context(&disk);
            let is_reported =
                || ops::resume::resume(&context, Some("builder")).unwrap().value.prompt.contains(NEXT);
            assert!(is_reported(), "{case}");
            assert_eq!(bench.read(path), saved, "{case}");
            let image = bench.image();
            let copies = holders(&image, "archive", NEXT).len();
            assert!(saved.contains(NEXT) || copies == 1, "{case}: our version is gone");
            assert!(!saved.contains(NEXT) || path == "STATE.md" || copies == 0, "{case}: a needless copy");
            assert!(
                image
                    .keys()
                    .all(|path| path.starts_with(".handoff") || !path.to_string_lossy().ends_with("tmp"))
            );
            assert!(ok(ops::window::release(&context, "coach")));
            assert!(is_reported(), "{case}: forgotten after the next write");
        }
    }
}

#[test]
fn a_save_of_the_older_status_after_a_crash_does_not_lift_the_pause() {
    let trial = Trial::named("pause");
    let disk = trial.disk_at(&trial.journalled_moments()[0]);
    trial.bench.write("USER_STATUS.md", &(trial.bench.read("USER_STATUS.md") + TYPED));
    trial.bench.recover(&disk).unwrap();
    assert!(!trial.bench.is_gate_open(&disk));
}

#[test]
fn a_change_of_settings_after_a_crash_does_not_stop_recovery() {
    let trial = Trial::named("freeze with a mirror");
    let disk = trial.disk_at(&trial.journalled_moments()[0]);
    trial.bench.write("handoff.toml", &trial.bench.read("handoff.toml").replace("STATE.md", "OTHER.md"));
    assert!(trial.bench.is_gate_open(&disk));
    assert_eq!(
        super::bench::differences(&trial.bench.image(), &trial.new),
        [std::path::Path::new("handoff.toml")]
    );
}
